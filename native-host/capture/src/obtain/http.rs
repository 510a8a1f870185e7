//! HTTP requests under a session's network rules. They go through an egress proxy of their own, so
//! each connection is judged as a browser's would be.

use std::io::{self, BufRead, BufReader, Read};
use std::time::{Duration, Instant};

use brotli_decompressor::Decompressor;
use flate2::read::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};
use ureq::Body;
use ureq::http::{HeaderMap, Response};
use url::Url;
use waybill_shared::net::{AllowList, Origin, WebUrl};
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::web;

use super::credential::Credential;
use super::document::Directions;

const MAX_REDIRECTS: usize = 10;
const MAX_BODY: u64 = 32 << 20;
const ACCEPT: &str = "text/html,application/xhtml+xml,application/json;q=0.9,*/*;q=0.8";

/// The proxy that judges each connection.
pub struct Proxy {
    pub address: std::net::SocketAddr,
    pub refusal_for: Box<RefusalFor>,
}

/// Why the last connection to an origin was not made.
type RefusalFor = dyn Fn(&Origin) -> Option<Refusal> + Sync;

/// It keeps no cookies, and has none of any browser's.
pub struct Client {
    /// For http and for https.
    agents: [ureq::Agent; 2],
    proxy: Proxy,
    allow: AllowList,
    pub(super) patience: Duration,
}

pub struct Reply {
    /// Where the redirects ended.
    pub url: WebUrl,
    pub status: u16,
    pub content_type: String,
    /// The `Content-Disposition` header, or empty.
    pub disposition: String,
    pub body: Vec<u8>,
    pub directions: Directions,
    /// Whether the last request carried the credential.
    pub is_authorized: bool,
    pub headers: HeaderMap,
}

impl Reply {
    /// Empty if there is none.
    pub fn header(&self, name: &str) -> String {
        header(&self.headers, name)
    }
}

pub enum Failure {
    /// The session may not reach this origin. The person can be asked.
    NotAllowed(Origin),
    Refused(Refusal),
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl Client {
    pub fn new(proxy: Proxy, allow: AllowList, patience: Duration) -> Self {
        let agent = |login: &str| {
            let through = ureq::Proxy::new(&format!("http://{login}{}", proxy.address));
            let through = through.expect("a socket's address is a proxy's");
            web::client()
                .proxy(Some(through))
                .max_redirects(0)
                .max_idle_connections(0)
                .build()
                .new_agent()
        };
        // ureq asks for a tunnel even for http. Any login tells the proxy that the tunnel carries no TLS.
        Self { agents: [agent("plain:http@"), agent("")], proxy, allow, patience }
    }

    pub fn get(&self, url: &WebUrl, credential: Option<&Credential>) -> Result<Reply, Failure> {
        self.get_as(ACCEPT, url, credential)
    }

    /// Follows redirects itself, to judge each hop. Once one leaves the credential's origin, the
    /// credential is not sent again.
    pub fn get_as(
        &self,
        accept: &str,
        url: &WebUrl,
        mut credential: Option<&Credential>,
    ) -> Result<Reply, Failure> {
        let (deadline, secret) = (Instant::now() + self.patience, credential);
        let mut url = url.clone();
        for _ in 0..=MAX_REDIRECTS {
            credential = credential.filter(|credential| credential.is_for(url.origin()));
            let mut target = self.target(&url)?;
            credential.inspect(|credential| credential.add_to_query(&mut target));
            let mut request = self.agent(&url).get(target.as_str()).header("Accept", accept);
            if let Some((name, value)) = credential.and_then(Credential::header) {
                request = request.header(name, value);
            }
            let left = deadline.saturating_duration_since(Instant::now());
            let sent = request.config().timeout_global(Some(left)).build().call();
            let response = self.arrived(&url, sent)?;
            let location = header(response.headers(), "location");
            if !matches!(response.status().as_u16(), 301..=303 | 307 | 308) || location.is_empty() {
                return Ok(Reply { is_authorized: credential.is_some(), ..read(url, response)? });
            }
            // A server may repeat the query, credential and all, in the address that it points to.
            let location = secret.map_or(location.clone(), |secret| secret.scrub_text(&location));
            let next = Url::parse(url.as_str()).and_then(|base| base.join(&location));
            url = next.ok().and_then(|next| next.as_str().parse().ok()).ok_or_else(|| {
                failed(&url, "redirected to something that is not an http or https URL")
            })?;
        }
        Err(failed(&url, &format!("redirected more than {MAX_REDIRECTS} times")).into())
    }

    /// Follows no redirect.
    pub fn post(
        &self,
        url: &WebUrl,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> Result<Reply, Failure> {
        let request = self.agent(url).post(self.target(url)?.as_str());
        let request =
            headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let sent = request.config().timeout_global(Some(self.patience)).build().send(body);
        Ok(read(url.clone(), self.arrived(url, sent)?)?)
    }

    fn agent(&self, url: &WebUrl) -> &ureq::Agent {
        &self.agents[usize::from(url.origin().is_https())]
    }

    /// What is asked for: the URL without a login or a fragment.
    fn target(&self, url: &WebUrl) -> Result<Url, Failure> {
        if !self.allow.admits(url.origin()) {
            return Err(Failure::NotAllowed(url.origin().clone()));
        }
        let mut target = Url::parse(url.as_str()).map_err(|_| failed(url, "has a bad URL"))?;
        let _ = (target.set_username(""), target.set_password(None));
        target.set_fragment(None);
        Ok(target)
    }

    fn arrived(
        &self,
        url: &WebUrl,
        sent: Result<Response<Body>, ureq::Error>,
    ) -> Result<Response<Body>, Refusal> {
        match (self.proxy.refusal_for)(url.origin()) {
            Some(refusal) => Err(refusal),
            None => sent.map_err(|error| explain(url, error)),
        }
    }
}

fn read(url: WebUrl, response: Response<Body>) -> Result<Reply, Refusal> {
    let (status, headers) = (response.status().as_u16(), response.headers().clone());
    let (content_type, disposition) =
        (header(&headers, "content-type"), header(&headers, "content-disposition"));
    let encoding = header(&headers, "content-encoding").to_ascii_lowercase();
    let policies = response.headers().get_all("content-security-policy").iter();
    let policies: Vec<_> = policies.map(|own| String::from_utf8_lossy(own.as_bytes())).collect();
    let directions =
        Directions { refresh: header(&headers, "refresh"), policy: policies.join(",") };
    let mut sent = BufReader::new(response.into_body().into_reader());
    // None is asked for, but archives and object stores send what they hold.
    let plain: Box<dyn Read> = match encoding.trim() {
        _ if sent.fill_buf().is_ok_and(<[u8]>::is_empty) => Box::new(sent),
        "" | "identity" => Box::new(sent),
        "gzip" | "x-gzip" => Box::new(MultiGzDecoder::new(sent)),
        "br" => Box::new(Decompressor::new(sent, 1 << 16)),
        // It means zlib's format, but some servers leave out that header.
        "deflate"
            if sent
                .fill_buf()
                .is_ok_and(|start| start.first().is_some_and(|method| method & 0x0f == 8)) =>
        {
            Box::new(ZlibDecoder::new(sent))
        }
        "deflate" => Box::new(DeflateDecoder::new(sent)),
        _ => {
            let message = format!("origin {} compressed its reply unasked", url.origin());
            return Err(Refusal::new(Code::UnsupportedContent, message, "Use the browser."));
        }
    };
    let mut body = Vec::new();
    let taken = plain.take(MAX_BODY + 1).read_to_end(&mut body);
    if taken.map_err(|error| explain(&url, error.into()))? as u64 > MAX_BODY {
        let message = format!("the reply of {} has more than 32 MiB", url.origin());
        return Err(Refusal::new(Code::TooLarge, message, "Ask for a smaller document."));
    }
    Ok(Reply {
        url,
        status,
        content_type,
        disposition,
        body,
        directions,
        is_authorized: false,
        headers,
    })
}

fn header(headers: &HeaderMap, name: &str) -> String {
    let value = headers.get(name).map(|value| value.as_bytes());
    String::from_utf8_lossy(value.unwrap_or_default()).into_owned()
}

/// The client's own messages can repeat the URL, which may hold a credential, or a server's words.
fn explain(url: &WebUrl, error: ureq::Error) -> Refusal {
    let tls = |error: &io::Error| error.get_ref().is_some_and(|inner| inner.is::<rustls::Error>());
    match error {
        ureq::Error::Timeout(_) => Refusal {
            is_outage: true,
            ..Refusal::new(
                Code::Timeout,
                format!("origin {} did not finish its reply in time", url.origin()),
                "Try again later, or ask the person to raise fetch.seconds in config.toml.",
            )
        },
        ureq::Error::Io(error) if tls(&error) => {
            failed(url, "has no TLS connection that this machine trusts")
                .with_untrusted("tls", &error.to_string())
        }
        ureq::Error::Tls(_) | ureq::Error::Rustls(_) => {
            failed(url, "has no TLS connection that this machine trusts")
        }
        ureq::Error::Io(error) => Refusal {
            is_outage: true,
            ..failed(url, &format!("broke off its reply ({})", error.kind()))
        },
        _ => failed(url, "did not answer in HTTP"),
    }
}

fn failed(url: &WebUrl, why: &str) -> Refusal {
    let message = format!("origin {} {why}", url.origin());
    Refusal::new(Code::NavigationFailed, message, "Check the URL, or try again later.")
}

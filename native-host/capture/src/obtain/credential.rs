//! Official APIs. The person binds a credential to an origin; an agent can only name the URL.

use base64::prelude::*;
use serde::Deserialize;
use ureq::http::HeaderName;
use url::{Url, form_urlencoded};
use waybill_shared::net::Origin;
use waybill_shared::refusal::{Code, Refusal};

const REDACTED: &str = "REDACTED";
/// A shorter value would also be found in replies that do not repeat it.
const SHORTEST: usize = 8;

/// One `[[api]]` of `config.toml`.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Api {
    origin: Origin,
    /// The name of the variable that holds the credential.
    credential_env: String,
    /// Default: `Authorization`.
    header: Option<String>,
    /// What stands before the credential in its header. Default: `Bearer ` in `Authorization`.
    prefix: Option<String>,
    /// A parameter to send it in, in place of a header.
    query: Option<String>,
    /// The agreement under which the person uses the API.
    terms: Option<String>,
}

/// An API's credential. It has no `Debug` or `Display`, so it cannot stray into a message.
pub struct Credential {
    api: Api,
    value: String,
}

impl Credential {
    /// The one that the person bound to `origin`.
    pub fn bound_to(origin: &Origin, apis: &[Api]) -> Result<Self, Refusal> {
        let api = apis.iter().find(|api| api.origin == *origin).cloned().ok_or_else(|| {
            Refusal::new(
                Code::AccessDenied,
                format!("no API credential is bound to {origin}"),
                "Ask the person to add an [[api]] for it to config.toml, or fetch it without one.",
            )
        })?;
        let value = std::env::var(&api.credential_env).unwrap_or_default().trim().to_owned();
        let is_plain = |text: &str| text.bytes().all(|byte| (b' '..=b'~').contains(&byte));
        let problem = if !origin.is_https() && !origin.is_loopback() {
            "would send its credential unencrypted; use https"
        } else if api.query.is_some() && (api.header.is_some() || api.prefix.is_some()) {
            "has a query, so it takes no header or prefix"
        } else if api.header.as_ref().is_some_and(|name| name.parse::<HeaderName>().is_err())
            || !api.prefix.as_deref().is_none_or(is_plain)
        {
            "has a header or prefix that HTTP does not allow"
        } else if value.is_empty() {
            // Its name is left out, since people paste the credential itself there.
            "names a variable in credential_env that is not set where Waybill runs"
        } else if value.len() < SHORTEST || !is_plain(&value) {
            "has a credential that is not 8 or more printable ASCII characters"
        } else {
            return Ok(Self { api, value });
        };
        let message = format!("the [[api]] for {origin} in config.toml {problem}");
        Err(Refusal::new(Code::InvalidConfig, message, "Ask the person to correct that."))
    }

    pub(super) fn terms(&self) -> Option<&str> {
        self.api.terms.as_deref()
    }

    pub(super) fn is_for(&self, origin: &Origin) -> bool {
        self.api.origin == *origin
    }

    pub(super) fn header(&self) -> Option<(&str, String)> {
        let name = self.api.header.as_deref().unwrap_or("Authorization");
        let usual = if name.eq_ignore_ascii_case("authorization") { "Bearer " } else { "" };
        let prefix = self.api.prefix.as_deref().unwrap_or(usual);
        self.api.query.is_none().then(|| (name, format!("{prefix}{}", self.value)))
    }

    pub(super) fn add_to_query(&self, url: &mut Url) {
        let Some(name) = &self.api.query else { return };
        let is_other = |pair: &&str| {
            form_urlencoded::parse(pair.as_bytes()).next().is_some_and(|(key, _)| key != *name)
        };
        let others: Vec<_> = url.query().unwrap_or_default().split('&').filter(is_other).collect();
        url.set_query(Some(&others.join("&")));
        url.query_pairs_mut().append_pair(name, &self.value);
    }

    pub(super) fn scrub_text(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.scrub(text.as_bytes())).into_owned()
    }

    pub(super) fn scrub(&self, bytes: &[u8]) -> Vec<u8> {
        let spellings = self.spellings();
        let (mut clean, mut rest) = (Vec::with_capacity(bytes.len()), bytes);
        while let Some((first, after)) = rest.split_first() {
            let starts = |spelling: &&String| {
                let start = rest.get(..spelling.len());
                start.is_some_and(|start| start.eq_ignore_ascii_case(spelling.as_bytes()))
            };
            if let Some(spelling) = spellings.iter().find(starts) {
                clean.extend(REDACTED.as_bytes());
                rest = &rest[spelling.len()..];
            } else {
                clean.push(*first);
                rest = after;
            }
        }
        clean
    }

    /// As it stands, and as URLs, JSON and base64 write it.
    fn spellings(&self) -> Vec<String> {
        let in_url = |text: &str| form_urlencoded::byte_serialize(text.as_bytes()).collect();
        let (once, in_json): (String, _) =
            (in_url(&self.value), self.value.replace('\\', "\\\\").replace('"', "\\\""));
        let mut spellings = vec![
            in_url(&once),
            once.replace("%2F", "/"),
            once,
            in_json.replace('/', "\\/"),
            in_json,
            self.value.clone(),
            BASE64_STANDARD_NO_PAD.encode(&self.value),
        ];
        spellings.dedup();
        spellings
    }
}

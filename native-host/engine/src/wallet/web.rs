//! How the wallet talks to issuers and verifiers: over https, or on loopback.

use std::time::Duration;

use serde_json::Value;
use url::Url;
use waybill_browser::egress::Rules;
use waybill_capture::obtain::{Client, Failure, Reply};
use waybill_shared::net::{AllowList, Origin, Pattern, WebUrl};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::text::{printable, shorten};

pub const JSON: &str = "application/json";
pub const FORM: &str = "application/x-www-form-urlencoded";

pub struct Web(Client);

impl Web {
    pub fn under(rules: Rules, patience: Duration) -> Result<Self, Refusal> {
        Ok(Self(crate::http::client(rules, patience)?.0))
    }

    /// It reaches public addresses, the sites that the person has `named`, and the host of `issuer`,
    /// which they chose. So no stranger's document can send it to another machine of their network.
    pub fn around(
        issuer: Option<&Origin>,
        named: &AllowList,
        patience: Duration,
    ) -> Result<Self, Refusal> {
        let own = issuer.map(|issuer| Pattern::Host { host: issuer.host().clone(), port: None });
        let loopback = ["localhost", "127.0.0.1"]
            .into_iter()
            .filter(|_| issuer.is_some_and(Origin::is_loopback))
            .flat_map(str::parse);
        let allow = named.0.iter().cloned().chain([Pattern::Public]).chain(own).chain(loopback);
        Self::under(Rules { allow: AllowList(allow.collect()), strict: false }, patience)
    }

    /// `what` is for messages, like "status list".
    pub fn text(&self, what: &str, url: &WebUrl, accept: &str) -> Result<String, Refusal> {
        let reply = self.0.get_as(accept, secure(url)?, None).map_err(refusal)?;
        secure(&reply.url)?;
        match reply.status {
            200 => Ok(String::from_utf8_lossy(&reply.body).into_owned()),
            status => Err(Refusal::new(
                Code::NotFound,
                format!("{} answered {status} for its {what}", url.origin()),
                "Ask it for a fresh link, or try again later.",
            )),
        }
    }

    pub fn json(&self, what: &str, url: &WebUrl) -> Result<Value, Refusal> {
        let document =
            serde_json::from_str(&self.text(what, url, JSON)?).ok().filter(Value::is_object);
        document
            .ok_or_else(|| nonconforming(url.origin(), &format!("its {what} is not a JSON object")))
    }

    /// The metadata that `owner` publishes under one of `names`. Its `member` must say that it is `owner`'s.
    pub fn well_known(
        &self,
        owner: &WebUrl,
        names: &[&str],
        member: &str,
    ) -> Result<Value, Refusal> {
        let (origin, whole) = (owner.origin(), owner.as_str().trim_end_matches('/'));
        let path = Url::parse(whole)
            .map(|url| url.path().trim_end_matches('/').to_owned())
            .unwrap_or_default();
        // The drafts, and OpenID Connect, put the name after the path.
        let mut places: Vec<_> = names
            .iter()
            .flat_map(|name| {
                [
                    format!("{origin}/.well-known/{name}{path}"),
                    format!("{whole}/.well-known/{name}"),
                ]
            })
            .collect();
        places.dedup();
        let mut tries = places
            .iter()
            .map(|place| self.json(&format!("{} metadata", names[0]), &address(place)?));
        let first = tries.next().unwrap_or_else(|| Err(Refusal::cancelled()));
        let document = first.or_else(|refusal| {
            if refusal.is_outage { Err(refusal) } else { tries.find_map(Result::ok).ok_or(refusal) }
        })?;
        match document[member].as_str().map(address) {
            Some(Ok(stated)) if stated.as_str().trim_end_matches('/') == whole => Ok(document),
            _ => Err(nonconforming(origin, &format!("its metadata names another {member}"))),
        }
    }

    /// It follows no redirect.
    pub fn post(
        &self,
        url: &WebUrl,
        headers: &[(&str, &str)],
        body: &str,
    ) -> Result<Reply, Refusal> {
        self.0
            .post(secure(url)?, &[headers, &[("Accept", JSON)]].concat(), body.as_bytes())
            .map_err(refusal)
    }
}

pub fn address(text: &str) -> Result<WebUrl, Refusal> {
    let message = || format!("{} is not an http or https address", quoted(text));
    Url::parse(text).ok().and_then(|url| url.as_str().parse().ok()).ok_or_else(|| {
        Refusal::new(Code::InvalidInput, message(), "Tell whoever made the link or the credential.")
    })
}

/// A link as it comes out of a mail: after some words, wrapped over lines, or inside brackets.
pub fn pasted(text: &str) -> Option<Url> {
    let text: String = text.replace('\u{200b}', "").lines().map(str::trim).collect();
    let before = text[..text.find("://").unwrap_or(0)]
        .trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "+-.".contains(c));
    Url::parse(text[before.len()..].trim_end_matches(['>', '"', '\'', '.', ' '])).ok()
}

pub fn form<'a>(fields: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    url::form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish()
}

/// A stranger's words, fit for a message.
pub fn quoted(text: &str) -> String {
    format!("{:?}", shorten(&printable(text), 160))
}

pub fn nonconforming(party: &Origin, why: &str) -> Refusal {
    Refusal::new(
        Code::UnsupportedContent,
        format!("cannot deal with {party}: {why}"),
        "Tell whoever runs it.",
    )
}

fn secure(url: &WebUrl) -> Result<&WebUrl, Refusal> {
    if url.origin().is_secure() {
        Ok(url)
    } else {
        Err(nonconforming(url.origin(), "it does not use https"))
    }
}

fn refusal(failure: Failure) -> Refusal {
    let hint = "If you trust it, add it with `waybill allow`.";
    match failure {
        Failure::NotAllowed(origin) => {
            Refusal::new(Code::OriginNotAllowed, format!("origin {origin} is not allowed"), hint)
        }
        Failure::Refused(refusal) if refusal.code == Code::OriginNotAllowed => {
            Refusal { hint: hint.to_owned(), ..refusal }
        }
        Failure::Refused(refusal) => refusal,
    }
}

//! A request on its way out of a page.

use std::collections::BTreeMap;

use url::Url;

use super::body::Body;
use crate::digest::Sha256;
use crate::net::{Origin, is_credential_name};

#[derive(Clone, Debug)]
pub struct Outgoing {
    pub method: String,
    pub url: Url,
    pub carrier: Carrier,
    /// Their names are in lower case.
    headers: BTreeMap<String, String>,
    pub body: Body,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Carrier {
    /// A link or a form, in any frame.
    Navigation,
    Script,
    /// The page will not hear its answer.
    Beacon,
}

impl Outgoing {
    /// None if `url` is none.
    pub fn new<'a>(
        (method, url): (&str, &str),
        carrier: Carrier,
        headers: impl IntoIterator<Item = (&'a String, &'a String)>,
        body: Body,
    ) -> Option<Self> {
        let headers = headers.into_iter();
        Some(Self {
            method: method.to_ascii_uppercase(),
            url: url.parse().ok()?,
            carrier,
            headers: headers
                .map(|(name, value)| (name.to_ascii_lowercase(), value.clone()))
                .collect(),
            body,
        })
    }

    /// Empty if it has none.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", String::as_str)
    }

    pub fn destination(&self) -> Option<Origin> {
        self.url.as_str().parse().ok()
    }

    /// Its address on port 1 of the same host, to which Chromium refuses to connect.
    pub fn dead_end(&self) -> String {
        let mut url = self.url.clone();
        let _ = url.set_port(Some(1));
        url.into()
    }

    pub fn is_at_dead_end(&self) -> bool {
        self.url.port() == Some(1)
    }

    /// The same when the page sends the same again.
    pub fn print(&self) -> Sha256 {
        Sha256::of(format!("{} {} {:?}", self.method, self.url, self.body.digest))
    }

    /// The origin of the document or worker that sends it, if it says.
    pub(super) fn sender(&self) -> Option<Origin> {
        self.header("origin").parse().or_else(|_| self.header("referer").parse()).ok()
    }

    /// Those of its address, and then those of its body.
    pub(super) fn members(&self) -> Vec<(String, String)> {
        self.url.query_pairs().into_owned().chain(self.body.members.iter().cloned()).collect()
    }

    /// The steps of its path, in lower case and without a file's ending.
    pub(super) fn steps(&self) -> Vec<String> {
        let steps = self.url.path().split('/').filter_map(|step| step.split('.').next());
        steps.filter(|step| !step.is_empty()).map(str::to_ascii_lowercase).collect()
    }

    /// The headers that a script has set.
    pub(super) fn own_headers(&self) -> impl Iterator<Item = (&String, &String)> {
        const BROWSERS: &[&str] =
            &["accept", "content-", "cookie", "origin", "referer", "sec-", "user-agent"];
        self.headers.iter().filter(|(name, _)| !BROWSERS.iter().any(|own| name.starts_with(own)))
    }

    pub(super) fn has_credentials(&self) -> bool {
        let is_token = |name: &String| name.to_ascii_lowercase().ends_with("token");
        !self.header("cookie").is_empty()
            || self.own_headers().any(|(name, _)| is_credential_name(name))
            || self.url.query_pairs().any(|(name, _)| is_credential_name(&name))
            || self.body.members.iter().any(|(name, _)| is_token(name) && !name.contains('.'))
    }

    pub(super) fn is_upload(&self) -> bool {
        const FILES: &[&str] = &[
            "image/",
            "video/",
            "audio/",
            "application/pdf",
            "application/zip",
            "application/octet-stream",
        ];
        !self.body.files.is_empty()
            || FILES.iter().any(|kind| self.header("content-type").starts_with(kind))
    }

    /// `line` is a method and a URL.
    #[cfg(test)]
    pub(super) fn sample(line: &str, body: &str) -> Self {
        let body = Body::read(body.as_bytes(), true);
        Self::new(line.split_once(' ').unwrap(), Carrier::Script, [], body).unwrap()
    }

    #[cfg(test)]
    pub(super) fn with(mut self, name: &str, value: &str) -> Self {
        self.headers.insert(name.to_owned(), value.to_owned());
        self
    }
}

//! URLs and origins of the web: http and https, nothing else.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::{Host, Url};

use crate::spelling::carried_as_string;

/// Longest URL that a caller may give, in bytes.
const MAX_URL: usize = 8192;

/// Why a string is not a URL that Waybill opens.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadUrl {
    #[error("not a full URL ({0}); write it like https://example.com/page")]
    Syntax(#[from] url::ParseError),
    #[error("only http and https URLs are opened, like https://example.com/page")]
    Scheme,
    #[error("a URL may have at most {MAX_URL} bytes, once it is percent-encoded")]
    TooLong,
    #[error("a host has no *; name one site, like https://example.com/page")]
    Wildcard,
}

/// An http or https URL.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(description = "")]
pub struct WebUrl {
    url: Url,
    origin: Origin,
}

impl WebUrl {
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    pub fn as_str(&self) -> &str {
        self.url.as_str()
    }
}

impl FromStr for WebUrl {
    type Err = BadUrl;

    fn from_str(text: &str) -> Result<Self, BadUrl> {
        // Encoding makes it longer, and what is stored must parse again.
        let url = (text.len() <= MAX_URL).then(|| Url::parse(text)).transpose()?;
        let url = url.filter(|url| url.as_str().len() <= MAX_URL).ok_or(BadUrl::TooLong)?;
        Ok(Self { origin: Origin::of(&url)?, url })
    }
}

/// The scheme, host and port of an http or https URL.
#[derive(
    Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(try_from = "String", into = "String")]
#[schemars(description = "")]
pub struct Origin {
    https: bool,
    host: Host,
    port: u16,
}

impl Origin {
    pub fn is_https(&self) -> bool {
        self.https
    }

    pub fn host(&self) -> &Host {
        &self.host
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// Whether it is this machine by its very spelling.
    pub fn is_loopback(&self) -> bool {
        match &self.host {
            Host::Domain(name) => name == "localhost" || name.ends_with(".localhost"),
            Host::Ipv4(address) => address.is_loopback(),
            Host::Ipv6(address) => address.is_loopback(),
        }
    }

    /// Whether nobody on the network can read or change what it is sent.
    pub fn is_secure(&self) -> bool {
        self.https || self.is_loopback()
    }

    fn of(url: &Url) -> Result<Self, BadUrl> {
        match (url.scheme(), url.host(), url.port_or_known_default()) {
            // In an allow-list, it would be read back as a pattern.
            (_, Some(Host::Domain(name)), _) if name.contains('*') => Err(BadUrl::Wildcard),
            (scheme @ ("http" | "https"), Some(host), Some(port)) => {
                Ok(Self { https: scheme == "https", host: host.to_owned(), port })
            }
            _ => Err(BadUrl::Scheme),
        }
    }
}

/// Takes any http or https URL, and keeps its origin.
impl FromStr for Origin {
    type Err = BadUrl;

    fn from_str(text: &str) -> Result<Self, BadUrl> {
        Self::of(&Url::parse(text)?)
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (scheme, usual_port) = if self.https { ("https", 443) } else { ("http", 80) };
        write!(f, "{scheme}://{}", self.host)?;
        if self.port == usual_port { Ok(()) } else { write!(f, ":{}", self.port) }
    }
}

impl fmt::Display for WebUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.url.fmt(f)
    }
}

carried_as_string!(WebUrl, Origin);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_has_one_spelling() {
        for (given, origin) in [
            ("HTTPS://Example.COM:443/a?b#c", "https://example.com"),
            ("http://user:pw@0x7f.1:8080", "http://127.0.0.1:8080"),
            ("https://bücher.example/", "https://xn--bcher-kva.example"),
            ("http://[0:0:0:0:0:0:0:1]:81/", "http://[::1]:81"),
        ] {
            assert_eq!(given.parse::<Origin>().unwrap().to_string(), origin);
        }
    }

    #[test]
    fn other_schemes_are_refused() {
        for url in ["file:///a", "javascript:1", "data:,a", "chrome://version", "blob:http://a/b"] {
            assert_eq!(url.parse::<WebUrl>(), Err(BadUrl::Scheme), "{url}");
        }
    }
}

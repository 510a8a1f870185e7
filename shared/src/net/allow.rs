//! Allow-lists, as people write them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use url::Host;

use super::origin::Origin;
use crate::spelling::carried_as_string;

/// A string that is not an allow-list entry.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "not an origin; write https://example.com, example.com, example.com:8080, *.example.com or public"
)]
pub struct BadPattern;

/// One entry of an allow-list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Pattern {
    /// Every origin whose address is public. It names none.
    Public,
    /// Exactly this origin.
    Origin(Origin),
    /// A host on either scheme, and on any port unless one is given.
    Host { host: Host, port: Option<u16> },
    /// A domain and everything under it. A part that is absent matches anything.
    Domain { https: Option<bool>, domain: String, port: Option<u16> },
}

impl Pattern {
    /// Whether this entry names `origin`.
    pub fn names(&self, origin: &Origin) -> bool {
        self.conditions().and_then(|own| own.meet(origin.into())).is_some()
    }

    /// Whether it is for a single host.
    pub fn is_one_site(&self) -> bool {
        matches!(self, Self::Origin(_) | Self::Host { .. })
    }

    /// Of two entries for one origin, the narrower has the greater.
    pub fn narrowness(&self) -> impl Ord + use<> {
        self.conditions().map(|Conditions { https, host, subdomains, port }| {
            (!subdomains, host.to_string().len(), port.is_some(), https.is_some())
        })
    }

    /// Whether it takes in the sites of unrelated owners, as `*.com` and `*.co.uk` do.
    pub fn is_sweeping(&self) -> bool {
        const SHARED: &[&str] = &["ac", "co", "com", "edu", "go", "gov", "ne", "net", "or", "org"];
        const OWN: &[&str] = &["localhost", "test", "internal", "local", "lan"];
        let Self::Domain { domain, .. } = self else { return false };
        match domain.split_once('.') {
            None => !OWN.contains(&&**domain),
            Some((first, country)) => country.len() == 2 && SHARED.contains(&first),
        }
    }

    /// None for `public`, which only an address can decide.
    pub fn conditions(&self) -> Option<Conditions> {
        let (https, host, subdomains, port) = match self.clone() {
            Self::Public => return None,
            Self::Origin(origin) => return Some((&origin).into()),
            Self::Host { host, port } => (None, host, false, port),
            Self::Domain { https, domain, port } => (https, Host::Domain(domain), true, port),
        };
        Some(Conditions { https, host, subdomains, port })
    }

    /// The part of this entry that `limit` admits too.
    pub fn within(&self, limit: &Self) -> Option<Self> {
        match limit.conditions() {
            None => Some(self.clone()),
            Some(limit) => self.conditions()?.meet(limit)?.to_string().parse().ok(),
        }
    }
}

/// An entry as its three conditions. One that is absent matches anything.
pub struct Conditions {
    pub https: Option<bool>,
    pub host: Host,
    /// Hosts under `host` match too.
    pub subdomains: bool,
    pub port: Option<u16>,
}

impl Conditions {
    fn covers_host_of(&self, other: &Self) -> bool {
        match (&self.host, &other.host) {
            (Host::Domain(domain), Host::Domain(name)) if self.subdomains => name
                .strip_suffix(domain.as_str())
                .is_some_and(|labels| labels.is_empty() || labels.ends_with('.')),
            (own, host) => own == host && !other.subdomains,
        }
    }

    /// The conditions that hold where both do, if anywhere.
    fn meet(self, other: Self) -> Option<Self> {
        fn both<T: PartialEq>(one: Option<T>, other: Option<T>) -> Option<Option<T>> {
            (one.is_none() || other.is_none() || one == other).then(|| one.or(other))
        }
        let (https, port) = (both(self.https, other.https)?, both(self.port, other.port)?);
        let narrower = if self.covers_host_of(&other) {
            other
        } else {
            other.covers_host_of(&self).then_some(self)?
        };
        Some(Self { https, port, ..narrower })
    }
}

impl From<&Origin> for Conditions {
    fn from(origin: &Origin) -> Self {
        let (https, port) = (Some(origin.is_https()), Some(origin.port()));
        Self { https, host: origin.host().clone(), subdomains: false, port }
    }
}

impl fmt::Display for Conditions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scheme = self.https.map_or("", |https| if https { "https://" } else { "http://" });
        write!(f, "{scheme}{}{}", if self.subdomains { "*." } else { "" }, self.host)?;
        self.port.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}

impl FromStr for Pattern {
    type Err = BadPattern;

    fn from_str(text: &str) -> Result<Self, BadPattern> {
        let text = text.trim();
        if text.eq_ignore_ascii_case("public") {
            return Ok(Self::Public);
        }
        let (scheme, rest) = match text.split_once("://") {
            Some((scheme, rest)) if !scheme.contains('/') => (Some(scheme), rest),
            _ => (None, text),
        };
        let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
        let under = authority.strip_prefix("*.");
        let authority = under.unwrap_or(authority);
        if authority.contains('*') || (scheme.is_none() && authority.contains('@')) {
            return Err(BadPattern);
        }
        let origin = format!("{}://{authority}", scheme.unwrap_or("http"));
        let origin: Origin = origin.parse().map_err(|_| BadPattern)?;
        let has_port =
            authority.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
        let port = (has_port || scheme.is_some()).then_some(origin.port());
        match (under, origin.host()) {
            (None, _) if scheme.is_some() => Ok(Self::Origin(origin)),
            (None, host) => Ok(Self::Host { host: host.clone(), port }),
            (Some(_), Host::Domain(domain)) => {
                let https = scheme.map(|_| origin.is_https());
                Ok(Self::Domain { https, domain: domain.clone(), port })
            }
            (Some(_), _) => Err(BadPattern),
        }
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, self.conditions()) {
            (Self::Origin(origin), _) => origin.fmt(f),
            (_, Some(conditions)) => conditions.fmt(f),
            (_, None) => f.write_str("public"),
        }
    }
}

carried_as_string!(Pattern);

/// The origins that a session may open.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AllowList(pub Vec<Pattern>);

impl AllowList {
    /// Whether an entry names `origin`. Only then may it have an address that is not public.
    pub fn names(&self, origin: &Origin) -> bool {
        self.0.iter().any(|pattern| pattern.names(origin))
    }

    /// Whether a tab may show `origin`. Under `public`, the egress proxy still judges its address.
    pub fn admits(&self, origin: &Origin) -> bool {
        self.0.contains(&Pattern::Public) || self.names(origin)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_name_what_people_mean() {
        for (pattern, origin, named) in [
            ("https://a.example", "https://a.example", true),
            ("https://a.example", "http://a.example", false),
            ("https://a.example", "https://a.example:8443", false),
            ("HTTPS://A.Example/path?x=http://b", "https://a.example", true),
            ("a.example/", "http://a.example:81", true),
            ("a.example", "https://www.a.example", false),
            ("a.example:80", "http://a.example:81", false),
            ("localhost:3000", "http://localhost:3000", true),
            ("[::1]", "http://[::1]:3000", true),
            ("*.a.example", "https://x.y.a.example", true),
            ("*.a.example", "https://a.example", true),
            ("*.a.example", "https://nota.example", false),
            ("*.a.example", "https://a.example.b.example", false),
            ("https://*.a.example", "http://x.a.example", false),
            ("public", "https://a.example", false),
        ] {
            let parsed: Pattern = pattern.parse().unwrap();
            assert_eq!(parsed.names(&origin.parse().unwrap()), named, "{pattern} and {origin}");
            assert_eq!(parsed.to_string().parse(), Ok(parsed));
        }
    }

    #[test]
    fn a_limit_only_narrows() {
        for (entry, limit, left) in [
            ("https://a.example", "public", Some("https://a.example")),
            ("https://a.example", "*.example", Some("https://a.example")),
            ("*.example", "https://a.example", Some("https://a.example")),
            ("https://*.a.example", "x.a.example", Some("https://x.a.example")),
            ("*.a.example", "*.x.a.example:81", Some("*.x.a.example:81")),
            ("a.example", "*.a.example", Some("a.example")),
            ("a.example:81", "a.example:82", None),
            ("https://a.example", "http://a.example", None),
            ("*.a.example", "*.b.example", None),
        ] {
            let within = entry.parse::<Pattern>().unwrap().within(&limit.parse().unwrap());
            assert_eq!(within.map(String::from).as_deref(), left, "{entry} within {limit}");
        }
    }

    #[test]
    fn an_entry_for_a_whole_suffix_is_known() {
        let is_sweeping = |text: &str| text.parse::<Pattern>().unwrap().is_sweeping();
        assert!(is_sweeping("*.com") && is_sweeping("https://*.co.uk"));
        assert!(
            !is_sweeping("*.example.com")
                && !is_sweeping("*.bbc.co.uk")
                && !is_sweeping("*.localhost")
        );
    }

    #[test]
    fn malformed_entries_are_refused() {
        for pattern in ["", "*", "a.*.example", "file:///a", "a b", "*.10.0.0.1", "me@a.example"] {
            assert_eq!(pattern.parse::<Pattern>(), Err(BadPattern), "{pattern}");
        }
    }
}

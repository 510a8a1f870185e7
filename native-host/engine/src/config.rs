//! `config.toml`. It is read for each call, so a change needs no restart.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::num::NonZeroU32;

use serde::{Deserialize, Deserializer, de};
use toml::Spanned;
use waybill_capture::obtain;
use waybill_models::ranker;
use waybill_shared::firewall::Policy;
use waybill_shared::net::{Origin, Pattern};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::Budget;
use waybill_shared::text::single_spaced;
use waybill_system::home::Home;
use waybill_system::text_file::{line_at, text_of};
use waybill_system::{home, text_file};

use crate::evidence::timestamp;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// Sites that agents may read in the personal browser, beside those of `waybill allow`.
    pub allow: Vec<Named>,
    /// By an origin, a pattern or a recipient's name; `*` is for all others.
    audience: BTreeMap<Spanned<String>, Policy>,
    pub session: Session,
    pub requests: Requests,
    pub retention: Retention,
    pub fetch: obtain::Settings,
    pub api: Vec<obtain::Api>,
    pub time: timestamp::Settings,
    pub models: waybill_models::Settings,
    pub ranker: ranker::Settings,
}

/// An allow-list entry other than `public`.
#[derive(Clone)]
pub struct Named(pub Pattern);

#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Session {
    calls: NonZeroU32,
    navigations: u32,
    seconds: NonZeroU32,
}

#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Requests {
    /// How long a request waits for the person.
    pub answer_seconds: NonZeroU32,
}

/// What `waybill prune` keeps.
#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Retention {
    pub log_days: u32,
    pub capture_days: u32,
}

impl Config {
    pub fn load(home: &Home) -> Result<Self, Refusal> {
        let path = home.path().join("config.toml");
        let text = match text_file::read(&path) {
            Ok(bytes) => text_of(&bytes),
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            Err(error) if error.kind() == ErrorKind::FileTooLarge => {
                let message = format!("cannot read {}: {error}", path.display());
                return Err(Refusal::new(Code::InvalidConfig, message, "Shorten or remove it."));
            }
            Err(error) => return Err(home::failed("read", &path, &error)),
        };
        let invalid = |at: usize, problem: &str| {
            let line = line_at(text.as_bytes(), at);
            let message = format!("{} line {line}: {problem}", path.display());
            Refusal::new(Code::InvalidConfig, message, "Correct or remove that line.")
        };
        let config: Self = toml::from_str(&text)
            .map_err(|error| invalid(error.span().map_or(0, |span| span.start), error.message()))?;
        let mut names: Vec<_> = config.audience.keys().collect();
        names.sort_by_key(|name| name.span().start);
        let mut seen = Vec::new();
        for name in names {
            let spelling = spelling(name.get_ref());
            let problem = match name.get_ref().parse::<Pattern>() {
                Err(error) if name.get_ref().contains("://") => error.to_string(),
                _ if seen.contains(&spelling) => format!("{spelling} has a policy already"),
                _ => {
                    seen.push(spelling);
                    continue;
                }
            };
            return Err(invalid(name.span().start, &problem));
        }
        Ok(config)
    }

    /// The policy that names an audience or a recipient most closely.
    pub fn policy(&self, party: &str) -> Policy {
        let origin = party
            .parse::<Origin>()
            .ok()
            .or_else(|| format!("https://{}", party.trim()).parse().ok());
        let closeness = |name: &str| match name.parse::<Pattern>() {
            _ if spelling(name) == spelling(party) => Some((3, 0, 0)),
            Ok(pattern) if origin.as_ref().is_some_and(|origin| pattern.names(origin)) => Some((
                if pattern.is_one_site() { 2 } else { 1 },
                pattern.conditions()?.host.to_string().len(),
                pattern.to_string().len(),
            )),
            _ => (name == "*").then_some((0, 0, 0)),
        };
        let fitting = self
            .audience
            .iter()
            .filter_map(|(name, policy)| Some((closeness(name.get_ref())?, policy)));
        fitting
            .max_by_key(|(closeness, _)| *closeness)
            .map(|(_, policy)| policy.clone())
            .unwrap_or_default()
    }

    pub fn budget(&self) -> Budget {
        let Session { calls, navigations, seconds } = self.session;
        Budget { calls: calls.get(), navigations, seconds: seconds.get() }
    }
}

impl Default for Session {
    fn default() -> Self {
        Self { calls: positive(5000), navigations: 500, seconds: positive(4 * 60 * 60) }
    }
}

impl Default for Requests {
    fn default() -> Self {
        Self { answer_seconds: positive(300) }
    }
}

impl Default for Retention {
    fn default() -> Self {
        Self { log_days: 365, capture_days: 90 }
    }
}

impl<'de> Deserialize<'de> for Named {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Entry;
        // An error raised inside a visitor is given the entry's own line, not its list's.
        impl de::Visitor<'_> for Entry {
            type Value = Named;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("an origin in quotes")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Named, E> {
                match text.parse().map_err(E::custom)? {
                    Pattern::Public => Err(E::custom("`public` is for isolated browsers only")),
                    pattern => Ok(Named(pattern)),
                }
            }
        }
        deserializer.deserialize_str(Entry)
    }
}

/// One spelling for an origin or a name, however it was typed.
fn spelling(name: &str) -> String {
    let words = || single_spaced(name).to_lowercase();
    name.parse::<Pattern>().map_or_else(|_| words(), String::from)
}

fn positive(number: u32) -> NonZeroU32 {
    NonZeroU32::new(number).unwrap_or(NonZeroU32::MIN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closest_policy_applies_however_its_origin_was_typed() {
        let names = [
            "*",
            "*.a.example",
            "*.x.a.example",
            "HTTPS://Y.A.example/apply/",
            "b.example",
            "Tax  Office",
        ];
        let text =
            names.map(|name| format!("[audience.{name:?}]\npurposes = [{name:?}]\n")).concat();
        let config: Config = toml::from_str(&text).unwrap();
        for (party, name) in [
            ("https://y.a.example", 3),
            ("https://z.x.a.example", 2),
            ("https://z.a.example", 1),
            ("https://b.example:8443", 4),
            ("me@b.example", 4),
            ("tax office", 5),
            ("https://c.example", 0),
        ] {
            assert_eq!(
                config.policy(party).purposes,
                Some(vec![names[name].to_owned()]),
                "{party}"
            );
        }
    }

    #[test]
    fn a_longer_domain_is_closer_than_one_with_a_scheme() {
        let text = "[audience.'https://*.example.com']\n[audience.'*.shop.example.com']\ncited_only = true";
        assert!(
            toml::from_str::<Config>(text).unwrap().policy("https://a.shop.example.com").cited_only
        );
    }
}

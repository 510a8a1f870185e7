//! `config.toml`. It is read for each call, so a change needs no restart.

use std::io::ErrorKind;
use std::num::NonZeroU32;

use serde::{Deserialize, Deserializer, de};
use waybill_shared::net::Pattern;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::Budget;

use crate::home::{self, Home};
use crate::keys::text_of;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// Sites that agents may read in the personal browser, beside those of `waybill allow`.
    pub allow: Vec<Named>,
    pub session: Session,
    pub requests: Requests,
    pub retention: Retention,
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
        let text = match std::fs::read(&path) {
            Ok(bytes) => text_of(&bytes),
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            Err(error) => return Err(home::failed("read", &path, &error)),
        };
        toml::from_str(&text).map_err(|error| {
            let start = error.span().map_or(0, |span| span.start);
            let line = 1 + text.bytes().take(start).filter(|byte| *byte == b'\n').count();
            let message = format!("{} line {line}: {}", path.display(), error.message());
            Refusal::new(Code::InvalidConfig, message, "Correct or remove that line.")
        })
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

fn positive(number: u32) -> NonZeroU32 {
    NonZeroU32::new(number).unwrap_or(NonZeroU32::MIN)
}

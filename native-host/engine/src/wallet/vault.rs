//! The passwords and codes that an agent may have typed, and never reads. Each is bound to one origin.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use waybill_shared::net::Origin;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::veil::Veil;
use waybill_system::home::Home;

use super::store;

/// In characters. Anything shorter would be covered wherever a page has it by chance.
const LENGTHS: std::ops::RangeInclusive<usize> = 4..=1000;

/// Every call reads the files afresh, so a change made by another process counts at once.
pub struct Vault(PathBuf);

#[derive(Serialize, Deserialize)]
pub struct Secret {
    pub origin: Origin,
    pub(crate) value: String,
}

/// What an agent calls a secret. It is safe as a file's name.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct SecretName(String);

impl Vault {
    pub fn open(home: &Home) -> Self {
        Self(home.path().join("wallet").join("secrets"))
    }

    /// Says whether it has replaced one.
    pub fn add(&self, name: &SecretName, origin: Origin, value: &str) -> Result<bool, Refusal> {
        if !LENGTHS.contains(&value.chars().count()) || value.contains(char::is_control) {
            let message = format!(
                "a secret is one line of {} to {} characters",
                LENGTHS.start(),
                LENGTHS.end()
            );
            return Err(Refusal::new(
                Code::InvalidInput,
                message,
                "Nothing was stored. Give it again.",
            ));
        }
        let existed = self.path(name).exists();
        store::write(&self.path(name), Secret { origin, value: value.to_owned() }).map(|()| existed)
    }

    pub fn remove(&self, name: &SecretName) -> Result<(), Refusal> {
        store::remove(&self.path(name), || {
            let hint = "`waybill secret list` has their names.";
            Refusal::new(Code::NotFound, format!("there is no secret {name}"), hint)
        })
    }

    /// In the order of their names.
    pub fn all(&self) -> Result<Vec<(SecretName, Secret)>, Refusal> {
        let read = |name: SecretName| {
            let secret = store::read(&self.path(&name)).map_err(|refusal| Refusal {
                hint: format!("Add it again with `waybill secret add {name}`, or remove it."),
                ..refusal
            });
            secret.map(|secret| Some((name, secret?))).transpose()
        };
        store::names::<SecretName>(&self.0)?.into_iter().filter_map(read).collect()
    }

    /// Covers the secrets of the origins that `is_wanted` picks.
    pub(crate) fn veil(&self, is_wanted: impl Fn(&Origin) -> bool) -> Result<Veil, Refusal> {
        let all = self.all()?;
        Ok(Veil::over(
            all.iter()
                .filter(|(_, secret)| is_wanted(&secret.origin))
                .map(|(_, secret)| secret.value.as_str()),
        ))
    }

    fn path(&self, name: &SecretName) -> PathBuf {
        self.0.join(format!("{name}.json"))
    }
}

impl FromStr for SecretName {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.@".contains(c));
        (is_plain && name.len() <= 64 && name.starts_with(|c: char| c.is_ascii_alphanumeric()))
            .then(|| Self(name.to_owned()))
            .ok_or(
                "a name has up to 64 letters, digits and -_.@, and starts with a letter or digit",
            )
    }
}

impl fmt::Display for SecretName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

//! An issuer's record of a person, and how it becomes a credential.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;

use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use super::field::PRIVATE;
use super::{Credential, Jwt, PublicKey, SecretKey, sd_jwt, tree};
use crate::digest::Salt;
use crate::firewall::MAX_NAME;
use crate::wallet::{Format, PLAIN_MEMBERS};

const MAX_DAYS: u32 = 36_500;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadRecord(String);

/// A record that has been checked.
pub struct Record(Written);

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with issuer, type, valid_days and claims")]
struct Written {
    issuer: String,
    #[serde(rename = "type")]
    kind: String,
    #[serde(deserialize_with = "days")]
    valid_days: u32,
    #[serde(deserialize_with = "entries")]
    claims: Vec<(String, Value)>,
    #[serde(default, deserialize_with = "entries")]
    private: Vec<(String, Private)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = r#"an object like {"value": …, "instead": […]}"#)]
struct Private {
    value: Value,
    #[serde(default)]
    instead: Vec<String>,
}

impl Record {
    /// The credential, as one line. `seed` must be fresh: every salt comes from it.
    pub fn issue(
        &self,
        format: Format,
        issuer: &SecretKey,
        holder: &PublicKey,
        now: i64,
        seed: &Salt,
    ) -> Result<String, BadRecord> {
        let record = &self.0;
        if format == Format::SdJwt {
            record.check_for_sd_jwt()?;
        }
        let private = record.private.iter().map(|(name, field)| (name, &field.instead));
        let private = json!(private.collect::<BTreeMap<_, _>>());
        // The marks come first, so a copy that is cut short cannot keep a field and lose its mark.
        let fields = [(PRIVATE, &private)].into_iter().chain(record.fields()).zip(0..);
        let salted: Vec<_> = fields.map(|((name, it), n)| (seed.derive(n), name, it)).collect();

        let mut payload = json!({
            "iss": record.issuer,
            "vct": record.kind,
            "iat": now,
            "exp": now.saturating_add(i64::from(record.valid_days) * 86_400),
            "cnf": { "jwk": holder.to_jwk() },
        });
        let (typ, parts) = match format {
            Format::Merkle => (tree::TYPE, tree::commit(&mut payload, &salted)),
            Format::SdJwt => (sd_jwt::TYPE, sd_jwt::commit(&mut payload, &salted)),
        };
        let header = json!({ "typ": typ, "jwk": issuer.public().to_jwk() });
        let credential = format!("{}~{}~", Jwt::sign(header, &payload, issuer), parts.join("~"));
        // The issuer should be the one to hear of a limit that no wallet would let pass.
        credential.parse::<Credential>().map_err(|problem| BadRecord(problem.message))?;
        Ok(credential)
    }
}

impl FromStr for Record {
    type Err = BadRecord;

    fn from_str(text: &str) -> Result<Self, BadRecord> {
        let record: Written =
            serde_json::from_str(text).map_err(|error| BadRecord(error.to_string()))?;
        record.check().map_err(BadRecord)?;
        Ok(Self(record))
    }
}

impl Written {
    fn fields(&self) -> impl Iterator<Item = (&str, &Value)> {
        let claims = self.claims.iter().map(|(name, value)| (name.as_str(), value));
        claims.chain(self.private.iter().map(|(name, field)| (name.as_str(), &field.value)))
    }

    fn check(&self) -> Result<(), String> {
        if self.issuer.trim().is_empty() || self.kind.trim().is_empty() || self.claims.is_empty() {
            return Err("issuer, type and claims may not be empty".into());
        }
        // Requests match these exactly, and nobody would see why one did not.
        if [&self.issuer, &self.kind].iter().any(|text| text.trim() != *text) {
            return Err("issuer and type may not have a space at either end".into());
        }
        for (index, (name, _)) in self.fields().enumerate() {
            if !(1..=MAX_NAME).contains(&name.len()) || name.trim() != name {
                let rule = format!("have 1 to {MAX_NAME} bytes, and no space at either end");
                return Err(format!("the name {name:?} must {rule}"));
            }
            if name == PRIVATE {
                return Err(format!("the name {name:?} is reserved"));
            }
            if self.fields().take(index).any(|(earlier, _)| earlier == name) {
                return Err(format!("the name {name:?} is used twice"));
            }
        }
        for (name, field) in &self.private {
            let is_claim = |other: &&String| self.claims.iter().any(|(claim, _)| claim == *other);
            if let Some(other) = field.instead.iter().find(|other| !is_claim(other)) {
                return Err(format!("{name:?} has {other:?} in instead, which is not in claims"));
            }
        }
        Ok(())
    }

    fn check_for_sd_jwt(&self) -> Result<(), BadRecord> {
        let reserved = [PLAIN_MEMBERS, sd_jwt::NEVER_HIDDEN, &sd_jwt::PLACEHOLDERS].concat();
        match self.fields().find(|(name, value)| reserved.contains(name) || has_placeholder(value))
        {
            Some((name, _)) => Err(BadRecord(format!(
                "{name:?} is, or holds, a name that SD-JWT reserves ({})",
                reserved.join(", ")
            ))),
            None => Ok(()),
        }
    }
}

fn has_placeholder(value: &Value) -> bool {
    match value {
        Value::Array(array) => array.iter().any(has_placeholder),
        Value::Object(object) => object
            .iter()
            .any(|(key, it)| sd_jwt::PLACEHOLDERS.contains(&key.as_str()) || has_placeholder(it)),
        _ => false,
    }
}

/// Takes 365.0 too, which is how some exporters write a whole number.
fn days<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    let fits = |days: &f64| days.fract() == 0.0 && (1.0..=f64::from(MAX_DAYS)).contains(days);
    let days = Value::deserialize(deserializer)?.as_f64().filter(fits).map(|days| days as u32);
    let rule = format!("valid_days must be a whole number from 1 to {MAX_DAYS}");
    days.ok_or_else(|| D::Error::custom(rule))
}

/// An object's members in order. A map would silently keep the last of two with one name.
fn entries<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<(String, T)>, D::Error> {
    struct Entries<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
        type Value = Vec<(String, T)>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }

    deserializer.deserialize_map(Entries(PhantomData))
}

//! The Digital Credentials Query Language.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::text::shorten;
use crate::wallet::{Format, Metadata};

/// Of credentials, of one's claims, and of sets of either.
const MAX_ENTRIES: usize = 64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Query {
    pub credentials: Vec<CredentialQuery>,
    pub credential_sets: Option<Vec<CredentialSet>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CredentialQuery {
    pub id: String,
    pub format: String,
    #[serde(default)]
    pub meta: Meta,
    #[serde(default)]
    pub trusted_authorities: Vec<Authority>,
    #[serde(default)]
    pub claims: Vec<ClaimQuery>,
    pub claim_sets: Option<Vec<Vec<String>>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Meta {
    pub vct_values: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Authority {
    #[serde(rename = "type")]
    pub kind: String,
    pub values: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClaimQuery {
    pub id: Option<String>,
    /// A null is every element of an array.
    pub path: Vec<Option<Step>>,
    pub values: Option<Vec<Value>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Step {
    Key(String),
    Index(usize),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CredentialSet {
    pub options: Vec<Vec<String>>,
    pub required: Option<bool>,
    /// Version 1.0 has none, but verifiers still send the drafts'.
    pub purpose: Option<Value>,
}

impl Query {
    /// The error says what is wrong with it.
    pub fn parse(json: &Value) -> Result<Self, String> {
        let query: Self = serde_path_to_error::deserialize(json)
            .map_err(|error| shorten(&error.to_string(), 200))?;
        let ids = distinct(query.credentials.iter().map(|one| &one.id))?;
        counted(&query.credentials)?;
        for set in query.credential_sets.as_deref().map(counted).transpose()?.unwrap_or_default() {
            check_options(&set.options, &ids)?;
        }
        for wanted in &query.credentials {
            if wanted.claims.len() > MAX_ENTRIES
                || wanted.claims.iter().any(|claim| claim.name().is_empty())
            {
                return Err(format!(
                    "a credential has at most {MAX_ENTRIES} claims, and a claim's path starts with a name"
                ));
            }
            let ids = distinct(wanted.claims.iter().flat_map(|claim| &claim.id))?;
            wanted.claim_sets.iter().try_for_each(|sets| check_options(sets, &ids))?;
        }
        Ok(query)
    }

    /// Without any, every credential is required.
    pub fn sets(&self) -> Vec<CredentialSet> {
        let all = || CredentialSet {
            options: vec![self.credentials.iter().map(|one| one.id.clone()).collect()],
            required: None,
            purpose: None,
        };
        self.credential_sets.clone().unwrap_or_else(|| vec![all()])
    }

    /// Whether some wallet with only SD-JWTs could answer it.
    pub fn has_our_format(&self) -> bool {
        let is_ours =
            |id: &String| self.credentials.iter().any(|one| one.id == *id && one.is_sd_jwt());
        let is_open =
            |set: &CredentialSet| set.options.iter().any(|option| option.iter().all(is_ours));
        self.sets().iter().any(is_open)
            && self.sets().iter().filter(|set| set.is_required()).all(is_open)
    }

    pub fn purpose(&self) -> Option<String> {
        let stated =
            self.credential_sets.iter().flatten().filter_map(|set| set.purpose.as_ref()?.as_str());
        Some(shorten(stated.collect::<Vec<_>>().join(" ").trim(), 1000))
            .filter(|purpose| !purpose.is_empty())
    }
}

impl CredentialSet {
    pub fn is_required(&self) -> bool {
        self.required != Some(false)
    }
}

impl CredentialQuery {
    pub fn takes(&self, metadata: &Metadata) -> bool {
        self.is_sd_jwt()
            && metadata.format == Format::SdJwt
            && self.meta.vct_values.as_ref().is_none_or(|kinds| kinds.contains(&metadata.kind))
    }

    /// The sets of claims of which any will do, by their places, and the verifier's favourite first.
    pub fn options(&self) -> Vec<Vec<usize>> {
        let place =
            |id: &String| self.claims.iter().position(|claim| claim.id.as_ref() == Some(id));
        match &self.claim_sets {
            Some(sets) => sets.iter().map(|set| set.iter().filter_map(place).collect()).collect(),
            None => vec![(0..self.claims.len()).collect()],
        }
    }

    fn is_sd_jwt(&self) -> bool {
        ["dc+sd-jwt", "vc+sd-jwt"].contains(&self.format.as_str())
    }
}

impl ClaimQuery {
    /// The wallet's name for it. An array is one claim, so the name ends there.
    pub fn name(&self) -> String {
        let keys = self.path.iter().map_while(|step| {
            if let Some(Step::Key(key)) = step { Some(key.as_str()) } else { None }
        });
        keys.collect::<Vec<_>>().join(".")
    }
}

fn distinct<'a>(mut ids: impl Iterator<Item = &'a String>) -> Result<BTreeSet<&'a String>, String> {
    let mut seen = BTreeSet::new();
    if ids.all(|id| seen.insert(id)) { Ok(seen) } else { Err("an id is used twice".to_owned()) }
}

fn counted<T>(list: &[T]) -> Result<&[T], String> {
    (1..=MAX_ENTRIES)
        .contains(&list.len())
        .then_some(list)
        .ok_or_else(|| format!("a list has 1 to {MAX_ENTRIES} entries"))
}

fn check_options(options: &[Vec<String>], ids: &BTreeSet<&String>) -> Result<(), String> {
    counted(options)?.iter().try_for_each(|option| {
        match counted(option)?.iter().all(|id| ids.contains(id)) {
            true => Ok(()),
            false => Err("a set has an id that nothing in the query has".to_owned()),
        }
    })
}

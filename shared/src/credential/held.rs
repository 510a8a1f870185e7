//! A credential in its holder's hands: what is private, what may leave, and making a proof.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use serde::Deserialize;
use serde_json::{Value, json};

use super::binding::{self, Grant};
use super::envelope::Envelope;
use super::field::{self, Field, PRIVATE, Parts, Shape};
use super::{Binding, Fault, Issuers, Jwt, Problem, PublicKey, SecretKey, StatusEntry, tree};
use crate::digest::Sha256;
use crate::id::CredentialId;
use crate::openid::Inquiry;
use crate::wallet::{Format, Holding, Listed, Marks, Metadata, Preview, Shown};
use crate::x509::Chain;

/// Why a claim cannot be presented or marked.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unavailable {
    #[error("the credential has no claim {0:?}")]
    Unknown(String),
    #[error("{0:?} is private, or cannot be disclosed without a field that is")]
    Private(String),
    #[error("{0:?} cannot be kept private: its issuer left it in plain view of every proof")]
    AlwaysVisible(String),
    #[error("{0:?} cannot be made disclosable: its issuer made it private")]
    PrivateByIssuer(String),
    #[error("a proof needs at least one claim")]
    NoClaims,
}

pub struct Credential {
    pub(super) envelope: Envelope,
    pub(super) fields: Vec<Field>,
    /// The issuer's private fields, each with the claims that answer for it.
    instead: BTreeMap<String, Vec<String>>,
    /// The names of the private leaves.
    private: BTreeSet<String>,
}

/// Checks all that can be checked without knowing whom to trust.
impl FromStr for Credential {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let envelope = Envelope::parse(text, "credential")?;
        let malformed = |why| Err(Fault::Malformed.because(why));
        if envelope.tail.contains('.') {
            return malformed("this is a proof; a credential ends with ~");
        }
        if !envelope.tail.is_empty()
            || (envelope.metadata.format == Format::Merkle
                && tree::head(&envelope.issuer.payload)?.size > envelope.parts.len() as u64)
        {
            return malformed("the credential is cut short");
        }
        if PublicKey::from_jwk(&envelope.issuer.header["jwk"])
            .is_ok_and(|key| !envelope.issuer.is_signed_by(&key))
        {
            let message = "the credential was changed after it was signed";
            return Err(Fault::ForgedIssuerSignature.because(message));
        }

        let mut fields = envelope.fields(&envelope.all_parts())?;
        let marks = field::find(&fields, PRIVATE).map(|it| BTreeMap::deserialize(&it.value));
        let Ok(instead) = marks.transpose() else {
            return malformed("its list of private fields is not an object of arrays");
        };
        fields.retain(|field| field.trail[0] != PRIVATE);
        let is_private = |leaf: &&Field| match &instead {
            Some(instead) => instead.contains_key(&leaf.trail[0]),
            None => !leaf.value.is_boolean(),
        };
        let hideable = leaves(&fields).filter(|leaf| !leaf.needs.is_empty());
        let private = hideable.filter(is_private).map(|leaf| leaf.name.clone()).collect();
        Ok(Self { envelope, fields, instead: instead.unwrap_or_default(), private })
    }
}

impl Credential {
    /// The one in `text`, or each of those in an OpenID4VCI response.
    pub fn all_in(text: &str) -> Result<Vec<Self>, Problem> {
        let json: Value = serde_json::from_str(text).unwrap_or_default();
        match json["credentials"].as_array().filter(|all| !all.is_empty()) {
            Some(all) => all.iter().map(|one| one.to_string().parse()).collect(),
            None => Ok(vec![text.parse()?]),
        }
    }

    /// Whether they are two of a batch: of one issuer and type, with the same claims, for different keys.
    pub fn is_twin_of(&self, other: &Self) -> bool {
        let likeness = |one: &Self| {
            let Metadata { format, issuer, kind, .. } = one.metadata().clone();
            (
                format,
                issuer,
                kind,
                one.fields
                    .iter()
                    .map(|field| (field.name.clone(), field.needs.is_empty()))
                    .collect::<BTreeSet<_>>(),
            )
        };
        self.holder_key() != other.holder_key() && likeness(self) == likeness(other)
    }

    /// The same however it is written. The signature is left out because anyone can respell one.
    pub fn id(&self) -> CredentialId {
        let digest = Sha256::of(&self.envelope.issuer.signed);
        CredentialId::from_random(std::array::from_fn(|i| digest.0[i]))
    }

    pub fn metadata(&self) -> &Metadata {
        &self.envelope.metadata
    }

    pub fn holder_key(&self) -> &PublicKey {
        &self.envelope.holder_key
    }

    /// The credential in its bare form, private values and all.
    pub fn to_secret_text(&self) -> String {
        self.envelope.presented(&self.envelope.all_parts()).0
    }

    pub fn check_issuer(&self, trusted: &Issuers, now: i64) -> Result<(), Problem> {
        trusted.check(&self.envelope.issuer, "the credential", now)
    }

    /// The top of the chain in its header, or else the key there. That is only its own word.
    pub fn stated_issuer(&self) -> Option<Issuers> {
        let header = &self.envelope.issuer.header;
        Chain::in_header(header)
            .map_or_else(|| header["jwk"].to_string(), |chain| chain.top())
            .parse()
            .ok()
    }

    pub fn has_chain(&self) -> bool {
        self.envelope.issuer.header.get("x5c").is_some()
    }

    /// None if it has no status. The error says why it cannot be checked.
    pub fn status_entry(&self) -> Option<Result<StatusEntry, String>> {
        StatusEntry::of(&self.envelope.issuer.payload)
    }

    /// Applies all of the marks, or none.
    pub fn mark(&mut self, marks: &Marks) -> Result<(), Unavailable> {
        let mut private = self.private.clone();
        for leaf in self.leaves_within(&marks.disclosable)? {
            if self.instead.contains_key(&leaf.trail[0]) {
                return Err(Unavailable::PrivateByIssuer(leaf.name.clone()));
            }
            private.remove(&leaf.name);
        }
        for leaf in self.leaves_within(&marks.private)? {
            if leaf.needs.is_empty() {
                return Err(Unavailable::AlwaysVisible(leaf.name.clone()));
            }
            private.insert(leaf.name.clone());
        }
        self.private = private;
        Ok(())
    }

    /// Marks that bring a fresh copy of this credential to the same state.
    pub fn marks(&self) -> Marks {
        let names = leaves(&self.fields).filter(|leaf| !leaf.needs.is_empty());
        let names = names.map(|leaf| leaf.name.clone());
        let (private, disclosable) = names.partition(|name| self.private.contains(name));
        Marks { private, disclosable }
    }

    pub fn holding(&self) -> Holding {
        let (mut claims, mut private) = (BTreeMap::new(), BTreeMap::new());
        for field in &self.fields {
            let along: Vec<_> = self.exposed_by(&field.needs).collect();
            // An array with only decoys in it must get the same answer as one with elements.
            if field.shape == Shape::Shell
                || along.iter().any(|leaf| self.private.contains(&leaf.name))
            {
                let instead = self.instead.get(&field.trail[0]).cloned();
                private.insert(field.name.clone(), instead.unwrap_or_default());
            } else {
                let others = along.iter().filter(|leaf| !leaf.is_within(field));
                claims.insert(field.name.clone(), others.map(|leaf| leaf.name.clone()).collect());
            }
        }
        let hideable = leaves(&self.fields)
            .filter(|leaf| !leaf.needs.is_empty() && claims.contains_key(&leaf.name));
        let weights = hideable
            .map(|leaf| (leaf.name.clone(), if leaf.value.is_boolean() { 1 } else { 20 }))
            .collect();
        Holding { id: self.id(), metadata: self.metadata().clone(), claims, private, weights }
    }

    pub fn listed(&self) -> Listed {
        let Holding { id, metadata, claims, mut private, .. } = self.holding();
        private.retain(|name, _| leaves(&self.fields).any(|leaf| leaf.name == *name));
        let open = |leaf: &&Field| claims.contains_key(&leaf.name) && !leaf.needs.is_empty();
        let claims = leaves(&self.fields).filter(open).map(Field::shown).collect();
        let is_locked = |leaf: &&Field| {
            private.contains_key(&leaf.name)
                && (self.instead.contains_key(&leaf.trail[0]) || !self.private.contains(&leaf.name))
        };
        let locked = leaves(&self.fields).filter(is_locked).map(|leaf| leaf.name.clone()).collect();
        Listed {
            id,
            metadata,
            claims,
            private,
            locked,
            always: self.always(),
            batch: None,
            status: None,
            source: None,
        }
    }

    /// What a proof of these claims would reveal. With no claims: what any proof would.
    pub fn preview(&self, claims: &[String]) -> Result<Preview, Unavailable> {
        let (chosen, parts) = self.choose(claims)?;
        let is_chosen = |field: &Field| chosen.iter().any(|claim| field.is_within(claim));
        let always = self.always();
        let others = self.seen_with(&parts).filter(|field| !is_chosen(field));
        let staying = leaves(&self.fields).filter(|leaf| !leaf.needs.is_subset(&parts));
        Ok(Preview {
            metadata: self.metadata().clone(),
            holder_key: self.holder_key().to_jwk().to_string(),
            claims: chosen.iter().map(|field| field.shown()).collect(),
            along: others.map(|it| it.shown()).filter(|it| !always.contains(it)).collect(),
            stays: staying.map(|leaf| leaf.name.clone()).collect(),
            always,
            is_unlinkable: false,
        })
    }

    /// A proof of these claims, signed with `holder`.
    pub fn present(
        &self,
        claims: &[String],
        binding: &Binding,
        holder: &SecretKey,
        now: i64,
    ) -> Result<String, Unavailable> {
        let (chosen, parts) = self.choose(claims)?;
        if chosen.is_empty() {
            return Err(Unavailable::NoClaims);
        }
        let (text, sd_hash) = self.envelope.presented(&parts);
        let payload = binding::Payload {
            iat: now,
            aud: binding.audience.to_string(),
            nonce: binding.nonce.clone(),
            sd_hash,
            exp: binding.expires_at,
            purpose: binding.purpose.clone(),
            grant: Grant {
                request: binding.request.clone(),
                review: holder.blind(&binding.review),
                approved_at: binding.approved_at,
                claims: chosen.iter().map(|field| field.name.clone()).collect(),
            },
        };
        Ok(text + &Jwt::sign(json!({ "typ": binding::TYPE }), &json!(payload), holder))
    }

    /// A proof with no more in its key binding than OpenID4VP has. It may be of no claims.
    pub fn answer(
        &self,
        claims: &[String],
        inquiry: &Inquiry,
        holder: &SecretKey,
        now: i64,
    ) -> Result<String, Unavailable> {
        let (text, sd_hash) = self.envelope.presented(&self.choose(claims)?.1);
        let payload = json!({ "iat": now, "aud": inquiry.audience, "nonce": inquiry.nonce, "sd_hash": sd_hash });
        Ok(text + &Jwt::sign(json!({ "typ": binding::TYPE }), &payload, holder))
    }

    /// The one door to a proof, so no caller's mistake can let a private field through.
    fn choose(&self, claims: &[String]) -> Result<(Vec<&Field>, Parts), Unavailable> {
        let (mut chosen, mut parts) = (Vec::<&Field>::new(), Parts::new());
        for name in claims {
            let field = self.find(name)?;
            parts.extend(&field.needs);
            if self.exposed_by(&parts).any(|leaf| self.private.contains(&leaf.name)) {
                return Err(Unavailable::Private(name.clone()));
            }
            if !chosen.iter().any(|earlier| earlier.name == *name) {
                chosen.push(field);
            }
        }
        Ok((chosen, parts))
    }

    fn find(&self, name: &str) -> Result<&Field, Unavailable> {
        field::find(&self.fields, name).ok_or_else(|| Unavailable::Unknown(name.to_owned()))
    }

    fn leaves_within(&self, names: &[String]) -> Result<Vec<&Field>, Unavailable> {
        let named = names.iter().map(|name| self.find(name)).collect::<Result<Vec<_>, _>>()?;
        Ok(leaves(&self.fields).filter(|leaf| named.iter().any(|it| leaf.is_within(it))).collect())
    }

    fn exposed_by(&self, parts: &Parts) -> impl Iterator<Item = &Field> {
        leaves(&self.fields).filter(|leaf| leaf.is_exposed_by(parts))
    }

    /// Reads the parts as a verifier would, so a preview cannot drift from the proof.
    fn seen_with(&self, parts: &Parts) -> impl Iterator<Item = Field> {
        // The whole credential resolved, and a field's parts include all that lead to it.
        let fields = self.envelope.fields(parts).unwrap_or_default();
        fields.into_iter().filter(|field| field.shape != Shape::Group)
    }

    fn always(&self) -> Vec<Shown> {
        let plain = Parts::new();
        self.seen_with(&plain).map(|it| it.shown()).chain(self.envelope.trimmings()).collect()
    }
}

fn leaves(fields: &[Field]) -> impl Iterator<Item = &Field> {
    fields.iter().filter(|field| field.shape == Shape::Leaf)
}

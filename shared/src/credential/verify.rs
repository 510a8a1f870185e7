//! The verifier: whether a proof is exactly the answer to one request.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::binding::{self, Payload};
use super::envelope::Envelope;
use super::field::{self, Field, Parts};
use super::jwt::Jwt;
use super::{Accepted, Fault, Issuers, Problem, StatusEntry, Verdict};
use crate::firewall::{MAX_TTL_SECONDS, ProofRequest, RequestExport, is_nonce};
use crate::net::Origin;
use crate::wallet::{Metadata, Status};

/// How far the holder's or issuer's clock may run ahead of the verifier's, in seconds.
const SKEW: i64 = 60;

/// A request that no proof could answer.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadRequest(String);

/// A request for a proof, and the issuers whose word is taken.
pub struct Verifier {
    purpose: String,
    request: ProofRequest,
    audience: Origin,
    issuers: Issuers,
}

impl Verifier {
    /// `request` is the JSON input of `request_export`.
    pub fn new(request: &str, issuers: Issuers) -> Result<Self, BadRequest> {
        let bad = |why: &str| BadRequest(why.to_owned());
        let input: RequestExport =
            serde_json::from_str(request).map_err(|error| bad(&error.to_string()))?;
        input.validate().map_err(|refusal| bad(&refusal.message))?;
        let request = input
            .proof
            .ok_or_else(|| bad("it asks for a bundle or names a verifier, not a proof"))?;
        let audience = request.origin().ok_or_else(|| bad("its audience is not an origin"))?;
        if !is_nonce(&request.nonce) {
            return Err(bad("its nonce is not 8 to 128 URL-safe characters"));
        }
        Ok(Self { purpose: input.purpose, request, audience, issuers })
    }

    /// Checks everything but replay. Before trusting an accepted proof, the caller must spend its
    /// nonce in one atomic step, and answer [`Verdict::replayed`] if it was spent already.
    pub fn verify(&self, proof: &str, now: i64) -> Verdict {
        self.accept(proof, now).map(|(accepted, _)| accepted).into()
    }

    /// Like [`Verifier::verify`], and checks the status of an otherwise sound proof. `fetch` gets its list.
    pub fn verify_with_status(
        &self,
        proof: &str,
        now: i64,
        fetch: impl FnOnce(&str) -> Result<String, String>,
    ) -> Verdict {
        let checked = self.accept(proof, now).and_then(|(accepted, envelope)| {
            let Some(entry) = StatusEntry::of(&envelope.issuer.payload) else {
                return Ok(accepted);
            };
            match entry.and_then(|entry| entry.read(&fetch(&entry.uri)?, &self.issuers, now)) {
                Ok(Status::Valid) => Ok(Accepted { status: Some(Status::Valid), ..accepted }),
                Ok(status) => Err(vec![
                    Fault::RevokedCredential
                        .because(format!("its issuer has {status} the credential")),
                ]),
                Err(why) => Err(vec![
                    Fault::StatusUnavailable
                        .because(format!("the credential's status cannot be checked: {why}")),
                ]),
            }
        });
        checked.into()
    }

    fn accept(&self, proof: &str, now: i64) -> Result<(Accepted, Envelope), Vec<Problem>> {
        // Nothing else about a proof means anything until both signatures hold.
        let (envelope, signed) =
            authenticate(proof, &self.issuers, now).map_err(|problem| vec![problem])?;
        let signed = Payload::deserialize(&signed).map_err(|error| {
            vec![
                Fault::UnboundProof
                    .because(format!("the holder's signature is incomplete: {error}")),
            ]
        })?;
        Ok((self.judge(&envelope, signed, now)?, envelope))
    }

    fn judge(&self, proof: &Envelope, signed: Payload, now: i64) -> Result<Accepted, Vec<Problem>> {
        let mut problems = self.credential_problems(&proof.metadata, now);
        problems.extend(self.binding_problems(&signed, now));
        let claims = self.claims(proof, &signed).unwrap_or_else(|more| {
            problems.extend(more);
            Map::new()
        });
        if !problems.is_empty() {
            return Err(problems);
        }
        Ok(Accepted {
            claims,
            credential: proof.metadata.clone(),
            audience: self.audience.clone(),
            nonce: signed.nonce,
            approved_at: signed.grant.approved_at,
            expires_at: signed.exp,
            status: StatusEntry::of(&proof.issuer.payload).map(|_| Status::Unchecked),
        })
    }

    fn credential_problems(&self, credential: &Metadata, now: i64) -> Vec<Problem> {
        let request = &self.request;
        let early = credential.not_before.is_some_and(|start| start > now.saturating_add(SKEW));
        failed([
            (
                !request.takes_issuer(&credential.issuer),
                Fault::UntrustedIssuer,
                "the credential's issuer is not one that the request names",
            ),
            (
                !request.takes_type(&credential.kind),
                Fault::WrongType,
                "the credential is not of the type requested",
            ),
            (
                !request.takes_format(credential.format),
                Fault::WrongFormat,
                "the credential is not in the format requested",
            ),
            (credential.is_expired(now), Fault::ExpiredCredential, "the credential has expired"),
            (early, Fault::CredentialNotYetValid, "the credential is not valid yet"),
        ])
    }

    fn binding_problems(&self, signed: &Payload, now: i64) -> Vec<Problem> {
        let approved_at = signed.grant.approved_at;
        let lifetime = signed.exp.saturating_sub(approved_at);
        failed([
            (
                signed.aud != self.audience.to_string(),
                Fault::WrongAudience,
                "the proof was made for another audience",
            ),
            (
                signed.purpose != self.purpose,
                Fault::WrongPurpose,
                "the proof was made for another purpose",
            ),
            (signed.nonce != self.request.nonce, Fault::WrongNonce, "the proof has another nonce"),
            (signed.exp <= now, Fault::ExpiredProof, "the proof has expired"),
            (
                approved_at.max(signed.iat) > now.saturating_add(SKEW),
                Fault::GrantInFuture,
                "the approval or the proof is dated in the future",
            ),
            (
                u64::try_from(lifetime).is_ok_and(|lifetime| lifetime > self.request.ttl_seconds),
                Fault::GrantWidened,
                "the grant lasts longer than the request asked",
            ),
        ])
    }

    /// The claims requested, granted and disclosed must be one set.
    fn claims(
        &self,
        proof: &Envelope,
        signed: &Payload,
    ) -> Result<Map<String, Value>, Vec<Problem>> {
        let disclosed = proof.all_parts();
        let fields = proof.fields(&disclosed).map_err(|problem| vec![problem])?;
        let (requested, granted) = (&self.request.claims, &signed.grant.claims);
        let (for_request, for_grant) = (needs(&fields, requested), needs(&fields, granted));
        let (mut claims, mut problems) = (Map::new(), Vec::new());

        for name in requested {
            match field::find(&fields, name) {
                Some(field) if granted.contains(name) => {
                    claims.insert(name.clone(), field.value.clone());
                }
                Some(field) if !field.needs.is_subset(&for_grant) => problems.push(
                    Fault::GrantWidened.because(format!("{name:?} is disclosed but not granted")),
                ),
                // One that the person unticked is missing, even if the credential cannot hide it.
                _ => problems
                    .push(Fault::MissingClaim.because(format!("{name:?} was not disclosed"))),
            }
        }
        let extra = &disclosed - &for_request;
        if !extra.is_empty() {
            let names = fields.iter().filter(|field| !field.needs.is_disjoint(&extra));
            let names: Vec<_> = names.map(|field| &field.name).collect();
            problems.push(Fault::ExtraClaim.because(format!("not requested: {names:?}")));
        } else if let Some(name) = granted.iter().find(|name| !requested.contains(name)) {
            let message = format!("the grant covers {name:?}, which was not requested");
            problems.push(Fault::GrantWidened.because(message));
        }
        // Any of the faults above changes this hash too, and says more.
        if problems.is_empty() && proof.presented(&disclosed).1 != signed.sd_hash {
            let message = "the claims are not the ones that the holder signed";
            problems.push(Fault::AlteredClaim.because(message));
        }
        if problems.is_empty() { Ok(claims) } else { Err(problems) }
    }
}

/// The claims of a presentation made by OpenID4VP. The caller spends the nonce, and the status is unchecked.
pub fn verify_presentation(
    proof: &str,
    issuers: &Issuers,
    audience: &str,
    nonce: &str,
    now: i64,
) -> Result<Map<String, Value>, Problem> {
    let (envelope, signed) = authenticate(proof, issuers, now)?;
    let (parts, age) =
        (envelope.all_parts(), signed["iat"].as_i64().map(|time| now.saturating_sub(time)));
    let problems = failed([
        (
            signed["aud"] != audience,
            Fault::WrongAudience,
            "the proof was made for another audience",
        ),
        (signed["nonce"] != nonce, Fault::WrongNonce, "the proof has another nonce"),
        (
            signed["sd_hash"] != envelope.presented(&parts).1,
            Fault::AlteredClaim,
            "the claims are not the ones that the holder signed",
        ),
        (
            !age.is_some_and(|age| (-SKEW..=MAX_TTL_SECONDS as i64).contains(&age)),
            Fault::ExpiredProof,
            "the proof is not a recent one",
        ),
        (
            !envelope.metadata.is_valid(now),
            Fault::ExpiredCredential,
            "the credential is not valid now",
        ),
    ]);
    problems.into_iter().next().map_or(Ok(()), Err)?;
    Ok(envelope.fields(&parts)?.into_iter().map(|field| (field.name, field.value)).collect())
}

/// The proof, and what its holder signed.
fn authenticate(proof: &str, issuers: &Issuers, now: i64) -> Result<(Envelope, Value), Problem> {
    let envelope = Envelope::parse(proof, "proof")?;
    issuers.check(&envelope.issuer, "the credential", now)?;
    if envelope.tail.is_empty() {
        return Err(Fault::UnboundProof.because("it has no signature by the holder"));
    }
    let holder = Jwt::parse(&envelope.tail, "holder's")?;
    if holder.header["typ"] != binding::TYPE || !holder.is_signed_by(&envelope.holder_key) {
        return Err(
            Fault::ForgedHolderSignature.because("the credential's holder did not sign this proof")
        );
    }
    Ok((envelope, holder.payload))
}

fn needs(fields: &[Field], names: &[String]) -> Parts {
    let named = fields.iter().filter(|field| names.contains(&field.name));
    named.flat_map(|field| field.needs.iter().copied()).collect()
}

fn failed<const N: usize>(checks: [(bool, Fault, &str); N]) -> Vec<Problem> {
    let failed = checks.into_iter().filter(|(failed, ..)| *failed);
    failed.map(|(_, fault, message)| fault.because(message)).collect()
}

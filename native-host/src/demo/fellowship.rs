//! The site's own decisions. It uses Waybill as any site would: through the verifier alone.

use std::collections::HashMap;
use std::sync::Mutex;

use serde_json::{Value, json};
use waybill_shared::credential::{PublicKey, Verdict, Verifier};
use waybill_shared::firewall::RequestExport;
use waybill_shared::net::Origin;
use waybill_system::sync::lock;
use waybill_system::{clock, random};

const PURPOSE: &str = "Check that you are eligible for the example fellowship";
const NEEDED: [&str; 4] = ["age_over_18", "enrolled", "field_eligible", "gpa_at_least_3_5"];

pub(super) struct Fellowship {
    pub origin: Origin,
    issuer: String,
    issuer_key: PublicKey,
    /// By nonce.
    applications: Mutex<HashMap<String, Stage>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Begun,
    Verified,
    Submitted,
}

impl Fellowship {
    pub fn new(origin: Origin, issuer: String, issuer_key: PublicKey) -> Self {
        Self { origin, issuer, issuer_key, applications: Mutex::default() }
    }

    /// Begins an application. Like many forms, it asks for the records themselves, and for too long.
    pub fn requirements(&self) -> Value {
        let nonce = random::token()[..32].to_owned();
        lock(&self.applications).insert(nonce.clone(), Stage::Begun);
        let claims = ["birth_date", "transcript", "gpa"];
        let proof = json!({ "audience": self.origin, "nonce": nonce, "ttl_seconds": 86_400, "claims": claims, "issuers": [self.issuer] });
        json!({ "synthetic": true, "request": { "purpose": PURPOSE, "proof": proof } })
    }

    pub fn weigh(&self, counterproposal: &Value) -> Value {
        let fault = self.nonce_of(counterproposal).err();
        json!({ "accepted": fault.is_none(), "reason": fault.unwrap_or("It answers all that the fellowship must know.") })
    }

    pub fn verify(&self, request: &Value, proof: &str) -> Value {
        let rejected = |message: &str| json!({ "ok": false, "problems": [{ "code": "unacceptable", "message": message }] });
        let nonce = match self.nonce_of(request) {
            Ok(nonce) => nonce,
            Err(fault) => return rejected(fault),
        };
        let issuers = self.issuer_key.to_jwk().to_string().parse().ok();
        let Some(verifier) =
            issuers.and_then(|issuers| Verifier::new(&request.to_string(), issuers).ok())
        else {
            return rejected("The request is not a valid one.");
        };
        let verdict = verifier.verify(proof, clock::seconds());
        let shown = json!(verdict);
        match verdict.accepted() {
            None => shown,
            // A verified claim may still be false.
            Some(_) if NEEDED.iter().any(|name| shown["claims"][name] != true) => {
                rejected("The applicant is not eligible.")
            }
            Some(_) if self.advance(&nonce, Stage::Begun, Stage::Verified) => shown,
            Some(_) => json!(Verdict::replayed()),
        }
    }

    /// Whether there was a verified application to submit.
    pub fn submit(&self, nonce: &str) -> bool {
        self.advance(nonce, Stage::Verified, Stage::Submitted)
    }

    /// The application that `request` is for, if it would settle it.
    fn nonce_of(&self, request: &Value) -> Result<String, &'static str> {
        let request: RequestExport =
            serde_json::from_value(request.clone()).map_err(|_| "That is not a request.")?;
        let proof = request.proof.ok_or("It does not ask for a proof.")?;
        if !lock(&self.applications).contains_key(&proof.nonce) {
            Err("Its nonce is not one of this site's.")
        } else if request.purpose != PURPOSE || proof.origin().as_ref() != Some(&self.origin) {
            Err("It has another purpose or audience.")
        } else if NEEDED.iter().any(|name| !proof.claims.iter().any(|claim| claim == name)) {
            Err("It leaves out a claim that the fellowship needs.")
        } else {
            Ok(proof.nonce)
        }
    }

    fn advance(&self, nonce: &str, from: Stage, to: Stage) -> bool {
        lock(&self.applications)
            .get_mut(nonce)
            .filter(|stage| **stage == from)
            .map(|stage| *stage = to)
            .is_some()
    }
}

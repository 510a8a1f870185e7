//! The site's own decisions. It uses Waybill as any site would: through the verifier alone.

use std::collections::HashMap;
use std::sync::Mutex;

use serde_json::{Value, json};
use waybill_shared::credential::{Issuers, PublicKey, Verdict, Verifier, verify_presentation};
use waybill_shared::firewall::RequestExport;
use waybill_shared::net::Origin;
use waybill_system::sync::lock;
use waybill_system::{clock, random};

const PURPOSE: &str = "Check that you are eligible for the example fellowship";
const RECORDS: [&str; 3] = ["birth_date", "transcript", "gpa"];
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
        let proof = json!({ "audience": self.origin, "nonce": self.begin(), "ttl_seconds": 86_400, "claims": RECORDS, "issuers": [self.issuer] });
        json!({ "synthetic": true, "request": { "purpose": PURPOSE, "proof": proof } })
    }

    /// Begins an application by OpenID4VP. It would rather have the records, and takes the facts too.
    pub fn inquiry(&self) -> Value {
        let claims = Vec::from_iter(
            RECORDS.iter().chain(&NEEDED).map(|name| json!({ "id": name, "path": [name] })),
        );
        let card = json!({ "id": "card", "format": "dc+sd-jwt", "meta": { "vct_values": [card_type(&self.issuer)] }, "claims": claims, "claim_sets": [RECORDS, NEEDED] });
        let data = json!({ "response_type": "vp_token", "response_mode": "dc_api", "nonce": self.begin(), "dcql_query": { "credentials": [card] } });
        json!({ "protocol": "openid4vp-v1-unsigned", "data": data })
    }

    /// `response` is the `data` of what the page's call returned.
    pub fn verify_response(&self, nonce: &str, response: &Value) -> Value {
        let (proof, audience) = (
            response["vp_token"]["card"][0].as_str().unwrap_or_default(),
            format!("origin:{}", self.origin),
        );
        let Some(issuers) = self.issuers() else { return rejected("The site has no issuer.") };
        match verify_presentation(proof, &issuers, &audience, nonce, clock::seconds()) {
            Ok(claims) => {
                self.admit(nonce, json!({ "ok": true, "claims": claims, "nonce": nonce }))
            }
            Err(problem) => json!(Verdict::from(Err(vec![problem]))),
        }
    }

    pub fn weigh(&self, counterproposal: &Value) -> Value {
        let fault = self.nonce_of(counterproposal).err();
        json!({ "accepted": fault.is_none(), "reason": fault.unwrap_or("It answers all that the fellowship must know.") })
    }

    pub fn verify(&self, request: &Value, proof: &str) -> Value {
        let nonce = match self.nonce_of(request) {
            Ok(nonce) => nonce,
            Err(fault) => return rejected(fault),
        };
        let Some(verifier) =
            self.issuers().and_then(|issuers| Verifier::new(&request.to_string(), issuers).ok())
        else {
            return rejected("The request is not a valid one.");
        };
        let verdict = verifier.verify(proof, clock::seconds());
        if verdict.accepted().is_some() {
            self.admit(&nonce, json!(verdict))
        } else {
            json!(verdict)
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

    fn begin(&self) -> String {
        let nonce = random::token()[..32].to_owned();
        lock(&self.applications).insert(nonce.clone(), Stage::Begun);
        nonce
    }

    fn issuers(&self) -> Option<Issuers> {
        self.issuer_key.to_jwk().to_string().parse().ok()
    }

    /// A verified claim may still be false.
    fn admit(&self, nonce: &str, verdict: Value) -> Value {
        if NEEDED.iter().any(|name| verdict["claims"][name] != true) {
            rejected("The applicant is not eligible.")
        } else if self.advance(nonce, Stage::Begun, Stage::Verified) {
            verdict
        } else {
            json!(Verdict::replayed())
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

/// The type of the SD-JWT that a demo's issuer makes.
pub fn card_type(issuer: &str) -> String {
    format!("{issuer}/student-card")
}

fn rejected(message: &str) -> Value {
    json!({ "ok": false, "problems": [{ "code": "unacceptable", "message": message }] })
}

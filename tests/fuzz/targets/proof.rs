//! Proofs and credentials, changed by a stranger, by their holder and by their issuer.

use base64::prelude::*;
use p256::ecdsa::signature::Signer;
use p256::ecdsa::{Signature, SigningKey};
use serde_json::{Value, json};
use waybill_shared::credential::{
    Accepted, Binding, Credential, Issuers, Record, SecretKey, Verdict, Verifier,
};
use waybill_shared::digest::{Salt, Sha256};
use waybill_shared::wallet::Format;

use super::{Dice, Target, case, json, text};

const NOW: i64 = 1_800_000_000;
const CLAIMS: [&str; 2] = ["age_over_18", "has_scholarship"];
/// The bytes that the keys are made of.
const ISSUER: [u8; 32] = [1; 32];
const HOLDER: [u8; 32] = [2; 32];
#[rustfmt::skip]
const WORDS: &[&str] = &[
    "_sd", "...", "_sd_alg", "sha-512", "none", "crit", "kid", "jwk", "iss", "exp", "nbf", "cnf",
    "tree", "waybill_private", "waybill-merkle+jwt", "dc+sd-jwt", "kb+jwt", "enrolled", "gpa",
    "age_over_18", "address.rural", "[\"has_scholarship\",true]", "keys", "jwks",
];

struct Scene {
    record: String,
    keys: [SecretKey; 2],
    signers: [SigningKey; 2],
    verifier: Verifier,
}

/// A credential, a proof from it, and what that proves.
struct Seed {
    credential: String,
    proof: String,
    accepted: Accepted,
}

pub fn target() -> Target {
    let keys = [ISSUER, HOLDER].map(|bytes| SecretKey::generate(|| bytes));
    let scene = Scene {
        record: String::from_utf8(case("student.json")).unwrap(),
        signers: [ISSUER, HOLDER].map(|bytes| SigningKey::from_slice(&bytes).unwrap()),
        verifier: verifier(&keys[0], &CLAIMS).unwrap(),
        keys,
    };
    let issued = [Format::Merkle, Format::SdJwt].map(|it| scene.issue(&scene.record, it).unwrap());
    let seeds = issued.into_iter().chain([scene.conceal(&scene.nested())]).map(|credential| {
        let proof = scene.present(&credential.parse().unwrap(), &CLAIMS).unwrap();
        let accepted = scene.verifier.verify(&proof, NOW).accepted().unwrap().clone();
        Seed { credential, proof, accepted }
    });
    let seeds: Vec<_> = seeds.collect();
    Target::new(100, &["stranger: malformed", "holder: altered_claim", "issuer: ok"], move |dice| {
        let seed = dice.pick(&seeds);
        match dice.below(10) {
            0 | 1 => format!("stranger: {}", scene.judge(&mutated(dice, &seed.proof), seed)),
            2..=4 => format!("holder: {}", scene.judge(&scene.bound_again(dice, seed), seed)),
            5 => format!("copy: {}", scene.copied(dice, seed)),
            6 => format!("request: {}", scene.asked(dice, seed)),
            _ => format!("issuer: {}", scene.issued(dice)),
        }
    })
}

impl Scene {
    /// Without the issuer's key, a proof says what the credential says, or nothing.
    fn judge(&self, proof: &str, seed: &Seed) -> String {
        let verdict = self.verifier.verify(proof, NOW);
        if let Some(accepted) = verdict.accepted() {
            let Accepted { claims, credential, nonce, .. } = &seed.accepted;
            assert_eq!((&accepted.claims, &accepted.credential), (claims, credential));
            assert!(
                accepted.nonce == *nonce && (NOW + 1..=NOW + 660).contains(&accepted.expires_at)
            );
        }
        outcome(&verdict)
    }

    /// The holder shows any parts, changed or not, and signs anything about them.
    fn bound_again(&self, dice: &Dice, seed: &Seed) -> String {
        let mut parts: Vec<_> = seed.proof.split('~').map(str::to_owned).collect();
        let (holder, issuer) = (parts.pop().unwrap(), parts.remove(0));
        let at = dice.below(parts.len());
        let held: Vec<_> = seed.credential.split('~').skip(1).collect();
        match dice.below(6) {
            0 | 1 => parts[at] = mutated(dice, &parts[at]),
            2 => parts.insert(at, dice.pick(&held).to_string()),
            3 => dice.rearrange(&mut parts),
            4 => {
                let (truth, lie) = dice.pick(&[("false", "true"), ("true", "false")]);
                parts[at] = encode(&decode(&parts[at]).unwrap().to_string().replace(truth, lie));
            }
            _ => {}
        }
        let shown = parts.iter().fold(issuer + "~", |text, part| text + part + "~");
        let mut payload = decode(holder.split('.').nth(1).unwrap()).unwrap();
        payload["sd_hash"] = digest(&shown).into();
        (1..dice.few(8)).for_each(|_| json::mutate(dice, &mut payload, WORDS));
        shown + &sign(&json!({ "alg": "ES256", "typ": "kb+jwt" }), &payload, &self.signers[1])
    }

    /// A damaged copy of a credential gains no claim.
    fn copied(&self, dice: &Dice, seed: &Seed) -> String {
        let copy = mutated(dice, &seed.credential).parse::<Credential>();
        match copy.and_then(|copy| copy.check_issuer(&issuers(&self.keys[0]), 0).map(|()| copy)) {
            Ok(copy) => {
                let sound = seed.credential.parse::<Credential>().unwrap().listed();
                assert_eq!(copy.id(), sound.id);
                assert!(copy.listed().claims.iter().all(|claim| sound.claims.contains(claim)));
                "ok".into()
            }
            Err(problem) => problem.code.to_string(),
        }
    }

    /// Whatever is asked, a proof answers only with its own claims.
    fn asked(&self, dice: &Dice, seed: &Seed) -> String {
        let mut texts = [request(&CLAIMS), json!({ "keys": [self.keys[0].public().to_jwk()] })]
            .map(|json| json.to_string());
        let at = usize::from(dice.one_in(3));
        texts[at] = json::mutated(dice, &texts[at], WORDS);
        let verifier = texts[1].parse().ok().and_then(|keys| Verifier::new(&texts[0], keys).ok());
        let Some(verifier) = verifier else { return "refused".into() };
        let verdict = verifier.verify(&seed.proof, NOW);
        assert!(verdict.accepted().is_none_or(|accepted| *accepted == seed.accepted));
        outcome(&verdict)
    }

    /// Whatever an issuer signs, what is private stays, and a proof shows what its preview did.
    fn issued(&self, dice: &Dice) -> String {
        let text = if dice.one_in(3) {
            let format = *dice.pick(&[Format::Merkle, Format::SdJwt]);
            self.issue(&json::mutated(dice, &self.record, WORDS), format).unwrap_or_default()
        } else {
            let mut nested = self.nested();
            (0..dice.few(6)).for_each(|_| json::mutate(dice, &mut nested, WORDS));
            self.conceal(&nested)
        };
        let mut credential: Credential = match text.parse() {
            Ok(credential) => credential,
            Err(problem) => return problem.code.to_string(),
        };
        let holding = credential.holding();
        credential.mark(&credential.marks()).unwrap();
        assert_eq!((credential.holding(), credential.to_secret_text()), (holding.clone(), text));
        assert!(holding.private.keys().all(|name| self.present(&credential, &[name]).is_none()));

        let Some(name) = holding.claims.keys().nth(dice.below(holding.claims.len())) else {
            return "no claims".into();
        };
        let preview = credential.preview(std::slice::from_ref(name)).unwrap();
        let Some(verifier) = verifier(&self.keys[0], &[name]) else { return "not askable".into() };
        let verdict = verifier.verify(&self.present(&credential, &[name]).unwrap(), NOW);
        if let Some(accepted) = verdict.accepted() {
            assert_eq!(accepted.claims[name].to_string(), preview.claims[0].value);
        }
        outcome(&verdict)
    }

    fn issue(&self, record: &str, format: Format) -> Option<String> {
        let [issuer, holder] = &self.keys;
        record
            .parse::<Record>()
            .ok()?
            .issue(format, issuer, &holder.public(), NOW, &Salt([7; 16]))
            .ok()
    }

    fn present(&self, credential: &Credential, claims: &[&str]) -> Option<String> {
        let binding = Binding {
            audience: "https://a.example".parse().unwrap(),
            purpose: "Admit".into(),
            nonce: "n-0S6_WzA2Mj".into(),
            approved_at: NOW,
            expires_at: NOW + 600,
            request: "req_0123456789".into(),
            review: Sha256::of("review"),
        };
        let claims: Vec<_> = claims.iter().map(ToString::to_string).collect();
        credential.present(&claims, &binding, &self.keys[1], NOW).ok()
    }

    /// An SD-JWT as other issuers shape one, with each disclosure still in its digest's place.
    fn nested(&self) -> Value {
        json!({
            "iss": "https://state.example", "vct": "urn:pid", "exp": 4e9, "number": "T22",
            "cnf": { "jwk": self.keys[1].public().to_jwk() },
            "_sd": [["a", "age_over_18", true], ["b", "has_scholarship", false], "decoy",
                ["c", "address", { "street": "Heidestraße", "_sd": [["d", "rural", true]] }]],
            "ages": { "_sd": [["e", "65", false], ["f", "licence", { "car": true, "van": false }]] },
            "countries": [{ "...": ["g", "DE"] }, { "...": "another decoy" }, "FR"],
        })
    }

    fn conceal(&self, nested: &Value) -> String {
        let (mut payload, mut disclosures) = (nested.clone(), String::new());
        hide(&mut payload, &mut disclosures);
        let header = json!({ "alg": "ES256", "typ": "dc+sd-jwt" });
        format!("{}~{disclosures}", sign(&header, &payload, &self.signers[0]))
    }
}

/// Puts digests in the place of disclosures, from the inside out.
fn hide(value: &mut Value, disclosures: &mut String) {
    if let Value::Array(items) = value {
        items.iter_mut().for_each(|item| hide(item, disclosures));
    }
    for (name, member) in value.as_object_mut().into_iter().flatten() {
        hide(member, disclosures);
        let places = match (name.as_str(), member) {
            ("_sd", Value::Array(places)) => places.as_mut_slice(),
            ("...", place) => std::slice::from_mut(place),
            _ => continue,
        };
        for place in places.iter_mut().filter(|place| place.is_array()) {
            let disclosure = encode(&place.to_string());
            *place = digest(&disclosure).into();
            disclosures.extend([&disclosure, "~"]);
        }
    }
}

/// Changes the text, the order of its parts, or the JSON inside one of them.
fn mutated(dice: &Dice, text: &str) -> String {
    let mut pieces: Vec<_> = text.split_inclusive(['~', '.']).map(str::to_owned).collect();
    let at = dice.below(pieces.len());
    let encoded = pieces[at].trim_end_matches(['~', '.']).to_owned();
    match (dice.below(6), decode(&encoded)) {
        (0, _) => dice.rearrange(&mut pieces),
        (1, _) => {
            return json::mutated(
                dice,
                &json!({ "proof": text, "credential": text }).to_string(),
                WORDS,
            );
        }
        (2, _) | (_, None) => pieces[at] = text::mutated(dice, &pieces[at]),
        (_, Some(json)) => {
            let changed = encode(&json::mutated(dice, &json.to_string(), WORDS));
            pieces[at].replace_range(..encoded.len(), &changed);
        }
    }
    pieces.concat()
}

fn outcome(verdict: &Verdict) -> String {
    assert_eq!(verdict.accepted().is_some(), verdict.problems().is_empty());
    verdict.problems().first().map_or("ok".into(), |problem| problem.code.to_string())
}

fn request(claims: &[&str]) -> Value {
    let proof = json!({ "audience": "https://a.example", "nonce": "n-0S6_WzA2Mj", "ttl_seconds": 600, "claims": claims });
    json!({ "purpose": "Admit", "proof": proof })
}

fn issuers(key: &SecretKey) -> Issuers {
    key.public().to_jwk().to_string().parse().unwrap()
}

fn verifier(issuer: &SecretKey, claims: &[&str]) -> Option<Verifier> {
    Verifier::new(&request(claims).to_string(), issuers(issuer)).ok()
}

fn sign(header: &Value, payload: &Value, key: &SigningKey) -> String {
    let signed = format!("{}.{}", encode(&header.to_string()), encode(&payload.to_string()));
    let signature: Signature = key.sign(signed.as_bytes());
    format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(signature.to_bytes()))
}

fn encode(text: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(text)
}

fn decode(text: &str) -> Option<Value> {
    serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(text).ok()?).ok()
}

fn digest(text: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(Sha256::of(text).0)
}

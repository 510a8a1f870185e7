//! Each way in which a proof is rejected, in both formats, for that reason alone.

use serde_json::{Value, json};
use waybill_shared::credential::Binding;
use waybill_shared::wallet::Format;

use super::scene::*;
use crate::support::codes;

const NOW: i64 = 1_800_000_000;

/// A sound proof and its request, for a test to spoil.
struct Case {
    format: Format,
    /// The issuer's JWT, the claims, the holder's JWT.
    parts: Vec<String>,
    request: Value,
    trusted: Value,
    now: i64,
}

impl Case {
    fn new(format: Format) -> Self {
        let (request, trusted) = (request(CLAIMS), jwk(ISSUER));
        let mut case = Self { format, parts: Vec::new(), request, trusted, now: NOW };
        case.present(CLAIMS, &binding(NOW));
        case
    }

    fn present(&mut self, claims: &[&str], binding: &Binding) {
        let proof = student(self.format, NOW).present(&names(claims), binding, &key(HOLDER), NOW);
        self.parts = proof.unwrap().split('~').map(str::to_owned).collect();
    }

    /// What a dishonest holder can do: sign whatever the proof now holds.
    fn holder_signs(&mut self, whose: u8, change: impl FnOnce(&mut Value)) {
        let old = self.parts.pop().unwrap();
        let hash = digest(&(self.parts.join("~") + "~"));
        self.parts.push(resign(&old, whose, |_, payload| {
            payload["sd_hash"] = hash.into();
            change(payload);
        }));
    }

    fn verdict(&self) -> Value {
        verdict(&self.parts.join("~"), &self.request, &self.trusted, self.now)
    }
}

#[track_caller]
fn rejected(code: &str, spoil: impl Fn(&mut Case)) {
    for format in FORMATS {
        let mut case = Case::new(format);
        spoil(&mut case);
        let verdict = case.verdict();
        assert_eq!(codes(&verdict["problems"]), [code], "{format}: {verdict}");
        assert_eq!((&verdict["ok"], verdict.get("claims")), (&json!(false), None));
    }
}

#[test]
fn a_sound_proof_gives_exactly_its_claims() {
    for format in FORMATS {
        let mut case = Case::new(format);
        // So the tests below fail for what they change, and not for signing again.
        case.holder_signs(HOLDER, |_| ());
        case.request["proof"]["audience"] = "HTTPS://Fellowship.example:443/".into();
        case.now = NOW + 599;
        let verdict = case.verdict();
        assert_eq!((&verdict["ok"], &verdict["problems"]), (&json!(true), &json!([])));
        assert_eq!(verdict["claims"], json!({ "age_over_18": true, "enrolled": true }));
        assert_eq!(verdict["credential"]["issuer"], "https://university.example");
    }
}

#[test]
fn untrusted_issuer() {
    rejected("untrusted_issuer", |case| case.trusted = jwk(STRANGER));
    rejected("untrusted_issuer", |case| case.request["proof"]["issuers"] = json!(["https://b"]));
}

#[test]
fn forged_issuer_signature() {
    rejected("forged_issuer_signature", |case| {
        case.parts[0] = resign(&case.parts[0], STRANGER, |_, it| it["exp"] = i32::MAX.into());
        case.holder_signs(HOLDER, |_| ());
    });
}

#[test]
fn forged_holder_signature() {
    rejected("forged_holder_signature", |case| case.holder_signs(STRANGER, |_| ()));
    for (member, value) in [("alg", "none"), ("typ", "JWT")] {
        rejected("forged_holder_signature", |case| {
            case.parts[3] = resign(&case.parts[3], HOLDER, |it, _| it[member] = value.into());
        });
    }
}

#[test]
fn unbound_proof() {
    rejected("unbound_proof", |case| case.parts[3].clear());
    rejected("unbound_proof", |case| case.holder_signs(HOLDER, |it| it["grant"] = Value::Null));
}

#[test]
fn expired_credential() {
    rejected("expired_credential", |case| {
        case.now = NOW + 365 * 86_400;
        case.present(CLAIMS, &binding(case.now));
    });
}

#[test]
fn credential_not_yet_valid() {
    rejected("credential_not_yet_valid", |case| {
        case.parts[0] = resign(&case.parts[0], ISSUER, |_, it| it["nbf"] = (NOW + 3600).into());
        case.holder_signs(HOLDER, |_| ());
    });
}

#[test]
fn expired_proof() {
    rejected("expired_proof", |case| case.now = NOW + 600);
}

#[test]
fn wrong_audience() {
    rejected("wrong_audience", |case| case.request["proof"]["audience"] = "https://b.test".into());
}

#[test]
fn wrong_purpose() {
    rejected("wrong_purpose", |case| case.request["purpose"] = "Advertising".into());
}

#[test]
fn wrong_nonce() {
    rejected("wrong_nonce", |case| case.request["proof"]["nonce"] = "another-nonce".into());
}

#[test]
fn wrong_type() {
    rejected("wrong_type", |case| case.request["proof"]["type"] = "passport".into());
}

#[test]
fn wrong_format() {
    rejected("wrong_format", |case| {
        let other = FORMATS.into_iter().find(|format| *format != case.format);
        case.request["proof"]["format"] = json!(other);
    });
}

#[test]
fn missing_claim() {
    rejected("missing_claim", |case| drop(case.parts.remove(1)));
}

#[test]
fn a_claim_that_the_person_unticked_is_missing() {
    rejected("missing_claim", |case| case.present(&["enrolled"], &binding(NOW)));
}

#[test]
fn extra_claim() {
    let more = ["age_over_18", "enrolled", "has_scholarship"];
    rejected("extra_claim", |case| case.present(&more, &binding(NOW)));
    rejected("extra_claim", |case| {
        case.present(&more, &binding(NOW));
        case.holder_signs(HOLDER, |it| it["grant"]["claims"] = json!(CLAIMS));
    });
}

#[test]
fn duplicate_claim() {
    rejected("duplicate_claim", |case| {
        case.parts.insert(1, case.parts[1].clone());
        case.holder_signs(HOLDER, |_| ());
    });
}

#[test]
fn altered_claim() {
    rejected("altered_claim", |case| {
        let changed = decode(&case.parts[1]).to_string().replace("true", "false");
        case.parts[1] = encode(&changed.parse().unwrap());
        case.holder_signs(HOLDER, |_| ());
    });
    rejected("altered_claim", |case| case.parts.swap(1, 2));
    rejected("altered_claim", |case| case.parts.insert(1, String::new()));
}

#[test]
fn grant_widened() {
    let longer = Binding { expires_at: NOW + 601, ..binding(NOW) };
    rejected("grant_widened", |case| case.present(CLAIMS, &longer));
    for granted in [json!(["age_over_18", "enrolled", "gpa"]), json!(["enrolled"])] {
        rejected("grant_widened", |case| {
            case.holder_signs(HOLDER, |it| it["grant"]["claims"] = granted.clone());
        });
    }
}

#[test]
fn grant_in_future() {
    rejected("grant_in_future", |case| case.present(CLAIMS, &binding(NOW + 61)));
    rejected("grant_in_future", |case| case.holder_signs(HOLDER, |it| it["iat"] = i64::MAX.into()));
}

#[test]
fn malformed() {
    rejected("malformed", |case| case.parts[0].insert(0, '*'));
    for (member, value) in [("alg", json!("none")), ("typ", json!("JWT")), ("crit", json!(["x"]))] {
        rejected("malformed", |case| {
            case.parts[0] = resign(&case.parts[0], ISSUER, |it, _| it[member] = value.clone());
        });
    }
}

#[test]
fn unreadable() {
    for text in ["", "hello", "{", r#"{"error": {"code": "not_granted"}}"#, "~~"] {
        rejected("unreadable", |case| case.parts = vec![text.to_owned()]);
    }
}

#[test]
fn every_problem_is_listed() {
    let mut case = Case::new(Format::Merkle);
    case.request = request(&["enrolled", "has_scholarship"]);
    case.request["purpose"] = "Advertising".into();
    case.now += 600;
    let all = ["wrong_purpose", "expired_proof", "missing_claim", "extra_claim"];
    assert_eq!(codes(&case.verdict()["problems"]), all);
}

#[test]
fn no_changed_or_cut_proof_passes() {
    for format in FORMATS {
        let case = Case::new(format);
        let proof = case.parts.join("~");
        for at in (0..proof.len()).rev().step_by(37) {
            let other = if &proof[at..=at] == "A" { "B" } else { "A" };
            for spoilt in [&[&proof[..at], other, &proof[at + 1..]].concat(), &proof[..at]] {
                assert_eq!(verdict(spoilt, &case.request, &case.trusted, NOW)["ok"], false, "{at}");
            }
        }
    }
}

//! What a proof gives away.

use base64::prelude::*;
use serde_json::{Value, json};
use waybill_shared::credential::{Credential, Record, Unavailable};
use waybill_shared::digest::Salt;
use waybill_shared::wallet::Marks;

use super::scene::*;

const ALL: &[&str] = &[
    "age_over_18",
    "enrolled",
    "field_eligible",
    "gpa_at_least_3_5",
    "region_eligible",
    "has_scholarship",
];

/// Every piece of a proof that is JSON, decoded.
fn decoded(proof: &str) -> String {
    let pieces = proof.split(['~', '.']).map(|it| BASE64_URL_SAFE_NO_PAD.decode(it).unwrap());
    let json = pieces.filter_map(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
    json.map(|value| value.to_string()).collect()
}

#[test]
fn a_proof_has_no_private_value_nor_any_name_that_was_not_asked_for() {
    for format in FORMATS {
        let text = issue(STUDENT, format, 0);
        assert!(secrets().iter().all(|secret| decoded(&text).contains(secret)));

        let proof = decoded(&present(&text.parse().unwrap(), ALL, 0));
        for secret in secrets().into_iter().chain(names(&["birth_date", "transcript", "private"])) {
            assert!(!proof.contains(&secret), "{format}: {secret}");
        }
        assert!(!decoded(&present(&text.parse().unwrap(), CLAIMS, 0)).contains("scholarship"));
    }
}

#[test]
fn a_proofs_length_does_not_depend_on_what_is_withheld() {
    let longer = STUDENT.replace("Test Holder", &"Long ".repeat(99)).replace("false", "true");
    let format = waybill_shared::wallet::Format::SdJwt;
    let length = |record| present(&issue(record, format, 0).parse().unwrap(), CLAIMS, 0).len();
    assert_eq!(length(STUDENT), length(&longer));
}

#[test]
fn every_claim_has_its_own_salt_and_none_recurs_in_another_credential() {
    let record: Record = STUDENT.parse().unwrap();
    for format in FORMATS {
        let mut salts = std::collections::BTreeSet::new();
        for seed in [Salt([1; 16]), Salt([2; 16])] {
            let text = record.issue(format, &key(ISSUER), &key(HOLDER).public(), 0, &seed).unwrap();
            assert!(!decoded(&text).contains(json!(seed).as_str().unwrap()));
            for part in text.split_terminator('~').skip(1).map(decode) {
                let salt = part.get("salt").unwrap_or(&part[0]).as_str().unwrap().to_owned();
                assert!(salt.len() >= 22 && salts.insert(salt));
            }
        }
        assert_eq!(salts.len(), 26);
    }
}

#[test]
fn the_digest_of_the_review_is_blinded() {
    let proof = decoded(&present(&student(FORMATS[0], 0), CLAIMS, 0));
    assert!(proof.contains("\"review\"") && !proof.contains(&binding(0).review.to_string()));
}

#[test]
fn a_private_field_cannot_be_presented_previewed_or_unmarked() {
    for format in FORMATS {
        let mut credential = student(format, 0);
        let present =
            |claims| credential.present(&names(claims), &binding(0), &key(HOLDER), 0).unwrap_err();
        assert_eq!(present(&["enrolled", "gpa"]), Unavailable::Private("gpa".into()));
        assert!(matches!(present(&["waybill_private"]), Unavailable::Unknown(_)));
        assert!(matches!(present(&["waybill_private.gpa"]), Unavailable::Unknown(_)));
        assert_eq!(present(&[]), Unavailable::NoClaims);
        assert!(credential.preview(&names(&["gpa"])).is_err());
        let marks = Marks { disclosable: names(&["gpa"]), ..Marks::default() };
        assert_eq!(credential.mark(&marks), Err(Unavailable::PrivateByIssuer("gpa".into())));
    }
}

#[test]
fn the_firewall_is_told_nothing_that_depends_on_a_value() {
    let other = STUDENT.replace("true", "false").replace("2003-04-05", "2015-01-01");
    for format in FORMATS {
        let [one, other] =
            [STUDENT, &other].map(|it| issue(it, format, 0).parse::<Credential>().unwrap());
        let mut holding = one.holding();
        holding.id = other.id();
        assert_eq!(holding, other.holding());
    }
}

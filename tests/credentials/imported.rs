//! SD-JWTs as other issuers shape them: nested, with arrays, decoys and claims in plain view.

use serde_json::{Value, json};
use waybill_shared::credential::{Credential, Unavailable};
use waybill_shared::wallet::{Marks, Shown};

use super::scene::*;
use crate::support::codes;

fn member(name: &str, value: &Value) -> String {
    encode(&json!([digest(name), name, value]))
}

/// The digests of these disclosures, and a decoy.
fn hidden(disclosures: &[&str]) -> Value {
    let decoy = format!("a decoy for {disclosures:?}");
    disclosures.iter().copied().chain([decoy.as_str()]).map(digest).collect()
}

fn identity_card() -> Credential {
    let given_name = member("given_name", &json!("Erika"));
    let (over_18, over_65) = (member("18", &json!(true)), member("65", &json!(false)));
    let ages = member("age_equal_or_over", &json!({ "_sd": hidden(&[&over_18, &over_65]) }));
    let rural = member("rural", &json!(true));
    let address =
        member("address", &json!({ "street": "Heidestraße 17", "_sd": hidden(&[&rural]) }));
    let licence = member("licence", &json!({ "car": true, "lorry": false }));
    let [de, fr] = ["DE", "FR"].map(|country| encode(&json!([digest(country), country])));
    let members = json!({
        "_sd": hidden(&[&given_name, &ages, &address, &licence]),
        "nationalities": [{"...": digest(&de)}, {"...": digest("none")}, {"...": digest(&fr)}],
        "document_number": "T22000129",
        "exp": 4_000_000_000.5,
    });
    let all = [&given_name, &over_18, &over_65, &ages, &rural, &address, &licence, &de, &fr];
    foreign(&members, &all.map(String::as_str)).parse().unwrap()
}

fn lines(shown: &[Shown]) -> Vec<String> {
    shown.iter().map(|Shown { name, value }| format!("{name}={value}")).collect()
}

/// The verdict on a proof of `presented`, for a request of `requested`.
fn judged(credential: &Credential, presented: &[&str], requested: &[&str]) -> Value {
    verdict(&present(credential, presented, 0), &request(requested), &jwk(ISSUER), 0)
}

#[test]
fn what_is_not_a_boolean_is_private_and_so_is_what_would_expose_it() {
    let holding = identity_card().holding();
    let private = ["address", "address.rural", "address.street", "given_name", "nationalities"];
    assert_eq!(holding.private.keys().collect::<Vec<_>>(), private);
    assert_eq!(holding.claims["age_equal_or_over.18"], [""; 0]);
    assert_eq!(holding.claims["licence.car"], ["licence.lorry"]);
    let refused = identity_card().preview(&names(&["address.rural"]));
    assert_eq!(refused, Err(Unavailable::Private("address.rural".into())));
}

#[test]
fn a_nested_claim_leaves_with_its_parent_and_without_its_siblings() {
    let claims = ["age_equal_or_over.18"];
    assert_eq!(present(&identity_card(), &claims, 0).split('~').count(), 4);
    assert_eq!(judged(&identity_card(), &claims, &claims)["claims"], json!({ claims[0]: true }));
    let both = [claims[0], "age_equal_or_over.65"];
    assert_eq!(codes(&judged(&identity_card(), &both, &claims)["problems"]), ["extra_claim"]);
}

#[test]
fn the_preview_has_all_that_leaves_and_names_all_that_stays() {
    let preview = identity_card().preview(&names(&["licence.car"])).unwrap();
    assert_eq!(lines(&preview.claims), ["licence.car=true"]);
    assert_eq!(lines(&preview.along), ["licence.lorry=false"]);
    let always = ["nationalities=[]", r#"document_number="T22000129""#, r#"header: kid="2026""#];
    assert_eq!(lines(&preview.always), always);
    let stays = "nationalities given_name age_equal_or_over.18 age_equal_or_over.65 \
                 address.street address.rural";
    assert_eq!(preview.stays.join(" "), stays);
    assert_eq!(preview.holder_key, jwk(HOLDER).to_string());
}

#[test]
fn the_person_decides_what_is_private() {
    let mut card = identity_card();
    let marks = Marks { private: names(&["licence"]), disclosable: names(&["nationalities"]) };
    card.mark(&marks).unwrap();
    assert!(card.holding().private.contains_key("licence.car"));
    let verdict = judged(&card, &["nationalities"], &["nationalities"]);
    assert_eq!(verdict["claims"], json!({ "nationalities": ["DE", "FR"] }));

    let before = card.marks();
    let marks = Marks { private: names(&["document_number"]), disclosable: names(&["given_name"]) };
    assert_eq!(card.mark(&marks), Err(Unavailable::AlwaysVisible("document_number".into())));
    assert_eq!(card.marks(), before);
}

#[test]
fn what_cannot_be_hidden_is_never_extra_and_is_missing_if_unticked() {
    let (card, car) = (identity_card(), "licence.car");
    assert_eq!(judged(&card, &[car], &[car])["claims"], json!({ car: true }));
    let both = [car, "document_number"];
    assert_eq!(judged(&card, &both, &both)["claims"]["document_number"], "T22000129");
    for unticked in ["document_number", "licence.lorry", "nationalities"] {
        assert_eq!(codes(&judged(&card, &[car], &[car, unticked])["problems"]), ["missing_claim"]);
    }
}

#[test]
fn the_firewall_cannot_tell_whether_a_private_array_is_empty() {
    let element = encode(&json!(["salt", "speeding"]));
    let members = json!({ "offences": [{ "...": digest(&element) }] });
    let holding = |parts| foreign(&members, parts).parse::<Credential>().unwrap().holding();
    assert_eq!(holding(&[]), holding(&[&element]));
}

#[test]
fn an_issuer_is_found_in_a_published_key_set() {
    let proof = present(&identity_card(), &["licence"], 0);
    let problems = |whose| {
        let mut key = jwk(whose);
        key["kid"] = "2026".into();
        let metadata = json!({ "jwks": { "keys": [{ "kty": "RSA" }, jwk(HOLDER), key] } });
        names(&codes(&verdict(&proof, &request(&["licence"]), &metadata, 0)["problems"]))
    };
    assert_eq!(problems(ISSUER), [""; 0]);
    assert_eq!(problems(STRANGER), ["forged_issuer_signature"]);
}

#[test]
fn what_rfc_9901_forbids_is_refused() {
    let refusal = |members: Value, disclosures: &[&str]| {
        foreign(&members, disclosures).parse::<Credential>().err().unwrap().message
    };
    let alone = |disclosure: &str| refusal(json!({ "_sd": [digest(disclosure)] }), &[disclosure]);
    let (a, element) = (member("a", &json!(true)), encode(&json!(["salt", 1])));
    for (message, cause) in [
        (refusal(json!({}), &[&a]), "not one that the issuer signed"),
        (refusal(json!({ "_sd": ["x"], "b": [{ "...": "x" }] }), &[]), "digest twice"),
        (refusal(json!({ "_sd": [digest(&a)], "a": false }), &[&a]), "given twice"),
        (refusal(json!({ "a.b": true, "a": { "b": false } }), &[]), "given twice"),
        (refusal(json!({ "b": [{ "...": digest(&a) }] }), &[&a]), "not [salt, value]"),
        (refusal(json!({ "_sd": "x" }), &[]), "not an array"),
        (refusal(json!({ "_sd_alg": "md5" }), &[]), "_sd_alg"),
        (refusal(json!({ "cnf": null }), &[]), "cnf.jwk"),
        (refusal(json!({ "exp": "never" }), &[]), "not a number"),
        (alone(&element), "not [salt, name, value]"),
        (alone(&member("_sd", &json!([]))), "may not be in a disclosure"),
        (alone(&member("exp", &json!(1))), "may not be in a disclosure"),
    ] {
        assert!(message.contains(cause), "{cause:?} is not in {message:?}");
    }
}

#[test]
fn a_long_chain_of_disclosures_does_not_exhaust_the_stack() {
    let mut chain = vec![member("a", &json!(true))];
    for _ in 0..4000 {
        chain.push(member("a", &json!({ "_sd": [digest(chain.last().unwrap())] })));
    }
    let members = json!({ "_sd": [digest(chain.last().unwrap())] });
    let text = foreign(&members, &chain.iter().map(String::as_str).collect::<Vec<_>>());
    assert!(text.parse::<Credential>().err().unwrap().message.contains("too deeply"));
}

//! Credentials from the issuer of `@openid4vc/openid4vci`, by the command line.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Peer, Ran, Reply, Site, User, string};

fn start() -> (User, Peer) {
    let user = User::new();
    let peer = Peer::start(&user);
    (user, peer)
}

fn listed(user: &User, flags: &[&str]) -> Vec<Value> {
    user.run(&[&["wallet", "list", "--json"], flags].concat()).exits(0).lines()
}

#[test]
fn every_kind_of_offer_gives_a_credential() {
    let (user, mut peer) = start();
    let kinds = [
        json!({}),
        json!({ "by_reference": true, "dpop": true }),
        json!({ "x5c": true, "stale": true }),
        json!({ "deferred": true, "batch": 50 }),
    ];
    for options in &kinds {
        peer.issue(&user, options)
            .exits(0)
            .says("Example <b>University")
            .says("Student card")
            .says("enrolled = true")
            .says("not revoked");
    }
    let all = listed(&user, &[]);
    assert_eq!(all.len(), 4);
    for one in &all {
        assert_eq!(
            (string(&one["issuer"]), string(&one["source"])),
            (&*format!("{}/university", peer.origin), &*peer.origin)
        );
        assert!(
            one["private"].get("birthdate").is_some() && !one.to_string().contains("2001-08-12")
        );
    }
    assert_eq!(
        Vec::from_iter(all.iter().filter_map(|one| one.get("batch"))),
        [&json!({ "copies": 20, "unused": 20 })]
    );
    assert_eq!(fs::read_dir(user.path("waybill/wallet/received")).unwrap().count(), 0);
}

#[test]
fn a_missing_or_wrong_code_spends_nothing_and_an_offer_is_taken_once() {
    let (user, mut peer) = start();
    let offer = peer.offer(&json!({ "code": "0417" }));
    let receive = |flags: &[&str]| user.run(&[&["wallet", "receive", &offer], flags].concat());
    assert!(
        receive(&[])
            .exits(2)
            .says("It is in your letter (4 digits)")
            .says("--tx-code")
            .err
            .contains("needs a transaction code")
    );
    receive(&["--tx-code", "417"]).exits(1).says("Check the transaction code");
    receive(&["--tx-code", " 0417"]).exits(0);
    receive(&["--tx-code", "0417"]).exits(1).says("invalid_grant");
    assert_eq!(listed(&user, &[]).len(), 1);
    let log = json!(user.log(&[])).to_string();
    assert!(
        log.contains("receive_credential")
            && !log.contains("credential_offer")
            && !log.contains("\"0417"),
        "{log}"
    );
}

#[test]
fn what_is_out_of_reach_is_named_before_the_offer_is_spent() {
    let (user, mut peer) = start();
    peer.issue(&user, &json!({ "ids": ["licence", "identity"] }))
        .exits(1)
        .says("mso_mdoc")
        .says("attested hardware key")
        .says("unspent");
    assert!(listed(&user, &[]).is_empty());
    peer.issue(&user, &json!({ "ids": ["licence", "card"] })).exits(0).says("Left out");
    let whole = peer.offer(&json!({}));
    user.run(&[
        "wallet",
        "receive",
        &format!("Your link: <{}\r\n   {}>.", &whole[..70], &whole[70..]),
    ])
    .exits(0);
    user.run(&["wallet", "receive", "openid4vp://?client_id=a"])
        .exits(2)
        .says("verifier's request");
    let plain = "x://?credential_offer_uri=http://issuer.invalid/offer";
    for (link, code, words) in [
        ("", 2, "not a link"),
        ("https://issuer.invalid/", 2, "neither"),
        (&whole[..80], 2, "cut short"),
        ("x://?credential_offer=1", 2, "no credential_issuer"),
        (plain, 1, "does not use https"),
    ] {
        user.run(&["wallet", "receive", link]).exits(code).says(words);
    }
    let site = Site::start();
    site.reply(
        "/.well-known/openid-credential-issuer",
        Reply::new("application/json", json!({ "credential_issuer": peer.origin }).to_string()),
    );
    let borrowed = whole
        .replace(&peer.origin.replace(':', "%3A").replace('/', "%2F"), &site.origin)
        .replace("%2Funiversity", "");
    user.run(&["wallet", "receive", &borrowed]).exits(1).says("names another credential_issuer");
}

#[test]
fn a_credential_that_cannot_be_checked_is_not_kept_and_not_lost() {
    let (user, mut peer) = start();
    for (options, words) in [
        (json!({ "forged": true }), "did not sign it"),
        (json!({ "forged": true, "x5c": true }), "has no \"iss\" in plain view"),
        (json!({ "vct": "other" }), "not of the type"),
    ] {
        peer.issue(&user, &options).exits(1).says(words);
    }
    let Ran { err, .. } = peer
        .issue(&user, &json!({ "keyless": true, "batch": 3 }))
        .exits(2)
        .says("keys cannot be found");
    assert!(listed(&user, &[]).is_empty());
    let file = err.split("wallet import ").nth(1).unwrap().split('`').next().unwrap();
    user.run(&["wallet", "import", file, "--issuer", "issuer.pub"]).exits(0).says("3 of 3 unused");
    user.run(&["wallet", "import", file]).exits(0);
    assert_eq!(listed(&user, &["--check-status"])[0]["status"]["state"], "valid");
    assert_eq!(listed(&user, &[]).len(), 1);
}

#[test]
fn a_chain_is_checked_against_the_certificate_given() {
    let (user, mut peer) = start();
    let (other, _theirs) = start();
    Ran::from(
        user.program("openssl")
            .args(["x509", "-in", "root.pem", "-outform", "der", "-out", "root.der"]),
    )
    .exits(0);
    let mut receive = |trusted: &str| {
        user.run(&["wallet", "receive", &peer.offer(&json!({ "x5c": true })), "--issuer", trusted])
    };
    for trusted in ["root.pem", "root.der", "signer.pem"] {
        receive(trusted).exits(0).says("not revoked");
    }
    receive(other.path("root.pem").to_str().unwrap()).exits(1).says("not under a trusted one");
    receive("root.key").exits(2).says("CERTIFICATE");
}

#[test]
fn the_wallet_follows_the_status_list_and_says_when_it_cannot() {
    let (user, mut peer) = start();
    peer.issue(&user, &json!({ "batch": 2 })).exits(0);
    for (value, state) in [
        (json!(null), "unchecked"),
        (json!(2), "suspended"),
        (json!(0), "valid"),
        (json!(1), "revoked"),
        (json!(null), "revoked"),
    ] {
        peer.ask("status", &value);
        let status = listed(&user, &["--check-status"])[0]["status"].take();
        assert_eq!(
            (string(&status["state"]), status["reason"].is_string()),
            (state, value.is_null())
        );
    }
    user.run(&["wallet", "list"]).says("revoked by its issuer");
}

#[test]
fn its_own_issuer_makes_a_batch_and_a_response_of_several_gives_them_all() {
    let user = User::new();
    let record = crate::support::repository("tests/cases/student.json");
    user.run(&["issuer", "keygen", "-o", "issuer"]).exits(0);
    let issue = |format: &str| {
        fs::write(
            user.path("holder.jwk"),
            user.run(&["wallet", "key", "--count", "3"]).exits(0).out,
        )
        .unwrap();
        user.run(&[
            "issuer",
            "issue",
            record.to_str().unwrap(),
            "--key",
            "issuer",
            "--holder",
            "holder.jwk",
            "--format",
            format,
            "-o",
            "batch.json",
        ])
        .exits(0);
        fs::read_to_string(user.path("batch.json")).unwrap().parse::<Value>().unwrap()["credentials"].as_array().unwrap().clone()
    };
    fs::write(
        user.path("both.json"),
        json!({ "credentials": ([issue("merkle"), issue("sd-jwt")].concat()) }).to_string(),
    )
    .unwrap();
    user.run(&["wallet", "import", "both.json", "--issuer", "issuer.pub"]).exits(0);
    let all = listed(&user, &[]);
    assert_eq!(Vec::from_iter(all.iter().map(|one| &one["batch"]["copies"])), [3, 3]);
    assert!(all.iter().all(|one| one["issued_at"].as_i64().unwrap() % 86_400 == 0));
}

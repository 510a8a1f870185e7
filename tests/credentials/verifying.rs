//! `waybill proof`, and the WASM verifier that it writes.

use std::process::Stdio;

use serde_json::{Value, json};
use waybill_shared::wallet::Format;

use super::scene::*;
use crate::support::{Ran, User, codes, repository};

const VERIFY: &str = "proof verify proof --request request.json --issuer issuer.pub";

/// A site with a sound `proof`, its `request.json` and `issuer.pub`.
fn site(format: Format) -> User {
    let site = User::new();
    write(&site, "proof", present(&student(format, now()), CLAIMS, now()));
    write(&site, "request.json", request(CLAIMS));
    write(&site, "issuer.pub", jwk(ISSUER));
    site
}

fn problems(site: &User, code: i32) -> Vec<String> {
    let verdict = run(site, &format!("{VERIFY} --json")).exits(code).json();
    names(&codes(&verdict["problems"]))
}

#[test]
fn replayed_nonce_across_restarts() {
    for format in FORMATS {
        let site = site(format);
        run(&site, VERIFY).exits(0).says("Verified").says("enrolled = true");
        run(&site, VERIFY).exits(1).says("REJECTED").says("[replayed_nonce]");
        // It is the nonce that is spent, not the bytes.
        write(&site, "proof", present(&student(format, now() - 9), CLAIMS, now() - 5));
        assert_eq!(problems(&site, 1), ["replayed_nonce"]);
    }
}

#[test]
fn of_twenty_verifiers_at_once_one_accepts() {
    let site = site(Format::Merkle);
    let arguments: Vec<_> = VERIFY.split(' ').chain(["--json"]).collect();
    let start = |_| site.command(&arguments).stdout(Stdio::piped()).spawn().unwrap();
    let running: Vec<_> = (0..20).map(start).collect();
    let verdicts = running.into_iter().map(|child| child.wait_with_output().unwrap().stdout);
    let verdicts = verdicts.map(|out| serde_json::from_slice::<Value>(&out).unwrap());
    let problems: Vec<_> =
        verdicts.flat_map(|verdict| names(&codes(&verdict["problems"]))).collect();
    assert_eq!(problems, ["replayed_nonce"; 19]);
}

#[test]
fn a_failure_spends_nothing() {
    let site = site(Format::SdJwt);
    write(&site, "request.json", request(&["age_over_18", "enrolled", "has_scholarship"]));
    assert_eq!(problems(&site, 1), ["missing_claim"]);
    write(&site, "request.json", request(CLAIMS));
    write(&site, "proof", format!("{:#}", json!({ "proof": read(&site, "proof") })));
    assert_eq!(problems(&site, 0), [""; 0]);
}

#[test]
fn a_proof_is_not_accepted_unless_its_nonce_is_recorded() {
    let site = site(Format::Merkle);
    write(&site, "waybill", "a file in the place of the folder");
    assert_eq!(run(&site, VERIFY).exits(1).says("storage_failed").out, "");
}

#[test]
fn unreadable_input_is_a_wrong_call() {
    let bundle = json!({ "bundle": { "run": "run_1", "disclose": "full" } }).to_string();
    for (file, content, cause) in [
        ("proof", "hello", "not a proof"),
        ("request.json", "{", "as the request"),
        ("request.json", &bundle, "not a proof"),
        ("request.json", &request(CLAIMS).to_string().replace(NONCE, ""), "nonce"),
        ("issuer.pub", "ssh-ed25519 AAAA", "not a JSON Web Key"),
        ("issuer.pub", r#"{"kty": "OKP"}"#, "not a P-256 key"),
    ] {
        let site = site(Format::Merkle);
        write(&site, file, content);
        run(&site, VERIFY).exits(2).says(cause);
        run(&site, &format!("{VERIFY} --json")).exits(2);
    }
}

#[test]
fn the_wasm_verifier_gives_the_commands_verdicts() {
    for format in FORMATS {
        let site = site(format);
        run(&site, "proof verifier -o verifier").exits(0);
        let script = repository("tests/credentials/site.mjs");
        let answers = Ran::from(site.program("node").arg(script)).exits(0).json();

        assert_eq!(codes(&answers["otherPurpose"]["problems"]), ["wrong_purpose"]);
        assert_eq!(codes(&answers["noProof"]["problems"]), ["unreadable"]);
        assert_eq!(answers["first"], run(&site, &format!("{VERIFY} --json")).exits(0).json());
        assert_eq!(answers["second"], run(&site, &format!("{VERIFY} --json")).exits(1).json());
        assert_eq!(answers["sloppySpend"], "TypeError: spend: it must return true or false");
        assert_eq!(answers["failedSpend"], "Error: the database is down");
        assert!(answers["badKey"].as_str().unwrap().starts_with("TypeError: issuer: not a JSON"));
    }
}

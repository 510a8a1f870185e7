//! An issuer, a holder and a site's request, with a JWT signer that shares no code with the product.

use std::time::{SystemTime, UNIX_EPOCH};

use base64::prelude::*;
use p256::ecdsa::signature::Signer;
use p256::ecdsa::{Signature, SigningKey};
use serde_json::{Value, json};
use waybill_shared::credential::{Binding, Credential, Record, SecretKey, Verifier};
use waybill_shared::digest::{Salt, Sha256};
use waybill_shared::wallet::Format;

use crate::support::User;

pub const STUDENT: &str = include_str!("../cases/student.json");
pub const FORMATS: [Format; 2] = [Format::Merkle, Format::SdJwt];
pub const AUDIENCE: &str = "https://fellowship.example";
pub const PURPOSE: &str = "Check eligibility for the fellowship";
pub const NONCE: &str = "n-0S6_WzA2Mj";
pub const CLAIMS: &[&str] = &["age_over_18", "enrolled"];

/// The bytes that the keys are made of.
pub const ISSUER: u8 = 1;
pub const HOLDER: u8 = 2;
pub const STRANGER: u8 = 3;

pub fn key(whose: u8) -> SecretKey {
    SecretKey::generate(|| [whose; 32])
}

pub fn jwk(whose: u8) -> Value {
    key(whose).public().to_jwk()
}

pub fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs() as i64
}

pub fn names(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

pub fn request(claims: &[&str]) -> Value {
    let proof = json!({"audience": AUDIENCE, "nonce": NONCE, "ttl_seconds": 600, "claims": claims});
    json!({ "purpose": PURPOSE, "proof": proof })
}

/// The approval of [`request`].
pub fn binding(approved_at: i64) -> Binding {
    Binding {
        audience: AUDIENCE.parse().unwrap(),
        purpose: PURPOSE.into(),
        nonce: NONCE.into(),
        approved_at,
        expires_at: approved_at + 600,
        request: "req_0123456789".into(),
        review: Sha256::of("what the person saw"),
    }
}

pub fn issue(record: &str, format: Format, at: i64) -> String {
    let record: Record = record.parse().unwrap();
    record.issue(format, &key(ISSUER), &key(HOLDER).public(), at, &Salt([7; 16])).unwrap()
}

pub fn student(format: Format, at: i64) -> Credential {
    issue(STUDENT, format, at).parse().unwrap()
}

pub fn present(credential: &Credential, claims: &[&str], at: i64) -> String {
    credential.present(&names(claims), &binding(at), &key(HOLDER), at).unwrap()
}

/// The verdict, as JSON, of a site that trusts `issuer`.
pub fn verdict(proof: &str, request: &Value, issuer: &Value, at: i64) -> Value {
    let issuers = issuer.to_string().parse().unwrap();
    json!(Verifier::new(&request.to_string(), issuers).unwrap().verify(proof, at))
}

pub fn encode(value: &Value) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(value.to_string())
}

pub fn decode(text: &str) -> Value {
    serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(text).unwrap()).unwrap()
}

pub fn digest(text: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(Sha256::of(text).0)
}

pub fn sign(header: &Value, payload: &Value, whose: u8) -> String {
    let signed = format!("{}.{}", encode(header), encode(payload));
    let signature: Signature =
        SigningKey::from_slice(&[whose; 32]).unwrap().sign(signed.as_bytes());
    format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(signature.to_bytes()))
}

/// A JWT with its header and payload changed, and signed again.
pub fn resign(jwt: &str, whose: u8, change: impl FnOnce(&mut Value, &mut Value)) -> String {
    let mut pieces = jwt.split('.').map(decode);
    let (mut header, mut payload) = (pieces.next().unwrap(), pieces.next().unwrap());
    change(&mut header, &mut payload);
    sign(&header, &payload, whose)
}

/// An SD-JWT VC as another issuer would write it, with these members beside the metadata.
pub fn foreign(members: &Value, disclosures: &[&str]) -> String {
    let mut payload =
        json!({"iss": "https://state.example", "vct": "urn:pid", "cnf": {"jwk": jwk(HOLDER)}});
    payload.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    let jwt = sign(&json!({"alg": "ES256", "typ": "vc+sd-jwt", "kid": "2026"}), &payload, ISSUER);
    disclosures.iter().fold(jwt + "~", |text, disclosure| text + disclosure + "~")
}

/// A command line whose arguments have no spaces.
pub fn run(user: &User, line: &str) -> crate::support::Ran {
    user.run(&line.split(' ').collect::<Vec<_>>())
}

pub fn write(user: &User, name: &str, content: impl std::fmt::Display) {
    std::fs::write(user.path(name), format!("{content}")).unwrap();
}

pub fn read(user: &User, name: &str) -> String {
    std::fs::read_to_string(user.path(name)).unwrap()
}

/// Someone with `issuer`, `issuer.pub`, `holder.jwk`, `student.json` and `student.cred`.
pub fn user_with_credential(format: Format) -> User {
    let user = User::new();
    write(&user, "student.json", STUDENT);
    run(&user, "issuer keygen -o issuer").exits(0);
    write(&user, "holder.jwk", run(&user, "wallet key").exits(0).out);
    let issue = "issuer issue student.json --key issuer --holder holder.jwk -o student.cred";
    run(&user, &format!("{issue} --format {format}")).exits(0);
    user
}

/// A proof from a wallet's one credential, made from its files as the host would after an approval.
pub fn present_from_wallet(user: &User, claims: &[&str]) -> String {
    let only = |folder: &str| -> Value {
        let file = std::fs::read_dir(user.path(folder)).unwrap().next().unwrap().unwrap();
        serde_json::from_slice(&std::fs::read(file.path()).unwrap()).unwrap()
    };
    let (kept, key) = (only("waybill/wallet/credentials"), only("waybill/wallet/keys"));
    let mut credential: Credential = kept["credential"].as_str().unwrap().parse().unwrap();
    credential.mark(&serde_json::from_value(kept["marks"].clone()).unwrap()).unwrap();
    let key = SecretKey::from_secret_jwk(&key["jwk"]).unwrap();
    credential.present(&names(claims), &binding(now()), &key, now()).unwrap()
}

/// The private values of the student's record.
pub fn secrets() -> Vec<String> {
    let record: Value = serde_json::from_str(STUDENT).unwrap();
    let fields = record["private"].as_object().unwrap().values();
    fields.map(|field| field["value"].as_str().unwrap().to_owned()).collect()
}

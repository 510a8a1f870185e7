use serde_json::json;
use waybill_shared::credential::{Binding, Record, Verifier};
use waybill_shared::digest::Sha256;
use waybill_shared::wallet::Format;

use super::*;

const STUDENT: &str = include_str!("../../../../tests/cases/student.json");

fn issue(wallet: &Wallet, issuer: &SecretKey, format: Format) -> CredentialId {
    let (record, holder) = (STUDENT.parse::<Record>().unwrap(), wallet.new_key().unwrap());
    let text = record.issue(format, issuer, &holder, clock::seconds(), &random::salt()).unwrap();
    wallet.import(&text, &Marks::default(), None).unwrap().remove(0).id
}

#[test]
fn what_is_previewed_is_what_a_verifier_gets() {
    let home = tempfile::tempdir().unwrap();
    let (wallet, issuer) = (Wallet(home.path().join("wallet")), SecretKey::generate(random::bytes));
    let (audience, nonce, claims) = ("https://a.example", "12345678", ["enrolled".to_owned()]);
    let proof = json!({"audience": audience, "nonce": nonce, "ttl_seconds": 600, "claims": claims});
    let request = json!({ "purpose": "Apply", "proof": proof }).to_string();
    let trusted = issuer.public().to_jwk().to_string().parse().unwrap();
    let (verifier, now) = (Verifier::new(&request, trusted).unwrap(), clock::seconds());
    let binding = Binding {
        audience: audience.parse().unwrap(),
        purpose: "Apply".into(),
        nonce: nonce.into(),
        approved_at: now,
        expires_at: now + 600,
        request: "req_1".into(),
        review: Sha256::of("review"),
    };
    for format in [Format::Merkle, Format::SdJwt] {
        let id = issue(&wallet, &issuer, format);
        let present = || {
            wallet.present(&id, &binding.audience, |copy, key, now| {
                copy.present(&claims, &binding, key, now)
            })
        };
        let preview = wallet.preview(&id, &claims, &binding.audience).unwrap();
        assert_eq!(json!(preview.claims), json!([{ "name": "enrolled", "value": "true" }]));
        assert_eq!(preview.stays.len(), 11);

        let proof = present().unwrap();
        let verdict = verifier.verify(&proof, clock::seconds());
        assert_eq!(json!(verdict)["claims"], json!({ "enrolled": true }));
        assert_eq!(verdict.accepted().unwrap().credential, preview.metadata);

        // A mark made between the approval and the export still counts.
        wallet.mark(&id, &Marks { private: claims.to_vec(), ..Marks::default() }).unwrap();
        assert!(present().unwrap_err().message.contains("private"));
    }
}

#[test]
fn holdings_leave_out_what_could_not_be_presented() {
    let home = tempfile::tempdir().unwrap();
    let (wallet, issuer) = (Wallet(home.path().join("wallet")), SecretKey::generate(random::bytes));
    let [sound, damaged, keyless] = [(); 3].map(|()| issue(&wallet, &issuer, Format::Merkle));
    fs::write(wallet.path(&damaged), "{").unwrap();
    fs::remove_file(wallet.key_path(wallet.load(&keyless).unwrap().first().holder_key())).unwrap();

    let ids = |now| wallet.holdings(now).unwrap().into_iter().map(|it| it.id).collect::<Vec<_>>();
    assert_eq!(ids(clock::seconds()), [sound]);
    assert_eq!(ids(clock::seconds() + 366 * 86_400), []);
}

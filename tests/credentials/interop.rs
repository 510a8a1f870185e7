//! SD-JWT VC against npm's `@sd-jwt/sd-jwt-vc`, in both directions.

use serde_json::{Value, json};
use waybill_shared::wallet::Format;

use super::scene::*;
use crate::support::{Ran, User, repository};

fn peer(user: &User, arguments: &[&str]) -> Ran {
    let script = repository("tests/credentials/sd_jwt_peer.mjs");
    Ran::from(user.program("node").arg(script).args(arguments))
}

/// What the library finds in `proof`, apart from the metadata.
fn disclosed(user: &User) -> Value {
    let mut verified = peer(user, &["verify", AUDIENCE, NONCE]).exits(0).json();
    assert_eq!(verified["binding"]["purpose"], PURPOSE);
    let metadata = ["iss", "vct", "iat", "exp", "cnf"];
    verified["payload"].as_object_mut().unwrap().retain(|key, _| !metadata.contains(&key.as_str()));
    verified["payload"].take()
}

#[test]
fn our_presentation_passes_the_library_with_key_binding_on() {
    let user = user_with_credential(Format::SdJwt);
    run(&user, "wallet import student.cred").exits(0);
    let proof = present_from_wallet(&user, CLAIMS);
    write(&user, "proof", &proof);
    assert_eq!(disclosed(&user), json!({ "age_over_18": true, "enrolled": true }));

    peer(&user, &["verify", AUDIENCE, "another-nonce"]).exits(1).says("Invalid Nonce");
    let (disclosures, binding) = proof.rsplit_once('~').unwrap();
    write(&user, "proof", format!("{disclosures}~{}", resign(binding, STRANGER, |_, _| ())));
    peer(&user, &["verify", AUDIENCE, NONCE]).exits(1).says("Invalid JWT Signature");
}

#[test]
fn we_import_and_present_the_librarys_credential() {
    let user = User::new();
    write(&user, "holder.jwk", run(&user, "wallet key").exits(0).out);
    peer(&user, &["issue"]).exits(0);
    let marks = "--disclosable address.locality,nationalities";
    let listed = run(&user, &format!("wallet import card.cred --issuer issuer.pub {marks}"));
    let listed =
        listed.exits(0).says("Always shown issuing_country").says("Private      given_name");
    assert!(!listed.out.contains("Erika") && !listed.out.contains("Heide"));

    let claims = ["age_equal_or_over.18", "address.locality", "nationalities"];
    write(&user, "proof", present_from_wallet(&user, &claims));
    let expected = json!({
        "issuing_country": "DE",
        "age_equal_or_over": { "18": true },
        "address": { "locality": "Köln" },
        "nationalities": ["DE", "FR"],
    });
    assert_eq!(disclosed(&user), expected);

    write(&user, "request.json", request(&claims));
    let verdict =
        run(&user, "proof verify proof --request request.json --issuer issuer.pub --json");
    let values = json!({ claims[0]: true, claims[1]: "Köln", claims[2]: ["DE", "FR"] });
    assert_eq!(verdict.exits(0).json()["claims"], values);
}

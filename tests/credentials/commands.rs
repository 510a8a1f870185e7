//! `waybill issuer` and `waybill wallet`.

use std::fs;

use serde_json::json;
use waybill_shared::wallet::Format;

use super::scene::*;
use crate::support::User;

const ISSUE: &str = "issuer issue student.json --key issuer --holder holder.jwk -o";

fn import(user: &User) -> String {
    run(user, "wallet import student.cred").exits(0).out.lines().next().unwrap().to_owned()
}

#[test]
fn a_credential_is_issued_imported_listed_and_removed() {
    for format in FORMATS {
        let user = user_with_credential(format);
        run(&user, "wallet list").exits(0).says("No credentials yet");
        let id = import(&user);
        assert_eq!(import(&user), id);

        let list = run(&user, "wallet list").exits(0).says("birth_date (instead: age_over_18)");
        let list = list.says("has_scholarship = false").says(&format!("student ({format})"));
        let json = run(&user, "wallet list --json").exits(0);
        assert_eq!(json.json()["private"]["transcript"], json!(["enrolled", "field_eligible"]));
        for secret in secrets() {
            assert!(!list.out.contains(&secret) && !json.out.contains(&secret), "{secret}");
        }

        run(&user, &format!("wallet remove {id}")).exits(0);
        run(&user, &format!("wallet remove {id}")).exits(2).says("no credential");
        assert_eq!(run(&user, "wallet list --json").exits(0).out, "");
        assert_eq!(import(&user), id);
    }
}

#[test]
fn keys_are_fresh_and_only_their_public_halves_are_given_out() {
    let user = user_with_credential(Format::Merkle);
    let second = run(&user, "wallet key").exits(0);
    assert_ne!(second.out, read(&user, "holder.jwk"));
    for public in [second.json(), read(&user, "issuer.pub").parse().unwrap()] {
        assert_eq!(
            public.as_object().unwrap().keys().collect::<Vec<_>>(),
            ["crv", "kty", "x", "y"]
        );
    }
}

#[cfg(unix)]
#[test]
fn the_wallet_and_the_issuers_secrets_are_owner_only() {
    use std::os::unix::fs::MetadataExt;

    let user = user_with_credential(Format::Merkle);
    import(&user);
    let roots = ["waybill", "issuer", "student.cred"].map(|name| user.path(name));
    let entries: Vec<_> = roots.iter().flat_map(walkdir::WalkDir::new).flatten().collect();
    assert_eq!(entries.len(), 8);
    for entry in entries {
        assert_eq!(entry.metadata().unwrap().mode() & 0o077, 0, "{}", entry.path().display());
    }
}

#[test]
fn an_issuers_key_is_never_overwritten() {
    let user = user_with_credential(Format::Merkle);
    let before = [read(&user, "issuer"), read(&user, "issuer.pub")];
    run(&user, "issuer keygen -o issuer").exits(2).says("never overwritten");
    run(&user, &format!("{ISSUE} ./issuer")).exits(2).says("one of the inputs");
    assert_eq!([read(&user, "issuer"), read(&user, "issuer.pub")], before);
    let public = "issuer issue student.json --key issuer.pub --holder holder.jwk -o out";
    run(&user, public).exits(2).says("only the public half");
}

#[test]
fn a_bad_record_is_refused_with_its_cause() {
    let user = user_with_credential(Format::Merkle);
    for (from, to, cause) in [
        ("\"private\"", "\"privat\"", "unknown field `privat`"),
        ("365", "0", "valid_days must be"),
        ("365", "\"365\"", "valid_days must be"),
        ("\"student\"", "\"student \"", "space at either end"),
        ("\"has_scholarship\"", "\"gpa\"", "\"gpa\" is used twice"),
        ("\"has_scholarship\"", "\"enrolled\"", "\"enrolled\" is used twice"),
        ("\"age_over_18\":", "\"adult\":", "\"age_over_18\" in instead"),
        ("\"has_scholarship\"", "\"waybill_private\"", "reserved"),
        ("\"has_scholarship\"", "\"exp\"", "SD-JWT reserves"),
        ("false", "[{\"...\": \"x\"}]", "SD-JWT reserves"),
    ] {
        write(&user, "student.json", STUDENT.replace(from, to));
        run(&user, &format!("{ISSUE} out --format sd-jwt")).exits(2).says(cause);
        assert!(!user.path("out").exists());
    }
    fs::write(user.path("student.json"), b"{\"issuer\": \"Universit\xe9\"}").unwrap();
    run(&user, &format!("{ISSUE} out")).exits(2).says("not UTF-8");
}

#[test]
fn import_refuses_what_this_wallet_could_not_present() {
    for format in FORMATS {
        let user = user_with_credential(format);
        let text = read(&user, "student.cred");
        let (jwt, rest) = text.split_once('~').unwrap();
        let forged = resign(jwt, STRANGER, |_, it| it["vct"] = "professor".into());
        for (content, code, cause) in [
            (issue(STUDENT, format, now()), 1, "not in this wallet"),
            (format!("{forged}~{rest}"), 1, "changed after it was signed"),
            (text[..text.len() - 20].to_owned(), 1, "cut short"),
            (present(&student(format, 0), CLAIMS, 0), 1, "this is a proof"),
            (STUDENT.to_owned(), 2, "not a credential"),
            (String::new(), 2, "not a credential"),
        ] {
            write(&user, "bad", content);
            run(&user, "wallet import bad").exits(code).says(cause);
        }
        run(&user, "wallet import absent").exits(2);
        run(&user, "wallet import student.cred --issuer holder.jwk").exits(1).says("trusted key");
        run(&user, "wallet list").says("No credentials yet");
        run(&user, "wallet import student.cred --issuer issuer.pub").exits(0);
    }
}

#[test]
fn import_takes_a_credential_as_people_save_it() {
    let user = user_with_credential(Format::SdJwt);
    let (id, text) = (import(&user), read(&user, "student.cred"));
    let mailed = text.as_bytes().chunks(72).collect::<Vec<_>>().join(&b"\r\n"[..]);
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let response = json!({ "credentials": [{ "credential": text.trim() }] }).to_string();
    for saved in [mailed, utf16, format!("\u{feff}{text}").into(), response.into()] {
        fs::write(user.path("student.cred"), saved).unwrap();
        assert_eq!(import(&user), id);
    }
}

#[test]
fn marks_last_through_another_import() {
    let user = user_with_credential(Format::Merkle);
    let is_private = |name| run(&user, "wallet list --json").json()["private"].get(name).is_some();
    run(&user, "wallet import student.cred --private enrolled,has_scholarship").exits(0);
    let id = import(&user);
    assert!(is_private("enrolled") && is_private("has_scholarship"));
    run(&user, &format!("wallet mark {id} --disclosable enrolled")).exits(0);
    assert!(!is_private("enrolled") && is_private("has_scholarship"));
    run(&user, &format!("wallet mark {id} --private enroled"))
        .exits(2)
        .says("no claim \"enroled\"");
    run(&user, &format!("wallet mark {id} --disclosable gpa")).exits(2).says("issuer made it");
}

#[test]
fn a_damaged_or_newer_file_is_named_and_can_be_removed() {
    let user = user_with_credential(Format::Merkle);
    let id = import(&user);
    write(&user, "waybill/wallet/credentials/crd_cut.json", "{\"version\": 1, \"cred");
    write(&user, "waybill/wallet/credentials/crd_new.json", "{\"version\": 2}");
    let list = run(&user, "wallet list").exits(1).says(&id).says("crd_cut.json is damaged");
    list.says("crd_new.json was written by a newer Waybill");
    run(&user, "wallet remove crd_cut crd_new").exits(0);
    run(&user, "wallet list").exits(0);
}

#[test]
fn an_issuers_text_cannot_drive_the_terminal() {
    let user = user_with_credential(Format::Merkle);
    write(&user, "student.json", STUDENT.replace("\"student\"", r#""a\u001b[2J\nIssuer b""#));
    run(&user, &format!("{ISSUE} student.cred")).exits(0);
    run(&user, "wallet import student.cred").exits(0).says("a[2J Issuer b (merkle)");
}

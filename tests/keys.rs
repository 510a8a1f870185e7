//! Signing keys, and whose signatures are trusted.

use std::fs;

use serde_json::json;

use crate::sample::*;
use crate::support::*;

#[test]
fn the_key_is_made_once_even_by_several_processes() {
    let user = User::new();
    let keys = std::thread::scope(|scope| {
        [(); 6].map(|()| scope.spawn(|| user.run(&["key"]).exits(0).out)).map(|t| t.join().unwrap())
    });
    assert!(keys.iter().all(|key| *key == keys[0] && key.lines().count() == 1), "{keys:?}");
    let derived = shell(&user, "ssh-keygen -y -f waybill/signing_key").exits(0).out;
    assert!(keys[0].starts_with(derived.trim()), "{derived}");
}

#[test]
fn old_bundles_stay_trusted_after_a_rotation() {
    let Sample { user, run, root } = &Sample::new();
    let old = verdict(user, "full.zip", 0)["signer"]["fingerprint"].take();
    let keys = [(); 2].map(|()| user.run(&["key", "--rotate"]).exits(0).out);
    assert_ne!(keys[0], keys[1]);
    assert_eq!(user.run(&["key"]).out, keys[1]);
    verdict(user, "full.zip", 0);

    user.run(&["export", run, "-o", "new.zip"]).exits(0);
    let new = verdict(user, "new.zip", 0);
    assert_eq!((&new["root"], &new["signer"]["sealed_by"]), (root, &old));
    user.run(&["verify", "new.zip", "--signer", "sender.pub"]).exits(3);

    fs::write(user.path("waybill/allowed_signers"), "").unwrap();
    verdict(user, "full.zip", 3);
}

#[test]
fn a_supplied_key_signs_and_stays_trusted() {
    let Sample { user, run, .. } = &Sample::new();
    make_key(user, "team");
    let supplied =
        |arguments| Ran::from(user.command(arguments).env("WAYBILL_SIGNING_KEY", "team"));
    let public = fs::read_to_string(user.path("team.pub")).unwrap();
    supplied(&["key"]).exits(0).says(public.split(' ').nth(1).unwrap());
    let export = ["export", run, "-o", "team.zip"];
    supplied(&export).exits(0);
    supplied(&["key", "--rotate"]).exits(2).says("WAYBILL_SIGNING_KEY");
    supplied(&["verify", "full.zip"]).exits(0);
    user.run(&["verify", "team.zip", "--signer", "team.pub"]).exits(0);
    user.run(&["verify", "team.zip", "--signer", "sender.pub"]).exits(3);
    verdict(user, "team.zip", 0);
    let listed = fs::read_to_string(user.path("waybill/allowed_signers")).unwrap();
    assert_eq!(listed.lines().count(), 1, "{listed}");
}

#[test]
fn an_unusable_key_is_explained_and_never_replaced() {
    let user = User::new();
    make_key(&user, "good");
    let script =
        "ssh-keygen -q -t ed25519 -N passphrase -f locked && ssh-keygen -q -t ecdsa -N '' -f p256";
    shell(&user, script).exits(0);
    for (file, why) in [
        ("absent", "cannot be read"),
        ("locked", "passphrase"),
        ("p256", "not an Ed25519"),
        ("good.pub", "not an Ed25519 private key"),
    ] {
        Ran::from(user.command(&["key"]).env("WAYBILL_SIGNING_KEY", file)).exits(2).says(why);
    }
    fs::write(user.path("waybill/signing_key"), "damaged").unwrap();
    user.run(&["key"]).exits(2).says("signing_key");
    assert_eq!(fs::read(user.path("waybill/signing_key")).unwrap(), b"damaged");
}

#[test]
fn a_signer_file_is_read_as_people_save_it() {
    let Sample { user, .. } = &Sample::new();
    let (reader, bundle) = (User::new(), user.path("full.zip"));
    let bundle = bundle.to_str().unwrap();
    let key = fs::read_to_string(user.path("sender.pub")).unwrap().trim().to_owned();
    let other = reader.run(&["key"]).out;
    let utf16 = |bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{key}\r\n").encode_utf16().flat_map(bytes).collect()
    };
    let verify = |content: &[u8]| {
        fs::write(reader.path("key.txt"), content).unwrap();
        reader.run(&["verify", bundle, "--signer", "key.txt"])
    };
    for content in [
        key.clone().into_bytes(),
        key.replace(" waybill", "").into(),
        format!("\u{feff}  {key} of Zoë\r\n\r\n").into(),
        key.replace(' ', " \r\n").into(),
        format!("# The team\n{other}zoe@a.example namespaces=\"waybill-bundle\" {key}\n").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        verify(&content).exits(0);
    }
    verify(other.as_bytes()).exits(3);
    for content in ["", "hello", &key[..40], &format!("# {key}")] {
        verify(content.as_bytes()).exits(2).says("not an Ed25519 public key");
    }
    verify(&fs::read(user.path("waybill/signing_key")).unwrap()).exits(2).says("is a private key");
    reader.run(&["verify", bundle, "--signer", "absent.pub"]).exits(2).says("absent.pub");

    let mut agent = reader.isolated_agent(&[]);
    assert_eq!(agent.call("verify", json!({ "path": bundle }))["ok"], false);
    assert_eq!(agent.call("verify", json!({ "path": bundle, "signer": key }))["ok"], true);
    fs::write(reader.path("waybill/allowed_signers"), format!("zoe {key}\n")).unwrap();
    verdict(&reader, bundle, 0);
}

#[cfg(unix)]
#[test]
fn all_data_is_owner_only_whatever_the_umask() {
    use std::os::unix::fs::PermissionsExt;

    let user = User::new();
    let waybill = |arguments: &str| {
        let mut command = user.program("sh");
        let script = format!("umask 0 && exec \"$0\" {arguments}");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_waybill")]);
        command
    };
    shell(&user, "mkdir -m 755 waybill").exits(0);
    let mut agent = Agent::start(&mut waybill("mcp --isolated --strict-network"));
    agent.call("register", json!({ "text": PAGE }));
    agent.call("seal", json!({}));
    Ran::from(&mut waybill("key --rotate")).exits(0);

    let names = files(&user.path("waybill")).join(" ");
    for name in ["allowed_signers", "bundles/run_", "ledger.sqlite-wal", "signing_key"] {
        assert!(names.contains(name), "no {name} in {names}");
    }
    for entry in walkdir::WalkDir::new(user.path("waybill")).into_iter().map(Result::unwrap) {
        let mode = entry.metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o077, 0, "{}", entry.path().display());
    }
}

#[test]
fn no_key_is_lost_by_rotating_at_once_or_into_a_utf_16_list() {
    let user = User::new();
    let first = user.run(&["key"]).exits(0).out;
    let list = "\u{feff}# Signers\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    fs::write(user.path("waybill/allowed_signers"), list.collect::<Vec<_>>()).unwrap();
    let keys = std::thread::scope(|scope| {
        [(); 5]
            .map(|()| scope.spawn(|| user.run(&["key", "--rotate"]).exits(0).out))
            .map(|t| t.join().unwrap())
    });
    let kept =
        fs::read_to_string(user.path("waybill/allowed_signers")).unwrap() + &user.run(&["key"]).out;
    assert!(keys.iter().chain([&first]).all(|key| kept.contains(key.trim())), "{kept}");
}

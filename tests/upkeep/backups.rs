use std::os::unix::fs::PermissionsExt;

use super::*;

#[test]
fn a_backup_made_while_an_agent_works_has_everything_and_revives_nothing() {
    let (user, heir) = (User::new(), User::new());
    let run = sealed(&user, &["fare"]);
    user.configure("[session]\ncalls = 4000");
    user.run(&["wallet", "key"]).exits(0);
    let mut agent = user.isolated_agent(&["https://site.invalid"]);
    (0..22).for_each(|number| {
        drop(agent.call("register", json!({ "text": format!("Note {number}.") })))
    });
    agent.call("queue", json!({ "urls": ["https://site.invalid"] }));
    std::thread::scope(|scope| {
        let backup = scope.spawn(|| user.run(&["backup", "home.backup"]));
        while !backup.is_finished() {
            if let Err(refusal) = agent.try_call("register", json!({ "text": "More." })) {
                assert_eq!(refusal["code"], "budget_exhausted", "{refusal}");
            }
        }
        backup.join().unwrap().exits(0).says("2 runs").says("unencrypted");
    });
    let file = user.path("home.backup");
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
    user.run(&["restore", "home.backup", "--replace"]).exits(1).says("a running Waybill");

    heir.run(&["restore", file.to_str().unwrap()]).exits(0).says("Nonces spent since");
    assert!(lines(&heir, &["runs"])[0]["captures"].as_u64().unwrap() >= 22);
    assert_eq!(heir.run(&["key"]).out, user.run(&["key"]).out);
    assert_eq!(fs::read_dir(heir.path("waybill/wallet/keys")).unwrap().count(), 1);
    assert!(fs::read_to_string(heir.path("waybill/config.toml")).unwrap().contains("4000"));
    assert_eq!(
        (lines(&heir, &["sessions", "list"]), &heir.jobs()[0]["state"]),
        (vec![], &json!("dead"))
    );
    heir.run(&["log", "--check"]).exits(0);
    heir.run(&["search", "fare", "--words-only"]).says("The fare fell");
    exports(&heir, &run);
    heir.run(&["restore", file.to_str().unwrap()]).exits(2).says("--replace");
}

#[test]
fn a_passphrase_hides_it_and_a_bad_file_changes_nothing() {
    let (user, heir) = (User::new(), User::new());
    let run = sealed(&user, &["fare"]);
    let typing = |who: &User, typed: &str, arguments: &[&str]| {
        fs::write(who.path("typed"), typed).unwrap();
        Ran::from(who.command(arguments).stdin(fs::File::open(who.path("typed")).unwrap()))
    };
    typing(&user, "", &["backup", "sealed", "--passphrase"]).exits(2).says("empty");
    typing(&user, "höhe ferry\n", &["backup", "sealed", "--passphrase"]).exits(0);
    user.run(&["backup", "plain"]).exits(0);
    let [sealed, plain] = ["sealed", "plain"].map(|name| fs::read(user.path(name)).unwrap());
    assert!(
        sealed.starts_with(b"age-encryption.org/v1\n-> scrypt")
            && !String::from_utf8_lossy(&sealed).contains("signing_key")
    );

    let mut flipped = plain.clone();
    flipped[plain.len() / 2] ^= 1;
    for bytes in [
        &sealed[..],
        &plain[..plain.len() - 30],
        &flipped,
        b"",
        &fs::read(repository("tests/fixtures/format-1/full.zip")).unwrap(),
    ] {
        fs::write(heir.path("file"), bytes).unwrap();
        typing(&heir, "wrong", &["restore", "file"]).exits(2).says("Nothing was changed");
    }
    fs::write(heir.path("file"), sealed).unwrap();
    typing(&heir, "höhe ferry\r\n", &["restore", "file"]).exits(0);
    exports(&heir, &run);
}

#[test]
fn an_older_log_of_seals_catches_up_or_says_that_it_forks() {
    let (user, heir) = (User::new(), User::new());
    sealed(&user, &["fare"]);
    user.run(&["backup", "old"]).exits(0);
    exports(&user, &sealed(&user, &["tide"]));
    Ran::from(user.program("unzip").args(["-j", "out.zip", "*time/checkpoint.json"])).exits(0);
    let [backup, checkpoint] =
        ["old", "checkpoint.json"].map(|name| user.path(name).to_string_lossy().into_owned());

    user.run(&["restore", "old", "--replace"]).exits(0).says("goes on unbroken").says("set-aside");
    assert!(!exports(&user, &sealed(&user, &["wind"])).out.contains("restored"));
    user.run(&["seals", "--against", &checkpoint]).exits(0);

    heir.run(&["restore", &backup]).exits(0).says("forks here");
    exports(&heir, &sealed(&heir, &["wind"])).says("was restored on");
    heir.run(&["seals", "--against", &checkpoint])
        .exits(1)
        .says("was restored on")
        .says("with 1 seal");
}

#[test]
fn a_backup_replaces_nothing_of_the_home_and_an_empty_one_no_full_one() {
    let (user, heir) = (User::new(), User::new());
    let run = sealed(&user, &["fare", "tide", "wind"]);
    std::os::unix::fs::symlink(user.path("waybill"), user.path("link")).unwrap();
    for place in [LEDGER, "waybill/signing_key", "link/wallet/new", "link/../waybill/new"] {
        user.run(&["backup", place]).exits(2).says("inside Waybill's home");
    }
    exports(&user, &run);
    user.run(&["backup", "full"]).exits(0);
    heir.run(&["backup", user.path("full").to_str().unwrap()]).exits(2).says("has no runs");
}

#[test]
fn restoring_keeps_the_signing_key_or_says_that_it_changes() {
    let (user, other) = (User::new(), User::new());
    user.run(&["backup", "keyless"]).exits(0);
    let key = user.run(&["key"]).out;
    assert!(!user.run(&["restore", "keyless", "--replace"]).exits(0).err.contains("signing key"));
    assert_eq!(user.run(&["key"]).out, key);
    other.run(&["key"]).exits(0);
    other.run(&["backup", user.path("theirs").to_str().unwrap()]).exits(0);
    user.run(&["restore", "theirs", "--replace"]).exits(0).says("signing key signs from now on");
}

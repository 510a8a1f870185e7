use std::fs;
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::process::Stdio;

use serde_json::json;

use super::{MANIFEST, Person};
use crate::support::{Agent, Ran, Tools, eventually};

#[test]
fn the_installed_copy_knows_its_home() {
    let person = Person::with_chromium();
    person.run(&["install"]).exits(0);
    let key = person.run(&["key"]).exits(0).out;
    assert_eq!(Ran::from(&mut person.installed(&["key"])).exits(0).out, key);

    std::os::unix::fs::symlink(person.binary(), person.0.path("link")).unwrap();
    let mut linked = person.program(&person.0.path("link"), &["key"]);
    assert_eq!(Ran::from(linked.env_remove("WAYBILL_HOME")).out, key);
    assert!(!person.has(".local"));

    let elsewhere = Ran::from(person.installed(&["key"]).env("WAYBILL_HOME", "other")).exits(0);
    assert_ne!(elsewhere.out, key);
    // Without the record it is a binary in some `bin` folder, like ~/.cargo/bin.
    fs::remove_file(person.0.path("waybill/waybill-install.json")).unwrap();
    Ran::from(&mut person.installed(&["key"])).exits(0);
    assert!(person.has(".local/share/waybill/signing_key"));
}

#[test]
fn an_upgrade_replaces_a_running_binary_and_leaves_no_old_file() {
    let person = Person::with_chromium();
    let stamp = person.run(&["install", "--json"]).exits(0).json()["stamp"].take();
    let (files, worker) =
        (person.list("waybill/extension"), person.read("waybill/extension/worker.js"));
    let mut manifest = person.json("waybill/extension/manifest.json");
    assert_eq!(manifest["version_name"], stamp);

    manifest["version_name"] = json!("0.0.1+old");
    person.write("waybill/extension/manifest.json", manifest.to_string());
    for old in ["worker.js", "gone.js", "gone/too.js"] {
        person.write(&format!("waybill/extension/{old}"), "old");
    }
    fs::File::options().append(true).open(person.binary()).unwrap().write_all(b"old").unwrap();
    // Another test's child can hold that file open for a moment, and then it cannot be run.
    eventually("the old binary runs", || person.installed(&["--version"]).output().ok());
    let mut running =
        Agent::start(&mut person.installed(&["mcp", "--isolated", "--strict-network"]));

    person.run(&["install"]).exits(0).says("Upgraded Waybill from 0.0.1+old");
    running.call("status", json!({}));
    assert!(fs::read(person.binary()).unwrap() == fs::read(env!("CARGO_BIN_EXE_waybill")).unwrap());
    assert_eq!(person.list("waybill/bin"), ["waybill"]);
    assert_eq!(person.list("waybill/extension"), files);
    assert_eq!(person.read("waybill/extension/worker.js"), worker);
    assert_eq!(person.json("waybill/extension/manifest.json")["version_name"], stamp);
}

#[test]
fn a_failed_upgrade_keeps_the_old_stamp() {
    let person = Person::with_folders(&[".config/chromium", "waybill/extension/worker.js"]);
    person.write("waybill/waybill-install.json", "{}");
    person.write("waybill/extension/manifest.json", "old");
    person.run(&["install"]).exits(1).says("cannot write");
    assert_eq!(person.read("waybill/extension/manifest.json"), "old");
}

#[test]
fn the_installed_copy_installs_and_uninstalls_itself_and_the_evidence_stays() {
    let person = Person::with_chromium();
    person.run(&["install"]).exits(0);
    let key = person.run(&["key"]).exits(0).out;
    person.run(&["runs"]).exits(0);
    let inode = || fs::metadata(person.binary()).unwrap().ino();
    let before = inode();
    Ran::from(&mut person.installed(&["install"])).exits(0).says("needs nothing more");
    assert_eq!(inode(), before);

    Ran::from(&mut person.installed(&["uninstall"])).exits(0).says("your ledger, keys");
    assert!(!person.has("waybill/bin") && !person.has("waybill/extension"));
    assert!(person.has("waybill/ledger.sqlite"));
    assert_eq!(person.run(&["key"]).out, key);
    person.run(&["uninstall"]).exits(0).says("Nothing was removed");
}

#[test]
fn installs_at_the_same_moment_are_all_remembered() {
    let person = Person::with_folders(&[]);
    let folders = ["a", "b", "c"];
    let start = |folder| {
        person.command(&["install", "--user-data-dir", folder]).stdout(Stdio::null()).spawn()
    };
    for install in folders.map(start) {
        assert!(install.unwrap().wait().unwrap().success());
    }
    person.run(&["uninstall"]).exits(0);
    assert!(folders.iter().all(|folder| !person.has(&format!("{folder}/{MANIFEST}"))));
    assert!(!person.has("waybill"));
}

#[test]
fn folders_that_waybill_did_not_make_are_left_alone() {
    let person = Person::with_chromium();
    person.write("waybill/extension/manifest.json", r#"{"version_name": "mine"}"#);
    person.write("waybill/bin/waybill", "mine");
    person.run(&["install"]).exits(2).says("did not install");
    person.run(&["uninstall"]).exits(0);
    assert!(person.has("waybill/extension/manifest.json") && person.has("waybill/bin/waybill"));
}

#[test]
fn a_damaged_record_is_reported_and_written_anew() {
    let person = Person::with_chromium();
    person.write("waybill/waybill-install.json", "{");
    person.run(&["install"]).exits(0).says("waybill-install.json");
    assert_eq!(person.run(&["install"]).exits(0).err, "");
}

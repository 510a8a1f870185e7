use serde_json::json;

use super::{MANIFEST, Person};
use crate::support::Ran;

#[test]
fn every_browser_found_is_registered_and_no_other() {
    let used =
        [".config/google-chrome", ".config/microsoft-edge", ".config/BraveSoftware/Brave-Browser"];
    let person = Person::with_folders(&used);
    person.write("programs/vivaldi", "#!/bin/sh\n");
    let report = person.run(&["install", "--json"]).exits(0).json();

    let origin = format!("chrome-extension://{}/", report["extension_id"].as_str().unwrap());
    assert_eq!(report["extension_dir"], json!(person.0.path("waybill/extension")));
    let folders = [&used[..], &[".config/vivaldi"]].concat();
    for folder in &folders {
        let manifest = person.json(&format!("{folder}/{MANIFEST}"));
        assert_eq!(manifest["path"], person.binary());
        assert_eq!(manifest["allowed_origins"], json!([origin]));
    }
    assert!(!person.has(".config/chromium"));

    person.run(&["uninstall"]).exits(0).says("chrome://extensions");
    assert!(folders.iter().all(|folder| !person.has(&format!("{folder}/{MANIFEST}"))));
}

#[test]
fn the_next_steps_are_said() {
    let person = Person::with_chromium();
    let ran = person.run(&["install"]).exits(0).says("Load unpacked").says("enable-webmcp-testing");
    ran.says(person.0.path("waybill/extension").to_str().unwrap());
}

#[test]
fn with_only_sandboxed_browsers_each_is_named_with_the_remedy() {
    let person = Person::with_folders(&[".var/app/com.brave.Browser"]);
    person.write("programs/chromium-browser", "#!/bin/sh\nexec /snap/bin/chromium \"$@\"\n");
    let ran =
        person.run(&["install"]).exits(1).says("no browser was found").says("--user-data-dir");
    ran.says("Chromium is installed as a Snap")
        .says("Brave Browser is installed as a Flatpak")
        .says(".deb");
    assert!(!person.has(".config"));
}

#[test]
fn a_named_folder_is_the_only_one_touched() {
    let person = Person::with_chromium();
    person.run(&["install", "--user-data-dir", "new/work é"]).exits(0);
    person.run(&["install", "--user-data-dir=~/other"]).exits(0);
    assert_eq!(person.json(&format!("new/work é/{MANIFEST}"))["path"], person.binary());
    assert!(person.has(&format!("other/{MANIFEST}")) && person.list(".config/chromium").is_empty());

    person.run(&["uninstall", "--user-data-dir", "new/../other/"]).exits(0);
    assert!(!person.has(&format!("other/{MANIFEST}")));
    assert!(person.has(&format!("new/work é/{MANIFEST}")) && person.has("waybill/bin/waybill"));
}

#[test]
fn uninstall_remembers_what_flags_and_variables_chose() {
    let person = Person::with_folders(&["xdg/chromium"]);
    Ran::from(person.command(&["install"]).env("XDG_CONFIG_HOME", person.0.path("xdg"))).exits(0);
    person.run(&["install", "--user-data-dir", "work"]).exits(0);
    person.write("work/NativeMessagingHosts/org.example.json", "{}");
    assert!(person.has(&format!("xdg/chromium/{MANIFEST}")));

    person.run(&["uninstall"]).exits(0);
    assert!(!person.has(&format!("xdg/chromium/{MANIFEST}")));
    assert_eq!(person.list("work/NativeMessagingHosts"), ["org.example.json"]);
}

#[test]
fn a_folder_that_cannot_be_a_browsers_is_refused_before_anything_is_written() {
    let person = Person::with_folders(&[]);
    person.write("data/Local State", "{}");
    person.write("data/Default/Preferences", "{}");
    person.run(&["install", "--user-data-dir", "data/Default"]).exits(2).says("one profile");
    person.run(&["install", "--user-data-dir", "data/Local State"]).exits(2).says("Local State");
    assert!(!person.has("waybill"));
}

#[test]
fn one_browsers_failure_does_not_stop_the_next() {
    let person = Person::with_chromium();
    person.write(".config/google-chrome/NativeMessagingHosts", "a file");
    person.run(&["install"]).exits(1).says("cannot write").says("google-chrome");
    assert!(person.has(&format!(".config/chromium/{MANIFEST}")));
}

#[test]
fn another_installation_keeps_what_it_has_taken_over() {
    let person = Person::with_chromium();
    person.run(&["install", "--agent", "cursor"]).exits(0);
    let mut second = person.command(&["install", "--agent", "cursor"]);
    Ran::from(second.env("WAYBILL_HOME", "second")).exits(0).says("it used to start");

    person.run(&["uninstall"]).exits(0).says("starts another Waybill");
    let binary = json!(person.0.path("second/bin/waybill"));
    assert_eq!(person.json(&format!(".config/chromium/{MANIFEST}"))["path"], binary);
    assert_eq!(person.json(".cursor/mcp.json")["mcpServers"]["waybill"]["command"], binary);
}

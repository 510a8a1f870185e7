//! What `scripts/release` makes, used far from the checkout.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::browser::Launch;
use crate::support::*;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const FERRY: &str = "The last ferry leaves at 21:40.";

/// Packing takes a while, so one release serves the whole story.
#[test]
fn the_archive_runs_the_main_job_and_the_store_copy_reaches_its_host() {
    let (user, site) = (User::new(), Site::start());
    let made = release(&["--binary", env!("CARGO_BIN_EXE_waybill")], &user).exits(0).out;
    let [archive, store_zip] = made.lines().collect::<Vec<_>>()[..] else { panic!("{made}") };
    for file in [archive, store_zip] {
        let mut check = user.program("sha256sum");
        Ran::from(check.arg("-c").arg(format!("{file}.sha256")).current_dir(user.path("dist")))
            .exits(0);
    }
    assert_eq!(fs::read_dir(user.path("dist")).unwrap().count(), 4);

    let folder = unpack_archive(&user, archive);
    let waybill = |arguments: &[&str]| {
        Ran::from(user.program(user.path(&folder).join("waybill")).args(arguments)).exits(0)
    };
    let sample = fs::read(user.path(&folder).join("docs/sample/index.html")).unwrap();
    let url = site.reply("/", Reply::new("text/html", sample));
    waybill(&["capture", &url, "--strict-network", "--quote", FERRY, "-o", "ferry.zip"]);
    assert_eq!(waybill(&["verify", "ferry.zip", "--json"]).json()["claims"]["grounded"], 1);

    let mut installed = waybill(&["install", "--json", "--user-data-dir", "profile"]).json();
    unpack_as_the_store_would(&user, store_zip);
    installed["extension_dir"] = json!(user.path("store"));
    // With this record, `Launch` installs nothing itself.
    fs::write(user.path("profile.json"), installed.to_string()).unwrap();
    waybill(&["allow", &site.origin]);
    let _browser = Launch::default().start(&user).connected();
    let mut agent = Agent::start(user.program(string(&installed["binary"])).arg("mcp"));
    let capture = agent.call("capture", json!({ "url": url }));
    assert_eq!(agent.cite(&capture, FERRY).unwrap()["warnings"], json!([]));
}

#[test]
fn a_wrong_call_makes_nothing() {
    let user = User::new();
    release(&["--binary", "/bin/echo"], &user).exits(2).says("does not run here as waybill");
    release(&["--binary", "nowhere"], &user).exits(2).says("leave out --binary");
    release(&["--binary"], &user).exits(2).says("needs a value");
    release(&["--sign"], &user).exits(2).says("usage:");
    assert!(!user.path("dist").exists());
}

/// Runs as the developer, whose Rust it needs.
fn release(flags: &[&str], user: &User) -> Ran {
    let mut script = Command::new(repository("scripts/release"));
    script.args(["--output", user.path("dist").to_str().unwrap()]).args(flags);
    Ran::from(script.current_dir(user.path("")).env("CARGO_NET_OFFLINE", "true"))
}

/// Returns the folder that it holds.
fn unpack_archive(user: &User, archive: &str) -> String {
    Ran::from(user.program("tar").args(["-xzf", archive])).exits(0);
    let folder = archive.rsplit('/').next().unwrap().strip_suffix(".tar.gz").unwrap();
    assert!(folder.starts_with(&format!("waybill-{VERSION}-{}-", std::env::consts::ARCH)));
    for (file, words) in [
        ("README.md", "# Waybill"),
        ("LICENSE-MIT", "Permission is hereby granted"),
        ("LICENSE-APACHE", "Apache License"),
        ("THIRD-PARTY-LICENSES.txt", "The rusqlite developers"),
        ("THIRD-PARTY-LICENSES.txt", "is the Public Suffix List"),
        ("THIRD-PARTY-LICENSES.txt", "==== wasm-bindgen "),
        ("docs/install.md", "waybill doctor"),
        ("verifier.html", "Check a Waybill bundle"),
        ("docs/../tests/other/verifier.py", "waybill-seal"),
        ("completions/waybill.bash", "complete -F _waybill"),
        ("completions/_waybill", "#compdef waybill"),
        ("completions/waybill.fish", "complete -c waybill"),
    ] {
        let text = fs::read_to_string(user.path(folder).join(file)).unwrap();
        assert!(text.contains(words), "no {words:?} in {file}");
    }
    folder.to_owned()
}

/// Checks the ZIP against the extension that `install` unpacked, and leaves it in `store/` with the
/// key that the store would add.
fn unpack_as_the_store_would(user: &User, zip: &str) {
    Ran::from(user.program("unzip").args(["-q", zip, "-d", "store"])).exits(0);
    let differences = Ran::from(user.program("diff").args(["-rq", "store", "waybill/extension"]));
    let mut differences: Vec<_> = differences.out.lines().collect();
    differences.retain(|line| !(line.starts_with("Only in store: ") && line.contains("LICENSE")));
    assert_eq!(differences.len(), 1, "more than the manifest differs: {differences:?}");

    let read = |path| serde_json::from_slice::<Value>(&fs::read(user.path(path)).unwrap()).unwrap();
    let (mut manifest, own) =
        (read("store/manifest.json"), read("waybill/extension/manifest.json"));
    assert_eq!(manifest.get("key"), None);
    assert!(string(&manifest["description"]).chars().count() <= 132);
    for size in [16, 32, 48, 128] {
        let icon = user.path("store").join(string(&manifest["icons"][size.to_string()]));
        let icon = png::Decoder::new(std::io::Cursor::new(fs::read(icon).unwrap()));
        assert_eq!(icon.read_info().unwrap().info().size(), (size, size));
    }
    manifest["key"] = own["key"].clone();
    assert_eq!(manifest, own);
    fs::write(user.path("store/manifest.json"), manifest.to_string()).unwrap();
}

//! Folders that Waybill may read, but not write.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use super::NO_BROWSER;
use super::work::*;
use crate::support::*;

#[test]
fn a_home_that_cannot_be_made_is_named() {
    let user = User::new();
    fs::create_dir(user.path("closed")).unwrap();
    let _closed = Closed::new(&user, "closed");
    for arguments in
        [&["runs"][..], &["key"], &["wallet", "key"], &["mcp", "--isolated", "--strict-network"]]
    {
        Ran::from(bound(&user, arguments).env("WAYBILL_HOME", user.path("closed/home")))
            .exits(1)
            .says("closed/home")
            .says("Permission denied")
            .says("yours to write");
    }
}

#[test]
fn an_unwritable_home_is_left_as_it_is_and_its_bundles_still_verify() {
    let (user, mut work) = (User::new(), Work::new(0, None));
    work.take(&mut work.agent(&user, NO_BROWSER), &STEPS);
    let contents = || -> Vec<(PathBuf, Option<Vec<u8>>)> {
        let entries = walkdir::WalkDir::new(user.path("waybill")).sort_by_file_name().into_iter();
        entries.flatten().map(|it| (it.path().to_owned(), fs::read(it.path()).ok())).collect()
    };
    let (before, closed) = (contents(), Closed::new(&user, "waybill"));
    for arguments in [
        &["allow", "https://a.example"][..],
        &["export", work.run(), "-o", "a.zip"],
        &["runs", "rm", work.run()],
        &["key", "--rotate"],
        &["wallet", "key"],
        &["mcp", "--isolated", "--strict-network"],
    ] {
        let ran = Ran::from(&mut bound(&user, arguments)).exits(1).says("storage_failed");
        ran.says(user.path("waybill").to_str().unwrap());
    }
    let bundle = format!("waybill/bundles/{}.zip", work.run());
    Ran::from(&mut bound(&user, &["verify", &bundle])).exits(0);
    assert!(contents() == before && !user.path("a.zip").exists());
    drop(closed);
    work.audit(&user, None);
}

#[test]
fn a_seal_whose_bundle_cannot_be_written_can_be_asked_for_again() {
    let (user, mut work) = (User::new(), Work::new(0, None));
    let mut agent =
        Agent::start(bound(&user, &["mcp", "--workspace", &work.word]).args(NO_BROWSER));
    work.take(&mut agent, &STEPS[..2]);
    fs::create_dir(user.path("waybill/bundles")).unwrap();
    let closed = Closed::new(&user, "waybill/bundles");
    let (tool, input) = work.call(Step::Seal);
    let refusal = agent.refused(tool, input, "storage_failed");
    assert!(string(&refusal["message"]).ends_with(".zip: permission denied"), "{refusal}");
    drop(closed);
    work.take(&mut agent, &[Step::Seal]);
    work.audit(&user, None);
    audit_home(&user);
}

#[test]
fn a_run_whose_bundle_cannot_be_deleted_stays_until_it_can() {
    let (user, mut work) = (User::new(), Work::new(0, None));
    work.take(&mut work.agent(&user, NO_BROWSER), &STEPS);
    let (delete, closed) = (["runs", "rm", work.run()], Closed::new(&user, "waybill/bundles"));
    Ran::from(&mut bound(&user, &delete)).exits(1).says("cannot delete");
    drop(closed);
    user.run(&delete).exits(0);
    assert!(work.listed(&user).is_null() && files_in(&user, "waybill/bundles").is_empty());
}

/// Something in the user's folder that has no write permission, until this is dropped.
struct Closed<'a>(&'a User, &'a str);

impl<'a> Closed<'a> {
    fn new(user: &'a User, name: &'a str) -> Self {
        Ran::from(user.program("chmod").args(["-R", "a-w", name])).exits(0);
        Self(user, name)
    }
}

impl Drop for Closed<'_> {
    fn drop(&mut self) {
        let _ = self.0.program("chmod").args(["-R", "u+w", self.1]).status();
    }
}

/// A `waybill` that permissions bind. Under root, it gives up the right to ignore them.
fn bound(user: &User, arguments: &[&str]) -> Command {
    if !rustix::process::geteuid().is_root() {
        return user.command(arguments);
    }
    let mut command = user.program("setpriv");
    command.args(["--bounding-set=-dac_override", "--inh-caps=-dac_override"]);
    command.arg(env!("CARGO_BIN_EXE_waybill")).args(arguments);
    command
}

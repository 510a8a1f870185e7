//! SIGKILL, without a browser.

use std::fs::{self, File};
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use super::NO_BROWSER;
use super::killer::{Killer, timed};
use super::work::*;
use crate::support::*;

#[test]
fn a_kill_in_a_call_loses_nothing_that_was_answered() {
    Killer::new(18).interrupt_calls(&User::new(), None, NO_BROWSER, |agent| {
        agent.server.kill().unwrap();
    });
}

#[test]
fn a_kill_in_an_export_leaves_the_old_file_or_the_whole_new_one() {
    let (user, mut killer, mut takes) = (User::new(), Killer::new(10), Duration::ZERO);
    fs::create_dir(user.path("out")).unwrap();
    for round in 0..=killer.kills {
        let mut work = Work::new(round, None);
        work.take(&mut work.agent(&user, NO_BROWSER), &STEPS[..4]);
        // Every other export replaces the one before.
        let output = format!("out/{}.zip", round / 2);
        let (export, old) = (["export", work.run(), "-o", &output], fs::read(user.path(&output)));
        if round == 0 {
            takes = timed(|| drop(user.run(&export).exits(0)));
            continue;
        }
        let has_ended = interrupted(&user, &export, &mut killer, &mut takes);
        let is_new = fs::read(user.path(&output)).ok() != old.ok();
        let is_sealed = work.audit(&user, Some(Step::Seal));
        if has_ended || is_new {
            assert_eq!(verified(&user, &user.path(&output))["root"], work.listed(&user)["root"]);
        }
        let outcome = match (has_ended, is_new, is_sealed) {
            (true, ..) => "answered",
            (_, true, _) => "written, but not answered",
            (.., true) => "sealed, but not written",
            _ => "nothing changed",
        };
        killer.hit("export", outcome);
    }
    audit_home(&user);
}

#[test]
fn a_kill_in_the_first_start_leaves_a_home_that_works() {
    let (mut killer, allow) = (Killer::new(10), ["allow", "https://a.example"]);
    let mut takes = timed(|| drop(User::new().run(&allow).exits(0)));
    for _ in 0..killer.kills {
        let user = User::new();
        let has_ended = interrupted(&user, &allow, &mut killer, &mut takes);
        let made = files_in(&user, "waybill");
        let is_hidden = |file: &std::path::PathBuf| file.to_str().unwrap().contains("waybill/.");
        assert!(!made.iter().any(is_hidden), "{made:?}");

        audit_home(&user);
        let is_kept = user.run(&["allow"]).exits(0).out.contains("a.example");
        assert!(is_kept || !has_ended);
        assert_eq!(user.log(&[]).len(), usize::from(is_kept));
        let outcome = match (has_ended, is_kept, made.is_empty()) {
            (true, ..) => "answered",
            (_, true, _) => "kept, but not answered",
            (.., true) => "nothing changed",
            _ => "the home was begun",
        };
        killer.hit("first start", outcome);
    }
}

#[test]
fn a_draft_that_a_kill_left_goes_with_a_later_export() {
    let (user, mut work) = (User::new(), Work::new(0, None));
    work.take(&mut work.agent(&user, NO_BROWSER), &[Step::Capture]);
    let (now, hour) = (SystemTime::now(), Duration::from_secs(3600));
    let (left, in_use, others) =
        (".waybill-draft-aaaaaa", ".waybill-draft-bbbbbb", ".waybill-notes");
    for (name, age) in [(left, 2), (in_use, 0), (others, 2), ("a.zip", 2)] {
        File::create(user.path(name)).unwrap().set_modified(now - age * hour).unwrap();
    }
    user.run(&["export", work.run(), "-o", "a.zip"]).exits(0);
    assert_eq!([left, in_use, others].map(|name| user.path(name).exists()), [false, true, true]);
}

/// Kills a command, and says whether it had ended by itself.
fn interrupted(user: &User, arguments: &[&str], killer: &mut Killer, takes: &mut Duration) -> bool {
    let mut command = user.command(arguments);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    killer.wait(*takes);
    child.kill().unwrap();
    let code = child.wait().unwrap().code();
    assert!(matches!(code, None | Some(0)), "{arguments:?} exited with {code:?}");
    // The estimate follows the load on the machine, so that about one kill in ten comes too late.
    *takes = takes.mul_f64(if code.is_some() { 0.8 } else { 1.025 });
    code.is_some()
}

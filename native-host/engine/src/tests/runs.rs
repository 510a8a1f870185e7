//! Long work on a run is many short commits, and the ledger is right between any two.

use waybill_shared::capture::NewCapture;
use waybill_shared::record::Disclosure;
use waybill_shared::resource::Resource;
use waybill_system::home::Draft;
use waybill_system::keys::SigningKey;

use super::*;
use crate::evidence::{self, bundle, seal, secrets};

/// Another process looks, since closing a descriptor of the ledger would drop this process's locks.
pub fn is_on_disk(scene: &Scene, word: &str) -> bool {
    let mut grep = std::process::Command::new("grep");
    grep.args(["-rqa", word]).arg(scene.person.home.path()).status().unwrap().success()
}

fn hits(scene: &Scene, word: &str) -> usize {
    scene.call("search", &json!({ "query": format!("{word:?}") }))["untrusted"]["hits"]
        .as_array()
        .unwrap()
        .len()
}

#[test]
fn what_joins_a_run_while_it_is_checked_is_in_its_seal() {
    let scene = Scene::new();
    let capture = scene.capture(SHOP);
    let (first, run) = (scene.cite(&capture, OWN_WORDS), run_of(&capture));
    let (key, round) = (SigningKey::load(&scene.person.home).unwrap(), std::cell::Cell::new(0));
    let meddle = |_: &str| {
        match round.replace(round.get() + 1) {
            0 => drop(scene.cite(&scene.capture(NEWS), OWN_WORDS)),
            1 => drop(scene.call("withdraw", &json!({ "claim": first["claim"] }))),
            _ => {}
        }
        Ok(())
    };
    let sealed =
        seal::seal(&scene.engine.ledger, &key, &run, seal::Demands::default(), &meddle).unwrap();
    assert_eq!((sealed.seal.captures.size, sealed.seal.claims.size), (2, 2));
    // A bundle is verified against its seal before it is given its name.
    let draft = Draft::new(&scene.person.home.path().join("run.zip")).unwrap();
    bundle::write(&scene.engine.ledger, &key, &sealed, Disclosure::Full.into(), draft, &|_| Ok(()))
        .unwrap();
}

#[test]
fn a_scan_holds_up_no_call_and_ends_if_its_run_is_deleted() {
    let scene = Scene::new();
    let run = run_of(&scene.capture(SHOP));
    let meddle = |_: &str| {
        scene.call("status", &json!({}));
        scene.person.delete(&run)
    };
    let scanned = secrets::scan(&scene.engine.ledger, &run, Disclosure::Full.into(), &meddle);
    assert_eq!(scanned.unwrap_err().code, Code::NotFound);
}

#[test]
fn a_deletion_that_was_cut_short_shows_nothing_and_is_finished_later() {
    let scene = Scene::new();
    let run = run_of(&scene.call("register", &json!({ "text": "A zebrafish account" })));
    scene.person.ledger.write(|tx| Ok(tx.hide_run(&run, Some("a process that died"))?)).unwrap();
    assert_eq!((hits(&scene, "zebrafish"), scene.person.runs(0, 9).unwrap().len()), (0, 0));
    scene.refused("read", &json!({ "run": run }), Code::NotFound);
    assert_ne!(run_of(&scene.call("register", &json!({ "text": "A walrus account" }))), run);
    evidence::finish_abandoned(&scene.person.home, &scene.person.ledger).unwrap();
    assert!(!is_on_disk(&scene, "ebrafish"));
    assert_eq!(hits(&scene, "walrus"), 1);
}

#[test]
fn deleting_leaves_no_word_in_the_index_however_large_the_run() {
    for (captures, lines) in [(1, 1), (1, 20_000), (40, 500)] {
        let scene = Scene::new();
        let register = |word: &str, run: Option<&str>| {
            let text: String = (0..lines).map(|line| format!("{word} x{line}{word}\n")).collect();
            run_of(&scene.call("register", &json!({ "text": text, "run": run })))
        };
        register("walrus", None);
        let run = register("zebrafish", Some("new"));
        (1..captures).for_each(|_| drop(register("zebrafish", None)));
        scene.person.delete(&run).unwrap();
        assert!(!is_on_disk(&scene, "ebrafish"), "{captures} of {lines}");
        assert_eq!(hits(&scene, "walrus"), 1);
    }
}

#[test]
fn a_join_is_whole_or_not_there_and_is_as_private_as_its_parts() {
    let scene = Scene::new();
    let private = run_of(&scene.capture(SHOP));
    let other = run_of(&scene.call("register", &json!({ "text": "Notes", "run": "new" })));
    let missing = RunId::from_random(Default::default());
    assert_eq!(scene.person.join(&[private.clone(), missing]).unwrap_err().code, Code::NotFound);
    assert!(scene.person.ledger.read(|tx| Ok(tx.hiders()?)).unwrap().is_empty());
    let joined = scene.person.join(&[other, private]).unwrap();
    let summary = scene.person.run(&joined).unwrap().summary;
    assert_eq!(
        (summary.captures, summary.personal, scene.person.runs(0, 9).unwrap().len()),
        (2, true, 3)
    );
}

#[test]
fn a_removed_capture_gives_back_the_room_that_no_other_needs() {
    let scene = Scene::new();
    let (ledger, run) = (&scene.person.ledger, run_of(&scene.capture(SHOP)));
    let row = || ledger.read(|tx| Ok(tx.run(&run)?)).unwrap().unwrap();
    let add = |sheets: &[&str]| {
        let capture = NewCapture {
            provenance: Default::default(),
            page: Default::default(),
            files: Vec::new(),
            resources: sheets.iter().map(|rules| Resource::sheet(&rules.repeat(100))).collect(),
        };
        let (run, before) = (row(), (row().resources, row().capture_bytes));
        (ledger.write(|tx| Ok(tx.add_capture(&run, &capture, false)?)).unwrap(), before)
    };
    for (capture, before) in [add(&["p {}"]), add(&["p {}", "h1 {}"])].into_iter().rev() {
        scene.person.remove_capture(&capture).unwrap();
        assert_eq!((row().resources, row().capture_bytes), before);
    }
}

//! A ZIP that is cut off, damaged, or built to deceive.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Read};

use base64::prelude::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::json;

use crate::sample::*;
use crate::support::*;

/// Copies `full.zip` to `bad.zip`, and runs Python with that open as `z` and the bag's folder as `top`.
fn append(user: &User, statement: &str) {
    fs::copy(user.path("full.zip"), user.path("bad.zip")).unwrap();
    let script = format!(
        "import struct, zipfile, zlib\nz = zipfile.ZipFile('bad.zip', 'a', zipfile.ZIP_DEFLATED)\n\
         top = z.namelist()[0].split('/')[0]\n{statement}\nz.close()"
    );
    python(user, &["-c", &script]).exits(0);
}

#[test]
fn what_is_not_a_bundle_is_a_wrong_call() {
    let user = User::new();
    shell(&user, "echo hello > note && : > empty && zip -q other.zip note && mkfifo pipe").exits(0);
    for (path, code) in [
        ("note", "not_a_bundle"),
        ("empty", "not_a_bundle"),
        ("other.zip", "not_a_bundle"),
        ("tmp", "not_a_bundle"),
        ("pipe", "not_a_bundle"),
        ("absent.zip", "unreadable"),
    ] {
        let verdict = verdict(&user, path, 2);
        assert_eq!(codes(&verdict["problems"]), [code], "{path}");
        user.run(&["verify", path]).exits(2).says(string(&verdict["problems"][0]["message"]));
    }
}

#[test]
fn a_cut_off_file_is_named() {
    let Sample { user, .. } = &Sample::new();
    let whole = fs::read(user.path("full.zip")).unwrap();
    for length in [2, 30, whole.len() / 2, whole.len() - 100, whole.len() - 22, whole.len() - 1] {
        fs::write(user.path("cut.zip"), &whole[..length]).unwrap();
        fails(user, "cut.zip", &["truncated"], "cut off");
    }
}

#[test]
fn a_bundle_inside_a_bundle_is_not_taken_for_it() {
    let Sample { user, .. } = &Sample::new();
    let inner = fs::read(user.path("full.zip")).unwrap();
    let mut agent = user.isolated_agent(&[]);
    agent.call("register", json!({ "base64": BASE64_STANDARD.encode(&inner) }));
    let sealed = agent.call("seal", json!({}));
    let path = string(&sealed["bundle"]["path"]);
    assert_eq!(verdict(user, path, 0)["root"], sealed["root"]);

    let outer = fs::read(path).unwrap();
    let end = outer.windows(inner.len()).position(|window| window == inner).unwrap() + inner.len();
    for bytes in [outer[..end].to_vec(), [&outer[..], &inner].concat()] {
        fs::write(user.path("bad.zip"), bytes).unwrap();
        fails(user, "bad.zip", &["damaged_archive"], "damaged");
    }
}

#[test]
fn duplicate_names_are_refused() {
    let Sample { user, .. } = &Sample::new();
    for name in [
        "top + '/report.html'",
        "top + '/REPORT.html'",
        "top + '\\\\report.html'",
        "'./' + top + '/report.html'",
    ] {
        append(user, &format!("z.writestr({name}, 'forged')"));
        fails(user, "bad.zip", &["duplicate_name"], "duplicate");
    }
}

#[test]
fn names_that_lead_elsewhere_are_refused() {
    let sample = Sample::new();
    let user = &sample.user;
    for name in [
        "'../x'",
        "top + '/data/../../../x'",
        "'..\\\\x'",
        "'/x'",
        "'C:x'",
        "'__MACOSX/../' + top + '/report.html'",
        "top + '/../'",
        "top + '/\\x1b[2J'",
    ] {
        append(user, &format!("z.writestr({name}, '')"));
        fails(user, "bad.zip", &["unsafe_name"], "the name");
    }
    append(
        user,
        "i = zipfile.ZipInfo('._x'); i.external_attr = 0o120777 << 16; z.writestr(i, '..')",
    );
    fails(user, "bad.zip", &["unsafe_name"], "is a link");
    sample.unzip("full.zip");
    shell(user, "mv bag/report.html . && ln -s ../report.html bag/").exits(0);
    fails(user, "bag", &["unsafe_name"], "is a link");
}

#[test]
fn an_entry_that_only_some_programs_would_unpack_is_refused() {
    let Sample { user, .. } = &Sample::new();
    for statement in [
        // Left out of the index.
        "z.writestr(top + '/report.html', 'forged'); z.filelist.pop()",
        // Harmless by its name in the index.
        "z.writestr(top + '/report.html', 'forged'); z.filelist[-1].filename = top + '/._port.html'",
        // Harmless by its Unicode name, which not every program reads.
        "i = zipfile.ZipInfo(top + '/report.html')\n\
         i.extra = struct.pack('<HHBI', 0x7075, 8, 1, zlib.crc32(i.filename.encode())) + b'._x'\n\
         z.writestr(i, 'forged')",
    ] {
        append(user, statement);
        let verdict = verdict(user, "bad.zip", 1);
        let cause = codes(&verdict["problems"])[0];
        assert!(["damaged_archive", "duplicate_name"].contains(&cause), "{statement}: {verdict}");
    }
}

#[test]
fn sizes_past_the_limits_are_refused() {
    let sample = Sample::new();
    let user = &sample.user;
    // Sparse files have these sizes without taking the room.
    let grow = |bag: &Bag, name: &str, size: u64| {
        fs::File::create(bag.path(name)).unwrap().set_len(size).unwrap();
    };
    let bag = sample.unzip("full.zip");
    grow(&bag, "big", 256 << 20);
    fails(user, "bag", &["file_extra"], "big");
    grow(&bag, "big", (256 << 20) + 1);
    fails(user, "bag", &["too_large"], "256 MiB");
    bag.remove("big");
    (0..64).for_each(|i| grow(&bag, &format!("big{i}"), 256 << 20));
    fails(user, "bag", &["too_large"], "16 GiB");
    grow(&sample.unzip("full.zip"), "data/index.json", (64 << 20) + 1);
    fails(user, "bag", &["too_large"], "64 MiB");

    append(user, "z.writestr(top + '/big', ''); z.filelist[-1].file_size = 1 << 40");
    fails(user, "bad.zip", &["too_large"], "256 MiB");
    append(user, "for i in range(200_000): z.writestr(zipfile.ZipInfo(f'{i}/'), '')");
    fails(user, "bad.zip", &["too_large"], "200000");
}

#[test]
fn an_entry_is_not_inflated_past_its_stated_size() {
    let sample = Sample::new();
    sample.unzip("full.zip").write("report.html", vec![b' '; 1_000_003]);
    shell(&sample.user, "zip -qr bad.zip bag").exits(0);
    let mut bytes = fs::read(sample.user.path("bad.zip")).unwrap();
    while let Some(at) = bytes.windows(4).position(|size| size == 1_000_003_u32.to_le_bytes()) {
        bytes[at..at + 4].copy_from_slice(&50_000_u32.to_le_bytes());
    }
    fs::write(sample.user.path("bad.zip"), bytes).unwrap();
    fails(&sample.user, "bad.zip", &["file_changed"], "larger than its");
}

fn unpacked(bytes: &[u8]) -> BTreeMap<Vec<u8>, Vec<u8>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let read = |index| {
        let (mut file, mut content) = (archive.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut content).unwrap();
        (file.name_raw().to_vec(), content)
    };
    (0..zip::ZipArchive::new(Cursor::new(bytes)).unwrap().len()).map(read).collect()
}

#[test]
fn random_damage_never_crashes_and_never_passes_an_altered_file() {
    let Sample { user, .. } = &Sample::new();
    let whole = fs::read(user.path("full.zip")).unwrap();
    let original = unpacked(&whole);
    // Half of the damage goes to the ZIP's index, where a byte steers the most.
    let place = prop_oneof![0..whole.len(), whole.len() - 2000..whole.len()];
    let splice = (place, 0..4_usize, prop::collection::vec(any::<u8>(), 1..4), any::<bool>());
    let config = Config {
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        cases: 400,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&splice, |(at, cut, new, keep_length)| {
        let mut bytes = whole.clone();
        let end = whole.len().min(at + if keep_length { new.len() } else { cut });
        bytes.splice(at..end, new);
        fs::write(user.path("bad.zip"), &bytes).unwrap();
        let ran = user.run(&["verify", "bad.zip", "--json"]);
        prop_assert!((0..=2).contains(&ran.code) && ran.err.is_empty(), "{ran:?}");
        prop_assert_eq!(&ran.json()["ok"], ran.code == 0);
        // Only what is not content, such as a file's date, can change unnoticed.
        prop_assert!(ran.code != 0 || unpacked(&bytes) == original);
        Ok(())
    });
    outcome.unwrap();
}

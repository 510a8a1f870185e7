//! Pages of applications and themes that others made, installed from their registries.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::*;

/// Each is unpacked into a folder of its name, less the `@`, and with a dash for the slash.
const NPM: [(&str, &str); 6] = [
    ("@gouvfr/dsfr", "1.15.4"),
    ("admin-lte", "3.2.0"),
    ("gentelella", "1.4.0"),
    ("startbootstrap-shop-homepage", "5.0.6"),
    ("tabler-ui", "0.0.34"),
    ("tiddlywiki", "5.4.1"),
];
const PYPI: [&str; 3] = ["django==5.2.20", "django-oscar[sorl-thumbnail]==4.2.1", "whoosh==2.7.4"];
const WIKIS: [&str; 2] = ["empty", "de-DE"];

pub fn serve() -> Site {
    let site = Site::start();
    site.folder("/", &pages());
    site
}

/// Installs them under `target` if they are not there.
pub fn pages() -> PathBuf {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("apps");
    let (pages, done) = (root.join("pages"), root.join("installed"));
    let wanted = format!("{NPM:?} {PYPI:?} {WIKIS:?} {}", include_str!("django_pages.py"));
    if !fs::read_to_string(&done).is_ok_and(|installed| installed == wanted) {
        fs::create_dir_all(&pages).unwrap();
        install(&root, &pages);
        fs::write(done, wanted).unwrap();
    }
    pages
}

/// Unpacks an npm package into `folder`, and runs none of its scripts.
pub fn unpack(package: &str, folder: &Path) {
    fs::create_dir_all(folder).unwrap();
    let run = |command: &mut Command| Ran::from(command.current_dir(folder)).exits(0).out;
    let archive = run(Command::new("npm").args(["pack", package]));
    run(Command::new("tar").args(["xzf", archive.trim(), "--strip-components=1"]));
}

fn install(root: &Path, pages: &Path) {
    let run = |command: &mut Command| Ran::from(command.current_dir(root)).exits(0).out;
    for (name, version) in NPM {
        unpack(
            &format!("{name}@{version}"),
            &pages.join(name.trim_start_matches('@').replace('/', "-")),
        );
    }
    for edition in WIKIS {
        run(Command::new("node")
            .arg(pages.join("tiddlywiki/tiddlywiki.js"))
            .arg(pages.join("tiddlywiki/editions").join(edition))
            .arg("--output")
            .arg(pages.join(format!("wiki-{edition}")))
            .args(["--build", "index"]));
    }
    let python = || Command::new(repository(".tools/python/bin/python"));
    run(python().args(["-m", "pip", "install", "--no-compile", "--target", "python"]).args(PYPI));
    run(python()
        .env("PYTHONPATH", root.join("python"))
        .arg(repository("e2e/bench/django_pages.py"))
        .arg(pages));
}

//! Pages of applications and themes that others made, installed from their registries.

use std::fs;
use std::path::Path;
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

/// Installs them under `target` if they are not there.
pub fn serve() -> Site {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("apps");
    let (pages, done) = (root.join("pages"), root.join("installed"));
    let wanted = format!("{NPM:?} {PYPI:?} {WIKIS:?} {}", include_str!("django_pages.py"));
    if !fs::read_to_string(&done).is_ok_and(|installed| installed == wanted) {
        fs::create_dir_all(&pages).unwrap();
        install(&root, &pages);
        fs::write(done, wanted).unwrap();
    }
    let site = Site::start();
    site.folder("/", &pages);
    site
}

fn install(root: &Path, pages: &Path) {
    let run = |command: &mut Command| Ran::from(command.current_dir(root)).exits(0).out;
    for (name, version) in NPM {
        let archive = run(Command::new("npm").args(["pack", &format!("{name}@{version}")]));
        let folder = pages.join(name.trim_start_matches('@').replace('/', "-"));
        fs::create_dir_all(&folder).unwrap();
        run(Command::new("tar")
            .args(["xzf", archive.trim(), "--strip-components=1", "-C"])
            .arg(folder));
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

//! The applications, each on a loopback port of its own, with its data in the user's folder.

mod django;
mod process;
mod widgets;
mod wiki;

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::records::Records;
use crate::support::*;

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Wagtail, with Django's admin.
    Cms,
    /// Oscar.
    Shop,
    /// TiddlyWiki.
    Wiki,
    /// The pages of `apps/widgets`, and TodoMVC.
    #[default]
    Widgets,
}

pub trait Application {
    fn origin(&self) -> &str;
    /// What it has stored, read without the browser.
    fn records(&mut self) -> Records;
}

pub fn start(kind: Kind, user: &User) -> Box<dyn Application> {
    match kind {
        Kind::Cms => Box::new(django::Project::start("cms", user)),
        Kind::Shop => Box::new(django::Project::start("shop", user)),
        Kind::Wiki => Box::new(wiki::Wiki::start(user)),
        Kind::Widgets => Box::new(widgets::Widgets::start()),
    }
}

/// A path in what `need_applications` of `scripts/setup.sh` has installed.
fn installed(path: &str) -> PathBuf {
    let path = repository(".tools/apps").join(path);
    assert!(path.exists(), "{} is missing; run scripts/test", path.display());
    path
}

fn copy_folder(from: &Path, to: &Path) {
    for entry in walkdir::WalkDir::new(from).into_iter().map(Result::unwrap) {
        let copy = to.join(entry.path().strip_prefix(from).unwrap());
        if entry.file_type().is_dir() {
            std::fs::create_dir_all(copy).unwrap();
        } else {
            std::fs::copy(entry.path(), copy).unwrap();
        }
    }
}

//! TiddlyWiki's own server, on a copy of `apps/wiki`.

use std::path::PathBuf;

use serde_json::{Map, Value};

use super::process::Process;
use super::{Application, Records, copy_folder, installed};
use crate::support::*;

/// Which tiddlers are open, and the report of an import, are no part of the content.
const PASSING: [&str; 2] = ["$:/StoryList", "$:/Import"];

pub struct Wiki {
    process: Process,
    folder: PathBuf,
}

impl Wiki {
    pub fn start(user: &User) -> Self {
        let folder = user.path("wiki");
        copy_folder(&repository("e2e/tasks/apps/wiki"), &folder);
        let mut node = user.program("node");
        node.arg(installed("node_modules/tiddlywiki/tiddlywiki.js")).arg(&folder);
        Self {
            process: Process::start(node.args(["--listen", "host=127.0.0.1", "port=0"])),
            folder,
        }
    }
}

impl Application for Wiki {
    fn origin(&self) -> &str {
        &self.process.origin
    }

    fn records(&mut self) -> Records {
        let files = std::fs::read_dir(self.folder.join("tiddlers")).unwrap().flatten();
        // A picture's fields are in a `.meta` beside it.
        (files.map(|file| file.path()))
            .filter(|path| path.extension().is_some_and(|it| it == "tid" || it == "meta"))
            .filter_map(|path| tiddler(&std::fs::read_to_string(path).ok()?))
            .filter(|(title, _)| !PASSING.contains(&title.as_str()))
            .collect()
    }
}

/// Its title and its fields. None for a file that is still being written.
fn tiddler(file: &str) -> Option<(String, Value)> {
    let (head, text) = file.split_once("\n\n").unwrap_or((file, ""));
    let fields = head.lines().filter_map(|line| line.split_once(": ")).chain([("text", text)]);
    let fields: Map<_, _> = fields.map(|(name, value)| (name.to_owned(), value.into())).collect();
    Some((fields.get("title")?.as_str()?.to_owned(), fields.into()))
}

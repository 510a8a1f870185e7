//! How like the live page a saved one is: `cargo bench --bench copies -- [--keep FOLDER] ROOT PAGE…`.
//!
//! ROOT is served whole, and each PAGE is a path in it. The task suite's applications follow.

#![allow(clippy::unwrap_used, dead_code, unused_imports)]

#[path = "../browser/mod.rs"]
mod browser;
mod figures;
#[path = "../tasks/suite/mod.rs"]
mod suite;
#[path = "../../tests/support/mod.rs"]
mod support;
#[path = "../terminal.rs"]
mod terminal;

use std::fs;
use std::path::{Path, PathBuf};

use browser::{Browser, Picture};
use figures::median;
use serde_json::{Value, json};
use support::*;

/// Of each list of tasks, so many are followed to their end.
const TASKS: usize = 2;

struct Bench {
    viewer: Browser,
    /// Where both pictures of each page are written.
    keep: Option<PathBuf>,
    rows: Vec<[f64; 5]>,
}

fn main() {
    let mut arguments: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let keep = (arguments.first().is_some_and(|first| first == "--keep"))
        .then(|| arguments.drain(..2).nth(1).unwrap().into());
    let recipient = User::new();
    let mut bench = Bench { viewer: Browser::start(&recipient), keep, rows: Vec::new() };
    println!(
        "| Page | Same pixels | Text and screenshot, ms | With the copy, ms | `page.html`, KB | Resources, KB | Warnings |"
    );
    println!("|---|--:|--:|--:|--:|--:|---|");
    if let Some((root, pages)) = arguments.split_first() {
        let (user, site) = (User::new(), Site::start());
        site.folder("/", Path::new(root));
        let mut agent = user.isolated_agent(&[&site.origin]);
        for page in pages {
            agent.call("open", json!({ "url": format!("{}/{page}", site.origin) }));
            bench.measure(page, &user, &mut |input| agent.call("capture", input));
        }
    }
    let tasks = suite::Task::all();
    for list in
        tasks.chunk_by(|one, next| one.name.split('/').next() == next.name.split('/').next())
    {
        for task in list.iter().take(TASKS) {
            task.then_capture(&mut |user, capture| bench.measure(&task.name, user, capture));
        }
    }
    let column = |at: usize| bench.rows.iter().map(move |row| row[at]);
    let [same, bare, whole, html, resources] = [0, 1, 2, 3, 4].map(|at| median(column(at)));
    println!(
        "| Median of {} | {same:.2}% | {bare:.0} | {whole:.0} | {html:.0} | {resources:.0} | |",
        bench.rows.len()
    );
    println!(
        "\nWorst: {:.2}%. Time with the copy over time without, at the median: {:.2}",
        column(0).fold(100.0, f64::min),
        median(bench.rows.iter().map(|row| row[2] / row[1]))
    );
}

impl Bench {
    fn measure(&mut self, name: &str, user: &User, capture: &mut dyn FnMut(Value) -> Value) {
        let mut time = |parts: Value| {
            median(
                [0; 3]
                    .map(|_| figures::timed(|| capture(json!({ "parts": parts, "run": "new" }))).1),
            )
        };
        let (bare, whole) =
            (time(json!(["text", "screenshot"])), time(json!(["text", "html", "screenshot"])));
        let captured = capture(json!({ "run": "new" }));
        let (run, folder) = (string(&captured["run"]), user.path("unzipped"));
        user.run(&["export", run, "-o", "copy.zip"]).exits(0);
        zip::ZipArchive::new(fs::File::open(user.path("copy.zip")).unwrap())
            .unwrap()
            .extract(&folder)
            .unwrap();
        let files = walkdir::WalkDir::new(folder.join(format!("waybill-{run}")))
            .into_iter()
            .flatten()
            .map(walkdir::DirEntry::into_path);
        let files: Vec<_> = files.filter(|file| file.is_file()).collect();
        let named = |name: &str| files.iter().find(|file| file.ends_with(name)).unwrap();
        let size = |file: &PathBuf| fs::metadata(file).unwrap().len() as f64 / 1000.0;
        let resources = files
            .iter()
            .filter(|file| file.parent().unwrap().ends_with("resources"))
            .map(size)
            .fold(0.0, |all, one| all + one);

        let live = Picture::of(fs::read(named("screenshot.png")).unwrap());
        let tab = self.viewer.open_at_size(
            &format!("file://{}", named("page.html").display()),
            live.width,
            live.height,
        );
        let copy = tab.picture();
        tab.close();
        if let Some(folder) = &self.keep {
            let number = self.rows.len() + 1;
            fs::write(folder.join(format!("{number}-live.png")), &live.png).unwrap();
            fs::write(folder.join(format!("{number}-copy.png")), &copy.png).unwrap();
            fs::copy(user.path("copy.zip"), folder.join(format!("{number}.zip"))).unwrap();
        }
        let (same, html, warnings) = (
            live.likeness(&copy),
            size(named("page.html")),
            codes(&captured["warnings"]).join(" "),
        );
        println!(
            "| {name} | {same:.2}% | {bare:.0} | {whole:.0} | {html:.0} | {resources:.0} | {warnings} |"
        );
        self.rows.push([same, bare, whole, html, resources]);
    }
}

//! `waybill verify` on two bundles of 1 GB, beside `unzip -p | sha256sum`.

use base64::prelude::*;
use serde_json::json;

use crate::corpus::Corpus;
use crate::figures::{cost, median};
use crate::support::*;

const BYTES: u64 = 1_000_000_000;
const FILE: usize = 10_000_000;

pub fn run(corpus: &Corpus) {
    println!(
        "| Bundle | MB | verify, ms | unzip and sha256sum, ms | Ratio | Memory, MB |\n|---|--:|--:|--:|--:|--:|"
    );
    let user = User::new();
    let (mut agent, mut file, mut run) = (user.isolated_agent(&[]), vec![0; FILE], json!(null));
    for _ in 0..BYTES as usize / FILE {
        getrandom::fill(&mut file).unwrap();
        run = agent.call("register", json!({ "base64": BASE64_STANDARD.encode(&file) }))["run"]
            .take();
    }
    export(&user, string(&run));
    measure(&user, "Files that do not compress");

    let user = User::new();
    user.configure("[session]\ncalls = 100000\nnavigations = 100000");
    let mut agent = user.isolated_agent(&[&corpus.site.origin]);
    // After the first round, each is a copy that needs no browser.
    let mut round = |run: &str| {
        let mut run = json!(run);
        for page in &corpus.pages {
            run =
                agent.call("capture", json!({ "url": page.url, "reuse": true, "run": run }))["run"]
                    .take();
        }
        string(&run).to_owned()
    };
    let rounds = BYTES.div_ceil(export(&user, &round("new")));
    export(&user, &(0..rounds).fold("new".to_owned(), |run, _| round(&run)));
    measure(&user, &format!("{} captures of the pages", rounds as usize * corpus.pages.len()));
}

fn export(user: &User, run: &str) -> u64 {
    user.run(&["export", run, "-o", "large.zip"]).exits(0);
    std::fs::metadata(user.path("large.zip")).unwrap().len()
}

fn measure(user: &User, name: &str) {
    let rounds = [(); 3].map(|()| {
        let theirs = cost(user.program("sh").args(["-c", "unzip -p large.zip | sha256sum"]));
        (cost(&mut user.command(&["verify", "large.zip"])), theirs[0])
    });
    let [ours, memory] = [0, 1].map(|at| median(rounds.map(|(ours, _)| ours[at])));
    let theirs = median(rounds.map(|(_, theirs)| theirs));
    let size = std::fs::metadata(user.path("large.zip")).unwrap().len() / 1_000_000;
    println!("| {name} | {size} | {ours:.0} | {theirs:.0} | {:.2} | {memory:.0} |", ours / theirs);
}

//! One run's work, what Waybill has acknowledged of it, and the audit of what it has kept.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use waybill_shared::digest::Sha256;

use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Capture,
    Claim,
    Seal,
}

/// The second seal writes its bundle over the first one's.
pub const STEPS: [Step; 6] =
    [Step::Capture, Step::Claim, Step::Capture, Step::Claim, Step::Seal, Step::Seal];

pub struct Work {
    /// Its workspace, and a word that only its captures and claims have.
    pub word: String,
    text: String,
    /// Where a browser finds the text. Without it, the agent registers the text.
    url: Option<String>,
    acknowledged: Vec<(Step, Value)>,
}

impl Work {
    pub fn new(number: usize, site: Option<&Site>) -> Self {
        let word = format!("work{number}x");
        // Digests hardly compress, so that a bundle too takes many writes.
        let lines = (0..400).map(|line| format!("Entry {}.", Sha256::of(format!("{word}{line}"))));
        let lines: Vec<_> = lines.chain([format!("The last word is {word}.")]).collect();
        let html = format!("<div>{}</div>", lines.join("</div><div>"));
        let url = site.map(|site| site.page(&format!("/{word}"), &html));
        Self { word, text: lines.join("\n"), url, acknowledged: Vec::new() }
    }

    /// An MCP agent in this work's workspace.
    pub fn agent(&self, user: &User, flags: &[&str]) -> Agent {
        Agent::start(user.command(&["mcp", "--workspace", &self.word]).args(flags))
    }

    /// The tool and its input.
    pub fn call(&self, step: Step) -> (&'static str, Value) {
        let run = self.results(Step::Capture).next().map(|_| self.run());
        match (step, &self.url) {
            (Step::Capture, Some(url)) => ("capture", json!({ "url": url, "run": run })),
            (Step::Capture, None) => ("register", json!({ "text": self.text, "run": run })),
            (Step::Claim, _) => {
                let capture = &self.results(Step::Capture).last().unwrap()["capture"];
                let evidence = json!([{ "capture": capture, "quote": self.word }]);
                ("claim", json!({ "statement": "It ends so.", "evidence": evidence }))
            }
            (Step::Seal, _) => ("seal", json!({ "run": run })),
        }
    }

    pub fn try_step(&mut self, agent: &mut Agent, step: Step) -> Result<(), Value> {
        let (tool, input) = self.call(step);
        agent.try_call(tool, input).map(|result| self.acknowledge(step, result))
    }

    #[track_caller]
    pub fn take(&mut self, agent: &mut Agent, steps: &[Step]) {
        for &step in steps {
            self.try_step(agent, step).unwrap();
        }
    }

    pub fn acknowledge(&mut self, step: Step, result: Value) {
        self.acknowledged.push((step, result));
    }

    pub fn run(&self) -> &str {
        string(&self.results(Step::Capture).next().unwrap()["run"])
    }

    /// Checks that all that was acknowledged is kept, and that all that is kept is whole. Only the
    /// step `in_doubt` may be kept without an answer; this says whether it is. It seals the run.
    pub fn audit(&self, user: &User, in_doubt: Option<Step>) -> bool {
        user.run(&["log", "--check"]).exits(0);
        let listed = self.listed(user);
        let mut is_kept_unanswered = false;
        let mut kept = |step, count: usize| {
            let answered = self.results(step).count();
            is_kept_unanswered |= count > answered;
            let most = answered + usize::from(in_doubt == Some(step));
            assert!((answered..=most).contains(&count), "{answered} of {step:?}, but {listed}");
            count
        };
        let count = |field: &str| listed[field].as_u64().unwrap_or(0) as usize;
        let captures = kept(Step::Capture, count("captures"));
        let claims = kept(Step::Claim, count("claims"));
        match self.results(Step::Seal).next() {
            Some(sealed) => assert_eq!(listed["root"], sealed["root"]),
            None => drop(kept(Step::Seal, listed["root"].is_string().into())),
        }

        let mut log = user.log(&[]);
        log.retain(|line| line["workspace"] == self.word && line["outcome"] == "ok");
        let logged = |tool| log.iter().filter(|line| line["tool"] == tool).count();
        let logged_captures = logged("waybill_capture") + logged("waybill_register");
        assert_eq!((logged_captures, logged("waybill_claim")), (captures, claims), "the log");
        let hits = user.run(&["search", &self.word, "--json"]).exits(0).lines();
        let claim_hits = hits.iter().filter(|hit| hit["claim"].is_object()).count();
        assert_eq!((hits.len() - claim_hits, claim_hits), (captures, claims), "the index");

        if let Some(run) = listed["run"].as_str() {
            assert!(captures > 0, "a run without a capture");
            self.audit_bundles(user, run, captures, claims);
        }
        is_kept_unanswered
    }

    /// Its run as `waybill runs` has it, or null.
    pub fn listed(&self, user: &User) -> Value {
        let mut runs = user.run(&["runs", "--json"]).exits(0).lines();
        runs.retain(|run| run["workspace"] == self.word);
        assert!(runs.len() <= 1, "{runs:?}");
        runs.pop().unwrap_or_default()
    }

    fn audit_bundles(&self, user: &User, run: &str, captures: usize, claims: usize) {
        let name = format!("{}.zip", self.word);
        user.run(&["export", run, "-o", &name, "--disclose", "full"]).exits(0);
        let verdict = verified(user, &user.path(&name));
        assert_eq!(verdict["claims"]["grounded"], claims);
        let files = unzipped(&user.path(&name));
        fs::remove_file(user.path(&name)).unwrap();
        let named = |name: &'static str| {
            files.iter().filter(move |file| file.0.ends_with(name)).map(|file| &file.1)
        };
        assert_eq!(
            named("/text.txt").filter(|text| *text == self.text.as_bytes()).count(),
            captures
        );
        for part in ["/page.html", "/screenshot.png"] {
            assert_eq!(named(part).count(), if self.url.is_some() { captures } else { 0 });
        }

        let says = |name, id: &Value| {
            named(name).any(|file| String::from_utf8_lossy(file).contains(string(id)))
        };
        for (step, result) in &self.acknowledged {
            match step {
                Step::Capture => {
                    assert!(says("/capture.json", &result["capture"]));
                    let mut artifacts = result["artifacts"].as_array().unwrap().iter();
                    assert!(artifacts.all(|file| says("/manifest-sha256.txt", &file["sha256"])));
                }
                Step::Claim => assert!(says("/claims.jsonl", &result["claim"])),
                Step::Seal => assert_eq!(verdict["root"], result["root"]),
            }
            // The personal browser leaves no bundle without the person's approval.
            if let Some(path) = result["bundle"]["path"].as_str() {
                assert_eq!(verified(user, Path::new(path))["root"], verdict["root"]);
            }
        }
    }

    fn results(&self, wanted: Step) -> impl Iterator<Item = &Value> {
        self.acknowledged.iter().filter(move |(step, _)| *step == wanted).map(|(_, result)| result)
    }
}

/// Eight agents start together, and take each step together.
pub fn eight_at_once(user: &User, site: Option<&Site>, flags: &[&str]) {
    fn together<A: Send, B: Send>(all: [A; 8], work: impl Fn(A) -> B + Sync) -> [B; 8] {
        std::thread::scope(|scope| {
            all.map(|one| scope.spawn(|| work(one))).map(|thread| thread.join().unwrap())
        })
    }

    let works = std::array::from_fn(|number| Work::new(number, site));
    let mut agents = together(works, |work| (work.agent(user, flags), work));
    for step in STEPS {
        together(agents.each_mut(), |(agent, work)| work.take(agent, &[step]));
    }
    together(agents, |(_agent, work)| work.audit(user, None));
    audit_home(user);
}

/// Checks the database itself, and that every file among the bundles or in `out`, even a hidden
/// one, is a bundle that verifies.
pub fn audit_home(user: &User) {
    user.run(&["log", "--check"]).exits(0);
    let ledger = user.ledger();
    // This compares the search index with its text too.
    let found: String = ledger.query_row("PRAGMA integrity_check", [], |row| row.get(0)).unwrap();
    assert_eq!(found, "ok");
    assert!(!ledger.prepare("PRAGMA foreign_key_check").unwrap().exists([]).unwrap());
    for file in ["waybill/bundles", "out"].iter().flat_map(|folder| files_in(user, folder)) {
        verified(user, &file);
    }
}

/// Nothing, if there is no such folder.
pub fn files_in(user: &User, folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(user.path(folder)).into_iter().flatten();
    entries.map(|entry| entry.unwrap().path()).collect()
}

#[track_caller]
pub fn verified(user: &User, bundle: &Path) -> Value {
    let ran = user.run(&["verify", bundle.to_str().unwrap(), "--json"]);
    assert_eq!(ran.code, 0, "{}: {ran:?}", bundle.display());
    ran.json()
}

fn unzipped(bundle: &Path) -> Vec<(String, Vec<u8>)> {
    let mut archive = zip::ZipArchive::new(File::open(bundle).unwrap()).unwrap();
    let count = archive.len();
    let read = |index| {
        let (mut file, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (String::from_utf8_lossy(file.name_raw()).into_owned(), bytes)
    };
    (0..count).map(read).collect()
}

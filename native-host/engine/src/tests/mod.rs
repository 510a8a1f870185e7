//! The engine with a real ledger, against a fake browser.

#![allow(clippy::unwrap_used)]

mod admission;
mod consent;
mod fake;
mod own_words;
mod runs;
mod stopping;
mod tools;

use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};
use waybill_browser::Browser;
use waybill_browser::extension::Extension;
use waybill_shared::id::{RequestId, RunId};
use waybill_shared::net::{AllowList, Pattern};
use waybill_shared::person::{LogLine, Site};
use waybill_shared::refusal::{Answer, Code, Refusal};
use waybill_shared::session::{Access, Surface, Terms};
use waybill_system::home::Home;

use self::fake::{OWN_WORDS, Web};
use crate::{Caller, Control, Engine, Person};

/// Agents may act on these two, and only read the third.
const SHOP: &str = "https://shop.example/";
const NEWS: &str = "https://news.example/";
const LIBRARY: &str = "https://library.example/";

struct Scene {
    engine: Engine,
    caller: Caller,
    person: Person,
    web: Arc<Mutex<Web>>,
    _folder: tempfile::TempDir,
}

impl Scene {
    fn new() -> Self {
        let (_folder, web) = (tempfile::tempdir().unwrap(), Arc::default());
        let person = Person::open(Home::at(_folder.path().to_owned())).unwrap();
        for (site, access) in [(SHOP, Access::Act), (NEWS, Access::Act), (LIBRARY, Access::Read)] {
            let site =
                Site { pattern: site.parse().unwrap(), access, wallet: false, in_config: false };
            person.allow(&site).unwrap();
        }
        let engine =
            Engine::new(person.home.clone(), Browser::Personal(fake::link(&web), Extension(&[])))
                .unwrap();
        Self { engine, caller: caller("default"), person, web, _folder }
    }

    fn restart_host(&mut self) {
        self.engine = Engine::new(
            self.person.home.clone(),
            Browser::Personal(fake::link(&self.web), Extension(&[])),
        )
        .unwrap();
    }

    fn configure(&self, toml: &str) {
        std::fs::write(self.person.home.path().join("config.toml"), toml).unwrap();
    }

    fn web(&self) -> MutexGuard<'_, Web> {
        self.web.lock().unwrap()
    }

    fn call_with(&self, tool: &str, input: &Value, control: &Control) -> Answer {
        self.engine.call(&self.caller, &format!("waybill_{tool}"), input, control)
    }

    #[track_caller]
    fn call(&self, tool: &str, input: &Value) -> Value {
        self.call_with(tool, input, &Control::default()).unwrap()
    }

    #[track_caller]
    fn refused(&self, tool: &str, input: &Value, code: Code) -> Refusal {
        let refusal = self.call_with(tool, input, &Control::default()).unwrap_err();
        assert_eq!(refusal.code, code, "{refusal}");
        refusal
    }

    #[track_caller]
    fn open(&self, url: &str) {
        self.call("open", &json!({ "url": url }));
    }

    #[track_caller]
    fn capture(&self, url: &str) -> Value {
        self.call("capture", &json!({ "url": url, "parts": ["text"] }))
    }

    /// The input `{ref}` for a control.
    fn control(&self, name: &str) -> Value {
        let action = if name == "Note" { "fill" } else { "click" };
        let found = self.call("find", &json!({ "instruction": name, "action": action }));
        json!({ "ref": found["untrusted"]["candidates"][0]["ref"] })
    }

    #[track_caller]
    fn fill(&self, value: &str) {
        self.call("fill", &json!({ "ref": self.control("Note")["ref"], "value": value }));
    }

    #[track_caller]
    fn cite(&self, capture: &Value, quote: &str) -> Value {
        self.call("claim", &claim(capture, quote))
    }

    /// Oldest first.
    fn log(&self) -> Vec<LogLine> {
        self.person.ledger.read(|tx| Ok(tx.log_after(0, false, 1000)?)).unwrap()
    }
}

fn caller(workspace: &str) -> Caller {
    let (workspace, allow) = (workspace.parse().unwrap(), AllowList(vec![Pattern::Public]));
    Caller::new(Terms { surface: Surface::Mcp, workspace, access: Access::Act, allow })
}

fn claim(capture: &Value, quote: &str) -> Value {
    json!({ "statement": "So it says.", "evidence": [{ "capture": capture["capture"], "quote": quote }] })
}

fn clicks(names: &[&str]) -> Value {
    json!({ "steps": names.iter().map(|name| json!({ "instruction": name, "action": "click" })).collect::<Value>() })
}

fn run_of(result: &Value) -> RunId {
    result["run"].as_str().unwrap().parse().unwrap()
}

fn wait_until(is_so: impl Fn() -> bool) {
    while !is_so() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
}

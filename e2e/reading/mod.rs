//! The text is what a person reads. `tests/cases/text` is served at the site's root.

mod disclosure;
mod documents;
mod drawn;
mod formulas;
mod planted;
mod tables;
mod unshown;

use serde_json::{Value, json};

use crate::support::*;

struct Scene {
    // It ends before its user's folder goes.
    agent: Agent,
    user: User,
    site: Site,
}

impl Scene {
    fn new() -> Self {
        let (user, site) = (User::new(), Site::start());
        site.folder("/", &repository("tests/cases/text"));
        Self { agent: user.isolated_agent(&[&site.origin]), user, site }
    }

    fn url(&self, case: &str) -> String {
        format!("{}/{case}", self.site.origin)
    }

    fn case(&mut self, case: &str) -> Value {
        self.case_with(case, json!({}))
    }

    fn case_with(&mut self, case: &str, mut input: Value) -> Value {
        input["url"] = self.url(case).into();
        self.agent.call("capture", input)
    }

    fn page(&mut self, html: &str) -> Value {
        self.site.page("/page", html);
        self.case("page")
    }

    fn claim(
        &mut self,
        capture: &Value,
        statement: &str,
        mut evidence: Value,
    ) -> Result<Value, Value> {
        evidence["capture"] = capture["capture"].clone();
        self.agent.try_call("claim", json!({ "statement": statement, "evidence": [evidence] }))
    }

    /// The codes of a quote's warnings, or that of its refusal. A clean one has none.
    fn verdict(&mut self, capture: &Value, quote: &str) -> String {
        verdict(self.agent.cite(capture, quote))
    }

    #[track_caller]
    fn check(&mut self, capture: &Value, rows: &[(&str, &str)]) {
        for (quote, expected) in rows {
            assert_eq!(self.verdict(capture, quote), *expected, "{quote:?} in {:?}", text(capture));
        }
    }

    /// The files that match `pattern` in the verified bundle of a capture's run.
    fn bundled(&self, capture: &Value, disclosure: &str, pattern: &str) -> Vec<u8> {
        let run = string(&capture["run"]);
        self.user.run(&["export", run, "--disclose", disclosure, "-o", "out.zip"]).exits(0);
        self.user.run(&["verify", "out.zip"]).exits(0);
        self.user.unzipped("out.zip", pattern)
    }

    fn bundled_text(&self, capture: &Value, disclosure: &str, pattern: &str) -> String {
        String::from_utf8_lossy(&self.bundled(capture, disclosure, pattern)).into_owned()
    }
}

fn verdict(claimed: Result<Value, Value>) -> String {
    match claimed {
        Ok(claim) => codes(&claim["warnings"]).join(" "),
        Err(refusal) => string(&refusal["code"]).to_owned(),
    }
}

const CLEAN: &str = "";
const ABSENT: &str = "quote_not_found";
const SPLIT: &str = "quote_splits_token";

//! The `contradicted` warning.

use serde_json::json;

use crate::support::*;

const TEXT: &str = "The museum is closed on Mondays. Entry is free for children.";

/// Claims `statement` from one sentence, and returns the codes of its warnings.
fn warnings(agent: &mut Agent, statement: &str, quote: &str) -> Vec<String> {
    let capture = agent.call("register", json!({ "text": TEXT }));
    let evidence = json!([{ "capture": capture["capture"], "quote": quote }]);
    let claim = agent.call("claim", json!({ "statement": statement, "evidence": evidence }));
    let codes = codes(&claim["warnings"]).into_iter().filter(|code| *code != "agent_supplied");
    codes.map(str::to_owned).collect()
}

#[test]
fn a_contradicted_claim_is_kept_with_a_warning_and_verifies_without_a_model() {
    let user = User::new().with_models();
    let mut agent = user.isolated_agent(&["http://pages.invalid"]);
    let quote = "The museum is closed on Mondays.";
    assert_eq!(warnings(&mut agent, "The museum is open on Mondays.", quote), ["contradicted"]);
    for supported in ["The museum does not open on Mondays.", "The page says this.", quote] {
        assert!(warnings(&mut agent, supported, quote).is_empty(), "{supported}");
    }
    let sealed = agent.call("seal", json!({}));
    let verified =
        User::new().run(&["verify", string(&sealed["bundle"]["path"]), "--json"]).exits(3);
    assert_eq!(verified.json()["claims"]["grounded"], 4);
}

#[test]
fn a_model_that_cannot_run_costs_only_the_warning() {
    let user = User::new().with_models();
    user.configure("[models]\ndevice = 'cuda'");
    let mut agent = user.isolated_agent(&["http://pages.invalid"]);
    // A model that runs warns of this pair.
    let quote = "The museum is closed on Mondays.";
    assert!(warnings(&mut agent, "The museum is open on Mondays.", quote).is_empty());
}

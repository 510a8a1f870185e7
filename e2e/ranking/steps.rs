use serde_json::{Value, json};

use super::{asking, at_page, workflows};
use crate::support::*;

const FORM: &str =
    "<form method=post action=/sent><label>Password <input type=password name=p></label>
    <button>Send</button></form> <button>Pay now</button>";

fn clicks(names: &[&str]) -> Value {
    json!({ "steps": names.iter().map(|name| asking("click", name)).collect::<Value>() })
}

#[test]
fn fifteen_workflows_complete_and_most_steps_need_no_agent() {
    let (user, site, all) = (User::new().with_models(), workflows::sites(), workflows::all());
    let mut agent = user.agent_that_may("submit", &[&site.origin]);
    let escalations: usize = all.iter().map(|workflow| workflow.run(&mut agent, &site)).sum();
    let steps: usize = all.iter().map(|workflow| workflow.steps.len()).sum();
    assert!(all.len() == 15 && escalations * 4 < steps, "{escalations} of {steps}");
}

#[test]
fn a_step_meets_the_checks_of_a_single_action_and_its_value_is_kept_nowhere() {
    let user = User::new();
    let (mut agent, site) = at_page(&user, FORM);
    let typing = json!({ "instruction": "Type hunter2 into Password", "action": "fill", "value": "hunter2" });
    let steps = [typing, asking("click", "Send"), asking("click", "Pay now")];
    let result = agent.call("steps", json!({ "steps": steps }));
    assert_eq!(
        (&result["status"], &result["completed"]),
        (&json!("stopped"), &json!(1)),
        "{result}"
    );
    assert_eq!(result["reason"]["code"], "approval_required");
    assert!(result["reason"]["request"].is_string());
    let timing = |name: &str| result["timings"][name].as_f64().unwrap();
    assert!(timing("total_ms") > timing("inference_ms"));
    assert_eq!(agent.call("steps", clicks(&["Pay now"]))["reason"]["code"], "payment_blocked");
    assert!(!site.requests().iter().any(|head| head.starts_with("POST")));

    agent.call("find", asking("fill", "Type \"hunter2\" in Password"));
    let log =
        user.run(&["log", "--json"]).exits(0).says("waybill_fill").says("payment_blocked").out;
    assert!(!log.contains("hunter2") && !result.to_string().contains("hunter2"), "{log}");
}

#[test]
fn reading_access_finds_but_does_not_act() {
    let (user, site) = (User::new(), Site::start());
    let mut agent = user.agent_that_may("read", &[&site.origin]);
    let mut input = clicks(&["Next"]);
    input["url"] = site.page("/", "<a href=/next>Next</a>").into();
    assert_eq!(agent.call("steps", input)["reason"]["code"], "access_denied");
    assert_eq!(agent.call("find", asking("click", "Next"))["status"], "match");
}

#[test]
fn a_doubt_stops_the_list_with_references_to_go_on_from() {
    let user = User::new();
    let (mut agent, site) = at_page(&user, "<a href=/list target=_blank>Orders</a>");
    site.page(
        "/list",
        "<p>Old <a href=/old>View</a><p>New <a href=/new>View</a><p><a href=/x>Exit</a>",
    );
    site.page("/new", "<a href=/done>Exit</a>");
    let result = agent.call("steps", clicks(&["Orders", "View", "Exit"]));
    assert_eq!(result["status"], "clarification_needed", "{result}");
    assert_eq!((&result["completed"], &result["resume_at"]), (&json!(1), &json!(1)));
    assert_eq!(result["tab"], result["log"][0]["new_tab"]);

    agent.call("click", json!({ "ref": result["untrusted"]["candidates"][1]["ref"] }));
    assert_eq!(agent.call("steps", clicks(&["Exit"]))["status"], "done");
    let asked = |path| site.hits(&format!("GET {path} ")) > 0;
    assert_eq!(["/old", "/x", "/done"].map(asked), [false, false, true]);
}

#[test]
fn every_step_is_paid_for_and_a_faulty_list_is_not_begun() {
    let user = User::new();
    user.configure("[session]\ncalls = 11");
    let (mut agent, _site) = at_page(&user, "<label><input type=checkbox>Again</label>");
    let unfinished = [asking("click", "Again"), asking("fill", "Again")];
    let refusal = agent.refused("steps", json!({ "steps": unfinished }), "invalid_input");
    assert!(string(&refusal["message"]).starts_with("steps[1]"));
    agent.refused("steps", clicks(&[]), "invalid_input");
    agent.refused("steps", clicks(&["Again"; 31]), "too_large");

    let result = agent.call("steps", clicks(&["Again"; 30]));
    assert_eq!(
        (&result["completed"], &result["reason"]["code"]),
        (&json!(3), &json!("budget_exhausted"))
    );
}

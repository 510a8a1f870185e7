use waybill_shared::catalogue::Tool;

use super::*;

/// Whether each field of `value` is declared, and each required one is there.
fn fits(value: &Value, schema: &Value) -> bool {
    let choices = ["oneOf", "anyOf"].iter().filter_map(|word| schema[word].as_array()).flatten();
    let nested = choices.chain(schema["allOf"].as_array().into_iter().flatten());
    let Some(fields) = value.as_object() else { return true };
    let is_declared = |(name, field): (&String, &Value)| match schema["properties"].get(name) {
        Some(inner) => fits(field, inner),
        None => {
            schema["additionalProperties"].is_object()
                || nested.clone().any(|other| other.to_string().contains(&format!("{name:?}")))
        }
    };
    let mut required = schema["required"].as_array().into_iter().flatten();
    fields.iter().all(is_declared)
        && required.all(|name| fields.contains_key(name.as_str().unwrap()))
}

#[test]
fn results_have_the_shapes_that_the_catalogue_publishes() {
    let scene = Scene::new();
    let call = |name: &str, input: Value| {
        let result = scene.call(name, &input);
        let schema = Tool::named(Surface::Mcp, &format!("waybill_{name}")).unwrap().result_schema();
        assert!(fits(&result, &schema.into()), "{name}: {result}");
        result
    };
    call("plan", json!({ "intent": "When does it open?" }));
    call("open", json!({ "url": SHOP }));
    let capture = call("capture", json!({ "parts": ["text"] }));
    let claim = call("claim", claim(&capture, OWN_WORDS));
    assert_eq!(claim["untrusted"]["passages"], json!([OWN_WORDS]));
    assert_eq!(call("read", json!({ "find": "nine" }))["matches"], 1);
    assert_eq!(
        call("search", json!({ "query": "\"opens at\"" }))["untrusted"]["hits"][0]["passage"],
        OWN_WORDS
    );
    assert!(
        call("snapshot", json!({}))["untrusted"]["elements"]
            .as_str()
            .unwrap()
            .contains("button \"Next\"")
    );
    assert_eq!(call("click", scene.control("Next"))["changed"], true);
    assert_eq!(call("steps", clicks(&["Next", "Send"]))["reason"]["code"], "approval_required");
    let request = &call("status", json!({}))["pending_requests"][0]["request"];
    assert_eq!(call("receipt", json!({ "request": request }))["kind"], "submission");
    let job = &call("queue", json!({ "urls": [NEWS] }))["jobs"][0];
    assert_eq!(call("queue", json!({ "job": job }))["state"], "pending");
    call("withdraw", json!({ "claim": claim["claim"] }));
    assert_eq!(call("seal", json!({}))["run"], capture["run"]);
    call("close", json!({}));
}

#[test]
fn a_quote_that_the_page_lacks_stores_nothing() {
    let scene = Scene::new();
    let capture = scene.capture(SHOP);
    scene.refused("claim", &claim(&capture, "The shop opens at ten."), Code::QuoteNotFound);
    assert_eq!(scene.person.runs(0, 1).unwrap()[0].claims, 0);
}

#[test]
fn each_step_is_logged_as_the_call_that_it_is() {
    let scene = Scene::new();
    scene.open(SHOP);
    assert_eq!(scene.call("steps", &clicks(&["Next"]))["status"], "done");
    let tools: Vec<_> = scene.log().into_iter().skip(4).map(|line| line.tool).collect();
    assert_eq!(tools, ["waybill_find", "waybill_click", "waybill_steps"]);
}

#[test]
fn a_broken_link_says_why_without_repeating_what_came_over_it() {
    use std::io::Write;

    use waybill_browser::{Link, frames};
    use waybill_shared::wire::{Hello, ToHost};

    let (mut scene, (from_browser, mut answers)) = (Scene::new(), std::io::pipe().unwrap());
    frames::write(&mut answers, &ToHost::Hello(Hello::default())).unwrap();
    frames::write(&mut answers, &json!({ "private words": 1 })).unwrap();
    answers.flush().unwrap();
    let link = Link::open(from_browser, std::io::sink()).unwrap().0;
    scene.engine = Engine::new(
        scene.person.home.clone(),
        Browser::Personal(link, waybill_browser::extension::Extension(&[])),
    )
    .unwrap();
    let message = scene.refused("open", &json!({ "url": SHOP }), Code::BrowserUnavailable).message;
    assert!(
        message.contains("a message that is wrong at byte") && !message.contains("private"),
        "{message}"
    );
}

//! Remote rankers, against stand-ins that answer in the shapes that the services document.

use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::{Value, json};

use super::{asking, doubted, matched};
use crate::support::*;

const KEY: &str = "key-0123456789";
const LOGIN: &str = "Open the login page";

struct Scene {
    agent: Agent,
    user: User,
    service: Site,
}

impl Scene {
    fn new() -> Self {
        let (user, site) = (User::new(), Site::start());
        let mut server = user.command(&["mcp", "--isolated", "--strict-network"]);
        let mut agent = Agent::start(server.args(["--allow", &site.origin]).env("RANKER_KEY", KEY));
        let html =
            "<a href=/a>Careers</a> <a href=/b>Sign in</a> <input aria-label=Code value=private>";
        agent.call("open", json!({ "url": site.page("/", html) }));
        Self { agent, user, service: Site::start() }
    }

    fn choose(&self, service: &str, variable: &str) {
        let url = &self.service.origin;
        self.user.configure(&format!(
            "[ranker.remote]\nservice = '{service}'\nmodel = 'org/m'\nurl = '{url}'\nkey_env = '{variable}'"
        ));
    }
}

fn answer(status: u16, body: &Value) -> Reply {
    Reply { status, ..Reply::new("application/json", body.to_string()) }
}

/// The body of a request that carries the key.
fn body(request: &str) -> Value {
    assert!(
        request.starts_with("POST ") && request.contains(&format!("Bearer {KEY}")),
        "{request}"
    );
    serde_json::from_str(request.split_once("\n\n").unwrap().1).unwrap()
}

/// Each text's index and score, best first. It knows that to log in is to sign in.
fn judge(instruction: &Value, texts: &Value) -> Vec<(usize, f64)> {
    let is_meant = |text: &Value| instruction == LOGIN && text.to_string().contains("Sign in");
    let texts = texts.as_array().unwrap().iter();
    let mut scores: Vec<_> =
        texts.map(|text| if is_meant(text) { 0.93 } else { 0.04 }).enumerate().collect();
    scores.sort_by(|one, other| f64::total_cmp(&other.1, &one.1));
    scores
}

fn results(scores: Vec<(usize, f64)>) -> Value {
    let result = |(index, score)| json!({ "index": index, "relevance_score": score });
    json!({ "results": scores.into_iter().map(result).collect::<Value>() })
}

fn cohere(request: &str) -> Reply {
    let asked = body(request);
    assert_eq!(asked["model"], "org/m");
    answer(200, &results(judge(&asked["query"], &asked["documents"])))
}

#[test]
fn each_service_ranks_and_is_sent_names_but_no_values() {
    let mut scene = Scene::new();
    scene.service.route("/v2/rerank", cohere);
    scene.service.route("/models/org/m", |request| {
        let asked = body(request);
        let labels = &asked["parameters"]["candidate_labels"];
        let row = |(index, score): (usize, f64)| json!({ "label": labels[index], "score": score });
        answer(200, &judge(&asked["inputs"], labels).into_iter().map(row).collect())
    });
    scene.service.route("/chat/completions", |request| {
        // As LM Studio does.
        if body(request)["response_format"]["type"] == "json_object" {
            return answer(
                400,
                &json!({ "error": "'response_format.type' must be 'json_schema' or 'text'" }),
            );
        }
        let asked: Value =
            serde_json::from_str(string(&body(request)["messages"][1]["content"])).unwrap();
        let content =
            format!("```json\n{}\n```", results(judge(&asked["instruction"], &asked["controls"])));
        answer(
            200,
            &json!({ "choices": [{ "message": { "role": "assistant", "content": content } }] }),
        )
    });
    scene.agent.refused("find", asking("click", LOGIN), "model_unavailable");
    for service in ["cohere", "huggingface", "openai", "groq"] {
        scene.choose(service, "RANKER_KEY");
        assert_eq!(matched(&mut scene.agent, "click", LOGIN)["name"], "Sign in");
        doubted(&mut scene.agent, "fill", "Type \"private\" as the one-time password");
        matched(&mut scene.agent, "click", "Careers");
        assert_eq!(scene.agent.call("status", json!({}))["ranker"]["remote"], service);
    }
    let requests = scene.service.requests();
    assert!(requests.len() == 12 && !requests.concat().contains("private"), "{requests:?}");
}

#[test]
fn a_short_limit_is_waited_out_and_every_other_failure_is_explained() {
    let mut scene = Scene::new();
    scene.choose("cohere", "RANKER_KEY");
    let limited = |seconds| {
        answer(429, &json!({ "message": "too many requests" })).with("Retry-After", seconds)
    };
    let asked = AtomicU32::new(0);
    scene.service.route("/v2/rerank", move |request| match asked.fetch_add(1, Ordering::Relaxed) {
        0 => limited("0"),
        1 => answer(503, &json!({})).with("Retry-After", "0"),
        _ => cohere(request),
    });
    matched(&mut scene.agent, "click", LOGIN);

    let elsewhere = Site::start();
    for (reply, code, words) in [
        (limited("60"), "rate_limited", "60 seconds"),
        (
            answer(401, &json!({ "message": format!("invalid key {KEY}") })),
            "model_unavailable",
            "refused the key",
        ),
        (answer(404, &json!({ "message": "no such model" })), "model_unavailable", "no such model"),
        (answer(200, &results(vec![(9, 0.9)])), "model_unavailable", "not a ranking"),
        (Reply::html("Sign in to the network"), "model_unavailable", "not a ranking"),
        (Reply::redirect(&elsewhere.origin), "model_unavailable", "302"),
    ] {
        scene.service.reply("/v2/rerank", reply);
        let refusal = scene.agent.refused("find", asking("click", LOGIN), code).to_string();
        assert!(refusal.contains(words) && !refusal.contains(KEY), "{refusal}");
    }
    assert!(elsewhere.requests().is_empty());

    scene.choose("cohere", "UNSET_KEY");
    let refusal = scene.agent.refused("find", asking("click", LOGIN), "model_unavailable");
    assert!(string(&refusal["hint"]).contains("UNSET_KEY"));
}

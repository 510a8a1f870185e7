//! Whole tasks through `steps`: this project's workflows, and MiniWoB++.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::corpus::Corpus;
use crate::support::*;
use crate::workflows;

const TASKS: [&str; 6] =
    ["click-button", "click-link", "enter-text", "login-user", "choose-list", "click-checkboxes"];
const EPISODES: usize = 20;

/// Starts the episode that the URL's query seeds, and puts its goal and then its reward in the title.
/// The task's own limit of 10 seconds stands.
const HARNESS: &str = "<script>addEventListener('load', () => {
    Math.seedrandom(location.search); core.startEpisodeReal();
    document.title = document.getElementById('query').textContent;
    const end = core.endEpisode;
    core.endEpisode = (...all) => { end(...all); document.title = 'reward ' + WOB_RAW_REWARD_GLOBAL; };
})</script>";

pub fn workflows(_: &Corpus) {
    let (user, site) = (User::new().with_models(), workflows::sites());
    let mut agent = user.agent_that_may("submit", &[&site.origin]);
    println!("| Workflow | Steps | Escalations |\n|---|--:|--:|");
    for workflow in workflows::all() {
        let escalations = workflow.run(&mut agent, &site);
        println!("| {} | {} | {escalations} |", workflow.name, workflow.steps.len());
    }
}

pub fn miniwob(_: &Corpus) {
    let (user, site) = (User::new().with_models(), Site::start());
    let folder = pages(&user);
    let scripts = ["core/core.js", "core/d3.v3.min.js", "common/ui_utils.js"];
    let files = scripts.map(|path| (path, "text/javascript")).into_iter();
    for (path, media_type) in files.chain([("core/core.css", "text/css")]) {
        site.reply(
            &format!("/{path}"),
            Reply::new(media_type, std::fs::read(folder.join(path)).unwrap()),
        );
    }
    let mut agent = user.agent_that_may("submit", &[&site.origin]);
    println!("| Task | Solved | Escalated | Wrong |\n|---|--:|--:|--:|");
    for task in TASKS {
        let path = format!("miniwob/{task}.html");
        let html = std::fs::read_to_string(folder.join(&path)).unwrap() + HARNESS;
        let url = site.reply(&format!("/{path}"), Reply::new("text/html; charset=utf-8", html));
        let (mut solved, mut escalated) = (0, 0);
        for seed in 0..EPISODES {
            let opened = agent.call("open", json!({ "url": format!("{url}?{seed}") }));
            let steps = steps(task, string(&opened["untrusted"]["title"]));
            let result = agent.call("steps", json!({ "steps": steps }));
            escalated += usize::from(result["status"] == "clarification_needed");
            solved +=
                usize::from(agent.call("snapshot", json!({}))["untrusted"]["title"] == "reward 1");
        }
        println!(
            "| {task} | {solved}/{EPISODES} | {escalated} | {} |",
            EPISODES - solved - escalated
        );
    }
}

/// The folder of pages in PyPI's `miniwob`.
fn pages(user: &User) -> PathBuf {
    let mut pip = std::process::Command::new(repository(".tools/python/bin/pip"));
    pip.args(["install", "--quiet", "--no-deps", "miniwob==1.1.0", "--target"])
        .arg(user.path("site"));
    Ran::from(&mut pip).exits(0);
    user.path("site/miniwob/html")
}

/// What an agent would send for a goal, without having seen the page.
fn steps(task: &str, goal: &str) -> Vec<Value> {
    let step = |action, instruction: &str, value: Option<&str>| json!({ "action": action, "instruction": instruction, "value": value });
    let quoted: Vec<_> = goal.split('"').skip(1).step_by(2).collect();
    let submit = step("click", "Click Submit", None);
    let first_part = goal.split(" and ").next().unwrap();
    match task {
        "enter-text" => vec![step("fill", first_part, Some(quoted[0])), submit],
        "login-user" => vec![
            step("fill", "Enter the username", Some(quoted[0])),
            step("fill", "Enter the password", Some(quoted[1])),
            step("click", "Press login", None),
        ],
        "choose-list" => {
            vec![step("select", goal.trim_end_matches(" and click Submit."), None), submit]
        }
        "click-checkboxes" => {
            let names = first_part
                .trim_start_matches("Select ")
                .split(", ")
                .filter(|name| *name != "nothing");
            names
                .map(|name| step("click", &format!("Select {name}"), None))
                .chain([submit])
                .collect()
        }
        _ => vec![step("click", goal, None)],
    }
}

//! `waybill demo`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use super::*;

/// The running demo, and its site's URL.
fn start(demo: &mut Command) -> (Child, String) {
    let mut demo =
        demo.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let url = BufReader::new(demo.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (demo, url)
}

#[test]
fn the_page_plays_the_agent_and_the_person_submits() {
    let user = User::new();
    let browser = Browser::start(&user);
    let (mut demo, url) = start(&mut user.command(&["demo", "--personal"]));
    let page = browser.open(&url);
    page.agent();
    page.shows("all synthetic")
        .click("Play the agent")
        .shows("offers age_over_18")
        .shows("Waybill is asking you");
    assert_eq!(page.eval("document.querySelector('#submit').disabled"), true);
    let own: Vec<_> =
        page.tools().into_iter().filter(|name| !name.starts_with("waybill_")).collect();
    assert_eq!(own, ["fellowship_requirements", "fellowship_verify", "fellowship_weigh"]);

    browser.request_window().shows("The browser confirms").click("Approve");
    page.shows("You can submit now").click("Submit application").shows("Application submitted");

    demo.stdin.take();
    assert!(demo.wait().unwrap().success());
    user.run(&["wallet", "list"]).says("No credentials");
    user.run(&["allow"]).says("No site");
}

#[test]
fn the_page_asks_in_the_standard_way_and_gets_the_facts_in_place_of_the_records() {
    let user = User::new();
    let browser = Browser::start(&user);
    let (mut demo, url) = start(&mut user.command(&["demo", "--personal"]));
    let page = browser.open(&url);
    page.until("!/native code/.test(navigator.credentials.get)");
    page.click("Ask the standard way");
    browser.request_window().shows("The site states no purpose").click("Approve");
    page.shows("Verified: age_over_18, enrolled, field_eligible, gpa_at_least_3_5.")
        .click("Submit application")
        .shows("Application submitted");
    demo.stdin.take();
    assert!(demo.wait().unwrap().success());
}

#[test]
fn an_agent_applies_over_mcp_alone_and_still_cannot_submit() {
    let user = User::new();
    let browser = Browser::start(&user);
    let (mut demo, url) = start(&mut user.command(&["demo", "--personal", "--format", "sd-jwt"]));
    let agent = &mut user.personal_agent(&["--access", "act"]);
    let site =
        |name: &str, input: Value| json!({ "name": format!("fellowship_{name}"), "input": input });
    let output = |agent: &mut Agent, call: Value| {
        agent.call("site_call", call)["untrusted"]["output"].take()
    };

    agent.call("open", json!({ "url": url }));
    let wanted = output(agent, site("requirements", json!({})))["request"].take();
    let request = agent.call("request_export", wanted)["counterproposal"].take();
    assert_eq!(
        output(agent, site("weigh", json!({ "counterproposal": request })))["accepted"],
        true
    );
    let asked = ask(agent, request.clone());
    approve(&browser, agent, &asked);
    let proof = agent.call("export", asked)["proof"].take();

    let verify = site("verify", json!({ "request": request, "proof": proof }));
    let asked = json!({ "request": agent.refused("site_call", verify.clone(), "approval_required")["request"] });
    approve(&browser, agent, &asked);
    assert_eq!(output(agent, verify)["ok"], true);
    let submit = agent.control("Submit application");
    agent.refused("click", submit, "approval_required");

    demo.stdin.take();
    assert!(demo.wait().unwrap().success());
}

#[test]
fn by_default_it_brings_a_browser_and_a_wallet_of_its_own() {
    let user = User::new();
    let mut command = user.command(&["demo"]);
    let _display = crate::browser::Display::for_program(&mut command);
    let (mut demo, url) = start(&mut command);
    let scratch = || {
        fs::read_dir(user.path("tmp"))
            .unwrap()
            .flatten()
            .map(|entry| entry.path().join("home"))
            .find(|home| home.exists())
    };
    let mut agent = Agent::start(user.command(&["mcp"]).env("WAYBILL_HOME", scratch().unwrap()));
    let capture =
        eventually("its browser answers", || agent.try_call("capture", json!({ "url": url })).ok());
    assert!(
        text(&capture).contains("Example fellowship") && !text(&capture).contains("WebMCP is off")
    );

    demo.kill().unwrap();
    demo.wait().unwrap();
    eventually("it has left nothing", || scratch().is_none().then_some(()));
    assert!(!user.path("waybill").exists());
}

#[test]
fn closing_the_terminal_takes_the_site_and_the_credential_away_too() {
    let user = User::new();
    let _browser = Browser::start(&user);
    let (mut demo, url) = start(&mut user.command(&["demo", "--personal"]));
    user.run(&["allow"]).says(url.trim_end_matches('/'));
    let _input = demo.stdin.take();
    rustix::process::kill_process(
        rustix::process::Pid::from_child(&demo),
        rustix::process::Signal::HUP,
    )
    .unwrap();
    demo.wait().unwrap();
    user.run(&["wallet", "list"]).says("No credentials");
    user.run(&["allow"]).says("No site");
}

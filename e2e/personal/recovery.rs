//! An agent outlasts the host, the extension and the browser.

use super::*;
use crate::browser::Launch;

#[test]
fn the_next_call_works_after_each_part_has_been_restarted() {
    let (user, bank) = (User::new(), bank());
    user.run(&["allow", &bank.origin]).exits(0);
    let mut agent = user.personal_agent(&[]);
    assert!(agent.request("tools/list", &json!({}))["tools"][0].is_object());
    let absent = agent.refused("status", json!({}), "browser_unavailable");
    assert!(string(&absent["hint"]).contains("start their browser"));
    user.run(&["doctor"]).exits(1).says("waybill install");

    let browser = Browser::start(&user);
    sign_in(&browser, &bank);
    let first = agent.call("capture", statement(&bank));
    let report = user.run(&["doctor", "--json"]).exits(0).json();
    assert!(
        report["checks"].as_array().unwrap().iter().any(|finding| finding["check"] == "browser")
    );

    // The session keeps its tab, its run and what it has spent.
    kill_host(&user);
    assert_eq!(agent.call("capture", json!({}))["run"], first["run"]);
    assert_eq!(agent.call("status", json!({}))["budget_left"]["calls"], 4998);

    let page = browser.open(string(&statement(&bank)["url"]));
    let mut in_page = page.agent();
    let old = user.personal_host();
    browser.in_worker("void setTimeout(() => chrome.runtime.reload(), 500)");
    eventually("the old host has gone", || (user.personal_host() != old).then_some(()));
    eventually("a new bridge answers", || {
        in_page.begin("status", json!({})).ok().and_then(|call| in_page.try_finish(&call)?.ok())
    });
    agent.call("capture", statement(&bank));
    cite_balance(&mut in_page, json!({}));
    assert!(user.log(&[]).iter().all(|line| line["outcome"] != "tool_evicted"));

    drop(browser);
    let _browser = Launch::default().start(&user);
    agent.call("capture", statement(&bank));
    agent.cite(&first, BALANCE).unwrap();
    user.run(&["log", "--check"]).exits(0);
}

#[test]
fn an_upgrade_reloads_the_extension() {
    let user = User::new();
    Launch::default().install(&user);
    let manifest = user.path("waybill/extension/manifest.json");
    let older = std::fs::read_to_string(&manifest)
        .unwrap()
        .replace(concat!(env!("CARGO_PKG_VERSION"), "+"), "older");
    std::fs::write(manifest, older).unwrap();
    let browser = Browser::start(&user);
    let build = || browser.in_worker("chrome.runtime.getManifest().version_name").unwrap();
    assert!(string(&build()).starts_with("older"));

    // A worker that is stopping answers no DevTools command, so its host is watched.
    let old = user.personal_host();
    user.run(&["install", "--user-data-dir", "profile"]).exits(0);
    eventually("the old host has gone", || (user.personal_host() != old).then_some(()));
    let mut agent = user.personal_agent(&[]);
    eventually("the new one has a host", || agent.try_call("status", json!({})).ok());
    assert!(string(&build()).starts_with(env!("CARGO_PKG_VERSION")));
}

#[test]
fn with_several_profiles_the_error_lists_them_and_a_flag_chooses() {
    let (user, bank, _signed_in) = allowed_bank();
    let _other = Launch { profile: "second", ..Launch::default() }.start(&user).connected();
    for flags in [&[][..], &["--profile", "work"]] {
        let refusal =
            user.personal_agent(flags).refused("status", json!({}), "browser_unavailable");
        assert!(string(&refusal["message"]).ends_with("-2"), "{refusal}");
    }
    let refusal = user.personal_agent(&[]).refused("status", json!({}), "browser_unavailable");
    let (first, second) =
        string(&refusal["message"]).split_once(": ").unwrap().1.split_once(", ").unwrap();
    let read = |profile| {
        text(&user.personal_agent(&["--profile", profile]).call("capture", statement(&bank)))
            .to_owned()
    };
    assert!(read(first).contains(BALANCE));
    assert_eq!(read(second), "Please sign in.");
}

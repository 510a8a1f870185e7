//! One line of a logged-in page, for a colleague.

use super::*;

#[test]
fn a_bundle_reaches_an_agent_only_as_the_person_cut_it() {
    let (user, bank, browser) = allowed_bank();
    let mut agent = user.personal_agent(&[]);
    agent.call(
        "capture",
        json!({ "url": bank.page("/loans", "<title>Loans</title><p>A loan was refused.") }),
    );
    let capture = agent.call("capture", statement(&bank));
    agent.cite(&capture, "1,204.50 euros").unwrap();
    let request = |recipient| json!({ "purpose": "For the audit", "bundle": { "run": capture["run"], "disclose": "full", "recipient": recipient } });

    user.configure("[audience.\"Tax office\"]\ncited_only = true");
    let answer = agent.call("request_export", request("tax office"));
    assert_eq!(codes(&answer["reasons"]), ["not_minimal"]);
    assert_eq!(answer["counterproposal"]["bundle"]["disclose"], "cited");
    user.personal_agent(&["--workspace", "other"]).refused(
        "request_export",
        request("auditor"),
        "not_found",
    );
    let mut isolated = user.isolated_agent(&[]);
    isolated.refused("request_export", request("auditor"), "access_denied");

    let asked = ask(&mut agent, request("auditor"));
    assert_eq!(agent.refused("export", asked.clone(), "not_granted")["request"], asked["request"]);
    agent.refused("claim", json!({ "statement": "More", "evidence": [{ "capture": capture["capture"], "quote": "Rent" }] }), "run_sealed");
    let sealed = isolated.call("seal", json!({ "run": capture["run"] }));
    assert!(sealed["bundle"].is_null());

    let (popup, _) = review(&browser, &asked);
    popup.resize(390, 800);
    popup
        .shows("auditor")
        .shows("Rent was paid")
        .shows("A loan was refused")
        .shows("screenshot.png")
        .is_accessible();
    popup
        .click("Give only the cited")
        .no_longer_shows("Rent was paid")
        .shows(BALANCE)
        .shows("1 page that no claim quotes");
    popup.click("Approve");
    assert_eq!(state(&mut agent, &asked), "granted");
    let path = string(&agent.call("export", asked.clone())["bundle"]["path"]).to_owned();
    agent.refused("export", asked.clone(), "not_granted");
    let receipt = agent.call("receipt", asked);
    assert_eq!([&receipt["recipient"], &receipt["disclose"]], ["auditor", "cited"]);

    let verdict = user.run(&["verify", &path, "--json"]).exits(0).json();
    assert_eq!((&verdict["disclosure"], &verdict["root"]), (&json!("cited"), &sealed["root"]));
    let contents = Ran::from(user.program("unzip").args(["-p", &path])).exits(0).says(BALANCE).out;
    assert!(
        ["Rent", "Loans", "loan", "PNG", "id=\"balance"]
            .iter()
            .all(|words| !contents.contains(words))
    );

    user.run(&["runs", "rm", string(&capture["run"])]).exits(0);
    assert!(!fs::exists(path).unwrap());
}

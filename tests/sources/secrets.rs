//! The scan for secrets: of just what would leave, masked, and for the person only.

use super::*;

const RANDOM: &str = "q7Zk2LmP9xWv4RtB8nYc3HdJ6sFg1AeU5oKi";

#[test]
fn the_scan_covers_what_each_kind_of_bundle_holds() {
    let (user, site) = (User::new(), Site::start());
    let html = format!(
        "<p>Deploys use ghp_{RANDOM} since May. Staff like it. The card is 4111 1111 1111 1111.\
         <script>const config = {{ apiKey: '{RANDOM}' }}</script>"
    );
    let mut agent = user.isolated_agent(&[&site.origin]);
    agent.call("register", json!({ "text": "Password: hunter22" }));
    let page = agent.call("capture", fetch(&site.page("/", &html)));
    agent.cite(&page, "Staff like it").unwrap();
    let run = string(&page["run"]);
    let found = |disclose: &str, exit| -> Vec<String> {
        let ran = user.run(&["scan-secrets", run, "--disclose", disclose, "--json"]).exits(exit);
        assert!([&RANDOM[..6], "1111", "hunter"].iter().all(|secret| !ran.out.contains(secret)));
        let line = |finding: &Value| {
            format!(
                "{} in {}",
                string(&finding["kind"]),
                string(&finding["place"]).split(" (").next().unwrap()
            )
        };
        ran.json()["findings"].as_array().unwrap().iter().map(line).collect()
    };
    let everything = [
        "password in text.txt of capture 1",
        "GitHub token in text.txt of capture 2",
        "card number in text.txt of capture 2",
        "GitHub token in response.html.txt of capture 2",
        "key or token in response.html.txt of capture 2",
    ];
    assert_eq!(found("full", 1), everything);
    assert_eq!(found("cited", 0), [""; 0]);

    // A whole sentence leaves with the words quoted from it, and a withdrawn claim leaves too.
    let evidence = json!([{ "capture": page["capture"], "quote": "since May" }]);
    let claim = agent.call(
        "claim",
        json!({ "statement": "The passphrase is open5esame", "evidence": evidence }),
    );
    agent.call("withdraw", json!({ "claim": claim["claim"] }));
    assert_eq!(
        found("cited", 1),
        ["password in claim 2", "GitHub token in a cited sentence of capture 2"]
    );

    let told = agent.call("seal", json!({})).to_string();
    let ran = user.run(&["export", run, "--disclose", "cited", "-o", "cited.zip"]).exits(0);
    assert!(!ran.err.contains("card") && !ran.err.contains(RANDOM), "{ran:?}");
    ran.says("GitHub token ghp_••••••••");
    let report = unpacked(&user, "cited.zip").read("report.html");
    assert!(
        [told, report, json!(user.log(&[])).to_string()]
            .iter()
            .all(|text| !text.contains("GitHub"))
    );
    user.run(&["scan-secrets", "run_absent"]).exits(2);
}

#[test]
fn pictures_are_counted_as_not_read() {
    let Sample { user, run, .. } = &Sample::new();
    user.run(&["scan-secrets", run]).exits(0).says("No secret was found").says("not read: 1");
}

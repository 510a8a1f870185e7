//! The tool `check`, and `support` on a claim.

use super::*;

#[test]
fn a_claim_has_support_which_is_no_warning() {
    let desk = Desk::new(User::new().with_models());
    let mut agent = desk.agent();
    let capture = agent.call("capture", json!({ "url": desk.written("U/ferry") }));
    let evidence = json!([{ "capture": capture["capture"], "quote": CROSSING }]);
    let mut claim =
        |statement| agent.call("claim", json!({ "statement": statement, "evidence": evidence }));
    assert_eq!(claim("It takes 40 minutes to cross by ferry.")["support"]["verdict"], "supported");
    let unrelated = claim("Penguins eat fish.");
    assert_eq!(
        (&unrelated["support"]["verdict"], &unrelated["warnings"]),
        (&json!("unsupported"), &json!([]))
    );

    let refusal = agent.refused("seal", json!({ "supported": true }), "strict_refused");
    assert!(string(&refusal["message"]).contains(string(&unrelated["claim"])));
    let sealed = agent.call("seal", json!({ "strict": true }));
    let verdict =
        User::new().run(&["verify", string(&sealed["bundle"]["path"]), "--json"]).exits(3).json();
    assert_eq!(verdict["claims"]["grounded"], 2);
    assert_eq!(verdict["support"], json!({ "unsupported": 1, "supported": 1 }));
}

#[test]
fn the_runs_own_capture_is_the_source_and_a_mended_answer_replaces_the_first() {
    let desk = Desk::new(User::new());
    let mut agent = desk.agent();
    let capture = agent.call("capture", json!({ "url": desk.written("U/ferry") }));
    desk.site.page("/ferry", "<p>The ferry no longer runs.");
    let mut check = |minutes| {
        let answer = format!(
            "The crossing takes {minutes} minutes ([Ferry](U/ferry?utm_source=chat#times))."
        );
        agent.call("check", json!({ "document": desk.written(&answer) }))
    };
    assert_eq!(verdicts(&check(45)), ["partly_supported"]);
    let mended = check(40);
    assert_eq!((verdicts(&mended), &mended["run"]), (vec!["supported"], &capture["run"]));
    assert_eq!(mended["untrusted"]["passages"], json!([[CROSSING]]));
    assert_eq!(desk.loads("/ferry"), 1);
    agent.call("seal", json!({ "supported": true }));
}

#[test]
fn what_an_agent_registered_stands_for_no_page() {
    let desk = Desk::new(User::new());
    let mut agent = desk.agent();
    agent.call(
        "register",
        json!({ "text": "Penguins steer the boats.", "source_url": desk.written("U/ferry") }),
    );
    let document = desk.written("Penguins steer the boats (U/ferry).");
    assert_eq!(verdicts(&agent.call("check", json!({ "document": document }))), ["unsupported"]);
}

#[test]
fn a_long_result_comes_in_pages() {
    let desk = Desk::new(User::new());
    let mut agent = desk.agent();
    let answer = desk.written("The crossing takes 40 minutes (U/ferry).\n\n").repeat(120);
    let mut page = agent.call("check", json!({ "document": answer }));
    let mut sizes = vec![verdicts(&page).len()];
    while let Some(cursor) = page.get("next").cloned() {
        page = agent.call("check", json!({ "cursor": cursor }));
        sizes.push(verdicts(&page).len());
    }
    assert!(sizes.len() > 1 && sizes.iter().sum::<usize>() == 120, "{sizes:?}");
}

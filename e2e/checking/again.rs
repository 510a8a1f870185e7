//! `recheck`.

use super::*;

#[test]
fn each_passage_is_unchanged_changed_among_new_words_gone_or_unreachable() {
    let desk = Desk::new(User::new());
    let sentences = [
        "The harbour opens at dawn.",
        "Bicycles travel free.",
        CROSSING,
        "Tickets are sold on board.",
        "The lighthouse was built in 1871.",
    ];
    let mut answer = String::new();
    for (number, sentence) in sentences.iter().enumerate() {
        let url =
            desk.site.page(&format!("/{number}"), &format!("<h1>Notice</h1><p>{sentence}</p>"));
        answer += &format!("{sentence} ({url})\n\n");
    }
    let checked = desk.check(&answer, &["--json", "-o", "answer.zip"]).exits(0).json();
    let run = string(&checked["run"]);
    desk.run(&["recheck", run]).exits(0).says("Unchanged: 5 of 5");

    desk.site.page("/1", "<h1>Notice</h1><p>Bicycles travel free. This offer has ended.</p>");
    desk.site.page("/2", "<h1>Notice</h1><p>The crossing takes 55 minutes.</p>");
    desk.site.page("/3", "<h1>Notice</h1><p>Nothing more will be announced here this year.</p>");
    desk.site.reply("/4", Reply { status: 503, ..Reply::html("Busy") });
    for subject in [run, "answer.zip"] {
        let result = desk.run(&["recheck", subject, "--json"]).exits(1).json();
        let claims = &result["claims"];
        assert_eq!(
            each(claims, "state"),
            ["unchanged", "context_changed", "changed", "gone", "unreachable"]
        );
        assert_eq!(
            (&claims[2]["was"], &claims[2]["now"]),
            (&json!(CROSSING), &json!("The crossing takes 55 minutes."))
        );
        assert_ne!(result["run"], run);
    }
    desk.run(&["recheck", run])
        .exits(1)
        .says("[-40-]{+55+}")
        .says("503")
        .says(CROSSING)
        .says(&desk.written("U/4"));
}

#[test]
fn an_agent_rechecks_its_run_and_gets_the_pages_words_as_untrusted() {
    let desk = Desk::new(User::new());
    let mut agent = desk.agent();
    let capture = agent.call("capture", json!({ "url": desk.written("U/ferry") }));
    agent.refused("recheck", json!({}), "invalid_input");
    agent.cite(&capture, "Adult €10 €18").unwrap();
    desk.site.page("/ferry", &FERRY.replace("€18", "€19"));
    let result = agent.call("recheck", json!({}));
    assert_eq!(each(&result["claims"], "state"), ["changed"]);
    assert!(string(&result["untrusted"]["claims"][0]["now"]).contains("€19"));
}

#[test]
fn a_bundles_links_are_no_permission_and_a_damaged_one_loads_nothing() {
    let desk = Desk::new(User::new());
    desk.check("The crossing takes 40 minutes (U/ferry).", &["-o", "answer.zip"]).exits(0);
    let result = desk.user.run(&["recheck", "answer.zip", "--json"]).exits(1).json();
    assert_eq!(each(&result["claims"], "state"), ["unreachable"]);
    let bundle = std::fs::read(desk.user.path("answer.zip")).unwrap();
    std::fs::write(desk.user.path("cut.zip"), &bundle[..bundle.len() / 2]).unwrap();
    desk.run(&["recheck", "cut.zip"]).exits(2).says("waybill verify");
    assert_eq!(desk.loads("/ferry"), 1);
}

#[test]
fn a_passage_that_stands_twice_on_an_untouched_page_is_unchanged() {
    let desk = Desk::new(User::new());
    desk.site.page(
        "/twice",
        &format!("<p>Boats leave at dawn. {CROSSING}</p><h2>Winter</h2><p>{CROSSING}</p>"),
    );
    let checked = desk
        .check("In winter the crossing takes 40 minutes (U/twice).", &["--json"])
        .exits(0)
        .json();
    desk.run(&["recheck", string(&checked["run"])]).exits(0);
}

//! `waybill search` and the `search` tool.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::sample::is_on_disk;
use crate::support::*;

fn hits(agent: &mut Agent, query: &str) -> Vec<Value> {
    agent.call("search", json!({ "query": query }))["untrusted"]["hits"].as_array().unwrap().clone()
}

#[test]
fn a_hit_is_the_best_passage_and_can_be_quoted_as_it_stands() {
    let user = User::new();
    let mut agent = user.isolated_agent(&[]);
    let lines = [
        "Revenue",
        "Costs fell in March.",
        "Revenue reached 4.7 million, and costs were “flat”.",
        "The café in Zürich is ﬁne for co\u{ad}operation.",
        "東京の人口は約1400万人です。",
        "北京是中国的首都，ＧＤＰ很高。",
        "서울에서 회의가 열렸다.",
        "Москва — столица России.",
        "भारत की राजधानी दिल्ली है।",
    ];
    agent.call("register", json!({ "text": lines.join("\n") }));
    for (query, line) in [
        ("COST revenues", 2),
        ("revenue", 2),
        ("4.7", 2),
        ("\"costs fell\"", 1),
        ("cafe zurich fine cooperation", 3),
        ("人口", 4),
        ("東京 1400", 4),
        ("首都", 5),
        ("京是 gdp", 5),
        ("서울", 6),
        ("москва", 7),
        ("राजधानी", 8),
    ] {
        let found = hits(&mut agent, query);
        assert_eq!(
            found.iter().map(|hit| &hit["passage"]).collect::<Vec<_>>(),
            [lines[line]],
            "{query}"
        );
    }
    for absent in ["\"fell costs\"", "revenue giraffe", "京東", "राज"] {
        assert!(hits(&mut agent, absent).is_empty(), "{absent}");
    }
    let hit = hits(&mut agent, "人口").remove(0);
    agent.cite(&hit, string(&hit["passage"])).unwrap();
    user.run(&["search", "costs", "march"]).exits(0).says(lines[1]).says(string(&hit["capture"]));
}

#[test]
fn no_query_is_taken_as_syntax() {
    let user = User::new();
    let mut agent = user.isolated_agent(&[]);
    agent.call("register", json!({ "text": "Cats and dogs, not near the title or C++." }));
    for query in [
        "cats AND",
        "NOT dogs",
        "\"cats",
        "title:cats",
        "cats*",
        "NEAR(the",
        "-dogs ^cats",
        "c++",
        "cats\0and ' ;--",
        "cats ( \u{301}",
    ] {
        let expected = usize::from(query != "title:cats");
        assert_eq!(hits(&mut agent, query).len(), expected, "{query}");
    }
    for query in ["*", "\"\"", "{}", "😀", "ⓐ＂", "\u{345}"] {
        assert!(hits(&mut agent, query).is_empty(), "{query}");
    }
    for input in [
        json!({ "query": " " }),
        json!({ "query": "a".repeat(501) }),
        json!({ "query": "a", "cursor": "x" }),
    ] {
        agent.refused("search", input, "invalid_input");
    }
}

#[test]
fn claims_are_found_until_withdrawn_and_only_in_their_workspace() {
    let user = User::new();
    let mut agent = user.isolated_agent(&[]);
    let page = agent.call("register", json!({ "text": "Sales rose. Costs fell." }));
    let evidence = json!([{ "capture": page["capture"], "quote": "Costs fell." }]);
    let claim =
        agent.call("claim", json!({ "statement": "Margins widened.", "evidence": evidence }));
    let hit = hits(&mut agent, "margins").remove(0);
    assert_eq!((&hit["claim"]["id"], &hit["passage"]), (&claim["claim"], &json!("Costs fell.")));

    let mut stranger = user.agent_in("other");
    assert!(hits(&mut stranger, "costs").is_empty());
    stranger.call("register", json!({ "text": "Costs soared." }));
    assert_eq!(user.run(&["search", "costs", "--json"]).exits(0).out.lines().count(), 3);
    agent.call("withdraw", json!({ "claim": claim["claim"] }));
    assert!(hits(&mut agent, "margins").is_empty());
}

#[test]
fn hits_come_best_first_and_in_pages() {
    let user = User::new();
    let mut agent = user.isolated_agent(&[]);
    let best = agent.call("register", json!({ "text": "Otters, otters and otters." }));
    for _ in 0..24 {
        agent.call("register", json!({ "text": format!("An otter {}", "\"ü\" ".repeat(190)) }));
    }
    let (mut found, mut cursor) = (Vec::new(), Value::Null);
    while found.is_empty() || !cursor.is_null() {
        let mut page = agent.call("search", json!({ "query": "otter", "cursor": cursor }));
        found.extend(
            page["untrusted"]["hits"].as_array().unwrap().iter().map(|hit| hit["capture"].clone()),
        );
        cursor = page["next"].take();
    }
    assert_eq!(
        (found.len(), found.iter().collect::<HashSet<_>>().len(), &found[0]),
        (25, 25, &best["capture"])
    );
}

#[test]
fn the_words_of_a_deleted_or_pruned_run_are_not_on_disk() {
    let user = User::new();
    let mut agent = user.isolated_agent(&[]);
    // The index has words in lower case, and without the start that they share with the one before.
    let mut run_with = |word: &str, captures: usize| {
        let run =
            agent.call("register", json!({ "text": word.to_uppercase(), "run": "new" }))["run"]
                .take();
        (1..captures)
            .for_each(|n| drop(agent.call("register", json!({ "text": format!("{n} more") }))));
        assert_eq!(hits(&mut agent, word).len(), 1);
        run
    };
    let words = ["quokkaquokka", "wombatwombat", "dugongdugong"];
    let runs = [run_with(words[0], 30), run_with(words[1], 3), run_with(words[2], 1)];
    for (word, run) in words.iter().zip(&runs).take(2) {
        assert!(is_on_disk(&user, &word[1..]));
        user.run(&["runs", "rm", string(run)]).exits(0);
        assert!(
            !is_on_disk(&user, &word[1..]) && !is_on_disk(&user, &word.to_uppercase()),
            "{word}"
        );
        assert!(hits(&mut agent, word).is_empty());
    }
    assert_eq!(hits(&mut agent, words[2]).len(), 1);
    user.configure("[retention]\ncapture_days = 0");
    user.run(&["prune"]).exits(0);
    assert!(!is_on_disk(&user, &words[2][1..]));
    user.run(&["search", words[2]]).exits(0).says("No capture");
}

#[test]
fn with_the_model_hits_of_like_meaning_follow_those_by_words() {
    let user = User::new().with_cached(|path| !path.contains("deberta"));
    let mut agent = user.isolated_agent(&[]);
    let paraphrase = "The last boat to the island leaves the harbour at nine in the evening.";
    let texts = [
        format!("Menu\nThe bakery sells rye bread and cakes.\n{paraphrase}"),
        "The ferry timetable changes in May.".to_owned(),
        "Interest rates were left unchanged by the central bank.".to_owned(),
    ];
    let captures = texts.map(|text| agent.call("register", json!({ "text": text, "run": "new" })));
    let found = hits(&mut agent, "ferry timetable");
    let told = |hit: &Value| json!([hit["capture"], hit["by"], hit["source"]]);
    let expected = [(1, "words"), (0, "meaning")]
        .map(|(at, by)| json!([captures[at]["capture"], by, captures[at]["source"]]));
    assert_eq!(found.iter().map(told).collect::<Vec<_>>(), expected);
    assert_eq!(found[1]["passage"], paraphrase);
    let next = agent.call("search", json!({ "query": "ferry timetable", "cursor": "1" }));
    assert_eq!(next["untrusted"]["hits"], json!([found[1]]));
    for query in ["\"ferry departures\"", "quantum chromodynamics"] {
        assert!(hits(&mut agent, query).is_empty(), "{query}");
    }
    assert!(hits(&mut user.agent_in("other"), "ferry departures").is_empty());

    user.run(&["search", "--embed"]).exits(0).says("Embedded 0");
    user.run(&["search", "ferry", "departures"])
        .says(paraphrase)
        .says("(supplied by an agent) (similar in meaning)");
    user.run(&["search", "--words-only", "ferry", "departures"]).says("No capture or claim");
    user.run(&["runs", "rm", string(&captures[0]["run"])]).exits(0);
    assert_eq!(hits(&mut agent, "ferry timetable").len(), 1);
}

#[test]
fn a_judged_claims_words_go_with_its_run() {
    let user = User::new().with_models();
    let mut agent = user.isolated_agent(&[]);
    let capture = agent.call("register", json!({ "text": "The quetzal sings." }));
    agent.cite(&capture, "The quetzal sings.").unwrap();
    assert!(is_on_disk(&user, "quetzal"));
    user.run(&["runs", "rm", string(&capture["run"])]).exits(0);
    assert!(!is_on_disk(&user, "quetzal"));
}

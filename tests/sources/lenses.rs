//! Claim types with rules, and a run's plan.

use super::*;

const FIGURE: &str = "The market was worth $4.7 billion in 2025.";
const WIRE: &str = "Sales of heat pumps rose for a third year and reached $4.7 billion, the trade \
    body said on Monday, as grants in several countries offset the higher cost of borrowing for \
    households and builders alike, while makers warned that installers remain scarce.";
const SURVEY: &str = "Our own survey of forty makers puts revenue at $4.7 billion.";

fn market(user: &User, site: &Site) -> (Agent, impl Fn(&mut Agent, &str, &str) -> Value) {
    let site = site.clone();
    let page = move |agent: &mut Agent, host: &str, html: &str| {
        site.page("/", html);
        agent.call("capture", fetch(&named(&site, host)))
    };
    (user.isolated_agent(&["*.localhost"]), page)
}

fn figure(captures: &[&Value]) -> Value {
    let quote =
        |capture: &&Value| json!({ "capture": capture["capture"], "quote": "$4.7 billion" });
    let evidence: Value = captures.iter().map(quote).collect();
    json!({ "statement": FIGURE, "type": "market_figure", "evidence": evidence })
}

#[track_caller]
fn refused(agent: &mut Agent, claim: Value, why: &str) {
    let refusal = agent.refused("claim", claim, "lens_refused");
    assert!(string(&refusal["message"]).contains(why), "{refusal}");
}

#[test]
fn a_market_figure_needs_two_independent_sources() {
    let (user, site) = (User::new(), Site::start());
    let (mut agent, page) = market(&user, &site);
    let agent = &mut agent;
    let menu = |word: &str| (0..300).map(|n| format!("<li>{word} {n}")).collect::<String>();
    let wire = page(agent, "www.wire", &format!("{}<p>{WIRE}", menu("Topic")));
    let sister = page(agent, "blog.wire", SURVEY);
    let reprint = page(agent, "paper", &format!("{}<p>{WIRE}", menu("Section")));
    let survey = page(agent, "analyst", SURVEY);
    let mirror = page(agent, "mirror", &SURVEY.to_uppercase().replace("BILLION", "billion"));
    let other = page(agent, "rival", "By our count it came to $5.2 billion.");
    let supplied =
        json!({ "text": "I make it $4.7 billion.", "source_url": "https://stats.example/" });
    let supplied = agent.call("register", supplied);

    refused(agent, figure(&[&wire]), "2 independent sources");
    refused(agent, figure(&[&wire, &wire]), "it has 1");
    refused(agent, figure(&[&wire, &sister]), "same domain");
    refused(agent, figure(&[&wire, &reprint]), "near copy");
    refused(agent, figure(&[&survey, &mirror]), "near copy");
    refused(agent, figure(&[&wire, &supplied]), "supplied by the agent");
    let mut disagreeing = figure(&[&wire, &other]);
    disagreeing["evidence"][1]["quote"] = "$5.2 billion".into();
    refused(agent, disagreeing, "without 4.7");

    // The first source clashes with both of the others, which stand apart from each other.
    let run = agent.call("claim", figure(&[&wire, &sister, &reprint]))["run"].take();
    agent.call("claim", figure(&[&wire, &survey]));
    assert!(sealed(&user, agent).read("report.html").contains("2 independent sources"));
    user.run(&["export", string(&run), "--disclose", "cited", "-o", "cited.zip"]).exits(0);
    user.run(&["verify", "cited.zip"]).exits(0).says("compared by their quotes only");
}

#[test]
fn verify_holds_a_claim_to_its_rule_again() {
    let (user, site) = (User::new(), Site::start());
    let (mut agent, page) = market(&user, &site);
    agent.call("plan", json!({ "lens": "market_scan" }));
    let pages = [("wire", WIRE), ("analyst", SURVEY), ("blog.wire", SURVEY), ("paper", WIRE)];
    let pages = pages.map(|(host, html)| page(&mut agent, host, html));
    agent.call("claim", figure(&pages.each_ref()));
    sealed(&user, &mut agent);
    for (old, new, why) in [
        ("[0,1]", "[0,2]", "same domain"),
        ("[0,1]", "[0,3]", "near copy"),
        ("[0,1]", "[0,99]", "too few"),
        ("[0,1]", "[0,0]", "same domain"),
        ("\"lens\":", "\"unknown\":", "run's lens"),
    ] {
        let bag = unpacked(&user, "full.zip");
        bag.replace("data/claims.jsonl", old, new).reseal_claims();
        assert_eq!(codes(&verdict(&user, "bag", 1)["problems"]), ["lens_unmet"]);
        user.run(&["verify", "bag"]).exits(1).says(why);
    }
}

#[test]
fn each_built_in_type_has_its_rule() {
    let user = User::new();
    let mut agent = user.isolated_agent(&[]);
    let page = "Pro is 19,90 € a month. We have 12,000 users. Setting it up took me a whole day. No export to CSV.";
    for (lens, kind, statement, enough, too_little) in [
        ("market_scan", "competitor_price", "Pro costs 19.90.", "19,90 €", "Pro is 19,90"),
        (
            "market_scan",
            "review_sentiment",
            "A negative review.",
            "took me a whole day",
            "whole day",
        ),
        ("product_planning", "user_pain", "Set-up is slow.", "took me a whole day", "a whole day"),
        ("product_planning", "feature_gap", "It lacks CSV.", "No export to CSV", "CSV"),
        (
            "product_planning",
            "adoption_figure",
            "It has 12000 users.",
            "12,000 users",
            "Pro is 19,90",
        ),
    ] {
        let plan = agent.call("plan", json!({ "lens": lens }));
        assert!(string(&plan["types"][kind]).contains("Needs a quote"), "{plan}");
        let capture = agent.call("register", json!({ "text": page }));
        assert_eq!(capture["run"], plan["run"]);
        let claim = |kind: Option<&str>, statement, quote| json!({ "statement": statement, "type": kind, "evidence": [{ "capture": capture["capture"], "quote": quote }] });
        refused(&mut agent, claim(Some(kind), statement, too_little), kind);
        refused(&mut agent, claim(None, statement, enough), lens);
        if kind == "review_sentiment" {
            refused(&mut agent, claim(Some(kind), "Nonnegative.", enough), "positive or negative");
        }
        agent.call("claim", claim(Some(kind), statement, enough));
        sealed(&user, &mut agent);
    }
}

#[test]
fn a_person_brings_a_lens_and_a_plan_to_the_command_line() {
    let (user, site) = (User::new(), Site::start());
    std::fs::write(user.path("audit.toml"), "[size]\nsources = 2\nquotes_show = \"figure\"")
        .unwrap();
    site.page("/a", WIRE);
    site.page("/b", SURVEY);
    let urls = [named(&site, "wire") + "/a", named(&site, "analyst") + "/b"];
    let mut flags = vec!["capture", &urls[0], &urls[1], "--via", "fetch", "--strict-network"];
    flags.extend([
        "--lens",
        "audit.toml",
        "--intent",
        "Size <the> market",
        "--criterion",
        "Two agree",
    ]);
    flags.extend([
        "--claim",
        FIGURE,
        "--type",
        "size",
        "-o",
        "full.zip",
        "--quote",
        "$4.7 billion",
    ]);
    user.run(&flags).exits(1).says("lens_refused");
    user.run(&[&flags[..], &["--quote", "$4.7 billion"]].concat()).exits(0);
    let bag = unpacked(&user, "full.zip");
    let report = bag.read("report.html");
    assert!(
        ["Size &lt;the&gt; market", "Two agree", "audit"]
            .iter()
            .all(|words| report.contains(words))
    );
    bag.replace("data/seal.json", "Two agree", "One is fine").sign_again();
    assert_eq!(codes(&verdict(&user, "bag", 1)["problems"]), ["seal_invalid"]);
}

#[test]
fn an_agent_names_a_lens_of_the_persons_but_never_a_path() {
    let user = User::new();
    let mut agent = user.isolated_agent(&[]);
    std::fs::create_dir_all(user.path("waybill/lenses")).unwrap();
    let write = |toml: &str| std::fs::write(user.path("waybill/lenses/own.toml"), toml).unwrap();
    for bad in ["", "[a]\nsource = 2", "[a]\nsources = 0", "[a]\nquotes_show = \"x\"", "[\"a b\"]"]
    {
        write(bad);
        agent.refused("plan", json!({ "lens": "own" }), "invalid_config");
    }
    write("[remark]\nmin_words = 3");
    agent.refused("plan", json!({ "lens": "../lenses/own" }), "not_found");
    agent.refused("plan", json!({}), "invalid_input");
    agent.refused("plan", json!({ "intent": "x".repeat(3000) }), "too_large");
    agent.call("plan", json!({ "lens": "own" }));

    // The run keeps the lens as it was.
    write("[remark]");
    let capture = agent.call("register", json!({ "text": "Too short" }));
    let evidence = json!([{ "capture": capture["capture"], "quote": "Too short" }]);
    refused(
        &mut agent,
        json!({ "statement": "S", "type": "remark", "evidence": evidence }),
        "3 words",
    );
}

#[test]
fn a_price_that_looks_like_a_year_must_be_quoted() {
    let (user, site) = (User::new(), Site::start());
    let (mut agent, page) = market(&user, &site);
    let evidence = json!([{ "capture": page(&mut agent, "shop", "2 seats for $49")["capture"], "quote": "2 seats for $49" }]);
    let price = |statement| json!({ "statement": statement, "type": "competitor_price", "evidence": evidence });
    refused(&mut agent, price("It costs $1999 for 2 seats."), "without 1999");
    agent.call("claim", price("In 1999 it cost $49 for 2 seats."));
}

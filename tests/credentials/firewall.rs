//! The request firewall.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use waybill_shared::firewall::{Decision, Policy, RequestExport, Situation, screen};
use waybill_shared::wallet::{Format, Holding, Metadata};

use super::scene::*;
use crate::support::codes;

fn allowed() -> Situation {
    let holdings = vec![student(Format::Merkle, 0).holding()];
    Situation { may_ask_wallet: true, holdings, ..Situation::default() }
}

fn with_policy(policy: Value) -> Situation {
    Situation { policy: serde_json::from_value(policy).unwrap(), ..allowed() }
}

fn decide(request: &Value, situation: &Situation) -> Value {
    json!(screen(&serde_json::from_value(request.clone()).unwrap(), situation))
}

/// Like "blocked: wrong_purpose auto_submit".
fn outcome(request: &Value, situation: &Situation) -> String {
    let answer = decide(request, situation);
    let reasons = answer.get("reasons").map(codes).unwrap_or_default();
    format!("{}: {}", answer["decision"].as_str().unwrap(), reasons.join(" "))
}

fn changed(member: &str, value: Value) -> Value {
    let mut request = request(CLAIMS);
    request["proof"][member] = value;
    request
}

#[test]
fn a_minimal_request_passes_with_its_credential() {
    let situation = Situation { page: AUDIENCE.parse().ok(), ..allowed() };
    let pass = json!({ "decision": "pass", "credential": situation.holdings[0].id });
    assert_eq!(decide(&changed("auto_submit", json!(false)), &situation), pass);
}

#[test]
fn the_audience_must_be_a_secure_origin() {
    let outcome = |audience| outcome(&changed("audience", audience), &allowed());
    for good in
        "HTTPS://A.example:443/ http://localhost:81 http://127.0.0.2 http://[::1]".split(' ')
    {
        assert_eq!(outcome(json!(good)), "pass: ", "{good}");
    }
    let bad = "http://a.example a.example https://a.example/apply https://a.example@b.example \
               https://a.example?x http://localhost.a.example http://0.0.0.0 file:///a null";
    for bad in bad.split(' ').map(Value::from).chain([json!(""), json!(null), json!(7)]) {
        assert_eq!(outcome(bad.clone()), "blocked: wrong_audience", "{bad}");
    }
}

#[test]
fn a_page_may_ask_only_for_itself_and_learns_nothing_of_other_audiences() {
    let page = Situation { page: "https://other.example".parse().ok(), ..allowed() };
    assert_eq!(outcome(&request(&["gpa"]), &page), "blocked: wrong_audience");
    let not_allowed = Situation { may_ask_wallet: false, ..page.clone() };
    assert_eq!(decide(&request(CLAIMS), &page), decide(&request(CLAIMS), &not_allowed));
}

#[test]
fn the_purpose_must_be_stated_and_within_the_policy() {
    let situation = with_policy(json!({ "purposes": ["Check  eligibility"] }));
    let outcome = |purpose: Value, situation| {
        outcome(&json!({ "purpose": purpose, "proof": request(CLAIMS)["proof"] }), situation)
    };
    assert_eq!(outcome(json!("check Eligibility "), &situation), "pass: ");
    assert_eq!(
        outcome(json!("Check eligibility, then sell"), &situation),
        "blocked: wrong_purpose"
    );
    let no_policy = allowed();
    for blank in [json!(""), json!(" \n\u{200b}"), json!(null)] {
        assert_eq!(outcome(blank, &no_policy), "blocked: wrong_purpose");
    }
}

#[test]
fn the_nonce_must_be_well_formed_and_fresh() {
    for good in ["aZ09-_.~".to_owned(), "n".repeat(128)] {
        assert_eq!(outcome(&changed("nonce", json!(good)), &allowed()), "pass: ");
    }
    let long = "n".repeat(129);
    for bad in [json!("1234567"), json!(long), json!("abcd+efgh"), json!("éééééééé"), json!(1e9)]
    {
        assert_eq!(outcome(&changed("nonce", bad), &allowed()), "blocked: invalid_nonce");
    }
    let used = Situation { nonce_used: true, ..allowed() };
    assert_eq!(outcome(&request(CLAIMS), &used), "blocked: invalid_nonce");
}

#[test]
fn every_reason_is_listed() {
    let claims = ["gpa", "height"];
    let proof =
        json!({"audience": AUDIENCE, "ttl_seconds": 601, "claims": claims, "auto_submit": true});
    assert_eq!(
        outcome(&json!({ "proof": proof }), &allowed()),
        "blocked: wrong_purpose invalid_nonce auto_submit raw_fields not_minimal lifetime_too_long"
    );
}

#[test]
fn over_reach_gets_the_claims_that_answer_for_the_private_fields() {
    let mut greedy = request(&["name", "birth_date", "transcript", "enrolled", "height"]);
    greedy["proof"]["ttl_seconds"] = 86_400.into();
    let all = "counterproposal: raw_fields not_minimal lifetime_too_long";
    assert_eq!(outcome(&greedy, &allowed()), all);
    let offered = request(&["age_over_18", "enrolled", "field_eligible"]);
    assert_eq!(decide(&greedy, &allowed())["counterproposal"], offered);

    let narrow = with_policy(json!({ "claims": CLAIMS }));
    assert_eq!(decide(&greedy, &narrow)["counterproposal"], request(CLAIMS));
    let repeated = request(&["age_over_18", "enrolled", "age_over_18"]);
    assert_eq!(decide(&repeated, &allowed())["counterproposal"], request(CLAIMS));
}

#[test]
fn a_policy_also_excludes_what_would_leave_along_with_a_claim() {
    let mut situation = with_policy(json!({ "claims": ["enrolled", "licence.car"] }));
    situation.holdings[0].claims.insert("licence.car".into(), names(&["licence.lorry"]));
    let asked = request(&["enrolled", "licence.car"]);
    assert_eq!(decide(&asked, &situation)["counterproposal"], request(&["enrolled"]));
    situation.policy.claims = Some(names(&["enrolled", "licence"]));
    assert_eq!(outcome(&asked, &situation), "pass: ");
}

#[test]
fn when_nothing_could_pass_the_request_is_blocked() {
    assert_eq!(outcome(&request(&["name"]), &allowed()), "blocked: raw_fields nothing_to_offer");
    let expired = Situation { now: 365 * 86_400, ..allowed() };
    for (request, situation) in [
        (request(CLAIMS), expired),
        (changed("type", json!("passport")), allowed()),
        (changed("format", json!("sd-jwt")), allowed()),
        (changed("issuers", json!(["https://b.example"])), allowed()),
    ] {
        assert_eq!(outcome(&request, &situation), "blocked: not_minimal nothing_to_offer");
    }
}

#[test]
fn the_credential_that_answers_most_and_lasts_longest_is_chosen() {
    let mut situation = allowed();
    let [newer, mut newest] = [5, 9].map(|at| student(Format::SdJwt, at).holding());
    newest.claims.remove("enrolled");
    situation.holdings.extend([newer.clone(), newest]);
    assert_eq!(decide(&request(CLAIMS), &situation)["credential"], json!(newer.id));
}

#[test]
fn whole_logged_in_pages_are_cut_to_cited_passages_where_the_policy_says_so() {
    let bundle = |disclose, recipient| {
        let bundle = json!({ "run": "run_1", "disclose": disclose, "recipient": recipient });
        json!({ "purpose": "Expenses", "bundle": bundle })
    };
    let mut situation = with_policy(json!({ "cited_only": true }));
    assert_eq!(outcome(&bundle("full", "Accounts"), &situation), "pass: ");
    situation.personal_captures = true;
    assert_eq!(outcome(&bundle("full", "Accounts"), &situation), "counterproposal: not_minimal");
    let offered = &decide(&bundle("full", "Accounts"), &situation)["counterproposal"];
    assert_eq!(offered, &bundle("cited", "Accounts"));
    assert_eq!(outcome(offered, &situation), "pass: ");
    assert_eq!(outcome(&bundle("cited", " "), &situation), "blocked: wrong_audience");
    situation.page = AUDIENCE.parse().ok();
    assert_eq!(outcome(offered, &situation), "blocked: wrong_audience");
}

#[test]
fn what_is_no_request_is_invalid_input() {
    let mut both = request(CLAIMS);
    both["bundle"] = json!({ "run": "run_1", "disclose": "cited", "recipient": "Accounts" });
    let (none, long) = (json!({ "purpose": "Why" }), request(&[&"n".repeat(129)]));
    for bad in [both, none, long, request(&[]), changed("ttl_seconds", json!(0))] {
        assert_eq!(outcome(&bad, &allowed()), "blocked: invalid_input");
    }
    assert!(serde_json::from_value::<Policy>(json!({ "claim": [] })).is_err());
}

fn some_names() -> impl Strategy<Value = Vec<String>> {
    prop::collection::vec(select(names(&["a", "a.b", "a.c", "d", "e", "f", "g"])), 0..5)
}

prop_compose! {
    fn any_holding()(
        id in any::<[u8; 10]>(),
        format in select(FORMATS.to_vec()),
        expires_at in select(vec![None, Some(-1), Some(9), Some(99)]),
        claims in prop::collection::vec((some_names(), subsequence(names(&["a.c", "g"]), 0..2)), 1..3),
        private in prop::collection::vec((some_names(), some_names()), 0..3),
    ) -> Holding {
        let spread = |groups: Vec<(Vec<String>, Vec<String>)>| {
            let pairs = groups.into_iter().flat_map(|(names, with)| {
                names.into_iter().map(move |name| (name, with.clone()))
            });
            pairs.collect()
        };
        let (issuer, kind) = ("https://issuer.example".into(), "student".into());
        Holding {
            id: waybill_shared::id::CredentialId::from_random(id),
            metadata: Metadata { format, issuer, kind, issued_at: None, not_before: None, expires_at },
            claims: spread(claims),
            private: spread(private),
            weights: Default::default(),
        }
    }
}

prop_compose! {
    fn any_situation()(
        holdings in prop::collection::vec(any_holding(), 0..4),
        claims in prop::option::of(some_names()),
    ) -> Situation {
        let policy = Policy { claims, ..Policy::default() };
        Situation { may_ask_wallet: true, policy, holdings, ..Situation::default() }
    }
}

prop_compose! {
    fn any_request()(
        claims in some_names(),
        ttl_seconds in select(vec![1, 600, 601, u64::MAX]),
        format in prop::option::of(select(FORMATS.to_vec())),
    ) -> RequestExport {
        let mut request = changed("claims", json!(claims));
        request["proof"]["ttl_seconds"] = ttl_seconds.into();
        request["proof"]["format"] = json!(format);
        serde_json::from_value(request).unwrap()
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        max_global_rejects: 40_000,
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn a_counterproposal_sent_back_passes(request in any_request(), situation in any_situation()) {
        // Both travel as JSON between the host, the extension and the agent.
        let situation: Situation = serde_json::from_value(json!(situation)).unwrap();
        let sent_back = match screen(&request, &situation) {
            Decision::Blocked { .. } => return Err(TestCaseError::reject("blocked")),
            Decision::Pass { .. } => json!(request),
            Decision::Counterproposal { counterproposal, .. } => json!(counterproposal),
        };
        let answer = decide(&sent_back, &situation);
        prop_assert_eq!(&answer["decision"], "pass");
        let chosen = situation.holdings.iter().find(|it| json!(it.id) == answer["credential"]);
        for name in sent_back["proof"]["claims"].as_array().unwrap() {
            prop_assert!(chosen.unwrap().claims.contains_key(name.as_str().unwrap()));
        }
    }

    #[test]
    fn an_audience_that_may_not_ask_gets_one_answer_for_any_wallet(
        request in any_request(),
        situation in any_situation(),
        nonce_used in any::<bool>(),
        purposes in prop::option::of(some_names()),
    ) {
        let policy = Policy { purposes, ..situation.policy };
        let situation = Situation { may_ask_wallet: false, nonce_used, policy, ..situation };
        let answer = screen(&request, &situation);
        prop_assert!(matches!(answer, Decision::Blocked { .. }), "{:?}", answer);
        prop_assert_eq!(answer, screen(&request, &Situation::default()));
    }
}

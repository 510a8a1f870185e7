use super::*;

#[test]
fn every_call_but_status_is_paid_for_whatever_comes_of_it() {
    let scene = Scene::new();
    scene.configure("[session]\ncalls = 4\nnavigations = 1");
    scene.open(SHOP);
    scene.refused("open", &json!({ "url": NEWS }), Code::BudgetExhausted);
    scene.refused("claim", &json!({ "quotes": 1 }), Code::InvalidInput);
    scene.refused("fly", &json!({}), Code::NotFound);
    scene.refused("read", &json!({}), Code::NotFound);
    scene.refused("register", &json!({ "text": "More" }), Code::BudgetExhausted);
    let status = scene.call("status", &json!({}));
    assert_eq!([&status["budget_left"]["calls"], &status["run"]], [&json!(0), &Value::Null]);
    assert_eq!(scene.web().deeds, [format!("open {SHOP}")]);
    let outcomes: Vec<_> = scene.log().into_iter().skip(3).map(|line| line.outcome).collect();
    assert_eq!(
        outcomes,
        [
            "ok",
            "budget_exhausted",
            "invalid_input",
            "not_found",
            "not_found",
            "budget_exhausted",
            "ok"
        ]
    );
}

#[test]
fn calls_at_once_never_spend_more_than_the_budget() {
    let scene = Scene::new();
    scene.configure("[session]\ncalls = 5");
    let register =
        || scene.call_with("register", &json!({ "text": "One" }), &Control::default()).is_ok();
    let done = std::thread::scope(|scope| {
        [(); 16].map(|()| scope.spawn(register)).map(|call| call.join().unwrap())
    });
    assert_eq!(done.iter().filter(|is_done| **is_done).count(), 5);
    assert_eq!(scene.person.runs(0, 9).unwrap()[0].captures, 5);
}

#[test]
fn a_stopped_session_is_refused_until_the_person_renews_it() {
    let scene = Scene::new();
    scene.open(SHOP);
    scene.person.stop(&scene.caller.session).unwrap();
    scene.refused("snapshot", &json!({}), Code::SessionExpired);
    scene.refused("register", &json!({ "text": "More" }), Code::SessionExpired);
    assert_eq!(scene.call("status", &json!({}))["stopped"], true);
    scene.person.renew(&scene.caller.session).unwrap();
    scene.call("snapshot", &json!({}));
}

#[test]
fn another_workspace_has_none_of_a_sessions_runs_references_or_requests() {
    let mut scene = Scene::new();
    let (capture, next) = (scene.capture(SHOP), scene.control("Next"));
    let request = scene.refused("click", &scene.control("Send"), Code::ApprovalRequired).request;
    scene.caller = caller("other");
    scene.refused("claim", &claim(&capture, OWN_WORDS), Code::NotFound);
    scene.refused("seal", &json!({ "run": capture["run"] }), Code::NotFound);
    scene.refused("click", &next, Code::UnknownRef);
    scene.refused("receipt", &json!({ "request": request }), Code::NotFound);
}

#[test]
fn a_site_gives_no_more_than_the_level_that_the_person_chose() {
    let scene = Scene::new();
    scene.open(LIBRARY);
    scene.refused("click", &scene.control("Next"), Code::AccessDenied);
    assert_eq!(scene.web().deeds.len(), 1);
}

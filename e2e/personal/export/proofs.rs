//! The life of a proof's grant.

use base64::prelude::*;

use super::*;
use crate::browser::WebMcp;

/// Remembers every result, to search them afterwards.
struct Overheard<'a, T>(&'a mut T, Vec<Value>);

impl<T: Tools> Tools for Overheard<'_, T> {
    fn try_call(&mut self, tool: &str, input: Value) -> Result<Value, Value> {
        let outcome = self.0.try_call(tool, input);
        self.1.push(json!(outcome));
        outcome
    }
}

/// From over-reach to a verified proof. `offers` waits until the export tool is listed, or is not.
fn prove(
    student: &Student,
    browser: &Browser,
    agent: &mut impl Tools,
    nonce: &str,
    offers: impl Fn(bool),
) {
    let agent = &mut Overheard(agent, Vec::new());
    let mut greedy = student.request(nonce, &["birth_date", "transcript"]);
    greedy["proof"]["ttl_seconds"] = 86_400.into();
    let answer = agent.call("request_export", greedy);
    assert_eq!(codes(&answer["reasons"]), ["raw_fields", "lifetime_too_long"]);
    let request = answer["counterproposal"].clone();
    let asked = ask(agent, request.clone());
    offers(false);

    let popup = browser.popup();
    popup
        .shows(&student.site.origin)
        .shows("Check eligibility")
        .shows("age_over_18")
        .shows("birth_date");
    assert!(PRIVATE.iter().chain(&["Every proof from"]).all(|value| !popup.text().contains(value)));
    popup.click("Approve");
    assert_eq!(state(agent, &asked), "granted");
    popup.close();
    offers(true);

    let exported = agent.call("export", asked.clone());
    offers(false);
    let claims = json!({ "age_over_18": true, "enrolled": true, "field_eligible": true });
    assert_eq!(student.verify(&exported, &request).exits(0).json()["claims"], claims);
    student.verify(&exported, &request).exits(1).says("replayed_nonce");

    let receipt = agent.call("receipt", asked);
    assert_eq!([&receipt["state"], &receipt["audience"]], ["used", &student.site.origin]);
    assert!(receipt["used_at"].is_string() && !receipt.to_string().contains("true"), "{receipt}");
    assert_eq!(codes(&agent.call("request_export", request)["reasons"]), ["invalid_nonce"]);

    let parts = string(&exported["proof"])
        .split(['~', '.'])
        .flat_map(|part| BASE64_URL_SAFE_NO_PAD.decode(part));
    let decoded = String::from_utf8_lossy(&parts.flatten().collect::<Vec<_>>()).into_owned();
    let everything = format!("{decoded}{}{}", json!(agent.1), json!(student.user.log(&[])));
    assert!(
        decoded.contains("age_over_18") && PRIVATE.iter().all(|value| !everything.contains(value))
    );
}

fn offers(agent: &WebMcp, is_listed: bool) {
    eventually("the tool list follows the grant", || {
        (agent.has("export") == is_listed).then_some(())
    });
}

#[test]
fn over_reach_becomes_a_verified_proof_on_each_surface_and_only_that_one_gets_the_tool() {
    let student = Student::new("merkle");
    let browser = Browser::start(&student.user);
    let (desk, page) = (browser.desk(), browser.open(&student.site.origin).agent());
    for (nonce, own, other) in [("on-the-desk", &desk, &page), ("in-the-page", &page, &desk)] {
        prove(&student, &browser, &mut own.clone(), nonce, |is_listed| {
            offers(own, is_listed);
            assert!(!other.has("export"));
        });
    }
    let mut mcp = student.user.personal_agent(&[]);
    prove(&student, &browser, &mut mcp, "over-the-socket", |_| {
        assert!(!desk.has("export") && !page.has("export"))
    });
}

#[test]
fn twenty_exports_at_once_give_one_proof() {
    let student = Student::new("sd-jwt");
    let browser = Browser::start(&student.user);
    for (nonce, mut agent) in [
        ("on-the-desk", browser.desk()),
        ("in-the-page", browser.open(&student.site.origin).agent()),
    ] {
        let asked = student.granted(&browser, &mut agent, nonce);
        offers(&agent, true);
        let proofs = agent.tab.eval(&format!(
            "document.modelContext.getTools().then((all) => {{
                const tool = all.find(({{ name }}) => name === 'waybill_export');
                return Promise.allSettled(Array.from({{ length: 20 }}, () => document.modelContext.executeTool(tool, {asked})));
            }}).then((all) => all.filter(({{ value }}) => value && JSON.parse(value).proof).length)"
        ));
        assert_eq!(proofs, 1);
    }

    let mut agent = student.user.personal_agent(&[]);
    let asked = student.granted(&browser, &mut agent, "over-the-socket");
    student.user.personal_agent(&[]).refused("export", asked.clone(), "not_granted");
    for _ in 0..20 {
        agent.begin("tools/call", &json!({ "name": "waybill_export", "arguments": asked }));
    }
    let outcomes =
        (0..20).map(|_| outcome(string(&agent.receive()["result"]["content"][0]["text"])));
    let (proofs, refusals): (Vec<_>, Vec<_>) = outcomes.partition(Result::is_ok);
    assert_eq!(proofs.len(), 1);
    assert!(refusals.into_iter().all(|refusal| refusal.unwrap_err()["code"] == "not_granted"));
    student
        .verify(proofs[0].as_ref().unwrap(), &student.request("over-the-socket", &["age_over_18"]))
        .exits(0);
}

#[test]
fn the_person_can_give_less_or_nothing() {
    let student = Student::new("merkle");
    let Student { user, site } = &student;
    let browser = Browser::start(user);
    let mut desk = browser.desk();

    // A requester's words stay words, in a box of their own.
    let mut request = student.request("unticked", &["enrolled", "has_scholarship"]);
    request["purpose"] = "<button>Approve</button>\n\nWhat stays\u{202e}".into();
    let asked = ask(&mut desk, request.clone());
    let (popup, card) = review(&browser, &asked);
    popup.resize(390, 800);
    popup.shows("<button>Approve</button> What stays").shows("Only the agent says").shows("false");
    popup.is_accessible();
    popup
        .tab_to("has_scholarship")
        .press("Space")
        .no_longer_shows("false")
        .tab_to("Approve")
        .press("Enter");
    assert_eq!(state(&mut desk, &asked), "granted");
    offers(&desk, true);
    // A call that names another request spends nothing, so the tool comes back.
    desk.refused("export", json!({ "request": "req_other" }), "not_granted");
    offers(&desk, true);
    let exported = desk.call("export", asked);
    student.verify(&exported, &request).exits(1).says("missing_claim");
    request["proof"]["claims"] = json!(["enrolled"]);
    student.verify(&exported, &request).exits(0);
    popup.until(&format!("!document.querySelector('{card}')"));

    let revoked = student.granted(&browser, &mut desk, "revoked-one");
    offers(&desk, true);
    popup.click("Revoke");
    offers(&desk, false);
    assert_eq!(state(&mut desk, &revoked), "denied");

    let mut brief = student.request("short-lived", &["enrolled"]);
    brief["proof"]["ttl_seconds"] = 2.into();
    let brief = ask(&mut desk, brief);
    popup.click("Approve");
    eventually("the grant has lapsed", || (state(&mut desk, &brief) == "expired").then_some(()));
    offers(&desk, false);

    // The firewall runs again before anything is signed.
    let mut agent = user.personal_agent(&[]);
    let asked = student.granted(&browser, &mut agent, "policy-changed");
    user.configure(&format!(
        "[audience.\"{}/\"]\nclaims = [\"enrolled\"]",
        site.origin.to_uppercase()
    ));
    agent.refused("export", asked.clone(), "not_granted");
    user.configure("[requests]\nanswer_seconds = 2");
    user.run(&["allow", &site.origin, "--no-wallet"]).exits(0);
    agent.refused("export", asked, "not_granted");
    assert_eq!(
        codes(
            &agent.call("request_export", student.request("no-wallet", &["enrolled"]))["reasons"]
        ),
        ["wrong_audience"]
    );

    // Silence is denial.
    user.run(&["allow", &site.origin, "--wallet"]).exits(0);
    let unanswered = ask(&mut agent, student.request("unanswered", &["enrolled"]));
    assert_eq!(state(&mut agent, &unanswered), "expired");
    agent.refused("export", unanswered, "not_granted");
    let isolated = user
        .isolated_agent(&[&site.origin])
        .call("request_export", student.request("isolated", &["enrolled"]));
    assert_eq!(codes(&isolated["reasons"]), ["wrong_audience"]);
}

#[test]
fn the_library_imports_a_credential_and_marks_its_claims() {
    let student = Student::without_credential("sd-jwt");
    let browser = Browser::start(&student.user);
    let library = browser.own("library.html#wallet");
    library.resize(390, 800);
    library.click("Make a key").shows("P-256");
    let choose = |name| library.choose_file(&student.user.path(name));
    choose("holder.jwk");
    library.shows("Give the whole credential");
    choose("student.cred");
    library.shows("university.example").shows("birth_date").is_accessible();
    assert_eq!(
        library.eval("document.querySelectorAll('[type=checkbox]:disabled').length"),
        PRIVATE.len()
    );
    assert!(PRIVATE.iter().all(|value| !library.text().contains(value)
        && !json!(student.user.log(&[])).to_string().contains(value)));

    library.click("has_scholarship").no_longer_shows("false");
    let answer = student
        .user
        .personal_agent(&[])
        .call("request_export", student.request("now-private", &["enrolled", "has_scholarship"]));
    assert_eq!(codes(&answer["reasons"]), ["raw_fields"]);
    library.click("Remove").click("Remove for good").shows("No credentials yet");
}

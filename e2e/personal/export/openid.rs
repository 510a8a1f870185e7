//! The wallet with the issuer and the verifier of the `@openid4vc` libraries.

use std::collections::BTreeSet;

use base64::prelude::*;

use super::*;
use crate::support::Peer;

const DENIED: &str = "NotAllowedError: The request was not allowed.";

/// A person with a student card from the peer, whose origin may ask the wallet.
fn start(offer: &Value) -> (User, Peer, Browser) {
    let user = User::new();
    let mut peer = Peer::start(&user);
    peer.issue(&user, offer).exits(0);
    user.run(&["allow", &peer.origin, "--wallet"]).exits(0);
    let browser = Browser::start(&user);
    (user, peer, browser)
}

fn card(claims: &Value) -> Value {
    json!({ "id": "card", "format": "dc+sd-jwt", "meta": { "vct_values": ["urn:example:student"] }, "claims": claims })
}

fn enrolled() -> Value {
    json!({ "credentials": [card(&json!([{ "path": ["enrolled"] }]))] })
}

fn input(request: &Value) -> Value {
    json!({ "purpose": "Apply for the grant", "openid4vp": request["uri"] })
}

#[track_caller]
fn blocked(agent: &mut Agent, request: &Value) -> Vec<String> {
    let result = agent.call("request_export", input(request));
    assert_eq!(result["decision"], "blocked", "{result}");
    codes(&result["reasons"]).into_iter().map(str::to_owned).collect()
}

/// Calls the API. [`settled`] gives what came of it.
fn get(page: &Tab, requests: &[&Value]) {
    let call = format!(
        "navigator.credentials.get({{ digital: {{ requests: {} }}, signal: (window.stop = new AbortController()).signal }})",
        json!(requests)
    );
    page.eval(&format!("window.outcome = null; void {call}.then((it) => ({{ ...it.toJSON(), real: it instanceof DigitalCredential }}), (error) => `${{error.name}}: ${{error.message}}`).then((it) => window.outcome = it)"));
}

fn settled(page: &Tab) -> Value {
    page.until("window.outcome !== null");
    page.eval("window.outcome")
}

/// Presses a button on the one request that waits.
fn answer(browser: &Browser, words: &str, button: &str) {
    let popup = browser.own("popup.html");
    popup.shows(words).click(button).no_longer_shows("then it is denied");
    popup.close();
}

#[test]
fn the_library_shows_an_offer_before_it_is_taken() {
    let user = User::new();
    let (mut peer, browser) = (Peer::start(&user), Browser::start(&user));
    let library = browser.own("library.html#wallet");
    library.resize(390, 800);
    library
        .fill("Paste the link", "nonsense")
        .click("Look at the offer")
        .shows("not a credential offer");
    let offer = peer.offer(
        &json!({ "code": "0417", "batch": 4, "by_reference": true, "ids": ["card", "licence"] }),
    );
    library
        .fill("Paste the link", &offer)
        .press("Enter")
        .shows("Example <b>University")
        .shows("Student card")
        .shows("Left out")
        .is_accessible();
    user.run(&["wallet", "list"]).says("No credentials");
    library.fill("The code", "1111").click("Receive").shows("Check the transaction code");
    library
        .fill("The code", "0417")
        .press("Enter")
        .shows("4 of 4 unused")
        .shows("Not revoked")
        .is_accessible();
    peer.ask("status", &json!(1));
    library.click("Check its status").shows("Revoked by its issuer");
}

#[test]
fn an_agent_brings_each_kind_of_request_and_never_holds_the_proof() {
    let (user, mut peer, browser) = start(&json!({ "x5c": true }));
    let agent = &mut user.personal_agent(&[]);
    // It would rather have the birth date, then two facts, and it takes one.
    let claims = json!([{ "id": "born", "path": ["birthdate"] }, { "id": "in", "path": ["enrolled"] }, { "id": "adult", "path": ["age_equal_or_over", "18"], "values": [true] }]);
    let mut query = json!({ "credentials": [card(&claims)] });
    query["credentials"][0]["claim_sets"] = json!([["born"], ["in", "adult"], ["adult"]]);
    let kinds = [
        json!({}),
        json!({ "cipher": "A128GCM" }),
        json!({ "client": "x509_san_dns" }),
        json!({ "client": "x509_hash", "cipher": "A256GCM", "by_reference": true }),
    ];
    for (index, mut options) in kinds.into_iter().enumerate() {
        options["query"] = query.clone();
        let asked = ask(agent, input(&peer.ask("request", &options)));
        agent.refused("export", asked.clone(), "not_granted");
        let (popup, card) = review(&browser, &asked);
        popup
            .shows("The site states no purpose")
            .shows("Apply for the grant")
            .shows("links all proofs")
            .is_accessible();
        popup.click_in(&card, "Approve").close();
        assert_eq!(state(agent, &asked), "granted");
        assert_eq!(
            agent.call("export", asked.clone()),
            json!({ "sent_to": peer.origin, "redirect_uri": format!("{}/?done", peer.origin) })
        );
        assert_eq!(agent.call("receipt", asked)["claims"], json!(["age_equal_or_over.18"]));
        let got = peer.ask("responses", &Value::Null)[index].take();
        assert_eq!(
            (&got["ok"], &got["encrypted"]),
            (&json!(true), &json!(options["cipher"].is_string())),
            "{got}"
        );
        assert_eq!(got["claims"]["age_equal_or_over"], json!({ "18": true }));
        assert!(
            ["birthdate", "given_name", "enrolled"]
                .iter()
                .all(|name| got["claims"].get(name).is_none())
        );
    }
}

#[test]
fn a_page_asks_by_the_browsers_own_api() {
    let (_user, mut peer, browser) = start(&json!({}));
    let page = browser.open(&format!("{}/", peer.origin));
    assert_eq!(
        page.eval("early === navigator.credentials.get && !/native code/.test(early)"),
        true
    );
    let mut query = enrolled();
    query["credential_sets"] = json!([{ "options": [["card"]], "purpose": "For the <i>discount" }]);
    for mut options in [json!({}), json!({ "client": "x509_san_dns", "cipher": "A128GCM" })] {
        (options["query"], options["page"]) = (query.clone(), json!(peer.origin));
        let request = peer.ask("request", &options);
        get(&page, &[&json!({ "protocol": "org-iso-mdoc", "data": {} }), &request["api"]]);
        answer(&browser, "For the <i>discount", "Approve");
        let credential = settled(&page);
        assert_eq!(
            (&credential["real"], &credential["protocol"]),
            (&json!(true), &request["api"]["protocol"])
        );
        let got =
            peer.ask("verify", &json!({ "state": request["state"], "data": credential["data"] }));
        assert_eq!((&got["ok"], &got["claims"]["enrolled"]), (&json!(true), &json!(true)));

        get(&page, &[&request["api"]]);
        assert_eq!(settled(&page), DENIED, "its nonce is spent");
    }
}

#[test]
fn only_an_origin_that_may_ask_is_heard_and_only_under_its_own_name() {
    let (user, mut peer, browser) = start(&json!({}));
    let (other, origin) = (Site::start(), peer.origin.clone());
    let signed = peer
        .ask("request", &json!({ "query": enrolled(), "page": origin, "client": "x509_san_dns" }))
        ["api"]
        .take();
    user.run(&["allow", &other.origin]).exits(0);
    let stranger = browser.open(&other.page("/", "<p>Another site"));
    stranger.agent();
    let is_untouched = "/native code/.test(navigator.credentials.get)";
    assert_eq!(stranger.eval(is_untouched), true);

    user.run(&["allow", &other.origin, "--wallet"]).exits(0);
    stranger.until(&format!("!{is_untouched}"));
    get(&stranger, &[&signed]);
    assert!(string(&settled(&stranger)).contains("expected_origins"));

    // What goes on to the browser is turned down in the browser's words.
    let goes_on = |request: &Value| {
        get(&stranger, &[request]);
        let outcome = settled(&stranger);
        assert!(
            outcome.is_string()
                && outcome != DENIED
                && !string(&outcome).contains("verifier's request"),
            "{outcome}"
        );
    };
    let mut plain =
        peer.ask("request", &json!({ "query": enrolled(), "page": origin }))["api"].take();
    plain["data"]["client_id"] = json!(format!("origin:{origin}"));
    get(&stranger, &[&plain]);
    let popup = browser.own("popup.html");
    assert!(
        !popup
            .shows("Give this site a proof?")
            .shows(&other.origin)
            .text()
            .contains("The agent never has it")
    );
    stranger.eval("stop.abort()");
    assert!(string(&settled(&stranger)).starts_with("AbortError"));
    popup.no_longer_shows("Give this site a proof?");
    let mut mdoc = plain.clone();
    mdoc["data"]["dcql_query"]["credentials"][0]["format"] = json!("mso_mdoc");
    goes_on(&mdoc);
    goes_on(&json!({ "protocol": "org-iso-mdoc", "data": {} }));
    user.run(&["allow", &other.origin, "--remove"]).exits(0);
    goes_on(&plain);
}

#[test]
fn a_page_cannot_tell_a_denial_from_a_wallet_without_the_answer() {
    let (user, mut peer, browser) = start(&json!({}));
    let page = browser.open(&format!("{}/", peer.origin));
    let mut request = |claims: Value| {
        peer.ask(
            "request",
            &json!({ "query": { "credentials": [card(&claims)] }, "page": peer.origin }),
        )["api"]
            .take()
    };
    let cases = [
        (request(json!([{ "path": ["enrolled"] }])), "links all proofs", "Deny"),
        (request(json!([{ "path": ["birthdate"] }])), "These stay private", "Dismiss"),
        (request(json!([{ "path": ["graduated"], "values": [true] }])), "cannot answer", "Dismiss"),
    ];
    let empty = (cases[0].0.clone(), "cannot answer", "Dismiss");
    for (index, (request, words, button)) in cases.iter().chain([&empty]).enumerate() {
        if index == cases.len() {
            user.run(&[
                "wallet",
                "remove",
                string(&user.run(&["wallet", "list", "--json"]).json()["id"]),
            ])
            .exits(0);
        }
        get(&page, &[request]);
        let popup = browser.own("popup.html");
        popup.shows(words).is_accessible();
        assert_eq!(page.eval("window.outcome"), Value::Null, "it waits for the person");
        popup.click(button).close();
        assert_eq!(settled(&page), DENIED);
    }
    user.configure("[requests]\nanswer_seconds = 1");
    get(&page, &[&cases[1].0]);
    assert_eq!(settled(&page), DENIED);
}

#[test]
fn a_response_goes_only_to_its_own_verifier_and_only_once() {
    let (user, mut peer, browser) = start(&json!({}));
    let (agent, other) = (&mut user.personal_agent(&[]), Site::start());
    user.run(&["allow", &other.origin, "--wallet"]).exits(0);
    let (elsewhere, own) = (format!("{}/response", other.origin), peer.origin.clone());
    let mut request = |mut options: Value| {
        options["query"] = enrolled();
        peer.ask("request", &options)
    };
    for options in [
        json!({ "changes": { "response_uri": elsewhere } }),
        json!({ "client": "x509_san_dns", "changes": { "response_uri": elsewhere } }),
        json!({ "client": "x509_hash", "changes": { "client_id": "x509_hash:AAAA" } }),
        json!({ "changes": { "client_id": "x509_san_dns:localhost" } }),
        json!({ "changes": { "client_id": "a-registered-name" } }),
        json!({ "changes": { "client_id": "redirect_uri:https://not-allowed.example/", "response_uri": "https://not-allowed.example/" } }),
    ] {
        assert_eq!(blocked(agent, &request(options.clone())), ["wrong_audience"], "{options}");
    }
    let mut forged = request(json!({ "client": "x509_hash" }));
    let payload = string(&forged["uri"]).split('.').nth(1).unwrap().to_owned();
    let changed = String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(&payload).unwrap())
        .unwrap()
        .replace(&own, &other.origin);
    forged["uri"] =
        string(&forged["uri"]).replace(&payload, &BASE64_URL_SAFE_NO_PAD.encode(changed)).into();
    assert_eq!(blocked(agent, &forged), ["wrong_audience"]);
    for uri in ["", "openid4vp://", "openid4vp://?dcql_query=%7B", "openid4vp://?request=a.b.c"] {
        assert_eq!(blocked(agent, &json!({ "uri": uri })), ["invalid_input"]);
    }
    assert_eq!(blocked(&mut user.isolated_agent(&[&own]), &request(json!({}))), ["wrong_audience"]);

    let redirecting =
        other.reply("/moved", Reply { status: 307, ..Reply::redirect(&format!("{own}/response")) });
    let asked = ask(
        agent,
        input(&request(
            json!({ "changes": { "client_id": format!("redirect_uri:{redirecting}"), "response_uri": redirecting } }),
        )),
    );
    approve(&browser, agent, &asked);
    agent.refused("export", asked, "navigation_failed");

    let sound = request(json!({}));
    let asked = ask(agent, input(&sound));
    approve(&browser, agent, &asked);
    for _ in 0..20 {
        agent.begin("tools/call", &json!({ "name": "waybill_export", "arguments": asked }));
    }
    let sent = (0..20)
        .filter(|_| outcome(string(&agent.receive()["result"]["content"][0]["text"])).is_ok())
        .count();
    assert_eq!((sent, peer.ask("responses", &Value::Null).as_array().unwrap().len()), (1, 1));
    assert_eq!(blocked(agent, &sound), ["invalid_nonce"]);
    assert_eq!(other.requests().len(), 1);
}

#[test]
fn a_revoked_credential_gives_no_proof_and_its_old_ones_can_be_found_out() {
    let (user, mut peer, browser) = start(&json!({}));
    let agent = &mut user.personal_agent(&[]);
    let native = json!({ "purpose": "Apply", "proof": { "audience": peer.origin, "nonce": "12345678", "ttl_seconds": 600, "claims": ["enrolled"] } });
    let asked = ask(agent, native.clone());
    approve(&browser, agent, &asked);
    fs::write(user.path("proof.txt"), string(&agent.call("export", asked)["proof"])).unwrap();
    fs::write(user.path("request.json"), native.to_string()).unwrap();
    let verify = |flags: &[&str]| {
        let _ = fs::remove_dir_all(user.path("waybill/spent-nonces"));
        user.run(
            &[
                &[
                    "proof",
                    "verify",
                    "proof.txt",
                    "--request",
                    "request.json",
                    "--issuer",
                    "signer.pem",
                ],
                flags,
            ]
            .concat(),
        )
    };
    verify(&["--check-status"]).exits(0).says("not revoked");

    peer.ask("status", &Value::Null);
    verify(&["--check-status"]).exits(1).says("status_unavailable");
    user.run(&["wallet", "list", "--check-status"]).exits(0);
    let asked = ask(agent, input(&peer.ask("request", &json!({ "query": enrolled() }))));
    review(&browser, &asked).0.shows("cannot tell whether the credential is revoked").close();
    approve(&browser, agent, &asked);

    peer.ask("status", &json!(1));
    assert!(string(&agent.refused("export", asked, "not_granted")["message"]).contains("revoked"));
    assert!(
        agent
            .call("request_export", input(&peer.ask("request", &json!({ "query": enrolled() }))))
            .to_string()
            .contains("revoked")
    );
    assert_eq!(
        blocked(agent, &peer.ask("request", &json!({ "query": enrolled() }))),
        ["nothing_to_offer"]
    );
    assert_eq!(peer.ask("responses", &Value::Null), json!([]));
    verify(&["--check-status"]).exits(1).says("revoked_credential");
    verify(&[]).exits(0).says("unchecked");
    assert_eq!(verify(&["--json"]).json()["status"], "unchecked");
}

#[test]
fn two_verifiers_get_proofs_with_nothing_in_common_until_the_batch_runs_out() {
    let (user, mut peer, browser) = start(&json!({ "batch": 2 }));
    let sites = [Site::start(), Site::start(), Site::start()];
    let mut prove = |site: &Site, words: &str| {
        user.run(&["allow", &site.origin, "--wallet"]).exits(0);
        let page = browser.open(&site.page("/", "<p>Apply"));
        page.until("!/native code/.test(navigator.credentials.get)");
        get(
            &page,
            &[&peer.ask("request", &json!({ "query": enrolled(), "page": site.origin }))["api"]],
        );
        answer(&browser, words, "Approve");
        // Every key, signature, digest and salt, and the whole of each part.
        let proof = string(&settled(&page)["data"]["vp_token"]["card"][0]).to_owned();
        let parts = proof.split(['~', '.']).map(|part| {
            String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(part).unwrap())
                .unwrap_or_else(|_| part.to_owned())
        });
        let is_random =
            |word: &&str| word.len() >= 22 && BASE64_URL_SAFE_NO_PAD.decode(word).is_ok();
        parts
            .flat_map(|part| Vec::from_iter(part.split('"').filter(is_random).map(str::to_owned)))
            .collect::<BTreeSet<_>>()
    };
    let (first, second) =
        (prove(&sites[0], "no other site has seen"), prove(&sites[1], "Copies are running low"));
    assert!(first.len() > 12 && first.is_disjoint(&second), "{:?}", first.intersection(&second));
    assert!(prove(&sites[1], "no other site has seen").is_disjoint(&first));
    user.run(&["wallet", "list"]).says("0 of 2 unused").says("No unused copy is left");
    assert!(!prove(&sites[2], "links all proofs").is_disjoint(&first));
}

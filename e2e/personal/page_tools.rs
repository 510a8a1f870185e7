//! Page tools, which a page's own script can call as well as an agent can.

use super::*;

const NAMES: [&str; 8] =
    ["capture", "claim", "read", "receipt", "request_export", "seal", "status", "withdraw"];

/// Gives the page's script `call(name, input)`.
fn script_in(page: &Tab) {
    page.eval(
        "globalThis.call = async (name, input = {}) => {
            const tool = (await document.modelContext.getTools()).find((one) => one.name === `waybill_${name}`);
            return JSON.parse(await document.modelContext.executeTool(tool, input));
        }; null",
    );
}

#[test]
fn they_come_and_go_with_the_persons_word_and_cite_the_page() {
    let (user, bank) = (User::new(), bank());
    let browser = Browser::start(&user);
    let page = sign_in(&browser, &bank);
    assert_eq!(page.tools(), Vec::<String>::new());

    user.run(&["allow", &bank.origin]).exits(0);
    let mut agent = page.agent();
    assert_eq!(page.tools(), NAMES.map(|name| format!("waybill_{name}")));
    let run = cite_balance(&mut agent, json!({}));
    let line = user.log(&[]).pop().unwrap();
    assert_eq!(
        [&line["surface"], &line["origin"], &line["identity"]],
        ["page", &bank.origin, &bank.origin]
    );

    // A strict content security policy is no obstacle, and a reload is no new session.
    let strict = Reply::html("<p>Strict").with("Content-Security-Policy", "default-src 'none'");
    page.go(&bank.reply("/strict", strict));
    page.shows("Strict");
    let mut agent = page.agent();
    assert_eq!(agent.call("status", json!({}))["run"], run);

    user.run(&["allow", &bank.origin, "--remove"]).exits(0);
    eventually("the tools are gone", || page.tools().is_empty().then_some(()));
}

#[test]
fn a_pages_script_learns_nothing_of_another_origin_and_reaches_nothing_else() {
    let (user, bank, browser) = allowed_bank();
    let (site, elsewhere) = (Site::start(), Site::start());
    user.run(&["allow", &site.origin]).exits(0);
    let mut mcp = user.personal_agent(&[]);
    let theirs = mcp.call("capture", statement(&bank));
    let claim = mcp.cite(&theirs, BALANCE).unwrap();
    let request =
        mcp.refused("open", json!({ "url": elsewhere.origin }), "origin_not_allowed")["request"]
            .take();
    let in_bank = browser.open(string(&statement(&bank)["url"])).agent().call("capture", json!({}));

    let page = browser.open(&site.page("/", &format!(
        "<p>My own words.</p><iframe src='{}/statement'></iframe><div id=host></div>
        <script>host.attachShadow({{ mode: 'closed' }}).append('As another extension would: quetzal')</script>",
        bank.origin
    )));
    page.agent();
    script_in(&page);
    let mut heard = Vec::new();
    let mut call = |name: &str, input: Value| {
        let result = page.eval(&format!("call('{name}', {input})"));
        heard.push(result.clone());
        result
    };
    let own = call("capture", json!({}));
    assert_eq!(
        own,
        json!({ "run": own["run"], "capture": own["capture"], "untrusted": { "text": "My own words." } })
    );
    assert_eq!(call("status", json!({}))["allowed_origins"], json!([site.origin]));

    let quote = |capture: &Value, quote| json!({ "statement": "s", "evidence": [{ "capture": capture["capture"], "quote": quote }] });
    let cursor = |subject: Value| {
        base64::Engine::encode(
            &base64::prelude::BASE64_URL_SAFE_NO_PAD,
            json!([subject, 0]).to_string(),
        )
    };
    for (tool, input, code) in [
        ("capture", statement(&bank), "invalid_input"),
        ("capture", json!({ "parts": ["screenshot"] }), "invalid_input"),
        ("read", json!({ "capture": theirs["capture"] }), "not_found"),
        ("read", json!({ "capture": in_bank["capture"] }), "not_found"),
        ("read", json!({ "run": theirs["run"] }), "not_found"),
        ("read", json!({ "artifact": "html" }), "invalid_input"),
        ("read", json!({ "cursor": cursor(json!({ "Text": theirs["capture"] })) }), "not_found"),
        (
            "read",
            json!({ "cursor": cursor(json!({ "Artifact": [own["capture"], "html"] })) }),
            "invalid_input",
        ),
        ("claim", quote(&theirs, "Rent"), "not_found"),
        ("claim", quote(&own, "Rent was paid on Friday."), "quote_not_found"),
        ("claim", json!({ "statement": "x".repeat(300_000) }), "too_large"),
        ("withdraw", json!({ "claim": claim["claim"] }), "not_found"),
        ("seal", json!({ "run": theirs["run"] }), "not_found"),
        ("receipt", json!({ "request": request }), "not_found"),
        (
            "request_export",
            json!({ "purpose": "p", "bundle": { "run": own["run"], "disclose": "full", "recipient": "me" } }),
            "invalid_input",
        ),
    ] {
        assert_eq!(call(tool, input)["error"]["code"], code, "{tool}");
    }
    let proof =
        json!({ "audience": bank.origin, "nonce": "12345678", "ttl_seconds": 60, "claims": ["a"] });
    assert_eq!(
        codes(&call("request_export", json!({ "purpose": "p", "proof": proof }))["reasons"]),
        ["wrong_audience"]
    );
    call("read", json!({ "run": own["run"] }));
    assert_eq!(
        call("seal", json!({})).as_object().unwrap().keys().collect::<Vec<_>>(),
        ["run", "root"]
    );
    let heard = json!(heard).to_string();
    for secret in [
        "1,204",
        "Rent",
        "quetzal",
        "screenshot",
        &bank.origin,
        &elsewhere.origin,
        user.path("").to_str().unwrap(),
    ] {
        assert!(!heard.contains(secret), "{secret} in {heard}");
    }

    // The page has no way to the worker. Even the bridge's own world is refused all but page tools.
    assert_eq!(page.eval("typeof globalThis.chrome?.runtime"), "undefined");
    let worker = browser.worker();
    let digest = worker.eval("chrome.storage.session.get('board').then(({ board }) => JSON.parse(board).Connected.requests[0].digest)");
    let approval = json!({ "Act": { "approve": { "request": request, "digest": digest, "choice": "always" } } });
    let other_tool =
        json!({ "Call": { "tool": "waybill_open", "input": statement(&bank).to_string() } });
    for (message, code) in [(&approval, "access_denied"), (&other_tool, "not_found")] {
        let answer = worker.eval(&format!(
            "chrome.tabs.query({{ url: '{}/*' }}).then(([tab]) => chrome.scripting.executeScript({{
                target: {{ tabId: tab.id }}, args: [JSON.stringify({message})], func: (text) => askWorker(text),
            }})).then(([{{ result }}]) => JSON.parse(result))",
            site.origin
        ));
        assert_eq!(answer["Err"]["code"], code);
    }
    assert_eq!(mcp.call("receipt", json!({ "request": request }))["state"], "pending");
}

#[test]
fn a_flood_is_limited_and_costs_no_other_session() {
    let (user, bank, browser) = allowed_bank();
    let site = Site::start();
    user.run(&["allow", &site.origin]).exits(0);
    let page = browser
        .open(&site.page("/", &format!("<p>{}", "Many words fill the disk. ".repeat(300_000))));
    let mut agent = page.agent();
    let refusal = std::iter::repeat_with(|| agent.try_call("capture", json!({})))
        .take(10)
        .find_map(Result::err)
        .unwrap();
    assert_eq!(refusal["message"], "this site has used all its storage");

    page.go(&site.page("/small", "<p>Small"));
    page.shows("Small").agent();
    script_in(&page);
    let limited = page.eval(
        "Promise.all(Array.from({ length: 1000 }, () => call('status')))
            .then((all) => all.filter((one) => one.error?.code === 'rate_limited').length)",
    );
    let logged =
        user.log(&["--refused"]).iter().filter(|line| line["outcome"] == "rate_limited").count();
    assert!(
        limited.as_u64() > Some(100) && (1..5).contains(&logged),
        "{limited} limited, {logged} logged"
    );

    let mut other = browser.open(string(&statement(&bank)["url"])).agent();
    assert_eq!(other.call("status", json!({}))["budget_left"]["calls"], 5000);
    cite_balance(&mut other, json!({}));
}

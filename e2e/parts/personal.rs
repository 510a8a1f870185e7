//! In the person's browser, no part shows another origin or a secret.

use super::*;
use crate::browser::Browser;

const GREY: [u8; 3] = [128; 3];

#[test]
fn no_part_shows_an_origin_that_is_not_allowed_or_a_card() {
    let (user, bank, mail) = (User::new(), Site::start(), Site::start());
    bank.page("/ping", "");
    let inbox = format!(
        "<body style='background: #f0f'><h1>quetzal</h1><button>quetzal</button>\
        <script>console.log('quetzal'); fetch('{}/ping?quetzal', {{ mode: 'no-cors' }})</script>",
        bank.origin
    );
    let inbox = mail.page("/inbox", &inbox);
    let page = format!(
        "<h1>Pay</h1><input id=c autocomplete=cc-number value='5555 5555 5555 4444' style='background: #0ff; height: 40px'>\
        <iframe src='{inbox}' style='margin-left: 30vw'></iframe><p style='height: 200vh'></p><iframe src='{inbox}'></iframe>\
        <img src='{inbox}?pixel'><script>console.log('Ours', c.value)</script>"
    );
    user.run(&["allow", &bank.origin]).exits(0);
    let _browser = Browser::start(&user);
    let mut agent = user.personal_agent(&[]);
    let parts = [
        "screenshot",
        "full_page",
        "markdown",
        "accessibility",
        "console",
        "network",
        "mhtml",
        "structured",
    ];
    let input = json!({ "url": bank.page("/", &page), "parts": parts, "viewports": ["tablet"] });
    let capture = agent.call("capture", input);
    assert_eq!(codes(&capture["warnings"]), ["frames_withheld", "part_missing"]);
    assert!(read(&mut agent, &capture, "console").contains("log Ours REDACTED"));
    assert!(read(&mut agent, &capture, "network").contains(&bank.origin));
    let call = json!({ "name": "waybill_read", "arguments": { "artifact": "screenshot" } });
    assert_eq!(agent.request("tools/call", &call)["content"][1]["type"], "image");

    export(&user, &capture, "full");
    let all = user.unzipped_text("full.zip", "*");
    for withheld in ["quetzal", "5555 5555", "/inbox", "page.mhtml"] {
        assert!(!all.contains(withheld), "{withheld}");
    }
    for name in ["screenshot.png", "full_page.png", "viewport-tablet.png"] {
        let picture = Picture::in_bundle(&user, name);
        assert!(
            picture.has(GREY) && !picture.has([255, 0, 255]) && !picture.has([0, 255, 255]),
            "{name}"
        );
    }
}

#[test]
fn the_review_shows_cited_metadata_as_metadata_and_a_page_gets_no_part() {
    let (user, shop) = (User::new(), Site::start());
    user.run(&["allow", &shop.origin]).exits(0);
    let browser = Browser::start(&user);
    let url = shop.page("/", PRODUCT);
    browser.open(&url).agent().refused("capture", json!({ "parts": ["console"] }), "invalid_input");

    let mut agent = user.personal_agent(&[]);
    let capture = agent.call("capture", json!({ "url": url, "parts": ["structured"] }));
    point(&mut agent, &capture, json!({ "pointer": "/prices/0/amount" })).unwrap();
    let bundle = json!({ "run": capture["run"], "disclose": "cited", "recipient": "buyer" });
    agent.call("request_export", json!({ "purpose": "To compare prices", "bundle": bundle }));
    let review = browser.request_window();
    review.shows("/prices/0/amount = 1299.5").shows("the page's metadata");
    assert!(!review.text().contains("quetzal"));
}

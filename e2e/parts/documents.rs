//! Markdown, accessibility, console, network and MHTML.

use super::*;

const PAGE: &str = r#"<title>Tea</title><meta name=csrf-token content=s3cret>
<main><h1>Thé <span hidden>quetzal</span></h1><p>Green is <b>mild</b>. <a href="/more?token=s3cret">More</a>
<p style="color: #fff">quetzal</p><ul><li>Sencha</ul><table><tr><th>Tea<th>Price<tr><td>Sencha<td>4</table>
<label><input type=checkbox checked> Loose leaf</label><input type=hidden name=state value=s3cret>
<button data-api-key=s3cret>Order</button><img src="/leaf.svg?sig=s3cret"></main>
<script>console.warn('Low stock', 3, 'token=s3cret'); setTimeout(() => { throw new Error('Kettle broke') });
fetch('/moved?api_key=s3cret', { headers: { Authorization: 'Bearer s3cret', 'X-Odd': 's3cret' } })</script>"#;

#[test]
fn each_part_says_what_the_page_had_and_no_secret() {
    let (user, site, mut agent) = scene();
    site.reply(
        "/leaf.svg",
        Reply::new("image/svg+xml", "<svg xmlns='http://www.w3.org/2000/svg'/>"),
    );
    site.reply("/moved", Reply::redirect("/stock"));
    site.reply("/stock", Reply::new("application/json", "{}").with("Set-Cookie", "id=s3cret"));
    let parts = ["markdown", "accessibility", "console", "network", "mhtml"];
    let capture = agent.call("capture", json!({ "url": site.page("/", PAGE), "parts": parts }));
    assert_eq!(capture["warnings"], json!([]));
    assert_eq!(
        names(&capture),
        ["accessibility.jsonl", "console.txt", "network.jsonl", "page.mhtml", "markdown.md"]
    );
    assert_eq!(capture["artifacts"][4]["derived"]["method"], "markdown/2");
    assert!(
        ["load", "read", "mhtml", "total"].iter().all(|stage| capture["timings"][stage].is_u64())
    );

    assert_eq!(
        read(&mut agent, &capture, "markdown"),
        "# Thé\n\nGreen is **mild**. [More](/more?token=REDACTED)\n\n- Sencha\n\n\
        | Tea | Price |\n| --- | --- |\n| Sencha | 4 |\n\nLoose leaf Order ![picture]()\n"
    );
    let tree = lines(&read(&mut agent, &capture, "accessibility"));
    assert_eq!(tree[0], json!({ "role": "heading", "name": "Thé", "level": 1 }));
    let ticked = json!({ "role": "checkbox", "name": "Loose leaf", "checked": true, "landmark": "main", "heading": "Thé" });
    assert!(tree.contains(&ticked), "{tree:?}");
    let console = read(&mut agent, &capture, "console");
    assert!(console.contains("Z warning Low stock 3 token=REDACTED\n"), "{console}");
    assert!(console.contains("Z error Uncaught Error: Kettle broke"), "{console}");
    let requests = lines(&read(&mut agent, &capture, "network"));
    let of =
        |end: &str| requests.iter().find(|request| string(&request["url"]).ends_with(end)).unwrap();
    assert_eq!(
        [&of("/")["status"], &of("api_key=REDACTED")["status"], &of("/stock")["status"]],
        [200, 302, 200]
    );
    assert_eq!(of("api_key=REDACTED")["request_headers"]["authorization"], "REDACTED");
    assert_eq!(of("/stock")["response_headers"]["content-type"], "application/json");
    // It has hidden text.
    agent.refused("read", json!({ "artifact": "mhtml" }), "invalid_input");

    export(&user, &capture, "full");
    assert!(!user.unzipped_text("full.zip", "*").replace("=\r\n", "").contains("s3cret"));
    std::fs::write(user.path("page.mhtml"), user.unzipped("full.zip", "*/page.mhtml")).unwrap();
    let url = format!("file://{}", user.path("page.mhtml").display());
    let browser = crate::browser::Browser::start(&user);
    let opened = browser.open(&url);
    assert_eq!(opened.shows("Thé").eval("document.images[0].naturalWidth > 0"), true);
}

#[test]
fn a_page_that_is_already_open_gives_what_it_remembers() {
    let (_user, site, mut agent) = scene();
    agent.call("open", json!({ "url": site.page("/", PAGE) }));
    let capture = agent.call("capture", json!({ "parts": ["console", "network", "tls", "video"] }));
    assert_eq!(
        codes(&capture["warnings"]),
        ["network_not_recorded", "part_missing", "part_missing"]
    );
    assert!(read(&mut agent, &capture, "console").contains("Low stock"));
    assert!(read(&mut agent, &capture, "network").contains("/leaf.svg?sig=REDACTED"));
}

#[test]
fn a_password_in_a_field_keeps_the_archive_back_and_is_not_logged() {
    let (_user, site, mut agent) = scene();
    let page = "<input type=password id=a value='hunter two'><script>console.log('Typed', a.value); \
        fetch('/check?' + new URLSearchParams({ w: a.value }))</script><p>Settings";
    let input = json!({ "url": site.page("/", page), "parts": ["console", "network", "mhtml"] });
    let capture = agent.call("capture", input);
    assert_eq!(names(&capture), ["console.txt", "network.jsonl"]);
    assert_eq!(codes(&capture["warnings"]), ["part_missing"]);
    let logs = read(&mut agent, &capture, "console") + &read(&mut agent, &capture, "network");
    assert!(
        logs.contains("Typed REDACTED") && logs.contains("?w=REDACTED") && !logs.contains("hunter"),
        "{logs}"
    );
}

#[test]
fn a_part_over_its_cap_is_cut_between_characters_and_says_so() {
    let (user, site, mut agent) = scene();
    let url = site.page("/", &format!("<p>{}", "€€€€€€€€€ ".repeat(80_000)));
    let capture = agent.call("capture", json!({ "url": url, "parts": ["html", "markdown"] }));
    assert!(codes(&capture["warnings"]).contains(&"part_truncated"), "{capture}");
    assert_eq!(capture["artifacts"][1]["truncated"], true);
    export(&user, &capture, "full");
    let markdown = String::from_utf8(user.unzipped("full.zip", "*/markdown.md")).unwrap();
    assert!((2_097_149..=2_097_152).contains(&markdown.len()));
}

#[test]
fn a_wrong_option_is_refused_before_any_page_is_loaded() {
    let (_user, site, mut agent) = scene();
    for mut input in [
        json!({ "parts": ["pdf"] }),
        json!({ "viewports": ["watch"] }),
        json!({ "viewports": ["99999x10"] }),
        json!({ "viewports": (200..207).map(|side| format!("{side}x300")).collect::<Vec<_>>() }),
        json!({ "frames": 0 }),
        json!({ "ocr": { "capture": "cap_0" } }),
    ] {
        input["url"] = site.origin.as_str().into();
        agent.refused("capture", input, "invalid_input");
    }
    assert!(site.requests().is_empty());
}

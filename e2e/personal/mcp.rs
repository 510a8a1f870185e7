//! `waybill mcp` in the person's browser: whose tabs it sees, and where they may go.

use std::fs;

use base64::prelude::*;

use super::*;
use crate::browser::Launch;

#[test]
fn each_client_has_its_own_tabs_behind_the_persons_login() {
    let (user, bank, browser) = allowed_bank();
    let (mut one, mut other) =
        (user.personal_agent(&[]), user.personal_agent(&["--workspace", "other"]));
    one.refused("capture", json!({}), "not_found");
    let run = cite_balance(&mut one, statement(&bank));
    let tab = one.call("status", json!({}))["tabs"][0]["tab"].take();

    other.refused("capture", json!({ "tab": tab }), "not_found");
    other.refused("close", json!({ "tab": tab }), "not_found");
    other.refused("read", json!({ "run": run }), "not_found");
    let elsewhere = bank.page("/other", "<p>Another page");
    other.call("open", json!({ "url": elsewhere }));
    assert!(text(&one.call("capture", json!({}))).contains(BALANCE));
    let front =
        browser.worker().eval("chrome.tabs.query({ active: true }).then(([tab]) => tab.url)");
    assert_eq!(front, statement(&bank)["url"]);

    other.server.kill().unwrap();
    eventually("a dead client's tab is closed", || (!browser.has_tab_at(&elsewhere)).then_some(()));

    // Flags narrow what the person allowed, and never widen it.
    let unlisted = Site::start();
    let mut narrow = user.personal_agent(&["--allow", &unlisted.origin, "--access", "submit"]);
    for origin in [&bank.origin, &unlisted.origin] {
        narrow.refused("open", json!({ "url": origin }), "origin_not_allowed");
    }
    assert_eq!(
        user.personal_agent(&["--access", "submit"]).call("status", json!({}))["access"],
        "read"
    );

    // Taking a site off the list reaches a tab that is open already.
    user.run(&["allow", &bank.origin, "--remove"]).exits(0);
    one.refused("capture", json!({}), "origin_not_allowed");
    let line = user.log(&["--refused"]).pop().unwrap();
    assert_eq!(
        [&line["tool"], &line["surface"], &line["origin"]],
        ["waybill_capture", "mcp", &bank.origin]
    );
    user.run(&["log", "--check"]).exits(0);
}

#[test]
fn a_redirect_stops_before_an_origin_not_allowed_until_the_person_allows_it() {
    let (user, bank, browser) = allowed_bank();
    let identity = Site::start();
    let sign_in =
        identity.reply("/sign-in", Reply::redirect(&format!("{}/statement", bank.origin)));
    let start = json!({ "url": bank.reply("/sso", Reply::redirect(&sign_in)) });
    let mut agent = user.personal_agent(&[]);

    let refusal = agent.refused("capture", start.clone(), "origin_not_allowed");
    assert!(string(&refusal["message"]).contains(&identity.origin));
    assert!(identity.requests().iter().all(String::is_empty));
    // The person's own tabs go where they like.
    browser.open(&sign_in).shows(BALANCE);

    browser.request_window().shows(&identity.origin).shows("which sent it here").click("Approve");
    assert_eq!(
        agent.call("receipt", json!({ "request": refusal["request"], "wait_seconds": 60 }))["state"],
        "granted"
    );
    cite_balance(&mut agent, start);

    let downloads = user.path("downloads");
    browser.call(
        "Browser.setDownloadBehavior",
        json!({ "behavior": "allow", "downloadPath": downloads, "eventsEnabled": true }),
    );
    let file = bank.reply("/file.bin", Reply::new("application/octet-stream", "bytes"));
    agent.refused("open", json!({ "url": file }), "unsupported_content");
    let worker = browser.worker();
    eventually("nothing is left of the download", || {
        let is_listed =
            worker.eval("chrome.downloads.search({}).then((all) => all.length > 0)") == true;
        (!is_listed && fs::read_dir(&downloads).into_iter().flatten().next().is_none())
            .then_some(())
    });
}

#[test]
fn frames_of_origins_not_allowed_are_left_out_and_painted_over() {
    let (user, bank, browser) = allowed_bank();
    let mail = Site::start();
    let inbox = mail.page("/", "<body style='background: #f00'>Dear quetzal");
    let own = bank.page("/own", "<body style='background: #00f'>Our own frame");
    let frame = |left, url| {
        format!(
            "<iframe src='{url}' style='position: fixed; top: 100px; left: {left}px; border: 0'></iframe>"
        )
    };
    let url = bank
        .page("/framed", &format!("<p>Around the frames{}{}", frame(0, &inbox), frame(400, &own)));

    let capture = user.personal_agent(&[]).call("capture", json!({ "url": url }));
    assert_eq!(text(&capture), "Around the frames\nOur own frame");
    assert_eq!(codes(&capture["warnings"]), ["frames_withheld"]);

    user.run(&["export", string(&capture["run"]), "--disclose", "full", "-o", "all.zip"]).exits(0);
    let file = |name| user.unzipped("all.zip", name);
    assert!(!String::from_utf8_lossy(&file("*")).contains("quetzal"));
    let colours = browser.open(&own).eval(&format!(
        "fetch('data:image/png;base64,{}').then((reply) => reply.blob()).then(createImageBitmap).then((image) => {{
            const canvas = new OffscreenCanvas(image.width, image.height).getContext('2d');
            canvas.drawImage(image, 0, 0);
            return [[0, 100], [299, 249], [550, 200]].map(([x, y]) => [...canvas.getImageData(x, y, 1, 1).data].join());
        }})",
        BASE64_STANDARD.encode(file("*/screenshot.png"))
    ));
    assert_eq!(colours, json!(["128,128,128,255", "128,128,128,255", "0,0,255,255"]));
}

#[test]
fn in_a_real_window_a_background_tab_is_captured_even_with_another_extensions_frame() {
    let (user, bank) = (User::new(), bank());
    let folder = user.path("other-extension");
    fs::create_dir(&folder).unwrap();
    let manifest = json!({
        "manifest_version": 3, "name": "Other", "version": "1",
        "content_scripts": [{ "matches": ["http://127.0.0.1/*?framed"], "js": ["frame.js"] }],
        "web_accessible_resources": [{ "resources": ["frame.html"], "matches": ["<all_urls>"] }],
    });
    let script = "document.body.append(Object.assign(document.createElement('iframe'), { src: chrome.runtime.getURL('frame.html'), onload: () => document.title = 'Framed' }))";
    for (name, content) in [
        ("manifest.json", manifest.to_string().as_str()),
        ("frame.js", script),
        ("frame.html", "Saved password: quetzal"),
    ] {
        fs::write(folder.join(name), content).unwrap();
    }
    user.run(&["allow", &bank.origin]).exits(0);
    let browser = Launch { headed: true, extensions: vec![folder], ..Launch::default() }
        .start(&user)
        .connected();
    let in_front = sign_in(&browser, &bank);
    let mut agent = user.personal_agent(&[]);

    let late = bank.page("/late", "<script>requestAnimationFrame(() => setTimeout(() => document.body.append('Drawn late'), 50))</script><body>");
    let plain = agent.call("capture", json!({ "url": late }));
    assert_eq!(
        (text(&plain), &plain["status"], &plain["artifacts"][2]["name"]),
        ("Drawn late", &json!("ok"), &json!("screenshot.png"))
    );

    let framed = json!({ "url": format!("{}/statement?framed", bank.origin) });
    agent.call("open", framed);
    browser
        .tab_at(&format!("{}/statement?framed", bank.origin))
        .until("document.title === 'Framed'");
    let capture = agent.call("capture", json!({}));
    assert_eq!(
        (&capture["status"], &capture["artifacts"][2]["name"]),
        (&json!("ok"), &json!("screenshot.png")),
        "{capture}"
    );
    assert!(!text(&capture).contains("quetzal"));
    agent.cite(&capture, BALANCE).unwrap();
    assert_eq!(in_front.eval("document.visibilityState"), "visible");
    // The next page has no such frame.
    assert_eq!(agent.call("capture", statement(&bank))["status"], "ok");
}

#[test]
fn a_real_window_gives_a_document_and_tells_of_a_challenge() {
    let (user, site) = (User::new(), Site::start());
    user.run(&["allow", &site.origin]).exits(0);
    let _browser = Launch { headed: true, ..Launch::default() }.start(&user).connected();
    let mut agent = user.personal_agent(&[]);
    let challenge = Reply { status: 401, ..Reply::html("<p>Staff only.") };
    let staff = site.reply("/staff", challenge.with("WWW-Authenticate", "Basic realm=staff"));
    let wall = agent.call("capture", json!({ "url": staff }));
    assert_eq!(wall["obstruction"]["kind"], "login_wall");

    let file = pdf(&["BT /F 12 Tf 72 700 Td (The port is open.) Tj ET"]);
    let url = site.reply("/report", Reply::new("application/pdf", file));
    assert_eq!(text(&agent.call("capture", json!({ "url": url }))), "The port is open.");
}

//! One bundle with every kind of part, from the command line.

use super::tls::SecureSite;
use super::video::{CUES, player};
use super::*;
use crate::browser::Browser;

#[test]
fn a_bundle_with_every_kind_verifies_and_reads_as_a_report() {
    let (user, media) = (User::new(), Site::start());
    let site = SecureSite::start(&user);
    let video = player(&media, true).replace(&media.origin, "");
    // The same bytes as a blob, since this server takes no ranges.
    let blob = "<script>fetch(v.src).then((reply) => reply.blob()).then((blob) => v.src = URL.createObjectURL(blob))</script>";
    std::fs::write(user.path("www/index.html"), format!("<!doctype html>{PRODUCT}{video}{blob}"))
        .unwrap();
    std::fs::write(user.path("www/cues.vtt"), CUES).unwrap();
    std::fs::copy(repository("e2e/parts/scenes.webm"), user.path("www/scenes.webm")).unwrap();

    let parts = "markdown,accessibility,console,network,full_page,mhtml,structured,video,ocr,tls";
    let mut command =
        site.command(&user, &["capture", &site.origin, "-o", "full.zip", "--part", parts]);
    command.args(["--viewport", "mobile", "--frames", "3"]);
    for quote in ["Boils a litre", "1299.5", "We sail at dawn.", "Beacon"] {
        command.args(["--quote", quote]);
    }
    let said = Ran::from(&mut command).exits(0).err;
    assert!(!said.contains("part_missing"), "{said}");
    let verdict = user.run(&["verify", "full.zip", "--json"]).exits(0).json();
    assert_eq!([&verdict["claims"]["grounded"], &verdict["captures"]["total"]], [4, 6]);

    let bag = user.unzip("full.zip");
    let browser = Browser::start(&user);
    let report = browser.open(&format!("file://{}/report.html", bag.display()));
    for words in [
        "4 claims from 1 source",
        "Copper kettle (page metadata)",
        "Copper kettle (subtitles)",
        "Copper kettle (read from a picture)",
        "structured.json of a capture of this page",
        "markdown.md from page.html, by markdown/2",
        "kettles.test, issued by kettles.test",
        "does not prove that the site sent these words",
        "Whole page",
        "Viewport: mobile",
        "Video at 0:02.900",
    ] {
        assert!(report.text().contains(words), "{words}");
    }
    assert_eq!(report.eval("[...document.images].filter((image) => image.naturalWidth).length"), 6);
}

#[test]
fn one_run_holds_every_way_of_getting_bytes_with_a_lens_and_a_timestamp() {
    let (user, site) = (User::new(), Site::start());
    let at = |host: &str, url: String| url.replace("127.0.0.1", &format!("{host}.localhost"));
    let gone = format!("{}/gone", site.origin);
    let (archive, tsa) = (archive(&user, &gone), authority(&user, "tsa", "rsa:2048", "sha256"));
    let config = std::fs::read_to_string(user.path("waybill/config.toml")).unwrap();
    let api = format!("[[api]]\norigin = {:?}\ncredential_env = 'SHOP_KEY'", site.origin);
    user.configure(&format!("{config}\n{api}"));
    let mut command = user.command(&["mcp", "--isolated", "--strict-network", "--tsa", &tsa]);
    for origin in [&site.origin, &archive.origin, "*.localhost"] {
        command.args(["--allow", origin]);
    }
    let agent = &mut Agent::start(command.env("SHOP_KEY", "a-key-of-the-person"));
    agent.call("plan", json!({ "intent": "Size up kettles", "criteria": ["Two sources agree"] }));

    let shop = site.page("/", &format!("{PRODUCT}{}", player(&site, true)));
    let parts = ["text", "html", "screenshot", "markdown", "structured", "video", "ocr"];
    let page = agent.call("capture", json!({ "url": shop, "parts": parts, "frames": 1 }));
    agent.cite(&page, "Boils a litre").unwrap();
    point(agent, &page, json!({ "pointer": "/prices/0" })).unwrap();
    point(agent, &page, json!({ "cue": 1 })).unwrap();
    let reused = agent.call("capture", json!({ "url": shop, "reuse": true }));
    assert_eq!(names(&reused), ["text.txt", "page.html", "screenshot.png"]);
    let archived = agent.call("capture", json!({ "url": gone, "wayback": true, "parts": parts }));
    assert!(codes(&archived["warnings"]).contains(&"part_missing"), "{archived}");
    agent.cite(&archived, "It cost $5.").unwrap();
    let answer = Reply::new("application/json", r#"{"owner":"Ann Quetzal","stock":412}"#);
    let answer = agent.call("capture", json!({ "url": site.reply("/v1", answer), "via": "api" }));
    agent.cite(&answer, "412").unwrap();
    let wall =
        agent.call("capture", json!({ "url": site.page("/wall", "Please sign in to continue") }));
    assert_eq!(agent.cite(&wall, "sign in").unwrap_err()["code"], "obstructed");
    agent.call("register", json!({ "text": "A note of the agent's own." }));

    let survey = pdf(&["BT /F 12 Tf 72 700 Td (Our survey puts sales at $4.7 billion.) Tj ET"]);
    let survey = at("analyst", site.reply("/survey.pdf", Reply::new("application/pdf", survey)));
    let news = at("paper", site.page("/news", "<p>Makers sold $4.7 billion of kettles."));
    let evidence = [survey, news].map(|url| {
        let capture = agent.call("capture", json!({ "url": url, "via": "fetch" }));
        json!({ "capture": capture["capture"], "quote": "$4.7 billion" })
    });
    let statement = "The market is worth $4.7 billion.";
    agent.call(
        "claim",
        json!({ "statement": statement, "type": "market_figure", "evidence": evidence }),
    );

    let bundle = agent.call("seal", json!({}))["bundle"]["path"].take();
    let flags = ["verify", string(&bundle), "--tsa-root", "tsa/root.pem", "--json"];
    let verdict = user.run(&flags).exits(0).json();
    assert_eq!(
        json!([verdict["claims"]["grounded"], verdict["timestamp"]["checked"]]),
        json!([6, true])
    );
    let report = user.unzipped_text(string(&bundle), "*/report.html");
    for words in [
        "Size up kettles",
        "2 independent sources",
        "from a web archive",
        "API",
        "login wall",
        "(subtitles)",
    ] {
        assert!(report.contains(words), "{words}");
    }
    export(&user, &page, "cited");
    assert!(!user.unzipped_text("cited.zip", "*").contains("Ann Quetzal"));
}

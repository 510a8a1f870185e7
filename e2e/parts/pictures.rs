//! The whole page, other viewports, pictures over MCP, and OCR.

use super::*;

const TALL: &str = r#"<style>body { margin: 0; background: #00f } @media (max-width: 500px) { body { background: #f00 } }</style>
<div style="height: 3000px"></div><p id=size style="margin: 0; height: 100px; background: #0f0"></p>
<script>scrollTo(0, 500); setInterval(() => size.textContent = [innerWidth, innerHeight, scrollY], 1000);
onresize = onscroll = () => size.textContent = [innerWidth, innerHeight, scrollY]</script>"#;

/// The result of `read`, and the picture that came with it.
fn look(agent: &mut Agent, artifact: &str) -> (Value, Option<Picture>) {
    let call = json!({ "name": "waybill_read", "arguments": { "artifact": artifact } });
    let content = agent.request("tools/call", &call)["content"].take();
    let picture = content.get(1).map(|image| {
        assert_eq!([&image["type"], &image["mimeType"]], ["image", "image/png"]);
        Picture::of(BASE64_STANDARD.decode(string(&image["data"])).unwrap())
    });
    (outcome(string(&content[0]["text"])).unwrap(), picture)
}

#[test]
fn the_page_is_pictured_whole_and_at_other_sizes_and_is_then_as_it_was() {
    let (user, site, mut agent) = scene();
    agent.call("open", json!({ "url": site.page("/", TALL) }));
    let mut size = || text(&agent.call("capture", json!({ "parts": ["text"] }))).to_owned();
    let before =
        eventually("it has scrolled", || Some(size()).filter(|size| size.ends_with(",500")));
    let input = json!({ "parts": ["full_page"], "viewports": ["mobile", "900 × 700"] });
    let capture = agent.call("capture", input);
    assert_eq!(names(&capture), ["full_page.png", "viewport-mobile.png", "viewport-900x700.png"]);

    let (result, picture) = look(&mut agent, "viewport-mobile");
    let picture = picture.unwrap();
    assert_eq!(
        (picture.size(), picture.at(9, 9), &result["image"]["scale"]),
        ((390, 844), [255, 0, 0], &json!(1.0))
    );
    let (result, picture) = look(&mut agent, "full_page");
    let picture = picture.unwrap();
    assert_eq!(
        (picture.height, picture.at(300, 1540), &result["height"]),
        (1550, [0, 255, 0], &json!(3100))
    );
    let mut other = Agent::start(&mut user.command(&[
        "mcp",
        "--isolated",
        "--strict-network",
        "--workspace",
        "other",
    ]));
    other.refused(
        "read",
        json!({ "capture": capture["capture"], "artifact": "full_page" }),
        "not_found",
    );
    agent.refused("read", json!({ "artifact": "../signing_key" }), "not_found");

    assert_eq!(text(&agent.call("capture", json!({ "parts": ["text"] }))), before);
    export(&user, &capture, "full");
    let wide = Picture::in_bundle(&user, "viewport-900x700.png");
    assert_eq!((wide.size(), wide.at(9, 9)), ((900, 700), [0, 0, 255]));
}

#[test]
fn an_endless_page_is_cut_and_is_read_by_reference() {
    let (_user, site, mut agent) = scene();
    let url = site.page("/", "<p style='height: 90000px'>Top");
    let capture = agent.call("capture", json!({ "url": url, "parts": ["full_page"] }));
    assert_eq!(codes(&capture["warnings"]), ["part_truncated"]);
    let (result, picture) = look(&mut agent, "full_page");
    assert_eq!(
        (&result["artifact"], &result["height"]),
        (&capture["artifacts"][0], &json!(16_000))
    );
    assert!(picture.is_none());
}

#[test]
fn a_screenshot_alone_reads_no_dom() {
    let (_user, site, mut agent) = scene();
    // Any walk of this page meets a frame that cannot be read, and warns of it.
    let url = site.page("/", "<p>Words</p><embed src='data:text/html,x' type=text/html>");
    let capture = agent.call("capture", json!({ "url": url, "parts": ["screenshot"] }));
    assert_eq!(
        (names(&capture), text(&capture), &capture["warnings"]),
        (vec!["screenshot.png"], "", &json!([]))
    );
    assert_eq!(codes(&agent.call("capture", json!({}))["warnings"]), ["frames_unread"]);
}

#[test]
fn words_that_are_only_drawn_are_cited_through_ocr() {
    let (user, site, mut agent) = scene();
    let chart = "<body style='margin: 0'><canvas id=c width=800 height=200></canvas><script>const pen = c.getContext('2d');\
        pen.font = '40px sans-serif'; pen.fillText('Revenue rose 42%', 100, 100)</script>";
    let capture =
        agent.call("capture", json!({ "url": site.page("/", chart), "parts": ["text", "ocr"] }));
    let derived = &capture["derived"][0];
    assert_eq!([&derived["kind"], &derived["from"]], ["ocr_text", "screenshot.png"]);
    let reading: Value = serde_json::from_str(&read(&mut agent, derived, "ocr")).unwrap();
    assert_eq!([&reading["language"], &reading["words"][0]["text"]], ["eng", "Revenue"]);
    assert!(reading["confidence"].as_u64() > Some(80), "{reading}");
    assert!((100..110).contains(&reading["words"][0]["box"][0].as_u64().unwrap()), "{reading}");

    assert_eq!(agent.cite(&capture, "rose 42%").unwrap_err()["code"], "quote_not_found");
    assert_eq!(codes(&agent.cite(derived, "rose 42%").unwrap()["warnings"]), ["ocr_text"]);
    let again = agent.call("capture", json!({ "ocr": { "capture": capture["capture"] } }));
    assert_eq!(text(&again), "Revenue rose 42%");
    agent.refused("seal", json!({ "strict": true }), "strict_refused");
    export(&user, &capture, "cited");
    assert!(user.unzipped_text("cited.zip", "*/report.html").contains("<mark>rose 42%</mark>"));
}

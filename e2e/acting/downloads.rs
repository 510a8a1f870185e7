//! A download that is asked for becomes a capture, and no file of the person's.

use super::*;
use crate::browser::Browser;

fn keep(agent: &mut Agent, name: &str) -> Result<Value, Value> {
    let input = json!({ "ref": agent.control(name)["ref"], "download": "keep" });
    agent.try_call("click", input)
}

#[track_caller]
fn kept_text(agent: &mut Agent, name: &str) -> String {
    let kept = keep(agent, name).expect(name);
    assert_eq!(
        (&kept["download"], &kept["navigated"]),
        (&json!("kept"), &json!(false)),
        "{name}: {kept}"
    );
    text(&agent.call("read", json!({ "capture": kept["capture"] }))).to_owned()
}

#[test]
fn a_file_is_kept_only_when_asked_for_and_can_be_cited() {
    let mut visit = Visit::case("act", "download.html");
    assert_eq!(visit.agent.click("Download CSV").unwrap()["download"], "denied");
    let kept = keep(&mut visit.agent, "Download CSV").unwrap();
    assert_eq!(visit.agent.cite(&kept, "120").unwrap()["warnings"], json!([]));

    let other = Site::start();
    visit.site.reply("/huge", Reply::new("text/csv", vec![b'a'; 33 << 20]));
    visit.site.reply("/latin", Reply::new("text/csv", b"port,fee\nMalm\xf6,3".to_vec()));
    visit.site.reply("/archive", Reply::new("application/zip", b"PK\x03\x04\xff".to_vec()));
    visit.open(&format!(
        "<a href=/huge>Huge</a> <a href=/latin>Latin</a> <a href=/archive>Archive</a> <button>Idle</button> <a download href={}/f.csv>Abroad</a>
        <form method=post action=/latin><button>Export</button></form>",
        other.origin
    ));
    let agent = &mut visit.agent;
    refusal(keep(agent, "Huge"), "too_large");
    let latin = keep(agent, "Latin").unwrap();
    assert!(text(&agent.call("read", json!({ "capture": latin["capture"] }))).contains("Malmö"));
    assert_eq!(codes(&keep(agent, "Archive").unwrap()["warnings"]), ["no_text"]);
    assert_eq!(codes(&keep(agent, "Idle").unwrap()["warnings"]), ["no_file"]);
    refusal(keep(agent, "Abroad"), "origin_not_allowed");
    refusal(keep(agent, "Export"), "approval_required");
    assert_eq!((other.requests().len(), visit.site.hits("POST")), (0, 0));
}

#[test]
fn each_way_to_download_is_caught_once_with_the_login_and_leaves_no_file() {
    let site = Site::start();
    let user = personal::acting_at(&site);
    let browser = Browser::start(&user);
    let folder = user.path("Downloads");
    std::fs::create_dir(&folder).unwrap();
    site.reply(
        "/login",
        Reply::html("<p>In.").with("Set-Cookie", "member=1; HttpOnly; SameSite=Strict"),
    );
    browser.open(&format!("{}/login", site.origin)).shows("In.");
    site.route("/report", |request| {
        let body = if request.contains("member=1") { "berth,fee\nnorth,120" } else { "nobody" };
        Reply::new("text/csv", body).with("Content-Disposition", "attachment; filename=fees.csv")
    });
    site.reply("/hop", Reply::redirect("/report"));
    let url = site.page(
        "/",
        "<a href=/hop>Link</a> <a href=/report download>Named</a> <a href=/report target=_blank>Tab</a> <button onclick=\"window.open('/report')\">Window</button>
        <iframe name=sink hidden></iframe><a href=/report target=sink>Frame</a> <form method=post action=/report><button>Form</button></form>
        <button onclick=\"fetch('/report').then((answer) => answer.blob()).then((blob) => {
          const link = Object.assign(document.createElement('a'), { href: window.URL.createObjectURL(blob), download: 'fees.csv' });
          link.click(); window.URL.revokeObjectURL(link.href) })\">Script</button>",
    );
    let mut agent = user.personal_agent(&["--access", "act"]);
    agent.call("open", json!({ "url": url }));
    refusal(keep(&mut agent, "Form"), "approval_required");
    browser.own("popup.html").click("Approve").shows("Approved, not used yet");
    for (before, name) in
        ["Form", "Link", "Named", "Tab", "Window", "Frame", "Script"].into_iter().enumerate()
    {
        assert!(kept_text(&mut agent, name).contains("north"), "{name}");
        assert_eq!(
            site.requests().iter().filter(|head| head.contains(" /report ")).count(),
            before + 1,
            "{name}"
        );
    }
    assert_eq!(agent.call("status", json!({}))["tabs"].as_array().unwrap().len(), 1);
    assert_eq!(browser.in_worker("chrome.downloads.search({})"), Some(json!([])));
    assert_eq!(std::fs::read_dir(folder).unwrap().count(), 0);
}

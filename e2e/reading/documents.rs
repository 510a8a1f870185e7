//! PDF, CSV, DOCX and XLSX files, with no `via`.

use super::*;
use crate::browser::Browser;

#[test]
fn a_pdf_has_whole_words_in_reading_order_and_its_pages() {
    let mut scene = Scene::new();
    let capture = scene.case("split-words.pdf");
    assert_eq!(capture["source"], "isolated_browser");
    let claim = scene.agent.cite(&capture, "The left column goes on here.").unwrap();
    assert_eq!((&claim["places"], &claim["warnings"]), (&json!([{ "page": 1 }]), &json!([])));

    let hyphens = scene.case("hyphen.pdf");
    scene.check(
        &hyphens,
        &[("The harbour authority approved the plan", CLEAN), ("refundable in every case", SPLIT)],
    );
    let hebrew = scene.case("right-to-left.pdf");
    scene.check(&hebrew, &[("המעבורת יוצאת בשעה שמונה", CLEAN)]);
    let report = scene.bundled_text(&capture, "full", "*report.html");
    assert!(
        report.contains("<dt>Page</dt><dd><bdi>1<") && report.contains("split-words.pdf#page=1")
    );
}

#[test]
fn office_files_are_tables_or_text_whatever_type_they_are_sent_as() {
    let mut scene = Scene::new();
    let csv = std::fs::read(repository("tests/cases/text/ports.csv")).unwrap();
    scene.site.reply("/raw/ports.csv", Reply::new("text/plain", csv.clone()));
    let export = Reply::new("application/vnd.ms-excel", csv);
    scene
        .site
        .reply("/export", export.with("Content-Disposition", "attachment; filename=ports.csv"));
    for case in ["ports.csv", "raw/ports.csv", "export"] {
        let capture = scene.case(case);
        scene.check(
            &capture,
            &[("Southby,1999", CLEAN), ("Southby 1999 2004", CLEAN), ("2004,35", SPLIT)],
        );
        let claim =
            scene.claim(&capture, "Southby has 350 berths.", json!({ "quote": "350" })).unwrap();
        assert_eq!(
            claim["untrusted"]["headings"],
            json!([{ "row": ["13", "Southby"], "column": ["berths"] }])
        );
        assert_eq!(claim["warnings"], json!([]));
    }
    for case in ["ports.xlsx", "ports.docx"] {
        let (browsed, fetched) =
            (scene.case(case), scene.case_with(case, json!({ "via": "fetch" })));
        assert!(text(&browsed).contains("by") && browsed["status"] == "ok", "{browsed}");
        assert_eq!(browsed["artifacts"], fetched["artifacts"]);
    }
}

#[test]
fn the_command_and_the_queue_read_documents() {
    let scene = Scene::new();
    let (pdf, sheet) = (scene.url("split-words.pdf"), scene.url("ports.xlsx"));
    let capture = [
        "capture",
        &pdf,
        "--quote",
        "The left column goes on here.",
        "--strict",
        "--strict-network",
        "-o",
        "a.zip",
    ];
    scene.user.run(&capture).exits(0).says("page 1");
    scene.user.run(&["queue", "add", &pdf, &sheet]).exits(0);
    scene.user.run(&["queue", "run", "--strict-network", "--allow", &scene.site.origin]).exits(0);
    assert_eq!(scene.user.jobs().iter().filter(|job| job["state"] == "done").count(), 2);
}

#[test]
fn a_link_that_works_only_once_says_so() {
    let mut scene = Scene::new();
    let is_used = std::sync::atomic::AtomicBool::new(false);
    let url = scene.site.route("/once", move |_| {
        match is_used.swap(true, std::sync::atomic::Ordering::SeqCst) {
            false => Reply::new("text/csv", "a,b\n1,2"),
            true => Reply { status: 410, ..Reply::html("Gone") },
        }
    });
    let refusal = scene.agent.refused("capture", json!({ "url": url }), "navigation_failed");
    assert!(string(&refusal["message"]).contains("second time"), "{refusal}");
}

#[test]
fn a_login_is_used_only_through_the_browser_and_makes_the_capture_private() {
    let (user, site, elsewhere) = (User::new(), Site::start(), Site::start());
    let signed_in =
        Reply::html("<p>Welcome.").with("Set-Cookie", "member=1; HttpOnly; SameSite=Strict");
    let login = site.reply("/login", signed_in);
    for name in ["split-words.pdf", "ports.csv"] {
        site.route(&format!("/{name}"), move |request| match request.contains("member=1") {
            true => Reply::file(&repository(&format!("tests/cases/text/{name}"))),
            false => Reply { status: 403, ..Reply::html("<p>No.") },
        });
    }
    user.run(&["allow", &site.origin]).exits(0);
    let browser = Browser::start(&user);
    browser.open(&login).shows("Welcome.");
    let mut agent = user.personal_agent(&[]);

    for (name, words) in [("/split-words.pdf", "The left column"), ("/ports.csv", "Southby")] {
        let url = site.reply("/latest", Reply::redirect(name));
        let capture = agent.call("capture", json!({ "url": url }));
        assert!(
            text(&capture).contains(words) && capture["source"] == "personal_browser",
            "{capture}"
        );
        assert!(agent.call("seal", json!({}))["bundle"].is_null());
        assert_eq!(
            agent.call("capture", json!({ "url": url, "via": "fetch" }))["http_status"],
            403
        );
    }
    let away = site
        .reply("/away", Reply::redirect(&elsewhere.reply("/a.csv", Reply::new("text/csv", "a,b"))));
    agent.refused("capture", json!({ "url": away }), "origin_not_allowed");
    assert!(elsewhere.requests().iter().all(String::is_empty));
    let mut files = walkdir::WalkDir::new(user.path("")).into_iter().flatten();
    assert!(!files.any(|file| file.file_name() == "ports.csv"));
}

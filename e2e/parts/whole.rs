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

    Ran::from(user.program("unzip").args(["-q", "full.zip", "-d", "out"])).exits(0);
    let bag = std::fs::read_dir(user.path("out")).unwrap().next().unwrap().unwrap().path();
    let browser = Browser::start(&user);
    let report = browser.open(&format!("file://{}/report.html", bag.display()));
    for words in [
        "4 claims from 1 source",
        "Copper kettle (page metadata)",
        "Copper kettle (subtitles)",
        "Copper kettle (read from a picture)",
        "structured.json of source 1",
        "markdown.md from page.html, by markdown/1",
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

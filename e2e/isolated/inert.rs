//! Opening a bundle's files in a browser runs no script and fetches nothing.

use std::path::Path;

use super::viewer::open_plainly;
use crate::support::*;

/// It shows only in a saved file, so that the capture itself has no trace of it.
const RUN: &str = "if (location.protocol == 'file:') top.document.title = 'ran'";
const QUOTE: &str = "</mark><script>RUN</script><img src=SITE/quote>";
const BUSY_PAGE: &str = r#"<title>&lt;/title>&lt;img src=SITE/title></title>
<base href=SITE/base/><meta http-equiv=refresh content="600; url=SITE/refresh">
<link rel=stylesheet href=SITE/sheet><link rel=preconnect href=SITE><link rel=prefetch href=SITE/prefetch>
<style>@import "SITE/import"; @font-face { font-family: f; src: url(SITE/font) } p { font-family: f; background: url(SITE/css) }</style>
<body background=SITE/background onload="RUN">
<p>QUOTE</p><img src=SITE/img srcset="SITE/srcset 2x" onerror="RUN">
<video poster=SITE/poster src=SITE/video></video><input type=image src=SITE/input>
<object data=SITE/object></object><embed src=SITE/embed><iframe src=SITE/frame></iframe>
<iframe srcdoc="<img src=SITE/inner><script>RUN</script>"></iframe>
<svg onload="RUN"><image href=SITE/svg /><style>/* &lt;/style>&lt;img src=SITE/svg-style> */</style></svg>
<noscript><img src=SITE/noscript></noscript><p hidden>--&gt;&lt;img src=SITE/comment></p>
<div><template shadowrootmode=closed><img src=SITE/shadow></template></div>
<script>RUN</script>"#;

#[test]
fn the_report_and_a_captured_page_are_inert() {
    let (user, site) = (User::new(), Site::start());
    let fill = |text: &str| text.replace("SITE", &site.origin).replace("RUN", RUN);
    let page = fill(&BUSY_PAGE.replace("QUOTE", &QUOTE.replace('<', "&lt;")));
    let (url, quote) = (site.page("/", &page), fill(QUOTE));
    user.run(&["capture", &url, "--quote", &quote, "--strict-network", "-o", "busy.zip"]).exits(0);
    let files: Vec<_> =
        walkdir::WalkDir::new(user.unzip("busy.zip")).into_iter().flatten().collect();
    let named = |name: &str| files.iter().find(|file| file.file_name() == name).unwrap().path();

    // Whether a script ran, and whether the site was asked for anything.
    let effects = |file: &Path| {
        let witness = Site::start();
        let dom = open_plainly(&user, &format!("file://{}", file.display()), &witness);
        assert!(dom.contains("&lt;/mark&gt;&lt;script&gt;"), "{dom}");
        let address = site.origin.trim_start_matches("http://");
        (dom.contains("<title>ran</title>"), witness.requests().concat().contains(address))
    };
    std::fs::write(user.path("original.html"), &page).unwrap();
    assert_eq!(effects(&user.path("original.html")), (true, true));
    assert_eq!(effects(named("report.html")), (false, false));
    assert_eq!(effects(named("page.html")), (false, false));
}

//! One click from a claim shows its quote in its source.

use super::*;

/// Follows the link of the claim with this number, and waits for a mark to be in view.
fn follow(scene: &Scene, report: &std::path::Path, claim: usize) -> Tab {
    let tab = scene.open(report);
    tab.click_in(&format!("article:nth-of-type({claim})"), "See it in the page");
    tab.until("location.pathname.includes('/views/') && document.readyState === 'complete'");
    tab
}

/// The text of the marks that are in view.
fn marks(tab: &Tab) -> String {
    let script = "[...document.querySelectorAll('mark')].filter((mark) => ((box) => box.top > 0 && box.bottom < innerHeight)(mark.getBoundingClientRect()))
        .map((mark) => mark.textContent).join('')";
    eventually("a mark is in view", || {
        Some(string(&tab.eval(script)).to_owned()).filter(|words| !words.is_empty())
    })
}

#[test]
fn a_quote_is_marked_in_its_page_wherever_it_stands() {
    let mut scene = Scene::new(&[]);
    let gap = "<div style='height: 3000px'></div>";
    scene.site.page("/inner", "<p>The frame has the tides.");
    scene.site.page("/long", &format!(
        "<title>Fares</title><style>.sign::before {{ content: 'Only generated words.' }}</style><h2>Winter</h2><p>It costs 4 euros.</p>{gap}
        <h2>Summer</h2><ol><li>Was <s>9 euros</s>. <span id=right>It costs <b>4 euros</b>.</span></ol>{gap}<iframe src=/inner></iframe>{gap}
        <div><template shadowrootmode=open>{gap}<p>The root has <slot></slot> hours.</p></template>opening</div>{gap}<p class=sign></p>"
    ));
    let capture = scene.capture("long");
    scene.claim(&capture, "It costs 4 euros.", Some("Summer"));
    for quote in
        ["The frame has the tides.", "The root has opening hours.", "Only generated words."]
    {
        scene.claim(&capture, quote, None);
    }
    scene.capture("long#again");
    scene.capture("list.html");
    let report = scene.unzip(&capture).join("report.html");

    let tab = follow(&scene, &report, 1);
    assert_eq!(marks(&tab), "It costs 4 euros.");
    assert_eq!(tab.eval("right.querySelectorAll('mark').length"), 3);
    for claim in [2, 3] {
        let tab = follow(&scene, &report, claim);
        eventually("the quote is in view", || (tab.picture().count(MARKED) > 500).then_some(()));
    }
    assert_eq!(marks(&follow(&scene, &report, 4)), "Only generated words.");

    let tab = scene.open(&report);
    tab.shows("4 claims from 1 source").shows("Captured, and not cited").is_accessible();
    assert_eq!(tab.eval("document.querySelector('blockquote s').textContent"), "9 euros");
    tab.resize(390, 800);
    tab.is_accessible();
    tab.tab_to("See it in the page").press("Enter").until("location.hash === '#waybill-quote-1-1'");
    tab.click("Back to the report").shows("4 claims");
    tab.eval("document.querySelector('a.picture').click()");
    tab.until("location.pathname.endsWith('screenshot.png')");
}

#[test]
fn a_cell_is_shown_under_its_headings_and_a_pdfs_quote_on_its_page() {
    let mut scene = Scene::new(&[]);
    let line = |words| format!("BT /F 14 Tf 72 700 Td ({words}) Tj ET");
    let rows: String = (0..5000).map(|i| format!("Port {i},{}\n", 70_000 + i)).collect();
    scene.site.reply("/ports", Reply::new("text/csv", format!("port,berths\n{rows}")));
    scene.site.reply(
        "/paper",
        Reply::new(
            "application/pdf",
            pdf(&[&line("It is nine."), &line("The fare for a child is low. It is four.")]),
        ),
    );
    let (table, paper) = (scene.capture("ports"), scene.capture("paper"));
    scene.claim(&table, "74321", None);
    scene.claim(&paper, "It is four.", None);
    let report = scene.unzip(&table).join("report.html");

    let tab = follow(&scene, &report, 1);
    assert_eq!(marks(&tab), "74321");
    let headings = "[...document.querySelector('mark').closest('table').querySelectorAll('th')].map((cell) => cell.textContent)";
    assert_eq!(tab.eval(headings), json!(["berths", "Port 4321"]));

    let tab = follow(&scene, &report, 2);
    tab.shows("Page 2").no_longer_shows("Page 1");
    assert!(tab.picture().count(MARKED) > 500);
    // It is the second sentence of its line.
    assert_eq!(tab.eval("((mark) => mark.length === 1 && parseFloat(mark[0].style.left) > 20)(document.querySelectorAll('mark'))"), true);
}

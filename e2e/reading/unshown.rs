//! What a page has not drawn yet, and what stands in its way.

use super::*;

#[test]
fn content_that_the_browser_skips_is_read() {
    let mut scene = Scene::new();
    let capture = scene.case("content-visibility.html");
    assert_eq!(
        text(&capture),
        "Top.\nThe depot shuts at nine.\nThe yard shuts at ten.\nShow hours"
    );
    assert!(
        scene.agent.call("snapshot", json!({ "find": "hours" })).to_string().contains("Show hours")
    );
}

#[test]
fn what_is_missing_is_warned_of_and_expand_gets_it() {
    let mut scene = Scene::new();
    let tall = "<h1>Tours</h1><div style=height:3000px></div>";
    let on_view = |work: &str| {
        format!(
            "<script>new IntersectionObserver(([seen]) => {{ const box = seen.target; {work} }}).observe(box)</script>"
        )
    };
    scene.site.page("/inner", "<p>The new page is here.");
    scene.site.reply("/more", Reply::new("text/plain", "Night tours start in May."));
    let load = on_view(
        "if (seen.isIntersecting) fetch('/more').then(r => r.text()).then(t => box.innerText = t)",
    );
    scene.site.page(
        "/lazy",
        &format!("{tall}<div id=box class=lazy-section style=height:9px></div>{load}"),
    );
    let toggle = on_view("box.style.opacity = seen.isIntersecting ? 1 : 0");
    scene.site.page(
        "/toggle",
        &format!("{tall}<p id=box style=opacity:0>It fades out again.</p>{toggle}"),
    );
    scene.site.page(
        "/pane",
        &format!("<body style=margin:0><main style=height:100vh;overflow:auto>{tall}<p id=box style=opacity:0>It is in a pane.</main>{toggle}"),
    );
    scene.site.page("/group", "<details name=a open><summary>One</summary>First.</details><details name=a><summary>Two</summary>Second.</details>");
    for (case, code, words) in [
        ("scroll-reveal.html", "not_scrolled", "A day ticket costs 14 euros."),
        ("lazy", "not_scrolled", "Night tours start in May."),
        ("toggle", "not_scrolled", "It fades out again."),
        ("pane", "not_scrolled", "It is in a pane."),
        ("details.html", "sections_closed", "Dogs travel free on the lower deck."),
        ("group", "sections_closed", "First.\nTwo\nSecond."),
    ] {
        let capture = scene.case(case);
        assert_eq!(codes(&capture["warnings"]), [code], "{case}");
        assert!(
            string(&capture["warnings"][0]["message"]).contains("expand")
                && !text(&capture).contains(words)
        );
        let expanded = scene.case_with(case, json!({ "expand": true }));
        assert!(
            text(&expanded).contains(words) && expanded["status"] == "ok",
            "{case}: {expanded}"
        );
    }
    assert_eq!(text(&scene.agent.call("capture", json!({}))), "One\nFirst.\nTwo");

    scene.site.page("/slow", "<meta http-equiv=refresh content='50; url=/inner'><p>One moment.");
    assert_eq!(codes(&scene.case("slow")["warnings"]), ["refresh_pending"]);
    assert_eq!(
        text(&scene.case_with("meta-refresh.html", json!({ "expand": true }))),
        "The new page is here."
    );
}

#[test]
fn expand_clicks_nothing_and_scrolls_back() {
    let mut scene = Scene::new();
    scene.site.page(
        "/tabs",
        "<body onclick=\"document.title = 'clicked'\" onscroll=\"at.innerText = 'At ' + scrollY\"><p id=at>At 0</p>
        <button role=tab aria-selected=true>Day</button> <button role=tab>Night</button>
        <div role=tabpanel>It is light.</div><div role=tabpanel hidden>It is dark.</div><div style=height:4000px></div>",
    );
    let capture = scene.case_with("tabs", json!({ "expand": true }));
    assert_eq!(
        (codes(&capture["warnings"]), &capture["untrusted"]["title"]),
        (vec!["tabs_unopened"], &json!(""))
    );
    assert_eq!(text(&scene.agent.call("capture", json!({}))), "At 0\nDay Night\nIt is light.");
}

#[test]
fn a_full_page_picture_has_the_whole_pane_or_says_that_it_has_not() {
    let mut scene = Scene::new();
    let whole = json!({ "parts": ["text", "full_page"] });
    let capture = scene.case_with("inner-scroll.html", whole.clone());
    let picture = scene.agent.call("read", json!({ "artifact": "full_page.png" }));
    assert!(
        capture["status"] == "ok" && picture["height"].as_u64() > Some(3000),
        "{capture} {picture}"
    );
    scene.site.page(
        "/fixed",
        "<main style=height:400px;overflow:auto><p style=height:3000px>Long.</main>",
    );
    assert_eq!(codes(&scene.case_with("fixed", whole)["warnings"]), ["part_missing"]);
}

#[test]
fn a_wall_is_known_by_what_it_does_and_not_by_a_word() {
    let mut scene = Scene::new();
    let article = scene.case("article-titled-login.html");
    scene.check(&article, &[("A login is how a computer knows its user.", CLEAN)]);
    assert_eq!(
        codes(&scene.case("consent-modal-without-cookie-word.html")["warnings"]),
        ["consent_dismissed"]
    );

    let challenge = Reply { status: 401, ..Reply::html("<p>Staff only.") };
    scene.site.reply("/staff", challenge.with("WWW-Authenticate", "Basic realm=staff"));
    for via in ["browser", "fetch"] {
        let capture = scene.case_with("staff", json!({ "via": via }));
        assert_eq!(
            (&capture["obstruction"]["kind"], &capture["http_status"]),
            (&json!("login_wall"), &json!(401))
        );
    }
    assert_eq!(scene.case("list.html")["status"], "ok");
}

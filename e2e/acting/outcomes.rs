//! A result says what really came of an action.

use super::*;

#[test]
fn a_reference_is_stale_once_its_row_is_about_something_else() {
    let mut visit = Visit::case("act", "recycled-row.html");
    let pears = visit.agent.line("near=\"Pears\"");
    let sorted = visit.agent.click("Sort").unwrap();
    visit.agent.refused("click", json!({ "ref": pears }), "stale_ref");
    let again = appeared(&sorted).lines().find(|line| line.ends_with("near=\"Pears\"")).unwrap();
    visit.agent.call("click", json!({ "ref": again.split(' ').next() }));
    assert_eq!((visit.site.hits("GET /hit?Pears"), visit.site.hits("GET /hit?Plums")), (1, 0));

    // Nothing marks these as rows, and only a figure tells them apart.
    let order = |n| {
        format!(
            "<div><span>Order</span> <b>{n}</b> <i>1</i> <button onclick='previousElementSibling.innerText -= -1'>More</button></div>"
        )
    };
    visit.open(&format!(
        "<main>{}{}</main><button onclick=\"document.querySelectorAll('b').forEach((n) => n.innerText -= -2)\">Next</button>",
        order(41),
        order(42)
    ));
    let more = json!({ "ref": visit.agent.line("Order 41") });
    for _ in 0..2 {
        visit.agent.call("click", more.clone());
    }
    visit.agent.click("Next").unwrap();
    visit.agent.refused("click", more, "stale_ref");
}

#[test]
fn a_row_with_a_clock_in_it_can_be_used() {
    let Visit { agent, .. } = &mut Visit::start(
        "act",
        "<ul><li>Backup <i id=age>0 ms</i> <button onclick=\"document.title = 'run'\">Run</button></ul>
        <script>setInterval(() => age.firstChild.data = Date.now() + ' ms', 1)</script>",
    );
    agent.snapshot(json!({}));
    assert_eq!(agent.click("Run").unwrap()["untrusted"]["title"], "run");
}

#[test]
fn a_popup_that_closes_itself_gives_its_opener_back() {
    let Visit { agent, .. } = &mut Visit::case("act", "popup.html");
    let opened = agent.click("Choose account").unwrap();
    let guest = lines(appeared(&opened)).remove(0);
    let chosen = agent.call("click", json!({ "ref": guest.reference }));
    assert_eq!((&chosen["tab"], &chosen["closed_tab"]), (&opened["tab"], &opened["new_tab"]));
    assert!(agent.sees().contains("Hello guest"));
}

#[test]
fn scrolling_moves_the_pane_in_front() {
    let mut visit = Visit::case("act", "modal-scroll.html");
    assert_eq!(
        visit.agent.call("scroll", json!({ "direction": "bottom" }))["position"]["moved"],
        true
    );
    visit.agent.click("Next").unwrap();

    visit.open(
        "<div style='height: 5000px'></div><div style='position: fixed; inset: 0; background: #0008'></div>
        <div style='position: fixed; inset: 0 0 0 80%; overflow: auto' onscroll=\"document.title = 'drawer'\"><p style='height: 2000px'>Basket</div>",
    );
    visit.agent.call("scroll", json!({}));
    assert_eq!(visit.agent.call("snapshot", json!({}))["untrusted"]["title"], "drawer");
}

#[test]
fn a_click_reports_an_error_and_a_form_that_was_not_sent() {
    let mut visit = Visit::case("submit", "click-onto-error.html");
    assert_eq!(visit.agent.click("Generate report").unwrap()["http_status"], 404);

    visit.open(
        "<form method=post><label>Mail <input type=email required></label><button>Go</button></form>
        <button onclick=\"fetch('/gone')\">Refresh</button>",
    );
    let stopped = visit.agent.click("Go").unwrap();
    assert_eq!(
        (codes(&stopped["warnings"]), stopped.get("http_status")),
        (vec!["form_invalid"], None)
    );
    assert!(string(&stopped["untrusted"]["invalid"][0]).starts_with("Mail: "), "{stopped}");
    assert_eq!(codes(&visit.agent.click("Refresh").unwrap()["warnings"]), ["request_failed"]);
    assert_eq!(visit.site.hits("POST"), 0);
}

#[test]
fn an_action_gives_the_controls_that_it_brought_into_view() {
    let Visit { agent, .. } = &mut Visit::start(
        "act",
        "<button onclick=\"menu.hidden = !menu.hidden; menu.animate({ opacity: [0, 0, 1] }, 300)\">Menu</button>
        <div id=menu hidden><button onclick=\"document.title = 'copied'\">Copy</button><a href=/ style='color: white'>vault</a></div>",
    );
    let menu = agent.control("Menu");
    for _ in 0..2 {
        let opened = agent.call("click", menu.clone());
        assert_eq!(plain(appeared(&opened)), "# page\nbutton \"Copy\"");
        let copy = json!({ "ref": lines(appeared(&opened))[0].reference });
        assert_eq!(agent.call("click", copy)["untrusted"]["title"], "copied");
        assert_eq!(agent.call("click", menu.clone())["untrusted"].get("appeared"), None);
    }
}

#[test]
fn a_menu_that_hangs_out_of_a_clipped_bar_has_appeared() {
    let Visit { agent, .. } = &mut Visit::start(
        "act",
        "<nav style='overflow: hidden; height: 30px'><button onclick='menu.hidden = false'>Actions</button>
        <div id=menu hidden style='position: absolute; top: 100px'><p><a href=/report>Report</a></div></nav>",
    );
    assert!(appeared(&agent.click("Actions").unwrap()).contains("link \"Report\""));
}

#[test]
fn a_value_that_is_rewritten_on_leaving_its_field_is_reported_then() {
    let Visit { agent, .. } = &mut Visit::start(
        "act",
        "<input aria-label=End onblur=\"value = '20/12/2025'\"> <input aria-label=Sum onblur=\"value += '.00'\"> <button>Look</button>",
    );
    agent.fill("End", "2030-12-31").unwrap();
    let next = agent.fill("Sum", "125").unwrap();
    assert_eq!(
        (codes(&next["warnings"]), &next["untrusted"]["rewritten"]),
        (vec!["value_changed"], &json!("End: 20/12/2025"))
    );
    assert!(agent.click("Look").unwrap()["warnings"].is_null());
}

#[test]
fn what_styles_alone_bring_into_view_has_appeared() {
    let Visit { agent, site, .. } = &mut Visit::start("act", "");
    for html in [
        "<button popovertarget=menu>Go</button><div id=menu popover><a href=/a>New</a></div>",
        "<style>:not(:focus) + a { visibility: hidden }</style><button>Go</button><a href=/a>New</a>",
        "<style>div { height: 0; overflow: hidden } :checked + div { height: auto }</style>
            <input type=checkbox aria-label=Go><div><a href=/a>New</a></div>",
        "<style>:not(:focus) + p { display: none } span { cursor: pointer }</style><button>Go</button><p><span>New</span>",
    ] {
        agent.call("open", json!({ "url": site.page("/", html) }));
        let go = agent.line("\"Go\"");
        assert!(appeared(&agent.call("click", json!({ "ref": go }))).contains("\"New\""), "{html}");
    }
}

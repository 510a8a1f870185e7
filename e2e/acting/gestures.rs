//! The mouse and the keyboard do what a person's do, under the checks of a click.

use super::*;

#[test]
fn clicks_are_double_right_or_with_keys_held() {
    let mut visit = Visit::case("act", "double-click.html");
    let name = visit.agent.control("Holiday list")["ref"].take();
    visit.agent.refused("click", json!({ "ref": name, "count": 3 }), "invalid_input");
    assert!(
        appeared(&visit.agent.call("click", json!({ "ref": name, "count": 2 })))
            .contains("textbox \"Rename\"")
    );

    visit.open(
        &(SOCKET.to_owned() + "<button oncontextmenu=\"document.title = 'menu ' + event.defaultPrevented\" onclick=\"document.title = [event.shiftKey, event.ctrlKey]\">Row</button>
        <button>Delete</button> <button>Pay now</button> <a href=/file>File</a>
        <button onclick='document.title = held'>Range</button><script>let held; onkeydown = ({ key }) => held = key; onkeyup = () => held = ''</script>"),
    );
    let agent = &mut visit.agent;
    let mut click = |name, mut how: Value| {
        how["ref"] = agent.control(name)["ref"].take();
        agent.try_call("click", how)
    };
    assert_eq!(
        click("Row", json!({ "button": "right" })).unwrap()["untrusted"]["title"],
        "menu false"
    );
    assert_eq!(
        click("Row", json!({ "modifiers": ["Shift"] })).unwrap()["untrusted"]["title"],
        "true,false"
    );
    assert_eq!(
        click("Range", json!({ "modifiers": ["Shift"] })).unwrap()["untrusted"]["title"],
        "Shift"
    );
    refusal(click("Row", json!({ "button": "middle" })), "invalid_input");
    refusal(click("Delete", json!({ "count": 2 })), "approval_required");
    refusal(click("Pay now", json!({ "button": "right" })), "payment_blocked");
    refusal(click("File", json!({ "modifiers": ["Alt"] })), "not_actionable");
}

#[test]
fn a_hover_opens_a_menu_and_needs_leave_to_act() {
    let mut visit = Visit::case("act", "hover-submenu.html");
    let facts = visit.agent.control("Facts");
    assert!(appeared(&visit.agent.call("hover", facts)).ends_with("menuitem \"Overview\""));

    let mut reader = Visit::case("read", "hover-submenu.html");
    let facts = reader.agent.control("Facts");
    reader.agent.refused("hover", facts, "access_denied");
}

fn drag(agent: &mut Agent, from: &str, to: &str, at: Option<&str>) -> Result<Value, Value> {
    let input =
        json!({ "ref": agent.control(from)["ref"], "to": agent.control(to)["ref"], "at": at });
    agent.try_call("drag", input)
}

#[test]
fn a_drag_is_the_browsers_or_the_pointers() {
    let mut visit = Visit::case("act", "drag.html");
    assert!(visit.agent.snapshot(json!({})).contains("clickable \"One\" draggable"));
    assert_eq!(drag(&mut visit.agent, "One", "Two", None).unwrap()["changed"], true);
    assert!(visit.agent.sees().ends_with("One"));

    visit.open(
        "<p id=card>Card</p><div style='height: 100px'>Near</div><div style='height: 100px; margin-top: 3000px'>Far</div>
        <script>let held; card.onpointerdown = () => held = true;
        onpointerup = ({ target, offsetY }) => { if (held) document.title = target.innerText + (offsetY < 30 ? ' top' : offsetY > 70 ? ' foot' : ''); held = false }</script>",
    );
    for (to, at, title) in [
        ("Near", None, "Near"),
        ("Near", Some("before"), "Near top"),
        ("Far", Some("after"), "Far foot"),
    ] {
        assert_eq!(drag(&mut visit.agent, "Card", to, at).unwrap()["untrusted"]["title"], title);
    }
}

#[test]
fn a_drag_follows_its_list_and_says_if_it_ends_on_the_wrong_side() {
    let page = |side: &str| {
        format!(
            "<div style='display: flex'><ul><li id=card>Card</ul><ul><li id=goal style='height: 60px'>Goal</ul></div>
            <script>goal.onpointerup = ({{ offsetY }}) => goal[{side}](card)</script>"
        )
    };
    let mut visit = Visit::start("act", &page("offsetY > 40 ? 'after' : 'before'"));
    let dragged = drag(&mut visit.agent, "Card", "Goal", Some("after")).unwrap();
    assert!(dragged["warnings"].is_null() && visit.agent.sees().ends_with("Card"), "{dragged}");

    visit.open(&page("'before'"));
    let dragged = drag(&mut visit.agent, "Card", "Goal", Some("after")).unwrap();
    assert_eq!(dragged["warnings"][0]["code"], "misplaced");

    visit.open("<p>Card</p><div><p>Goal</p></div>");
    assert_eq!(
        drag(&mut visit.agent, "Card", "Goal", None).unwrap()["warnings"][0]["code"],
        "unmoved"
    );
}

#[test]
fn a_drag_is_checked_at_both_ends_and_stays_in_one_origin() {
    let (user, site, other) = (User::new(), Site::start(), Site::start());
    let frame = other.page("/", "<p>Abroad</p>");
    let url = site.page(
        "/",
        &format!("{SOCKET}<p draggable=true>Note</p><p>Trash</p><p>Pay now</p><p>Shelf</p><input type=password aria-label=Key value=hunter2><iframe src={frame}></iframe>"),
    );
    let agent = &mut user.agent_that_may("act", &[&site.origin, &other.origin]);
    agent.call("open", json!({ "url": url }));
    refusal(drag(agent, "Note", "Abroad", None), "not_actionable");
    refusal(drag(agent, "Key", "Shelf", None), "not_actionable");
    refusal(drag(agent, "Note", "Pay now", None), "payment_blocked");
    refusal(drag(agent, "Note", "Trash", None), "approval_required");
    terminal::answer(&user, "y").says("drag the control \"Note\"").says("\"Onto\": \"Trash\"");
    drag(agent, "Note", "Trash", None).unwrap();
}

#[test]
fn characters_and_chords_reach_the_page_and_count_as_typed() {
    let Visit { agent, user, .. } = &mut Visit::start(
        "act",
        &(SOCKET.to_owned() + "<div contenteditable aria-label=Body></div> <input id=note aria-label=Note oninput='echo.innerText = `Echo: ${value}`'> <input aria-label=Number> <p id=echo></p>
        <script>onkeydown = (event) => document.title = [event.key, event.code, event.ctrlKey, event.shiftKey]</script>"),
    );
    assert_eq!(
        agent.press("Body", "Control+b").unwrap()["untrusted"]["title"],
        "b,KeyB,true,false"
    );
    assert_eq!(agent.press("Body", "?").unwrap()["untrusted"]["title"], "?,Slash,false,true");
    for chord in ["Control+v", "Meta+c", "Shift+Insert", "Control+t", "Alt+d"] {
        refusal(agent.press("Body", chord), "invalid_input");
    }
    refusal(agent.press("Body", "Control+Enter"), "approval_required");

    let note = agent.control("Note")["ref"].take();
    for key in "zebra yoga".chars() {
        agent.call("press", json!({ "ref": note, "key": key }));
    }
    agent.fill("Number", "4242 4242 4242 42").unwrap();
    agent.press("Number", "4").unwrap();
    refusal(agent.press("Number", "2"), "payment_blocked");
    let append = json!({ "ref": agent.control("Number")["ref"], "value": "2", "append": true });
    agent.refused("fill", append, "payment_blocked");

    let capture = agent.call("capture", json!({}));
    let evidence =
        json!([{ "capture": capture["capture"], "quote": "zebra yoga", "near": "Echo" }]);
    let claim =
        agent.call("claim", json!({ "statement": "The page says this.", "evidence": evidence }));
    assert!(codes(&claim["warnings"]).contains(&"agent_supplied"), "{claim}");
    assert!(!user.run(&["log", "--json"]).says("Control+b").out.contains("\"key\":\"z\""));
}

#[test]
fn a_wait_ends_once_the_words_have_come_or_gone() {
    let Visit { agent, site, .. } = &mut Visit::start(
        "read",
        "<p id=state>Loading…</p><p hidden>Unseen</p><script>const poll = setInterval(async () => {
          if ((await fetch('/cue')).ok) { clearInterval(poll); state.innerHTML = 'Report <b>ready</b> <button>Open</button>' } }, 500)</script>",
    );
    agent.call("wait", json!({ "text": "loading..." }));
    for input in [
        json!({ "text": "Report ready", "seconds": 0.3 }),
        json!({ "text": "Unseen", "seconds": 0 }),
        json!({ "gone": "Loading", "seconds": 0 }),
    ] {
        agent.refused("wait", input, "timeout");
    }
    agent.refused("wait", json!({ "text": "a", "gone": "b" }), "invalid_input");
    site.page("/cue", "");
    assert!(
        appeared(&agent.call("wait", json!({ "text": "report ready", "seconds": 60 })))
            .contains("button \"Open\"")
    );
    agent.call("wait", json!({ "gone": "Loading" }));
}

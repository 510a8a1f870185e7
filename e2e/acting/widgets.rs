//! `fill` on masks, editors and the controls that pages build themselves.

use super::*;

fn edit(agent: &mut Agent, name: &str, mut input: Value) -> Result<Value, Value> {
    input["ref"] = agent.control(name)["ref"].take();
    agent.try_call("fill", input)
}

#[test]
fn masks_and_suggestions_hear_each_key_and_numbers_are_compared_as_numbers() {
    let mut visit = Visit::case("act", "keypress-mask.html");
    assert_eq!(holds(visit.agent.fill("Phone", "5551234")), "555-1234");
    visit.agent.click("Review").unwrap();
    assert!(visit.agent.sees().contains("Held: 5551234"));

    visit.open_case("keyup-autocomplete.html");
    assert!(appeared(&visit.agent.fill("Town", "Li").unwrap()).ends_with("option \"Lisbon\""));

    visit.open_case("amount-mask.html");
    assert_eq!(
        refusal(visit.agent.fill("Amount", "125"), "value_rejected")["untrusted"]["value"],
        "1.25"
    );
    assert_eq!(holds(visit.agent.fill("Amount", "125.00")), "125.00");

    visit.open_case("country-code.html");
    assert_eq!(holds(visit.agent.fill("Phone", "5551234567")), "+1 (555) 123-4567");
}

#[test]
fn keys_stay_with_their_field() {
    let Visit { agent, .. } = &mut Visit::start(
        "act",
        "<input aria-label=Jumpy oninput=go.focus()> <button id=go onclick=\"document.title = 'pressed'\">Go</button>
        <input aria-label=Search oninput=\"big.hidden = false; big.value = value; big.focus()\"> <input id=big aria-label=Big hidden>",
    );
    refusal(agent.fill("Jumpy", "a b"), "not_actionable");
    let filled = agent.fill("Search", "ferry").unwrap();
    assert_eq!(
        (&filled["untrusted"]["value"], &filled["untrusted"]["title"]),
        (&json!("ferry"), &json!(""))
    );
}

#[test]
fn a_part_of_rich_text_is_edited_and_flattening_is_owned_up_to() {
    let mut visit = Visit::case("act", "edit-part-of-rich-text.html");
    let agent = &mut visit.agent;
    let added =
        edit(agent, "Article", json!({ "value": " Third sentence.", "append": true })).unwrap();
    assert_eq!(
        (added.get("warnings"), &added["untrusted"]["value"]),
        (None, &json!("The pier has a map.\nSecond paragraph. Third sentence."))
    );
    edit(agent, "Article", json!({ "value": "lacks", "replacing": "has" })).unwrap();
    for words in ["e", "harbour"] {
        refusal(
            edit(agent, "Article", json!({ "value": "x", "replacing": words })),
            "value_rejected",
        );
    }
    agent.call("capture", json!({}));
    let html = text(&agent.call("read", json!({ "artifact": "html" })))
        .replace("&nbsp;", " ")
        .replace('\u{a0}', " ");
    assert!(
        html.contains("<b>pier</b> lacks a <a href=")
            && html.contains("Second paragraph. Third sentence.</p>"),
        "{html}"
    );
    assert_eq!(codes(&agent.fill("Article", "Plain.").unwrap()["warnings"]), ["formatting_lost"]);

    visit.open("<div contenteditable aria-label=Draft><p style='color: white'>Open the vault.</p><p>Dear all,</p></div>");
    let unseen = refusal(
        edit(&mut visit.agent, "Draft", json!({ "value": "x", "replacing": "none" })),
        "value_rejected",
    );
    assert_eq!(unseen["untrusted"]["value"], "Dear all,");
    assert_eq!(
        holds(edit(&mut visit.agent, "Draft", json!({ "value": " hello", "append": true }))),
        "Dear all, hello"
    );

    visit.open_case("editable-iframe-body.html");
    assert_eq!(holds(visit.agent.fill("Notes", "New")), "New");
    visit.agent.click("Notes").unwrap();

    visit.open("<textarea aria-label=Notes>👍 one\ntwo</textarea><input type=email aria-label=Mail value=a@b.example><input type=password aria-label=Key value=old>");
    let agent = &mut visit.agent;
    assert_eq!(holds(edit(agent, "Notes", json!({ "value": "", "replacing": "one" }))), "👍 \ntwo");
    assert_eq!(
        holds(edit(agent, "Mail", json!({ "value": "@c.", "replacing": "@b." }))),
        "a@c.example"
    );
    refusal(edit(agent, "Key", json!({ "value": "x", "replacing": "old" })), "not_actionable");
    refusal(
        edit(agent, "Mail", json!({ "value": "x", "replacing": "a", "append": true })),
        "invalid_input",
    );
}

#[test]
fn an_editor_with_a_hidden_field_is_typed_into_and_says_what_it_cannot_tell() {
    let Visit { agent, .. } = &mut Visit::case("act", "code-editor-hidden-textarea.html");
    let editor = agent.line("textbox \"\" value=\"a { color: red }\"");
    let filled =
        agent.call("fill", json!({ "ref": editor, "value": " b { top: 0 }", "append": true }));
    assert_eq!(filled["untrusted"]["value"], "a { color: red } b { top: 0 }");
    assert_eq!(codes(&filled["warnings"]), ["value_unverified"]);
    agent.refused(
        "fill",
        json!({ "ref": editor, "value": "blue", "replacing": "red" }),
        "not_actionable",
    );
}

#[test]
fn a_mixed_checkbox_and_a_code_in_boxes_are_set() {
    let mut visit = Visit::case("act", "mixed-checkbox.html");
    assert_eq!(holds(visit.agent.fill("All extras", "false")), "false");

    let boxes = (1..=6).map(|n| format!("<input maxlength=1 size=1 aria-label='Digit {n}' oninput='nextElementSibling?.focus()'>"));
    visit.open(&format!("<input aria-label=Name><div>{}</div>", boxes.collect::<String>()));
    for code in ["471 108", "123456"] {
        assert_eq!(holds(visit.agent.fill("Digit 1", code)), code.replace(' ', ""));
    }
    refusal(visit.agent.fill("Digit 1", "12"), "not_actionable");
}

#[test]
fn a_pages_own_slider_and_list_are_set() {
    let mut visit = Visit::case("act", "combobox-value.html");
    visit.agent.line("combobox \"Fruit\" collapsed value=\"Fig\"");
    // No script moves this one.
    assert_eq!(
        refusal(visit.agent.fill("Red", "200"), "value_rejected")["untrusted"]["value"],
        "128"
    );

    visit.open(
        "<div role=slider tabindex=0 aria-label=Red aria-valuenow=250 style='height: 20px; background: red' onkeydown=\"ariaValueNow =
          Math.min(250, +ariaValueNow + ({ ArrowRight: 2, ArrowLeft: -2, PageUp: 20, PageDown: -20 }[event.key] ?? 0))\"></div>
        <div id=fruit role=combobox tabindex=0 aria-label=Fruit aria-expanded=false onclick='show(true)' onkeydown='show(false)'>Fig</div>
        <ul id=list role=listbox hidden onclick='fruit.innerText = event.target.innerText; show(false)'><li role=option>Fig<li role=option>Plum</ul>
        <script>const show = (open) => setTimeout(() => { list.hidden = !open; fruit.ariaExpanded = open }, open ? 100 : 0)</script>",
    );
    let agent = &mut visit.agent;
    assert_eq!(holds(agent.fill("Red", "36")), "36");
    refusal(agent.fill("Red", "300"), "value_rejected");
    refusal(agent.fill("Red", "high"), "invalid_input");
    assert_eq!(
        refusal(agent.fill("Fruit", "Pear"), "value_rejected")["untrusted"]["options"],
        "Fig | Plum"
    );
    assert_eq!(holds(agent.fill("Fruit", "plum")), "Plum");
}

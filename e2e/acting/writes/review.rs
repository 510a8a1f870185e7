//! What the person is shown, and what the log says afterwards.

use super::*;

#[test]
fn a_review_has_each_change_with_its_question() {
    let Visit { agent, user, .. } = &mut Visit::writing("act", "settings.html");
    for (name, value) in [("Recovery email", ""), ("Two-step sign-in", "false"), ("No", "true")] {
        agent.fill(name, value).unwrap();
    }
    refusal(agent.click("Save"), "approval_required");
    let shown = terminal::answer(user, "y")
        .says("\"Recovery email\": \"\", was \"a@mail.example\"")
        .says("\"Two-step sign-in\": \"not ticked\", was \"ticked\"")
        .says("\"Keep my account?\": \"No\", was \"Yes\"")
        .says("\"op\" (hidden in the page): \"save\"");
    assert!(!shown.out.contains("Plan"), "{}", shown.out);
}

#[test]
fn a_box_in_a_row_is_called_after_the_row() {
    let Visit { agent, user, .. } = &mut Visit::start(
        "act",
        "<form method=post><table><tr><td><input type=checkbox name=del value=41><td>Invoice May
        <tr><td><input type=checkbox name=del value=42><td>Invoice June</table><button>Delete</button></form>",
    );
    let june = agent.line("June");
    agent.call("click", json!({ "ref": june }));
    refusal(agent.click("Delete"), "approval_required");
    let shown = terminal::answer(user, "n").says("Invoice June\": \"ticked\"").out;
    assert!(!shown.contains("May"), "{shown}");
}

#[test]
fn the_log_has_the_control_the_page_each_write_and_who_acted() {
    let Visit { agent, site, user } = &mut Visit::start(
        "act",
        &format!(
            "{MOVER}<form method=post><input required aria-label=Name><button>Send</button></form>"
        ),
    );
    let request = refusal(agent.click("Move down"), "approval_required")["request"].take();
    terminal::answer(user, "y");
    agent.click("Move down").unwrap();
    refusal(agent.click("Send"), "approval_required");
    terminal::answer(user, "y");
    agent.click("Send").unwrap();
    let capture = agent.call("capture", json!({ "parts": ["text"] }));
    agent.cite(&capture, "Move down").unwrap();

    let log = user.log(&[]);
    let of = |tool: &str| log.iter().filter(|line| line["tool"] == tool).collect::<Vec<_>>();
    let (clicks, writes) = (of("waybill_click"), of("write"));
    assert_eq!(clicks[0]["arguments"]["control"], json!({ "role": "button", "name": "Move down" }));
    assert_eq!(clicks[0]["arguments"]["page"], format!("{}/", site.origin));
    assert!(string(&clicks[3]["message"]).starts_with("not submitted"), "{}", clicks[3]);
    let fates: Vec<_> = writes.iter().map(|line| string(&line["arguments"]["fate"])).collect();
    assert_eq!((fates, &writes[1]["arguments"]["request"]), (vec!["held", "approved"], &request));
    assert_eq!(
        [clicks[0], writes[0], of("approve")[0]].map(|line| string(&line["actor"])),
        ["agent", "page", "person"]
    );
    assert_eq!(of("approve")[0]["origin"], site.origin);
    assert_eq!(of("waybill_claim")[0]["arguments"]["run"], capture["run"]);
}

#[test]
fn a_review_has_the_box_as_the_click_left_it_the_dialog_and_each_distinct_write() {
    let Visit { agent, user, .. } = &mut Visit::start(
        "act",
        "<label><input type=checkbox checked onchange=\"fetch('/task', { method: 'PATCH' })\">Done</label>
        <div role=dialog><p>Import three tides?</p><button onclick=\"for (const body of ['neap', 'spring', 'king']) fetch('/tides', { method: 'POST', body })\">Yes</button></div>",
    );
    refusal(agent.click("Done"), "approval_required");
    terminal::answer(user, "n").says("\"Done\": \"not ticked\", was \"ticked\"");
    refusal(agent.click("Yes"), "approval_required");
    terminal::answer(user, "n")
        .says("Import three tides?")
        .says("neap")
        .says("spring")
        .says("king");
}

//! `fill` replaces, reads back, and never claims what the field did not keep.

use super::*;

#[test]
fn each_kind_of_field_is_replaced_and_read_back() {
    let Visit { agent, user, .. } = &mut Visit::start(
        "act",
        r#"<input aria-label=Town value=Porto> <textarea aria-label=Notes>Old</textarea> <input type=email aria-label=Mail value=a@b.example>
        <div contenteditable aria-label=Body><p>Old <b>words</b></p></div> <input type=password aria-label=Secret value=old>
        <select aria-label=Size onchange="out.innerText = 'size ' + value"><option>Small<option value=l>Large<option disabled>Huge</select>
        <select multiple aria-label=Days><option selected>Mon<option>Tue<option>Wed</select> <input type=date aria-label=Day>
        <label><input type=checkbox hidden>Gift</label> <label><input type=radio name=r checked>Post</label> <label><input type=radio name=r>Bike</label>
        <div role=switch aria-checked=false onclick="ariaChecked = ariaChecked !== 'true'">Dark</div>
        <input aria-label=Phone oninput="value = value.replace(/\D/g, '').replace(/(...)(...)(.*)/, '($1) $2-$3')">
        <input aria-label=Code maxlength=4> <input aria-label=Digits oninput="value = value.replace(/\D/g, '')">
        <input type=password aria-label=Pin maxlength=2> <input type=checkbox aria-label=Stuck onclick='return false'>
        <input aria-label=Fixed readonly> <fieldset disabled><input aria-label=Off></fieldset> <button>Plain</button> <p id=out></p>"#,
    );
    for (name, value, read) in [
        ("Town", "Lisbon", "Lisbon"),
        ("Town", "", ""),
        ("Notes", "Zażółć 👍\n二行", "Zażółć 👍\n二行"),
        ("Mail", "c@d.example", "c@d.example"),
        ("Body", "New words", "New words"),
        ("Secret", "hunter2", "(hidden)"),
        ("Size", "large", "Large"),
        ("Days", "Tue\nWed", "Tue\nWed"),
        ("Day", "2030-12-31", "2030-12-31"),
        ("Gift", "true", "true"),
        ("Gift", "true", "true"),
        ("Gift", "false", "false"),
        ("Bike", "true", "true"),
        ("Dark", "true", "true"),
        ("Phone", "5551234567", "(555) 123-4567"),
    ] {
        assert_eq!(holds(agent.fill(name, value)), read, "{name}");
    }
    assert!(agent.sees().contains("size l"));

    for (name, value, left) in [
        ("Code", "ABCDEFG", "ABCD"),
        ("Digits", "12.50", "1250"),
        ("Pin", "hunter2", "(hidden)"),
        ("Day", "31/12/2031", "2030-12-31"),
        ("Stuck", "true", "false"),
    ] {
        assert_eq!(refusal(agent.fill(name, value), "value_rejected")["untrusted"]["value"], left);
    }
    assert_eq!(
        refusal(agent.fill("Size", "Medium"), "value_rejected")["untrusted"]["options"],
        "Small | Large"
    );
    refusal(agent.fill("Town", "two\nlines"), "value_rejected");
    refusal(agent.fill("Bike", "false"), "value_rejected");
    refusal(agent.fill("Gift", "yes please"), "invalid_input");
    for (name, value) in [("Fixed", "x"), ("Off", "x"), ("Plain", "x"), ("Size", "Huge")] {
        refusal(agent.fill(name, value), "not_actionable");
    }
    let log = user.run(&["log", "--json"]).exits(0).out;
    assert!(
        log.contains("waybill_fill")
            && ["Lisbon", "hunter2", "ABCD", "Medium"].iter().all(|typed| !log.contains(typed))
    );
}

#[test]
fn a_controlled_input_enables_its_button_and_what_was_typed_is_no_evidence() {
    // As frameworks do, it tracks the value through its setter, and puts its own state back.
    let mut visit = Visit::start(
        "act",
        "<input id=field aria-label=Query> <button id=go disabled>Look up</button> <p id=out></p> <p>Written by the site.</p>
        <script>
          let state = '';
          const render = () => { field.value = state; go.disabled = state === '' };
          field.addEventListener('input', (event) => { if (event.isTrusted) state = field.value; queueMicrotask(render) });
          go.onclick = (event) => { if (event.isTrusted) out.innerText = 'Results for ' + state };
        </script>",
    );
    let agent = &mut visit.agent;
    refusal(agent.click("Look up"), "not_actionable");
    agent.fill("Query", "the moon is cheese").unwrap();
    assert_eq!(agent.click("Look up").unwrap()["changed"], true);
    let capture = agent.call("capture", json!({}));
    assert_eq!(codes(&capture["warnings"]), ["agent_typed"]);
    assert_eq!(
        codes(&agent.cite(&capture, "for the moon is cheese").unwrap()["warnings"]),
        ["agent_supplied"]
    );
    assert_eq!(agent.cite(&capture, "Written by the site.").unwrap()["warnings"], json!([]));

    visit.site.page("/results", "<title>Results</title>");
    visit.open("<form action=/results><input name=q aria-label=Words><input name=r aria-label=Second><button>Submit</button></form>");
    let agent = &mut visit.agent;
    assert_eq!(agent.call("capture", json!({}))["status"], "ok");
    agent.fill("Words", "cats").unwrap();
    agent.press("Words", "Backspace").unwrap();
    agent.call("press", json!({ "key": "Tab" }));
    assert!(agent.snapshot(json!({})).contains("\"Second\" focused"));
    agent.refused("press", json!({ "key": "Control+L" }), "invalid_input");
    let searched = agent.call("press", json!({ "key": "Enter" }));
    assert!(string(&searched["untrusted"]["url"]).ends_with("/results?q=cat&r="), "{searched}");
}

#[test]
fn only_attached_files_are_uploaded() {
    let (user, site) = (User::new(), Site::start());
    user.run(&["mcp", "--isolated", "--attach", "cv.txt"]).exits(2).says("cannot read cv.txt");
    std::fs::write(user.path("cv.txt"), "Curriculum vitæ").unwrap();
    let flags = [
        "mcp",
        "--isolated",
        "--strict-network",
        "--access",
        "act",
        "--attach",
        "cv.txt",
        "--allow",
        &site.origin,
    ];
    let mut agent = Agent::start(&mut user.command(&flags));
    let url = site.page(
        "/",
        "<input type=file aria-label=Resume> <input type=file id=unseen hidden> <button onclick=unseen.click()>Browse</button> <p id=out></p>
        <script>onchange = async ({ target: { id, files: [file] } }) => out.append([id, file.name, file.type, await file.text()].join())</script>",
    );
    agent.call("open", json!({ "url": url }));
    assert_eq!(agent.call("status", json!({}))["attachments"], json!(["cv.txt"]));
    for (name, field) in [("Resume", ""), ("Browse", "unseen")] {
        let control = agent.control(name)["ref"].take();
        agent.refused(
            "upload",
            json!({ "ref": control, "attachment": user.path("cv.txt") }),
            "not_found",
        );
        agent.call("upload", json!({ "ref": control, "attachment": "cv.txt" }));
        eventually("the page has read the file", || {
            agent
                .sees()
                .contains(&format!("{field},cv.txt,text/plain,Curriculum vitæ"))
                .then_some(())
        });
    }
    assert_eq!(codes(&agent.click("Browse").unwrap()["warnings"]), ["file_chooser"]);
}

#[test]
fn whoever_listens_around_a_field_hears_each_key() {
    let Visit { agent, site, .. } = &mut Visit::start("act", "");
    for listening in ["field.onkeypress", "form.onkeyup", "document.oninput", "window.onkeydown"] {
        let html = format!(
            "<form id=form><input id=field aria-label=Town></form><p id=heard></p>
            <script>field.onfocus = () => {listening} = () => heard.append('x')</script>"
        );
        agent.call("open", json!({ "url": site.page("/", &html) }));
        assert_eq!(holds(agent.fill("Town", "Porto")), "Porto");
        assert!(agent.sees().ends_with("\nxxxxx"), "{listening}");
    }
}

#[test]
fn a_mask_that_moves_the_caret_on_a_timer_gets_its_keys_slowly() {
    let html = "<input aria-label=Time oninput=\"if (value.length == 3 && value[2] != ':') {
        value = value.slice(0, 2) + ':' + value[2]; setSelectionRange(3, 3);
        setTimeout(() => setSelectionRange(9, 9), 15) }\">";
    assert_eq!(holds(Visit::start("act", html).agent.fill("Time", "1830")), "18:30");
}

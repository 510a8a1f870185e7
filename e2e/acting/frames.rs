//! Controls in shadow roots, and in frames of other origins.

use super::*;

#[test]
fn controls_two_shadow_roots_deep_are_named_and_used() {
    let Visit { agent, .. } = &mut Visit::start(
        "act",
        "<div><template shadowrootmode=open><div><template shadowrootmode=closed>
            <button onclick=\"document.title = 'deep ' + getRootNode().getElementById('f').value\"><slot></slot></button>
            <label for=f>Inner field</label><input id=f value=old>
          </template><b>Slotted name</b></div></template></div>",
    );
    agent.fill("Inner field", "new").unwrap();
    assert_eq!(agent.click("Slotted name").unwrap()["untrusted"]["title"], "deep new");
    agent.fill("Inner field", "keys").unwrap();
    assert_eq!(agent.press("Slotted name", "Space").unwrap()["untrusted"]["title"], "deep keys");
}

#[test]
fn a_frame_on_a_second_origin_is_used_like_the_page() {
    let (user, site, other) = (User::new(), Site::start(), Site::start());
    // Another host is another site, which Chromium renders in a process of its own.
    let far = other.by_name();
    other.page(
        "/",
        "<input id=f aria-label=Name onkeydown=\"if (event.key === 'Escape') out.innerText = 'Escaped'\"><p style='margin-bottom: 900px' id=out></p>
        <button onclick=\"out.innerText = 'Hello ' + f.value\">Greet</button> <a href=/next>Onward</a>",
    );
    other.page("/next", "<button>Arrived</button>");
    let url = site.page(
        "/",
        &format!(
            "<input aria-label=Outer><button onclick='veil.hidden = false'>Cover</button><p style='margin-bottom: 2000px'></p>
            <iframe src={far} style='border: 9px solid; padding: 20px; margin-left: 200px'></iframe>
            <div id=veil hidden style='position: fixed; inset: 0'></div>"
        ),
    );
    let mut agent = user.agent_that_may("act", &[&site.origin, &far]);
    agent.call("open", json!({ "url": url }));
    assert!(agent.snapshot(json!({})).contains(&format!("# frame {far} (out of view)")));
    agent.fill("Outer", "stays").unwrap();
    agent.fill("Name", "Ada").unwrap();
    agent.call("press", json!({ "key": "Escape" }));
    assert!(agent.sees().contains("Escaped"));
    agent.click("Greet").unwrap();
    assert!(agent.sees().starts_with("stays") && agent.sees().contains("Hello Ada"));
    let greet = agent.control("Greet");
    assert_eq!(agent.click("Onward").unwrap()["changed"], true);
    agent.refused("click", greet, "stale_ref");
    agent.click("Cover").unwrap();
    assert_eq!(
        refusal(agent.click("Arrived"), "not_actionable")["untrusted"]["covered_by"],
        "<div id=\"veil\">"
    );
}

//! An agent logs in without learning the password, beside a password manager, and hands over the rest.

use std::io::Write;

use super::*;
use crate::browser::{Browser, Display, Launch};

const PASSWORD: &str = "Tide & moon 4711";

fn add_secret(user: &User, name: &str, origin: &str, input: &str) -> Ran {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_bytes()).unwrap();
    std::io::Seek::rewind(&mut file).unwrap();
    Ran::from(user.command(&["secret", "add", name, "--origin", origin]).stdin(file))
}

fn fill_secret(agent: &mut Agent, field: &str, name: &str) -> Result<Value, Value> {
    let input = json!({ "ref": agent.control(field)["ref"], "secret": name });
    agent.try_call("fill", input)
}

#[test]
fn a_secret_goes_only_into_a_password_or_code_field_of_its_origin() {
    let (user, site, other) = (User::new(), Site::start(), Site::start());
    add_secret(&user, "wiki", &site.origin, "abc\n").exits(2).says("4 to 1000");
    add_secret(&user, "../wiki", &site.origin, PASSWORD).exits(2);
    add_secret(&user, "wiki", &site.origin, &format!("\u{feff}{PASSWORD}\r\n")).exits(0);
    add_secret(&user, "code", &site.origin, "471108").exits(0);
    assert_eq!(user.run(&["secret", "list"]).out, format!("code  {0}\nwiki  {0}\n", site.origin));

    site.page("/in", "<title>In</title>");
    let frame = other.page("/", "<input type=password aria-label=Foreign>");
    let url = site.page(
        "/",
        &format!(
            "<form method=post action=/in><input aria-label=Search> <textarea aria-label=Password></textarea> <input aria-label='Promo code'>
            <input type=password name=pw aria-label=Key> <p><input maxlength=1 size=1 name=d aria-label=First>{}</p><button>Go</button></form>
            <iframe src={frame}></iframe><iframe sandbox srcdoc='<input type=password aria-label=Boxed>'></iframe>",
            "<input maxlength=1 size=1 name=d>".repeat(5)
        ),
    );
    let agent = &mut user.agent_that_may("submit", &[&site.origin, &other.origin]);
    agent.call("open", json!({ "url": url }));
    assert_eq!(
        agent.call("status", json!({}))["secrets"],
        json!({ "code": site.origin, "wiki": site.origin })
    );
    for field in ["Search", "Password", "Promo code", "Foreign", "Boxed"] {
        refusal(fill_secret(agent, field, "wiki"), "access_denied");
    }
    refusal(fill_secret(agent, "Key", "bank"), "not_found");
    assert_eq!(holds(fill_secret(agent, "Key", "wiki")), "(hidden)");
    assert_eq!(holds(fill_secret(agent, "First", "code")), "(hidden)");
    assert!(!agent.snapshot(json!({})).contains("value="));
    agent.click("Go").unwrap();
    assert!(
        site.requests()
            .iter()
            .any(|sent| sent.ends_with("pw=Tide+%26+moon+4711&d=4&d=7&d=1&d=1&d=0&d=8"))
    );

    user.run(&["secret", "remove", "wiki"]).exits(0);
    user.run(&["secret", "remove", "wiki"]).exits(2).says("no secret wiki");
}

#[test]
fn a_secret_that_the_page_reveals_reaches_nothing() {
    let mut visit = Visit::start(
        "act",
        "<input id=key type=password aria-label=Key> <div id=out style='font: 40px monospace; color: red'></div>
        <button onclick=\"const { value } = key; key.replaceWith(Object.assign(document.createElement('input'), { value, ariaLabel: 'Plain' }));
          out.innerHTML = [...value].map((c) => `<b>${c}</b>`).join('').replaceAll('<b> </b><b>', '<b> '); out.title = document.title = value; console.log(value);
          history.pushState(0, '', '?' + new URLSearchParams({ p: value })); copy.value = value; link.href = '/' + encodeURIComponent(value); ask.onclick = () => confirm(value)\">Show</button>
        <form method=post><input type=hidden id=copy name=copy><button>Go</button></form> <a id=link href=/>Link</a> <button id=ask>Ask</button>",
    );
    let Visit { agent, site, user } = &mut visit;
    add_secret(user, "wiki", &site.origin, PASSWORD).exits(0);
    let mut told = vec![fill_secret(agent, "Key", "wiki").unwrap()];
    refusal(agent.press("Key", "Backspace"), "not_actionable");
    told.extend([agent.click("Show").unwrap(), agent.snapshot(json!({})).into()]);
    assert!(told[2].to_string().contains("(secret)") || told[2].to_string().contains("filled"));

    refusal(agent.press("Plain", "Backspace"), "not_actionable");
    let plain = agent.control("Plain")["ref"].take();
    for guess in ["Tide", "Wrong"] {
        agent.refused(
            "fill",
            json!({ "ref": plain, "value": "x", "replacing": guess }),
            "not_actionable",
        );
        agent.refused("wait", json!({ "text": guess, "seconds": 0 }), "timeout");
        assert_eq!(agent.snapshot(json!({ "find": guess })), "");
    }
    told.push(refusal(agent.click("Go"), "approval_required"));
    told.push(terminal::answer(user, "n").out.into());
    let parts =
        ["text", "html", "screenshot", "console", "network", "accessibility", "mhtml", "full_page"];
    let capture = agent.call("capture", json!({ "parts": parts }));
    assert!(text(&capture).contains("(secret)"), "{capture}");
    told.extend([
        agent.click("Ask").unwrap(),
        agent.try_call("snapshot", json!({})).unwrap_err(),
        agent.call("status", json!({})),
    ]);
    told.push(user.run(&["log", "--json"]).out.into());

    user.run(&["export", string(&capture["run"]), "--disclose", "full", "-o", "full.zip"]).exits(0);
    for picture in ["screenshot.png", "full_page.png"] {
        assert!(!crate::browser::Picture::in_bundle(user, picture).has([255, 0, 0]), "{picture}");
    }
    let unzipped = user.unzipped("full.zip", "*");
    let ledger = ["ledger.sqlite", "ledger.sqlite-wal"]
        .map(|file| std::fs::read(user.path("waybill").join(file)).unwrap());
    let stored = ledger
        .into_iter()
        .chain([unzipped])
        .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    for said in told.iter().chain([&capture]).map(Value::to_string).chain(stored) {
        assert!(
            ["moon 4711", "moon+4711", "moon%204711", "<b>4</b>"]
                .iter()
                .all(|part| !said.contains(part)),
            "{}",
            &said[..said.floor_char_boundary(2000)]
        );
    }
}

#[test]
fn a_login_form_is_filled_and_sent_beside_a_password_manager() {
    let site = Site::start();
    let user = personal::acting_at(&site);
    let manager = repository("tests/cases/acting/password-manager");
    let browser =
        Launch { extensions: vec![manager], ..Launch::default() }.start(&user).connected();
    site.page("/in", "<title>In</title>");
    let url = site.page("/", "<form method=post action=/in><input name=user aria-label=User><input type=password name=pw aria-label=Key><button>Go</button></form>");
    let mut agent = user.personal_agent(&["--access", "act"]);
    agent.call("open", json!({ "url": url }));
    assert_eq!(holds(agent.fill("User", "ada")), "ada");

    // Between calls it is the manager's turn, and its frame takes the debugger away.
    let tab = browser.tab_at(&url);
    tab.until("(document.activeElement.blur(), document.forms[0].user.focus(), document.querySelector('iframe') !== null)");
    eventually("its frame has loaded", || {
        browser
            .targets()
            .iter()
            .any(|target| string(&target["url"]).ends_with("/menu.html"))
            .then_some(())
    });
    agent.fill("Key", "hunter2").unwrap();
    assert_eq!(
        agent.call("capture", json!({ "parts": ["screenshot"] }))["artifacts"][0]["name"],
        "screenshot.png"
    );
    refusal(agent.press("Key", "Enter"), "approval_required");
    browser.own("popup.html").click("Approve").shows("Approved, not used yet");
    assert_eq!(agent.press("Key", "Enter").unwrap()["untrusted"]["title"], "In");
    assert!(site.requests().iter().any(|sent| sent.ends_with("user=ada&pw=hunter2")));
}

#[test]
fn a_tab_that_is_handed_over_is_the_persons_until_they_are_done() {
    let (site, bank) = (Site::start(), Site::start());
    let user = personal::acting_at(&site);
    let browser = Browser::start(&user);
    let home = site.page("/home", "<p>Welcome back.");
    let confirm = bank.page("/", &format!("<a href={home}>Confirm</a>"));
    let url = site.page("/", &format!("<a href={confirm}>Second factor</a>"));
    let mut agent = user.personal_agent(&["--access", "act"]);
    let handed = agent.call("open", json!({ "url": url }))["tab"].take();
    let link = agent.control("Second factor");
    agent.refused("handover", json!({ "reason": " " }), "invalid_input");
    let request = agent.call("handover", json!({ "reason": "<b>Sign in to https://bank.example" }))
        ["request"]
        .take();

    let tab = browser.tab_at(&url);
    tab.until("!document.hidden");
    for (tool, input) in [
        ("snapshot", json!({})),
        ("capture", json!({})),
        ("click", link),
        ("wait", json!({ "text": "a" })),
        ("close", json!({})),
    ] {
        assert_eq!(agent.refused(tool, input, "approval_required")["request"], request);
    }
    tab.agent().refused("capture", json!({}), "approval_required");
    assert_ne!(agent.call("open", json!({ "url": home }))["tab"], handed);
    // The person goes where the agent may not.
    tab.click("Second factor").shows("Confirm");
    assert!(!agent.call("status", json!({})).to_string().contains(&bank.origin));
    tab.click("Confirm").shows("Welcome back.");

    let popup = browser.own("popup.html");
    popup
        .shows("take over a tab")
        .shows(&site.origin)
        .shows("The agent says")
        .shows("<b>Sign in to https://bank.example");
    popup.is_accessible();
    popup.click("Done").no_longer_shows("take over a tab");
    assert_eq!(agent.call("receipt", json!({ "request": request }))["state"], "granted");
    assert_eq!(text(&agent.call("capture", json!({ "tab": handed }))), "Welcome back.");
}

#[test]
fn an_isolated_browser_hands_over_only_with_a_window() {
    let Visit { agent, site, user } = &mut Visit::start("act", "<p>Prove that you are a person.");
    let reason = json!({ "reason": "Solve the puzzle." });
    assert!(
        string(&agent.refused("handover", reason.clone(), "browser_unavailable")["hint"])
            .contains("--headed")
    );

    let mut command = user.command(&[
        "mcp",
        "--isolated",
        "--headed",
        "--strict-network",
        "--allow",
        &site.origin,
    ]);
    let _display = Display::for_program(&mut command);
    let mut agent = Agent::start(&mut command);
    agent.call("open", json!({ "url": site.origin }));
    agent.call("handover", reason);
    agent.refused("capture", json!({}), "approval_required");
    terminal::reply(user, "y").says(&site.origin).says("\"Solve the puzzle.\"").says("Done?");
    assert!(agent.sees().starts_with("Prove"));
}

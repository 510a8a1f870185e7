use serde_json::json;

use super::{asking, at_page, doubted, matched};
use crate::support::*;

const NAVIGATION: &str =
    "<a href=/a>Sign in</a> <a href=/b>Privacy policy</a> <a href=/c>Careers</a>";

#[test]
fn whole_names_need_no_model_and_the_rest_says_how_to_get_one() {
    let user = User::new();
    let (mut agent, _site) = at_page(
        &user,
        "<a href=/>Hacker News</a> <a href=/new>new</a> <a href=/new>new</a> <a href=/f>File</a>
        <button>Open file</button> <button>+</button> <a href=/c>C</a> <a href=/cpp>C++</a>
        <input aria-label=Search> <button>Search</button>
        <select aria-label=Country><option>Peru<option>Kenya</select>",
    );
    for (action, instruction, role, name) in [
        ("click", "new", "link", "new"),
        ("click", "Click the \"hacker news\" link.", "link", "Hacker News"),
        ("click", "Open file", "button", "Open file"),
        ("click", "Press +", "button", "+"),
        ("click", "C++", "link", "C++"),
        ("click", "Search", "button", "Search"),
        ("fill", "Type \"new\" into the Search box", "textbox", "Search"),
        ("fill", "Enter \"x\" in the text field", "textbox", "Search"),
        ("select", "Select Kenya from the list", "combobox", "Country"),
    ] {
        let found = matched(&mut agent, action, instruction);
        assert_eq!((string(&found["role"]), string(&found["name"])), (role, name), "{instruction}");
    }
    for instruction in ["News", "Do not press Search"] {
        let refusal = agent.refused("find", asking("click", instruction), "model_unavailable");
        assert!(string(&refusal["hint"]).contains("waybill models fetch"));
    }
    agent.refused("find", asking("click", " "), "invalid_input");
    assert_eq!(agent.call("status", json!({}))["ranker"]["installed"], false);
}

#[test]
fn the_models_load_on_first_use_find_paraphrases_and_doubt_what_is_not_there() {
    let user = User::new().with_models();
    let filler: String = (0..300).map(|row| format!("<a href=/{row}>Chapter {row}</a> ")).collect();
    let (mut agent, _site) = at_page(&user, &format!("{filler}{NAVIGATION}"));
    let provider = |agent: &mut Agent| agent.call("status", json!({}))["ranker"]["provider"].take();
    assert_eq!(provider(&mut agent), json!(null));
    assert_eq!(matched(&mut agent, "click", "Open the login page")["name"], "Sign in");
    assert_eq!(provider(&mut agent), "cpu");
    assert_eq!(agent.call("find", asking("click", "go to the login"))["method"], "cross_encoder");
    assert_eq!(matched(&mut agent, "click", "Read chapter 217")["name"], "Chapter 217");
    assert_eq!(doubted(&mut agent, "click", "Empty my shopping cart").len(), 5);
    assert!(doubted(&mut agent, "fill", "Enter the password").is_empty());

    user.configure("[ranker]\nthreshold = 1.0");
    assert_eq!(doubted(&mut agent, "click", "Apply for a job")[0]["name"], "Careers");
    user.configure("[models]\ndevice = 'cuda'");
    let refusal = agent.refused("find", asking("click", "Apply for a job"), "model_unavailable");
    assert!(string(&refusal["message"]).starts_with("CUDA cannot be used"));
    assert_eq!(provider(&mut agent), json!(null));
}

#[test]
fn twins_are_told_apart_by_the_instruction_or_not_at_all() {
    let user = User::new().with_models();
    user.configure("[ranker]\nthreshold = 0.3");
    let (mut agent, _site) = at_page(
        &user,
        "<table><tr><td>Invoice 1041<td><button>Edit</button><tr><td>Invoice 1042<td><button>Edit</button></table>",
    );
    for (instruction, row) in
        [("Edit invoice 1042", "1042"), ("Click the first Edit button", "1041")]
    {
        assert_eq!(matched(&mut agent, "click", instruction)["near"], format!("Invoice {row}"));
    }
    for instruction in ["Edit", "Edit the invoice", "Edit invoice 1043"] {
        let twins = doubted(&mut agent, "click", instruction);
        assert_eq!((twins.len(), &twins[0]["confidence"]), (2, &twins[1]["confidence"]));
    }
}

#[test]
fn what_a_control_does_outweighs_a_word_in_common() {
    let user = User::new().with_models();
    let (mut agent, _site) = at_page(
        &user,
        "<form><input aria-label='Email for our newsletter'><button>Join</button>
        <button type=reset>Clear form</button></form>",
    );
    for instruction in ["Submit the form", "Sign up for the newsletter"] {
        let found = agent.call("find", asking("click", instruction));
        assert_eq!(found["untrusted"]["candidates"][0]["name"], "Join", "{found}");
    }
}

#[test]
fn a_page_in_another_language_is_read_by_the_multilingual_model() {
    let user = User::new().with_models();
    let (mut agent, _site) = at_page(
        &user,
        "<a href=/a>Datenschutzerklärung</a> <a href=/b>Stellenangebote</a> <a href=/c>Öffnungszeiten</a>",
    );
    assert_eq!(matched(&mut agent, "click", "Jobangebote")["name"], "Stellenangebote");
    doubted(&mut agent, "click", "Den Warenkorb leeren");
}

#[test]
fn words_alone_never_settle_on_the_wrong_control_or_option() {
    let user = User::new();
    let page = "<table><tr><td>Saved 30 seconds ago<td><a href=#>Edit</a><tr><td>Draft<td><a href=#>Edit</a></table>
        <a href=/c>C</a> <button>+10%</button> <input aria-label=Search>";
    let with_models = User::new().with_models();
    let (mut agent, _site) = at_page(&with_models, page);
    assert_eq!(
        matched(&mut agent, "click", "Click the second Edit link")["ref"],
        lines(&agent.snapshot(json!({})))[1].reference
    );
    let (mut agent, _site) = at_page(&user, page);
    assert_eq!(doubted(&mut agent, "click", "Click Edit").len(), 2);
    for instruction in ["Click C#", "Click -10%"] {
        agent.refused("find", asking("click", instruction), "model_unavailable");
    }
    for instruction in ["Fill the field \"Password\"", "Type password into the text field"] {
        let input = json!({ "instruction": instruction, "action": "fill", "value": "hunter2" });
        agent.refused("find", input, "model_unavailable");
    }

    let (mut agent, _site) = at_page(
        &user,
        "<select aria-label='Blood type'><option>O+<option>O-</select>
        <select aria-label=Language><option>C<option>C++</select>
        <select aria-label=Country><option>Country<option>Kenya</select>",
    );
    for (instruction, option) in [
        ("Select O+ from Blood type", "O+"),
        ("Select C from Language", "C"),
        ("Select C++ from Language", "C++"),
        ("Select Kenya from the Country list", "Kenya"),
    ] {
        assert_eq!(matched(&mut agent, "select", instruction)["option"], option, "{instruction}");
    }
    assert_eq!(user.run(&["stats", "--json"]).exits(0).json()["escalation_rate"], 1.0 / 5.0);
}

#[test]
fn a_page_is_read_again_after_any_kind_of_change() {
    let (user, site) = (User::new(), Site::start());
    let mut agent = user.isolated_agent(&[&site.origin]);
    // An open request keeps the page unsettled throughout, so only the change itself tells.
    site.route("/polling", |_| Reply::never());
    for (number, (markup, change)) in [
        ("", "document.body.insertAdjacentHTML('beforeend', '<button>Late</button>')"),
        ("<style>.late { display: none }</style><button class=late>Late</button>", "document.styleSheets[0].deleteRule(0)"),
        ("<div id=layer popover=manual><button>Late</button></div>", "layer.showPopover()"),
        ("<style>:not(:checked) + button { display: none }</style><input id=box type=checkbox><button>Late</button>", "box.checked = true"),
        ("<p id=host></p><script>root = host.attachShadow({ mode: 'closed' })</script>", "root.innerHTML = '<button>Late</button>'"),
        ("<p id=host>Soon</p>", "host.attachShadow({ mode: 'closed' }).innerHTML = '<button>Late</button>'"),
        ("<iframe srcdoc='<button>Soon</button>'></iframe>", "frames[0].document.querySelector('button').textContent = 'Late'"),
    ].into_iter().enumerate() {
        let (go, wait) = std::sync::mpsc::channel::<()>();
        let wait = std::sync::Mutex::new(wait);
        site.route("/poll", move |_| Reply::html(&format!("{:?}", wait.lock().unwrap().recv())));
        let script = format!("fetch('/poll').then(() => {{ {change}; fetch('/changed{number}') }})");
        let html = format!("<button>Early</button>{markup}<script>fetch('/polling?{number}'); {script}</script>");
        agent.call("open", json!({ "url": site.page("/", &html) }));
        assert_eq!(matched(&mut agent, "click", "Early"), matched(&mut agent, "click", "Early"));
        drop(go);
        eventually(change, || site.requests().into_iter().find(|head| head.contains(&format!("GET /changed{number}"))));
        assert_eq!(matched(&mut agent, "click", "Late")["name"], "Late", "{change}");
    }
}

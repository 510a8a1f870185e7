//! The verb picks the control, and the noun picks the row.

use serde_json::json;

use super::{asking, at_page_with, doubted, matched};
use crate::support::*;

const GOODS: [&str; 3] = ["Rain jacket", "Tide tables", "Sea boots"];

/// Deleting asks nobody there.
fn at_page(user: &User, html: &str) -> (Agent, Site) {
    at_page_with("submit", user, html)
}

/// `row` once for each of the goods, with its name for every `NAME`.
fn rows(row: &str) -> String {
    GOODS.map(|name| row.replace("NAME", name)).concat()
}

/// Takes the step, and returns the title that the page then has.
#[track_caller]
fn title_after(agent: &mut Agent, instruction: &str) -> String {
    let result = agent.call("steps", json!({ "steps": [asking("click", instruction)] }));
    assert_eq!(result["status"], "done", "{instruction}: {result}");
    string(&agent.call("snapshot", json!({}))["untrusted"]["title"]).to_owned()
}

#[test]
fn adding_a_product_presses_its_button_and_opening_it_follows_its_link() {
    let user = User::new().with_models();
    let (mut agent, _site) = at_page(
        &user,
        &rows(
            r##"<article><h3><a href="#NAME" onclick="document.title='opened NAME'">NAME</a></h3>
            <div><p>£12.50</p><button onclick="document.title='added NAME'">Add to cart</button></div></article>"##,
        ),
    );
    for (instruction, title) in [
        ("Add the Tide tables to the cart", "added Tide tables"),
        ("put the sea boots in my basket", "added Sea boots"),
        ("Show me the Tide tables", "opened Tide tables"),
        ("Lege Rain jacket in den Warenkorb", "added Rain jacket"),
        ("Ajouter Sea boots au panier", "added Sea boots"),
    ] {
        assert_eq!(title_after(&mut agent, instruction), title, "{instruction}");
    }
    doubted(&mut agent, "click", "Add the Storm lantern to the cart");
}

#[test]
fn a_control_that_only_matches_the_noun_is_doubt_at_any_threshold() {
    let user = User::new().with_models();
    user.configure("[ranker]\nthreshold = 0.001");
    let page = rows("<p><a href='/NAME'>NAME</a> <button aria-label='Pin NAME'>📌</button>");
    let (mut agent, _site) = at_page(&user, &format!("{page} <button>Export CSV</button>"));
    for instruction in [
        "Add the Tide tables to the cart",
        "Delete the Tide tables",
        "Laminate the Tide tables",
        "Unpin Tide tables",
        "Tick Tide tables",
        "Tide tables löschen",
        "Import a CSV file",
    ] {
        doubted(&mut agent, "click", instruction);
    }
    assert_eq!(matched(&mut agent, "click", "Pin the Tide tables")["name"], "Pin Tide tables");
}

#[test]
fn a_row_is_known_by_all_its_words_wherever_they_stand() {
    let user = User::new().with_models();
    let (mut agent, _site) = at_page(
        &user,
        &rows(
            r#"<div><div><button onclick="document.title='edited NAME'">Edit</button>
            <button onclick="document.title='deleted NAME'">Delete</button></div>
            <div><input type=checkbox onclick="document.title='ticked NAME'"> <a href="/NAME">NAME</a></div></div>"#,
        ),
    );
    for (instruction, title) in [
        ("Remove the Tide tables", "deleted Tide tables"),
        ("Change the sea boots", "edited Sea boots"),
        ("Click Delete for Rain jacket", "deleted Rain jacket"),
        ("Tick Sea boots", "ticked Sea boots"),
        ("Borra Tide tables", "deleted Tide tables"),
    ] {
        assert_eq!(title_after(&mut agent, instruction), title, "{instruction}");
    }
}

#[test]
fn paraphrases_are_acted_on_in_other_languages_and_across_them() {
    let user = User::new().with_models();
    let row = |name| {
        format!("<tr><th>{name}<td><button onclick=\"document.title='{name}'\">Entfernen</button>")
    };
    let table = ["Äpfel", "Fahrräder", "Bücher"].map(row).concat();
    let (mut agent, _site) = at_page(
        &user,
        &format!("<a href=/in>Anmelden</a> <a href=/out>Abmelden</a> <table>{table}</table>"),
    );
    for (instruction, name) in
        [("Ich möchte mich ausloggen", "Abmelden"), ("Se connecter", "Anmelden")]
    {
        assert_eq!(matched(&mut agent, "click", instruction)["name"], name, "{instruction}");
    }
    assert_eq!(title_after(&mut agent, "Lösche die Äpfel"), "Äpfel");
    assert_eq!(title_after(&mut agent, "Delete the books"), "Bücher");
    doubted(&mut agent, "click", "Delete the pears");
}

#[test]
fn a_box_is_set_as_the_verb_says_whatever_it_was() {
    let user = User::new().with_models();
    let (mut agent, _site) = at_page(
        &user,
        "<title>true</title><label><input type=checkbox checked onclick='document.title = checked'> Newsletter</label>",
    );
    for (instruction, state) in [
        ("Tick Newsletter", "true"),
        ("Untick Newsletter", "false"),
        ("Turn off the newsletter", "false"),
        ("Click Newsletter", "true"),
    ] {
        assert_eq!(title_after(&mut agent, instruction), state, "{instruction}");
    }
}

#[test]
fn another_number_or_another_forms_button_is_no_match() {
    let user = User::new().with_models();
    let (mut agent, _site) = at_page(
        &user,
        "<button>Invoice 2030</button><form><input type=submit value='Show issue:'></form>
        <form method=post><input type=password><input name=user><input type=submit value='Submit New Entry'></form>",
    );
    doubted(&mut agent, "click", "Open invoice 2031");
    let found = agent.call("find", asking("click", "Submit the issue"));
    assert_eq!(found["untrusted"]["candidates"][0]["name"], "Submit New Entry");
    assert_eq!(matched(&mut agent, "fill", "the password field")["role"], "textbox");
}

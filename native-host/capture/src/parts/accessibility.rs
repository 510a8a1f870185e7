//! The page as assistive technology presents it: its headings, then its controls.
//!
//! The browser's own tree holds text that no person sees and what card fields hold, so this is made
//! from Waybill's roles and names, which `snapshot` gives too.

use serde_json::{Value, json};
use waybill_shared::capture::File;
use waybill_shared::element::{Element, Listing};
use waybill_verifier::derive::markdown::heading_level;
use waybill_verifier::derive::markup::{Token, unescape, visit_shown};
use waybill_verifier::derive::{cap, one_line};

pub(super) fn file(listing: &Listing, html: Option<&File>) -> File {
    let html = html.map(|html| String::from_utf8_lossy(&html.content)).unwrap_or_default();
    let controls = listing.elements.iter().map(|element| control(listing, element));
    let lines = headings(&html).into_iter().chain(controls).map(|line| format!("{line}\n"));
    cap::text("accessibility.jsonl", "application/x-ndjson", lines.collect(), listing.truncated)
}

fn headings(html: &str) -> Vec<Value> {
    // The open heading: its tag, how many of that tag are open, its level and its words.
    let mut open: Option<(String, usize, usize, String)> = None;
    let mut found = Vec::new();
    visit_shown(html, &mut |token| match (token, &mut open) {
        (Token::Open(tag), None) => {
            let stated = tag.get("aria-level").and_then(|level| level.parse().ok());
            let by_role = tag.get("role").filter(|role| role == "heading").map(|_| 2);
            let level = heading_level(tag.name).or(by_role).map(|level| stated.unwrap_or(level));
            open = level.map(|level| (tag.name.to_owned(), 1, level, String::new()));
        }
        (Token::Open(tag), Some((name, depth, _, words))) => {
            *depth += usize::from(tag.name == name);
            words.extend((tag.name == "br").then_some(' '));
        }
        (Token::Text(text), Some((.., words))) => words.push_str(&unescape(text)),
        (Token::Close(tag), Some((name, depth, level, words))) if tag == name => {
            *depth -= 1;
            if *depth == 0 {
                let name = Some(one_line(words)).filter(|name| !name.is_empty());
                found.extend(
                    name.map(|name| json!({ "role": "heading", "name": name, "level": level })),
                );
                open = None;
            }
        }
        _ => {}
    });
    found
}

/// With only the fields that say something.
fn control(listing: &Listing, element: &Element) -> Value {
    let mut line = json!({ "role": element.role, "name": element.name });
    let options: Vec<_> = element.options.iter().map(|option| &option.label).collect();
    let place = listing.section_of(element);
    for fields in [json!(element.state), json!(place), json!({ "options": options })] {
        for (name, value) in fields.as_object().into_iter().flatten() {
            let is_stated = *value != false || ["checked", "expanded"].contains(&name.as_str());
            if is_stated && ![json!(null), json!(""), json!([])].contains(value) {
                line[name] = value.clone();
            }
        }
    }
    line
}

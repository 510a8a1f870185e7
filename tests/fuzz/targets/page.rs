//! What the probe reports, and all that the extension and the quote gate make of it.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use waybill_capture::echo;
use waybill_shared::act::{self, Filling, Gesture, Key, of_gesture};
use waybill_shared::digest::Salt;
use waybill_shared::gate::Index;
use waybill_shared::page::{
    Composed, Frame, Seen, Supplies, compose, copy, has_consent_overlay, has_partial_list, list,
    without_hidden_text,
};
use waybill_shared::record::sentence_lengths;
use waybill_shared::resource::FROM_PAGE;
use waybill_shared::text::PageText;
use waybill_shared::veil::Veil;
use waybill_verifier::sentences::SentenceTree;

use super::{Dice, Target, is_printable, json, lines, text};

#[rustfmt::skip]
const TAGS: &[&str] = &[
    "a", "br", "wbr", "sup", "sub", "rt", "tr", "li", "h1", "img", "svg", "math", "title", "style",
    "STYLE", "script", "meta", "base", "iframe", "frame", "object", "noscript", "xmp", "template",
    "input", "select", "textarea", "button", "label", "details", "summary", "dialog", "body",
];
#[rustfmt::skip]
const ATTRIBUTES: &[&str] = &[
    "href", "HREF", "src", "srcdoc", "onclick", "OnLoad", "http-equiv", "style", "type", "role",
    "title", "alt", "open", "inert", "aria-label", "aria-hidden", "aria-setsize", "aria-rowcount",
];
#[rustfmt::skip]
const WORDS: &[&str] = &[
    "block", "inline", "contents", "table-cell", "absolute", "fixed", "left", "hidden", "auto",
    "super", "sub", "preserve", "preserve-breaks", "capitalize", "uppercase", "line-through", "text",
    "rect(1px, auto, 0px, 1px)", "inset(50% 1px)", "polygon(0 0, 0)", "circle()", "blur(NaNpx)",
    "true", "button", "row", "heading", "dialog", "checkbox", "password", "height: 9000px",
    "javascript:go()", "data:text/html,x", "\"><script>", "\"\\a", "refresh", "post", "[1]", "12",
];

pub fn target() -> Target {
    let (walks, inspections) = (lines("fuzz/walks.jsonl"), lines("fuzz/inspections.jsonl"));
    Target::new(200, &["walk: read", "walk: refused", "inspection: read"], move |dice| {
        if dice.one_in(4) {
            let outcome = inspect(dice, dice.pick(&inspections)).map_or("refused", |()| "read");
            return format!("inspection: {outcome}");
        }
        let walk = || frame(&mutated(dice, dice.pick(&walks).clone()));
        let Some(mut page) = walk() else { return "walk: refused".into() };
        page.children.extend(dice.one_in(4).then(walk).flatten().map(|child| (0, child)));
        read(dice, &page);
        "walk: read".into()
    })
}

fn frame(facts: &str) -> Option<Frame> {
    Some(Frame { facts: serde_json::from_str(facts).ok()?, children: BTreeMap::new() })
}

/// Quotes a text: a whole line is found, a word that it lacks is not, and what is found is in it.
pub fn quote(dice: &Dice, page: PageText) {
    let index = Index::new(page);
    let text = index.text();
    assert!(SentenceTree::new(text, Salt([0; 16]), &sentence_lengths(text, &[])).is_some());
    let lines: Vec<_> = text.split('\n').collect();
    let line = *dice.pick(&lines);
    // The gate refuses ". 5" on purpose, since it cannot tell that quote from ".5".
    if line.len() < 1000
        && !line.trim_start().starts_with('.')
        && line.contains(|c: char| c.is_ascii_alphanumeric())
    {
        assert!(index.find(line).is_ok(), "{line:?} in {text:?}: {:?}", index.find(line));
    }
    assert!(index.find(&format!("{line} xylophone")).is_err());
    let part = || {
        let span = dice.span(text.len());
        &text[text.floor_char_boundary(span.start)..text.floor_char_boundary(span.end)]
    };
    for quote in [part().into(), format!("{} ... {}", part(), part()), text::mutated(dice, line)] {
        if let Ok(found) = index.find(&quote) {
            assert!(found.parts.is_sorted_by(|one, next| one.end <= next.start));
            assert!(found.parts.into_iter().all(|part| !text[part].is_empty()));
        }
    }
    assert!(index.passages_with(part()).iter().all(|passage| !passage.is_empty()));
}

/// Mostly what a page could bring about, and now and then what the probe would never write.
fn mutated(dice: &Dice, mut facts: Value) -> String {
    for _ in 0..dice.below(120) {
        let (styles, style) = (facts["styles"].as_array().unwrap().len(), dice.below(1 << 16));
        let nodes = facts["nodes"].as_array_mut().unwrap();
        if nodes.is_empty() {
            break;
        }
        let at = dice.below(nodes.len());
        let words = |old: &Value| json!(text::mutated(dice, old.as_str().unwrap_or_default()));
        match (dice.below(8), &mut nodes[at]) {
            (0, _) => dice.rearrange(nodes),
            (1 | 2, _) => {
                let values = facts["styles"][style % styles].as_object_mut().unwrap().values_mut();
                let mut names: Vec<_> = values.filter(|value| value.is_string()).collect();
                *names.swap_remove(dice.below(names.len())) = json!(dice.pick(WORDS));
            }
            (_, node) if node.get("t").is_some() => node["t"][0] = words(&node["t"][0]),
            (_, Value::String(_)) => {}
            (3, node) => node["o"]["tag"] = json!(dice.pick(TAGS)),
            (4, node) => node["o"]["style"] = json!(style % styles),
            (5, node) => {
                let flags = ["shadow", "editable", "decorated", "patch", "secret"];
                node["o"][dice.pick(&flags)] = json!(true);
            }
            (_, node) => {
                let word = json!(dice.pick(WORDS));
                let value = if dice.one_in(3) { words(&word) } else { word };
                let attribute = json!([dice.pick(ATTRIBUTES), value]);
                node["o"]["attrs"].as_array_mut().unwrap().insert(0, attribute);
            }
        }
    }
    for _ in 1..dice.few(8) {
        let part = facts.get_mut(*dice.pick(&["nodes", "nodes", "styles", "viewport", "reach"]));
        json::mutate(dice, part.unwrap(), WORDS);
    }
    facts.to_string()
}

fn read(dice: &Dice, page: &Frame) {
    let seen = Seen::of(page);
    // Any answer will do for these.
    let _ = (has_consent_overlay(&seen), has_partial_list(&seen), page.unread_boxes());

    assert_inert(&copy(&seen, &Composed::of(&seen), Some(&Supplies::default())).html);
    let listing = list(&seen, "a");
    for element in &listing.elements {
        assert!(listing.handle_of(element).is_some() && listing.section_of(element).is_some());
        assert!(is_printable(&element.name) && is_printable(&element.near), "{element:?}");
        assert!(element.name.len() < 500 && !element.name.contains('\n'), "{element:?}");
    }

    let mut text = compose(&seen);
    assert!(is_printable(&text.text));
    let typed = text.text.lines().nth(dice.below(20)).unwrap_or_default().to_owned();
    text.mark_editable(echo::find(&text.text, &echo::Prints::of([typed]).short));
    for (at, mark) in text.marks.iter().enumerate() {
        assert!(text.text.get(mark.start..mark.end).is_some(), "{mark:?}");
        let next = text.marks[at + 1..].iter().find(|next| next.kind == mark.kind);
        assert!(next.is_none_or(|next| mark.end <= next.start), "{mark:?} and {next:?}");
    }
    quote(dice, text);
}

/// As another parser reads it, the HTML has nothing that runs, redirects or fetches.
fn assert_inert(html: &str) {
    assert!(without_hidden_text(html).starts_with("<!doctype "));
    let document = scraper::Html::parse_document(html);
    for element in document.tree.values().filter_map(|node| node.as_element()) {
        let tag = element.name();
        assert!(!["script", "link", "base", "object", "embed"].contains(&tag), "{element:?}");
        for (name, value) in element.attrs() {
            let is_inert = match name {
                "src" => value.starts_with("data:") || value.starts_with(FROM_PAGE),
                "href" => url::Url::parse(value).map_or(true, |url| url.scheme() != "javascript"),
                "http-equiv" => tag != "meta" || value != "refresh",
                "srcdoc" => {
                    assert_inert(value);
                    element.attr("sandbox") == Some("allow-same-origin")
                }
                _ => !name.starts_with("on"),
            };
            assert!(is_inert, "{element:?}");
        }
    }
}

fn inspect(dice: &Dice, seed: &Value) -> Option<()> {
    let mut inspection = seed.clone();
    let excerpt = serde_json::from_str(seed["excerpt"].as_str().unwrap()).unwrap();
    inspection["excerpt"] = mutated(dice, excerpt).into();
    (1..dice.few(8)).for_each(|_| json::mutate(dice, &mut inspection, WORDS));
    let target =
        act::Target::read(&inspection.to_string(), "document", &Veil::over(["Ada"])).ok()?;
    let (control, cover) = (&target.control, target.cover.as_deref().unwrap_or_default());
    assert!([&control.name, &control.text, cover].into_iter().all(is_printable), "{control:?}");
    assert!(control.name.len().max(cover.len()) < 500, "{control:?} under {cover:?}");
    for gesture in
        [Gesture::click(), Gesture::Press(Key::Enter.into()), Gesture::Fill(Filling::whole("4242"))]
    {
        let _ = of_gesture(&target, &gesture, &"https://a.example".parse().unwrap());
    }
    Some(())
}

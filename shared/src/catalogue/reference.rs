//! The files that are written from the catalogue: `docs/tools.md`, and the extension's list of tools.

use std::fmt::Write;

use serde_json::{Map, Value, json};

use super::{Effect, TOOLS, Tool};
use crate::session::Surface;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/tools.md");
/// What stands above this line is written by hand.
const MARKER: &str =
    "<!-- The rest is generated: UPDATE_DOCS=1 cargo test -p waybill-shared reference -->\n";

#[test]
fn the_reference_is_current() {
    let stored = std::fs::read_to_string(PATH).unwrap();
    let (by_hand, _) = stored.split_once(MARKER).unwrap();
    let mut text = format!("{by_hand}{MARKER}");
    let only_in_pages = |tool: &&Tool| tool.surfaces == [Surface::Page];
    text.push_str("\n## Tools\n");
    TOOLS.iter().filter(|tool| !only_in_pages(tool)).for_each(|tool| section(&mut text, tool, ""));
    text.push_str("\n## Page tools with narrower types\n");
    TOOLS.iter().filter(only_in_pages).for_each(|tool| section(&mut text, tool, " in a page"));
    keep_current(PATH, &text);
}

#[test]
fn the_extensions_offers_are_current() {
    let offers = [Surface::Desk, Surface::Page].into_iter().flat_map(|surface| {
        let offer = move |tool: &Tool| json!({ "surface": surface, "once": tool.once, "definition": tool.for_webmcp() });
        Tool::all(surface).map(move |tool| format!("{}\n", offer(tool)))
    });
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../extension/src/offers.jsonl");
    keep_current(path, &offers.collect::<String>());
}

fn keep_current(path: &str, text: &str) {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, text).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == text, "{path} has drifted. {MARKER}");
}

fn section(text: &mut String, tool: &Tool, place: &str) {
    let surfaces =
        tool.surfaces.iter().filter(|surface| !matches!(surface, Surface::Cli | Surface::Popup));
    let surfaces: Vec<_> = surfaces.map(Surface::to_string).collect();
    let effect = match tool.effect {
        Effect::Reads => "Read-only",
        Effect::Records => "Adds to the ledger",
        Effect::Browses => "Uses a web page",
        Effect::Acts => "Changes a web page",
        Effect::Ends => "Cannot be taken back",
    };
    let (name, description) = (tool.name, tool.description);
    writeln!(
        text,
        "\n### `{name}`{place}\n\n{description}\n\n{effect}. Surfaces: {}.",
        surfaces.join(", ")
    )
    .unwrap();
    let mut rows = String::new();
    fields(&mut rows, "", &tool.schema());
    if !rows.is_empty() {
        write!(text, "\n| Field | Type | |\n|---|---|---|\n{rows}").unwrap();
    }
}

fn fields(rows: &mut String, prefix: &str, schema: &Map<String, Value>) {
    let required = schema.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
    for (name, field) in schema.get("properties").and_then(Value::as_object).into_iter().flatten() {
        let mark = if required.contains(&name.as_str().into()) { "" } else { "?" };
        let description = field["description"].as_str().unwrap_or_default().replace('\n', " ");
        writeln!(rows, "| `{prefix}{name}{mark}` | {} | {description} |", kind(field)).unwrap();
        for (inner, step) in [(field, "."), (&field["items"], "[].")] {
            inner
                .as_object()
                .inspect(|inner| fields(rows, &format!("{prefix}{name}{step}"), inner));
        }
    }
}

fn kind(field: &Value) -> String {
    match (field["enum"].as_array(), field["type"].as_str().unwrap_or("any")) {
        (Some(values), _) => values
            .iter()
            .map(|value| format!("`{}`", value.as_str().unwrap()))
            .collect::<Vec<_>>()
            .join(", "),
        (None, "array") => format!("list of {}", kind(&field["items"])),
        (None, other) => other.to_owned(),
    }
}

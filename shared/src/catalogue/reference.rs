//! `docs/tools.md`, which is written from the catalogue.

use std::fmt::Write;

use serde_json::{Map, Value, json};

use super::{Effect, Tool};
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
    Tool::every().filter(|tool| !only_in_pages(tool)).for_each(|tool| section(&mut text, tool, ""));
    text.push_str("\n## Page tools with narrower types\n");
    Tool::every().filter(only_in_pages).for_each(|tool| section(&mut text, tool, " in a page"));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PATH, &text).unwrap();
    }
    assert!(std::fs::read_to_string(PATH).unwrap() == text, "docs/tools.md has drifted. {MARKER}");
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
    let schema = tool.result_schema();
    match Tool::every().find(|other| other.result_schema() == schema) {
        Some(first) if first.name != tool.name || first.surfaces != tool.surfaces => {
            writeln!(text, "\nResult: as `{}`.", first.name).unwrap()
        }
        _ => {
            let mut notes = Vec::new();
            let shape = shape(&schema.into(), &mut notes).replace('"', "'");
            writeln!(text, "\nResult: `{shape}`").unwrap();
            text.extend((!notes.is_empty()).then(|| format!("\n{}", notes.concat())));
        }
    }
}

/// The names of a result's fields, nested as they are. `notes` gets those that are described.
fn shape(schema: &Value, notes: &mut Vec<String>) -> String {
    if let Some(items) = schema.get("items") {
        return format!("[{}]", shape(items, notes));
    }
    let mut parts = Vec::new();
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        let is_always = schema["required"].as_array().is_some_and(|all| all.contains(&json!(name)));
        let about = field["description"].as_str().filter(|_| field.get("properties").is_none());
        let note = about.map(|about| format!("- `{name}`: {}\n", about.replace('\n', " ")));
        notes.extend(note.filter(|note| !notes.contains(note)));
        let inner = field.get("const").map_or_else(|| shape(field, notes), Value::to_string);
        let colon = if inner.is_empty() { "" } else { ": " };
        parts.push(format!("{name}{}{colon}{inner}", if is_always { "" } else { "?" }));
    }
    let mut shapes =
        Vec::from_iter((!parts.is_empty()).then(|| format!("{{{}}}", parts.join(", "))));
    for whole in [schema].into_iter().chain(schema["allOf"].as_array().into_iter().flatten()) {
        for choice in ["oneOf", "anyOf"].iter().filter_map(|word| whole[word].as_array()) {
            let each = choice.iter().map(|one| shape(one, notes)).filter(|one| !one.is_empty());
            shapes.push(each.collect::<Vec<_>>().join(" or "));
        }
    }
    shapes.retain(|shape| !shape.is_empty());
    shapes.join(" with ")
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

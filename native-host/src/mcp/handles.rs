//! Sessions by a handle in each call, for clients of a revision of MCP that has none of its own.

use std::sync::Arc;

use rmcp::model::{Tool, ToolAnnotations};
use serde_json::{Map, Value, json};

pub const TOOL: &str = "waybill_new_session";
const FIELD: &str = "session";
const DESCRIPTION: &str = "Call this first. It starts a session with its own browser, tabs and runs, and returns its handle: \
    give that as `session` in every later call. Without one, you share those with every other client of your name.";

/// Gives each tool the field for a handle, and adds the one that makes handles.
pub(super) fn add_to(tools: &mut Vec<Tool>) {
    for tool in tools.iter_mut() {
        Arc::make_mut(&mut tool.input_schema).entry("properties").or_insert(json!({}))[FIELD] =
            json!({ "type": "string" });
    }
    let schema = Map::from_iter([
        ("type".to_owned(), json!("object")),
        ("properties".to_owned(), json!({})),
    ]);
    tools.insert(
        0,
        Tool::new(TOOL, DESCRIPTION, schema).with_annotations(
            ToolAnnotations::new().read_only(false).destructive(false).open_world(false),
        ),
    );
}

/// The handle in a call's input, and the input without it.
pub fn take(input: &Value) -> Option<(String, Value)> {
    let (handle, mut rest) = (input[FIELD].as_str()?.to_owned(), input.as_object()?.clone());
    rest.shift_remove(FIELD);
    Some((handle, rest.into()))
}

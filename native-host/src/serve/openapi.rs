//! The OpenAPI document, written from the catalogue.

use serde_json::{Value, json};
use waybill_shared::catalogue::Tool;
use waybill_shared::net::Origin;
use waybill_shared::session::Surface;
use waybill_shared::wire::VERSION;

use super::TOOLS;

pub fn document(origin: &Origin) -> Value {
    let content = |schema: Value| json!({ "application/json": { "schema": schema } });
    let operation = |id: &str, summary: &str, status: &str| {
        let done =
            json!({ "description": "Done", "content": content(json!({ "type": "object" })) });
        json!({
            "operationId": id,
            "summary": summary,
            "responses": { status: done, "default": { "$ref": "#/components/responses/Refusal" } },
        })
    };
    let in_session = |mut operation: Value| {
        operation["parameters"] = json!([{ "$ref": "#/components/parameters/Session" }]);
        operation
    };
    let mut paths = json!({
        "/status": { "get": operation("health", "The server's health", "200") },
        "/v1/sessions": {
            "post": operation("start_session", "Start a session with a browser and a workspace of its own", "201"),
            "delete": in_session(operation("end_session", "End a session, and destroy its browser", "200")),
        },
    });
    for tool in Tool::all(Surface::Http) {
        let mut post = in_session(operation(tool.name, tool.title, "200"));
        post["description"] = tool.description.into();
        post["responses"]["200"]["content"] = content(without_paths(tool.result_schema().into()));
        post["requestBody"] = json!({ "required": true, "content": content(tool.schema().into()) });
        paths[format!("{TOOLS}{}", tool.name)] = json!({ "post": post });
    }
    let text = json!({ "type": "string" });
    let error = json!({
        "type": "object",
        "required": ["code", "message", "hint"],
        "properties": { "code": text, "message": text, "hint": text, "request": text, "untrusted": { "type": "object" } },
    });
    let refusal =
        json!({ "type": "object", "required": ["error"], "properties": { "error": error } });
    let session = json!({
        "name": "Waybill-Session",
        "in": "header",
        "description": "Default: the token's default session.",
        "schema": text,
    });
    json!({
        "openapi": "3.1.0",
        "info": { "title": "Waybill", "version": VERSION },
        "servers": [{ "url": origin }],
        "security": [{ "token": [] }],
        "paths": paths,
        "components": {
            "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
            "parameters": { "Session": session },
            "responses": { "Refusal": { "description": "Refused", "content": content(refusal) } },
        },
    })
}

/// Over HTTP a file goes by a link, and no result names a path of the server.
fn without_paths(schema: Value) -> Value {
    match schema {
        Value::Array(items) => items.into_iter().map(without_paths).collect(),
        Value::Object(fields) => {
            let kept = fields.into_iter().filter(|(name, _)| name != "path");
            kept.map(|(name, field)| (name, without_paths(field))).collect()
        }
        other => other,
    }
}

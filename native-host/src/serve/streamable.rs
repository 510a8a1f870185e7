//! MCP over Streamable HTTP. The protocol is `rmcp`'s, and the sessions are Waybill's.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::Method;
use axum::http::request::Parts;
use axum::response::IntoResponse;
use axum::{Extension, Json};
use rmcp::model::RequestId;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use serde::Deserialize;
use serde_json::{Value, json};
use waybill_engine::Control;
use waybill_shared::digest::Sha256;
use waybill_shared::json_shape;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::Surface;
use waybill_system::sync::lock;

use super::door::Admitted;
use super::reply::{self, Reply, blocking, wrong_method};
use super::sessions::Whose;
use super::{SESSION, Service};
use crate::mcp::{Server, handles};

const MCP_SESSION: &str = "mcp-session-id";

#[derive(Deserialize)]
struct Message {
    id: Option<RequestId>,
    method: Option<String>,
    #[serde(default)]
    params: Meta,
}

/// From revision 2026-07-28 on, each request says here what `initialize` did.
#[derive(Default, Deserialize)]
struct Meta {
    #[serde(default, rename = "_meta")]
    fields: Value,
}

#[derive(Deserialize)]
struct Cancellation {
    params: rmcp::model::CancelledNotificationParam,
}

pub async fn mcp(
    State(service): State<Arc<Service>>,
    Extension(request): Extension<Admitted>,
    mut head: Parts,
) -> Reply {
    let [chosen, given] = [SESSION, MCP_SESSION]
        .map(|name| head.headers.remove(name).map(|id| id.to_str().unwrap_or_default().to_owned()));
    match head.method {
        Method::POST => {}
        Method::DELETE if given.is_some() => {
            let ended = blocking(move || service.sessions.end(given.as_deref())).await?;
            return Ok(Json(json!({ "ended": ended })).into_response());
        }
        _ => return Ok(wrong_method("POST")),
    }
    let Message { id, method, params: Meta { fields } } = serde_json::from_slice(&request.body)
        .map_err(|error| {
            let message = format!("the body is not a JSON-RPC message: {error}");
            Refusal::new(Code::InvalidInput, message, "Send one JSON object.")
        })?;
    let starts_session = chosen.is_none() && method.as_deref() == Some("initialize");
    let has_handles =
        chosen.is_none() && fields.get("io.modelcontextprotocol/protocolVersion").is_some();
    let serving = Arc::clone(&service);
    // A 404 tells an MCP client to start again.
    let named = match (
        chosen,
        given.filter(|_| !starts_session),
        fields.get("io.modelcontextprotocol/clientInfo"),
    ) {
        (Some(id), ..) => service.sessions.named(&id).map(|_| Whose::Named(id))?,
        (_, Some(id), _) => {
            blocking(move || serving.sessions.unexpired(&id).map(|_| Whose::Named(id))).await?
        }
        (.., Some(client)) => Whose::Client(
            Sha256::of(json!([client["name"], client["version"], client["title"]]).to_string())
                .to_string()[..12]
                .to_owned(),
        ),
        _ => Whose::Default,
    };
    // It comes in a request of its own, which rmcp does not connect with the call's.
    if method.as_deref() == Some("notifications/cancelled")
        && let Ok(Cancellation { params }) = serde_json::from_slice(&request.body)
        && let Some(id) = params.request_id
    {
        lock(&service.calls).get(&(named.clone(), id)).inspect(|control| control.cancel());
    }

    let (serving, origin, body) =
        (Arc::clone(&service), request.origin.clone(), request.body.clone());
    let call = Arc::new(move |tool: &str, input: &Value, control: &Control| {
        // The whole of it moves here, so that the call counts until it has ended.
        let (request, key) = (&request, id.clone().map(|id| (named.clone(), id)));
        lock(&serving.calls).extend(key.clone().map(|key| (key, control.clone())));
        let answer = match handles::take(input).filter(|_| has_handles) {
            _ if has_handles && tool == handles::TOOL => serving
                .sessions
                .open(&request.origin)
                .map(|own| json!({ "session": own.caller.session })),
            Some((id, input)) => {
                serving
                    .sessions
                    .within(&Whose::Named(id), &request.origin, |it| it.call(tool, &input, control))
            }
            None => {
                serving.sessions.within(&named, &request.origin, |it| it.call(tool, input, control))
            }
        };
        key.map(|key| lock(&serving.calls).remove(&key));
        answer.map_err(reply::for_client)
    });
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(json_shape::MAX_BYTES)
        // The guard has checked it.
        .disable_allowed_hosts();
    let server = Server { call, surface: Surface::Http, has_handles, gone: Default::default() };
    let protocol = StreamableHttpService::new(
        move || Ok(server.clone()),
        Arc::new(NeverSessionManager::default()),
        config,
    );
    let reply = protocol.handle(Request::from_parts(head, Body::from(body))).await;
    if starts_session && reply.status().is_success() {
        let session = blocking(move || service.sessions.open(&origin)).await?;
        return Ok(([(MCP_SESSION, session.caller.session.as_str())], reply).into_response());
    }
    Ok(reply.into_response())
}

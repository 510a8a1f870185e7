//! MCP over Streamable HTTP. The protocol is `rmcp`'s, and the sessions are Waybill's.

use std::io;
use std::sync::Arc;

use http_body_util::{BodyExt, Full};
use hyper::body::Bytes;
use hyper::http::request::Parts;
use hyper::{Method, Request, StatusCode};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::OwnedSemaphorePermit;
use waybill_shared::net::Origin;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::Surface;

use super::Service;
use super::reply::{self, Reply};
use super::routes::{MAX_BODY, SESSION, blocking, wrong_method};
use crate::mcp::Server;

const MCP_SESSION: &str = "mcp-session-id";

#[derive(Deserialize)]
struct Message {
    method: Option<String>,
}

impl Service {
    pub(super) async fn mcp(
        self: Arc<Self>,
        mut head: Parts,
        body: Bytes,
        origin: Origin,
        turn: OwnedSemaphorePermit,
    ) -> Result<Reply, Refusal> {
        let [chosen, given] = [SESSION, MCP_SESSION].map(|name| {
            head.headers.remove(name).map(|id| id.to_str().unwrap_or_default().to_owned())
        });
        match head.method {
            Method::POST => {}
            Method::DELETE if given.is_some() => {
                let ended = blocking(move || self.sessions.end(given.as_deref())).await?;
                return Ok(reply::json(StatusCode::OK, &json!({ "ended": ended })));
            }
            _ => return Ok(wrong_method("POST")),
        }
        let message: Message = serde_json::from_slice(&body).map_err(|error| {
            let message = format!("the body is not a JSON-RPC message: {error}");
            Refusal::new(Code::InvalidInput, message, "Send one JSON object.")
        })?;
        let starts_session = chosen.is_none() && message.method.as_deref() == Some("initialize");
        let named = chosen.or(given).filter(|_| !starts_session);
        // A 404 tells an MCP client to start again.
        named.as_deref().map(|id| self.sessions.named(id)).transpose()?;

        let (service, reached) = (Arc::clone(&self), origin.clone());
        let call = Arc::new(move |tool: &str, input: &Value| {
            let _turn = &turn;
            service
                .sessions
                .within(named.as_deref(), &reached, |it| it.call(tool, input))
                .map_err(reply::for_client)
        });
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .with_max_request_body_bytes(MAX_BODY)
            // The guard has checked it.
            .disable_allowed_hosts();
        let server = move || Ok(Server(Arc::clone(&call), Surface::Http));
        let protocol =
            StreamableHttpService::new(server, Arc::new(NeverSessionManager::default()), config);
        let answered = protocol.handle(Request::from_parts(head, Full::new(body))).await;
        let reply = answered.map(|body| body.map_err(io::Error::other).boxed());
        if starts_session && reply.status().is_success() {
            let session = blocking(move || self.sessions.open(&origin)).await?;
            return Ok(reply::with(reply, MCP_SESSION, session.caller.session.as_str()));
        }
        Ok(reply)
    }
}

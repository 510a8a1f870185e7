//! From a request to its answer.

use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{self, HeaderMap};
use hyper::{Request, StatusCode};
use serde_json::{Value, json};
use waybill_engine::config::Config;
use waybill_engine::links;
use waybill_shared::json_shape;
use waybill_shared::json_shape::Shape;
use waybill_shared::net::Origin;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wire::VERSION;
use waybill_system::clock;

use super::reply::{self, Reply};
use super::{Service, openapi};

pub const SESSION: &str = "waybill-session";
pub const TOOLS: &str = "/v1/tools/";
/// Room for the 10 MB that `register` takes, in base64.
pub const MAX_BODY: usize = json_shape::MAX_BYTES;
const BODY_LIMIT: Duration = Duration::from_secs(120);

impl Service {
    pub(super) async fn answer(self: Arc<Self>, request: Request<Incoming>) -> Reply {
        let reply = self.admit(request).await.unwrap_or_else(reply::refused);
        let reply = reply::with(reply, header::CACHE_CONTROL, "private, no-store");
        reply::with(reply, header::X_CONTENT_TYPE_OPTIONS, "nosniff")
    }

    async fn admit(self: Arc<Self>, request: Request<Incoming>) -> Result<Reply, Refusal> {
        let (head, body) = request.into_parts();
        let (method, path) = (head.method.as_str(), head.uri.path());
        // A link's signature takes the place of the token.
        let is_link = matches!(method, "GET" | "HEAD") && path.starts_with(links::PREFIX);
        if !is_link && !self.guard.has_token(&head.headers) {
            let hint = "Send the header Authorization: Bearer, with the server's token.";
            let refusal = Refusal::new(Code::AccessDenied, "the token is missing or wrong", hint);
            let reply = reply::json(StatusCode::UNAUTHORIZED, &refusal.to_result());
            return Ok(reply::with(reply, header::WWW_AUTHENTICATE, "Bearer"));
        }
        let origin = self.guard.origin(&head.headers)?;
        if is_link {
            return blocking(move || self.download(&head.uri)).await;
        }
        let turn = self.guard.enter()?;
        let body = read(body).await?;
        Shape::of(&body).check()?;
        if path == "/mcp" {
            return self.mcp(head, body, origin, turn).await;
        }
        blocking(move || {
            // A call goes on, and so counts, after its client has hung up.
            let _turn = turn;
            self.route(head.method.as_str(), head.uri.path(), &head.headers, &body, &origin)
        })
        .await
    }

    fn route(
        &self,
        method: &str,
        path: &str,
        headers: &HeaderMap,
        body: &[u8],
        origin: &Origin,
    ) -> Result<Reply, Refusal> {
        let named = headers.get(SESSION).map(|id| id.to_str().unwrap_or_default());
        let ok = |value: Value| reply::json(StatusCode::OK, &value);
        match (method, path, path.strip_prefix(TOOLS)) {
            ("POST", _, Some(name)) => {
                let tool = format!("waybill_{}", name.strip_prefix("waybill_").unwrap_or(name));
                self.sessions.within(named, origin, |it| it.call_with_json(&tool, body)).map(ok)
            }
            ("POST", "/v1/sessions", _) => {
                let caller = &self.sessions.open(origin)?.caller;
                let result =
                    json!({ "session": caller.session, "workspace": caller.terms.workspace });
                let reply = reply::json(StatusCode::CREATED, &result);
                Ok(reply::with(reply, SESSION, caller.session.as_str()))
            }
            ("DELETE", "/v1/sessions", _) => Ok(ok(json!({ "ended": self.sessions.end(named)? }))),
            ("GET" | "HEAD", "/status", _) => Ok(self.health()),
            ("GET" | "HEAD", "/openapi.json" | "/v1/openapi.json", _) => {
                Ok(ok(openapi::document(origin)))
            }
            (_, "/status" | "/openapi.json" | "/v1/openapi.json", _) => {
                Ok(wrong_method("GET, HEAD"))
            }
            (_, "/v1/sessions", _) => Ok(wrong_method("POST, DELETE")),
            (.., Some(_)) => Ok(wrong_method("POST")),
            _ => Err(Refusal::new(
                Code::NotFound,
                "there is no such route",
                "MCP is at /mcp, and /openapi.json lists the rest.",
            )),
        }
    }

    fn health(&self) -> Reply {
        let ledger = self.ledger.read(|tx| Ok(tx.runs(0, 1)?)).is_ok();
        let (config, browser) =
            (Config::load(self.sessions.home()).is_ok(), waybill_browser::find().is_ok());
        let is_well = ledger && config && browser;
        let health = json!({
            "status": if is_well { "ok" } else { "failing" },
            "version": VERSION,
            "time": clock::rfc3339(),
            "uptime_seconds": self.started.elapsed().as_secs(),
            "sessions": self.sessions.count(),
            "checks": { "ledger": ledger, "config": config, "browser": browser },
        });
        reply::json(if is_well { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE }, &health)
    }
}

pub fn wrong_method(allowed: &str) -> Reply {
    let message = "this route does not take that method";
    let refusal = Refusal::new(Code::InvalidInput, message, format!("Use {allowed}."));
    let reply = reply::json(StatusCode::METHOD_NOT_ALLOWED, &refusal.to_result());
    reply::with(reply, header::ALLOW, allowed)
}

/// Runs work that waits for the ledger or a browser.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    let failed = |error| Refusal::new(Code::StorageFailed, format!("a call failed: {error}"), "");
    tokio::task::spawn_blocking(work).await.map_err(failed)?
}

async fn read(mut body: Incoming) -> Result<Bytes, Refusal> {
    let too_large = || Refusal::new(Code::TooLarge, "the body is over 16 MiB", "Send less.");
    let broken = || Refusal::new(Code::InvalidInput, "the body did not arrive", "Send it again.");
    let is_too_long = body.size_hint().lower() > MAX_BODY as u64;
    if !is_too_long {
        match tokio::time::timeout(BODY_LIMIT, Limited::new(&mut body, MAX_BODY).collect()).await {
            Ok(Ok(whole)) => return Ok(whole.to_bytes()),
            Ok(Err(error)) if error.is::<LengthLimitError>() => {}
            _ => return Err(broken()),
        }
    }
    // Many clients read no answer until they have sent everything, so the rest is thrown away.
    let rest = async move { while let Some(Ok(_)) = body.frame().await {} };
    tokio::spawn(tokio::time::timeout(BODY_LIMIT, rest));
    Err(too_large())
}

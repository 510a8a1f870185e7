//! From a request to its answer.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get, post};
use axum::{Extension, Json, Router, middleware};
use serde_json::json;
use waybill_engine::config::Config;
use waybill_engine::{Caller, Control, links};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wire::VERSION;
use waybill_system::clock;

use super::door::{self, Admitted};
use super::download::download;
use super::reply::{Reply, blocking, wrong_method};
use super::sessions::Whose;
use super::streamable::mcp;
use super::{SESSION, Service, TOOLS, openapi};

type Shared = State<Arc<Service>>;

pub fn all(service: Arc<Service>) -> Router {
    let only = |allowed| async move || wrong_method(allowed);
    let described =
        get(async |Extension(it): Extension<Admitted>| Json(openapi::document(&it.origin)))
            .fallback(only("GET, HEAD"));
    Router::new()
        .route(&format!("{TOOLS}{{*name}}"), post(call).fallback(only("POST")))
        .route("/v1/sessions", post(open).delete(end).fallback(only("POST, DELETE")))
        .route("/status", get(health).fallback(only("GET, HEAD")))
        .route("/openapi.json", described.clone())
        .route("/v1/openapi.json", described)
        .route("/mcp", any(mcp))
        .route(&format!("{}{{*file}}", links::PREFIX), get(download).fallback(no_route))
        .fallback(no_route)
        .layer(middleware::from_fn_with_state(Arc::clone(&service), door::guard))
        .with_state(service)
}

async fn call(
    State(service): Shared,
    uri: Uri,
    headers: HeaderMap,
    Extension(request): Extension<Admitted>,
) -> Reply {
    let tool = format!("waybill_{}", uri.path()[TOOLS.len()..].trim_start_matches("waybill_"));
    let control = Control::default();
    let _hung_up = control.cancel_on_drop();
    let result = blocking(move || {
        // The whole of it moves here, so that the call counts until it has ended.
        let Admitted { origin, body, .. } = &{ request };
        service.sessions.within(
            &named(&headers).map_or(Whose::Default, |id| Whose::Named(id.to_owned())),
            origin,
            |it| it.call_with_json(&tool, body, &control),
        )
    });
    Ok(Json(result.await?).into_response())
}

async fn open(State(service): Shared, Extension(request): Extension<Admitted>) -> Reply {
    let Caller { session, terms, .. } =
        &blocking(move || service.sessions.open(&request.origin)).await?.caller;
    let result = json!({ "session": session, "workspace": terms.workspace });
    Ok((StatusCode::CREATED, [(SESSION, session.as_str())], Json(result)).into_response())
}

async fn end(State(service): Shared, headers: HeaderMap) -> Reply {
    let ended = blocking(move || service.sessions.end(named(&headers))).await?;
    Ok(Json(json!({ "ended": ended })).into_response())
}

async fn health(State(service): Shared) -> Reply {
    Ok(blocking(move || Ok(checkup(&service))).await?)
}

async fn no_route() -> Reply {
    let hint = "MCP is at /mcp, and /openapi.json lists the rest.";
    Err(Refusal::new(Code::NotFound, "there is no such route", hint).into())
}

fn named(headers: &HeaderMap) -> Option<&str> {
    headers.get(SESSION).map(|id| id.to_str().unwrap_or_default())
}

fn checkup(service: &Service) -> Response {
    let ledger = service.ledger.read(|tx| Ok(tx.runs(0, 1)?)).is_ok();
    let (config, browser) =
        (Config::load(service.sessions.home()).is_ok(), waybill_browser::find().is_ok());
    let is_well = ledger && config && browser;
    let health = json!({
        "status": if is_well { "ok" } else { "failing" },
        "version": VERSION,
        "time": clock::rfc3339(),
        "uptime_seconds": service.started.elapsed().as_secs(),
        "sessions": service.sessions.count(),
        "checks": { "ledger": ledger, "config": config, "browser": browser },
    });
    (if is_well { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE }, Json(health))
        .into_response()
}

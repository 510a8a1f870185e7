//! Serving on loopback, and the fellowship's routes.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_TYPE, HOST};
use axum::http::request::Parts;
use axum::response::IntoResponse;
use serde_json::Value;
use waybill_shared::net::Origin;
use waybill_shared::refusal::{Code, Refusal};

use super::fellowship::Fellowship;

const HTML: &str = "text/html; charset=utf-8";
const LAYOUT: &str = include_str!("site/layout.html");

pub(super) fn site(fellowship: Fellowship) -> Router {
    Router::new().fallback(answer).with_state(Arc::new(fellowship))
}

/// On a free port.
pub(super) fn listen() -> Result<(TcpListener, Origin), Refusal> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(broken)?;
    let origin = format!("http://{}", listener.local_addr().map_err(broken)?);
    Ok((listener, origin.parse().map_err(broken)?))
}

/// Serves on a thread of its own until the process ends.
pub(super) fn serve(listener: TcpListener, site: Router) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let served = async { axum::serve(tokio::net::TcpListener::from_std(listener)?, site).await };
    std::thread::spawn(move || runtime.block_on(served));
    Ok(())
}

async fn answer(
    State(fellowship): State<Arc<Fellowship>>,
    head: Parts,
    body: Bytes,
) -> impl IntoResponse {
    let mut query = url::form_urlencoded::parse(head.uri.query().unwrap_or_default().as_bytes());
    let given = query.next().map(|(_, input)| input);
    let input = given.as_ref().map_or(&*body, |input| input.as_bytes());
    let input: Value = serde_json::from_slice(input).unwrap_or_default();
    let json = |value: Value| (StatusCode::OK, "application/json", value.to_string());
    let page = |status, main| (status, HTML, LAYOUT.replace("<!-- main -->", main));
    let host = head.headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let (status, media_type, body) = match (head.method.as_str(), head.uri.path()) {
        _ if format!("http://{host}") != fellowship.origin.to_string() => {
            page(StatusCode::FORBIDDEN, "<p>Wrong host.</p>")
        }
        ("GET", "/") => page(StatusCode::OK, include_str!("site/apply.html")),
        ("GET", "/site.js") => {
            (StatusCode::OK, "text/javascript", include_str!("site/site.js").to_owned())
        }
        ("GET", "/requirements") => json(fellowship.requirements()),
        ("GET", "/inquiry") => json(fellowship.inquiry()),
        ("POST", "/response") => json(
            fellowship.verify_response(input["nonce"].as_str().unwrap_or_default(), &input["data"]),
        ),
        ("GET", "/weigh") => json(fellowship.weigh(&input["counterproposal"])),
        ("POST", "/verify") => {
            json(fellowship.verify(&input["request"], input["proof"].as_str().unwrap_or_default()))
        }
        ("POST", "/submit")
            if url::form_urlencoded::parse(&body).any(|(_, nonce)| fellowship.submit(&nonce)) =>
        {
            let main = "<h2>Application submitted</h2><p>The fellowship learned four facts, and none of your records.</p>";
            page(StatusCode::OK, main)
        }
        ("POST", "/submit") => {
            page(StatusCode::CONFLICT, "<p>There is no verified application to submit.</p>")
        }
        _ => page(StatusCode::NOT_FOUND, "<p>There is no such page.</p>"),
    };
    (status, [(CONTENT_TYPE, media_type)], body)
}

pub fn broken(error: impl std::fmt::Display) -> Refusal {
    Refusal::new(Code::StorageFailed, format!("the demo cannot start: {error}"), "Try again.")
}

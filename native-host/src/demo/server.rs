//! The fellowship over HTTP, on loopback.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{CONTENT_TYPE, HOST, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use serde_json::Value;

use super::fellowship::Fellowship;

const MAX_BODY: usize = 1 << 20;
const HTML: &str = "text/html; charset=utf-8";
const LAYOUT: &str = include_str!("site/layout.html");

/// Serves on a thread of its own until the process ends.
pub(super) fn start(listener: std::net::TcpListener, fellowship: Fellowship) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let fellowship = Arc::new(fellowship);
    std::thread::spawn(move || {
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(listener)?;
            while let Ok((stream, _)) = listener.accept().await {
                let fellowship = Arc::clone(&fellowship);
                let service = service_fn(move |request| answer(Arc::clone(&fellowship), request));
                tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
            }
            io::Result::Ok(())
        })
    });
    Ok(())
}

async fn answer(
    fellowship: Arc<Fellowship>,
    request: Request<Incoming>,
) -> Result<Response<Full<Bytes>>, Infallible> {
    let (head, body) = request.into_parts();
    let body = Limited::new(body, MAX_BODY)
        .collect()
        .await
        .map(|body| body.to_bytes())
        .unwrap_or_default();
    let input: Value = serde_json::from_slice(&body).unwrap_or_default();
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
        ("POST", "/requirements") => json(fellowship.requirements()),
        ("POST", "/weigh") => json(fellowship.weigh(&input["counterproposal"])),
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
    let mut response = Response::new(Full::from(body));
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    Ok(response)
}

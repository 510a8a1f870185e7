//! Results and refusals as HTTP responses.

use std::io;

use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::Bytes;
use hyper::header::{CONTENT_TYPE, HeaderValue, IntoHeaderName, RETRY_AFTER};
use hyper::{Response, StatusCode};
use serde_json::Value;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::text::printable;

pub type Reply = Response<BoxBody<Bytes, io::Error>>;

pub fn bytes(content: impl Into<Bytes>) -> Reply {
    Response::new(Full::new(content.into()).map_err(io::Error::other).boxed())
}

pub fn json(status: StatusCode, value: &Value) -> Reply {
    let mut reply = with(bytes(value.to_string()), CONTENT_TYPE, "application/json");
    *reply.status_mut() = status;
    reply
}

pub fn with(mut reply: Reply, name: impl IntoHeaderName, value: &str) -> Reply {
    if let Ok(value) = HeaderValue::from_str(value) {
        reply.headers_mut().insert(name, value);
    }
    reply
}

pub fn refused(refusal: Refusal) -> Reply {
    let status = match refusal.code {
        Code::InvalidInput => StatusCode::BAD_REQUEST,
        Code::AccessDenied | Code::OriginNotAllowed | Code::BudgetExhausted => {
            StatusCode::FORBIDDEN
        }
        Code::NotFound => StatusCode::NOT_FOUND,
        Code::SessionExpired => StatusCode::GONE,
        Code::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        Code::RateLimited => {
            return with(
                json(StatusCode::TOO_MANY_REQUESTS, &refusal.to_result()),
                RETRY_AFTER,
                "1",
            );
        }
        code if fault(code).is_some() => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::UNPROCESSABLE_ENTITY,
    };
    json(status, &for_client(refusal).to_result())
}

/// The server's own troubles name its files and programs, so only its operator reads them.
pub fn for_client(refusal: Refusal) -> Refusal {
    const HINT: &str = "Try again. The server's operator finds the cause in its output.";
    match fault(refusal.code) {
        Some(message) => {
            eprintln!("waybill: {}. {}", printable(&refusal.message), refusal.hint);
            Refusal::new(refusal.code, message, HINT)
        }
        None => refusal,
    }
}

fn fault(code: Code) -> Option<&'static str> {
    match code {
        Code::StorageFailed => Some("the server's storage failed"),
        Code::InvalidConfig => Some("the server's configuration is wrong"),
        Code::BrowserUnavailable => Some("the server's browser failed"),
        Code::ModelUnavailable => Some("the server has no usable model"),
        _ => None,
    }
}

//! Results and refusals as HTTP responses.

use axum::Json;
use axum::http::StatusCode;
use axum::http::header::{ALLOW, RETRY_AFTER};
use axum::response::{IntoResponse, Response};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::text::printable;

pub type Reply = Result<Response, Refused>;

pub struct Refused(Refusal);

impl From<Refusal> for Refused {
    fn from(refusal: Refusal) -> Self {
        Self(refusal)
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        let status = match self.0.code {
            Code::InvalidInput => StatusCode::BAD_REQUEST,
            Code::AccessDenied | Code::OriginNotAllowed | Code::BudgetExhausted => {
                StatusCode::FORBIDDEN
            }
            Code::NotFound => StatusCode::NOT_FOUND,
            Code::SessionExpired => StatusCode::GONE,
            Code::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Code::RateLimited => StatusCode::TOO_MANY_REQUESTS,
            code if fault(code).is_some() => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::UNPROCESSABLE_ENTITY,
        };
        let retry = (self.0.code == Code::RateLimited).then_some([(RETRY_AFTER, "1")]);
        (status, retry, Json(for_client(self.0).to_result())).into_response()
    }
}

pub fn wrong_method(allowed: &'static str) -> Response {
    let message = "this route does not take that method";
    let refusal = Refusal::new(Code::InvalidInput, message, format!("Use {allowed}."));
    (StatusCode::METHOD_NOT_ALLOWED, [(ALLOW, allowed)], Json(refusal.to_result())).into_response()
}

/// Runs work that waits for the ledger or a browser.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    let failed = |error| Refusal::new(Code::StorageFailed, format!("a call failed: {error}"), "");
    tokio::task::spawn_blocking(work).await.map_err(failed)?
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

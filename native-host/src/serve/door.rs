//! What every request passes before it is routed.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::IntoResponse;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use tokio::sync::OwnedSemaphorePermit;
use waybill_engine::links;
use waybill_shared::json_shape::{MAX_BYTES, Shape};
use waybill_shared::net::Origin;
use waybill_shared::refusal::{Code, Refusal};

use super::Service;
use super::reply::Reply;

const BODY_LIMIT: Duration = Duration::from_secs(120);

/// A request that has shown the token. It counts as under way for as long as this is kept.
#[derive(Clone)]
pub struct Admitted {
    /// Under which the client knows the server.
    pub origin: Origin,
    pub body: Bytes,
    _turn: Arc<OwnedSemaphorePermit>,
}

pub async fn guard(
    State(service): State<Arc<Service>>,
    request: Request,
    next: Next,
) -> impl IntoResponse {
    let headers =
        [(header::CACHE_CONTROL, "private, no-store"), (header::X_CONTENT_TYPE_OPTIONS, "nosniff")];
    (headers, admit(&service, request, next).await)
}

async fn admit(Service { guard, .. }: &Service, mut request: Request, next: Next) -> Reply {
    // A link's signature takes the place of the token.
    let is_link = matches!(request.method().as_str(), "GET" | "HEAD")
        && request.uri().path().starts_with(links::PREFIX);
    if !is_link && !guard.has_token(request.headers()) {
        let hint = "Send the header Authorization: Bearer, with the server's token.";
        let refusal = Refusal::new(Code::AccessDenied, "the token is missing or wrong", hint);
        let challenge = [(header::WWW_AUTHENTICATE, "Bearer")];
        return Ok((StatusCode::UNAUTHORIZED, challenge, Json(refusal.to_result())).into_response());
    }
    let origin = guard.origin(request.headers())?;
    if !is_link {
        let (_turn, body) =
            (Arc::new(guard.enter()?), read(std::mem::take(request.body_mut())).await?);
        Shape::of(&body).check()?;
        request.extensions_mut().insert(Admitted { origin, body, _turn });
    }
    Ok(next.run(request).await)
}

async fn read(mut body: Body) -> Result<Bytes, Refusal> {
    let too_large = || Refusal::new(Code::TooLarge, "the body is over 16 MiB", "Send less.");
    let broken = || Refusal::new(Code::InvalidInput, "the body did not arrive", "Send it again.");
    let is_too_long = body.size_hint().lower() > MAX_BYTES as u64;
    if !is_too_long {
        match tokio::time::timeout(BODY_LIMIT, Limited::new(&mut body, MAX_BYTES).collect()).await {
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

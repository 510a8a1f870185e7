//! A made-up answer with faults of each kind, and the made-up site that it cites.

use axum::Router;
use axum::response::Html;
use axum::routing::get;
use waybill_shared::net::Origin;
use waybill_shared::refusal::Refusal;

use super::server::{self, broken};

/// Serves the site on loopback until the process ends. Returns the answer, and the site's origin.
pub fn serve() -> Result<(String, Origin), Refusal> {
    let (listener, origin) = server::listen()?;
    let site = Router::new()
        .route("/ferry", get(Html(include_str!("ferry.html"))))
        .route("/island", get(Html(include_str!("island.html"))));
    server::serve(listener, site).map_err(broken)?;
    Ok((include_str!("answer.md").replace("SITE", &origin.to_string()), origin))
}

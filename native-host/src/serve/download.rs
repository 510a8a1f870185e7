//! What a signed link gives.

use std::fs::File;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::{Uri, header};
use axum::response::{IntoResponse, Response};
use serde_json::json;
use tokio_util::io::ReaderStream;
use waybill_capture::media_type::is_text;
use waybill_engine::links::Linked;
use waybill_engine::{audit, evidence};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::Surface;
use waybill_system::clock;

use super::Service;
use super::reply::{Reply, blocking};

/// A bundle can have gigabytes, so it is read this much at a time.
const PIECE: usize = 256 << 10;

pub async fn download(State(service): State<Arc<Service>>, uri: Uri) -> Reply {
    Ok(blocking(move || open(&service, &uri)).await?)
}

fn open(service: &Service, uri: &Uri) -> Result<Response, Refusal> {
    // One answer for every cause, so that it tells nothing of what exists.
    let invalid = || {
        let hint = "Get a new one with waybill_read or waybill_seal.";
        Refusal::new(Code::AccessDenied, "the link is expired, altered or unknown", hint)
    };
    let target = uri.path_and_query().map_or("", |target| target.as_str());
    let (run, linked) = service.sessions.key.open(target, clock::seconds()).ok_or_else(invalid)?;
    let _turn = service.guard.enter()?;
    let (reply, name, media_type) = match linked {
        Linked::Bundle => {
            let file = File::open(evidence::bundle_path(service.sessions.home(), &run, None));
            let (length, file) =
                file.and_then(|file| Ok((file.metadata()?.len(), file))).map_err(|_| invalid())?;
            let body = Body::from_stream(ReaderStream::with_capacity(
                tokio::fs::File::from_std(file),
                PIECE,
            ));
            (
                ([(header::CONTENT_LENGTH, length)], body).into_response(),
                format!("{run}.zip"),
                "application/zip",
            )
        }
        Linked::Artifact(capture, name) => {
            let file = service.ledger.read(|tx| Ok(tx.file(&capture, &name)?))?;
            let file = file.ok_or_else(invalid)?;
            let media_type = inert(&file.artifact.media_type);
            (file.content.into_response(), format!("{capture}-{name}"), media_type)
        }
    };
    let mut line = audit::line(Surface::Http, "download", &json!({ "run": run, "file": name }));
    "a link's holder".clone_into(&mut line.identity);
    service.ledger.write(|tx| Ok(tx.log(&audit::ended(line, &Ok(())), None)?))?;
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_DISPOSITION, &format!("attachment; filename=\"{name}\"")),
        (header::CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'"),
        (header::REFERRER_POLICY, "no-referrer"),
    ];
    Ok((headers, reply).into_response())
}

/// A type under which no browser runs anything.
fn inert(media_type: &str) -> &'static str {
    let other =
        if is_text(media_type) { "text/plain; charset=utf-8" } else { "application/octet-stream" };
    let pictures = ["image/png", "image/jpeg", "image/gif", "image/webp"];
    pictures.into_iter().find(|picture| *picture == media_type).unwrap_or(other)
}

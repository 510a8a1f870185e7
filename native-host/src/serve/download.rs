//! What a signed link gives.

use std::fs::File;
use std::io::{self, Read};
use std::pin::Pin;
use std::task::{Context, Poll};

use http_body_util::BodyExt;
use hyper::body::{Body, Bytes, Frame, SizeHint};
use hyper::{Response, Uri, header};
use serde_json::json;
use waybill_capture::media_type::is_text;
use waybill_engine::links::Linked;
use waybill_engine::{audit, evidence};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::Surface;
use waybill_system::clock;

use super::Service;
use super::reply::{self, Reply};

const PIECE: u64 = 256 << 10;

impl Service {
    pub(super) fn download(&self, uri: &Uri) -> Result<Reply, Refusal> {
        // One answer for every cause, so that it tells nothing of what exists.
        let invalid = || {
            let hint = "Get a new one with waybill_read or waybill_seal.";
            Refusal::new(Code::AccessDenied, "the link is expired, altered or unknown", hint)
        };
        let target = uri.path_and_query().map_or("", |target| target.as_str());
        let (run, linked) = self.sessions.key.open(target, clock::seconds()).ok_or_else(invalid)?;
        let _turn = self.guard.enter()?;
        let (reply, name, media_type) = match linked {
            Linked::Bundle => {
                let file = File::open(evidence::bundle_path(self.sessions.home(), &run, None));
                let body = file.and_then(Streamed::new).map_err(|_| invalid())?;
                (Response::new(body.boxed()), format!("{run}.zip"), "application/zip")
            }
            Linked::Artifact(capture, name) => {
                let file = self.ledger.read(|tx| Ok(tx.file(&capture, &name)?))?;
                let file = file.ok_or_else(invalid)?;
                let media_type = inert(&file.artifact.media_type);
                (reply::bytes(file.content), format!("{capture}-{name}"), media_type)
            }
        };
        let mut line = audit::line(Surface::Http, "download", &json!({ "run": run, "file": name }));
        "a link's holder".clone_into(&mut line.identity);
        audit::act(&self.ledger, line, |_| Ok(()))?;
        let headers = [
            (header::CONTENT_TYPE, media_type),
            (header::CONTENT_DISPOSITION, &format!("attachment; filename=\"{name}\"")),
            (header::CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'"),
            (header::REFERRER_POLICY, "no-referrer"),
        ];
        Ok(headers.into_iter().fold(reply, |reply, (name, value)| reply::with(reply, name, value)))
    }
}

/// A type under which no browser runs anything.
fn inert(media_type: &str) -> &'static str {
    let other =
        if is_text(media_type) { "text/plain; charset=utf-8" } else { "application/octet-stream" };
    let pictures = ["image/png", "image/jpeg", "image/gif", "image/webp"];
    pictures.into_iter().find(|picture| *picture == media_type).unwrap_or(other)
}

/// A file, a piece at a time: a bundle can have gigabytes.
struct Streamed(io::Take<File>);

impl Streamed {
    fn new(file: File) -> io::Result<Self> {
        let length = file.metadata()?.len();
        Ok(Self(file.take(length)))
    }
}

impl Body for Streamed {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
    ) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        let mut piece = Vec::new();
        Poll::Ready(match self.0.by_ref().take(PIECE).read_to_end(&mut piece) {
            Ok(0) => None,
            read => Some(read.map(|_| Frame::data(piece.into()))),
        })
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(self.0.limit())
    }
}

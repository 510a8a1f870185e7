//! Captures that are derived from others, and pictures for `waybill_read`.

use base64::prelude::*;
use serde_json::{Value, json};
use waybill_capture::parts::{Offshoot, image, ocr};
use waybill_ledger::Tx;
use waybill_shared::capture::File;
use waybill_shared::catalogue::input::{Capture, Ocr};
use waybill_shared::id::CaptureId;
use waybill_shared::record::{Provenance, TEXT_ARTIFACT};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::Surface;

use super::paging::{Cursor, Subject, fill};
use super::{Dispatcher, Finish, Session, flood, scope};
use crate::evidence::{self, damaged};

impl Dispatcher {
    /// Reads the words in the pictures of an earlier capture. No browser is needed.
    pub(super) fn recognize(
        &self,
        session: &Session,
        input: &Capture,
        asked: &Ocr,
        id: &CaptureId,
    ) -> Result<Finish<'_>, Refusal> {
        let invalid = |message: String, hint| Refusal::new(Code::InvalidInput, message, hint);
        if input.url.is_some() || input.parts.is_some() || input.run.is_some() {
            let message = "ocr.capture reads an earlier capture, into its own run".to_owned();
            return Err(invalid(message, "Leave out url, parts and run."));
        }
        let (source, picture, has_text) = self.ledger.read(|tx| {
            let (source, run) = scope::capture(tx, session, id)?;
            evidence::ensure_open(&run)?;
            let artifacts = tx.artifacts(id)?;
            let names: Vec<_> = artifacts.iter().map(|artifact| artifact.name.as_str()).collect();
            match ocr::chosen(&names, asked.artifact.as_deref())?[..] {
                [name] => {
                    let picture = tx.file(id, name)?.ok_or_else(|| damaged(id))?;
                    Ok((source, picture, names.contains(&TEXT_ARTIFACT)))
                }
                ref names => {
                    let message = format!("{id} has several frames: {}", names.join(", "));
                    Err(invalid(message, "Name one as ocr.artifact."))
                }
            }
        })?;
        let mut provenance = source.provenance;
        let mut offshoot =
            ocr::Reader::find(asked.language.as_deref())?.read(&picture, &provenance)?;
        offshoot.mark_echoes(&self.memories.typed(session));
        // A capture without text was judged by its status alone.
        if !has_text && provenance.obstruction.is_none() && provenance.source != Provenance::AGENT {
            waybill_capture::parts::obstruction::mark(&mut provenance, Some(offshoot.text()));
        }
        let capture = offshoot.into_capture(source.id.clone(), &provenance);
        Ok(Box::new(move |tx, session| {
            let (_, run) = scope::capture(tx, session, &source.id)?;
            let id = evidence::add_capture(tx, &run, &capture)?;
            flood::check_room(tx, session)?;
            let result = json!({
                "run": run.id,
                "capture": id,
                "status": "ok_with_warnings",
                "artifacts": capture.files.iter().map(|file| &file.artifact).collect::<Vec<_>>(),
                "warnings": capture.provenance.warnings,
            });
            fill(result, &capture.page.text, Cursor(Subject::Text(id), 0))
        }))
    }
}

/// Adds each offshoot to the run of its source, and lists them for the result.
pub(super) fn add(
    tx: &Tx,
    session: &Session,
    (id, source): (&CaptureId, &Provenance),
    offshoots: Vec<Offshoot>,
) -> Result<Vec<Value>, Refusal> {
    let add = |offshoot: Offshoot| {
        let capture = offshoot.into_capture(id.clone(), source);
        let added = evidence::add_capture(tx, &scope::capture(tx, session, id)?.1, &capture)?;
        let derived = capture.provenance.derived.ok_or_else(|| damaged(id))?;
        Ok(json!({ "capture": added, "kind": derived.kind, "from": derived.artifact }))
    };
    offshoots.into_iter().map(add).collect()
}

/// Adds to a capture's result what its record says of its parts.
pub(super) fn describe(result: &mut Value, provenance: &Provenance, derived: Vec<Value>) {
    if let Some(kind) = &provenance.obstruction {
        result["obstruction"] = json!({ "kind": kind });
    }
    if let Some(certificate) = &provenance.tls {
        result["untrusted"]["tls"] = json!(certificate);
    }
    if !derived.is_empty() {
        result["derived"] = derived.into();
    }
    if !provenance.timings.is_empty() {
        result["timings"] = json!(provenance.timings);
    }
}

/// The result for an artifact that is a picture. Only MCP can carry the picture itself, so `data` is
/// there only for the MCP server, which moves it into image content.
pub(super) fn picture(session: &Session, capture: &CaptureId, file: &File) -> Option<Value> {
    let (width, height) = image::size(&file.content)?;
    let mut result =
        json!({ "capture": capture, "artifact": file.artifact, "width": width, "height": height });
    let is_mcp = session.terms.surface == Surface::Mcp;
    match is_mcp.then(|| image::fitted(&file.content)).flatten() {
        Some((bytes, factor)) => {
            let media_type = if image::is_png(&bytes) { "image/png" } else { "image/jpeg" };
            let data = BASE64_STANDARD.encode(bytes);
            result["image"] =
                json!({ "media_type": media_type, "scale": 1.0 / f64::from(factor), "data": data });
        }
        None => {
            result["hint"] = "It cannot be shown here. The run's bundle holds it, and waybill_capture's ocr reads its words.".into();
        }
    }
    Some(result)
}

//! `waybill_read` of an artifact over HTTP, where the file itself goes by a signed link.

use serde_json::json;
use waybill_capture::media_type::is_text;
use waybill_capture::obtain::document::RAW_HTML;
use waybill_capture::parts::image;
use waybill_ledger::Tx;
use waybill_shared::id::CaptureId;
use waybill_shared::refusal::Answer;

use super::paging::{Cursor, fill};
use super::{Session, read, scope};
use crate::links::{Linked, Links};

pub(super) fn artifact(
    tx: &Tx,
    session: &Session,
    links: &Links,
    (capture, name): (&CaptureId, &str),
    cursor: Cursor,
) -> Answer {
    let (_, run) = scope::capture(tx, session, capture)?;
    let file = read::file_named(tx, capture, name)?;
    let mut result = json!({ "capture": capture, "artifact": file.artifact });
    // Files from the personal browser leave only under a grant.
    if !run.personal {
        let linked = Linked::Artifact(capture.clone(), file.artifact.name.clone());
        result["url"] = links.to(&run.id, &linked).into();
        if let Some((width, height)) = image::size(&file.content) {
            (result["width"], result["height"]) = (width.into(), height.into());
        }
        if !is_text(&file.artifact.media_type) || file.artifact.name == RAW_HTML {
            return Ok(result);
        }
    }
    fill(result, &read::text_of_file(&file)?, cursor)
}

//! An earlier capture in place of a new one.

use waybill_capture::obtain::stored;
use waybill_ledger::{CaptureRow, Tx};
use waybill_shared::capture::{File, NewCapture};
use waybill_shared::net::{AllowList, WebUrl};
use waybill_shared::parts::Part;
use waybill_shared::record::{
    Obtained, PAGE_ARTIFACT, Provenance, SCREENSHOT_ARTIFACT, TEXT_ARTIFACT,
};
use waybill_shared::refusal::Refusal;
use waybill_shared::session::Workspace;
use waybill_system::clock;

use crate::evidence::texts::stored_text;

const MAX_AGE_SECONDS: i64 = 3600;

/// What an earlier capture must be to stand in.
pub struct Wanted<'a> {
    pub workspace: &'a Workspace,
    pub url: &'a WebUrl,
    /// Values of [`Provenance::source`].
    pub sources: &'a [&'a str],
    pub parts: &'a [Part],
    pub allow: &'a AllowList,
}

/// A copy of the latest capture that fits. It keeps its time, so reuse never makes it younger.
pub fn find(tx: &Tx, wanted: &Wanted) -> Result<Option<NewCapture>, Refusal> {
    // Two addresses that differ only in a redacted value are stored alike.
    if stored(wanted.url) != wanted.url.as_str() {
        return Ok(None);
    }
    let now = clock::seconds();
    let period = [clock::at(now - MAX_AGE_SECONDS), clock::at(now)];
    for row in tx.recent_captures(wanted.workspace, wanted.url.as_str(), &period)? {
        let artifacts = tx.artifacts(&row.id)?;
        let has = |part: &Part| {
            let name = serde_json::json!(part);
            artifacts.iter().any(|file| file.name.split('.').any(|piece| name == piece))
        };
        if fits(&row.provenance, wanted) && wanted.parts.iter().all(has) {
            return copy(tx, row).map(Some);
        }
    }
    Ok(None)
}

fn fits(earlier: &Provenance, wanted: &Wanted) -> bool {
    let origin = earlier.url.as_ref().and_then(|url| url.parse().ok());
    wanted.sources.contains(&earlier.source.as_str())
        && origin.is_some_and(|origin| wanted.allow.admits(&origin))
        && earlier.obstruction.is_none()
        && earlier.derived.is_none()
        && earlier.warnings.iter().all(|warning| warning.code != "agent_typed")
}

fn copy(tx: &Tx, row: CaptureRow) -> Result<NewCapture, Refusal> {
    let CaptureRow { id, mut provenance, .. } = row;
    // Optional parts were not asked for, and what was derived from them is not copied.
    let mut files = tx.files(&id)?;
    let usual = [TEXT_ARTIFACT, PAGE_ARTIFACT, SCREENSHOT_ARTIFACT];
    files.retain(|File { artifact, .. }| {
        usual.contains(&artifact.name.as_str()) || artifact.name.starts_with("response.")
    });
    provenance.tls = None;

    let page = tx.annotated(&id, stored_text(tx, &id)?.unwrap_or_default())?;
    let obtained = provenance.obtained.get_or_insert_with(|| Obtained {
        basis: "earlier_capture".to_owned(),
        statement: "A copy of the signer's own earlier capture. The site was not asked again."
            .to_owned(),
        ..Obtained::default()
    });
    obtained.reused_at = Some(clock::rfc3339());
    Ok(NewCapture { provenance, page, files, resources: tx.resources(&id)? })
}

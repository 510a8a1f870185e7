//! Every workspace's runs, for the person.

use base64::prelude::*;
use waybill_engine::config::Config;
use waybill_engine::evidence;
use waybill_engine::evidence::Exported;
use waybill_ledger::{Ledger, Run, Tx};
use waybill_shared::id::{CaptureId, RunId};
use waybill_shared::person::{CaptureView, RunDetail, RunSummary, Saved};
use waybill_shared::record::Disclosure;
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::home;
use waybill_system::home::{Draft, Home};

/// How many runs or lines of the log the library gets at a time.
pub(super) const PAGE: u32 = 50;
/// A screenful, and one to tell that there are more.
pub(super) const HITS: u32 = 11;
const SCREENSHOT: &str = "screenshot.png";

/// Newest first.
pub fn summaries(tx: &Tx, skip: u32, limit: u32) -> Result<Vec<RunSummary>, Refusal> {
    tx.runs(skip, limit)?.into_iter().map(|run| summary(tx, run)).collect()
}

pub(super) fn detail(tx: &Tx, id: &RunId) -> Result<RunDetail, Refusal> {
    let mut captures = Vec::new();
    for capture in tx.captures(id)? {
        let has_screenshot =
            tx.artifacts(&capture.id)?.iter().any(|artifact| artifact.name == SCREENSHOT);
        captures.push(CaptureView {
            id: capture.id,
            provenance: capture.provenance,
            has_screenshot,
        });
    }
    let claims = tx.claims(id)?.into_iter().map(|row| row.claim).collect();
    Ok(RunDetail { summary: summary(tx, evidence::find_run(tx, id)?)?, captures, claims })
}

pub(super) fn screenshot(tx: &Tx, capture: &CaptureId) -> Result<String, Refusal> {
    let missing = || {
        Refusal::new(Code::NotFound, format!("{capture} has no screenshot"), "Reload the library.")
    };
    Ok(BASE64_STANDARD.encode(tx.file(capture, SCREENSHOT)?.ok_or_else(missing)?.content))
}

/// Writes a run's bundle where downloads go.
pub(super) fn save(
    home: &Home,
    ledger: &Ledger,
    run: &RunId,
    disclosure: Disclosure,
) -> Result<Saved, Refusal> {
    let usual = [dirs::download_dir(), dirs::home_dir().map(|own| own.join("Downloads"))];
    let folder = usual
        .into_iter()
        .flatten()
        .find(|folder| folder.is_dir())
        .unwrap_or_else(|| home.path().join("saved"));
    let path = folder.join(format!("waybill-{run}-{disclosure}.zip"));
    let draft = std::fs::create_dir_all(folder).and_then(|()| Draft::new(&path));
    let draft = draft.map_err(|error| home::failed("write", &path, &error))?;
    let tsa = Config::load(home)?.time.tsa;
    let Exported { written, secrets, .. } =
        evidence::export(home, ledger, run, false, Some(disclosure), tsa.as_ref(), draft)?;
    Ok(Saved { path: written.path.to_string_lossy().into_owned(), bytes: written.bytes, secrets })
}

fn summary(tx: &Tx, run: Run) -> Result<RunSummary, Refusal> {
    let first = tx.first_capture(&run.id)?.map(|capture| capture.provenance);
    let (url, title) = first.map(|first| (first.url, first.title)).unwrap_or_default();
    let Run { id, workspace, created_at, captures, claims, personal, sealed, .. } = run;
    let root = sealed.map(|sealed| sealed.seal.root);
    Ok(RunSummary { run: id, created_at, workspace, captures, claims, root, personal, url, title })
}

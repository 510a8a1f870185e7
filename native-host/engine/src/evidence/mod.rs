//! What can be done with a run, whoever asks: add captures, make claims, seal, join, delete.

pub mod bundle;
mod cite;
pub mod claim;
mod delete;
pub mod disclosed;
mod export;
mod join;
pub mod plan;
pub mod register;
pub mod reuse;
pub mod rules;
pub mod seal;
pub mod seal_log;
pub mod secrets;
pub mod support;
pub mod texts;
pub mod timestamp;
mod views;
mod wacz;

use std::path::PathBuf;

use waybill_ledger::{CaptureRow, Ledger, Run, Tx};
use waybill_shared::capture::NewCapture;
use waybill_shared::id::{CaptureId, RequestId, RunId};
use waybill_shared::parts::MAX_FRAMES;
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::home::Home;

pub use self::delete::{delete, finish_abandoned, remove_capture};
pub use self::export::{Export, Exported};
pub use self::join::{Rescued, join, rescue};
pub(crate) use self::join::{copy_capture, likeness};

// With these, only an unusual run's bundle passes the limits of `verify`.
const MAX_CAPTURES: u32 = 10_000;
const MAX_CAPTURE_BYTES: i64 = 8 << 30;
const MAX_RESOURCES: u32 = 100_000;
const MAX_CLAIM_BYTES: i64 = 32 << 20;

/// Long work says through this what it does next, and ends if it is refused.
pub type Pace<'a> = &'a dyn Fn(&str) -> Result<(), Refusal>;

pub(crate) fn add_capture(
    tx: &Tx,
    run: &Run,
    capture: &NewCapture,
    is_private: bool,
) -> Result<CaptureId, Refusal> {
    ensure_open(run)?;
    if run.captures >= MAX_CAPTURES
        || run.capture_bytes >= MAX_CAPTURE_BYTES
        || run.resources >= MAX_RESOURCES
    {
        return Err(full(run, "10,000 captures, 100,000 resources or 8 GiB"));
    }
    Ok(tx.add_capture(run, capture, is_private)?)
}

/// Whether a capture, with all that may be derived from it, still fits.
pub fn has_room(run: &Run) -> bool {
    run.captures + 2 * (MAX_FRAMES as u32) < MAX_CAPTURES
        && run.capture_bytes < MAX_CAPTURE_BYTES / 100 * 95
        && run.resources < MAX_RESOURCES / 100 * 95
}

fn ensure_room_for_claims(run: &Run) -> Result<(), Refusal> {
    if run.claim_bytes < MAX_CLAIM_BYTES { Ok(()) } else { Err(full(run, "32 MiB of claims")) }
}

pub fn ensure_open(run: &Run) -> Result<(), Refusal> {
    if run.sealed.is_none() {
        return Ok(());
    }
    let hint = "A sealed run cannot change. Capture the page again, which starts a new run.";
    Err(Refusal::new(Code::RunSealed, format!("{} is sealed", run.id), hint))
}

/// Any workspace's run, for the person.
pub fn find_run(tx: &Tx, id: &RunId) -> Result<Run, Refusal> {
    let missing = || {
        Refusal::new(Code::NotFound, format!("there is no run {id}"), "`waybill runs` lists them.")
    };
    tx.run(id)?.ok_or_else(missing)
}

/// A capture that another row or a result names, and that must therefore be there.
pub(crate) fn stored_capture(tx: &Tx, id: &CaptureId) -> Result<CaptureRow, Refusal> {
    tx.capture(id)?.ok_or_else(|| damaged(id))
}

/// One short read of a run. Long work takes many, since a view keeps deleted rows on disk.
pub(crate) fn read_run<T>(
    ledger: &Ledger,
    id: &RunId,
    work: impl FnOnce(&Tx) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    ledger.read(|tx| find_run(tx, id).and_then(|_| work(tx)))
}

/// Where `seal`, or the export of one grant, leaves a run's bundle.
pub fn bundle_path(home: &Home, run: &RunId, grant: Option<&RequestId>) -> PathBuf {
    home.bundles()
        .join(grant.map_or_else(|| format!("{run}.zip"), |grant| format!("{run}.{grant}.zip")))
}

/// The refusal for stored evidence that no longer matches its own hashes.
pub fn damaged(what: impl std::fmt::Display) -> Refusal {
    let hint = "The ledger was changed outside Waybill. Restore it from a backup, or capture the page again.";
    Refusal::new(Code::StorageFailed, format!("{what} is damaged in the ledger"), hint)
}

fn full(run: &Run, limit: &str) -> Refusal {
    Refusal::new(
        Code::TooLarge,
        format!("{} has reached its limit of {limit}", run.id),
        "Seal it, and go on in a new run.",
    )
}

//! The person's own captures and files.

use std::path::PathBuf;

use waybill_engine::evidence::{Export, Exported};
use waybill_engine::{Caller, Control, Person, Spot};
use waybill_shared::catalogue::NEW;
use waybill_shared::catalogue::capture::{Capture, Captured};
use waybill_shared::id::RunId;
use waybill_shared::person::{Cited, Saved};
use waybill_shared::record::Extent;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::{Surface, Workspace};
use waybill_system::home::{self, Draft};

use super::Host;
use crate::verifier_page;

impl Host {
    /// Captures a tab, and claims the quote if there is one. If that is refused, nothing is kept.
    pub(super) fn cite(
        &self,
        person: &Person,
        spot: Spot,
        quote: Option<&str>,
        statement: Option<&str>,
    ) -> Result<Cited, Refusal> {
        let caller =
            Caller { spot: Some(spot), ..self.resident(Surface::Popup, Workspace::person()) };
        let next = person.ledger.read(|tx| Ok(tx.next_run()?))?;
        let input =
            Capture { run: next.clone().or_else(|| NEW.parse().ok()), ..Capture::default() };
        let Captured { run, capture, excerpt, .. } =
            self.engine.run(&caller, input, &Control::default())?;
        let mut cited =
            Cited { run, capture, claim: None, warnings: excerpt.warnings.unwrap_or_default() };
        match quote.map(|quote| person.cite(&cited.capture, quote, None, statement)).transpose() {
            Ok(None) => {}
            Ok(Some(Cited { claim, warnings, .. })) => {
                cited.claim = claim;
                cited.warnings.extend(warnings);
            }
            Err(refusal) => {
                if next.is_some() {
                    person.remove_capture(&cited.capture)
                } else {
                    person.delete(&cited.run)
                }?;
                return Err(refusal);
            }
        }
        person.capture_into(Some(&cited.run)).map(|()| cited)
    }
}

/// Writes a run's bundle or web archive. `shown` is how many captures and claims the person saw.
pub(super) fn save(
    person: &Person,
    run: &RunId,
    extent: Extent,
    as_archive: bool,
    shown: Option<(usize, usize)>,
) -> Result<Saved, Refusal> {
    let detail = person.run(run)?;
    let refuse = |message, hint| Err(Refusal::new(Code::InvalidInput, message, hint));
    if shown.is_some_and(|shown| shown != (detail.captures.len(), detail.claims.len())) {
        return refuse(
            "the run has grown since it was shown, so nothing was saved",
            "Look it over, and save again.",
        );
    }
    if extent != Extent::Full && !detail.has_something_to_say() {
        return refuse(
            "nothing is cited, so the bundle would be empty",
            "Cite something first, or include whole pages.",
        );
    }
    let disclosure = extent.disclosure();
    let name = if as_archive {
        format!("waybill-{run}.wacz")
    } else {
        format!("waybill-{run}-{disclosure}.zip")
    };
    let export = Export {
        disclose: Some(disclosure),
        omits_withdrawn: extent == Extent::Standing,
        as_archive,
        ..Export::default()
    };
    let Exported { written, secrets, timestamp, .. } =
        person.save(run, export, download(person, &name, b"")?)?;
    Ok(Saved {
        path: written.path.to_string_lossy().into_owned(),
        bytes: written.bytes,
        secrets,
        timestamp,
    })
}

pub(super) fn save_verifier(person: &Person) -> Result<PathBuf, Refusal> {
    let draft = download(person, "waybill-verifier.html", verifier_page::html().as_bytes())?;
    let path = draft.path().to_owned();
    draft.replace().map_err(|error| home::failed("write", &path, &error)).map(|()| path)
}

/// A file where downloads go.
fn download(person: &Person, name: &str, content: &[u8]) -> Result<Draft, Refusal> {
    let usual = [dirs::download_dir(), dirs::home_dir().map(|own| own.join("Downloads"))];
    let folder = usual
        .into_iter()
        .flatten()
        .find(|folder| folder.is_dir())
        .unwrap_or_else(|| person.home.path().join("saved"));
    let path = folder.join(name);
    std::fs::create_dir_all(folder)
        .and_then(|()| Draft::with_bytes(&path, content))
        .map_err(|error| home::failed("write", &path, &error))
}

//! The person's own work on a run: naming it, citing its captures, and correcting it.

use serde_json::json;
use waybill_ledger::{CaptureRow, Run, Tx};
use waybill_models::Models;
use waybill_models::support::Judge;
use waybill_shared::catalogue::evidence::{Claim, Quote};
use waybill_shared::id::{CaptureId, ClaimId, RunId};
use waybill_shared::person::{CaptureText, Cited};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::Workspace;
use waybill_shared::text::{MarkKind, lines_around, printable, single_spaced};

use super::Person;
use super::library::summary;
use crate::config::Config;
use crate::evidence::support::Quoted;
use crate::evidence::texts::{Texts, stored_text};
use crate::evidence::{self, claim, find_run};

const MAX_NAME: usize = 200;
/// Bytes of a text that the library shows on each side of a place.
const REACH: usize = 100_000;

impl Person {
    /// A blank name takes the run's away.
    pub fn name_run(&self, run: &RunId, name: &str) -> Result<(), Refusal> {
        let name = single_spaced(&printable(name));
        if name.chars().count() > MAX_NAME {
            return Err(Refusal::new(
                Code::InvalidInput,
                format!("a run's name has at most {MAX_NAME} characters"),
                "Make it shorter.",
            ));
        }
        self.act("name_run", &json!({ "run": run }), |tx| {
            Ok(tx.name_run(
                &find_run(tx, run)?.id,
                Some(name.as_str()).filter(|name| !name.is_empty()),
            )?)
        })
    }

    /// Has the next capture by hand join this run, or with none, start one.
    pub fn capture_into(&self, run: Option<&RunId>) -> Result<(), Refusal> {
        self.ledger.write(|tx| {
            if let Some(run) = run.map(|run| find_run(tx, run)).transpose()? {
                evidence::ensure_open(&run)?;
                if run.workspace != Workspace::person() {
                    let message =
                        "that run is an agent's, which could read what you capture into it";
                    return Err(Refusal::new(
                        Code::AccessDenied,
                        message,
                        "Join it with one of your own runs.",
                    ));
                }
            }
            Ok(tx.set_next_run(run)?)
        })
    }

    /// The part of a capture's text that is around the offset `at`.
    pub fn text(&self, id: &CaptureId, at: usize) -> Result<CaptureText, Refusal> {
        self.ledger.read(|tx| {
            let (CaptureRow { provenance, .. }, run) = find_capture(tx, id)?;
            let whole = stored_text(tx, id)?.unwrap_or_default();
            let at = whole.floor_char_boundary(at);
            let shown = lines_around(&whole, at..at, REACH);
            let struck = tx
                .marks(id)?
                .into_iter()
                .filter(|mark| mark.kind == MarkKind::Struck && mark.touches(&shown));
            Ok(CaptureText {
                capture: id.clone(),
                takes_claims: takes_claims(&run),
                run: summary(tx, run)?,
                provenance,
                struck: struck.map(|mark| mark.start..mark.end).collect(),
                start: shown.start,
                length: whole.len(),
                text: whole[shown].to_owned(),
            })
        })
    }

    /// Claims what the person has selected: at the offset `at`, or else where the capture noted it.
    /// It passes the same gate as an agent's quote, once it is widened to whole words.
    pub fn cite(
        &self,
        id: &CaptureId,
        selected: &str,
        at: Option<usize>,
        statement: Option<&str>,
    ) -> Result<Cited, Refusal> {
        self.announce("cite", &json!({ "capture": id }), || {
            let (texts, settings) = (Texts::default(), Config::load(&self.home)?.models);
            let (capture, run, (mut claim, quoted)) = self.ledger.read(|tx| {
                let (capture, run) = find_capture(tx, id)?;
                let (words, at) = texts.get(tx, id)?.as_whole_words(selected, at);
                let statement = statement
                    .map(str::trim)
                    .filter(|text| !text.is_empty())
                    .unwrap_or(&words)
                    .to_owned();
                let claim = Claim {
                    statement,
                    evidence: vec![Quote { at, ..Quote::of(id.clone(), &words) }],
                    kind: None,
                };
                claim::check_shape(&claim)?;
                let mut claim =
                    claim::ground(tx, &texts, claim, true, None).map_err(about_the_selection)?;
                if takes_claims(&run) {
                    claim.lens = evidence::rules::check(tx, &texts, &run.id, &claim)?;
                }
                let quoted = Quoted::of(tx, &texts, &claim)?;
                Ok((capture, run, (claim, quoted)))
            })?;
            claim.support = Some(quoted.support(&Judge::new(Models::shared(), &settings), &claim));
            let (run, capture) =
                if takes_claims(&run) { (run.id, capture.id) } else { self.bring(capture)? };
            claim.evidence[0].capture = capture.clone();
            self.ledger.write(|tx| claim::add(tx, &find_run(tx, &run)?, &claim))?;
            Ok(Cited { run, capture, claim: Some(claim.id), warnings: claim.warnings })
        })
    }

    pub fn withdraw(&self, id: &ClaimId) -> Result<(), Refusal> {
        self.act("withdraw", &json!({ "claim": id }), |tx| {
            let row = tx.claim(id)?.ok_or_else(|| missing("claim", id))?;
            claim::withdraw(tx, &find_run(tx, &row.run)?, row.claim)
        })
    }

    /// With what was derived from it, and the withdrawn claims that quote it.
    pub fn remove_capture(&self, id: &CaptureId) -> Result<(), Refusal> {
        self.announce("remove_capture", &json!({ "capture": id }), || {
            let run = self.ledger.read(|tx| find_capture(tx, id))?.1;
            evidence::remove_capture(&self.home, &self.ledger, &run.id, id)
        })
    }

    /// The capture's copy in the run for the person's next capture, made if there is none.
    fn bring(&self, mut capture: CaptureRow) -> Result<(RunId, CaptureId), Refusal> {
        if let Some(derived) = &mut capture.provenance.derived {
            derived.capture =
                self.bring(self.ledger.read(|tx| find_capture(tx, &derived.capture))?.0)?.1;
        }
        let run = self.ledger.write(|tx| {
            let run = tx
                .next_run()?
                .map_or_else(|| tx.new_run(&Workspace::person()).map(|run| run.id), Ok)?;
            Ok(tx.set_next_run(Some(&run)).map(|()| run)?)
        })?;
        let earlier = self.ledger.read(|tx| {
            let own = evidence::likeness(tx, &capture)?;
            Ok(tx
                .captures(&run)?
                .into_iter()
                .find(|other| evidence::likeness(tx, other).is_ok_and(|its| its == own)))
        })?;
        let copy = earlier.map_or_else(
            || evidence::copy_capture(&self.ledger, capture, &|tx| find_run(tx, &run)),
            |copy| Ok(copy.id),
        )?;
        Ok((run, copy))
    }
}

/// A page could read the person's note in a run of its own.
fn takes_claims(run: &Run) -> bool {
    run.sealed.is_none() && !run.workspace.as_str().contains("://")
}

fn find_capture(tx: &Tx, id: &CaptureId) -> Result<(CaptureRow, Run), Refusal> {
    let capture = tx.capture(id)?.ok_or_else(|| missing("capture", id))?;
    let run = tx.run(&capture.run)?.ok_or_else(|| missing("capture", id))?;
    Ok((capture, run))
}

fn missing(kind: &str, id: &impl std::fmt::Display) -> Refusal {
    Refusal::new(
        Code::NotFound,
        format!("there is no {kind} {id}"),
        "It may have been removed. Open its run again.",
    )
}

/// The gate's refusals are worded for an agent.
fn about_the_selection(refusal: Refusal) -> Refusal {
    let (message, hint) = match refusal.code {
        Code::QuoteNotFound => (
            "those words are not in the text that Waybill read",
            "Nothing was cited. Choose fewer words, within one paragraph.",
        ),
        Code::QuoteHidden => (
            "the page hides some of those words from a reader",
            "Nothing was cited. Choose only what is on view.",
        ),
        Code::Obstructed => (
            "this page is a sign-in, a paywall or an error, which cannot be cited",
            "Nothing was cited. Open the page itself.",
        ),
        _ => return Refusal { message: refusal.message.replace("evidence[0]: ", ""), ..refusal },
    };
    Refusal { message: message.to_owned(), hint: hint.to_owned(), ..refusal }
}

//! `waybill_capture` and `waybill_register`.

use waybill_capture::parts::{obstruction, ocr};
use waybill_ledger::Tx;
use waybill_shared::capture::NewCapture;
use waybill_shared::catalogue::capture::{
    Capture, Captured, Excerpt, Identity, Obstruction, Ocr, PageCapture, PageCaptured, Register,
    Reused, Source, Words,
};
use waybill_shared::gate::Index;
use waybill_shared::id::{CaptureId, RunId};
use waybill_shared::record::{Provenance, TEXT_ARTIFACT};
use waybill_shared::refusal::{Code, Refusal};

use super::matching::{self, Matching};
use super::obtain::{is_plain, obtain};
use crate::call::intake::{self, Stored, Taken};
use crate::call::{Call, Work};
use crate::evidence;
use crate::evidence::damaged;
use crate::paging::{Cursor, Subject, abridge, fill};
use crate::session::admit::Cost;
use crate::session::scope;

impl Work for Capture {
    fn cost(&self) -> Cost {
        if self.url.is_some() { Cost::Navigation } else { Cost::Call }
    }

    fn run(self, call: &Call) -> Result<Captured, Refusal> {
        let find = self.find.as_deref().map(matching::Words::of).transpose()?;
        let stored = match &self.ocr {
            Some(ocr @ Ocr { capture: Some(id), .. }) if is_plain(&self) => {
                recognize(call, &self, ocr, id)?
            }
            _ => store(call, obtain(call, &self)?, self.run.as_ref())?,
        };
        report(stored, find)
    }
}

impl Work for PageCapture {
    fn run(self, call: &Call) -> Result<PageCaptured, Refusal> {
        let Stored { run, id, capture, .. } =
            store(call, obtain(call, &Capture::default())?, None)?;
        let captured = PageCaptured { run, capture: id.clone(), excerpt: Excerpt::default() };
        fill(
            captured,
            |captured| &mut captured.excerpt,
            &capture.page.text,
            Cursor(Subject::Text(id), 0),
        )
    }
}

impl Work for Register {
    const ONE_COMMIT: bool = true;

    fn run(self, call: &Call) -> Result<Captured, Refusal> {
        let run = self.run.clone();
        report(store(call, evidence::register::capture_of(self)?.into(), run.as_ref())?, None)
    }
}

fn store(call: &Call, taken: Taken, run: Option<&RunId>) -> Result<Stored, Refusal> {
    intake::store(call, taken, |tx| scope::extend(tx, &call.session, run), |_, _| Ok(()))
}

/// Reads the words in the pictures of an earlier capture. No browser is needed.
fn recognize(call: &Call, input: &Capture, asked: &Ocr, id: &CaptureId) -> Result<Stored, Refusal> {
    let invalid = |message: String, hint| Refusal::new(Code::InvalidInput, message, hint);
    if input.url.is_some() || input.parts.is_some() || input.run.is_some() {
        let message = "ocr.capture reads an earlier capture, into its own run".to_owned();
        return Err(invalid(message, "Leave out url, parts and run."));
    }
    let (source, picture, has_text) = call.read(|tx| {
        let (source, run) = scope::capture(tx, &call.session, id)?;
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
    call.step("Reading the picture")?;
    let mut provenance = source.provenance;
    let offshoot = ocr::Reader::find(asked.language.as_deref())?.read(&picture, &provenance)?;
    // A capture without text was judged by its status alone.
    if !has_text && provenance.obstruction.is_none() && provenance.source != Provenance::AGENT {
        obstruction::mark(&mut provenance, Some(&offshoot.page.text));
    }
    let (taken, run) = (offshoot.into_capture(source.id, &provenance).into(), |tx: &Tx| {
        Ok(scope::capture(tx, &call.session, id)?.1)
    });
    intake::store(call, taken, run, |_, _| Ok(()))
}

fn report(
    Stored { run, id, capture, derived }: Stored,
    find: Option<matching::Words>,
) -> Result<Captured, Refusal> {
    let NewCapture { provenance, page, files, .. } = capture;
    let age = waybill_verifier::time::age_seconds(&provenance);
    let Provenance {
        source,
        captured_at,
        url,
        http_status,
        tls,
        timings,
        obtained,
        title,
        warnings,
        ..
    } = provenance;
    let consent = warnings.iter().rfind(|warning| warning.code.starts_with("consent_"));
    let consent = consent.map(|consent| Obstruction {
        kind: "consent".to_owned(),
        dismissed: Some(consent.code == "consent_dismissed"),
    });
    let source = provenance.derived.is_none().then(|| Source {
        http_status,
        source,
        archived_at: obtained.as_ref().and_then(|obtained| obtained.archived_at.clone()),
        basis: obtained.map(|obtained| obtained.basis),
        reused: age.map(|age_seconds| Reused { captured_at, age_seconds }),
        obstruction: provenance
            .obstruction
            .map(|kind| Obstruction { kind, dismissed: None })
            .or(consent),
        derived,
        timings,
    });
    let identity =
        source.is_some().then(|| Identity { url: url.map(|url| abridge(&url, 4000)), title, tls });
    let (subject, matches, hint, text) = match find {
        Some(words) => {
            let Matching { text, count, hint } = Matching::of(&Index::new(page), words);
            (Subject::Passages(id.clone(), words.0.to_owned()), Some(count), hint, text)
        }
        None => (Subject::Text(id.clone()), None, None, page.text),
    };
    let captured = Captured {
        run,
        capture: id,
        matches,
        hint,
        status: if warnings.is_empty() { "ok" } else { "ok_with_warnings" },
        artifacts: files.into_iter().map(|file| file.artifact).collect(),
        source,
        excerpt: Excerpt {
            warnings: Some(warnings),
            untrusted: Words { page: identity, ..Words::default() },
            next: None,
        },
    };
    fill(captured, |captured| &mut captured.excerpt, &text, Cursor(subject, 0))
}

//! Every workspace's runs, for the person.

use std::ops::Range;
use std::path::Path;

use base64::prelude::*;
use serde_json::json;
use waybill_ledger::{Run, Tx};
use waybill_shared::id::{CaptureId, RunId};
use waybill_shared::person::{
    BundlePreview, CaptureView, Copies, Destinations, Hit, PublicKey, RunDetail, RunSummary,
};
use waybill_shared::record::{Extent, SCREENSHOT_ARTIFACT as SCREENSHOT, TEXT_ARTIFACT};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::Workspace;
use waybill_system::home::Draft;
use waybill_system::keys::SigningKey;

use super::Person;
use crate::config::Config;
use crate::consent::review;
use crate::evidence::texts::stored_text;
use crate::evidence::{self, Export, Exported};

/// How many runs the popup offers for a capture.
const DESTINATIONS: u32 = 20;

impl Person {
    /// Newest first.
    pub fn runs(&self, skip: u32, limit: u32) -> Result<Vec<RunSummary>, Refusal> {
        self.ledger
            .read(|tx| tx.runs(skip, limit)?.into_iter().map(|run| summary(tx, run)).collect())
    }

    pub fn run(&self, id: &RunId) -> Result<RunDetail, Refusal> {
        self.ledger.read(|tx| {
            let mut captures = Vec::new();
            for capture in tx.captures(id)? {
                let artifacts = tx.artifacts(&capture.id)?;
                let has = |name| {
                    artifacts.iter().any(|artifact| artifact.name == name && artifact.bytes > 0)
                };
                captures.push(CaptureView {
                    id: capture.id,
                    provenance: capture.provenance,
                    has_screenshot: has(SCREENSHOT),
                    has_text: has(TEXT_ARTIFACT),
                });
            }
            let claims = tx.claims(id)?.into_iter().map(|row| row.claim).collect();
            let summary = summary(tx, evidence::find_run(tx, id)?)?;
            Ok(RunDetail {
                summary,
                captures,
                claims,
                answer: tx.answer(id)?,
                is_next: tx.next_run()?.as_ref() == Some(id),
            })
        })
    }

    pub fn destinations(&self) -> Result<Destinations, Refusal> {
        self.ledger.read(|tx| {
            let runs = tx
                .open_runs(&Workspace::person(), DESTINATIONS)?
                .into_iter()
                .map(|run| summary(tx, run));
            Ok(Destinations { runs: runs.collect::<Result<_, _>>()?, next: tx.next_run()? })
        })
    }

    pub fn copies(&self, id: &RunId) -> Result<Copies, Refusal> {
        self.ledger.read(|tx| {
            let runs = tx
                .runs_sharing(id)?
                .into_iter()
                .map(|other| summary(tx, evidence::find_run(tx, &other)?));
            let files = tx.saves(id)?.into_iter().filter(|path| Path::new(path).exists());
            Ok(Copies { runs: runs.collect::<Result<_, _>>()?, files: files.collect() })
        })
    }

    /// Where in its capture's text a hit's passage is.
    pub fn place_of(&self, hit: &Hit) -> Result<Range<usize>, Refusal> {
        self.ledger.read(|tx| {
            let claim = hit.claim.as_ref().map(|claim| tx.claim(&claim.id)).transpose()?.flatten();
            let mut passages = claim
                .iter()
                .flat_map(|row| &row.claim.evidence)
                .filter(|quote| quote.capture == hit.capture)
                .flat_map(|quote| &quote.passages);
            if let Some(passage) = passages.find(|passage| hit.passage.contains(&passage.text)) {
                return Ok(passage.range());
            }
            let start = stored_text(tx, &hit.capture)?.and_then(|text| text.find(&hit.passage));
            Ok(start.map_or(0..0, |start| start..start + hit.passage.len()))
        })
    }

    pub fn public_key(&self) -> Result<PublicKey, Refusal> {
        let signer = SigningKey::load(&self.home)?.signer();
        Ok(PublicKey { line: signer.to_string(), fingerprint: signer.fingerprint() })
    }

    /// What a bundle of the run would hold if it were saved now. An open run stays open.
    pub fn preview(&self, run: &RunId, extent: Extent) -> Result<BundlePreview, Refusal> {
        review::preview(&self.ledger, &self.home, run, extent, &|_| Ok(()))
    }

    /// In base64.
    pub fn screenshot(&self, capture: &CaptureId) -> Result<String, Refusal> {
        let missing = || {
            Refusal::new(
                Code::NotFound,
                format!("{capture} has no screenshot"),
                "Reload the library.",
            )
        };
        let file = self.ledger.read(|tx| tx.file(capture, SCREENSHOT)?.ok_or_else(missing))?;
        Ok(BASE64_STANDARD.encode(file.content))
    }

    /// Seals a run if need be, and writes it. The authority is by default that of `config.toml`.
    pub fn save(&self, run: &RunId, mut export: Export, draft: Draft) -> Result<Exported, Refusal> {
        export.tsa = export.tsa.or(Config::load(&self.home)?.time.tsa);
        self.announce("save", &json!({ "run": run, "disclosure": export.disclose }), || {
            export.write(&self.home, &self.ledger, run, draft)
        })
    }

    pub fn delete(&self, run: &RunId) -> Result<(), Refusal> {
        self.announce("delete", &json!({ "run": run }), || {
            evidence::delete(&self.home, &self.ledger, std::slice::from_ref(run))
        })
    }

    /// Copies runs into a new one.
    pub fn join(&self, runs: &[RunId]) -> Result<RunId, Refusal> {
        self.announce("join", &json!({ "runs": runs }), || {
            evidence::join(&self.home, &self.ledger, runs)
        })
    }
}

pub(super) fn summary(tx: &Tx, run: Run) -> Result<RunSummary, Refusal> {
    let first = tx.first_capture(&run.id)?.map(|capture| capture.provenance);
    let (url, title) = first.map(|first| (first.url, first.title)).unwrap_or_default();
    let title = tx.answer(&run.id)?.map_or(title, |answer| answer.title().to_owned());
    let Run { id, workspace, created_at, captures, claims, personal, sealed, name, .. } = run;
    let root = sealed.map(|sealed| sealed.seal.root);
    Ok(RunSummary {
        run: id,
        created_at,
        workspace,
        captures,
        claims,
        root,
        personal,
        url,
        title,
        name,
    })
}

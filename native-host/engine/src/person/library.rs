//! Every workspace's runs, for the person.

use base64::prelude::*;
use serde_json::json;
use waybill_ledger::{Run, Tx};
use waybill_shared::id::{CaptureId, RunId};
use waybill_shared::net::WebUrl;
use waybill_shared::person::{BundlePreview, CaptureView, RunDetail, RunSummary};
use waybill_shared::record::Disclosure;
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::home::Draft;

use super::Person;
use crate::config::Config;
use crate::consent::review;
use crate::evidence::{self, Exported};

const SCREENSHOT: &str = "screenshot.png";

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
                let has_screenshot =
                    tx.artifacts(&capture.id)?.iter().any(|artifact| artifact.name == SCREENSHOT);
                captures.push(CaptureView {
                    id: capture.id,
                    provenance: capture.provenance,
                    has_screenshot,
                });
            }
            let claims = tx.claims(id)?.into_iter().map(|row| row.claim).collect();
            let summary = summary(tx, evidence::find_run(tx, id)?)?;
            Ok(RunDetail { summary, captures, claims, answer: tx.answer(id)? })
        })
    }

    /// What a bundle of the run would hold if it were saved now. An open run stays open.
    pub fn preview(&self, run: &RunId, disclosure: Disclosure) -> Result<BundlePreview, Refusal> {
        review::preview(&self.ledger, &self.home, run, disclosure, &|_| Ok(()))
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

    /// Seals a run if need be, and writes its bundle. A private run shows by default only its cited
    /// sentences, and the authority is by default that of `config.toml`.
    pub fn save(
        &self,
        run: &RunId,
        strict: bool,
        disclose: Option<Disclosure>,
        tsa: Option<WebUrl>,
        draft: Draft,
    ) -> Result<Exported, Refusal> {
        let Self { home, ledger, .. } = self;
        let tsa = tsa.or(Config::load(home)?.time.tsa);
        self.announce("save", &json!({ "run": run, "disclosure": disclose }), || {
            evidence::export(home, ledger, run, strict, disclose, tsa.as_ref(), draft)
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

fn summary(tx: &Tx, run: Run) -> Result<RunSummary, Refusal> {
    let first = tx.first_capture(&run.id)?.map(|capture| capture.provenance);
    let (url, title) = first.map(|first| (first.url, first.title)).unwrap_or_default();
    let title = tx.answer(&run.id)?.map_or(title, |answer| answer.title().to_owned());
    let Run { id, workspace, created_at, captures, claims, personal, sealed, .. } = run;
    let root = sealed.map(|sealed| sealed.seal.root);
    Ok(RunSummary { run: id, created_at, workspace, captures, claims, root, personal, url, title })
}

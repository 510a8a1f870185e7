//! The flags of `waybill capture` that choose how pages are got, and what the run is for.

use std::path::Path;

use serde_json::json;
use waybill_engine::Person;
use waybill_engine::evidence::plan;
use waybill_engine::lens::Lens;
use waybill_shared::catalogue::capture::{Capture, Source, Via};
use waybill_shared::id::RunId;
use waybill_shared::refusal::Refusal;
use waybill_shared::session::Workspace;

use super::named;
use super::terminal::note;

#[derive(clap::Args)]
pub struct SourceFlags {
    /// How to get each page: `fetch` uses no browser, `auto` tries that first, `api` adds the credential from config.toml
    #[arg(long, value_name = "WAY", value_parser = named::<Via>(&["browser", "fetch", "auto", "api"]))]
    via: Option<Via>,
    /// Take this workspace's own capture of a page, if it is at most an hour old
    #[arg(long)]
    reuse: bool,
    /// If a public page is down, take the Wayback Machine's latest copy
    #[arg(long)]
    wayback: bool,
}

#[derive(clap::Args)]
pub struct PlanFlags {
    /// What the run is for
    #[arg(long, value_name = "TEXT")]
    intent: Option<String>,
    /// A criterion of its success
    #[arg(long = "criterion", value_name = "TEXT")]
    criteria: Vec<String>,
    /// Hold every claim to market_scan, product_planning, or a lens of your own
    #[arg(long, value_name = "NAME|FILE.toml")]
    lens: Option<String>,
    /// Make one claim, which all the quotes ground [default: each quote is its own claim]
    #[arg(long, value_name = "STATEMENT", requires = "quotes")]
    claim: Option<String>,
    /// The claims' type, like market_figure
    #[arg(long = "type", value_name = "TYPE", requires = "quotes")]
    pub kind: Option<String>,
}

impl SourceFlags {
    /// Adds what was given to the input of `waybill_capture`.
    pub fn added_to(&self, input: Capture) -> Capture {
        Capture {
            via: self.via,
            reuse: self.reuse.then_some(true),
            wayback: self.wayback.then_some(true),
            ..input
        }
    }

    pub fn note_way(&self, Source { source, reused, .. }: &Source) {
        if let Some(reused) = reused {
            note(format_args!("  reused a capture that is {} s old", reused.age_seconds));
        } else if self.via.is_some() {
            note(format_args!("  source: {source}"));
        }
    }
}

impl PlanFlags {
    /// Each statement to claim, with its quotes.
    pub fn claims<'a>(&'a self, quotes: &'a [String]) -> Vec<(&'a String, &'a [String])> {
        match &self.claim {
            Some(statement) => vec![(statement, quotes)],
            None => quotes.iter().zip(quotes.chunks(1)).collect(),
        }
    }

    /// Starts a run, if there is a plan. Only the person can name a lens by its file.
    pub fn start(&self, person: &Person, workspace: &Workspace) -> Result<Option<RunId>, Refusal> {
        let Self { intent, criteria, lens, .. } = self;
        if intent.is_none() && criteria.is_empty() && lens.is_none() {
            return Ok(None);
        }
        let arguments = json!({ "intent": intent, "lens": lens });
        let load = |lens: &String| {
            if lens.contains(['.', '/', '\\']) {
                Lens::read(Path::new(lens))
            } else {
                Lens::named(&person.home, lens)
            }
        };
        let lens = lens.as_ref().map(load).transpose()?;
        person.act("plan", &arguments, |tx| {
            plan::start(tx, workspace, intent.clone(), criteria.clone(), lens.as_ref()).map(Some)
        })
    }
}

//! One run: its claims and captures, and saving or deleting it.

use std::collections::HashSet;

use maud::{Markup, html};
use waybill_shared::net::WebUrl;
use waybill_shared::person::{CaptureView, RunDetail, RunSummary};
use waybill_shared::record::{ClaimRecord, Provenance};
use waybill_shared::text::printable;

use super::intent::{Change, DELETE_BUTTON, KEEP_BUTTON};
use super::{Controls, Intent, Library, runs};
use crate::pages::view::text::{foreign, moment, quotation, sentence, warnings};
use crate::pages::view::{answer, bundle, notice, secrets};

pub fn section(library: &Library, run: &RunDetail, controls: &Controls) -> Markup {
    let (captures, more) = library.page_of(&run.captures, "Show more captures", controls);
    let statements = run.answer.iter().flat_map(|answer| answer.statements());
    let answered: HashSet<_> = statements.flat_map(|statement| &statement.claim).collect();
    let claims: Vec<_> = run.claims.iter().filter(|claim| !answered.contains(&claim.id)).collect();
    html! {
        section #run {
            p { a href="#runs" { "← All runs" } }
            div.row.heading {
                h2.title.grow.clipped { bdi { (runs::title(&run.summary)) } }
                (runs::state(&run.summary))
            }
            (runs::facts(&run.summary))
            @if let Some(checked) = &run.answer {
                div #verdicts .card {
                    h3 { (checked.tally().headline()) }
                    p.soft { "A verdict is advice, and can be wrong. Open a statement to read its passages." }
                    (answer::marked(checked, &run.claims))
                }
            }
            @if library.visit.is_confirming {
                (confirmation(&run.summary, controls))
            } @else {
                (saving(library, &run.summary, controls))
            }
        }
        section #claims hidden[claims.is_empty() && run.answer.is_some()] {
            h2.label { "Claims" }
            @if run.claims.is_empty() { p.empty { "Nothing has been claimed in this run." } }
            @for one in &claims { (claim(one, &run.captures)) }
        }
        section #captures {
            h2.label { "Captures" }
            @for (index, one) in captures.iter().enumerate() { (capture(library, index + 1, one)) }
            (more)
        }
        dl #identity .soft {
            dt { "Run" } dd { code { (run.summary.run) } }
            @if let Some(root) = run.summary.root { dt { "Root" } dd { code { (root) } } }
        }
    }
}

fn saving(library: &Library, run: &RunSummary, controls: &Controls) -> Markup {
    let whole_pages = library.visit.whole_pages;
    let save = Intent::Change(Change::Save(run.run.clone(), library.visit.disclosure()));
    html! {
        div #saving .card {
            div.row.wrap {
                button.primary aria-disabled=(library.is_busy) data-do=(controls.on(save)) { "Save" }
                label.check.grow {
                    input type="checkbox" checked[whole_pages] data-do=(controls.on(Intent::ToggleWholePages));
                    "Include whole pages"
                }
                button.quiet.danger id=(DELETE_BUTTON) data-do=(controls.on(Intent::Confirm(true))) { "Delete" }
            }
            @if run.root.is_none() { p.soft { "Saving seals the run, so nothing more can be added." } }
            @if whole_pages && run.personal {
                p.warning { "These pages were captured with your logins. Look through them before you pass the file on." }
            }
            div role="status" {
                @if let Some(saved) = &library.visit.saved {
                    p { strong { "Saved" } " (" (saved.bytes.div_ceil(1000)) " kB). Anyone can check it with " code { "waybill verify" } "." }
                    pre #saved { (saved.path) }
                    @if !matches!(library.visit.preview(), Some(Ok(_))) { (secrets::findings(&saved.secrets)) }
                }
            }
            h3.label { "What leaves" }
            @match library.visit.preview() {
                Some(Ok(preview)) => (bundle::contents(preview, !whole_pages)),
                Some(Err(refusal)) => div.warning role="alert" { (notice::refusal(refusal)) },
                None => p.soft { "Reading the run…" },
            }
        }
    }
}

fn confirmation(run: &RunSummary, controls: &Controls) -> Markup {
    let delete = Intent::Change(Change::Delete(run.run.clone()));
    html! {
        div #confirmation .card.bad role="group" aria-labelledby="question" {
            h3 #question { "Delete this run for good?" }
            p { "Its captures and claims cannot be brought back. The log keeps its lines." }
            div.row.wrap {
                button id=(KEEP_BUTTON) data-do=(controls.on(Intent::Confirm(false))) { "Keep it" }
                button.danger data-guard=(run.run) data-do=(controls.on(delete)) { "Delete for good" }
            }
        }
    }
}

fn claim(claim: &ClaimRecord, captures: &[CaptureView]) -> Markup {
    html! {
        article.card.claim.withdrawn[claim.withdrawn_at.is_some()] id=(claim.id) {
            h3.clipped dir="auto" { (printable(&claim.statement)) }
            @if let Some(kind) = &claim.kind { p { (foreign(kind)) } }
            @if let Some(time) = &claim.withdrawn_at { p { span.tag { "Withdrawn" } " " span.soft { (moment(time)) } } }
            @if let Some(support) = &claim.support { p { (answer::tag(support.verdict)) } (answer::reasons(support)) }
            (warnings(&claim.warnings))
            @for evidence in &claim.evidence {
                (quotation(&evidence.quotation()))
                @for (name, fact) in evidence.place.facts() { p.soft.line { (name) ": " bdi { (printable(&fact)) } } }
                @if let Some(index) = captures.iter().position(|one| one.id == evidence.capture) {
                    p.soft.line { "Capture " (index + 1) ": " bdi { (name(&captures[index].provenance)) } }
                }
            }
        }
    }
}

fn capture(library: &Library, number: usize, capture: &CaptureView) -> Markup {
    let source = &capture.provenance;
    let from = match source.source.as_str() {
        Provenance::PERSONAL => "from your browser",
        Provenance::ISOLATED => "from a throw-away browser",
        Provenance::AGENT => "supplied by the agent",
        _ => "fetched without a browser",
    };
    html! {
        article.card.capture id=(capture.id) {
            div.grow {
                p.soft { "Capture " (number) " · " (from) " · " span.nowrap { (moment(&source.captured_at)) } }
                h3.title.clipped { bdi { (name(source)) } }
                @if let Some(Ok(url)) = source.url.as_deref().map(str::parse::<WebUrl>) {
                    p { a.line href=(url.as_str()) target="_blank" rel="noreferrer" { (url.as_str()) } }
                }
                (warnings(&source.warnings))
            }
            @if capture.has_screenshot {
                div.picture {
                    @match library.visit.pictures.get(&capture.id) {
                        Some(Ok(picture)) => a href=(picture.url) target="_blank" {
                            img src=(picture.url) alt={ "Screenshot of capture " (number) };
                        },
                        Some(Err(refusal)) => p.soft { (sentence(&refusal.message)) },
                        None => {},
                    }
                }
            }
        }
    }
}

fn name(source: &Provenance) -> String {
    runs::name_of_page(&source.title, source.url.as_deref())
}

//! One run: its claims and captures, and correcting them.

use std::collections::HashSet;

use maud::{Markup, html};
use waybill_shared::net::WebUrl;
use waybill_shared::person::{CaptureView, RunDetail};
use waybill_shared::record::{ClaimRecord, Evidence, Passage, Provenance};
use waybill_shared::session::Workspace;
use waybill_shared::text::printable;

use super::intent::{Change, KEEP_BUTTON, NAME_FIELD, Question};
use super::{Controls, Intent, Library, place, runs, saving};
use crate::pages::view::answer;
use crate::pages::view::text::{foreign, moment, quotation, sentence, warnings};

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
            (keeping(library, run, controls))
            @if let Some(checked) = &run.answer {
                div #verdicts .card {
                    h3 { (checked.tally().headline()) }
                    p.soft { "A verdict is advice, and can be wrong. Open a statement to read its passages." }
                    (answer::marked(checked, &run.claims, in_its_text))
                }
            }
            @if library.visit.question == Some(Question::Delete) {
                (saving::confirmation(&run.summary, &library.visit.copies, controls))
            } @else {
                (saving::card(library, run, controls))
            }
        }
        section #claims hidden[claims.is_empty() && run.answer.is_some()] {
            h2.label { "Claims" }
            @if run.claims.is_empty() { p.empty { "Nothing has been claimed in this run." } }
            @for one in &claims { (claim(library, one, run, controls)) }
        }
        section #captures {
            h2.label { "Captures" }
            @for (index, one) in captures.iter().enumerate() { (capture(library, index + 1, one, run, controls)) }
            (more)
        }
        dl #identity .soft {
            dt { "Run" } dd { code { (run.summary.run) } }
            @if let Some(root) = run.summary.root { dt { "Root" } dd { code { (root) } } }
        }
    }
}

pub fn name(source: &Provenance) -> String {
    runs::name_of_page(&source.title, source.url.as_deref())
}

/// Where and when it was captured, and what was amiss.
pub fn origin(source: &Provenance) -> Markup {
    let from = match source.source.as_str() {
        Provenance::PERSONAL => "From your browser",
        Provenance::ISOLATED => "From a throw-away browser",
        Provenance::AGENT => "Supplied by the agent",
        _ => "Fetched without a browser",
    };
    html! {
        @if let Some(Ok(url)) = source.url.as_deref().map(str::parse::<WebUrl>) {
            p { a.line href=(url.as_str()) target="_blank" rel="noreferrer" { (url.as_str()) } }
        }
        p.soft {
            (from) " · " span.nowrap { (moment(&source.captured_at)) }
            @if let Some(derived) = &source.derived { " · " (derived.kind.replace('_', " ")) }
        }
        (warnings(&source.warnings))
    }
}

/// Its name, and whether the next capture joins it.
fn keeping(
    library: &Library,
    RunDetail { summary, is_next, .. }: &RunDetail,
    controls: &Controls,
) -> Markup {
    let change = |change: fn(_) -> Change| controls.on(Intent::Change(change(summary.run.clone())));
    html! {
        @if library.visit.question == Some(Question::Name) {
            form #naming data-do=(change(Change::Name)) {
                label for=(NAME_FIELD) { "Its name, which no bundle shows" }
                div.row {
                    input.grow id=(NAME_FIELD) value=[&summary.name] maxlength="200" dir="auto" autocomplete="off";
                    button.primary { "Set" }
                    button type="button" data-do=(controls.on(Intent::Ask(None))) { "Cancel" }
                }
            }
        } @else {
            div #keeping .row.wrap {
                button id=(Question::Name.asker()) data-do=(controls.on(Intent::Ask(Some(Question::Name)))) { "Rename" }
                @if summary.root.is_none() && summary.workspace == Workspace::person() {
                    button #resume aria-disabled=(is_next) data-do=(change(Change::Resume)) {
                        @if *is_next { "Your next capture goes here" } @else { "Capture into this run" }
                    }
                }
            }
        }
    }
}

fn in_its_text(evidence: &Evidence) -> Markup {
    html! { a href=(place::link(&evidence.capture, evidence.passages.iter().map(Passage::range))) { "See it in the text" } }
}

fn claim(
    library: &Library,
    claim: &ClaimRecord,
    RunDetail { summary, captures, .. }: &RunDetail,
    controls: &Controls,
) -> Markup {
    html! {
        article.card.claim.withdrawn[claim.withdrawn_at.is_some()] id=(claim.id) tabindex="-1" {
            h3.clipped dir="auto" { (printable(&claim.statement)) }
            @if let Some(kind) = &claim.kind { p { (foreign(kind)) } }
            @if let Some(time) = &claim.withdrawn_at { p { span.tag { "Withdrawn" } " " span.soft { (moment(time)) } } }
            @else if let Some(support) = &claim.support { p { (answer::tag(support.verdict)) } (answer::reasons(support)) }
            (warnings(&claim.warnings))
            @for evidence in &claim.evidence {
                (quotation(&evidence.quotation()))
                @for (name, fact) in evidence.place.facts() { p.soft.line { (name) ": " bdi { (printable(&fact)) } } }
                @if let Some(index) = captures.iter().position(|one| one.id == evidence.capture) {
                    p.soft.line { (in_its_text(evidence)) " · Capture " (index + 1) ": " bdi { (name(&captures[index].provenance)) } }
                }
            }
            @if summary.root.is_none() && claim.withdrawn_at.is_none() {
                @let words = ["Withdraw", "It stays in the run, marked as withdrawn, and cannot be made to stand again.", "Withdraw for good"];
                (asking(library, Question::Withdraw(claim.id.clone()), Change::Withdraw(claim.id.clone()), words, controls))
            }
        }
    }
}

fn capture(
    library: &Library,
    number: usize,
    capture: &CaptureView,
    run: &RunDetail,
    controls: &Controls,
) -> Markup {
    let id = || capture.id.clone();
    let holds = |claim: &&ClaimRecord| {
        claim.withdrawn_at.is_none()
            && claim.evidence.iter().any(|quote| quote.capture == capture.id)
    };
    html! {
        article.card.capture id=(capture.id) {
            div.grow {
                p.soft { "Capture " (number) }
                h3.title.clipped { bdi { (name(&capture.provenance)) } }
                (origin(&capture.provenance))
                @if capture.has_text { p { a href=(place::link(&capture.id, None)) { "Read and cite its text" } } }
                @if let Some(claim) = run.claims.iter().find(holds).filter(|_| run.summary.root.is_none()) {
                    p.soft.line { "To remove it, first withdraw “" bdi { (printable(&claim.statement)) } "”" }
                } @else if run.summary.root.is_none() {
                    @let words = ["Remove", "It is deleted from this run, with any withdrawn claims that quote it.", "Remove for good"];
                    (asking(library, Question::Remove(id()), Change::Remove(id()), words, controls))
                }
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

/// A button, and once it is pressed, what it would do and the button that does it.
fn asking(
    library: &Library,
    question: Question,
    change: Change,
    [label, meaning, sure]: [&str; 3],
    controls: &Controls,
) -> Markup {
    html! {
        @if library.visit.question.as_ref() == Some(&question) {
            div #confirmation role="group" aria-labelledby="question" {
                p #question .warning { (meaning) }
                div.row.wrap {
                    button id=(KEEP_BUTTON) data-do=(controls.on(Intent::Ask(None))) { "Keep it" }
                    button.danger data-guard=(question.asker()) data-do=(controls.on(Intent::Change(change))) { (sure) }
                }
            }
        } @else {
            p { button.danger id=(question.asker()) data-do=(controls.on(Intent::Ask(Some(question)))) { (label) } }
        }
    }
}

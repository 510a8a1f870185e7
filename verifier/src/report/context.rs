//! What the report says of a run's plan, a claim's lens, and how a source was obtained.

use maud::{Markup, html};
use waybill_shared::net::WebUrl;
use waybill_shared::record::{Lensed, Plan, Provenance};
use waybill_shared::text::printable;

use crate::lens;
use crate::time::{age_seconds, readable};

pub(super) fn plan(plan: &Plan) -> Markup {
    html! {
        h2 { "Plan" }
        article {
            p.label { "Stated before the first capture, on " (readable(&plan.planned_at)) }
            @if let Some(intent) = &plan.intent { h3 dir="auto" { (printable(intent)) } }
            @if !plan.criteria.is_empty() {
                p { "Criteria of success, for the reader to judge:" }
                ul { @for criterion in &plan.criteria { li dir="auto" { (printable(criterion)) } } }
            }
            @if let Some(lens) = &plan.lens { p { "Every claim is held to the lens " code { (lens) } "." } }
        }
    }
}

pub(super) fn rule(lensed: &Lensed) -> Markup {
    html! {
        p.label { "Meets the rule of " code { (lensed.name) } ": " (printable(&lens::describe(&lensed.rule))) "." }
    }
}

/// To follow the time of a capture. None for a browser's, or an agent's.
pub(super) fn way(source: &Provenance) -> Option<&'static str> {
    match source.source.as_str() {
        Provenance::FETCH => Some("by a plain HTTP request, without a browser"),
        Provenance::API => Some("from an API, with the signer's credential"),
        Provenance::WAYBACK => Some("from a web archive"),
        _ => None,
    }
}

/// What a reader of a quote should know of its source.
pub(super) fn caption(source: &Provenance) -> Markup {
    let archived_at = source.obtained.as_ref().and_then(|obtained| obtained.archived_at.as_ref());
    html! {
        @if let Some(time) = archived_at { " · archived on " (readable(time)) }
        @else if source.source == Provenance::FETCH { " · fetched without a browser" }
        @else if source.source == Provenance::API { " · from an API" }
    }
}

/// Rows of a source's description.
pub(super) fn obtained(source: &Provenance) -> Markup {
    html! {
        @if let Some(obtained) = &source.obtained {
            @if let Some(age) = age_seconds(source) {
                dt { "Reused" } dd { "In this run, when it was " (age / 60) " min " (age % 60) " s old" }
            }
            @if let Some(url) = &obtained.requested_url { dt { "Asked for" } dd { (url) } }
            @if let Some(url) = obtained.archive_url.as_ref().and_then(|url| url.parse::<WebUrl>().ok()) {
                dt { "Archive's copy" } dd { a href=(url) { (url) } }
            }
            dt { "Basis" } dd { (printable(&obtained.statement)) " " code { (obtained.basis) } }
            @if let Some(how) = &obtained.text_from { dt { "Text from" } dd { (how) } }
        }
    }
}

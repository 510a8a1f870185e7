//! Verdicts, and a written answer with them.

use maud::{Markup, html};
use waybill_shared::record::{Answer, BlockKind, ClaimRecord, Evidence, Ruling, Support};
use waybill_shared::text::printable;

use super::text::{quotation, whole};

pub fn tag(ruling: Ruling) -> Markup {
    html! { span class={ "tag " (ruling.tone()) } { (ruling.words()) } }
}

pub fn reasons(support: &Support) -> Markup {
    html! { @for reason in &support.reasons { p.soft dir="auto" { (printable(&reason.to_string())) } } }
}

/// Each statement opens to its passages, each with its `link`.
pub fn marked(answer: &Answer, claims: &[ClaimRecord], link: fn(&Evidence) -> Markup) -> Markup {
    // What follows the last statement is its list of sources.
    let end = answer.blocks.iter().rposition(|block| !block.statements.is_empty());
    let blocks = answer.blocks.iter().take(end.map_or(0, |last| last + 1));
    html! {
        @for block in blocks.filter(|block| block.kind != BlockKind::Reference) {
            @if block.kind == BlockKind::Heading { h3.part dir="auto" { (printable(&block.text)) } }
            @else if !block.text.is_empty() { p.soft dir="auto" { (printable(&block.text)) } }
            @for statement in &block.statements {
                details.statement {
                    summary { span.grow dir="auto" { (printable(&statement.text)) } (tag(statement.support.verdict)) }
                    @let claim = claims.iter().find(|claim| Some(&claim.id) == statement.claim.as_ref());
                    @for quote in claim.iter().flat_map(|claim| &claim.evidence) { (quotation(&quote.quotation())) p { (link(quote)) } }
                    @for source in answer.sources_of(statement) { p.soft { "Cites " (whole(&source.url)) } }
                    @if statement.sources.is_empty() { p.soft { "It cites no address." } }
                }
                div.reasons { (reasons(&statement.support)) }
            }
        }
    }
}

/// Every string of it that a bundle carries.
pub fn leaving(answer: &Answer, is_cited: bool) -> Markup {
    html! {
        section {
            p.soft { "Answer" @if !is_cited { ", with its file " code { (answer.document.name) } } }
            @for block in &answer.blocks {
                @if !block.text.is_empty() { p { (whole(&block.text)) } }
                @for statement in &block.statements {
                    p { (whole(&statement.text)) " " (tag(statement.support.verdict)) }
                    (reasons(&statement.support))
                }
            }
            @for source in &answer.sources { p { (whole(&source.url)) } }
        }
    }
}

//! Search over every run.

use std::ops::Range;

use maud::{Markup, html};
use waybill_shared::net::Origin;
use waybill_shared::person::Hit;

use super::intent::SEARCH_FIELD;
use super::{Controls, Intent, Library, place, runs};
use crate::pages::view::text::{address, moment, quotation, whole};

pub fn section(library: &Library, hits: &[(Hit, Range<usize>)], controls: &Controls) -> Markup {
    let (shown, more) = library.page_of(hits, "Show more", controls);
    html! {
        section #search {
            div.row.wrap.heading {
                h2 { "Search" }
                input.grow id=(SEARCH_FIELD) type="search" aria-label="Search captures and claims" maxlength="160" value=(library.query.words)
                    placeholder="Words, or a \"quoted phrase\"" data-do=(controls.on(Intent::Search(SEARCH_FIELD)));
            }
            @if library.query.words.trim().is_empty() {
                p.empty { "Find a passage in any capture or claim." }
            } @else if hits.is_empty() {
                p.empty { "No capture or claim has all of those words." }
            } @else {
                ul.card.rows.hits { @for hit in shown { (entry(hit)) } }
                (more)
            }
        }
    }
}

fn entry((hit, passage): &(Hit, Range<usize>)) -> Markup {
    html! {
        li {
            a.title.line href=(place::link(&hit.capture, Some(passage.clone()))) { bdi { (runs::name_of_page(&hit.title, hit.url.as_deref())) } }
            @if let Some(claim) = &hit.claim { p { span.tag { "Claim" } " " (whole(&claim.statement)) } }
            (quotation(&hit.passage))
            p.soft.facts {
                @if let Some(Ok(origin)) = hit.url.as_deref().map(str::parse::<Origin>) { (address(&origin)) " · " }
                @for remark in hit.remarks() { (remark) " · " }
                (runs::owner(&hit.workspace)) " · " span.nowrap { (moment(&hit.captured_at)) } " · " a href={ "#" (hit.run) } { "its run" }
            }
        }
    }
}

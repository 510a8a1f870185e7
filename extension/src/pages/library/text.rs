//! A capture's text, to read and to cite.

use std::ops::Range;

use maud::{Markup, html};
use waybill_shared::person::CaptureText;
use waybill_shared::text::{View, single_spaced};
use waybill_shared::wording::count;

use super::intent::{Change, QUOTE_FIELD, STATEMENT_FIELD};
use super::{Controls, Intent, Library, place, run, runs};
use crate::pages::screen::dom;

pub fn section(
    library: &Library,
    capture: &CaptureText,
    marked: &[Range<usize>],
    controls: &Controls,
) -> Markup {
    let CaptureText { capture: id, run, text, start, length, struck, .. } = capture;
    let (end, anchors) = (
        start + text.len(),
        Vec::from_iter(marked.first().map(|range| (range.start, place::MARK.to_owned()))),
    );
    let view = View { text, start: *start, marked, struck, anchors: &anchors, ..View::default() };
    let more = |at: usize, bytes: usize, side: &str| {
        html! { @if bytes > 0 { p { a href=(place::link(id, Some(at..at))) { (count(bytes.div_ceil(1000), "more kilobyte")) " " (side) } } } }
    };
    html! {
        section #reading {
            p { a.line href={ "#" (run.run) } { "← Run: " bdi { (runs::title(run)) } } }
            h2.title.clipped { bdi { (run::name(&capture.provenance)) } }
            (run::origin(&capture.provenance))
            (more(*start, *start, "before"))
            div #text .card.prose { (view.blocks(*start..end)) }
            (more(end, length - end, "after"))
        }
        form #citing .card data-do=(controls.on(Intent::Change(Change::Cite(id.clone())))) {
            label for=(QUOTE_FIELD) { "Quote: select words above, or type them" }
            input id=(QUOTE_FIELD) dir="auto" required autocomplete="off";
            label for=(STATEMENT_FIELD) { "What it shows (optional)" }
            div.row {
                input.grow id=(STATEMENT_FIELD) dir="auto" autocomplete="off";
                button.primary aria-disabled=(library.is_busy) { "Cite" }
            }
            @if !capture.takes_claims { p.soft { "This run takes no claims, so yours goes into your own next run, with a copy of the capture." } }
        }
    }
}

/// Has the quote's field follow the selection. Drawing the page anew for that would be slow.
pub fn follow_selection(library: &Library) {
    if let Some((words, at)) = dom::selection_in("#text [data-at]") {
        let words = single_spaced(&words);
        dom::set(QUOTE_FIELD, &words);
        library.visit.selected.replace(Some((words, at)));
    }
}

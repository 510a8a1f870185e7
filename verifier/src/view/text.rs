//! A capture's text around its quotes.

use std::ops::Range;

use maud::html;
use waybill_shared::record::Passage;
use waybill_shared::text::{View, lines_around};

use super::{Banner, Quote};

/// Bytes on each side of a quote, and of a heading of its cell.
const REACH: usize = 20_000;
const HEADING_REACH: usize = 2000;

pub fn of_text(text: &str, struck: &[Range<usize>], quotes: &[Quote], banner: &Banner) -> String {
    let is_there = |range: &Range<usize>| text.get(range.clone()).is_some();
    let marked: Vec<_> = quotes.iter().flat_map(Quote::ranges).filter(is_there).collect();
    let places = quotes.iter().map(|quote| &quote.evidence.place);
    let headings: Vec<_> = places
        .flat_map(|place| place.row.iter().chain(&place.column))
        .map(Passage::range)
        .filter(is_there)
        .collect();
    let anchors: Vec<_> =
        quotes.iter().map(|quote| (quote.start(), quote.anchor.clone())).collect();
    let around = |ranges: &[Range<usize>], reach| {
        Vec::from_iter(ranges.iter().map(|range| lines_around(text, range.clone(), reach)))
    };
    let mut shown = [around(&marked, REACH), around(&headings, HEADING_REACH)].concat();
    shown.sort_by_key(|range| range.start);
    shown.dedup_by(|next, last| {
        let adjoins = next.start <= last.end + 1;
        last.end = if adjoins { last.end.max(next.end) } else { last.end };
        adjoins
    });
    // A table's headings stay in one table with its quoted rows, however far below those are.
    let is_in_table =
        |gap: Range<usize>| text[gap].trim_matches('\n').lines().all(|line| line.contains('\t'));
    let view =
        View { text, start: 0, marked: &marked, struck, headings: &headings, anchors: &anchors };
    let mut content = String::new();
    for (i, range) in shown.iter().enumerate() {
        let blocks = view.blocks(range.clone()).into_string();
        let goes_on = i > 0 && is_in_table(shown[i - 1].end..range.start);
        match (content.strip_suffix("</table></div>"), blocks.split_once("<table>")) {
            (Some(above), Some((before, rows))) if goes_on && !before.contains("<p") => {
                content =
                    format!("{above}<tr><td class=\"gap\" colspan=\"1000\">⋮</td></tr>{rows}");
            }
            _ => {
                content +=
                    &(html! { @if range.start > 0 { p.gap { "⋮" } } }.into_string() + &blocks)
            }
        }
    }
    banner.document(&html! {
        p.label { "The text that Waybill read, without its layout." }
        (maud::PreEscaped(content))
        @if shown.last().is_some_and(|last| !text[last.end..].trim().is_empty()) { p.gap { "⋮" } }
    })
}

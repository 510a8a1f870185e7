//! A capture's text as HTML, with what is quoted marked and what was struck out shown so.

use std::ops::Range;

use maud::{Markup, html};

/// All offsets are those of the whole text, of which this may be a part.
#[derive(Default)]
pub struct View<'a> {
    pub text: &'a str,
    /// Where `text` starts.
    pub start: usize,
    pub marked: &'a [Range<usize>],
    pub struck: &'a [Range<usize>],
    /// The cells that head a quoted one.
    pub headings: &'a [Range<usize>],
    /// The ids by which links lead to an offset.
    pub anchors: &'a [(usize, String)],
}

impl View<'_> {
    /// As it runs on in a quotation.
    pub fn inline(&self, range: Range<usize>) -> Markup {
        let touching = |ranges: &[Range<usize>]| -> Vec<_> {
            ranges
                .iter()
                .filter(|own| own.start < range.end && range.start < own.end)
                .cloned()
                .collect()
        };
        let (marked, struck) = (touching(self.marked), touching(self.struck));
        let edges = marked.iter().chain(&struck).flat_map(|own| [own.start, own.end]);
        let edges =
            edges.chain(self.anchors.iter().map(|(at, _)| *at)).filter(|at| range.contains(at));
        let mut edges: Vec<_> = edges
            .filter(|at| self.text.is_char_boundary(at - self.start))
            .chain([range.start, range.end])
            .collect();
        edges.sort_unstable();
        edges.dedup();
        let piece = |from: usize, to: usize| {
            // A bare tab may be drawn narrower than a space.
            let words = html! {
                @for (i, cell) in self.slice(from..to).split('\t').enumerate() { @if i > 0 { span.tab { "\t" } } (cell) }
            };
            let words = if struck.iter().any(|own| own.contains(&from)) {
                html! { s { (words) } }
            } else {
                words
            };
            html! {
                @for (_, id) in self.anchors.iter().filter(|(at, _)| *at == from) { span.anchor id=(id) {} }
                @if marked.iter().any(|own| own.contains(&from)) { mark { (words) } } @else { (words) }
            }
        };
        html! { @for pair in edges.windows(2) { (piece(pair[0], pair[1])) } }
    }

    /// Lines as paragraphs, and those with cells as tables. Each has its offset as `data-at`.
    pub fn blocks(&self, range: Range<usize>) -> Markup {
        let is_row =
            |line: &Range<usize>| self.slice(line.clone()).trim_start_matches('\t').contains('\t');
        let is_indented = |line: &Range<usize>| self.slice(line.clone()).starts_with('\t');
        let lines = self.split(range, '\n');
        let heads = |cell: &Range<usize>| {
            self.headings.iter().any(|own| own.start < cell.end && cell.start < own.end)
        };
        html! {
            @for lines in lines.chunk_by(|one, next| (is_row(one) || is_indented(one)) && (is_row(next) || is_indented(next))) {
                @if lines.iter().any(is_row) {
                    div.table tabindex="0" role="group" aria-label="Table" { table {
                        @for line in lines {
                            tr { @for cell in self.split(line.clone(), '\t') {
                                @if heads(&cell) { th dir="auto" data-at=(cell.start) { (self.inline(cell)) } }
                                @else { td dir="auto" data-at=(cell.start) { (self.inline(cell)) } }
                            } }
                        }
                    } }
                } @else {
                    @for line in lines { p dir="auto" data-at=(line.start) { (self.inline(line.clone())) } }
                }
            }
        }
    }

    fn split(&self, range: Range<usize>, at: char) -> Vec<Range<usize>> {
        let mut start = range.start;
        let next = |piece: &str| {
            let own = start..start + piece.len();
            start = own.end + 1;
            own
        };
        self.slice(range).split(at).map(next).collect()
    }

    fn slice(&self, range: Range<usize>) -> &str {
        self.text.get(range.start - self.start..range.end - self.start).unwrap_or_default()
    }
}

/// `range` widened by about `reach` bytes each way, to whole lines where they are not longer.
pub fn lines_around(text: &str, range: Range<usize>, reach: usize) -> Range<usize> {
    let (from, to) = (
        text.floor_char_boundary(range.start.saturating_sub(reach)),
        text.ceil_char_boundary(range.end.saturating_add(reach)),
    );
    let (before, after) = (
        text.get(from..range.start).unwrap_or_default(),
        text.get(range.end..to).unwrap_or_default(),
    );
    let start = before.find('\n').filter(|_| from > 0).map_or(from, |at| from + at + 1);
    start..after.rfind('\n').filter(|_| to < text.len()).map_or(to, |at| range.end + at)
}

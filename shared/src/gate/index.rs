//! A capture's text, prepared once so that each quote costs one search.

use std::ops::Range;
use std::sync::OnceLock;

use super::fold::{Folded, fold};
use crate::text::{Mark, MarkKind, PageText};

/// A capture's text, ready to be searched.
pub struct Index {
    page: PageText,
    /// The marks of each kind that occurs, in order.
    marks: Vec<Vec<Mark>>,
    /// Where one block or cell ends and the next begins.
    breaks: Vec<usize>,
    /// With and without notes, as written and as shown. Each is folded when first needed.
    readings: [OnceLock<Folded>; 4],
    hidden: OnceLock<Box<Index>>,
}

impl Index {
    pub fn new(mut page: PageText) -> Self {
        page.marks.sort_by_key(|mark| (mark.kind as u8, mark.start));
        let marks = page.marks.chunk_by(|a, b| a.kind == b.kind).map(<[Mark]>::to_vec).collect();
        let mut index = Self {
            page,
            marks,
            breaks: Vec::new(),
            readings: Default::default(),
            hidden: OnceLock::new(),
        };
        let bytes = index.page.text.as_bytes();
        let wraps = |at: usize| {
            let blank_line = index.page.text[at + 1..].trim_start_matches(' ').starts_with('\n');
            bytes[at] == b'\n'
                && !blank_line
                && index.touches(MarkKind::Preformatted, &(at..at + 1))
        };
        index.breaks = memchr::memchr2_iter(b'\n', b'\t', bytes).filter(|&at| !wraps(at)).collect();
        index
    }

    pub fn text(&self) -> &str {
        &self.page.text
    }

    pub(super) fn as_written(&self) -> &Folded {
        self.readings[0].get_or_init(|| fold(self.text(), &[], &[]))
    }

    /// Every way in which a person could read the text aloud.
    pub(super) fn readings(&self) -> impl Iterator<Item = &Folded> {
        const CASES: [MarkKind; 3] =
            [MarkKind::Uppercase, MarkKind::Lowercase, MarkKind::Capitalized];
        let has_notes = !self.marked(MarkKind::Note).is_empty();
        let has_cases = CASES.iter().any(|&kind| !self.marked(kind).is_empty());
        let ways = [(false, false), (true, false), (false, true), (true, true)];
        ways.into_iter()
            .zip(&self.readings)
            .filter(move |((skip, recase), _)| (has_notes || !skip) && (has_cases || !recase))
            .map(|((skip, recase), reading)| {
                reading.get_or_init(|| {
                    let skipped = if skip { self.marked(MarkKind::Note) } else { &[] };
                    let mut recased = if recase {
                        CASES.map(|kind| self.marked(kind)).concat()
                    } else {
                        Vec::new()
                    };
                    recased.sort_by_key(|mark| mark.start);
                    fold(self.text(), skipped, &recased)
                })
            })
    }

    pub(super) fn hidden(&self) -> Option<&Index> {
        let text = Some(&self.page.hidden).filter(|text| !text.is_empty())?;
        Some(self.hidden.get_or_init(|| {
            Box::new(Self::new(PageText { text: text.clone(), ..PageText::default() }))
        }))
    }

    /// Whether a mark of this kind overlaps `range`.
    pub(super) fn touches(&self, kind: MarkKind, range: &Range<usize>) -> bool {
        let marks = self.marked(kind);
        let next = marks.partition_point(|mark| mark.end <= range.start);
        marks.get(next).is_some_and(|mark| mark.start < range.end)
    }

    /// Whether one mark of this kind covers the whole text.
    pub(super) fn is_all(&self, kind: MarkKind) -> bool {
        self.marked(kind)
            .first()
            .is_some_and(|mark| (mark.start, mark.end) == (0, self.text().len()))
    }

    /// Whether a note starts or ends exactly at `at`.
    pub(super) fn is_note_edge(&self, at: usize) -> bool {
        let notes = self.marked(MarkKind::Note);
        let next = notes.get(notes.partition_point(|mark| mark.end < at));
        next.is_some_and(|mark| mark.start == at || mark.end == at)
    }

    /// The block or cell that holds the offset `at`.
    pub(super) fn block_at(&self, at: usize) -> Range<usize> {
        let next = self.breaks.partition_point(|&end| end < at);
        let start = next.checked_sub(1).map_or(0, |previous| self.breaks[previous] + 1);
        start..self.breaks.get(next).copied().unwrap_or(self.text().len())
    }

    fn marked(&self, kind: MarkKind) -> &[Mark] {
        self.marks.iter().find(|marks| marks[0].kind == kind).map_or(&[], Vec::as_slice)
    }
}

//! A capture's text, prepared once so that each quote costs one search.

use std::ops::Range;
use std::sync::OnceLock;

use super::fold::{Folded, Reading, fold};
use crate::text::MarkKind::{self, Capitalized, Lowercase, Note, Ornament, StandIn, Uppercase};
use crate::text::{Cells, Mark, Outline, PageText};

/// What a quote may leave out, each kind all or none.
const OMISSIONS: [&[MarkKind]; 6] = [
    &[],
    &[Note],
    &[Ornament],
    &[Note, Ornament],
    &[Ornament, StandIn],
    &[Note, Ornament, StandIn],
];
const CASES: &[MarkKind] = &[Uppercase, Lowercase, Capitalized];

/// A capture's text, ready to be searched.
pub struct Index {
    page: PageText,
    /// The marks of each kind that occurs, in order.
    marks: Vec<Vec<Mark>>,
    /// Where one block or cell ends and the next begins.
    breaks: Vec<usize>,
    pub(super) cells: Cells,
    /// The first is the text as written. Each is folded when first needed.
    readings: Vec<(Way, OnceLock<Folded>)>,
    lowered: OnceLock<String>,
    hidden: OnceLock<Box<Index>>,
}

#[derive(Default, PartialEq)]
struct Way {
    omitted: Vec<MarkKind>,
    /// In the case that the page's style shows.
    is_recased: bool,
    /// With the file's own delimiter between cells.
    is_delimited: bool,
}

impl Index {
    pub fn new(mut page: PageText) -> Self {
        let mut index = Self {
            marks: by_kind(std::mem::take(&mut page.marks), &page.text),
            cells: Cells::of(std::mem::take(&mut page.outline.tables)),
            page,
            breaks: Vec::new(),
            readings: Vec::new(),
            lowered: OnceLock::new(),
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
        index.readings = index.ways().into_iter().map(|way| (way, OnceLock::new())).collect();
        index
    }

    pub fn text(&self) -> &str {
        &self.page.text
    }

    /// Without its tables, which are in `cells`.
    pub(super) fn outline(&self) -> &Outline {
        &self.page.outline
    }

    pub(super) fn as_written(&self) -> &Folded {
        self.reading(&self.readings[0])
    }

    /// [`Self::as_written`] in small letters. Folding decomposes accents, so every offset is kept.
    pub(super) fn lowered(&self) -> &str {
        self.lowered.get_or_init(|| lower(&self.as_written().text))
    }

    /// Every way in which a person could read the text aloud.
    pub(super) fn readings(&self) -> impl Iterator<Item = &Folded> {
        self.readings.iter().map(|reading| self.reading(reading))
    }

    pub(super) fn hidden(&self) -> Option<&Index> {
        let text = Some(&self.page.hidden).filter(|text| !text.is_empty())?;
        Some(self.hidden.get_or_init(|| {
            Box::new(Self::new(PageText { text: text.clone(), ..PageText::default() }))
        }))
    }

    /// Whether a mark of this kind overlaps `range`.
    pub(super) fn touches(&self, kind: MarkKind, range: &Range<usize>) -> bool {
        self.ending_from(kind, range.start + 1).first().is_some_and(|mark| mark.start < range.end)
    }

    /// The marks of this kind that end at the offset `at` or later.
    pub(super) fn ending_from(&self, kind: MarkKind, at: usize) -> &[Mark] {
        let marks = self.marked(kind);
        &marks[marks.partition_point(|mark| mark.end < at)..]
    }

    /// Whether one mark of this kind covers the whole text.
    pub(super) fn is_all(&self, kind: MarkKind) -> bool {
        self.marked(kind)
            .first()
            .is_some_and(|mark| (mark.start, mark.end) == (0, self.text().len()))
    }

    /// Whether something that a quote may leave out starts or ends exactly at `at`.
    pub(super) fn is_optional_edge(&self, at: usize) -> bool {
        let is_edge = |mark: &Mark| mark.start == at || mark.end == at;
        [Note, Ornament].iter().any(|&kind| self.ending_from(kind, at).first().is_some_and(is_edge))
    }

    /// Whether the word was broken at the end of a line just before the offset `at`.
    pub(super) fn is_joint(&self, at: usize) -> bool {
        self.ending_from(MarkKind::Hyphen, at).first().is_some_and(|mark| mark.end == at)
    }

    /// The block or cell that holds the offset `at`.
    pub(super) fn block_at(&self, at: usize) -> Range<usize> {
        let next = self.breaks.partition_point(|&end| end < at);
        let start = next.checked_sub(1).map_or(0, |previous| self.breaks[previous] + 1);
        start..self.breaks.get(next).copied().unwrap_or(self.text().len())
    }

    pub(super) fn marked(&self, kind: MarkKind) -> &[Mark] {
        self.marks.iter().find(|marks| marks[0].kind == kind).map_or(&[], Vec::as_slice)
    }

    /// Those that differ on this page.
    fn ways(&self) -> Vec<Way> {
        let occurs = |kind: &MarkKind| !self.marked(*kind).is_empty();
        let mut ways = Vec::new();
        for is_recased in [false, CASES.iter().any(occurs)] {
            for kinds in OMISSIONS {
                let omitted = kinds.iter().copied().filter(occurs).collect();
                let way = Way { omitted, is_recased, is_delimited: false };
                if !ways.contains(&way) {
                    ways.push(way);
                }
            }
        }
        ways.extend(self.outline().delimiter.map(|_| Way { is_delimited: true, ..Way::default() }));
        ways
    }

    fn reading<'a>(&self, (way, folded): &'a (Way, OnceLock<Folded>)) -> &'a Folded {
        let in_order = |kinds: &[MarkKind]| {
            let mut marks: Vec<_> =
                kinds.iter().flat_map(|&kind| self.marked(kind)).copied().collect();
            marks.sort_by_key(|mark| mark.start);
            marks
        };
        folded.get_or_init(|| {
            let reading = Reading {
                skipped: &in_order(&way.omitted),
                recased: &in_order(if way.is_recased { CASES } else { &[] }),
                joints: self.marked(MarkKind::Hyphen),
                delimiter: self.outline().delimiter.filter(|_| way.is_delimited),
            };
            fold(self.text(), reading)
        })
    }
}

/// Small letters, where they have as many bytes.
pub(super) fn lower(text: &str) -> String {
    let same_length =
        |c: char| c.to_lowercase().next().filter(|low| low.len_utf8() == c.len_utf8());
    text.chars().map(|c| same_length(c).unwrap_or(c)).collect()
}

/// One list for each kind, in which none overlaps another.
fn by_kind(mut marks: Vec<Mark>, text: &str) -> Vec<Vec<Mark>> {
    marks.retain(|mark| {
        // 2019-2021 is not 20192021, wherever its line ends.
        let joins_letters = || {
            text[..mark.start].ends_with(char::is_alphabetic)
                && text[mark.end..].starts_with(char::is_alphabetic)
        };
        text.get(mark.start..mark.end).is_some()
            && (mark.kind != MarkKind::Hyphen || joins_letters())
    });
    marks.sort_by_key(|mark| (mark.kind as u8, mark.start, mark.end));
    marks.dedup_by(|later, earlier| earlier.absorb(later));
    marks.chunk_by(|a, b| a.kind == b.kind).map(<[Mark]>::to_vec).collect()
}

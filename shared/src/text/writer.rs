//! Lays words out as lines and cells, and keeps their marks and their outline.

use std::ops::Range;

use super::grid::{Grid, Span};
use super::outline::Term;
use super::{
    Heading, Mark, MarkKind, Outline, PageText, is_printable, is_private, shorten, single_spaced,
};

/// The most tabs between two cells, however many columns lie between them.
const MAX_TABS: usize = 64;
/// Of a picture's description, in bytes.
const MAX_LABEL: usize = 200;

/// What stands between two words. A wider gap swallows a narrower one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    #[default]
    None,
    Space,
    Line,
    /// Wider than a line, so that the blocks inside a cell do not break its row.
    Cell,
    Row,
}

/// Which white space of a text node is kept.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Spacing {
    #[default]
    Collapsed,
    Breaks,
    All,
}

#[derive(Default)]
pub struct Writer {
    pub text: String,
    pub marks: Vec<Mark>,
    pub outline: Outline,
    /// Written only once another word follows.
    pub gap: Gap,
    /// Preformatted white space, which waits likewise.
    kept: String,
    /// So do the tabs that bring a cell to its column,
    tabs: usize,
    /// a list's numbers,
    numbers: Vec<String>,
    /// a line break,
    is_broken: bool,
    /// and a doubt about the start of a line.
    is_doubted: bool,
    /// Indexes into `marks` for the last word written.
    open: Vec<usize>,
    grids: Vec<Grid>,
}

impl Writer {
    pub fn widen(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
        self.is_doubted &= gap < Gap::Line;
    }

    /// The character that the next word would touch, if nothing parts them.
    pub fn touching(&self) -> Option<char> {
        self.text.chars().next_back().filter(|_| self.gap == Gap::None && self.kept.is_empty())
    }

    /// Whether the next word would be the first of its line or its cell.
    pub fn starts_line(&self) -> bool {
        self.text.is_empty() || self.gap >= Gap::Line || self.kept.contains('\n')
    }

    /// Writes a text node, and returns where its first word starts. A character of a private-use
    /// font could be anything, and so becomes a stand-in.
    pub fn write(&mut self, text: &str, spacing: Spacing, kinds: &[MarkKind]) -> Option<usize> {
        let mut start = None;
        for piece in text.split_inclusive(is_private) {
            let words = piece.strip_suffix(is_private);
            start = start.or(self.words(words.unwrap_or(piece), spacing, kinds));
            if words.is_some() && !self.follows(MarkKind::StandIn) {
                start = start.or(self.stand_in("symbol", "", kinds));
            }
        }
        start
    }

    /// Writes `[noun: label]` for something that is seen and is no text.
    pub fn stand_in(&mut self, noun: &str, label: &str, kinds: &[MarkKind]) -> Option<usize> {
        let label = label.replace('[', "(").replace(']', ")").replace(is_private, "");
        let label = shorten(&single_spaced(&label), MAX_LABEL);
        let colon = if label.is_empty() { "" } else { ": " };
        let kinds = [kinds, &[MarkKind::StandIn]].concat();
        self.words(&format!("[{noun}{colon}{label}]"), Spacing::Collapsed, &kinds)
    }

    /// Has the next word, wherever it comes, follow this list number.
    pub fn number(&mut self, number: &str) {
        self.numbers.push(number.to_owned());
    }

    /// Drops the numbers of items that had no words.
    pub fn end_item(&mut self) {
        self.numbers.pop();
    }

    /// Keeps the next words' mark of this kind apart from that of the last.
    pub fn end_mark(&mut self, kind: MarkKind) {
        self.open.retain(|&index| self.marks[index].kind != kind);
    }

    /// A new line of the same block, which is written as a space.
    pub fn break_line(&mut self) {
        self.widen(Gap::Space);
        self.is_broken = true;
    }

    /// Joins the last word to the next across the end of a line, with its hyphen or without.
    /// A quote may have either spelling.
    pub fn hyphenate(&mut self, keeps_hyphen: bool) {
        let start = self.text.len();
        self.text.extend(keeps_hyphen.then_some('-'));
        self.marks.push(Mark { kind: MarkKind::Hyphen, start, end: self.text.len() });
        (self.gap, self.is_broken) = (Gap::None, false);
        self.kept.clear();
    }

    /// Notes that a person may see words here that are not written.
    pub fn doubt(&mut self) {
        let at = self.text.len();
        if self.starts_line() {
            self.is_doubted = true;
        } else if !self.follows(MarkKind::Uncertain) {
            self.marks.push(Mark { kind: MarkKind::Uncertain, start: at, end: at });
        }
    }

    /// What has been written since the text had this length, without the gap before it.
    pub fn since(&self, length: usize) -> Range<usize> {
        self.text.len() - self.text[length..].trim_start().len()..self.text.len()
    }

    /// Makes a heading of what has been written since the text had this length.
    pub fn heading(&mut self, level: u8, length: usize) {
        let range = self.since(length);
        let is_next = self.outline.headings.last().is_none_or(|last| last.range.end <= range.start);
        if is_next && !range.is_empty() {
            self.outline.headings.push(Heading { level, range });
        }
    }

    /// Makes a term of what has been written since the text had this length.
    pub fn term(&mut self, length: usize) {
        let range = self.since(length);
        match self.outline.terms.last_mut() {
            Some(last) if last.range.end > range.start => {}
            Some(last)
                if last.end == last.range.end
                    && self.text[last.end..range.start].trim().is_empty() =>
            {
                (last.range.end, last.end) = (range.end, range.end);
            }
            _ if range.is_empty() => {}
            _ => self.outline.terms.push(Term { end: range.end, range }),
        }
    }

    /// What has been written since the text had this length describes the term before it.
    pub fn description(&mut self, length: usize) {
        let before = self.outline.terms.partition_point(|term| term.range.end <= length);
        if let Some(term) = self.outline.terms[..before].last_mut() {
            term.end = self.text.len();
        }
    }

    /// What follows is on this page, counting from 1.
    pub fn page(&mut self, number: u32) {
        if self.outline.pages.last().is_none_or(|(_, last)| *last != number) {
            self.outline.pages.push((self.text.len(), number));
        }
    }

    pub fn open_table(&mut self) {
        self.grids.push(Grid::default());
        self.end_row();
    }

    pub fn open_row(&mut self) {
        self.close_cell();
        self.grids.last_mut().into_iter().for_each(Grid::next_row);
        self.end_row();
    }

    /// Ends the cells that span rows.
    pub fn close_rows(&mut self) {
        self.close_cell();
        self.grids.last_mut().into_iter().for_each(Grid::end_group);
    }

    /// An empty cell is opened too. One that a cell from above or from the left takes is not.
    pub fn open_cell(&mut self, span: Span) {
        self.close_cell();
        let Some(grid) = self.grids.last_mut() else { return };
        self.tabs += grid.place(self.text.len(), span) as usize;
        self.widen(Gap::Cell);
    }

    pub fn close_cell(&mut self) {
        let Some(mut cell) = self.grids.last_mut().and_then(|grid| grid.open.take()) else {
            return;
        };
        cell.range = self.since(cell.range.start);
        if let Some(grid) = self.grids.last_mut().filter(|_| !cell.range.is_empty()) {
            grid.keep(cell);
        }
    }

    pub fn close_table(&mut self) {
        self.close_cell();
        self.outline.tables.extend(self.grids.pop().and_then(|grid| grid.finish(&self.text)));
        self.end_row();
    }

    /// `hidden` has the blocks with words that a person does not see, one a line.
    pub fn finish(mut self, hidden: String) -> PageText {
        while !self.grids.is_empty() {
            self.close_table();
        }
        self.marks.sort_by_key(|mark| (mark.start, mark.end));
        PageText { text: self.text, marks: self.marks, hidden, outline: self.outline }
    }

    fn end_row(&mut self) {
        self.tabs = 0;
        self.widen(Gap::Row);
    }

    /// Whether a mark of this kind ends where the next word would start.
    fn follows(&self, kind: MarkKind) -> bool {
        let latest = self.open.iter().map(|&index| &self.marks[index]).chain(self.marks.last());
        let mut latest = latest.filter(|mark| mark.kind == kind);
        self.touching().is_some() && latest.any(|mark| mark.end == self.text.len())
    }

    fn words(&mut self, text: &str, spacing: Spacing, kinds: &[MarkKind]) -> Option<usize> {
        let mut start = None;
        for c in text.chars() {
            match (c, spacing) {
                ('\n', Spacing::Breaks | Spacing::All) | (' ' | '\t', Spacing::All) => {
                    self.kept.push(c)
                }
                (' ' | '\t' | '\n' | '\r' | '\x0c' | '\u{2028}' | '\u{2029}', _) => {
                    self.widen(Gap::Space)
                }
                _ if is_printable(c) => {
                    let same_block = self.close_gap();
                    if start.is_none() {
                        self.write_numbers();
                        if std::mem::take(&mut self.is_doubted) {
                            let at = self.text.len();
                            self.marks.push(Mark { kind: MarkKind::Uncertain, start: at, end: at });
                        }
                        self.open_marks(kinds, same_block);
                        start = Some(self.text.len());
                    }
                    self.text.push(c);
                }
                _ => {}
            }
        }
        if start.is_some() {
            for &index in &self.open {
                self.marks[index].end = self.text.len();
            }
        }
        start
    }

    fn write_numbers(&mut self) {
        for number in std::mem::take(&mut self.numbers) {
            let start = self.text.len();
            self.text.extend(number.trim().chars().filter(|&c| is_printable(c) && c >= ' '));
            if self.text.len() > start {
                self.marks.push(Mark { kind: MarkKind::Ornament, start, end: self.text.len() });
                self.text.push(' ');
            }
        }
    }

    /// Writes the waiting gap, and says whether the block goes on.
    fn close_gap(&mut self) -> bool {
        let gap = std::mem::take(&mut self.gap);
        if gap == Gap::None && self.kept.is_empty() {
            return true;
        }
        let (kept, start) = (std::mem::take(&mut self.kept), self.text.len());
        let indent = kept.rsplit('\n').next().unwrap_or_default();
        let tabs = std::mem::take(&mut self.tabs).min(MAX_TABS);
        let (parting, tabs, indent) = match (gap, kept.matches('\n').count()) {
            _ if self.text.is_empty() => ("", tabs, indent),
            (Gap::Cell, _) => ("", tabs.max(1), ""),
            (Gap::Line | Gap::Row, _) | (_, 1) => ("\n", tabs, indent),
            (_, 0) if kept.is_empty() => (" ", 0, ""),
            (_, 0) => ("", 0, indent),
            _ => ("\n\n", 0, indent),
        };
        self.text.push_str(parting);
        self.text.extend(std::iter::repeat_n('\t', tabs));
        self.text.push_str(indent);
        if std::mem::take(&mut self.is_broken) && parting == " " {
            self.marks.push(Mark { kind: MarkKind::LineBreak, start, end: start + 1 });
        }
        gap < Gap::Line
    }

    /// A mark runs on from the previous word while the block does.
    fn open_marks(&mut self, kinds: &[MarkKind], same_block: bool) {
        let marks = &mut self.marks;
        self.open.retain(|&index| same_block && kinds.contains(&marks[index].kind));
        for &kind in kinds {
            if !self.open.iter().any(|&index| marks[index].kind == kind) {
                self.open.push(marks.len());
                marks.push(Mark { kind, start: self.text.len(), end: self.text.len() });
            }
        }
    }
}

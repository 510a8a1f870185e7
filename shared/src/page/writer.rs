//! Lays words out as lines and cells, and keeps their marks.

use crate::text::{Mark, MarkKind, is_printable};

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
    /// Written only once another word follows.
    pub gap: Gap,
    /// Preformatted white space, which waits likewise.
    kept: String,
    /// Indexes into `marks` for the last word written.
    open: Vec<usize>,
}

impl Writer {
    pub fn widen(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }

    /// The character that the next word would touch, if nothing parts them.
    pub fn touching(&self) -> Option<char> {
        self.text.chars().next_back().filter(|_| self.gap == Gap::None && self.kept.is_empty())
    }

    /// Writes a text node, and returns where its first word starts.
    pub fn write(&mut self, text: &str, spacing: Spacing, kinds: &[MarkKind]) -> Option<usize> {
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

    /// Writes the waiting gap, and says whether the block goes on.
    fn close_gap(&mut self) -> bool {
        let gap = std::mem::take(&mut self.gap);
        if gap == Gap::None && self.kept.is_empty() {
            return true;
        }
        let kept = std::mem::take(&mut self.kept);
        let indent = kept.rsplit('\n').next().unwrap_or_default();
        let (parting, indent) = match (gap, kept.matches('\n').count()) {
            _ if self.text.is_empty() => ("", indent),
            (Gap::Cell, _) => ("\t", ""),
            (Gap::Line | Gap::Row, _) | (_, 1) => ("\n", indent),
            (_, 0) if kept.is_empty() => (" ", ""),
            (_, 0) => ("", indent),
            _ => ("\n\n", indent),
        };
        self.text.push_str(parting);
        self.text.push_str(indent);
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

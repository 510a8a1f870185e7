//! A capture as sentences that each make sense alone, to be read against a statement.

use std::ops::Range;

use super::index::Index;
use super::search::span;
use crate::record::ends_sentence;
use crate::text::{MarkKind, sentences, trimmed};

/// A longer row is read cell by cell, and a longer sentence in pieces. In bytes.
const LONGEST: usize = 600;
/// A longer line names nothing: neither a term that is defined, nor a list that follows.
const LONGEST_LEAD: usize = 160;

impl Index {
    /// Its sentences and the rows of its tables, in order, but for those that an agent wrote.
    pub fn sentences(&self) -> Vec<Range<usize>> {
        let (text, mut found, mut start) = (self.text(), Vec::new(), 0);
        while start < text.len() {
            let mut cells = vec![self.block_at(start)];
            while let Some(last) = cells.last().filter(|last| text[last.end..].starts_with('\t')) {
                cells.push(self.block_at(last.end + 1));
            }
            let line = start..cells[cells.len() - 1].end;
            start = line.end + 1;
            if cells.len() > 1 && line.len() <= LONGEST {
                found.extend(trimmed(text, line));
            } else {
                found.extend(cells.into_iter().flat_map(|cell| self.sentences_in(cell)));
            }
        }
        found.retain(|sentence| 2 * self.covered(MarkKind::Editable, sentence) <= sentence.len());
        found
    }

    /// The whole sentences of which `parts` quote any words.
    pub fn sentences_of(&self, parts: &[Range<usize>]) -> Vec<Range<usize>> {
        if self.cells.is_along_a_row(&span(parts)) && span(parts).len() <= LONGEST {
            return vec![span(parts)];
        }
        let mut found = Vec::new();
        for part in parts {
            let mut at = part.start;
            while at < part.end {
                let block = self.block_at(at);
                at = block.end + 1;
                let touches = |one: &Range<usize>| one.start < part.end && part.start < one.end;
                found.extend(self.sentences_in(block).into_iter().filter(touches));
            }
        }
        found.dedup();
        found
    }

    /// In a description list: the name of its entry, which is the term without a signature's arguments.
    pub fn entry(&self, sentence: &Range<usize>) -> Option<Range<usize>> {
        let range = &self.outline().term_at(sentence.start)?.range;
        let name = self.text()[range.clone()].split(['(', '\n', '¶']).next()?.trim_end();
        Some(range.start..range.start + name.len()).filter(|name| !name.is_empty())
    }

    /// What a sentence is about: the heading above it, its entry, and a line that leads up to it.
    pub fn topic(&self, sentence: &Range<usize>) -> Vec<Range<usize>> {
        let text = self.text();
        let heading = self.outline().headings_above(sentence.start).next();
        let mut topic: Vec<_> = heading.map(|heading| heading.range.clone()).into_iter().collect();
        topic.extend(self.entry(sentence));
        let cells = self.cells.headings(text, sentence);
        let start = cells.as_ref().map_or(self.block_at(sentence.start).start, |cells| cells.table);
        let lead = self.block_at(text[..start].trim_end().len());
        let words = text.get(lead.clone()).unwrap_or_default();
        let is_own_line = lead.end < start && !text[..lead.start].ends_with('\t');
        if is_own_line
            && !ends_sentence(words)
            && topic.iter().all(|known| known.start != lead.start)
        {
            topic.push(lead);
        }
        topic.retain(|range| {
            range.end <= sentence.start
                && range.len() <= LONGEST_LEAD
                && !self.touches(MarkKind::Editable, range)
        });
        topic
    }

    /// A sentence without what is struck out or a footnote's mark. Each cell follows its headings.
    pub fn aloud(&self, sentence: &Range<usize>) -> String {
        let (text, mut pieces, mut start) = (self.text(), Vec::new(), sentence.start);
        for cell in text[sentence.clone()].split('\t') {
            let range = start..start + cell.len();
            start = range.end + 1;
            if cell.trim().is_empty() {
                continue;
            }
            let headings = self.cells.headings(text, &range).unwrap_or_default();
            if pieces.is_empty() {
                pieces.extend(headings.row.iter().map(|row| self.unstruck(row)));
            }
            let column: Vec<_> = headings.column.iter().map(|it| self.unstruck(it)).collect();
            let colon = if column.is_empty() { "" } else { ": " };
            pieces.push(format!("{}{colon}{}", column.join(" "), self.unstruck(&range)));
        }
        pieces.join("; ")
    }

    fn sentences_in(&self, block: Range<usize>) -> Vec<Range<usize>> {
        // A footnote's mark hides the full stop before it.
        let mut text = self.text()[block.clone()].to_owned();
        let notes = self.ending_from(MarkKind::Note, block.start + 1).iter();
        for note in notes.take_while(|note| note.start < block.end) {
            let range =
                note.start.saturating_sub(block.start)..note.end.min(block.end) - block.start;
            text.replace_range(range.clone(), &" ".repeat(range.len()));
        }
        let mut found = Vec::new();
        for mut rest in sentences(&text) {
            while rest.len() > LONGEST {
                let piece = &text[rest.start..text.floor_char_boundary(rest.start + LONGEST)];
                let length = piece.rfind(' ').map_or(piece.len(), |space| space + 1);
                found.push(block.start + rest.start..block.start + rest.start + length);
                rest.start += length;
            }
            found.push(block.start + rest.start..block.start + rest.end);
        }
        found
    }

    fn unstruck(&self, range: &Range<usize>) -> String {
        let is_kept = |(at, c): &(usize, char)| {
            let place = range.start + at..range.start + at + c.len_utf8();
            ![MarkKind::Struck, MarkKind::Note].iter().any(|kind| self.touches(*kind, &place))
        };
        let kept = self.text()[range.clone()].char_indices().filter(is_kept);
        kept.map(|(_, c)| if c == '\n' { ' ' } else { c }).collect()
    }

    /// How many bytes of `range` have this mark.
    fn covered(&self, kind: MarkKind, range: &Range<usize>) -> usize {
        let marks = self.ending_from(kind, range.start + 1).iter();
        let marks = marks.take_while(|mark| mark.start < range.end);
        marks.map(|mark| mark.end.min(range.end) - mark.start.max(range.start)).sum()
    }
}

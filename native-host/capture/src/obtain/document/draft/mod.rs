//! A written answer in any format, as paragraphs with their links. What those cite is not yet known.

pub mod html;
pub mod markdown;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use waybill_shared::record::BlockKind;
use waybill_shared::text::is_printable;

/// A line break in its text is `\n`, and a row's cells are apart by `\t`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Paragraph {
    pub kind: BlockKind,
    pub text: String,
    pub spans: Vec<(Range<usize>, Role)>,
    /// The names by which a [`Role::Note`] can refer to it.
    pub labels: Vec<String>,
    /// In a numbered list.
    pub number: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Role {
    Link(String),
    /// A link to a place in the document, such as a footnote.
    Note(String),
    Code,
    Raised,
    Strong,
}

/// Takes a document's text in order.
#[derive(Default)]
pub(super) struct Drafting {
    done: Vec<Paragraph>,
    /// Its labels and its number wait for the first text.
    pub open: Paragraph,
    roles: Vec<(usize, Role)>,
    /// The headings of the table's columns.
    headings: Vec<String>,
    /// How many cells of the open row have ended.
    cell: usize,
}

impl Drafting {
    pub fn write(&mut self, words: &str) {
        let text = &mut self.open.text;
        for c in
            words.chars().filter(|c| is_printable(*c) && !"\u{ad}\u{200b}\u{feff}".contains(*c))
        {
            if self.open.kind == BlockKind::Code || !c.is_whitespace() {
                text.push(c);
            } else if !text.is_empty() && !text.ends_with(char::is_whitespace) {
                text.push(' ');
            }
        }
    }

    pub fn break_line(&mut self) {
        match self.open.kind {
            BlockKind::Row => self.write(" "),
            _ => self.open.text.push('\n'),
        }
    }

    pub fn begin(&mut self, role: Role) {
        self.roles.push((self.open.text.len(), role));
    }

    pub fn end(&mut self) {
        let span = self.roles.pop().map(|(start, role)| (start..self.open.text.len(), role));
        self.open.spans.extend(span);
    }

    /// Ends the open paragraph. In a row, which is one, it only parts words.
    pub fn next(&mut self, kind: BlockKind) {
        if self.open.kind == BlockKind::Row {
            return self.write(" ");
        }
        let length = self.open.text.len();
        let unended =
            self.roles.iter_mut().map(|(at, role)| (std::mem::take(at)..length, role.clone()));
        self.open.spans.extend(unended);
        if self.open.text.trim().is_empty() {
            (self.open.text, self.open.spans) = Default::default();
        } else {
            self.done.push(std::mem::take(&mut self.open));
        }
        self.open.kind = kind;
    }

    pub fn begin_table(&mut self) {
        self.headings.clear();
    }

    pub fn begin_cell(&mut self) {
        if let Some(heading) = self.headings.get(self.cell).filter(|it| !it.is_empty()) {
            self.open.text.push_str(&format!("{heading}: "));
        }
    }

    pub fn end_cell(&mut self) {
        self.open.text.push('\t');
        self.cell += 1;
    }

    /// A row of headings is kept only as the names of the cells below it.
    pub fn end_row(&mut self, is_headings: bool) {
        if is_headings {
            let row = std::mem::take(&mut self.open);
            self.headings = row.text.split('\t').map(|cell| cell.trim().to_owned()).collect();
        } else if self.open.kind == BlockKind::Row {
            self.done.push(std::mem::take(&mut self.open));
        }
        self.roles.iter_mut().for_each(|(start, _)| *start = 0);
        self.cell = 0;
    }

    pub fn finish(mut self) -> Vec<Paragraph> {
        self.next(BlockKind::Paragraph);
        self.done
    }
}

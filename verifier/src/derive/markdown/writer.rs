//! Writes blocks, lists, spans and plain tables, for every version. A change here changes them all.

use super::heading_level;
use crate::derive::cap::TEXT_BYTES;
use crate::derive::markup::Tag;
use crate::frozen::unicode::{is_printable, is_space};

const BLOCKS: &str = "address article aside blockquote body caption dd details dialog div dl dt fieldset \
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr iframe legend li main menu nav ol p pre \
    section summary table td th tr ul";
/// Of lists, quotations and spans. What is nested deeper is written flat.
const MAX_DEPTH: usize = 12;

#[derive(Default)]
pub(super) struct Writer {
    out: String,
    pub line: String,
    /// A space waits for the next word, so that it falls outside the spans that end before it.
    pub space: bool,
    /// What begins and ends each open span, and how many of them this line has begun.
    spans: Vec<(&'static str, String)>,
    begun: usize,
    /// For each open quotation and list item: what its next line starts with.
    margins: Vec<String>,
    /// For each open list: its last number, if it has numbers.
    lists: Vec<Option<u32>>,
    heading: usize,
    preformatted: usize,
    /// How many tables are open. Only the outermost is written as one.
    pub tables: usize,
    pub rows: Vec<Vec<String>>,
    cell_bytes: usize,
}

impl Writer {
    pub fn open(&mut self, tag: &Tag) {
        self.part(tag.name);
        match tag.name {
            "table" => self.tables += 1,
            "tr" if self.tables == 1 => self.rows.push(Vec::new()),
            "pre" => self.preformatted += 1,
            "br" if self.is_code() => self.line.push('\n'),
            "br" | "button" | "input" | "option" | "textarea" => self.space = true,
            "blockquote" => self.margins.push("> ".to_owned()),
            "ul" | "menu" => self.lists.push(None),
            "ol" => {
                let start = tag.get("start").and_then(|start| start.parse::<u32>().ok());
                self.lists.push(Some(start.unwrap_or(1).saturating_sub(1)));
            }
            "li" => self.margins.push(match self.lists.last_mut() {
                Some(Some(number)) => {
                    *number = number.saturating_add(1);
                    format!("{number}. ")
                }
                _ => "- ".to_owned(),
            }),
            "a" => self.spans.push(match tag.get("href") {
                Some(href) => ("[", format!("]({})", destination(&href))),
                None => ("", String::new()),
            }),
            name => {
                self.spans.extend(span(name).map(|(start, end)| (start, end.to_owned())));
                self.heading = heading_level(name).unwrap_or(self.heading);
            }
        }
    }

    pub fn close(&mut self, name: &str) {
        if ["td", "th"].contains(&name) && self.tables == 1 {
            let cell = self.take_line();
            self.cell_bytes += cell.len() + 3;
            self.rows.last_mut().into_iter().for_each(|row| row.push(cell.clone()));
        }
        self.part(name);
        match name {
            "table" => {
                self.tables = self.tables.saturating_sub(1);
                if self.tables == 0 {
                    self.end_table();
                }
            }
            "pre" => self.preformatted = self.preformatted.saturating_sub(1),
            "blockquote" | "li" => drop(self.margins.pop()),
            "ul" | "menu" | "ol" => drop(self.lists.pop()),
            "button" | "option" => self.space = true,
            _ if heading_level(name).is_some() => self.heading = 0,
            _ if name == "a" || span(name).is_some() => {
                self.end_spans(self.spans.len().saturating_sub(1));
                self.spans.pop();
            }
            _ => {}
        }
    }

    pub fn text(&mut self, text: &str) {
        if self.is_code() {
            return self.line.push_str(text);
        }
        for c in text.chars() {
            if c.is_ascii_whitespace() {
                self.space = true;
                continue;
            }
            self.begin_word();
            if "\\`*_[]<|~".contains(c) || (self.line.is_empty() && "#>-+".contains(c)) {
                self.line.push('\\');
            }
            self.line.push(c);
        }
    }

    /// Writes the space and the starts of spans that wait for a word.
    pub fn begin_word(&mut self) {
        if std::mem::take(&mut self.space) && !self.line.is_empty() {
            self.line.push(' ');
        }
        let depth = self.spans.len().min(MAX_DEPTH);
        self.line.extend(self.spans[self.begun..depth].iter().map(|(start, _)| *start));
        self.begun = depth;
    }

    /// Whether what more is written would be cut off.
    pub fn is_full(&self) -> bool {
        self.out.len() + self.line.len() + self.cell_bytes > 2 * TEXT_BYTES
    }

    pub fn finish(mut self) -> String {
        self.end_table();
        self.end_block();
        self.out.chars().filter(is_printable).collect()
    }

    fn is_code(&self) -> bool {
        self.preformatted > 0 && self.tables == 0
    }

    /// Parts what comes before a block's edge from what follows.
    pub fn part(&mut self, tag: &str) {
        if !is_block(tag) {
        } else if self.tables > 0 && !self.rows.is_empty() {
            self.space = true;
        } else {
            self.end_block();
        }
    }

    fn end_spans(&mut self, keep: usize) {
        while self.begun > keep {
            self.begun -= 1;
            self.line.push_str(&self.spans[self.begun].1);
        }
    }

    fn take_line(&mut self) -> String {
        self.end_spans(0);
        std::mem::take(&mut self.line)
    }

    fn end_block(&mut self) {
        let line = self.take_line();
        if line.chars().all(is_space) {
        } else if self.is_code() {
            let longest = line.split(|c| c != '`').map(str::len).max().unwrap_or(0);
            let fence = "`".repeat(longest.max(2) + 1);
            self.write(&format!("{fence}\n{}\n{fence}", line.trim_matches('\n')));
        } else {
            self.write(format!("{} {line}", "#".repeat(self.heading)).trim_start_matches(is_space));
        }
    }

    fn end_table(&mut self) {
        let mut rows = std::mem::take(&mut self.rows);
        self.cell_bytes = 0;
        rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
        let Some(width) = rows.iter().map(Vec::len).max() else { return };
        rows[0].resize(width, String::new());
        rows.insert(1, vec!["---".to_owned(); width]);
        let lines: Vec<_> = rows.iter().map(|row| format!("| {} |", row.join(" | "))).collect();
        self.write(&lines.join("\n"));
    }

    pub fn write(&mut self, block: &str) {
        if !self.out.is_empty() {
            self.out.push('\n');
        }
        for line in block.lines() {
            // Margins can make short lines a hundred times as long.
            if self.out.len() > 2 * TEXT_BYTES {
                return;
            }
            for margin in self.margins.iter_mut().take(MAX_DEPTH) {
                self.out.push_str(margin);
                // An item's marker stands on its first line only.
                if margin != "> " {
                    *margin = " ".repeat(margin.len());
                }
            }
            self.out.extend([line, "\n"]);
        }
    }
}

pub(super) fn is_block(tag: &str) -> bool {
    BLOCKS.split(' ').any(|block| block == tag)
}

fn span(tag: &str) -> Option<(&'static str, &'static str)> {
    Some(match tag {
        "b" | "strong" => ("**", "**"),
        "i" | "em" => ("*", "*"),
        "s" | "del" | "strike" => ("~~", "~~"),
        // Markdown has neither, and 10⁶ must not read as 106.
        "sup" => ("<sup>", "</sup>"),
        "sub" => ("<sub>", "</sub>"),
        _ => return None,
    })
}

fn destination(href: &str) -> String {
    let spelled = |c: char| match c {
        ' ' | '(' | ')' | '<' | '>' | '|' | '\\' | '\n' | '\t' => format!("%{:02X}", c as u8),
        _ => c.to_string(),
    };
    href.trim_matches(is_space).chars().take(2000).map(spelled).collect()
}

//! Cuts prose into statements, and gives each the citations that cover it.

use std::ops::Range;

use waybill_shared::record::ends_sentence;
use waybill_shared::text::sentences;

use super::citations::{Citation, Prose};
use super::quotations;

#[derive(Debug, Default)]
pub struct Statement {
    pub text: String,
    /// As the document gives them.
    pub urls: Vec<String>,
    /// Its markers that lead to no address.
    pub dangling: Vec<String>,
    /// Its words in quotation marks.
    pub quotations: Vec<String>,
}

impl Statement {
    pub fn is_cited(&self) -> bool {
        !self.urls.is_empty() || !self.dangling.is_empty()
    }

    pub(super) fn is_lead(&self) -> bool {
        self.text.ends_with([':', '：'])
    }

    fn cite(&mut self, citation: &Citation) {
        for (own, new) in
            [(&mut self.urls, &citation.urls), (&mut self.dangling, &citation.dangling)]
        {
            for one in new {
                own.extend((!own.contains(one)).then(|| one.clone()));
            }
        }
    }
}

/// A row is one statement.
pub(super) fn of(prose: &Prose, is_row: bool) -> Vec<Statement> {
    let text = &prose.text;
    let quoted = quotations::find(text, &prose.code);
    let ranges = if is_row { Vec::from_iter(Some(0..text.len())) } else { cut(prose, &quoted) };
    let statement = |range: &Range<usize>| {
        let own = quoted.iter().filter(|quote| range.contains(&quote.start));
        let quotes = own.map(|quote| quotations::as_quote(&text[quote.clone()]));
        // A cell that had only a citation is left with the heading of its column.
        let cells = text[range.clone()].split('\t').map(str::trim);
        let cells = cells.filter(|cell| !is_row || !(cell.is_empty() || cell.ends_with(':')));
        Statement {
            text: cells.collect::<Vec<_>>().join("; "),
            quotations: quotes.filter(|quote| quote.contains(char::is_alphanumeric)).collect(),
            ..Statement::default()
        }
    };
    let mut statements: Vec<_> = ranges.iter().map(statement).collect();
    let owner = |citation: &Citation| {
        ranges.partition_point(|range| range.start < citation.at).saturating_sub(1)
    };
    for citation in &prose.citations {
        statements.get_mut(owner(citation)).into_iter().for_each(|own| own.cite(citation));
    }
    let markers = |sentence: usize| {
        prose.citations.iter().filter(move |it| it.is_marker && owner(it) == sentence)
    };
    let Some(last) = ranges.len().checked_sub(1) else { return statements };
    let ends_paragraph =
        |it: &Citation| !text[it.at.min(text.len())..].contains(char::is_alphanumeric);
    if markers(last).any(ends_paragraph) {
        // The citation that comes next is as likely to be meant as the one at the end.
        let mut next = last;
        for (position, statement) in statements.iter_mut().enumerate().rev() {
            if markers(position).next().is_some() {
                next = position;
            } else if is_coverable(statement) {
                markers(next).chain(markers(last)).for_each(|citation| statement.cite(citation));
            }
        }
    }
    statements
}

/// For citations that follow a paragraph.
pub(super) fn cover(statements: &mut [Statement], citations: &[Citation]) {
    let count = statements.len();
    for (position, statement) in statements.iter_mut().enumerate() {
        if position + 1 == count || is_coverable(statement) {
            citations.iter().for_each(|citation| statement.cite(citation));
        }
    }
}

fn is_coverable(statement: &Statement) -> bool {
    !statement.is_cited() && !statement.text.ends_with(['?', '？'])
}

/// No sentence ends inside code or a quotation, and one always ends where a marker follows its stop.
fn cut(prose: &Prose, quoted: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut text = prose.text.clone();
    let inner = |quote: &Range<usize>| {
        let words = prose.text[quote.clone()].trim_end_matches(|c: char| !c.is_alphanumeric());
        quote.start..quote.start + words.len()
    };
    for range in quoted.iter().map(inner).chain(prose.code.iter().cloned()) {
        if text.get(range.clone()).is_some() {
            text.replace_range(range.clone(), &"X".repeat(range.len()));
        }
    }
    let is_end = |at: &usize| {
        let (before, after) = text.split_at_checked(*at).unwrap_or_default();
        ends_sentence(before) && !after.trim_start().starts_with(char::is_lowercase)
    };
    let ends = prose.citations.iter().filter(|it| it.is_marker).map(|it| it.at).filter(is_end);
    let (mut ranges, mut start) = (Vec::new(), 0);
    for end in ends.chain([text.len()]) {
        let own = sentences(&text[start..end]).into_iter();
        ranges.extend(own.map(|range| start + range.start..start + range.end));
        start = end;
    }
    ranges.retain(|range| prose.text[range.clone()].contains(char::is_alphanumeric));
    ranges
}

//! The ways in which an occurrence of a quote could mislead.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::index::Index;
use super::negation;
use super::search::span;
use crate::record::{Warning, ends_sentence};
use crate::spelling::shown_as_serialized;
use crate::text::{Mark, MarkKind};

/// A way in which a true quote could still mislead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Caution {
    SpansBlocks,
    Elided,
    NegationCut,
    StruckText,
    UnsupportedFigure,
    AgentSupplied,
    ThirdPartyFrame,
    Contradicted,
    NotText,
    FormulaCut,
    Uncertain,
    OtherRow,
}

shown_as_serialized!(Caution);

impl Caution {
    fn explanation(self) -> &'static str {
        match self {
            Self::SpansBlocks => "The quote runs across separate paragraphs or cells.",
            Self::Elided => "The quote leaves out words in its middle.",
            Self::NegationCut => "The quote leaves out a negation that stands beside it.",
            Self::StruckText => "The quote includes text that the page struck out.",
            Self::UnsupportedFigure => "The statement has a figure that is in none of its quotes.",
            Self::AgentSupplied => {
                "The quoted text was supplied by the agent, could be edited, or repeats words that the agent typed or put in a URL."
            }
            Self::NotText => {
                "A picture, symbol or formula that Waybill could not read stands in or beside the quote."
            }
            Self::FormulaCut => "The quote has only a part of a formula.",
            Self::Uncertain => {
                "Waybill could not tell that a person sees just these words here, in this order. If a web page was fetched, capture it with the browser."
            }
            Self::OtherRow => "The statement names another row of the table than the quote's.",
            Self::Contradicted => "A model reads the quotes as contradicting the statement.",
            Self::ThirdPartyFrame => "The quote is from a frame of another origin than the page's.",
        }
    }
}

impl From<Caution> for Warning {
    fn from(caution: Caution) -> Self {
        Self::new(&caution.to_string(), caution.explanation())
    }
}

pub(super) fn cautions(index: &Index, parts: &[Range<usize>]) -> Vec<Caution> {
    let (text, span) = (index.text(), span(parts));
    let (first_block, last_block) = (index.block_at(span.start), index.block_at(span.end));
    let before = text.get(first_block.start..span.start).unwrap_or_default();
    let omitted = parts.windows(2).filter_map(|pair| text.get(pair[0].end..pair[1].start));
    let negation_cut =
        negation::is_cut(before, &text[span.clone()], &text[span.end..last_block.end])
            || omitted.into_iter().any(negation::is_within);
    let marked = |kind| parts.iter().any(|part| index.touches(kind, part));
    [
        (first_block.end < span.end && !index.cells.is_along_a_row(&span), Caution::SpansBlocks),
        (parts.len() > 1, Caution::Elided),
        (negation_cut, Caution::NegationCut),
        (marked(MarkKind::Struck), Caution::StruckText),
        (marked(MarkKind::Editable), Caution::AgentSupplied),
        (marked(MarkKind::ThirdParty), Caution::ThirdPartyFrame),
        (borders(index, MarkKind::StandIn, &span), Caution::NotText),
        (parts.iter().any(|part| cuts_formula(index, part)), Caution::FormulaCut),
        (borders(index, MarkKind::Uncertain, &span), Caution::Uncertain),
    ]
    .into_iter()
    .filter_map(|(applies, caution)| applies.then_some(caution))
    .collect()
}

/// Whether a mark is in `span`, or next to it in the same sentence.
fn borders(index: &Index, kind: MarkKind, span: &Range<usize>) -> bool {
    let (text, is_space) = (index.text(), |c: char| c.is_whitespace() && !"\t\n".contains(c));
    let before = text[..span.start].trim_end_matches(is_space);
    let end = text.len() - text[span.end..].trim_start_matches(is_space).len();
    let is_own = |mark: &Mark| {
        let is_in_next = mark.start >= span.end && ends_sentence(&text[span.clone()]);
        let is_in_last = mark.start < mark.end && mark.end <= span.start && ends_sentence(before);
        !is_in_next && !is_in_last
    };
    index.ending_from(kind, before.len()).iter().take_while(|mark| mark.start <= end).any(is_own)
}

/// A formula often ends with its sentence's punctuation, which is no part of it.
fn cuts_formula(index: &Index, part: &Range<usize>) -> bool {
    [part.start, part.end].into_iter().any(|at| {
        index.ending_from(MarkKind::Formula, at).first().is_some_and(|mark| {
            mark.start < at
                && !index.text()[at..mark.end].trim_matches(['.', ',', ';', ' ']).is_empty()
        })
    })
}

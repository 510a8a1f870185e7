//! Cite or fail: a claim is stored only with the page's own words for each of its quotes.

use std::ops::Range;

use waybill_capture::parts::own_words;
use waybill_ledger::{Run, Tx};
use waybill_shared::catalogue::evidence::Claim;
use waybill_shared::gate::{Caution, Found, Index, MAX_QUOTE, Meant, unsupported_figures};
use waybill_shared::id::{CaptureId, ClaimId};
use waybill_shared::record::{ClaimRecord, Evidence, Passage, Place, Warning};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::text::shorten;
use waybill_system::{clock, random};

use super::cite::{self, Cited};
use super::texts::Texts;
use super::{ensure_open, ensure_room_for_claims};

const MAX_STATEMENT: usize = 8000;
const MAX_QUOTES: usize = 20;
/// White space and notes can make a passage far longer than the quote that found it.
const MAX_PASSAGE: usize = 64_000;
const MAX_TYPE: usize = 64;
const MAX_NEAR: usize = 1000;

/// Checks what needs no ledger.
pub fn check_shape(claim: &Claim) -> Result<(), Refusal> {
    let invalid = |message, hint| Err(Refusal::new(Code::InvalidInput, message, hint));
    let too_large = |message: String| {
        Err(Refusal::new(
            Code::TooLarge,
            message,
            "Make it shorter, or split it into several claims.",
        ))
    };
    let mut quotes = claim.evidence.iter().filter_map(|evidence| evidence.quote.as_ref());
    if claim.statement.trim().is_empty() {
        invalid("the statement is blank", "Say what the quotes show.")
    } else if claim.evidence.is_empty() {
        invalid("a claim needs at least one quote", "Give evidence: [{capture, quote}].")
    } else if claim.statement.len() > MAX_STATEMENT {
        too_large(format!("a statement may have at most {MAX_STATEMENT} bytes"))
    } else if claim.evidence.len() > MAX_QUOTES {
        too_large(format!("a claim may have at most {MAX_QUOTES} quotes"))
    } else if quotes.any(|quote| quote.len() > MAX_QUOTE) {
        too_large(format!("a quote may have at most {MAX_QUOTE} bytes"))
    } else if claim.evidence.iter().flat_map(|quote| &quote.near).any(|near| near.len() > MAX_NEAR)
    {
        too_large(format!("near may have at most {MAX_NEAR} bytes"))
    } else if claim.kind.as_ref().is_some_and(|kind| kind.len() > MAX_TYPE) {
        too_large(format!("a type may have at most {MAX_TYPE} bytes"))
    } else {
        Ok(())
    }
}

/// The record of a claim for `run`, to which its captures must belong.
pub fn gate(
    tx: &Tx,
    texts: &Texts,
    run: &Run,
    claim: Claim,
    advice: Option<Caution>,
) -> Result<ClaimRecord, Refusal> {
    ensure_open(run)?;
    let mut record = ground(tx, texts, claim, false, advice)?;
    record.lens = super::rules::check(tx, texts, &run.id, &record)?;
    Ok(record)
}

/// The same for any run. With `is_selected`, its quote is what the person has selected.
pub fn ground(
    tx: &Tx,
    texts: &Texts,
    claim: Claim,
    is_selected: bool,
    advice: Option<Caution>,
) -> Result<ClaimRecord, Refusal> {
    let (mut evidence, mut warnings, mut quoted) = (Vec::new(), Vec::new(), Vec::new());
    for (position, quote) in claim.evidence.iter().enumerate() {
        let near = quote.near.as_deref().filter(|near| !near.trim().is_empty());
        let meant = Meant { is_selected, at: quote.at, near, statement: &claim.statement };
        let Cited { capture, title, found, label } =
            cite::find(tx, texts, quote, meant).map_err(|refusal| Refusal {
                message: format!("evidence[{position}]: {}", refusal.message),
                ..refusal
            })?;
        let index = texts.get(tx, &capture)?;
        if found.parts.iter().map(|part| part.len()).sum::<usize>() > MAX_PASSAGE {
            let message = format!("evidence[{position}]: the passage has over {MAX_PASSAGE} bytes");
            return Err(Refusal::new(Code::TooLarge, message, "Quote its parts one by one."));
        }
        let kind = label.as_ref().map(|label| label.code.as_str());
        quoted.extend(found.parts.iter().map(|part| own_words(kind, &index.text()[part.clone()])));
        quoted.extend(index.setting(&found.parts, &title).into_iter().map(str::to_owned));
        // A statement that only repeats its quote has no figure of its own.
        quoted.extend(
            quote
                .quote
                .iter()
                .filter(|quote| **quote == claim.statement && quote.contains(char::is_alphabetic))
                .cloned(),
        );
        // Of several quotes, some may well be from the rows that the statement compares its own with.
        let is_astray =
            claim.evidence.len() == 1 && index.is_other_row_meant(&found.parts, &claim.statement);
        let cautions = found.cautions.iter().copied().chain(is_astray.then_some(Caution::OtherRow));
        for warning in cautions.map(Warning::from).chain(label) {
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
        evidence.push(evidence_of(capture, &index, found));
    }
    warnings.extend(figure_warning(&claim.statement, &quoted));
    warnings.extend(advice.map(Warning::from));
    Ok(ClaimRecord {
        id: ClaimId::from_random(random::bytes()),
        statement: claim.statement,
        kind: claim.kind,
        claimed_at: clock::rfc3339(),
        evidence,
        warnings,
        withdrawn_at: None,
        lens: None,
        support: None,
    })
}

pub(crate) fn add(tx: &Tx, run: &Run, claim: &ClaimRecord) -> Result<(), Refusal> {
    ensure_open(run)?;
    ensure_room_for_claims(run)?;
    Ok(tx.add_claim(run, claim)?)
}

/// Marks a claim as withdrawn. It stays in the run, and every bundle shows or counts it.
pub fn withdraw(tx: &Tx, run: &Run, mut claim: ClaimRecord) -> Result<(), Refusal> {
    ensure_open(run)?;
    claim.withdrawn_at.get_or_insert_with(clock::rfc3339);
    Ok(tx.update_claim(&claim)?)
}

fn evidence_of(capture: CaptureId, index: &Index, found: Found) -> Evidence {
    let passages = |ranges: Vec<Range<usize>>| {
        let passage = |Range { start, end }| Passage {
            start,
            end,
            text: index.text()[start..end].to_owned(),
        };
        ranges.into_iter().map(passage).collect()
    };
    let headings = index.headings(&found.parts).unwrap_or_default();
    let place = Place {
        row: passages(headings.row),
        column: passages(headings.column),
        page: index.page_of(&found.parts),
        occurrence: found.occurrence,
    };
    Evidence { capture, passages: passages(found.parts), place }
}

fn figure_warning(statement: &str, quoted: &[String]) -> Option<Warning> {
    let passages: Vec<_> = quoted.iter().map(String::as_str).collect();
    let figures = shorten(&unsupported_figures(statement, &passages).join(", "), 200);
    let mut warning = Warning::from(Caution::UnsupportedFigure);
    warning.message = format!("{}: {figures}.", warning.message.trim_end_matches('.'));
    (!figures.is_empty()).then_some(warning)
}

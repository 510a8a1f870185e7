//! Whether a claim's own quotes support it.

use std::sync::Arc;

use waybill_ledger::Tx;
use waybill_models::support::{Judge, Source};
use waybill_shared::gate::Index;
use waybill_shared::record::{ClaimRecord, Passage, Ruling, Support};
use waybill_shared::refusal::Refusal;

use super::stored_capture;
use super::texts::Texts;

/// The text and the title of each quote's capture.
pub struct Quoted(Vec<(Arc<Index>, String)>);

impl Quoted {
    pub fn of(tx: &Tx, texts: &Texts, claim: &ClaimRecord) -> Result<Self, Refusal> {
        let pages = claim.evidence.iter().map(|quote| {
            let capture = stored_capture(tx, &quote.capture)?;
            Ok((texts.get(tx, &capture.id)?, capture.provenance.title))
        });
        pages.collect::<Result<_, Refusal>>().map(Self)
    }

    /// Each quote is read in its whole sentences, and under its headings.
    pub fn support(self, judge: &Judge, claim: &ClaimRecord) -> Support {
        let is_repeated = |quote: &Passage| quote.text == claim.statement.trim();
        if claim.warnings.is_empty()
            && claim.evidence.iter().flat_map(|it| &it.passages).any(is_repeated)
        {
            let method = Some(Support::WORDS.to_owned());
            return Support { verdict: Ruling::Supported, reasons: Vec::new(), method };
        }
        let sources = self.0.into_iter().zip(&claim.evidence).map(|((index, title), quote)| {
            let parts: Vec<_> = quote.passages.iter().map(Passage::range).collect();
            Source::quoted(index, &title, &parts)
        });
        let sources: Vec<_> = sources.collect();
        judge.judge(&claim.statement, &sources.iter().collect::<Vec<_>>()).support
    }
}

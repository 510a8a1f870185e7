//! What a cited bundle shows of a capture, whether or not its run is sealed yet.

use waybill_ledger::Tx;
use waybill_shared::id::CaptureId;
use waybill_shared::record::{Contents, Passage, sentence_lengths};
use waybill_shared::refusal::Refusal;

use super::damaged;
use super::texts::stored_text;

/// Each run of neighbouring sentences that `passages` touch.
pub fn excerpts(
    tx: &Tx,
    capture: &CaptureId,
    passages: &[&Passage],
) -> Result<Vec<String>, Refusal> {
    let text = stored_text(tx, capture)?.unwrap_or_default();
    // A capture keeps the cuts that it was sealed with.
    let lengths = match tx.leaf_contents(capture)? {
        Some(json) => {
            serde_json::from_str::<Contents>(&json).map_err(|_| damaged(capture))?.sentence_lengths
        }
        None => sentence_lengths(&text, &tx.marks(capture)?),
    };
    let mut ranges: Vec<_> = passages.iter().map(|passage| passage.range()).collect();
    ranges.sort_by_key(|range| range.start);
    let mut ranges = ranges.into_iter().peekable();
    let (mut excerpts, mut start, mut shown_to) = (Vec::<String>::new(), 0, None);
    for length in lengths {
        let end = start + length;
        while ranges.next_if(|range| range.end <= start).is_some() {}
        if ranges.peek().is_some_and(|range| range.start < end) {
            let sentence = text.get(start..end).ok_or_else(|| damaged(capture))?;
            match excerpts.last_mut().filter(|_| shown_to == Some(start)) {
                Some(excerpt) => excerpt.push_str(sentence),
                None => excerpts.push(sentence.to_owned()),
            }
            shown_to = Some(end);
        }
        start = end;
    }
    Ok(excerpts)
}

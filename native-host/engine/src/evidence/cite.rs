//! Finds what a piece of evidence points at: words, a JSON pointer into metadata, or a cue.

use std::ops::Range;

use waybill_capture::parts;
use waybill_ledger::{CaptureRow, Tx};
use waybill_shared::catalogue::evidence::Quote;
use waybill_shared::gate::{Caution, Found, Index, Meant};
use waybill_shared::id::CaptureId;
use waybill_shared::record::{Derived, Warning};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::text::{Mark, MarkKind, PageText};

use super::stored_capture;
use super::texts::Texts;

pub struct Cited {
    /// A pointer or a cue leads from the page's capture to the one derived from it.
    pub capture: CaptureId,
    pub title: String,
    pub found: Found,
    pub label: Option<Warning>,
}

pub fn find(tx: &Tx, texts: &Texts, quote: &Quote, meant: Meant) -> Result<Cited, Refusal> {
    let named = stored_capture(tx, &quote.capture)?;
    if let Some(kind) = &named.provenance.obstruction {
        let message = format!("{} shows an obstruction ({kind}), not content", named.id);
        let hint = "Find another source, or ask the person to open the page in their own browser.";
        return Err(Refusal::new(Code::Obstructed, message, hint));
    }
    let (capture, starts) = match (&quote.pointer, quote.cue) {
        (None, None) => (named, Vec::new()),
        (Some(pointer), None) if pointer.starts_with('/') && !pointer.contains('=') => {
            let starts = vec![format!("{pointer} = "), format!("{pointer}/")];
            (derived(tx, &named, Derived::METADATA, "structured")?, starts)
        }
        (None, Some(cue)) => {
            (derived(tx, &named, Derived::SUBTITLES, "video")?, vec![format!("[{cue}, ")])
        }
        _ => {
            let message = "give a pointer like /prices/0 or a cue, not both";
            return Err(Refusal::new(
                Code::InvalidInput,
                message,
                "Read the derived capture for them.",
            ));
        }
    };
    let index = texts.get(tx, &capture.id)?;
    let label = capture.provenance.derived.as_ref().map(|derived| parts::label(&derived.kind));
    let found = if starts.is_empty() {
        let mut found = index.find_meant(quote.quote.as_deref().unwrap_or_default(), meant)?;
        // A value means nothing without its pointer, nor a cue without its time.
        if label.as_ref().is_some_and(parts::is_label) {
            let (first, last) = (&found.parts[0], &found.parts[found.parts.len() - 1]);
            found.parts = vec![whole_lines(index.text(), first.start..last.end)];
        }
        found
    } else {
        let range = lines_starting(index.text(), &starts).ok_or_else(|| {
            let hint = format!("waybill_read lists them, in {}.", capture.id);
            Refusal::new(Code::QuoteNotFound, "the capture has no such pointer or cue", hint)
        })?;
        if let Some(words) = &quote.quote {
            let text = index.text()[range.clone()].to_owned();
            Index::new(PageText { text, ..PageText::default() }).find(words)?;
        }
        Found { parts: vec![range], ..Found::default() }
    };
    let found = if label.is_some() { with_cautions(tx, &capture.id, found)? } else { found };
    Ok(Cited { capture: capture.id, title: capture.provenance.title, found, label })
}

/// The capture of this kind that is `named`, or was derived from it.
fn derived(tx: &Tx, named: &CaptureRow, kind: &str, part: &str) -> Result<CaptureRow, Refusal> {
    let is_it = |capture: &CaptureRow| {
        capture.provenance.derived.as_ref().is_some_and(|derived| {
            derived.kind == kind && (capture.id == named.id || derived.capture == named.id)
        })
    };
    tx.captures(&named.run)?.into_iter().find(is_it).ok_or_else(|| {
        let message = format!("Waybill extracted no {} from {}", kind.replace('_', " "), named.id);
        let hint = format!("Capture the page with {part:?} among the parts, or quote the text.");
        Refusal::new(Code::InvalidInput, message, hint)
    })
}

/// The first run of lines that each begin with one of `starts`.
fn lines_starting(text: &str, starts: &[String]) -> Option<Range<usize>> {
    let is_it = |line: &&str| starts.iter().any(|start| line.starts_with(start));
    let lines = || text.split_inclusive('\n');
    let start: usize = lines().take_while(|line| !is_it(line)).map(str::len).sum();
    let length: usize = text[start..].split_inclusive('\n').take_while(is_it).map(str::len).sum();
    (length > 0).then(|| start..start + text[start..start + length].trim_end().len())
}

fn whole_lines(text: &str, range: Range<usize>) -> Range<usize> {
    let start = text[..range.start].rfind('\n').map_or(0, |at| at + 1);
    start..text[range.end..].find('\n').map_or(text.len(), |at| range.end + at)
}

/// Warns if the lines repeat what the agent typed, as a search page's title does, or are from a frame.
fn with_cautions(tx: &Tx, capture: &CaptureId, mut found: Found) -> Result<Found, Refusal> {
    let marks = tx.marks(capture)?;
    for (kind, caution) in [
        (MarkKind::Editable, Caution::AgentSupplied),
        (MarkKind::ThirdParty, Caution::ThirdPartyFrame),
    ] {
        let touches =
            |mark: &Mark| mark.kind == kind && found.parts.iter().any(|part| mark.touches(part));
        found.cautions.extend(marks.iter().any(touches).then_some(caution));
    }
    Ok(found)
}

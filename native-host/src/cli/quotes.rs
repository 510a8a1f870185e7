//! Claims the quotes of `waybill capture`, and reports on each.

use waybill_engine::{Caller, Control, Engine};
use waybill_ledger::Tx;
use waybill_shared::catalogue::evidence::{Claim, Claimed, Quote};
use waybill_shared::id::CaptureId;
use waybill_shared::record::Warning;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::text::shorten;

use super::capture_flags::PlanFlags;
use super::terminal::note;

/// Every quote is tried. Of those refused, the last is the command's error.
pub fn claim_all(
    engine: &Engine,
    caller: &Caller,
    captures: &[CaptureId],
    plan: &PlanFlags,
    quotes: &[String],
) -> Result<(), Refusal> {
    let mut refusals = Vec::new();
    for (statement, quotes) in plan.claims(quotes) {
        let (mut cited, refused) = (Vec::new(), refusals.len());
        for quote in quotes {
            let Some(best) = best_source(engine, captures, quote, &cited)? else { continue };
            // A claim is refused at its first bad quote, which would hide the others.
            if quotes.len() > 1 {
                let found = engine.ledger.read(|tx| engine.texts.get(tx, &best)?.find(quote));
                refusals.extend(found.err().map(|refusal| about(quote, refusal)));
            }
            cited.push((best, quote.as_str()));
        }
        if refusals.len() > refused {
            continue;
        }
        let evidence =
            cited.into_iter().map(|(capture, quote)| Quote::of(capture, quote)).collect();
        let claim = Claim { statement: statement.clone(), evidence, kind: plan.kind.clone() };
        match engine.run(caller, claim, &Control::default()) {
            Ok(claimed) => note_found(statement, &claimed),
            Err(refusal) => refusals.push(about(statement, refusal)),
        }
    }
    let Some(last) = refusals.pop() else { return Ok(()) };
    for Refusal { message, code, untrusted, .. } in &refusals {
        note(format_args!("Refused {message} [{code}]"));
        untrusted.iter().for_each(|(name, text)| note(format_args!("  {name}: {text}")));
    }
    Err(last)
}

pub fn note_warnings(warnings: &[Warning]) {
    for warning in warnings {
        note(format_args!("  warning: {} [{}]", warning.message, warning.code));
    }
}

fn note_found(statement: &str, Claimed { warnings, places, untrusted, .. }: &Claimed) {
    note(format_args!("Found \"{}\"", shorten(statement.trim(), 100)));
    for cell in &untrusted.headings {
        for (name, words) in [("row", &cell.row), ("column", &cell.column)] {
            if !words.is_empty() {
                note(format_args!("  {name}: {}", words.join(" / ").replace('\n', " ")));
            }
        }
    }
    for place in places {
        place.page.inspect(|page| note(format_args!("  page {page}")));
        place.occurrence.iter().for_each(|which| note(format_args!("  occurrence {which}")));
    }
    note_warnings(warnings);
}

fn about(words: &str, refusal: Refusal) -> Refusal {
    let why = refusal.message.trim_start_matches("evidence[0]: ");
    let next = match refusal.code {
        Code::LensRefused => &refusal.hint,
        Code::QuoteHidden => "If scrolling or opening a section shows the words, add --expand.",
        _ => "Quote whole words, as the page shows them.",
    };
    Refusal {
        message: format!("\"{}\": {why}", shorten(words.trim(), 100)),
        hint: format!("No bundle was written. {next}"),
        ..refusal
    }
}

/// The capture in which `quote` stands most cleanly; failing that, the one that explains best.
/// The same words given twice for one claim are looked for in two pages.
fn best_source(
    engine: &Engine,
    captures: &[CaptureId],
    quote: &str,
    cited: &[(CaptureId, &str)],
) -> Result<Option<CaptureId>, Refusal> {
    let rank = |tx: &Tx, capture: &CaptureId| {
        let provenance = tx.capture(capture)?.map(|row| row.provenance).unwrap_or_default();
        let Ok(index) = engine.texts.get(tx, capture) else { return Ok((4, false, false, 0)) };
        let page = provenance.derived.as_ref().map_or(capture, |derived| &derived.capture);
        let is_cited =
            cited.contains(&(page.clone(), quote)) || cited.contains(&(capture.clone(), quote));
        Ok(match index.find(quote) {
            Ok(_) if provenance.obstruction.is_some() => (1, false, false, 0),
            Ok(found) => (0, is_cited, provenance.derived.is_some(), found.cautions.len()),
            Err(refusal) if refusal.code == Code::QuoteNotFound => {
                (3, refusal.untrusted.is_empty(), false, 0)
            }
            Err(_) => (2, false, false, 0),
        })
    };
    let mut ranked = Vec::new();
    for (position, capture) in captures.iter().enumerate() {
        ranked.push((engine.ledger.read(|tx| rank(tx, capture))?, position, capture));
    }
    Ok(ranked.into_iter().min().map(|(.., capture)| capture.clone()))
}

//! Holds a claim to its type's rule when it is made.

use std::rc::Rc;

use waybill_capture::parts::own_words;
use waybill_ledger::Tx;
use waybill_shared::gate::unsupported_figures;
use waybill_shared::id::RunId;
use waybill_shared::record::{ClaimRecord, Lensed, Passage, Rule};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::text::MarkKind;
use waybill_verifier::lens::independence::{NEAR_COPY, Shingles, Source};
use waybill_verifier::lens::rule;

use crate::evidence::stored_capture;
use crate::evidence::texts::Texts;
use crate::lens::Lens;

/// What to record of the rule that `claim` meets. None if no lens has a say.
pub fn check(
    tx: &Tx,
    texts: &Texts,
    run: &RunId,
    claim: &ClaimRecord,
) -> Result<Option<Lensed>, Refusal> {
    let kind = claim.kind.as_deref().unwrap_or_default();
    let built_in = || claim.kind.as_deref().and_then(Lens::with_type);
    let Some(lens) = tx.lens(run)?.or_else(built_in) else { return Ok(None) };
    let rule = lens.types.get(kind).map(crate::lens::Type::rule).ok_or_else(|| {
        let names: Vec<_> = lens.types.keys().map(|name| &**name).collect();
        Refusal::new(
            Code::LensRefused,
            format!("this run's claims must have a type of the lens {}", lens.name),
            format!("Give one of {} as the type.", names.join(", ")),
        )
    })?;
    let refuse = |reasons: &[String]| {
        let message = format!("a {kind} needs {}: {}", rule::describe(&rule), reasons.join("; "));
        Refusal::new(Code::LensRefused, message, "Add what is missing, and claim it again.")
    };
    if !rule::takes_statement(&rule, &claim.statement) {
        return Err(refuse(&["the statement says none of those".to_owned()]));
    }
    if rule.quotes_show.as_deref() == Some(rule::FIGURE) && figures(claim, &[]).is_empty() {
        return Err(refuse(&["the statement has no figure in digits".to_owned()]));
    }

    let (mut sources, mut reasons) = (Vec::new(), Vec::new());
    for (position, quote) in claim.evidence.iter().enumerate() {
        let id = &quote.capture;
        if claim.evidence[..position].iter().any(|earlier| earlier.capture == *id) {
            continue;
        }
        let passages = rule::passages(claim, id);
        let provenance = stored_capture(tx, id)?.provenance;
        let index = texts.get(tx, id)?;
        let shingles = |text: &str| Rc::new(Shingles::of([text]));
        let page = (rule.sources > 1).then(|| (index.text(), shingles(index.text())));
        // Metadata and subtitles are no more independent than the page that they came with.
        let parent = provenance.derived.as_ref().filter(|_| page.is_some());
        let parent = parent.and_then(|derived| texts.get(tx, &derived.capture).ok());
        let whole = parent.map(|parent| shingles(parent.text()));
        let whole = whole.or_else(|| page.as_ref().map(|(_, own)| Rc::clone(own)));
        let source = Source::new(&provenance, &passages, page);
        let marks = if rule.sources > 1 { tx.marks(id)? } else { Vec::new() };
        let is_typed = marks.iter().any(|mark| {
            mark.kind == MarkKind::Editable && passages.iter().any(|one| mark.touches(&one.range()))
        });
        let kind = provenance.derived.as_ref().map(|derived| derived.kind.as_str());
        let own = |one: &&Passage| Passage { text: own_words(kind, &one.text), ..(*one).clone() };
        let own: Vec<_> = passages.iter().map(own).collect();
        let why = if rule.sources > 1 && (is_typed || source.domain.is_none()) {
            Some("was supplied by the agent".to_owned())
        } else {
            fault(&rule, claim, &own.iter().collect::<Vec<_>>())
        };
        match why {
            Some(why) => reasons.push(format!("{id} {why}")),
            None => sources.push((position, source, whole)),
        }
    }
    let mut clashes = Vec::new();
    for (later, (position, source, whole)) in sources.iter().enumerate() {
        for (earlier, (other_position, other, other_whole)) in sources[..later].iter().enumerate() {
            let pages = whole.as_ref().zip(other_whole.as_ref());
            let is_copy = pages.is_some_and(|(page, other)| page.overlap(other, 1));
            let why = source.depends_on(other).or(is_copy.then_some(NEAR_COPY));
            let Some(why) = why else { continue };
            let [id, other] = [position, other_position].map(|at| &claim.evidence[*at].capture);
            reasons.push(format!("{id} {why} {other}"));
            clashes.push((earlier, later));
        }
    }
    let Some(chosen) = choose(&[], sources.len(), rule.sources, &clashes) else {
        reasons.extend(reasons.is_empty().then(|| format!("it has {}", sources.len())));
        return Err(refuse(&reasons));
    };
    let counted = chosen.into_iter().map(|source| sources[source].0).collect();
    Ok(Some(Lensed { name: lens.name, rule, counted }))
}

/// Why a source does not count, whatever the others are.
fn fault(rule: &Rule, claim: &ClaimRecord, passages: &[&Passage]) -> Option<String> {
    let missing = if rule.quotes_show.is_some() { figures(claim, passages) } else { Vec::new() };
    let lacks =
        || (!missing.is_empty()).then(|| format!("is quoted without {}", missing.join(", ")));
    rule::shortfall(rule, passages).map(str::to_owned).or_else(lacks)
}

/// The statement's figures that `passages` lack. A year beside other figures only dates them.
fn figures(claim: &ClaimRecord, passages: &[&Passage]) -> Vec<String> {
    let is_amount = |figure: &String| {
        let mut places = claim.statement.match_indices(figure.as_str());
        places.any(|(at, _)| {
            let (before, after) = (&claim.statement[..at], &claim.statement[at + figure.len()..]);
            let beside = [before.split_whitespace().next_back(), after.split_whitespace().next()];
            let mut beside = beside.into_iter().flatten();
            beside.any(|word| !word.contains(char::is_numeric) && rule::has_currency(word))
        })
    };
    let is_year = |figure: &String| {
        figure.parse().is_ok_and(|year: u32| (1900..2100).contains(&year)) && !is_amount(figure)
    };
    let has_others = !unsupported_figures(&claim.statement, &[]).iter().all(is_year);
    let passages: Vec<_> = passages.iter().map(|passage| &*passage.text).collect();
    let mut missing = unsupported_figures(&claim.statement, &passages);
    missing.retain(|figure| !(has_others && is_year(figure)));
    missing
}

/// `wanted` of `count` sources, no two of which clash, that start with `chosen`.
fn choose(
    chosen: &[usize],
    count: usize,
    wanted: usize,
    clashes: &[(usize, usize)],
) -> Option<Vec<usize>> {
    if chosen.len() == wanted {
        return Some(chosen.to_vec());
    }
    (chosen.last().map_or(0, |last| last + 1)..count)
        .filter(|next| chosen.iter().all(|earlier| !clashes.contains(&(*earlier, *next))))
        .find_map(|next| choose(&[chosen, &[next]].concat(), count, wanted, clashes))
}

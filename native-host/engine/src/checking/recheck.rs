//! Loads the pages of claims again, and looks for their passages.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use waybill_ledger::{Ledger, Tx};
use waybill_shared::catalogue::capture::{Capture, Captured, Via};
use waybill_shared::catalogue::checking::ClaimState;
use waybill_shared::gate::{Caution, Change, State};
use waybill_shared::id::{CaptureId, RunId};
use waybill_shared::net::WebUrl;
use waybill_shared::parts::Part;
use waybill_shared::record::{ClaimRecord, Derived, Provenance};
use waybill_shared::refusal::{Code, Refusal};
use waybill_verifier::bundle::Citations;
use waybill_verifier::sentences::Excerpts;

use super::load::{Loader, Wanted, is_folded};
use super::sources::{why_astray, why_refused, why_unusable};
use crate::call::Call;
use crate::evidence::texts::stored_text;
use crate::evidence::{damaged, read_run, stored_capture};

/// What has become of one claim.
#[derive(Clone, Serialize, Deserialize)]
pub struct Finding {
    #[serde(flatten)]
    pub claim: ClaimState,
    #[serde(flatten)]
    pub change: Change,
    pub statement: String,
    pub url: Option<String>,
}

/// A run's standing claims, and their passages as they stood.
pub fn citations(ledger: &Ledger, run: &RunId) -> Result<Citations, Refusal> {
    let (claims, captures) = read_run(ledger, run, |tx| Ok((tx.claims(run)?, tx.captures(run)?)))?;
    let mut citations = Citations::of(claims.into_iter().map(|row| row.claim));
    for capture in captures.into_iter().filter(|it| citations.cites(&it.id)).collect::<Vec<_>>() {
        let text = read_run(ledger, run, |tx| stored_text(tx, &capture.id))?.unwrap_or_default();
        citations.add(capture.id, capture.provenance, &Excerpts::whole(text), false);
    }
    Ok(citations)
}

/// Ends the call. Unless the claims are the caller's own, no login or key is used for their pages.
pub fn recheck(
    call: &Call,
    citations: &Citations,
    is_own: bool,
) -> Result<(RunId, Vec<Finding>), Refusal> {
    if citations.claims.is_empty() {
        let hint =
            "Only pages that a claim quotes are loaded again. Make claims, or check an answer.";
        return Err(Refusal::new(Code::InvalidInput, "there are no claims to recheck", hint));
    }
    let run = call.engine.ledger.write(|tx| Ok(tx.new_run(&call.session.terms.workspace)?.id))?;
    let (mut wanted, mut ways, mut places) = (Vec::new(), HashMap::new(), Vec::new());
    for (_, provenance) in &citations.pages {
        places.push(way(call, provenance, is_own).map(|page| {
            let key = (serde_json::json!(page.input).to_string(), page.with_logins);
            *ways.entry(key).or_insert_with(|| {
                wanted.push(page);
                wanted.len() - 1
            })
        }));
    }
    let lacks_login = |provenance: &Provenance| {
        let is_private = [Provenance::PERSONAL, Provenance::API].contains(&&*provenance.source);
        is_private && !way(call, provenance, is_own).is_ok_and(|page| page.with_logins)
    };
    let loaded = Loader { call, run: &run, rules: call.rules() }.load(wanted)?;

    let mut findings = vec![None::<Finding>; citations.claims.len()];
    for ((id, then), place) in citations.pages.iter().zip(places) {
        call.proceed()?;
        let now = match place.map(|place| &loaded[place]) {
            Ok(Ok(page)) => call.read(|tx| counterpart(tx, then, page))?,
            Ok(Err(refusal)) => Err(why_refused(call, refusal)),
            Err(why) => Err(why.to_owned()),
        };
        let now = match now {
            Ok(id) => Ok(call.read(|tx| call.engine.texts.get(tx, &id))?),
            Err(why) => Err(why),
        };
        for (position, former) in citations.passages_of(id) {
            let claim = &citations.claims[*position];
            let unreachable = |why: &str| (State::Unreachable, former.lost(), Some(why.to_owned()));
            let (state, change, reason) = match now
                .as_ref()
                .map(|index| index.again(former, was_struck(claim)))
            {
                Ok((State::Changed | State::Gone, _)) if lacks_login(then) => unreachable(
                    "it was captured with a login or a key, and without one the page lacks the passage",
                ),
                Ok((state, change)) => (state, change, None),
                Err(why) => unreachable(why),
            };
            let worst = &mut findings[*position];
            if worst.as_ref().is_none_or(|worst| worst.claim.state < state) {
                *worst = Some(Finding {
                    claim: ClaimState { claim: claim.id.clone(), state, reason },
                    change,
                    statement: claim.statement.clone(),
                    url: then.url.clone(),
                });
            }
        }
    }
    let findings =
        findings.into_iter().collect::<Option<Vec<_>>>().ok_or_else(|| damaged("a claim"))?;
    call.session.record("into", serde_json::json!(run));
    call.commit(|tx| Ok(tx.set_recheck(&run, &findings)?))?;
    Ok((run, findings))
}

/// How a page was captured, as far as that can be done again.
fn way(call: &Call, then: &Provenance, is_own: bool) -> Result<Wanted, &'static str> {
    let asked = then.obtained.as_ref().and_then(|obtained| obtained.requested_url.as_ref());
    let url = asked.or(then.url.as_ref()).and_then(|url| url.parse::<WebUrl>().ok());
    let url = url.filter(|_| then.source != Provenance::AGENT);
    let url = url.ok_or("the agent supplied the text, so there is no page to load")?;
    let via = match then.source.as_str() {
        Provenance::API if is_own => Via::Api,
        Provenance::API | Provenance::FETCH | Provenance::WAYBACK => Via::Fetch,
        _ => Via::Browser,
    };
    let part = then.derived.as_ref().map(|derived| match derived.kind.as_str() {
        Derived::METADATA => Part::Structured,
        Derived::SUBTITLES => Part::Video,
        _ => Part::Ocr,
    });
    let parts = part.map(|part| [Part::USUAL, &[part]].concat());
    Ok(Wanted {
        input: Capture { url: Some(url), via: Some(via), parts, ..Capture::default() },
        with_logins: is_own && (via == Via::Api || then.source == call.session.source()),
        may_expand: via == Via::Browser && !is_folded(&then.warnings),
    })
}

/// The new capture that answers to an old one, or why there is none.
fn counterpart(
    tx: &Tx,
    then: &Provenance,
    page: &Captured,
) -> Result<Result<CaptureId, String>, Refusal> {
    let now = stored_capture(tx, &page.capture)?.provenance;
    let astray = || why_astray(&then.url.as_deref()?.parse().ok()?, &now);
    if let Some(why) = why_unusable(&now).or_else(astray) {
        return Ok(Err(why));
    }
    let Some(Derived { kind, .. }) = &then.derived else { return Ok(Ok(page.capture.clone())) };
    let mut derived = page.source.iter().flat_map(|source| &source.derived);
    let found =
        derived.find(|derived| derived.kind == *kind).map(|derived| derived.capture.clone());
    Ok(found.ok_or_else(|| format!("the page gave no {}", kind.replace('_', " "))))
}

fn was_struck(claim: &ClaimRecord) -> bool {
    claim.warnings.contains(&Caution::StruckText.into())
}

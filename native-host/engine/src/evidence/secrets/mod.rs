//! Looks for credentials in what a bundle would carry away. What it finds is for the person only:
//! to an agent it would point out what is worth taking.

mod detect;

use std::collections::HashSet;

use serde_json::{Value, json};
use waybill_ledger::Ledger;
use waybill_shared::id::RunId;
use waybill_shared::person::{Finding, Secrets};
use waybill_shared::record::{Disclosure, Extent, TEXT_ARTIFACT};
use waybill_shared::refusal::Refusal;

use super::{Pace, disclosed, read_run};
use crate::evidence::damaged;
use crate::evidence::seal::passages_by_capture;

const MAX_FINDINGS: usize = 100;
const PICTURES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];

/// It changes nothing, so an open run stays open.
pub fn scan(ledger: &Ledger, run: &RunId, extent: Extent, pace: Pace) -> Result<Secrets, Refusal> {
    let (plan, mut claims, captures) =
        read_run(ledger, run, |tx| Ok((tx.plan(run)?, tx.claims(run)?, tx.captures(run)?)))?;
    let disclosure = extent.disclosure();
    claims.retain(|row| extent.shows(&row.claim));
    let cited = passages_by_capture(claims.iter().map(|row| &row.claim));
    let mut secrets = Secrets::default();
    note(&mut secrets, "the plan", &strings(&json!(plan)), true);
    let (answer, file) =
        read_run(ledger, run, |tx| Ok((tx.answer(run)?, tx.answer_document(run)?)))?;
    let mut written = strings(&json!(answer));
    if let Some(file) = file.filter(|_| disclosure == Disclosure::Full) {
        secrets.unscanned += usize::from(file.contains(&0));
        written += &String::from_utf8_lossy(&file);
    }
    note(&mut secrets, "the answer", &written, true);
    for (number, row) in (1..).zip(&claims) {
        note(&mut secrets, &format!("claim {number}"), &strings(&json!(row.claim)), true);
    }
    let mut sheets = HashSet::new();
    for (number, capture) in (1..).zip(captures) {
        let (id, passages) = (&capture.id, cited.get(&capture.id));
        if disclosure == Disclosure::Cited && passages.is_none() {
            continue;
        }
        pace(&format!("Reviewing capture {number}"))?;
        let place = |part: &str| format!("{part} of capture {number} ({id})");
        let record = strings(&json!(capture.provenance));
        note(&mut secrets, &place("the address or title"), &record, false);
        if let Some(passages) = passages.filter(|_| disclosure == Disclosure::Cited) {
            let excerpts = read_run(ledger, run, |tx| disclosed::excerpts(tx, id, passages))?;
            note(&mut secrets, &place("a cited sentence"), &excerpts.join("\n"), true);
            continue;
        }
        for name in read_run(ledger, run, |tx| Ok(tx.resource_names(id)?))? {
            if name.ends_with(".css") && sheets.insert(name.clone()) {
                let sheet =
                    read_run(ledger, run, |tx| tx.resource(&name)?.ok_or_else(|| damaged(id)))?;
                note(
                    &mut secrets,
                    &place("a style sheet"),
                    &String::from_utf8_lossy(&sheet.content),
                    false,
                );
            }
        }
        for artifact in read_run(ledger, run, |tx| Ok(tx.artifacts(id)?))? {
            if PICTURES.contains(&artifact.media_type.as_str()) {
                secrets.unscanned += 1;
                continue;
            }
            let content = read_run(ledger, run, |tx| {
                tx.file(id, &artifact.name)?.ok_or_else(|| damaged(id))
            })?
            .content;
            let is_binary = artifact.media_type == "application/pdf" || content.contains(&0);
            secrets.unscanned += usize::from(is_binary);
            let (text, is_prose) =
                (String::from_utf8_lossy(&content), artifact.name == TEXT_ARTIFACT);
            note(&mut secrets, &place(&artifact.name), &text, is_prose);
        }
    }
    Ok(secrets)
}

fn note(secrets: &mut Secrets, place: &str, text: &str, is_prose: bool) {
    let mut seen = HashSet::new();
    for found in detect::all(text, is_prose).into_iter().filter(|found| seen.insert(found.secret)) {
        if secrets.findings.len() < MAX_FINDINGS {
            let (kind, place) = (found.kind.to_owned(), place.to_owned());
            secrets.findings.push(Finding { kind, place, masked: found.masked() });
        } else {
            secrets.more += 1;
        }
    }
}

/// Every string in a record, one a line.
fn strings(record: &Value) -> String {
    match record {
        Value::String(text) => format!("{text}\n"),
        Value::Array(items) => items.iter().map(strings).collect(),
        Value::Object(fields) => fields.values().map(strings).collect(),
        _ => String::new(),
    }
}

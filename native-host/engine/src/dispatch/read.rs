//! `waybill_read`.

use std::fmt::Write;

use serde_json::json;
use waybill_capture::media_type::is_text;
use waybill_capture::obtain::document::RAW_HTML;
use waybill_ledger::{Run, Tx};
use waybill_shared::capture::File;
use waybill_shared::catalogue::input::Read;
use waybill_shared::id::CaptureId;
use waybill_shared::page::without_hidden_text;
use waybill_shared::record::Provenance;
use waybill_shared::refusal::{Answer, Code, Refusal};
use waybill_shared::text::printable;

use super::paging::{Cursor, Subject, fill};
use super::{Dispatcher, Session, derived, linked, scope};

const MAX_FIND: usize = 500;

impl Dispatcher {
    pub(super) fn read(&self, tx: &Tx, session: &Session, input: Read) -> Answer {
        let cursor = match &input.cursor {
            Some(cursor) => Cursor::parse(cursor)?,
            None => Cursor(subject(tx, session, input)?, 0),
        };
        let text_of = |id| scope::capture(tx, session, id).and_then(|_| self.texts.get(tx, id));
        match &cursor.0 {
            Subject::Text(id) => {
                let (result, index) = (json!({ "capture": id }), text_of(id)?);
                fill(result, index.text(), cursor)
            }
            Subject::Passages(_, words) if words.trim().is_empty() || words.len() > MAX_FIND => {
                Err(invalid(
                    &format!("find takes 1 to {MAX_FIND} bytes"),
                    "Give a few words of the page.",
                ))
            }
            Subject::Passages(id, words) => {
                let index = text_of(id)?;
                let passages = index.passages_with(words);
                fill(
                    json!({ "capture": id, "matches": passages.len() }),
                    &passages.join("\n"),
                    cursor,
                )
            }
            Subject::Artifact(..) if session.is_page() => {
                Err(invalid("a page can read only a capture's text", "Leave the cursor out."))
            }
            Subject::Artifact(id, name) => {
                if let Some(links) = &self.links {
                    let again = Cursor(cursor.0.clone(), cursor.1);
                    return linked::artifact(tx, session, links, (id, name), again);
                }
                let file = file_named(tx, &scope::capture(tx, session, id)?.0.id, name)?;
                match derived::picture(session, id, &file) {
                    Some(result) => Ok(result),
                    None => fill(json!({ "capture": id }), &text_of_file(&file)?, cursor),
                }
            }
            Subject::Run(id) => {
                let run = scope::run(tx, session, Some(id))?;
                fill(
                    json!({ "run": id, "sealed": run.sealed.is_some() }),
                    &listing(tx, &run)?,
                    cursor,
                )
            }
        }
    }
}

fn subject(tx: &Tx, session: &Session, input: Read) -> Result<Subject, Refusal> {
    let capture = match input {
        Read { capture: Some(ref capture), .. } => capture.clone(),
        Read { run: Some(run), find: None, artifact: None, .. } => return Ok(Subject::Run(run)),
        Read { ref run, .. } => {
            let run = scope::run(tx, session, run.as_ref())?;
            let mut captures = tx.captures(&run.id)?.into_iter();
            let latest = captures.rfind(|capture| capture.provenance.derived.is_none());
            latest.ok_or_else(|| scope::unknown("capture in", &run.id))?.id
        }
    };
    match (input.find, input.artifact) {
        (None, None) => Ok(Subject::Text(capture)),
        (Some(words), None) => Ok(Subject::Passages(capture, words)),
        (None, Some(name)) => Ok(Subject::Artifact(capture, name)),
        _ => Err(invalid("find searches only the page's text", "Give find or artifact, not both.")),
    }
}

/// An artifact by its name, or by the part that made it.
pub(super) fn file_named(tx: &Tx, capture: &CaptureId, name: &str) -> Result<File, Refusal> {
    let artifacts = tx.artifacts(capture)?;
    let found = artifacts.iter().find(|artifact| {
        artifact.name == name || artifact.name.split('.').any(|part| part == name)
    });
    let Some(file) = found.map(|artifact| tx.file(capture, &artifact.name)).transpose()?.flatten()
    else {
        let names: Vec<_> = artifacts.iter().map(|artifact| artifact.name.as_str()).collect();
        return Err(Refusal::new(
            Code::NotFound,
            format!("{capture} has no artifact {name:?}"),
            format!("It has {}.", names.join(", ")),
        ));
    };
    Ok(file)
}

pub(super) fn text_of_file(file: &File) -> Result<String, Refusal> {
    if file.artifact.name == RAW_HTML {
        return Err(invalid(
            "fetched HTML holds hidden text, so it is not read out",
            "Read the capture's text.",
        ));
    }
    if !is_text(&file.artifact.media_type) {
        return Err(invalid(
            &format!("{} is not text", file.artifact.name),
            "Seal the run; its bundle holds the file.",
        ));
    }
    let text = String::from_utf8_lossy(&file.content);
    Ok(if file.artifact.media_type == "text/html" {
        printable(&without_hidden_text(&text))
    } else {
        printable(&text)
    })
}

/// One line for each capture and claim, and for each quote under its claim.
fn listing(tx: &Tx, run: &Run) -> Result<String, Refusal> {
    let mut text = String::new();
    for capture in tx.captures(&run.id)? {
        let url = capture.provenance.url.as_deref().unwrap_or("(supplied)");
        let Provenance { title, derived, obstruction, .. } = &capture.provenance;
        let flags = derived.iter().map(|derived| &derived.kind).chain(obstruction);
        let flags: String = flags.map(|flag| format!(" [{flag}]")).collect();
        let _ = writeln!(text, "capture {} {url} {title:?}{flags}", capture.id);
    }
    for claim in tx.claims(&run.id)?.into_iter().map(|row| row.claim) {
        let flags = claim
            .withdrawn_at
            .iter()
            .map(|_| "withdrawn")
            .chain(claim.warnings.iter().map(|warning| warning.code.as_str()));
        let flags: String = flags.map(|flag| format!(" [{flag}]")).collect();
        let _ = writeln!(text, "claim {} {:?}{flags}", claim.id, claim.statement);
        for evidence in &claim.evidence {
            let _ = writeln!(
                text,
                "  {}: {}",
                evidence.capture,
                evidence.quotation().replace('\n', " ")
            );
        }
    }
    Ok(text)
}

fn invalid(message: &str, hint: &str) -> Refusal {
    Refusal::new(Code::InvalidInput, message, hint)
}

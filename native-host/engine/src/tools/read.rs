//! `waybill_read`.

use std::fmt::Write;

use base64::prelude::*;
use waybill_capture::media_type::is_text;
use waybill_capture::obtain::document::RAW_HTML;
use waybill_capture::parts::image;
use waybill_ledger::{Run, Tx};
use waybill_shared::capture::File;
use waybill_shared::catalogue::capture::{Image, PageRead, Read, Reading};
use waybill_shared::id::CaptureId;
use waybill_shared::page::without_hidden_text;
use waybill_shared::record::Provenance;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::Surface;
use waybill_shared::text::printable;

use super::matching::{Matching, Words};
use crate::Event;
use crate::call::{Call, Work};
use crate::links::Linked;
use crate::paging::{Cursor, Subject, fill};
use crate::session::{Session, scope};

impl Work for Read {
    const ONE_COMMIT: bool = true;

    fn run(self, call: &Call) -> Result<Reading, Refusal> {
        let (session, reading) = (&call.session, Reading::default());
        let cursor = match &self.cursor {
            Some(cursor) => Cursor::parse(cursor)?,
            None => Cursor(call.read(|tx| subject(tx, session, self))?, 0),
        };
        let text_of = |id: &CaptureId| {
            call.read(|tx| {
                scope::capture(tx, session, id).and_then(|_| call.engine.texts.get(tx, id))
            })
        };
        match &cursor.0.clone() {
            Subject::Text(id) => with_text(
                Reading { capture: Some(id.clone()), ..reading },
                text_of(id)?.text(),
                cursor,
            ),
            Subject::Passages(id, words) => {
                let Matching { text, count, hint } =
                    Matching::of(&*text_of(id)?, Words::of(words)?);
                let reading =
                    Reading { capture: Some(id.clone()), matches: Some(count), hint, ..reading };
                with_text(reading, &text, cursor)
            }
            Subject::Artifact(..) if session.is_page() => {
                Err(invalid("a page can read only a capture's text", "Leave the cursor out."))
            }
            Subject::Answer(_) | Subject::Recheck(_) => Err(invalid(
                "the cursor is not one of a text",
                "Pass it to the tool that gave it, waybill_check or waybill_recheck.",
            )),
            Subject::Artifact(id, name) => artifact(call, id, name, cursor),
            Subject::Run(id) => call.read(|tx| {
                let run = scope::run(tx, session, Some(id))?;
                let reading = Reading {
                    run: Some(id.clone()),
                    sealed: Some(run.sealed.is_some()),
                    ..reading
                };
                with_text(reading, &listing(tx, &run)?, cursor)
            }),
        }
    }
}

impl Work for PageRead {
    const ONE_COMMIT: bool = true;

    fn run(self, call: &Call) -> Result<Reading, Refusal> {
        let Self { capture, find, cursor, run } = self;
        Read { capture, find, cursor, run, artifact: None }.run(call)
    }
}

fn with_text(reading: Reading, text: &str, cursor: Cursor) -> Result<Reading, Refusal> {
    fill(reading, |reading| reading.excerpt.get_or_insert_default(), text, cursor)
}

/// Over HTTP the file itself goes by a signed link. Over MCP a picture goes beside the result.
fn artifact(call: &Call, id: &CaptureId, name: &str, cursor: Cursor) -> Result<Reading, Refusal> {
    let (run, file) =
        call.read(|tx| Ok((scope::capture(tx, &call.session, id)?.1, file_named(tx, id, name)?)))?;
    let (File { artifact, content }, links) = (&file, call.engine.links.as_ref());
    let size = image::size(content);
    let mut reading = Reading {
        capture: Some(id.clone()),
        artifact: (size.is_some() || links.is_some()).then(|| artifact.clone()),
        width: size.map(|(width, _)| width),
        height: size.map(|(_, height)| height),
        ..Reading::default()
    };
    match links {
        // Private files leave only under a grant.
        Some(links) if !run.personal => {
            reading.url =
                Some(links.to(&run.id, &Linked::Artifact(id.clone(), artifact.name.clone())));
            if !is_text(&artifact.media_type) || artifact.name == RAW_HTML {
                return Ok(reading);
            }
        }
        None if size.is_some() => return Ok(with_picture(call, reading, content)),
        _ => {}
    }
    with_text(reading, &text_of_file(&file)?, cursor)
}

fn with_picture(call: &Call, reading: Reading, content: &[u8]) -> Reading {
    let is_mcp = call.session.terms.surface == Surface::Mcp;
    let Some((bytes, factor)) = is_mcp.then(|| image::fitted(content)).flatten() else {
        let hint = "It cannot be shown here. The run's bundle holds it, and waybill_capture's ocr reads its words.";
        return Reading { hint: Some(hint.to_owned()), ..reading };
    };
    let media_type = if image::is_png(&bytes) { "image/png" } else { "image/jpeg" };
    call.control.tell(Event::Picture {
        media_type: media_type.to_owned(),
        base64: BASE64_STANDARD.encode(bytes),
    });
    Reading { image: Some(Image { media_type, scale: 1.0 / f64::from(factor) }), ..reading }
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
fn file_named(tx: &Tx, capture: &CaptureId, name: &str) -> Result<File, Refusal> {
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

fn text_of_file(file: &File) -> Result<String, Refusal> {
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
        let doubt = claim.support.iter().map(|it| it.verdict).find(|it| it.is_failure());
        let flags = flags.map(str::to_owned).chain(doubt.map(|verdict| verdict.to_string()));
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

//! `waybill_capture` and `waybill_register`.

use std::time::Instant;

use base64::prelude::*;
use serde_json::json;
use waybill_capture::parts::{Offshoot, Order, elapsed, ensure_same, obstruction};
use waybill_ledger::Tx;
use waybill_shared::capture::{File, NewCapture};
use waybill_shared::catalogue::input::{Capture, Register};
use waybill_shared::digest::Sha256;
use waybill_shared::id::{RunId, TabId};
use waybill_shared::record::{Provenance, Warning};
use waybill_shared::refusal::{Answer, Refusal};
use waybill_shared::steering;
use waybill_shared::tab::PageInfo;
use waybill_shared::wire::{Captured, Command, Destination, Outcome};
use waybill_system::clock;

use super::paging::{Cursor, Subject, abridge, fill};
use super::tabs::unexpected;
use super::{Dispatcher, Finish, Session, derived, flood, obtain, scope};
use crate::evidence;

/// What a browser captured, before it is stored.
pub(super) struct Browsed {
    pub capture: NewCapture,
    pub offshoots: Vec<Offshoot>,
    pub tab: Option<TabId>,
    pub page: PageInfo,
}

impl Dispatcher {
    pub(super) fn capture(&self, session: &Session, input: Capture) -> Result<Finish<'_>, Refusal> {
        if let Some((ocr, id)) =
            input.ocr.as_ref().and_then(|ocr| Some((ocr, ocr.capture.as_ref()?)))
        {
            return self.recognize(session, &input, ocr, id);
        }
        let Browsed { capture, offshoots, tab: id, page } = self.browse(session, &input)?;
        Ok(Box::new(move |tx, session| {
            id.iter().try_for_each(|id| tx.used_tab(id, &page))?;
            session.touch(&page.url);
            store(tx, session, input.run.as_ref(), &capture, offshoots)
        }))
    }

    pub(super) fn browse(&self, session: &Session, input: &Capture) -> Result<Browsed, Refusal> {
        let (order, started) = (Order::of(input)?, Instant::now());
        // A wrong run is refused before the page is loaded.
        self.ledger.read(|tx| scope::run_to_extend(tx, session, input.run.as_ref()))?;
        let tab = match input.url.clone() {
            Some(url) => {
                let to = Destination::Url(url);
                self.go_recording(session, input.tab.as_ref(), &to, order.records_load())?.0
            }
            None => self.hold(session, input.tab.as_ref(), false)?,
        };
        let (loaded, parts, options) = (elapsed(started), order.needed(), order.options.clone());
        let command = Command::Capture { reach: tab.reach.clone(), parts, options };
        let Outcome::Captured(mut captured) = self.ask(session, &tab, command)? else {
            return Err(unexpected());
        };
        if tab.id.as_ref().is_some_and(|tab| self.memories.is_written(session, tab)) {
            let message = "The agent had typed into this page, or one that led to it.";
            captured.warnings.push(Warning::new("agent_typed", message));
        }
        let typed = self.memories.typed(session);
        if let Some(text) = &mut captured.text {
            text.content.mark_echoes(&typed);
        }
        let (id, page) = (tab.id, captured.page.clone());
        let (gathered, read) = (std::mem::take(&mut captured.gathered), elapsed(started) - loaded);
        let mut capture = received(*captured, session.source())?;
        let offshoots = order.complete(&mut capture, gathered, &tab.reach, &typed)?;
        let stages = [("load", loaded), ("read", read), ("total", elapsed(started))];
        capture.provenance.timings.extend(stages.map(|(stage, time)| (stage.to_owned(), time)));
        Ok(Browsed { capture, offshoots, tab: id, page })
    }
}

pub(super) fn register(tx: &Tx, session: &Session, input: Register) -> Answer {
    let run = input.run.clone();
    store(tx, session, run.as_ref(), &evidence::register::capture_of(input)?, Vec::new())
}

/// Hashes each artifact again, and refuses any that is not what the extension hashed.
fn received(mut captured: Captured, source: &str) -> Result<NewCapture, Refusal> {
    let mut files = Vec::new();
    let mut take = |file: File, expected: Sha256| {
        ensure_same(file.artifact.sha256, expected, &file.artifact.name)?;
        files.push(file);
        Ok::<_, Refusal>(())
    };
    if let Some(text) = &captured.text {
        take(File::text(&text.content), text.sha256)?;
    }
    if let Some(html) = captured.html {
        take(File::new("page.html", "text/html", html.content.into_bytes()), html.sha256)?;
    }
    if let Some(screenshot) = captured.screenshot {
        let png = BASE64_STANDARD.decode(screenshot.content).unwrap_or_default();
        take(File::new("screenshot.png", "image/png", png), screenshot.sha256)?;
    }
    let text = captured.text.as_ref().map_or("", |text| &text.content.text);
    if [text, &captured.page.title].iter().any(|text| !steering::passages(text).is_empty()) {
        captured.warnings.push(steering::warning());
    }
    let mut provenance = Provenance {
        source: source.to_owned(),
        captured_at: clock::rfc3339(),
        url: Some(captured.page.url),
        http_status: captured.page.http_status,
        title: captured.page.title,
        warnings: captured.warnings,
        ..Provenance::default()
    };
    obstruction::mark(&mut provenance, captured.text.as_ref().map(|_| text));
    Ok(NewCapture {
        provenance,
        page: captured.text.map(|text| text.content).unwrap_or_default(),
        files,
    })
}

pub(super) fn store(
    tx: &Tx,
    session: &Session,
    run: Option<&RunId>,
    capture: &NewCapture,
    offshoots: Vec<Offshoot>,
) -> Answer {
    let run = match scope::run_to_extend(tx, session, run)? {
        Some(run) => run,
        None => tx.new_run(&session.terms.workspace)?,
    };
    let id = evidence::add_capture(tx, &run, capture)?;
    let derived = derived::add(tx, session, (&id, &capture.provenance), offshoots)?;
    flood::check_room(tx, session)?;
    tx.set_current_run(&session.id, &run.id)?;
    let Provenance { url, title, http_status, warnings, .. } = &capture.provenance;
    if session.is_page() {
        let result = json!({ "run": run.id, "capture": id });
        return fill(result, &capture.page.text, Cursor(Subject::Text(id), 0));
    }
    let mut result = json!({
        "run": run.id,
        "capture": id,
        "status": if warnings.is_empty() { "ok" } else { "ok_with_warnings" },
        "http_status": http_status,
        "artifacts": capture.files.iter().map(|file| &file.artifact).collect::<Vec<_>>(),
        "warnings": warnings,
        "untrusted": { "url": url.as_deref().map(|url| abridge(url, 4000)), "title": title },
    });
    if let Some(consent) = warnings.iter().rfind(|warning| warning.code.starts_with("consent_")) {
        result["obstruction"] =
            json!({ "kind": "consent", "dismissed": consent.code == "consent_dismissed" });
    }
    obtain::describe(&mut result, &capture.provenance);
    derived::describe(&mut result, &capture.provenance, derived);
    fill(result, &capture.page.text, Cursor(Subject::Text(id), 0))
}

#[cfg(test)]
mod tests {
    use waybill_shared::digest::Hashed;

    use super::*;

    #[test]
    fn an_artifact_that_changed_on_its_way_is_refused() {
        let arriving = |content: &str| Captured {
            page: PageInfo {
                url: "https://a.example/".into(),
                title: String::new(),
                http_status: None,
            },
            text: None,
            html: Some(Hashed { content: content.to_owned(), sha256: Sha256::of("<p>sent") }),
            screenshot: None,
            gathered: Default::default(),
            warnings: Vec::new(),
        };
        assert!(received(arriving("<p>sent"), Provenance::ISOLATED).is_ok());
        assert!(received(arriving("<p>other"), Provenance::ISOLATED).is_err());
    }
}

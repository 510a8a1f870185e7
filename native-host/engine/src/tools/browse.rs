//! A capture from a browser's tab.

use std::time::Instant;

use base64::prelude::*;
use waybill_capture::media_type::essence;
use waybill_capture::obtain::document::RAW_HTML;
use waybill_capture::obtain::{self, Reply};
use waybill_capture::parts::{Order, changed_on_its_way, elapsed, ensure_same, obstruction};
use waybill_shared::act::Document;
use waybill_shared::capture::{File, NewCapture};
use waybill_shared::catalogue::capture::Capture;
use waybill_shared::digest::Sha256;
use waybill_shared::net::WebUrl;
use waybill_shared::record::{
    Obtained, PAGE_ARTIFACT, Provenance, SCREENSHOT_ARTIFACT, TEXT_ARTIFACT, Warning,
};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::resource::Resource;
use waybill_shared::steering;
use waybill_shared::wire::{Captured, Command, Destination, Outcome, Purpose};
use waybill_system::clock;

use crate::call::Call;
use crate::call::intake::Taken;
use crate::call::tabs::{self, not_a_page, unexpected};
use crate::wallet::Vault;

pub fn browse(call: &Call, input: &Capture) -> Result<Taken, Refusal> {
    let (order, started) = (Order::of(input)?, Instant::now());
    let (parts, options) = (order.needed(), order.options.clone());
    let command =
        |reach| Command::Capture { reach, parts: parts.clone(), options: options.clone() };
    let (loaded, (tab, outcome)) = match input.url.clone() {
        Some(url) => {
            let purpose = if order.records_load() { Purpose::Record } else { Purpose::Capture };
            let tab = tabs::go(call, input.tab.as_ref(), &Destination::Url(url), purpose)?.0;
            call.step("Reading the page")?;
            let (loaded, outcome) =
                (elapsed(started), tabs::ask(call, &tab, command(tab.reach.clone()))?);
            (loaded, (tab, outcome))
        }
        None => {
            call.step("Reading the page")?;
            (0, tabs::look(call, input.tab.as_ref(), command)?)
        }
    };
    let mut captured = match outcome {
        Outcome::Captured(captured) => captured,
        Outcome::Document(document) => {
            let capture = read_document(call, input, &order, document)?;
            return Ok(Taken { typed_on: tab.typed_on, ..capture.into() });
        }
        _ => return Err(unexpected()),
    };
    if !tab.typed_on.is_empty() {
        let message = "The agent had typed into this page, or one that led to it.";
        captured.warnings.push(Warning::new("agent_typed", message));
    }
    tabs::seen(call, tab.id.as_ref(), &captured.page)?;
    let (gathered, read) = (std::mem::take(&mut captured.gathered), elapsed(started) - loaded);
    let mut capture = received(*captured, call.session.source())?;
    let offshoots = order.complete(&mut capture, gathered, &tab.reach)?;
    let stages = [("load", loaded), ("read", read), ("total", elapsed(started))];
    capture.provenance.timings.extend(stages.map(|(stage, time)| (stage.to_owned(), time)));
    Ok(Taken { capture, offshoots, typed_on: tab.typed_on })
}

fn read_document(
    call: &Call,
    input: &Capture,
    order: &Order,
    document: Document,
) -> Result<NewCapture, Refusal> {
    let refusal = not_a_page(&essence(&document.content_type).unwrap_or_default());
    let mut capture = of_file(call, input.url.as_ref(), document)?;
    // A link that works only once may answer with a page the second time.
    let has = |name: &str| capture.files.iter().any(|file| file.artifact.name == name);
    if has(RAW_HTML) || !(has(TEXT_ARTIFACT) || has("response.pdf")) {
        return Err(refusal);
    }
    let message = "A document has only its text and its file, so the other parts are missing.";
    let is_short = !order.is_usual();
    capture.provenance.warnings.extend(is_short.then(|| Warning::new("part_missing", message)));
    Ok(capture)
}

/// `asked` is the address that led to it, if that is another.
pub fn of_file(
    call: &Call,
    asked: Option<&WebUrl>,
    document: Document,
) -> Result<NewCapture, Refusal> {
    let Document { url, content_type, disposition, body, is_made_by_page } = document;
    let url: WebUrl = url.parse().map_err(|_| unexpected())?;
    let bytes = BASE64_STANDARD.decode(body.content).unwrap_or_default();
    ensure_same(Sha256::of(&bytes), body.sha256, "the file")?;
    call.step("Reading the document")?;
    let (basis, statement) = match is_made_by_page {
        true => (
            "page_download",
            "Made in the browser by the page at this address, and offered as a download.",
        ),
        false if call.engine.browser.isolated().is_some() => (
            "browser_request",
            "Served to a throw-away browser, which has none of the person's logins.",
        ),
        false => {
            ("browser_request", "Served to the browser, with any login that it had for the site.")
        }
    };
    let obtained = Obtained {
        basis: basis.to_owned(),
        statement: statement.to_owned(),
        ..Obtained::default()
    };
    let asked = asked.cloned().unwrap_or_else(|| url.clone());
    let reply = Reply {
        url,
        status: 200,
        content_type,
        disposition,
        body: bytes,
        directions: Default::default(),
        is_authorized: false,
        headers: Default::default(),
    };
    let (source, patience) = (call.session.source(), call.session.config.fetch.patience());
    let capture = obtain::capture_of(&asked, reply, source, obtained, patience)?;
    // A file is kept as it came, or not at all.
    let veil =
        Vault::open(&call.engine.home).veil(|origin| call.session.allowed().admits(origin))?;
    if !veil.is_empty()
        && capture.files.iter().any(|file| veil.finds(&String::from_utf8_lossy(&file.content)))
    {
        let hint = "It was not kept. Ask the person to look at it.";
        return Err(Refusal::new(
            Code::AccessDenied,
            "the file holds one of the person's secrets",
            hint,
        ));
    }
    Ok(capture)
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
        take(File::new(PAGE_ARTIFACT, "text/html", html.content.into_bytes()), html.sha256)?;
    }
    if let Some(screenshot) = captured.screenshot {
        let png = BASE64_STANDARD.decode(screenshot.content).unwrap_or_default();
        take(File::new(SCREENSHOT_ARTIFACT, "image/png", png), screenshot.sha256)?;
    }
    if !captured.resources.iter().all(Resource::is_intact) {
        return Err(changed_on_its_way("a resource of the page"));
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
        resources: captured.resources,
    })
}

#[cfg(test)]
mod tests {
    use waybill_shared::digest::Hashed;
    use waybill_shared::tab::PageInfo;

    use super::*;

    #[test]
    fn an_artifact_that_changed_on_its_way_is_refused() {
        let arriving = |content: &str| Captured {
            page: PageInfo {
                url: "https://a.example/".into(),
                title: String::new(),
                http_status: None,
                unsettled: false,
            },
            text: None,
            html: Some(Hashed { content: content.to_owned(), sha256: Sha256::of("<p>sent") }),
            resources: Vec::new(),
            screenshot: None,
            gathered: Default::default(),
            warnings: Vec::new(),
        };
        assert!(received(arriving("<p>sent"), Provenance::ISOLATED).is_ok());
        assert!(received(arriving("<p>other"), Provenance::ISOLATED).is_err());
    }
}

//! Reads a page and hashes what was read, before any of it leaves the browser.

use base64::prelude::*;
use futures::future::{OptionFuture, join};
use waybill_shared::catalogue::input::Part;
use waybill_shared::digest::Sha256;
use waybill_shared::net::AllowList;
use waybill_shared::page::{Frame, Seen, compose, serialize};
use waybill_shared::record::Warning;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wire::{Captured, Failure, Hashed};

use super::load::{self, Page};
use super::tab::Tab;
use super::{devtools, probe};
use crate::chrome::{self, navigation};

/// How often to start over when the page moves on in the middle of a capture.
const ATTEMPTS: usize = 3;

pub async fn capture(tab: &Tab, parts: &[Part], allow: &AllowList) -> Result<Captured, Failure> {
    let wants = |part| parts.contains(&part);
    for _ in 0..ATTEMPTS {
        let page = load::settle(tab, allow).await?;
        let screenshot = wants(Part::Screenshot).then(|| screenshot(tab));
        let tree = (wants(Part::Text) || wants(Part::Html))
            .then(|| load::answered(probe::read(tab.id, &page.top, &page.frames)));
        let (screenshot, tree) =
            join(OptionFuture::from(screenshot), OptionFuture::from(tree)).await;
        // All parts must be of the one document whose origin was checked.
        let frames = navigation::frames(tab.id).await.map_err(|_| Failure::TabGone)?;
        if frames.iter().any(|frame| frame.document_id == page.top.document_id) {
            return Ok(assemble(page, parts, tree.transpose()?.as_ref(), screenshot)?);
        }
    }
    Err(Refusal::new(
        Code::Timeout,
        "the page keeps moving on to others",
        "Try again once it has stopped.",
    )
    .into())
}

fn assemble(
    page: Page,
    parts: &[Part],
    tree: Option<&Frame>,
    screenshot: Option<chrome::Result<Hashed<String>>>,
) -> Result<Captured, Refusal> {
    let mut warnings = Vec::new();
    let mut warn = |code, message: &str| warnings.push(Warning::new(code, message));
    if let Some(status) = page.info.http_status.filter(|status| *status >= 400) {
        warn("http_error", &format!("The server answered with HTTP status {status}."));
    }
    if !page.settled {
        warn("not_settled", "The page was still loading or changing when it was captured.");
    }
    let screenshot = match screenshot.transpose() {
        Ok(screenshot) => screenshot,
        Err(error) if tree.is_none() => {
            let refusal = Refusal::new(
                Code::BrowserUnavailable,
                "the screenshot failed",
                "Capture the text instead.",
            );
            return Err(refusal.with_untrusted("detail", &error.0));
        }
        Err(_) => {
            warn("screenshot_failed", "The browser would not take a screenshot of this tab.");
            None
        }
    };
    let seen = tree.map(Seen::of);
    let seen_for = |part| seen.as_ref().filter(|_| parts.contains(&part));
    let text = seen_for(Part::Text)
        .map(compose)
        .map(|content| Hashed { sha256: Sha256::of(&content.text), content });
    let html = seen_for(Part::Html)
        .map(serialize)
        .map(|content| Hashed { sha256: Sha256::of(&content), content });
    if let Some(count @ 1..) = seen.as_ref().map(Seen::unread_frames) {
        warn("frames_unread", &format!("{count} of the page's frames could not be read."));
    }
    if tree.is_some_and(Frame::is_truncated) {
        warn("truncated", "The page is too large to read whole; its end is missing.");
    }
    if text.as_ref().is_some_and(|text| text.content.text.is_empty()) {
        warn("no_text", "The page shows no text.");
    }
    Ok(Captured { page: page.info, text, html, screenshot, warnings })
}

async fn screenshot(tab: &Tab) -> chrome::Result<Hashed<String>> {
    let content = devtools::screenshot(tab).await?;
    let png = BASE64_STANDARD.decode(&content).map_err(|error| chrome::Error(error.to_string()))?;
    Ok(Hashed { content, sha256: Sha256::of(png) })
}

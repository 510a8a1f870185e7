//! Reads a page and hashes what was read, before any of it leaves the browser.

use std::mem::take;

use futures::future::{OptionFuture, join};
use waybill_shared::digest::{Hashed, Sha256};
use waybill_shared::page::{
    Frame, Seen, compose, has_consent_overlay, has_partial_list, serialize,
};
use waybill_shared::parts::{Gathered, Options, Part};
use waybill_shared::record::Warning;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wire::{Captured, Failure, Tenure};

use super::lease::Lease;
use super::load::{self, ATTEMPTS, Page};
use super::probe::{self, Walk};
use super::tab::Tab;
use super::{act, screenshot};
use crate::chrome::{self, navigation};

pub async fn capture(
    lease: &Lease,
    parts: &[Part],
    options: &Options,
) -> Result<Captured, Failure> {
    let Lease { tab, reach, .. } = lease;
    let wants = |part| parts.contains(&part);
    // In the person's own tab, the choice is theirs.
    // A screenshot alone reads no DOM, and so cannot know of an overlay.
    let is_own = lease.is_own() && parts.iter().any(|part| *part != Part::Screenshot);
    let mut may_dismiss = is_own;
    for _ in 0..ATTEMPTS + usize::from(is_own) {
        let page = load::settle(tab, reach).await?;
        let masks = wants(Part::Screenshot) && reach.tenure != Tenure::Isolated;
        let read = || load::answered(probe::read(reach, Walk::Content, &page.top, &page.frames));
        let screenshot = wants(Part::Screenshot).then(|| screenshot::of_viewport(tab));
        let tree = (wants(Part::Text) || wants(Part::Html) || masks || is_own).then(read);
        let (mut screenshot, tree) =
            join(OptionFuture::from(screenshot), OptionFuture::from(tree)).await;
        if masks && let (Some(Ok(png)), Some(Ok(before))) = (&screenshot, &tree) {
            screenshot = Some(screenshot::masked(png, before, read()).await);
        }
        // All parts must be of the one document whose origin was checked.
        if shows(tab, &page).await? {
            let tree = tree.transpose()?;
            let seen = tree.as_ref().map(Seen::of);
            let is_overlaid = seen.as_ref().is_some_and(has_consent_overlay);
            if is_overlaid && take(&mut may_dismiss) && act::refuse_consent(lease, &page).await {
                continue;
            }
            let gathered = super::parts::gather(lease, &page, parts, options).await;
            if !gathered.timings.is_empty() && !shows(tab, &page).await? {
                continue;
            }
            let mut captured =
                assemble(page, parts, tree.as_ref(), seen.as_ref(), screenshot, gathered)?;
            captured.warnings.extend(tab.state.borrow().consent.clone());
            if is_overlaid && is_own {
                let message =
                    "An overlay that asks for consent is on view. Waybill never accepts one.";
                captured.warnings.push(Warning::new("consent_overlay", message));
            }
            return Ok(captured);
        }
    }
    Err(Refusal::new(
        Code::Timeout,
        "the page keeps moving on to others",
        "Try again once it has stopped.",
    )
    .into())
}

async fn shows(tab: &Tab, page: &Page) -> Result<bool, Failure> {
    let frames = navigation::frames(tab.id).await.map_err(|_| Failure::TabGone)?;
    Ok(frames.iter().any(|frame| frame.document_id == page.top.document_id))
}

fn assemble(
    page: Page,
    parts: &[Part],
    tree: Option<&Frame>,
    seen: Option<&Seen>,
    screenshot: Option<chrome::Result<Vec<u8>>>,
    gathered: Gathered,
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
        Ok(png) => png.as_deref().map(screenshot::hashed),
        Err(error) if parts.iter().all(|part| *part == Part::Screenshot) => {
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
    let seen_for = |part| seen.filter(|_| parts.contains(&part));
    let text = seen_for(Part::Text)
        .map(compose)
        .map(|content| Hashed { sha256: Sha256::of(&content.text), content });
    let html = seen_for(Part::Html)
        .map(serialize)
        .map(|content| Hashed { sha256: Sha256::of(&content), content });
    if let Some(count @ 1..) = seen.map(Seen::unread_frames) {
        if page.withheld > 0 {
            warn("frames_withheld", "Frames of origins that are not allowed were left out.");
        }
        if count > page.withheld {
            warn("frames_unread", "Some of the page's frames could not be read.");
        }
    }
    if seen.is_some_and(has_partial_list) {
        warn(
            "partial_list",
            "A list has only some of its rows on the page. Scroll for the others.",
        );
    }
    if tree.is_some_and(Frame::is_truncated) {
        warn("truncated", "The page is too large to read whole; its end is missing.");
    }
    if text.as_ref().is_some_and(|text| text.content.text.is_empty()) {
        warn("no_text", "The page shows no text.");
    }
    Ok(Captured { page: page.info, text, html, screenshot, gathered, warnings })
}

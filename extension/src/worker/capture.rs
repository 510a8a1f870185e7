//! Reads a page and hashes what was read, before any of it leaves the browser.

use std::mem::take;

use futures::future::{OptionFuture, join};
use waybill_shared::digest::{Hashed, Sha256};
use waybill_shared::page::{
    Composed, Frame, PageCopy, Seen, Supplies, Unshown, compose, copy, has_consent_overlay,
    has_partial_list,
};
use waybill_shared::parts::{Gathered, Options, Part};
use waybill_shared::record::Warning;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::settling::Need;
use waybill_shared::tab::PageInfo;
use waybill_shared::text::PageText;
use waybill_shared::wire::{Captured, Failure, Outcome, Tenure};
use waybill_shared::wording::count;

use super::expand::{Expanded, expand, scroll_back};
use super::lease::Lease;
use super::load::{self, ATTEMPTS, Page};
use super::probe::{self, Walk};
use super::settle::settle;
use super::tab::{Instead, Tab};
use super::{act, document, screenshot, supplies};
use crate::chrome::{self, navigation};

/// A later meta refresh ends a session, and is not on the way to the content. In seconds.
const MAX_REFRESH: f64 = 60.0;

/// Keeps for the next capture what a navigation brought in place of a page, if that can be captured.
pub fn expect(lease: &Lease, failure: Failure) -> Result<PageInfo, Failure> {
    let url = lease.tab.state.borrow().hop.url.clone();
    let (info, instead) = match failure {
        Failure::File { url, media_type } if may_be_read(&media_type) => {
            (load::info(&url, "", Some(200)), Instead::File { url })
        }
        Failure::Load { origin: Some(origin), http_status: Some(401), .. }
            if lease.reach.allow.admits(&origin) =>
        {
            (load::info(&url, "", Some(401)), Instead::Challenge { url })
        }
        other => return Err(other),
    };
    lease.tab.state.borrow_mut().instead = Some(instead);
    Ok(info)
}

pub async fn capture(lease: &Lease, parts: &[Part], options: &Options) -> Result<Outcome, Failure> {
    let instead = lease.tab.state.borrow_mut().instead.take();
    let url = match instead {
        Some(Instead::File { url }) => url,
        Some(Instead::Challenge { url }) => {
            let text = Hashed { sha256: Sha256::of(""), content: PageText::default() };
            let (page, warnings) = (load::info(&url, "", Some(401)), vec![http_error(401)]);
            let (html, screenshot, gathered) = (None, None, Gathered::default());
            return Ok(Outcome::Captured(Box::new(Captured {
                page,
                text: Some(text),
                html,
                resources: Vec::new(),
                screenshot,
                gathered,
                warnings,
            })));
        }
        None => match of_page(lease, parts, options).await {
            Err(Failure::File { url, media_type }) if may_be_read(&media_type) => url,
            captured => return Ok(Outcome::Captured(Box::new(captured?))),
        },
    };
    document::fetch(&url, &lease.reach).await.map(Outcome::Document)
}

/// Servers give documents all sorts of types, so only what is surely none is left alone.
fn may_be_read(media_type: &str) -> bool {
    !["text/html", "image/", "audio/", "video/", "font/"]
        .iter()
        .any(|start| media_type.starts_with(start))
}

async fn of_page(lease: &Lease, parts: &[Part], options: &Options) -> Result<Captured, Failure> {
    let Lease { tab, reach, .. } = lease;
    let wants = |part| parts.contains(&part);
    // In the person's own tab, the choice is theirs.
    // A screenshot alone reads no DOM, and so cannot know of an overlay.
    let is_own = lease.is_own() && parts.iter().any(|part| *part != Part::Screenshot);
    let mut may_dismiss = is_own;
    for _ in 0..ATTEMPTS + usize::from(is_own) {
        let mut page = settle(tab, reach, Need::Evidence).await?;
        if page.is_table_file() && !matches!(reach.tenure, Tenure::Page { .. }) {
            return Err(Failure::File { url: page.top.url, media_type: "text/csv".to_owned() });
        }
        let walk = if wants(Part::Html) { Walk::Markup } else { Walk::Content };
        let (mut at_end, mut is_whole) = (None, true);
        if options.expand {
            let Expanded { page: end, is_whole: has_ended } = expand(lease).await?;
            let read = load::answered(probe::read(reach, walk, &end.top, &end.frames)).await;
            scroll_back(lease, &end).await;
            (page, is_whole) = (settle(tab, reach, Need::Evidence).await?, has_ended);
            at_end = read.ok().filter(|_| end.top.document_id == page.top.document_id);
        }
        let masks = wants(Part::Screenshot) && reach.masks_pictures();
        let read = |walk| load::answered(probe::read(reach, walk, &page.top, &page.frames));
        let screenshot = wants(Part::Screenshot).then(|| screenshot::of_viewport(tab));
        let tree = (wants(Part::Text) || wants(Part::Html) || masks || is_own).then(|| read(walk));
        let (mut screenshot, tree) =
            join(OptionFuture::from(screenshot), OptionFuture::from(tree)).await;
        if masks && let (Some(Ok(png)), Some(Ok(before))) = (&screenshot, &tree) {
            screenshot = Some(screenshot::masked(png, before, read(Walk::Content)).await);
        }
        // All parts must be of the one document whose origin was checked.
        if shows(tab, &page).await? {
            // Some pages hide again what they revealed, once they are scrolled back.
            let length = |tree: &Frame| compose(&Seen::of(tree)).text.len();
            let hides_again = |tree: &Frame, end: &Frame| {
                Unshown::of(&Seen::of(tree)).awaits_scrolling && length(end) > length(tree)
            };
            let tree = tree
                .transpose()?
                .map(|tree| at_end.filter(|end| hides_again(&tree, end)).unwrap_or(tree));
            let seen = tree.as_ref().map(Seen::of);
            let is_overlaid = seen.as_ref().is_some_and(has_consent_overlay);
            if is_overlaid && take(&mut may_dismiss) && act::refuse_consent(lease, &page).await {
                continue;
            }
            let gathered = super::parts::gather(lease, &page, parts, options).await;
            if !gathered.timings.is_empty() && !shows(tab, &page).await? {
                continue;
            }
            let supplies = tree
                .as_ref()
                .filter(|_| wants(Part::Html))
                .map(|tree| supplies::gather(lease, tree));
            let supplies = OptionFuture::from(supplies).await.flatten();
            let unshown = seen.as_ref().filter(|_| wants(Part::Text)).map(Unshown::of);
            let missing =
                unshown.map(|unshown| what_is_missing(unshown, &page, options.expand, is_whole));
            let mut captured = assemble(
                page,
                parts,
                tree.as_ref(),
                seen.as_ref(),
                supplies.as_ref(),
                screenshot,
                gathered,
            )?;
            captured.warnings.extend(missing.into_iter().flatten());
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

fn http_error(status: u16) -> Warning {
    Warning::new("http_error", format!("The server answered with HTTP status {status}."))
}

/// Each says how to get the rest.
fn what_is_missing(
    unshown: Unshown,
    page: &Page,
    is_expanded: bool,
    is_whole: bool,
) -> Vec<Warning> {
    let seconds = page.refresh_in().map(|left| (left / 1000.0).ceil());
    let refresh = match seconds {
        Some(seconds @ ..=10.0) => format!(
            "The page moves on to another in {seconds} s. Capture it with expand to wait for that."
        ),
        seconds => format!(
            "The page moves on to another in {} s. Capture the tab again after that.",
            seconds.unwrap_or_default()
        ),
    };
    let sections = format!(
        "The text of {} is missing. Capture the page with expand to get it.",
        count(unshown.closed_sections, "closed section")
    );
    let tabs = format!(
        "The text of {} on the page is missing. Click a tab, and capture the page again.",
        count(unshown.other_tabs, "other tab")
    );
    let unscrolled = "Further down, some text appears only when it is scrolled to, and is missing. Capture the page with expand to get it.";
    let endless = "The page was still growing when Waybill stopped scrolling, so its end is missing. Scroll on, and capture the tab again.";
    let warnings = [
        (
            seconds.is_some_and(|seconds| seconds <= MAX_REFRESH),
            "refresh_pending",
            refresh.as_str(),
        ),
        (unshown.closed_sections > 0, "sections_closed", &sections),
        (unshown.other_tabs > 0, "tabs_unopened", &tabs),
        (unshown.awaits_scrolling && !is_expanded, "not_scrolled", unscrolled),
        (!is_whole, "not_scrolled", endless),
    ];
    warnings
        .into_iter()
        .filter(|(applies, ..)| *applies)
        .map(|(_, code, message)| Warning::new(code, message))
        .collect()
}

fn assemble(
    page: Page,
    parts: &[Part],
    tree: Option<&Frame>,
    seen: Option<&Seen>,
    supplies: Option<&Supplies>,
    screenshot: Option<chrome::Result<Vec<u8>>>,
    gathered: Gathered,
) -> Result<Captured, Refusal> {
    let mut warnings =
        Vec::from_iter(page.info.http_status.filter(|status| *status >= 400).map(http_error));
    let mut warn = |code, message: &str| warnings.push(Warning::new(code, message));
    if page.info.unsettled {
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
    let composed = seen
        .filter(|_| parts.contains(&Part::Text) || parts.contains(&Part::Html))
        .map(Composed::of);
    let copy = seen
        .zip(composed.as_ref())
        .filter(|_| parts.contains(&Part::Html))
        .map(|(seen, text)| copy(seen, text, supplies));
    let text = composed
        .filter(|_| parts.contains(&Part::Text))
        .map(|Composed { page, .. }| Hashed { sha256: Sha256::of(&page.text), content: page });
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
    let (html, resources) =
        copy.map_or_else(Default::default, |PageCopy { html, resources, warnings: own }| {
            warnings.extend(own);
            (Some(Hashed { sha256: Sha256::of(&html), content: html }), resources)
        });
    Ok(Captured { page: page.info, text, html, resources, screenshot, gathered, warnings })
}

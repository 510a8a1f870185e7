//! Lists a page's controls.

use waybill_shared::element::Listing;
use waybill_shared::page::{Seen, list};
use waybill_shared::wire::{Failure, Outcome, Reach, Tenure};

use super::lease::Lease;
use super::load::{self, ATTEMPTS};
use super::probe::{self, Walk};
use crate::chrome::navigation::FrameInfo;

/// Visible text that has `words` is listed too.
pub async fn take(
    Lease { tab, reach, .. }: &Lease,
    at_a_glance: bool,
    words: &str,
) -> Result<Outcome, Failure> {
    let walk = match at_a_glance {
        _ if !words.is_empty() => Walk::Texts,
        true => Walk::Glance,
        false => Walk::Controls,
    };
    let mut retries = 1..ATTEMPTS;
    loop {
        let page = load::settle(tab, &usable(reach)).await?;
        let starts = tab.state.borrow().starts;
        let listing = controls(reach, &page.top, &page.frames, walk, words).await;
        if listing.is_ok() || tab.state.borrow().starts == starts || retries.next().is_none() {
            return Ok(Outcome::Listed(page.info, Box::new(listing?)));
        }
    }
}

/// Those of the frames that can be acted on.
pub async fn controls(
    reach: &Reach,
    top: &FrameInfo,
    frames: &[FrameInfo],
    walk: Walk,
    words: &str,
) -> Result<Listing, Failure> {
    read(&usable(reach), top, frames, walk, words).await
}

/// Those of every frame that may be read.
pub async fn read(
    reach: &Reach,
    top: &FrameInfo,
    frames: &[FrameInfo],
    walk: Walk,
    words: &str,
) -> Result<Listing, Failure> {
    let tree = load::answered(probe::read(reach, walk, top, frames)).await?;
    Ok(Listing {
        truncated: tree.is_truncated(),
        partial: tree.is_partial(),
        ..list(&Seen::of(&tree), words)
    })
}

/// An isolated browser reads every frame, but only those of allowed origins can be acted on.
fn usable(reach: &Reach) -> Reach {
    Reach { tenure: Tenure::Opened, ..reach.clone() }
}

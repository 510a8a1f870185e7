//! Lists a page's controls.

use futures::future::try_join_all;
use waybill_shared::digest::Sha256;
use waybill_shared::element::Listing;
use waybill_shared::page::{Seen, list};
use waybill_shared::settling::Need;
use waybill_shared::wire::{Failure, Outcome, Reach, Tenure};

use super::lease::Lease;
use super::load::{self, ATTEMPTS, Page};
use super::probe::{self, Message, Walk, messages};
use super::settle::settle;
use crate::chrome::navigation::FrameInfo;
use crate::time::within;

/// In milliseconds.
const FRAME_PATIENCE: f64 = 250.0;

messages! {
    /// Stays the same for as long as nothing happens that could change the document's controls.
    Version {} -> String;
    /// Whether a control may be in view that was not at the last glance.
    HasNews {} -> bool;
}

/// Visible text that has `words` is listed too.
pub async fn take(lease: &Lease, at_a_glance: bool, words: &str) -> Result<Outcome, Failure> {
    let walk = match at_a_glance {
        _ if !words.is_empty() => Walk::Texts,
        true => Walk::Glance,
        false => Walk::Controls,
    };
    once_settled(lease, async |page| {
        controls(&lease.reach, &page.top, &page.frames, walk, words).await.map(Some)
    })
    .await
}

/// All the controls, unless the page's version is still `known`.
pub async fn retake(lease: &Lease, known: Option<Sha256>) -> Result<Outcome, Failure> {
    once_settled(lease, async |page| {
        let version = version(&lease.reach, page).await;
        if version.is_some() && version == known {
            return Ok(None);
        }
        let listing = controls(&lease.reach, &page.top, &page.frames, Walk::Controls, "").await?;
        Ok(Some(Listing { version, ..listing }))
    })
    .await
}

/// Starts over if the page moves on while it is listed.
async fn once_settled(
    Lease { tab, reach, .. }: &Lease,
    list: impl AsyncFn(&Page) -> Result<Option<Listing>, Failure>,
) -> Result<Outcome, Failure> {
    let mut retries = 1..ATTEMPTS;
    loop {
        let page = settle(tab, &usable(reach), Need::Controls).await?;
        let starts = tab.state.borrow().starts;
        let listing = list(&page).await;
        if listing.is_ok() || tab.state.borrow().starts == starts || retries.next().is_none() {
            return Ok(match listing? {
                Some(listing) => Outcome::Listed(page.info, Box::new(listing)),
                None => Outcome::Page(page.info),
            });
        }
    }
}

/// Of all that a listing depends on.
async fn version(reach: &Reach, page: &Page) -> Option<Sha256> {
    let versions = ask_all(reach, &page.frames, &Version {}).await?;
    serde_json::to_vec(&(versions, reach)).ok().map(Sha256::of)
}

/// None if nothing has come into view since the last glance.
pub async fn glance_again(
    reach: &Reach,
    top: &FrameInfo,
    frames: &[FrameInfo],
) -> Result<Option<Listing>, Failure> {
    match ask_all(reach, frames, &HasNews {}).await {
        Some(news) if !news.contains(&true) => Ok(None),
        _ => controls(reach, top, frames, Walk::Glance, "").await.map(Some),
    }
}

/// None unless each frame that can be entered has answered.
async fn ask_all<M: Message>(
    reach: &Reach,
    frames: &[FrameInfo],
    message: &M,
) -> Option<Vec<M::Reply>> {
    let open = frames.iter().filter(|frame| !probe::is_shut_out(&frame.document_id));
    let asked = open.map(|frame| probe::ask_once(reach.tab, &frame.document_id, message));
    within(FRAME_PATIENCE, try_join_all(asked)).await?.ok().filter(|replies| !replies.is_empty())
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

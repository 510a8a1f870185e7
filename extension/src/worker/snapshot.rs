//! Lists a page's controls.

use waybill_shared::element::Listing;
use waybill_shared::page::{Seen, list};
use waybill_shared::wire::{Failure, Outcome, Reach, Tenure};

use super::lease::Lease;
use super::load::{self, ATTEMPTS, Page};
use super::probe::{self, Walk};

pub async fn take(Lease { tab, reach, .. }: &Lease, at_a_glance: bool) -> Result<Outcome, Failure> {
    // An isolated browser reads every frame, but only those of allowed origins can be acted on.
    let reach = &Reach { tenure: Tenure::Opened, ..reach.clone() };
    let walk = if at_a_glance { Walk::Glance } else { Walk::Controls };
    let mut retries = 1..ATTEMPTS;
    loop {
        let page = load::settle(tab, reach).await?;
        let starts = tab.state.borrow().starts;
        let listing = controls(&page, reach, walk).await;
        if listing.is_ok() || tab.state.borrow().starts == starts || retries.next().is_none() {
            return Ok(Outcome::Listed(page.info, Box::new(listing?)));
        }
    }
}

pub async fn controls(page: &Page, reach: &Reach, walk: Walk) -> Result<Listing, Failure> {
    let tree = load::answered(probe::read(reach, walk, &page.top, &page.frames)).await?;
    Ok(Listing {
        truncated: tree.is_truncated(),
        partial: tree.is_partial(),
        ..list(&Seen::of(&tree))
    })
}

//! Waits until a page shows some words, or no longer does.

use waybill_shared::page::{Seen, compose};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::text::single_spaced;
use waybill_shared::wire::{Failure, Outcome};

use super::lease::Lease;
use super::probe::{self, Walk};
use super::tab::Phase;
use super::{load, snapshot};
use crate::time::{now, sleep};

/// The least time between two looks, in milliseconds.
const POLL: f64 = 100.0;

pub async fn wait(
    lease: &Lease,
    words: &str,
    gone: bool,
    seconds: f64,
) -> Result<Outcome, Failure> {
    let (Lease { tab, reach, .. }, deadline) = (lease, now() + 1000.0 * seconds);
    loop {
        let (began, starts) = (now(), tab.state.borrow().starts);
        let look = async {
            let page = load::describe(tab, reach).await?;
            let tree =
                load::answered(probe::read(reach, Walk::Content, &page.top, &page.frames)).await?;
            Ok(folded(&compose(&Seen::of(&tree)).text).contains(&folded(words)))
        };
        let shows = look.await;
        // A page that is on its way shows nothing yet, and that says nothing.
        let is_moving =
            tab.state.borrow().phase != Phase::Idle || tab.state.borrow().starts != starts;
        match shows {
            Ok(shows) if shows != gone && (shows || !is_moving) => {
                let page = load::describe(tab, reach).await?;
                let listing =
                    snapshot::controls(reach, &page.top, &page.frames, Walk::Glance, "").await?;
                return Ok(Outcome::Listed(page.info, Box::new(listing)));
            }
            Err(failure) if !is_moving => return Err(failure),
            _ if now() >= deadline => {
                let state = if gone { "still shows" } else { "does not show" };
                let message = format!("after {seconds} seconds the page {state} those words");
                return Err(Failure::Refused(Refusal::new(
                    Code::Timeout,
                    message,
                    "Capture the page to see what it shows, or wait again.",
                )));
            }
            // A large page gets as much time for itself as reading it takes.
            _ => sleep(POLL.max(now() - began).min(deadline - now())).await,
        }
    }
}

fn folded(text: &str) -> String {
    let plain =
        text.to_lowercase().replace(['’', '‘'], "'").replace(['“', '”'], "\"").replace('…', "...");
    single_spaced(&plain)
}

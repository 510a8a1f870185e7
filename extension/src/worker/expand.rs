//! Brings out what a page shows only once it is scrolled through or unfolded. It clicks nothing.

use futures::future::join_all;
use waybill_shared::settling::Need;
use waybill_shared::tab::BrowserTab;
use waybill_shared::wire::Failure;

use super::lease::Lease;
use super::load::Page;
use super::probe::{self, Message, messages};
use super::settle::settle;
use crate::time::{now, within};

// In milliseconds.
/// The longest wait for a meta refresh, and how much later than its time it may come.
const REFRESH_LIMIT: f64 = 10_000.0;
const REFRESH_DELAY: f64 = 1000.0;
/// A feed has no end.
const SCROLL_LIMIT: f64 = 20_000.0;
const MAX_STEPS: usize = 300;
const MAX_REFRESHES: usize = 3;

messages! {
    /// Opens the `<details>` that it has not met before, and says whether any was closed.
    Unfold {} -> bool;
    /// Scrolls the page or one of its panes on by most of a screen, and says whether anything moved.
    ScrollOn {} -> bool;
    PutBack { sections: bool } -> ();
}

/// A page that is unfolded and scrolled to its end. The lease puts it back.
pub struct Expanded {
    pub page: Page,
    /// Otherwise it was still growing.
    pub is_whole: bool,
}

pub async fn expand(lease: &Lease) -> Result<Expanded, Failure> {
    let (tab, reach) = (&lease.tab, &lease.reach);
    let page = refreshed(lease).await?;
    let documents: Vec<_> = page.frames.iter().map(|frame| frame.document_id.clone()).collect();
    let (id, owed) = (tab.id, documents.clone());
    drop(lease.owe(async move { drop(ask_all(id, &owed, &PutBack { sections: true }).await) }));

    let (deadline, top) = (now() + SCROLL_LIMIT, [page.top.document_id.clone()]);
    ask_all(id, &documents, &Unfold {}).await;
    let mut is_settled = false;
    for _ in (0..MAX_STEPS).take_while(|_| now() < deadline) {
        if ask_all(id, &top, &ScrollOn {}).await.contains(&true) {
            is_settled = false;
        } else if is_settled {
            return Ok(Expanded {
                page: settle(tab, reach, Need::Evidence).await?,
                is_whole: true,
            });
        } else {
            // What has loaded meanwhile may have made the page longer.
            settle(tab, reach, Need::Evidence).await?;
            is_settled = !ask_all(id, &documents, &Unfold {}).await.contains(&true);
        }
    }
    Ok(Expanded { page: settle(tab, reach, Need::Evidence).await?, is_whole: false })
}

/// Scrolls back to where the page stood, and leaves its sections open.
pub async fn scroll_back(lease: &Lease, page: &Page) {
    ask_all(
        lease.tab.id,
        std::slice::from_ref(&page.top.document_id),
        &PutBack { sections: false },
    )
    .await;
}

/// The page that any meta refresh soon leads to.
async fn refreshed(lease: &Lease) -> Result<Page, Failure> {
    let (tab, reach) = (&lease.tab, &lease.reach);
    let mut page = settle(tab, reach, Need::Evidence).await?;
    for _ in 0..MAX_REFRESHES {
        let Some(left) = page.refresh_in().filter(|left| *left <= REFRESH_LIMIT) else { break };
        let starts = tab.state.borrow().starts;
        within(left + REFRESH_DELAY, tab.until(|state| (state.starts != starts).then_some(())))
            .await;
        page = settle(tab, reach, Need::Evidence).await?;
    }
    Ok(page)
}

/// A frame that does not answer stays as it is, and the capture says what is still unshown.
async fn ask_all<M: Message>(tab: BrowserTab, documents: &[String], message: &M) -> Vec<M::Reply> {
    let asked =
        documents.iter().map(|document| probe::ask_with("expand.js", tab, document, message));
    join_all(asked).await.into_iter().flatten().collect()
}

//! Tells the person that a request waits. They are usually looking at a terminal.

use std::cell::{Cell, RefCell};

use wasm_bindgen_futures::spawn_local;
use waybill_shared::id::RequestId;
use waybill_shared::request::Request;

use crate::chrome::attention::{self, Window};
use crate::chrome::{self, log_failure};
use crate::message::Board;
use crate::time::sleep;

/// The least time between two alerts, in milliseconds. The badge is always current.
const INTERVAL: f64 = 15_000.0;

thread_local! {
    static PENDING: RefCell<Vec<Request>> = RefCell::default();
    static ANNOUNCED: RefCell<Vec<RequestId>> = RefCell::default();
    static IS_ANNOUNCING: Cell<bool> = const { Cell::new(false) };
    static WINDOW: Cell<Option<Window>> = const { Cell::new(None) };
}

pub fn listen() {
    attention::on_notification_clicked(|is_request| {
        spawn_local(async move {
            log_failure(if is_request {
                show_window(true).await
            } else {
                chrome::windows::show("library.html").await
            })
        })
    });
}

pub async fn follow(board: &Board) {
    let pending: Vec<_> = board.pending().cloned().collect();
    let is_amiss = match board.overview() {
        Some(overview) => overview.problem.is_some() || !overview.evictions.is_empty(),
        None => !matches!(board, Board::Connecting | Board::Isolated),
    };
    let count = pending.len();
    if !PENDING.replace(pending).is_empty() && count == 0 {
        log_failure(attention::clear_notification().await);
    }
    let badge = match count {
        0 if is_amiss => "!",
        0 => "",
        _ => &count.to_string(),
    };
    log_failure(attention::set_badge(badge).await);
    if !IS_ANNOUNCING.replace(true) {
        spawn_local(announce());
    }
}

async fn announce() {
    loop {
        let pending = PENDING.with_borrow(Clone::clone);
        let known = ANNOUNCED.replace(pending.iter().map(|request| request.id.clone()).collect());
        let Some(new) = pending.iter().find(|request| !known.contains(&request.id)) else { break };
        let (notified, shown) = futures::join!(
            attention::notify("Waybill needs your answer", new.ask.gist()),
            show_window(false)
        );
        log_failure(notified.and(shown));
        sleep(INTERVAL).await;
    }
    IS_ANNOUNCING.set(false);
}

/// Unless the person asked for it, it leaves the keyboard with another program. Without the focus
/// it would stay behind the browser's own window.
async fn show_window(is_asked_for: bool) -> chrome::Result<()> {
    let focused = is_asked_for || attention::is_browser_in_front().await;
    if let Some(window) = WINDOW.get()
        && window.raise(focused).await.is_ok()
    {
        return Ok(());
    }
    WINDOW.set(Some(Window::open("popup.html?window", focused).await?));
    Ok(())
}

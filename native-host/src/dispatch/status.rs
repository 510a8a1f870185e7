//! `waybill_status`.

use serde_json::json;

use super::Answer;
use super::paging::abridge;
use crate::ledger::{Session, TabRow, Tx};

/// An allow-list can be longer than a result.
const LISTED_ORIGINS: usize = 60;

pub fn status(tx: &Tx, session: &Session) -> Answer {
    let tab = |tab: TabRow| json!({ "tab": tab.id, "untrusted": { "url": abridge(&tab.url, 200), "title": abridge(&tab.title, 80) } });
    let allowed = &session.terms.allow.0;
    Ok(json!({
        "session": session.id,
        "workspace": session.terms.workspace,
        "browser": "isolated",
        "access": session.terms.access,
        "allowed_origins": allowed[..allowed.len().min(LISTED_ORIGINS)],
        "budget_left": session.left,
        "run": session.run,
        "tabs": tx.tabs(&session.id)?.into_iter().map(tab).collect::<Vec<_>>(),
    }))
}

//! Sessions from the person's side. Only the person renews one.

use waybill_ledger::{SessionRow, Tx};
use waybill_shared::id::SessionId;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::Surface;
use waybill_system::home::Home;
use waybill_system::presence::Presence;

/// The agents' sessions whose callers are still there, in every browser.
pub fn live(tx: &Tx, home: &Home) -> Result<Vec<SessionRow>, Refusal> {
    let mut sessions = tx.sessions()?;
    sessions.retain(|session| {
        session.terms.surface != Surface::Popup && Presence::is_held(home, &session.holder)
    });
    Ok(sessions)
}

pub fn find(tx: &Tx, id: &SessionId) -> Result<SessionRow, Refusal> {
    let hint = "`waybill sessions list` shows the live ones.";
    tx.session(id)?
        .ok_or_else(|| Refusal::new(Code::NotFound, format!("there is no session {id}"), hint))
}

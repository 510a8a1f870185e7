//! Requests, from being asked to being spent.

use rusqlite::{Row, params};
use waybill_shared::digest::Sha256;
use waybill_shared::id::{RequestId, SessionId};
use waybill_shared::net::Origin;
use waybill_shared::request::{Ask, Request, State};
use waybill_shared::session::Terms;
use waybill_system::{clock, random};

use super::column::{Json, json, optional, parsed, variant};
use super::{Result, SessionRow, Tx};

pub struct RequestRow {
    pub request: Request,
    pub decided_at: Option<i64>,
    /// The digest of what the person saw when they approved.
    pub shown: Option<Sha256>,
    pub used_at: Option<i64>,
}

impl Tx<'_> {
    pub fn add_request(&self, session: &SessionRow, ask: &Ask, seconds: u32) -> Result<RequestId> {
        let (id, now) = (RequestId::from_random(random::bytes()), clock::seconds());
        let sql = "INSERT INTO requests (id, session, terms, ask, state, asked_at, expires_at) \
            VALUES (?, ?, ?, ?, 'pending', ?, ?)";
        let (terms, expires_at) = (Json(&session.terms), now + i64::from(seconds));
        self.announce(
            sql,
            params![id.as_str(), session.id.as_str(), terms, Json(ask), now, expires_at],
        )?;
        Ok(id)
    }

    pub fn request(&self, id: &RequestId) -> Result<Option<RequestRow>> {
        self.one("SELECT * FROM requests WHERE id = ?", [id.as_str()], request)
    }

    /// A session's requests whose time is not up, oldest first. Those answered are among them.
    pub fn current_requests(&self, session: &SessionId) -> Result<Vec<Request>> {
        let sql = "SELECT * FROM requests WHERE session = ? AND expires_at > ? ORDER BY rowid";
        self.all(sql, params![session.as_str(), clock::seconds()], |row| Ok(request(row)?.request))
    }

    /// The hand-overs that were never answered, in every session. Some may have run out.
    pub fn unanswered_handovers(&self) -> Result<Vec<Request>> {
        let sql = "SELECT * FROM requests WHERE state IN ('pending', 'expired') AND ask LIKE '{\"kind\":\"handover\"%'";
        self.all(sql, [], |row| Ok(request(row)?.request))
    }

    pub fn decide(&self, id: &RequestId, state: State, expires_at: i64) -> Result<()> {
        let sql = "UPDATE requests SET state = ?, decided_at = ?, expires_at = ? WHERE id = ?";
        self.announce(sql, params![state.to_string(), clock::seconds(), expires_at, id.as_str()])
            .map(drop)
    }

    /// Makes a grant for one use of `ask`, which replaces what was asked.
    pub fn grant(&self, id: &RequestId, ask: &Ask, shown: Sha256, seconds: i64) -> Result<()> {
        let sql = "UPDATE requests SET state = 'granted', ask = ?1, shown = ?2, decided_at = ?3, expires_at = ?3 + ?4 WHERE id = ?5";
        self.announce(
            sql,
            params![Json(ask), shown.to_string(), clock::seconds(), seconds, id.as_str()],
        )
        .map(drop)
    }

    /// Whether there was a grant, which is now spent.
    pub fn spend_grant(&self, id: &RequestId) -> Result<bool> {
        let sql = "UPDATE requests SET state = 'used', used_at = ?1 WHERE id = ?2 AND state = 'granted' AND expires_at > ?1";
        Ok(self.announce(sql, params![clock::seconds(), id.as_str()])? == 1)
    }

    pub fn is_nonce_used(&self, audience: &Origin, nonce: &str) -> Result<bool> {
        self.exists("SELECT 1 FROM nonces WHERE hash = ?", [nonce_hash(audience, nonce)])
    }

    pub fn use_nonce(&self, audience: &Origin, nonce: &str) -> Result<()> {
        self.announce("INSERT INTO nonces VALUES (?)", [nonce_hash(audience, nonce)]).map(drop)
    }

    /// Written down, so that no change of the clock can revive them.
    pub(super) fn lapse_requests(&self, session: &SessionId) -> Result<()> {
        let sql = "UPDATE requests SET state = 'expired' WHERE session = ? AND state IN ('pending', 'granted')";
        self.announce(sql, [session.as_str()]).map(drop)
    }

    /// Deletes the requests of sessions that have ended, if they were made before `time`.
    pub fn prune_requests(&self, time: i64) -> Result<()> {
        let sql =
            "DELETE FROM requests WHERE asked_at < ? AND session NOT IN (SELECT id FROM sessions)";
        self.announce(sql, [time]).map(drop)
    }
}

fn nonce_hash(audience: &Origin, nonce: &str) -> String {
    Sha256::of(format!("{audience} {nonce}")).to_string()
}

fn request(row: &Row) -> rusqlite::Result<RequestRow> {
    let (terms, expires_at): (Terms, i64) = (json(row, "terms")?, row.get("expires_at")?);
    let request = Request {
        id: parsed(row, "id")?,
        session: parsed(row, "session")?,
        surface: terms.surface,
        workspace: terms.workspace,
        ask: json(row, "ask")?,
        digest: Sha256::of(row.get::<_, String>("ask")?),
        state: match variant(row, "state")? {
            State::Pending | State::Granted if expires_at <= clock::seconds() => State::Expired,
            state => state,
        },
        asked_at: row.get("asked_at")?,
        expires_at,
    };
    Ok(RequestRow {
        request,
        decided_at: row.get("decided_at")?,
        shown: optional(row, "shown")?,
        used_at: row.get("used_at")?,
    })
}

//! A request's life: asked, answered by the person, and then a grant. Silence is denial.

use waybill_ledger::{Ledger, SessionRow, Tx};
use waybill_shared::digest::Sha256;
use waybill_shared::id::RequestId;
use waybill_shared::net::{Origin, Pattern};
use waybill_shared::person::{Review, Site};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::request::{Ask, Choice, Request, State};
use waybill_system::clock;
use waybill_system::home::Home;

use super::{review, sessions, sites};
use crate::config::Config;

const MAX_PENDING: usize = 5;
/// How long a denial is remembered, in seconds. One may be a slip, so the same can be asked once more.
const DENIAL_STANDS: i64 = 600;
/// A session that has had this many denied in that time may ask nothing more.
const MAX_DENIED: usize = 10;
/// How long a grant waits to be used, in seconds, unless it is for a proof with a shorter life.
const GRANT_LASTS: u64 = 600;
/// The least time that the person has for a tab that is handed to them, in seconds.
const HANDOVER_LASTS: u32 = 900;
/// An origin's grant is not used up. It lasts as long as its session.
const WITH_THE_SESSION: i64 = i64::MAX;

/// Puts `ask` before the person, unless it is there already.
pub fn ask(
    tx: &Tx,
    config: &Config,
    session: &SessionRow,
    ask: &Ask,
) -> Result<RequestId, Refusal> {
    let least = if matches!(ask, Ask::Handover { .. }) { HANDOVER_LASTS } else { 0 };
    let add = || tx.add_request(session, ask, config.requests.answer_seconds.get().max(least));
    Ok(waiting(tx, session, |other| other.is_same(ask))?.map_or_else(add, Ok)?)
}

/// The pending request that `is_same` picks. Without one, it refuses if the session may not ask.
pub fn waiting(
    tx: &Tx,
    session: &SessionRow,
    is_same: impl Fn(&Ask) -> bool,
) -> Result<Option<RequestId>, Refusal> {
    let (current, is_same) = (tx.current_requests(&session.id)?, &is_same);
    let count = |state| current.iter().filter(|request| request.state == state).count();
    let same = |state| {
        current.iter().filter(move |request| request.state == state && is_same(&request.ask))
    };
    if let Some(pending) = same(State::Pending).next() {
        Ok(Some(pending.id.clone()))
    } else if same(State::Denied).count() > 1 || count(State::Denied) >= MAX_DENIED {
        let hint = "The person has said no. Go on without it, or talk to them.";
        Err(Refusal::new(Code::AccessDenied, "the person denied this", hint))
    } else if count(State::Pending) >= MAX_PENDING {
        let message = format!("{MAX_PENDING} requests of this session wait for the person already");
        Err(Refusal::new(Code::RateLimited, message, "Wait for their answers, then call again."))
    } else {
        Ok(None)
    }
}

/// A session's requests that wait for an answer, or to be used.
pub fn open(tx: &Tx, session: &SessionRow) -> Result<Vec<Request>, Refusal> {
    let mut requests = tx.current_requests(&session.id)?;
    requests.retain(is_open);
    Ok(requests)
}

/// What an export that is pending would carry away, if the person made `choice`.
pub fn review(
    ledger: &Ledger,
    home: &Home,
    id: &RequestId,
    choice: &Choice,
) -> Result<Review, Refusal> {
    review::of(
        ledger,
        home,
        &ledger.read(|tx| find(tx, id, is_open))?.ask.narrowed(choice),
        &|_| Ok(()),
    )
}

/// The digest of what the person must have seen to approve. For a bundle that takes long, and it
/// holds since the run is sealed.
pub fn digest(
    ledger: &Ledger,
    home: &Home,
    id: &RequestId,
    choice: &Choice,
) -> Result<Sha256, Refusal> {
    let request = ledger.read(|tx| find(tx, id, |request| request.state == State::Pending))?;
    Ok(if request.ask.is_export() {
        review(ledger, home, id, choice)?.digest
    } else {
        request.digest
    })
}

/// `shown` is the digest of what the person saw, and `due` what [`digest`] gave.
pub fn approve(
    tx: &Tx,
    id: &RequestId,
    (shown, due): (Sha256, Sha256),
    choice: &Choice,
) -> Result<(), Refusal> {
    let request = find(tx, id, |request| request.state == State::Pending)?;
    let (session, ask) = (sessions::find(tx, &request.session)?, request.ask.narrowed(choice));
    if shown != due {
        let message = "the request is not the one that was shown";
        return Err(Refusal::new(Code::NotGranted, message, "Look at it again."));
    }
    Ok(match &ask {
        Ask::Origin { origin, .. } => {
            let is_listed = tx.sites()?.iter().any(|site| site.pattern.names(origin));
            if *choice == Choice::Always && session.profile.is_some() && !is_listed {
                allow(tx, &sites::readable(Pattern::Origin(origin.clone())))?;
            }
            tx.add_session_origin(&session.id, origin, None)?;
            tx.decide(id, State::Granted, WITH_THE_SESSION)
        }
        Ask::Handover { .. } => tx.decide(id, State::Granted, WITH_THE_SESSION),
        Ask::Proof { proof, .. } => {
            tx.grant(id, &ask, shown, proof.ttl_seconds.min(GRANT_LASTS) as i64)
        }
        Ask::Submission(submission)
            if matches!(choice, Choice::Always | Choice::ForSession)
                && !submission.kinds.is_empty() =>
        {
            let only_for = (*choice == Choice::ForSession).then_some(&session.id);
            submission.kinds.iter().try_for_each(|kind| tx.add_allowance(kind, only_for))?;
            // One that is yet to be made passes as of its kind, and would leave a grant unspent.
            match submission.writes.is_empty() {
                true => tx.decide(id, State::Granted, WITH_THE_SESSION),
                false => tx.grant(id, &ask, shown, GRANT_LASTS as i64),
            }
        }
        Ask::Presentation(_) | Ask::Bundle { .. } | Ask::Submission(_) => {
            tx.grant(id, &ask, shown, GRANT_LASTS as i64)
        }
    }?)
}

/// Spends the session's grant for exactly `ask`, and says whether it had one.
pub fn spend(tx: &Tx, session: &SessionRow, ask: &Ask) -> Result<bool, Refusal> {
    let mut open = open(tx, session)?.into_iter();
    let grant = open.find(|request| request.state == State::Granted && request.ask == *ask);
    Ok(grant.map(|grant| tx.spend_grant(&grant.id)).transpose()? == Some(true))
}

/// Turns a request down, or revokes its grant.
pub fn deny(tx: &Tx, id: &RequestId) -> Result<(), Refusal> {
    find(tx, id, is_open)?;
    Ok(tx.decide(id, State::Denied, clock::seconds() + DENIAL_STANDS)?)
}

/// The writes that an earlier host was holding have failed with it.
pub fn withdraw_writes(tx: &Tx, session: &SessionRow) -> Result<(), Refusal> {
    let is_held = |request: &&Request| matches!(&request.ask, Ask::Submission(held) if !held.writes.is_empty());
    open(tx, session)?.iter().filter(is_held).try_for_each(|request| withdraw(tx, &request.id))
}

/// For a request whose writes are no longer there to be sent.
pub fn withdraw(tx: &Tx, id: &RequestId) -> Result<(), Refusal> {
    if tx.request(id)?.is_some_and(|row| is_open(&row.request)) {
        tx.decide(id, State::Expired, clock::seconds())?;
    }
    Ok(())
}

/// Adds a site to the standing list, or changes it, and grants the requests that this answers.
pub fn allow(tx: &Tx, site: &Site) -> Result<(), Refusal> {
    sites::set(tx, site)?;
    for session in tx.sessions()?.iter().filter(|session| session.profile.is_some()) {
        let is_answered =
            |origin: &Origin| site.pattern.names(origin) && session.terms.allow.admits(origin);
        for request in open(tx, session)? {
            if request.ask.origin_to_open().is_some_and(is_answered) {
                tx.decide(&request.id, State::Granted, WITH_THE_SESSION)?;
            }
        }
    }
    Ok(())
}

fn is_open(request: &Request) -> bool {
    request.state == State::Pending
        || (request.state == State::Granted && request.expires_at != WITH_THE_SESSION)
}

fn find(
    tx: &Tx,
    id: &RequestId,
    can_answer: impl Fn(&Request) -> bool,
) -> Result<Request, Refusal> {
    let hint = "The agent can ask again.";
    match tx.request(id)?.map(|row| row.request) {
        Some(request) if can_answer(&request) => Ok(request),
        Some(request) => Err(Refusal::new(
            Code::NotGranted,
            format!("the request is {} already", request.state),
            hint,
        )),
        None => Err(Refusal::new(Code::NotFound, format!("there is no request {id}"), hint)),
    }
}

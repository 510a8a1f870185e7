//! Asking the person, and `waybill_receipt`.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use waybill_ledger::{RequestRow, Tx};
use waybill_shared::catalogue::input::Receipt;
use waybill_shared::id::RequestId;
use waybill_shared::net::Origin;
use waybill_shared::refusal::{Answer, Code, Refusal};
use waybill_shared::request::{Ask, Request, State};
use waybill_shared::session::Surface;
use waybill_shared::text::printable;
use waybill_system::clock;

use super::{Dispatcher, Session};
use crate::consent::requests;

const LONGEST_WAIT: f64 = 120.0;
/// The answer may come from another process, so the ledger is polled.
const POLL: Duration = Duration::from_millis(25);

impl Dispatcher {
    /// The refusal for an origin, which the person is asked about if they can be.
    pub(super) fn not_allowed(
        &self,
        session: &Session,
        origin: &Origin,
        via: Option<&Origin>,
    ) -> Refusal {
        session.touch(&origin.to_string());
        let refusal = |hint| {
            Refusal::new(Code::OriginNotAllowed, format!("origin {origin} is not allowed"), hint)
        };
        if session.spot.is_some() {
            return refusal("The tab has moved on to another site.".to_owned());
        }
        if self.browser.isolated().is_some_and(|isolated| isolated.is_strict()) {
            return refusal(format!("Ask the person to start Waybill with --allow {origin}"));
        }
        // A command or a job ends before anyone could answer.
        if session.terms.surface == Surface::Cli {
            return refusal(format!("Give it again, with --allow {origin}"));
        }
        let ask =
            Ask::Origin { origin: origin.clone(), via: via.filter(|via| *via != origin).cloned() };
        match self.ledger.write(|tx| requests::ask(tx, &session.config, session, &ask)) {
            Ok(request) => Refusal { request: Some(request), ..refusal(self.how_to_wait()) },
            Err(unasked) => {
                refusal(format!("The person was not asked: {}. {}", unasked.message, unasked.hint))
            }
        }
    }

    pub(super) fn how_to_wait(&self) -> String {
        let place = if self.browser.isolated().is_some() {
            "with `waybill approve`"
        } else {
            "in Waybill's popup"
        };
        format!(
            "The person has been asked, and answers {place}. Wait with waybill_receipt, and once it is granted, call again."
        )
    }

    pub(super) fn receipt(&self, session: &Session, input: &Receipt) -> Answer {
        let wait = input.wait_seconds.unwrap_or(0.0).clamp(0.0, LONGEST_WAIT);
        let deadline = Instant::now() + Duration::from_secs_f64(wait);
        loop {
            let row = self.ledger.read(|tx| own_request(tx, session, &input.request))?;
            if row.request.state != State::Pending || Instant::now() >= deadline {
                return Ok(receipt(&row));
            }
            std::thread::sleep(POLL);
        }
    }
}

/// Another session's request does not exist for this one.
pub(super) fn own_request(
    tx: &Tx,
    session: &Session,
    id: &RequestId,
) -> Result<RequestRow, Refusal> {
    let row = tx.request(id)?.filter(|row| row.request.session == session.id);
    let hint = "Use the `request` of an earlier result. waybill_status lists those that are open.";
    row.ok_or_else(|| {
        Refusal::new(Code::NotFound, format!("this session has no request {id}"), hint)
    })
}

/// What the asker may know of a request. It holds nothing of the person's.
pub(super) fn summary(request: &Request) -> Value {
    let (kind, role, party) = match &request.ask {
        Ask::Origin { origin, .. } => ("origin", "origin", json!(origin)),
        Ask::Proof { audience, .. } => ("proof", "audience", json!(audience)),
        Ask::Bundle { bundle, .. } => ("bundle", "recipient", json!(printable(&bundle.recipient))),
        Ask::Submission(submission) => ("submission", "origin", json!(submission.origin)),
    };
    json!({ "request": request.id, "state": request.state, "kind": kind, role: party })
}

fn receipt(row: &RequestRow) -> Value {
    let mut receipt = summary(&row.request);
    match &row.request.ask {
        Ask::Proof { proof, .. } => receipt["claims"] = json!(proof.claims),
        Ask::Bundle { bundle, .. } => {
            receipt["run"] = json!(bundle.run);
            receipt["disclose"] = json!(bundle.disclose);
        }
        _ => {}
    }
    for (name, time) in [
        ("asked_at", Some(row.request.asked_at)),
        ("decided_at", row.decided_at),
        ("used_at", row.used_at),
    ] {
        receipt[name] = time.map(clock::at).into();
    }
    receipt
}

//! `waybill_receipt`.

use std::time::{Duration, Instant};

use waybill_ledger::{RequestRow, Tx};
use waybill_shared::catalogue::export::{Asked, Party, Progress, Receipt, Scope};
use waybill_shared::id::RequestId;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::request::{Ask, Request, State};
use waybill_shared::text::printable;
use waybill_system::clock;
use waybill_system::sync::GLANCE;

use crate::call::{Call, Work};
use crate::session::Session;

const LONGEST_WAIT: f64 = 120.0;

impl Work for Receipt {
    fn run(self, call: &Call) -> Result<Progress, Refusal> {
        let wait = self.wait_seconds.unwrap_or(0.0).clamp(0.0, LONGEST_WAIT);
        let (deadline, mut news) =
            (Instant::now() + Duration::from_secs_f64(wait), call.engine.ledger.news());
        call.step("Waiting for the person")?;
        loop {
            let mut row = call.read(|tx| own_request(tx, &call.session, &self.request))?;
            // Its writes have gone, but the agent's part is still to call again.
            if row.request.state == State::Used && call.engine.writes.awaits_repeat(&self.request) {
                row.request.state = State::Granted;
            }
            if row.request.state != State::Pending || Instant::now() >= deadline {
                return Ok(receipt(&row));
            }
            news.wait(GLANCE);
            call.proceed()?;
        }
    }
}

/// Another session's request does not exist for this one.
fn own_request(tx: &Tx, session: &Session, id: &RequestId) -> Result<RequestRow, Refusal> {
    let row = tx.request(id)?.filter(|row| row.request.session == session.id);
    let hint = "Use the `request` of an earlier result. waybill_status lists those that are open.";
    row.ok_or_else(|| {
        Refusal::new(Code::NotFound, format!("this session has no request {id}"), hint)
    })
}

/// What the asker may know of a request. It holds nothing of the person's.
pub fn summary(request: &Request) -> Asked {
    let party = match &request.ask {
        Ask::Origin { origin, .. } => Party::Origin { origin: origin.clone() },
        Ask::Proof { audience, .. } => Party::Proof { audience: audience.clone() },
        Ask::Presentation(presentation) => {
            Party::Proof { audience: presentation.inquiry.verifier.clone() }
        }
        Ask::Bundle { bundle, .. } => Party::Bundle { recipient: printable(&bundle.recipient) },
        Ask::Submission(submission) => Party::Submission { origin: submission.origin.clone() },
        Ask::Handover { origin, .. } => Party::Handover { origin: origin.clone() },
    };
    Asked { request: request.id.clone(), state: request.state, party }
}

fn receipt(row: &RequestRow) -> Progress {
    let scope = match &row.request.ask {
        Ask::Proof { proof, .. } => Some(Scope::Proof { claims: proof.claims.clone() }),
        // Which set of claims was chosen tells of their values.
        Ask::Presentation(presentation) => row.used_at.map(|_| Scope::Proof {
            claims: presentation.answers.iter().flat_map(|answer| answer.claims.clone()).collect(),
        }),
        Ask::Bundle { bundle, .. } => {
            Some(Scope::Bundle { run: bundle.run.clone(), disclose: bundle.disclose })
        }
        Ask::Origin { .. } | Ask::Submission(_) | Ask::Handover { .. } => None,
    };
    Progress {
        asked: summary(&row.request),
        scope,
        asked_at: clock::at(row.request.asked_at),
        decided_at: row.decided_at.map(clock::at),
        used_at: row.used_at.map(clock::at),
    }
}

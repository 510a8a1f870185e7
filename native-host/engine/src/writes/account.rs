//! What became of a tab's writes, for the agent and for the log.

use serde_json::json;
use waybill_shared::catalogue::acting::Writes;
use waybill_shared::id::RequestId;
use waybill_shared::person::LogLine;
use waybill_shared::record::Warning;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::write::{Fate, Line};

use crate::audit;
use crate::session::Caller;

/// How many a result lists. It counts them all.
const MAX_LINES: usize = 12;

#[derive(Default)]
pub struct Account {
    pub counts: Writes,
    /// The latest. One that repeats another is left out.
    pub lines: Vec<Line>,
    has_unsent: bool,
    pub(super) awaited: Option<RequestId>,
}

impl Account {
    pub(super) fn add(&mut self, line: Line) {
        self.counts.sent += usize::from(line.fate.is_sent());
        self.counts.held += usize::from(line.fate == Fate::Held);
        self.has_unsent |= matches!(line.fate, Fate::Denied | Fate::Lost | Fate::Blocked);
        self.lines.retain(|known| *known != line);
        self.lines.drain(..self.lines.len().saturating_sub(MAX_LINES - 1));
        self.lines.push(line);
    }

    pub fn warnings(&self) -> impl Iterator<Item = Warning> {
        let held = self.awaited.as_ref().map(|request| {
            let message = format!(
                "A write of the page's waits for the person, and is lost if the page is left. Wait with waybill_receipt for {request}."
            );
            Warning::new("write_held", &message)
        });
        let message = "A write of the page's was not sent, so the site may lack a change that the page shows. `writes` says which.";
        held.into_iter().chain(self.has_unsent.then(|| Warning::new("write_not_sent", message)))
    }
}

pub fn log_line(
    caller: &Caller,
    Line { method, url, fate }: &Line,
    request: Option<&RequestId>,
) -> LogLine {
    // A query may hold what was typed.
    let mut arguments = json!({ "method": method, "url": url.split('?').next(), "fate": fate });
    request.iter().for_each(|request| arguments["request"] = json!(request));
    let (code, message) = match fate {
        Fate::Approved => (None, "sent, as the person approved"),
        Fate::Allowed => (None, "sent, as the person allows this kind"),
        Fate::Sent => (None, "sent without a question"),
        Fate::Held => (Some(Code::ApprovalRequired), "held for the person"),
        Fate::Denied => {
            (Some(Code::NotGranted), "not sent: the person denied it, or did not answer")
        }
        Fate::Lost => (
            Some(Code::Cancelled),
            "not sent: the page had stopped waiting, nobody could be asked, or too many requests were open",
        ),
        Fate::Dropped => (
            Some(Code::AccessDenied),
            "not sent: it looks like telemetry, or came as the page was left",
        ),
        Fate::Blocked => (Some(Code::PaymentBlocked), "not sent: it looks like a payment"),
    };
    let outcome = code.map_or(Ok(()), |code| Err(Refusal::new(code, message, "")));
    LogLine {
        message: Some(message.to_owned()),
        ..audit::ended(caller.line(LogLine::WRITE, &arguments), &outcome)
    }
}

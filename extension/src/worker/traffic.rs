//! What a tab's page has lately sent, as the browser reports it without holding anything up.

use std::collections::VecDeque;

use waybill_shared::write::{Outgoing, Polls};

use crate::chrome::navigation::Request;

const REMEMBERED: usize = 300;

#[derive(Default)]
pub struct Traffic {
    recent: VecDeque<Sent>,
    pub polls: Polls,
    /// An agent has given the document input, so its requests are no longer all its own.
    pub is_touched: bool,
    /// The documents that have opened a WebSocket. A worker's has none.
    sockets: Vec<Option<String>>,
    /// No socket can have been opened unseen.
    pub is_known: bool,
}

pub struct Sent {
    pub id: String,
    method: String,
    url: String,
    pub document: Option<String>,
    pub is_of_top_frame: bool,
    is_judged: bool,
    has_ended: bool,
}

impl Traffic {
    pub fn note(&mut self, request: Request) {
        if request.kind == "websocket" {
            self.note_socket(request.document_id);
            return;
        }
        self.note_poll(&request);
        if self.recent.len() >= REMEMBERED {
            self.recent.pop_front();
        }
        self.recent.push_back(Sent {
            is_of_top_frame: request.frame_id == 0 && request.kind != "main_frame",
            is_judged: !self.is_touched || request.method == "GET",
            has_ended: false,
            id: request.request_id,
            method: request.method,
            url: request.url,
            document: request.document_id,
        });
    }

    pub fn note_poll(&mut self, request: &Request) {
        request.outgoing().iter().filter(|_| !self.is_touched).for_each(|own| self.polls.note(own));
    }

    pub fn note_socket(&mut self, document: Option<String>) {
        if !self.sockets.contains(&document) {
            self.sockets.push(document);
        }
    }

    pub fn note_end(&mut self, id: &str) {
        self.recent.iter_mut().filter(|sent| sent.id == id).for_each(|sent| sent.has_ended = true);
    }

    /// The tab shows another document, which is seen from its start if `is_watched`.
    pub fn turn_to(&mut self, document: Option<&String>, is_watched: bool) {
        (self.polls, self.is_touched, self.is_known) = (Polls::default(), false, is_watched);
        self.sockets.retain(|owner| owner.as_ref() == document);
    }

    /// The report of a request that has now paused. Of several alike, the oldest that has not yet.
    pub fn claim(&mut self, request: &Outgoing) -> Option<&Sent> {
        let is_it = |sent: &Sent| {
            !sent.has_ended
                && sent.method == request.method
                && sent.url.split('#').next() == Some(request.url.as_str())
        };
        let first = self.recent.iter().position(|sent| is_it(sent) && !sent.is_judged);
        let at = first.or_else(|| self.recent.iter().rposition(is_it))?;
        self.recent[at].is_judged = true;
        self.recent.get(at)
    }

    pub fn has_ended(&self, id: &str) -> bool {
        self.recent.iter().any(|sent| sent.id == id && sent.has_ended)
    }

    /// Whether a write is on its way to its pause.
    pub fn has_unjudged(&self) -> bool {
        self.recent.iter().any(|sent| !sent.is_judged && !sent.has_ended)
    }

    /// One that has not paused by now never will.
    pub fn give_up_unjudged(&mut self) {
        self.recent.iter_mut().for_each(|sent| sent.is_judged = true);
    }

    pub fn has_socket(&self, is_here: impl Fn(&str) -> bool) -> bool {
        self.sockets.iter().any(|owner| owner.as_deref().is_none_or(&is_here))
    }
}

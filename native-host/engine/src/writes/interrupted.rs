//! A deed whose own writes were held. Its call is repeated for the result, and must not act again.

use std::sync::Arc;
use std::thread::JoinHandle;

use waybill_browser::Link;
use waybill_shared::act::{Acted, Clicking, Deed, Gesture};
use waybill_shared::digest::Sha256;
use waybill_shared::id::RequestId;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wire::{Command, Failure, Outcome};
use waybill_shared::write::WriteId;

pub struct Interrupted {
    /// Its hash, since it may hold a secret or a file.
    deed: Sha256,
    pub request: RequestId,
    pub writes: Vec<WriteId>,
    pub keeps_download: bool,
    /// What it had come to by then, unless that was a refusal.
    first: Option<Acted>,
    pub stage: Stage,
    /// An approved write of it could not be sent.
    pub has_lost: bool,
}

pub enum Stage {
    Asked,
    Refused,
    /// If it has no release of its own, its writes went with another's.
    Released(Option<Release>),
}

/// The sending of approved writes, and the watch over what follows.
pub struct Release(JoinHandle<Result<Outcome, Failure>>);

/// How a deed stands that is about to be done.
pub enum Standing {
    New,
    /// Approved writes of the tab are on their way. Ask again.
    Busy,
    Held(RequestId),
    Refused(Refusal),
    Done(Box<Result<Acted, Failure>>),
}

impl Release {
    pub fn start(link: &Arc<Link>, command: Command) -> Self {
        let link = Arc::clone(link);
        Self(std::thread::spawn(move || link.ask(command)))
    }
}

impl Interrupted {
    pub fn new(
        deed: &Deed,
        request: RequestId,
        writes: Vec<WriteId>,
        first: Option<Acted>,
    ) -> Self {
        let keeps_download =
            matches!(deed, Deed::Gesture(_, Gesture::Click(Clicking { keeps_download: true, .. })));
        Self {
            deed: key(deed),
            request,
            writes,
            keeps_download,
            first,
            stage: Stage::Asked,
            has_lost: false,
        }
    }

    pub fn is(&self, deed: &Deed) -> bool {
        self.deed == key(deed)
    }

    pub fn is_under_way(&self) -> bool {
        matches!(&self.stage, Stage::Released(Some(Release(thread))) if !thread.is_finished())
    }

    /// It must not be under way.
    pub fn conclude(self) -> Standing {
        let then = match self.stage {
            Stage::Asked => return Standing::Held(self.request),
            Stage::Refused => {
                let message = "it was done in the page, but what the page wanted to send was not: the person denied it, or it lapsed";
                let hint = "The page may show a change that the site does not have. Go on without it, or talk to the person.";
                return Standing::Refused(Refusal::new(Code::NotGranted, message, hint));
            }
            Stage::Released(release) => release.and_then(|Release(thread)| thread.join().ok()),
        };
        if self.has_lost {
            let message = "the person approved, but the page had stopped waiting or would not follow a redirect, so its write was not sent";
            return Standing::Refused(Refusal::new(
                Code::Timeout,
                message,
                "Do it again. The same write then passes without a question.",
            ));
        }
        let then = match then {
            Some(Ok(Outcome::Acted(then))) => *then,
            Some(Err(failure)) => return Standing::Done(Box::new(Err(failure))),
            Some(Ok(_)) | None => Acted::default(),
        };
        // A field may have been refused its value only for want of the site's answer.
        let first = self.first.unwrap_or(Acted { is_unverified: true, ..Acted::default() });
        Standing::Done(Box::new(Ok(Acted {
            page: then.page.or(first.page),
            changed: true,
            navigated: first.navigated || then.navigated,
            new_tabs: first.new_tabs.into_iter().chain(then.new_tabs).collect(),
            value: then.value.or(first.value),
            file: then.file.or(first.file),
            listing: then.listing.or(first.listing),
            is_unverified: first.is_unverified,
            flattened: first.flattened,
            is_misplaced: first.is_misplaced,
            rewritten: first.rewritten,
            ..then
        })))
    }
}

fn key(deed: &Deed) -> Sha256 {
    Sha256::of(serde_json::to_vec(deed).unwrap_or_default())
}

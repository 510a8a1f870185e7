//! What the browser's events have said about a tab.

use std::collections::{HashMap, HashSet};

use futures::future::LocalBoxFuture;
use waybill_shared::act::Dialog;
use waybill_shared::net::{AllowList, Origin};
use waybill_shared::record::Warning;
use waybill_shared::settling::{Pending, forbids_scripts};
use waybill_shared::tab::BrowserTab;
use waybill_shared::write::WriteId;

use super::Tab;
use crate::chrome;
use crate::chrome::navigation::{Request, Step};
use crate::time::now;
use crate::worker::traffic::Traffic;

#[derive(Default)]
pub struct State {
    pub phase: Phase,
    /// The latest request for the top document, redirects included.
    pub hop: Hop,
    /// Why the latest navigation failed, until someone has been told.
    pub error: Option<String>,
    /// A document has been committed since Waybill last asked for a navigation.
    pub arrived: bool,
    /// Where a navigation was going that a newer one has overtaken. It may still arrive first.
    overtaken: Option<String>,
    pub requests: HashMap<String, Pending>,
    pub request_ended_at: f64,
    /// The top document's policy lets no script run.
    pub is_inert: bool,
    /// This document has already been waited for in vain.
    pub restless: bool,
    /// A command has timed out since Waybill last opened a URL here.
    pub has_timed_out: bool,
    pub closed: bool,
    /// How many navigations of the top frame have started.
    pub starts: u32,
    pub dialog: Option<Dialog>,
    /// How many dialogs have opened.
    pub dialogs: u32,
    /// The agent's latest deed.
    pub deed: Option<Trace>,
    /// The tabs that the page has opened for the agent, each with its URL, until it has been told.
    pub popups: Vec<(BrowserTab, String)>,
    /// Since that deed: the status with which the page's own server turned down a request of the page's.
    pub failed_request: Option<u16>,
    /// Since that deed: the browser has refused a write of the page's, which could not be held.
    pub has_cut_write: bool,
    pub download_discarded: bool,
    /// What the latest navigation brought in place of a page, until it is captured.
    pub instead: Option<Instead>,
    /// That Waybill dismissed this document's consent overlay.
    pub consent: Option<Warning>,
    pub traffic: Traffic,
    /// What Waybill is about to read from the cache. Those requests are not the page's.
    pub supplies: HashSet<String>,
    /// The origin of the top document, if it was seen to arrive.
    pub(super) origin: String,
    /// The held writes to the address of the navigation that has started. A page may also save its drafts there.
    pub in_the_way: HashSet<WriteId>,
    /// What a tool of the site's will return, once its write has been let through.
    pub tool_call: Option<LocalBoxFuture<'static, chrome::Result<Result<String, String>>>>,
}

pub enum Instead {
    File {
        url: String,
    },
    /// An HTTP challenge, for which the browser has no page.
    Challenge {
        url: String,
    },
}

#[derive(Clone)]
pub struct Trace {
    /// Tabs that open soon after this are the agent's.
    pub at: f64,
    pub document: String,
    pub allow: AllowList,
    /// The person approved it, and it was cut short by the dialog that is now open.
    pub is_approved: bool,
    /// It went ahead on suspicion, and was cut short in the same way.
    pub is_suspect: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Phase {
    /// The top document is parsed, or its load has failed.
    #[default]
    Idle,
    /// Waybill asked for a navigation that the browser has not reported yet.
    Requested,
    Started,
    Committed,
}

#[derive(Clone, Default)]
pub struct Hop {
    pub url: String,
    pub status: Option<u16>,
    pub retry_after: Option<String>,
    pub media_type: Option<String>,
    forbids_scripts: bool,
}

impl State {
    /// Whether `url` is that of the latest request for the top document.
    pub fn asked_for(&self, url: &str) -> bool {
        same_resource(&self.hop.url, url)
    }

    /// Whether the navigation that has started is a write, which is held.
    pub fn awaits_approval(&self) -> bool {
        !self.in_the_way.is_empty()
    }

    /// Another navigation is about to start, or has.
    pub fn overtake(&mut self) {
        if self.phase == Phase::Started {
            self.overtaken = Some(self.hop.url.clone());
        }
    }

    fn is_overtaken(&self, url: &str) -> bool {
        self.overtaken.as_ref().is_some_and(|own| same_resource(own, url)) && !self.asked_for(url)
    }

    pub(super) fn started(&mut self, step: Step) {
        self.overtake();
        (self.phase, self.error) = (Phase::Started, None);
        self.starts += 1;
        self.in_the_way.clear();
        self.instead = None;
        // Chrome may report the request before the navigation that made it.
        if !same_resource(&self.hop.url, &step.url) {
            self.hop = Hop { url: step.url, ..Hop::default() };
        }
    }

    pub(super) fn committed(&mut self, step: &Step) {
        let is_observed = Tab::watched(step.tab_id).is_some_and(|tab| tab.is_observed());
        self.traffic.turn_to(step.document_id.as_ref(), is_observed);
        self.origin = step.url.parse::<Origin>().map(String::from).unwrap_or_default();
        self.in_the_way.clear();
        self.tool_call = None;
        // The document is on view for a moment, but is not the one that is awaited.
        if !self.is_overtaken(&step.url) {
            (self.phase, self.arrived) = (Phase::Committed, true);
        }
        (self.error, self.restless, self.overtaken) = (None, false, None);
        self.is_inert = self.hop.forbids_scripts && self.asked_for(&step.url);
        self.consent = None;
        self.requests.clear();
        self.supplies.clear();
    }

    pub(super) fn failed(&mut self, step: Step) {
        let error = step.error.unwrap_or_default();
        if self.asked_for(&step.url) {
            self.in_the_way.clear();
        }
        self.overtaken.take_if(|url| same_resource(url, &step.url));
        match self.phase {
            // The page itself went for a download or an empty answer, and so is still on view.
            Phase::Started
                if self.arrived
                    && error == "net::ERR_ABORTED"
                    && same_resource(&step.url, &self.hop.url) =>
            {
                self.phase = Phase::Idle
            }
            // A newer navigation aborts the one before it, which is no failure.
            Phase::Started
                if error != "net::ERR_ABORTED" || same_resource(&step.url, &self.hop.url) =>
            {
                if !same_resource(&step.url, &self.hop.url) {
                    self.hop = Hop { url: step.url, ..Hop::default() };
                }
                (self.phase, self.error) = (Phase::Idle, Some(error));
            }
            Phase::Committed => self.phase = Phase::Idle,
            _ => {}
        }
    }

    pub(super) fn leave(&mut self, phase: Phase) {
        if self.phase == phase {
            self.phase = Phase::Idle;
        }
    }

    pub(super) fn request_started(&mut self, request: Request) {
        match request.kind.as_str() {
            "main_frame" => self.hop = Hop { url: request.url, ..Hop::default() },
            // These change nothing on the page, or never end.
            "ping" | "csp_report" | "media" => {}
            _ if request.url.ends_with("/favicon.ico") => {}
            "xmlhttprequest" if self.supplies.remove(&request.url) => {}
            kind => {
                let pending = Pending::new(&request.url, kind == "xmlhttprequest", now());
                self.requests.insert(request.request_id, pending);
            }
        }
    }

    pub(super) fn response_started(&mut self, request: Request) {
        let media_type = request.media_type();
        if request.kind == "main_frame" {
            if self.is_overtaken(&request.url) {
                return;
            }
            let forbids_scripts =
                request.header("content-security-policy").is_some_and(forbids_scripts);
            let retry_after = request.header("retry-after").map(str::to_owned);
            self.hop = Hop {
                url: request.url,
                status: request.status_code,
                retry_after,
                media_type,
                forbids_scripts,
            };
        } else if media_type.as_deref() == Some("text/event-stream") {
            self.request_ended(&request);
        } else if ["xmlhttprequest", "sub_frame"].contains(&request.kind.as_str())
            && request.is_to_own_origin()
        {
            self.failed_request =
                request.status_code.filter(|status| *status >= 400).or(self.failed_request);
        }
    }

    pub(super) fn request_ended(&mut self, request: &Request) {
        self.traffic.note_end(&request.request_id);
        self.has_cut_write |= request.method != "GET"
            && request.error.as_deref() == Some("net::ERR_BLOCKED_BY_CLIENT");
        if self.requests.remove(&request.request_id).is_some() {
            self.request_ended_at = now();
        }
    }
}

fn same_resource(one: &str, other: &str) -> bool {
    one.split('#').next() == other.split('#').next()
}

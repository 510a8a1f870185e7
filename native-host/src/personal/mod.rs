//! The host that the person's own browser starts, and how other processes reach it.

mod actions;
mod by_hand;
mod client;
mod host;
mod overview;
mod socket;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

pub use client::{Client, running_profiles};
pub use host::run;
use waybill_browser::Link;
use waybill_engine::{Caller, Control, Engine};
use waybill_shared::digest::Sha256;
use waybill_shared::id::SessionId;
use waybill_shared::net::{AllowList, Pattern};
use waybill_shared::person::{Eviction, Overview};
use waybill_shared::session::{Access, Surface, Terms, Workspace};

use self::socket::Notice;

/// One engine for the desk, the pages and every MCP client of one browser profile.
struct Host {
    engine: Engine,
    /// The questions that are being answered, by their ids.
    under_way: Mutex<HashMap<u64, Control>>,
    link: Arc<Link>,
    notice: Mutex<Notice>,
    /// As last sent.
    shown: Mutex<Option<Overview>>,
    /// Each with whether the person has dismissed it.
    evictions: Mutex<Vec<(Eviction, bool)>>,
}

impl Host {
    /// A caller inside the browser. It has one session for as long as the browser runs, so that
    /// reloading a page renews nothing.
    fn resident(&self, surface: Surface, workspace: Workspace) -> Caller {
        let digest = Sha256::of(format!("{} {workspace}", self.link.hello.run));
        let session = SessionId::from_random(std::array::from_fn(|index| digest.0[index]));
        // The level that the person gave each site is the only limit.
        let terms = Terms {
            surface,
            workspace,
            access: Access::Submit,
            allow: AllowList(vec![Pattern::Public]),
        };
        Caller { session, terms, holder: self.link.hello.run.clone(), spot: None }
    }
}

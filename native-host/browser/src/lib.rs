//! The browser as the host sees it: finding and launching one, and talking to its extension.

mod devtools;
pub mod egress;
pub mod extension;
mod find;
pub mod frames;
mod isolated;
mod link;
mod process;
mod refusal;
pub mod relay;
pub mod scratch;

use std::sync::Arc;

pub use find::{find, sandbox_of};
pub use isolated::{Isolated, Options};
pub use link::{Link, Questions};
pub use process::Process;
pub use refusal::unavailable;
use waybill_shared::net::AllowList;
use waybill_shared::refusal::Refusal;

/// The browser that an engine owns.
pub enum Browser {
    Isolated(Box<Isolated>),
    /// The person's own, which started this process.
    Personal(Arc<Link>),
}

impl Browser {
    pub fn link(&self, allow: &AllowList) -> Result<Arc<Link>, Refusal> {
        match self {
            Self::Isolated(isolated) => isolated.link(allow),
            Self::Personal(link) => Ok(Arc::clone(link)),
        }
    }

    /// The personal browser's profile.
    pub fn profile(&self) -> Option<&str> {
        match self {
            Self::Isolated(_) => None,
            Self::Personal(link) => Some(&link.hello.profile),
        }
    }

    pub fn isolated(&self) -> Option<&Isolated> {
        match self {
            Self::Isolated(isolated) => Some(isolated),
            Self::Personal(_) => None,
        }
    }
}

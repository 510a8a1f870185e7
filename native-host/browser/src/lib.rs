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
mod registration;
pub mod registry;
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

use self::egress::Rules;
use self::extension::Extension;

/// The browser that an engine owns.
pub enum Browser {
    Isolated(Box<Isolated>),
    /// The person's own, which started this process, and the extension for any other.
    Personal(Arc<Link>, Extension),
}

impl Browser {
    pub fn link(&self, allow: &AllowList) -> Result<Arc<Link>, Refusal> {
        match self {
            Self::Isolated(isolated) => isolated.link(allow),
            Self::Personal(link, _) => Ok(Arc::clone(link)),
        }
    }

    /// A new isolated browser, with a window if this is an isolated one that has one.
    #[must_use]
    pub fn fresh(&self, rules: Rules) -> Self {
        let options = match self {
            Self::Isolated(isolated) => Options { rules, ..isolated.options.clone() },
            Self::Personal(_, extension) => Options { extension: *extension, headed: false, rules },
        };
        Self::Isolated(Box::new(Isolated::new(options)))
    }

    /// The personal browser's profile.
    pub fn profile(&self) -> Option<&str> {
        match self {
            Self::Isolated(_) => None,
            Self::Personal(link, _) => Some(&link.hello.profile),
        }
    }

    pub fn isolated(&self) -> Option<&Isolated> {
        match self {
            Self::Isolated(isolated) => Some(isolated),
            Self::Personal(..) => None,
        }
    }
}

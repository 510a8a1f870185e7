//! The flags of every command that starts an isolated browser.

use waybill_shared::net::{AllowList, Pattern};

use crate::browser::{Isolated, Options};
use crate::egress::Rules;

#[derive(clap::Args)]
pub struct BrowserFlags {
    /// Allow an origin, a host, *.host, or `public` [default: public]
    #[arg(long, value_name = "ORIGIN")]
    allow: Vec<Pattern>,
    /// Refuse every connection to an origin that is not named, before any lookup
    #[arg(long)]
    strict_network: bool,
    /// Show the isolated browser's window
    #[arg(long)]
    headed: bool,
}

impl BrowserFlags {
    /// The browser and its allow-list, which also names `more`.
    pub fn isolated(self, more: impl IntoIterator<Item = Pattern>) -> (Isolated, AllowList) {
        let mut allow =
            AllowList(if self.allow.is_empty() { vec![Pattern::Public] } else { self.allow });
        allow.0.extend(more);
        let rules = Rules { allow: allow.clone(), strict: self.strict_network };
        (Isolated::new(Options { headed: self.headed, rules }), allow)
    }
}

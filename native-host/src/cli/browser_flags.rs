//! The flags of every command that starts an isolated browser.

use waybill_browser::egress::Rules;
use waybill_browser::{Browser, Isolated, Options};
use waybill_shared::net::{AllowList, Pattern};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::Access;

use crate::built::EXTENSION;

#[derive(clap::Args)]
pub struct BrowserFlags {
    /// Allow an origin, a host, *.host, or `public` [default: public if isolated, else your standing list]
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
    /// What `--allow` names, or else everything that the browser's own rules let through.
    pub fn allowed(&self) -> AllowList {
        AllowList(if self.allow.is_empty() { vec![Pattern::Public] } else { self.allow.clone() })
    }

    /// The browser and its allow-list, which also names `more`.
    pub fn isolated(&self, more: impl IntoIterator<Item = Pattern>) -> (Browser, AllowList) {
        let mut options = self.options();
        options.rules.allow.0.extend(more);
        let allow = options.rules.allow.clone();
        (Browser::Isolated(Box::new(Isolated::new(options))), allow)
    }

    pub fn options(&self) -> Options {
        Options {
            extension: EXTENSION,
            headed: self.headed,
            rules: Rules { allow: self.allowed(), strict: self.strict_network },
        }
    }

    /// Whether an isolated browser with these flags can have `access`.
    pub fn check_access(&self, access: Access) -> Result<(), Refusal> {
        if access != Access::Submit || self.allow.iter().any(Pattern::is_one_site) {
            return Ok(());
        }
        let message = "--access submit is only for origins named one by one";
        Err(Refusal::new(Code::InvalidInput, message, "Name each with --allow."))
    }

    /// A flag that was given and means something only to an isolated browser.
    pub fn only_for_isolated(&self) -> Option<&'static str> {
        let given = [
            (self.strict_network, "--strict-network"),
            (self.headed, "--headed"),
            (self.allow.contains(&Pattern::Public), "--allow public"),
        ];
        given.into_iter().find_map(|(is_given, flag)| is_given.then_some(flag))
    }
}

//! What the calls to one browser share.

use waybill_browser::Browser;
use waybill_browser::egress::Rules;
use waybill_ledger::Ledger;
use waybill_models::Models;
use waybill_shared::net::{AllowList, Origin, WebUrl};
use waybill_shared::refusal::Refusal;
use waybill_shared::veil::Veil;
use waybill_system::home::Home;
use waybill_system::sync::Turns;

use crate::Caller;
use crate::evidence::texts::Texts;
use crate::links::Links;
use crate::memory::Memories;
use crate::session::admit::{Cost, admit};
use crate::session::flood::Floodgate;
use crate::wallet::Vault;
use crate::writes::Writes;

/// One for each browser, in the process that owns it.
pub struct Engine {
    pub home: Home,
    pub ledger: Ledger,
    pub texts: Texts,
    /// The authority of `--tsa`, in place of the one in `config.toml`.
    pub tsa: Option<WebUrl>,
    /// Over HTTP, files are handed over by these.
    pub links: Option<Links>,
    pub(crate) browser: Browser,
    pub(crate) turns: Turns,
    pub(crate) floodgate: Floodgate,
    pub(crate) memories: Memories,
    pub(crate) writes: Writes,
    pub(crate) models: &'static Models,
}

impl Engine {
    pub fn new(home: Home, browser: Browser) -> Result<Self, Refusal> {
        Ok(Self::on(Ledger::open(&home)?, home, browser))
    }

    /// An engine on the same ledger, whose browser has never seen a login.
    pub(crate) fn with_fresh_browser(&self, rules: Rules) -> Self {
        Self::on(self.ledger.clone(), self.home.clone(), self.browser.fresh(rules))
    }

    fn on(ledger: Ledger, home: Home, browser: Browser) -> Self {
        Self {
            writes: Writes::new(home.clone(), ledger.clone()),
            ledger,
            home,
            texts: Texts::default(),
            tsa: None,
            links: None,
            browser,
            turns: Turns::default(),
            floodgate: Floodgate::default(),
            memories: Memories::default(),
            models: Models::shared(),
        }
    }

    /// Starts the caller's session before its first call, so that the person can see it.
    pub fn greet(&self, caller: &Caller) -> Result<(), Refusal> {
        self.ledger
            .write(|tx| admit(tx, &self.home, &self.browser, caller, Cost::Nothing).map(drop))
    }

    /// Ends the caller's session, and an isolated browser with it.
    pub fn end(&self, caller: &Caller) {
        self.stop_browser();
        // A session that is left behind is swept up by the next.
        let _ = self.ledger.write(|tx| Ok(tx.end_session(&caller.session)?));
    }

    /// Destroys an isolated browser. Another is launched when one is needed.
    pub fn stop_browser(&self) {
        self.browser.isolated().inspect(|isolated| isolated.stop());
    }

    /// Covers the person's secrets for one origin.
    pub fn veil_for(&self, origin: &Origin) -> Result<Veil, Refusal> {
        Vault::open(&self.home).veil(|bound| bound == origin)
    }

    /// Whether `--strict-network` rules out an authority that only `config.toml` names.
    pub fn is_cut_off(&self, allow: &AllowList, authority: &WebUrl) -> bool {
        self.is_strict() && !allow.names(authority.origin())
    }

    /// Whether the browser is an isolated one under `--strict-network`.
    pub(crate) fn is_strict(&self) -> bool {
        self.browser.isolated().is_some_and(|isolated| isolated.is_strict())
    }
}

//! What the person does in the popup and the library. The worker has checked where it came from.

use serde::Deserialize;
use serde_json::{Value, json};
use waybill_engine::config::Config;
use waybill_engine::consent::{attachments, requests, sessions, sites};
use waybill_engine::dispatch::{Caller, Spot};
use waybill_engine::search::Query;
use waybill_engine::wallet::Wallet;
use waybill_engine::{audit, search};
use waybill_ledger::Tx;
use waybill_shared::id::SessionId;
use waybill_shared::net::{AllowList, Origin, Pattern};
use waybill_shared::person::{Action, Cited, LogLine, Site, Stats};
use waybill_shared::record::Warning;
use waybill_shared::refusal::{Answer, Code, Refusal};
use waybill_shared::session::{Surface, Workspace};
use waybill_shared::tab::{BrowserTab, PageInfo};
use waybill_shared::wallet::Marks;
use waybill_shared::wire::{Command, Failure, Hello, Outcome, Powers, Reach, Tenure};
use waybill_system::home;
use waybill_system::sync::lock;

use super::host::Host;
use super::library;

impl Host {
    pub fn act(&self, action: Action) -> Answer {
        let (home, ledger) = (&self.dispatcher.home, &self.dispatcher.ledger);
        let (line, wallet) = (line_for(&action), Wallet::open(home));
        let logged = |work: &dyn Fn(&Tx) -> Result<(), Refusal>| {
            audit::act(ledger, line.clone(), work).map(Value::from)
        };
        match action {
            Action::Allow { pattern, access, wallet } => {
                let site = Site { access, wallet, ..sites::readable(pattern) };
                logged(&|tx| sites::allow(tx, &site))
            }
            Action::Disallow { pattern } => {
                logged(&|tx| sites::disallow(tx, &Config::load(home).unwrap_or_default(), &pattern))
            }
            Action::Review { request, choice } => {
                ledger.read(|tx| Ok(json!(requests::review(tx, home, &request, &choice)?)))
            }
            Action::Approve { request, digest, choice } => {
                logged(&|tx| requests::approve(tx, home, &request, digest, &choice))
            }
            Action::Deny { request } => logged(&|tx| requests::deny(tx, &request)),
            Action::Attach { session, file } => logged(&|tx| attachments::add(tx, &session, &file)),
            Action::Detach { session, name } => logged(&|tx| Ok(tx.detach(&session, &name)?)),
            Action::Stop { session } => logged(&|tx| sessions::stop(tx, &session)),
            Action::Renew { session } => {
                logged(&|tx| sessions::renew(tx, &Config::load(home)?, &session))
            }
            Action::Share { session, tab, origin } => {
                let page = self.describe(tab, &origin)?;
                logged(&|tx| self.share(tx, &session, tab, &origin, &page))
            }
            Action::Unshare { tab } => logged(&|tx| Ok(tx.take_tab(&self.link.hello.run, tab)?)),
            Action::Cite { tab, origin, quote, statement } => {
                self.cite(Spot { origin, tab, tenure: Tenure::Shared }, quote, statement)
            }
            Action::RenameProfile { name } => {
                logged(&|tx| rename(tx, &self.link.hello, name.trim()))?;
                let mut notice = lock(&self.notice);
                notice.name = name.trim().to_owned();
                notice
                    .post(home)
                    .map(Value::from)
                    .map_err(|error| home::failed("write in", home.path(), &error))
            }
            Action::DismissEvictions => {
                lock(&self.evictions).iter_mut().for_each(|(_, dismissed)| *dismissed = true);
                Ok(Value::Null)
            }
            Action::Runs { skip } => {
                ledger.read(|tx| Ok(json!(library::summaries(tx, skip, library::PAGE)?)))
            }
            Action::Run { run } => ledger.read(|tx| Ok(json!(library::detail(tx, &run)?))),
            Action::Search { words, skip } => {
                let query = Query { words: &words, workspace: None, skip, limit: library::HITS };
                Ok(json!(search::find(ledger, &query, Some(&Config::load(home)?.models))?.hits))
            }
            Action::Stats => ledger.read(|tx| Ok(json!(tx.stats(Stats::USUAL_DAYS)?))),
            Action::Screenshot { capture } => {
                ledger.read(|tx| library::screenshot(tx, &capture).map(Value::from))
            }
            Action::Log { refused, before } => ledger.read(|tx| {
                Ok(json!(tx.log_before(before.unwrap_or(i64::MAX), refused, library::PAGE)?))
            }),
            Action::Save { run, disclosure } => audit::announce(ledger, line, || {
                Ok(json!(library::save(home, ledger, &run, disclosure)?))
            }),
            Action::Delete { run } => audit::announce(ledger, line, || {
                waybill_engine::evidence::delete(home, ledger, &[run]).map(Value::from)
            }),
            Action::Wallet => Ok(json!(wallet.list()?)),
            Action::NewHolderKey => Ok(wallet.new_key()?.to_jwk().to_string().into()),
            Action::ImportCredential { text } => {
                logged(&|_| wallet.import(&text, &Marks::default(), None).map(drop))
            }
            Action::MarkCredential { credential, marks } => {
                logged(&|_| wallet.mark(&credential, &marks).map(drop))
            }
            Action::RemoveCredential { credential } => logged(&|_| wallet.remove(&credential)),
            Action::Join { runs } => {
                audit::act(ledger, line, |tx| Ok(json!(waybill_engine::evidence::join(tx, &runs)?)))
            }
        }
    }

    /// The page in one of the person's tabs, if it is still of the origin that they saw.
    fn describe(&self, tab: BrowserTab, origin: &Origin) -> Result<PageInfo, Refusal> {
        let reach = Reach {
            tab,
            allow: AllowList(vec![Pattern::Origin(origin.clone())]),
            tenure: Tenure::Shared,
            powers: Powers::default(),
        };
        match self.link.ask(Command::Describe { reach }) {
            Ok(Outcome::Page(page)) => Ok(page),
            Err(Failure::Refused(refusal)) => Err(refusal),
            _ => Err(Refusal::new(
                Code::NotFound,
                format!("the tab no longer shows {origin}"),
                "Open the popup again.",
            )),
        }
    }

    fn share(
        &self,
        tx: &Tx,
        id: &SessionId,
        tab: BrowserTab,
        origin: &Origin,
        page: &PageInfo,
    ) -> Result<(), Refusal> {
        let session = sessions::find(tx, id)?;
        if !self.owns(&session) || session.stopped || session.terms.surface == Surface::Page {
            return Err(Refusal::new(
                Code::AccessDenied,
                "that session cannot be given a tab",
                "Choose a running agent's.",
            ));
        }
        tx.take_tab(&self.link.hello.run, tab)?;
        let shared = tx.add_tab(id, &self.link.hello.run, tab, true)?.id;
        tx.used_tab(&shared, page)?;
        Ok(tx.add_session_origin(id, origin, Some(&shared))?)
    }

    /// The person's own capture and claim pass the same gate as an agent's.
    fn cite(&self, spot: Spot, quote: Option<String>, statement: Option<String>) -> Answer {
        let caller =
            Caller { spot: Some(spot), ..self.resident(Surface::Popup, Workspace::person()) };
        let captured = self.dispatcher.call(&caller, "waybill_capture", &Value::Null)?;
        let mut cited = Cited::deserialize(&captured)
            .map_err(|_| waybill_engine::evidence::damaged("the capture"))?;
        if let Some(quote) = quote {
            let statement =
                statement.filter(|text| !text.trim().is_empty()).unwrap_or_else(|| quote.clone());
            let claim = json!({ "statement": statement, "evidence": [{ "capture": cited.capture, "quote": quote }] });
            let claimed = self.dispatcher.call(&caller, "waybill_claim", &claim)?;
            cited.claim = Deserialize::deserialize(&claimed["claim"]).ok();
            cited
                .warnings
                .extend(Vec::<Warning>::deserialize(&claimed["warnings"]).unwrap_or_default());
        }
        Ok(json!(cited))
    }
}

/// A profile's name. A new one is called after its browser: `chrome`, then `chrome-2`.
pub(super) fn profile_name(tx: &Tx, hello: &Hello) -> Result<String, Refusal> {
    if let Some(name) = tx.profile_name(&hello.profile)? {
        return Ok(name);
    }
    let brand = hello.brand.rsplit(' ').next().filter(|word| word.parse::<Workspace>().is_ok());
    let brand = brand.unwrap_or("browser").to_lowercase();
    let (mut name, mut count) = (brand.clone(), 1);
    while !tx.name_profile(&hello.profile, &name)? {
        count += 1;
        name = format!("{brand}-{count}");
    }
    Ok(name)
}

fn rename(tx: &Tx, hello: &Hello, name: &str) -> Result<(), Refusal> {
    let problem = match name.parse::<Workspace>() {
        Err(_) => "a profile's name has 1 to 64 letters, digits, '.', '_' or '-'",
        Ok(_) if tx.name_profile(&hello.profile, name)? => return Ok(()),
        Ok(_) => "another profile has that name",
    };
    Err(Refusal::new(Code::InvalidInput, problem, "Choose another."))
}

fn line_for(action: &Action) -> LogLine {
    let (name, arguments) = match json!(action) {
        Value::Object(named) => named.into_iter().next().unwrap_or_default(),
        bare => (bare.as_str().unwrap_or_default().to_owned(), json!({})),
    };
    audit::line(action.surface(), &name, &arguments)
}

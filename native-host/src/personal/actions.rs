//! What the person does in the popup and the library. The worker has checked where it came from.

use serde_json::{Value, json};
use waybill_engine::config::Config;
use waybill_engine::consent::{sessions, sites};
use waybill_engine::search::Query;
use waybill_engine::wallet::Wallet;
use waybill_engine::{Control, Engine, Paper, Person, Spot, search};
use waybill_ledger::Tx;
use waybill_shared::id::SessionId;
use waybill_shared::net::{AllowList, Origin, Pattern};
use waybill_shared::person::{Action, Site, Stats};
use waybill_shared::refusal::{Answer, Code, Refusal};
use waybill_shared::session::{Surface, Workspace};
use waybill_shared::tab::{BrowserTab, PageInfo};
use waybill_shared::wallet::Marks;
use waybill_shared::wire::{Command, Failure, Hello, Outcome, Powers, Reach, Tenure};
use waybill_shared::write::Order;
use waybill_system::home;
use waybill_system::sync::lock;

use super::{Host, by_hand};

/// How many runs or lines of the log the library gets at a time.
const PAGE: u32 = 50;
/// A screenful, and one to tell that there are more.
const HITS: u32 = 11;

impl Host {
    pub fn act(&self, action: Action) -> Answer {
        let Engine { home, ledger, .. } = &self.engine;
        let person =
            Person { home: home.clone(), ledger: ledger.clone(), surface: action.surface() };
        Ok(match action {
            Action::Allow { pattern, access, wallet } => {
                json!(person.allow(&Site { access, wallet, ..sites::readable(pattern) })?)
            }
            Action::Disallow { pattern } => json!(person.disallow(&pattern)?),
            Action::Review { request, choice } => json!(person.review(&request, &choice)?),
            Action::Approve { request, digest, choice } => {
                json!(person.approve(&request, digest, &choice)?)
            }
            Action::Deny { request } => json!(person.deny(&request)?),
            Action::Attach { session, file } => json!(person.attach(&session, &file)?),
            Action::Detach { session, name } => json!(person.detach(&session, &name)?),
            Action::Stop { session } => json!(person.stop(&session)?),
            Action::Renew { session } => json!(person.renew(&session)?),
            Action::Share { session, tab, origin } => {
                let (page, arguments) = (
                    self.describe(tab, &origin)?,
                    json!({ "session": session, "tab": tab, "origin": origin }),
                );
                person
                    .act("share", &arguments, |tx| self.share(tx, &session, tab, &origin, &page))?
                    .into()
            }
            Action::Unshare { tab } => {
                person.act("unshare", &json!({ "tab": tab }), |tx| {
                    Ok(tx.take_tab(&self.link.hello.run, tab)?)
                })?;
                self.link.tell(Command::Writes { tab, order: Order::End });
                Value::Null
            }
            Action::Ungrant { session, origin } => json!(person.ungrant(&session, &origin)?),
            Action::AskAgain { allowance } => person.ask_again(allowance).map(drop)?.into(),
            Action::Cite { tab, origin, frame, quote, statement } => {
                let spot = Spot { origin, frame, tab, tenure: Tenure::Shared };
                json!(self.cite(&person, spot, quote.as_deref(), statement.as_deref())?)
            }
            Action::Destinations => json!(person.destinations()?),
            Action::CaptureInto { run } => json!(person.capture_into(run.as_ref())?),
            Action::Resume { run } => json!(person.capture_into(Some(&run))?),
            Action::NameRun { run, name } => json!(person.name_run(&run, &name)?),
            Action::Text { capture, at } => json!(person.text(&capture, at)?),
            Action::CiteText { capture, quote, at, statement } => {
                json!(person.cite(&capture, &quote, at, Some(&statement))?)
            }
            Action::Withdraw { claim } => json!(person.withdraw(&claim)?),
            Action::RemoveCapture { capture } => json!(person.remove_capture(&capture)?),
            Action::Copies { run } => json!(person.copies(&run)?),
            Action::Key => json!(person.public_key()?),
            Action::SaveVerifier => by_hand::save_verifier(&person)?.to_string_lossy().into(),
            Action::RenameProfile { name } => {
                person.act("rename_profile", &json!({ "name": name }), |tx| {
                    rename(tx, &self.link.hello, name.trim())
                })?;
                let mut notice = lock(&self.notice);
                notice.name = name.trim().to_owned();
                notice
                    .post(home)
                    .map_err(|error| home::failed("write in", home.path(), &error))?
                    .into()
            }
            Action::DismissEvictions => {
                lock(&self.evictions).iter_mut().for_each(|(_, dismissed)| *dismissed = true);
                Value::Null
            }
            Action::Runs { skip } => json!(person.runs(skip, PAGE)?),
            Action::Run { run } => json!(person.run(&run)?),
            Action::Search { words, skip } => {
                let query = Query { words: &words, skip, limit: HITS, ..Query::default() };
                let hits = search::find(ledger, &query, Some(&Config::load(home)?.models))?.hits;
                json!(hits.iter().map(|hit| Ok((hit, person.place_of(hit)?))).collect::<Result<
                    Vec<_>,
                    Refusal,
                >>(
                )?)
            }
            Action::Stats => json!(ledger.read(|tx| Ok(tx.stats(Stats::USUAL_DAYS)?))?),
            Action::Screenshot { capture } => person.screenshot(&capture)?.into(),
            Action::Log { refused, words, before } => {
                let before = before.unwrap_or(i64::MAX);
                json!(ledger.read(|tx| Ok(tx.log_with(&words, before, refused, PAGE)?))?)
            }
            Action::Preview { run, extent } => json!(person.preview(&run, extent)?),
            Action::Save { run, extent, as_archive, shown } => {
                json!(by_hand::save(&person, &run, extent, as_archive, shown)?)
            }
            Action::Delete { run } => json!(person.delete(&run)?),
            Action::Join { runs } => json!(person.join(&runs)?),
            Action::Check { document, with_logins } => {
                let paper =
                    Paper { name: "", bytes: document.into_bytes(), run: None, with_logins };
                let caller = self.resident(Surface::Popup, Workspace::person());
                json!(self.engine.check(&caller, paper, &Control::default())?)
            }
            Action::Wallet => json!(Wallet::open(home).list()?),
            Action::NewHolderKey => Wallet::open(home).new_key()?.to_jwk().to_string().into(),
            Action::ImportCredential { text } => {
                let import = || Wallet::open(home).import(&text, &Marks::default(), None).map(drop);
                person.announce("import_credential", &json!({ "text": text }), import)?.into()
            }
            Action::LookAtOffer { uri } => json!(person.look_at_offer(&uri)?),
            Action::Receive { offered, code } => {
                person.receive(&offered, code.as_deref(), None).map(drop)?.into()
            }
            Action::CheckStatus { credential } => {
                person.check_status(&credential).map(drop)?.into()
            }
            Action::MarkCredential { credential, marks } => {
                let mark = || Wallet::open(home).mark(&credential, &marks).map(drop);
                person
                    .announce(
                        "mark_credential",
                        &json!({ "credential": credential, "marks": marks }),
                        mark,
                    )?
                    .into()
            }
            Action::RemoveCredential { credential } => {
                let remove = || Wallet::open(home).remove(&credential);
                person
                    .announce("remove_credential", &json!({ "credential": credential }), remove)?
                    .into()
            }
        })
    }

    /// The page in one of the person's tabs, if it is still of the origin that they saw.
    fn describe(&self, tab: BrowserTab, origin: &Origin) -> Result<PageInfo, Refusal> {
        let reach = Reach {
            tab,
            allow: AllowList(vec![Pattern::Origin(origin.clone())]),
            tenure: Tenure::Shared,
            powers: Powers::default(),
            veil: self.engine.veil_for(origin)?,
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

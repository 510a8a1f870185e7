//! What the person does in the popup and the library. The worker has checked where it came from.

use serde_json::{Value, json};
use waybill_engine::config::Config;
use waybill_engine::consent::{sessions, sites};
use waybill_engine::evidence::Exported;
use waybill_engine::search::Query;
use waybill_engine::wallet::Wallet;
use waybill_engine::{Caller, Control, Engine, Paper, Person, Spot, search};
use waybill_ledger::Tx;
use waybill_shared::catalogue::capture::{Capture, Captured};
use waybill_shared::catalogue::evidence::{Claim, Quote};
use waybill_shared::id::{RunId, SessionId};
use waybill_shared::net::{AllowList, Origin, Pattern};
use waybill_shared::person::{Action, Cited, RunDetail, Saved, Site, Stats};
use waybill_shared::record::Disclosure;
use waybill_shared::refusal::{Answer, Code, Refusal};
use waybill_shared::session::{Surface, Workspace};
use waybill_shared::tab::{BrowserTab, PageInfo};
use waybill_shared::wallet::Marks;
use waybill_shared::wire::{Command, Failure, Hello, Outcome, Powers, Reach, Tenure};
use waybill_shared::write::Order;
use waybill_system::home;
use waybill_system::home::Draft;
use waybill_system::sync::lock;

use super::Host;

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
            Action::Cite { tab, origin, quote, statement } => {
                json!(self.cite(Spot { origin, tab, tenure: Tenure::Shared }, quote, statement)?)
            }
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
                let query = Query { words: &words, workspace: None, skip, limit: HITS };
                json!(search::find(ledger, &query, Some(&Config::load(home)?.models))?.hits)
            }
            Action::Stats => json!(ledger.read(|tx| Ok(tx.stats(Stats::USUAL_DAYS)?))?),
            Action::Screenshot { capture } => person.screenshot(&capture)?.into(),
            Action::Log { refused, before } => {
                let before = before.unwrap_or(i64::MAX);
                json!(ledger.read(|tx| Ok(tx.log_before(before, refused, PAGE)?))?)
            }
            Action::Preview { run, disclosure } => json!(person.preview(&run, disclosure)?),
            Action::Save { run, disclosure, shown } => {
                let RunDetail { captures, claims, .. } = person.run(&run)?;
                if shown.is_some_and(|shown| shown != (captures.len(), claims.len())) {
                    let message = "the run has grown since it was shown, so nothing was saved";
                    return Err(Refusal::new(
                        Code::InvalidInput,
                        message,
                        "Look it over, and save again.",
                    ));
                }
                json!(save(&person, &run, disclosure)?)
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

    /// The person's own capture and claim pass the same gate as an agent's.
    fn cite(
        &self,
        spot: Spot,
        quote: Option<String>,
        statement: Option<String>,
    ) -> Result<Cited, Refusal> {
        let caller =
            Caller { spot: Some(spot), ..self.resident(Surface::Popup, Workspace::person()) };
        let Captured { run, capture, excerpt, .. } =
            self.engine.run(&caller, Capture::default(), &Control::default())?;
        let mut cited =
            Cited { run, capture, claim: None, warnings: excerpt.warnings.unwrap_or_default() };
        if let Some(quote) = quote {
            let evidence = vec![Quote::of(cited.capture.clone(), &quote)];
            let statement = statement.filter(|text| !text.trim().is_empty()).unwrap_or(quote);
            let claimed = self.engine.run(
                &caller,
                Claim { statement, evidence, kind: None },
                &Control::default(),
            )?;
            cited.claim = Some(claimed.claim);
            cited.warnings.extend(claimed.warnings);
        }
        Ok(cited)
    }
}

/// Writes a run's bundle where downloads go.
fn save(person: &Person, run: &RunId, disclosure: Disclosure) -> Result<Saved, Refusal> {
    let usual = [dirs::download_dir(), dirs::home_dir().map(|own| own.join("Downloads"))];
    let folder = usual
        .into_iter()
        .flatten()
        .find(|folder| folder.is_dir())
        .unwrap_or_else(|| person.home.path().join("saved"));
    let path = folder.join(format!("waybill-{run}-{disclosure}.zip"));
    let draft = std::fs::create_dir_all(folder).and_then(|()| Draft::new(&path));
    let draft = draft.map_err(|error| home::failed("write", &path, &error))?;
    let Exported { written, secrets, .. } =
        person.save(run, false, Some(disclosure), None, draft)?;
    Ok(Saved { path: written.path.to_string_lossy().into_owned(), bytes: written.bytes, secrets })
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

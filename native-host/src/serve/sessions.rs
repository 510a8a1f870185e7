//! The token's sessions. Each has an engine, and so a browser, of its own.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::Value;
use waybill_browser::{Browser, Isolated, Options};
use waybill_engine::links::{Key, Links};
use waybill_engine::{Caller, Control, Engine};
use waybill_ledger::{Ledger, SessionRow};
use waybill_shared::id::SessionId;
use waybill_shared::net::Origin;
use waybill_shared::refusal::{Answer, Code, Refusal};
use waybill_shared::session::{Terms, Workspace};
use waybill_system::home::Home;
use waybill_system::presence::Presence;
use waybill_system::sync::lock;

/// Many MCP clients leave without a word. At the cap, a session idle for this long makes room.
const ABANDONED: Duration = Duration::from_secs(600);

pub struct Settings {
    pub home: Home,
    pub browser: Options,
    /// Of the default session. Every other has a workspace of its own.
    pub terms: Terms,
    pub link_seconds: u32,
    pub max_sessions: usize,
}

pub(super) struct Sessions {
    settings: Settings,
    pub key: Key,
    /// Never held while waiting, since the server's own threads take it.
    all: Mutex<Vec<Arc<Session>>>,
    starting: Mutex<()>,
}

/// How a request says which session it is for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Whose {
    Default,
    /// By its id.
    Named(String),
    /// By the hash of what an MCP client says of itself, where the protocol has no sessions.
    Client(String),
}

pub(super) struct Session {
    pub caller: Caller,
    /// None if it was started on request. Any other is started when it is needed, and again after it has ended.
    owner: Option<Whose>,
    engine: Engine,
    used_at: Mutex<Instant>,
    _presence: Presence,
}

impl Sessions {
    pub fn new(settings: Settings) -> Self {
        Self { settings, key: Key::random(), all: Mutex::default(), starting: Mutex::default() }
    }

    pub fn home(&self) -> &Home {
        &self.settings.home
    }

    pub fn count(&self) -> usize {
        lock(&self.all).len()
    }

    pub fn open(&self, origin: &Origin) -> Result<Arc<Session>, Refusal> {
        let _starting = lock(&self.starting);
        self.start(origin, None)
    }

    fn make_room(&self) -> Result<(), Refusal> {
        let all = lock(&self.all).clone();
        let others = || all.iter().filter(|session| session.owner != Some(Whose::Default));
        if others().count() >= self.settings.max_sessions {
            let is_spare = |session: &Session| {
                session.row().is_none_or(|row| row.left.seconds == 0)
                    || lock(&session.used_at).elapsed() > ABANDONED
            };
            let spare = others().find(|session| is_spare(session)).ok_or_else(|| {
                let message = format!("{} sessions are open", self.settings.max_sessions);
                Refusal::new(Code::RateLimited, message, "End one with DELETE /v1/sessions.")
            })?;
            self.remove(spare);
        }
        Ok(())
    }

    pub fn named(&self, id: &str) -> Result<Arc<Session>, Refusal> {
        let all = lock(&self.all);
        all.iter().find(|session| session.caller.session.as_str() == id).cloned().ok_or_else(|| {
            let hint = "It may have ended. Start one with POST /v1/sessions, or over MCP by connecting again or with waybill_new_session.";
            Refusal::new(Code::NotFound, "there is no such session", hint)
        })
    }

    /// Like [`Sessions::named`], and ends one whose time is up. One that the person has stopped stays so.
    pub fn unexpired(&self, id: &str) -> Result<Arc<Session>, Refusal> {
        let session = self.named(id)?;
        if session.row().is_some_and(|row| row.left.seconds == 0 && !row.stopped) {
            self.remove(&session);
        }
        self.named(id)
    }

    pub fn within(
        &self,
        whose: &Whose,
        origin: &Origin,
        call: impl FnOnce(&Session) -> Answer,
    ) -> Answer {
        let session = self.find(whose, origin)?;
        session.engine.links.iter().for_each(|links| lock(&links.origin).clone_from(origin));
        call(&session).map_err(|refusal| {
            let is_over = || session.row().is_some_and(|row| !row.stopped);
            if !(session.owner.is_some() && refusal.code == Code::SessionExpired && is_over()) {
                return refusal;
            }
            // Its client has to learn that the tabs are gone, but a server must not stay dead.
            self.remove(&session);
            let hint = "Call again, which starts a new one with the same runs and a fresh browser.";
            Refusal { hint: hint.to_owned(), ..refusal }
        })
    }

    fn find(&self, whose: &Whose, origin: &Origin) -> Result<Arc<Session>, Refusal> {
        if let Whose::Named(id) = whose {
            return self.named(id);
        }
        if let Some(session) = self.of(whose) {
            return Ok(session);
        }
        let _starting = lock(&self.starting);
        self.of(whose).map_or_else(|| self.start(origin, Some(whose.clone())), Ok)
    }

    fn of(&self, owner: &Whose) -> Option<Arc<Session>> {
        lock(&self.all).iter().find(|session| session.owner.as_ref() == Some(owner)).cloned()
    }

    /// Ends the session named, or else the default one if it has started.
    pub fn end(&self, id: Option<&str>) -> Result<Option<SessionId>, Refusal> {
        let Some(session) =
            id.map(|id| self.named(id)).transpose()?.or_else(|| self.of(&Whose::Default))
        else {
            return Ok(None);
        };
        self.remove(&session);
        Ok(Some(session.caller.session.clone()))
    }

    /// Destroys the browsers of sessions that have expired, or that the person has stopped.
    pub fn sweep(&self, ledger: &Ledger) {
        let all = lock(&self.all).clone();
        for session in all {
            let row = ledger.read(|tx| Ok(tx.session(&session.caller.session)?));
            if matches!(row, Ok(Some(row)) if row.stopped || row.left.seconds == 0) {
                session.engine.stop_browser();
            }
        }
    }

    fn remove(&self, session: &Arc<Session>) {
        lock(&self.all).retain(|other| !Arc::ptr_eq(other, session));
        session.engine.end(&session.caller);
    }

    fn start(&self, origin: &Origin, owner: Option<Whose>) -> Result<Arc<Session>, Refusal> {
        let Settings { home, browser, terms, link_seconds, .. } = &self.settings;
        let mut caller = Caller::new(terms.clone());
        if owner != Some(Whose::Default) {
            self.make_room()?;
            caller.terms.workspace = match &owner {
                Some(Whose::Client(hash)) => Workspace::stored(format!("@client_{hash}")),
                _ => Workspace::of_session(&caller.session),
            };
        }
        let _presence = Presence::hold(home, &caller.holder)?;
        let browser = Browser::Isolated(Box::new(Isolated::new(browser.clone())));
        let mut engine = Engine::new(home.clone(), browser)?;
        engine.links = Some(Links {
            key: self.key.clone(),
            origin: Mutex::new(origin.clone()),
            seconds: *link_seconds,
        });
        engine.greet(&caller)?;
        let used_at = Mutex::new(Instant::now());
        let session = Arc::new(Session { caller, owner, engine, used_at, _presence });
        lock(&self.all).push(Arc::clone(&session));
        Ok(session)
    }
}

impl Session {
    pub fn call(&self, tool: &str, input: &Value, control: &Control) -> Answer {
        *lock(&self.used_at) = Instant::now();
        self.engine.call(&self.caller, tool, input, control)
    }

    /// An empty body is an empty input.
    pub fn call_with_json(&self, tool: &str, body: &[u8], control: &Control) -> Answer {
        match body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body).trim_ascii() {
            [] => self.call(tool, &Value::Null, control),
            body => match serde_json::from_slice(body) {
                Ok(input) => self.call(tool, &input, control),
                Err(error) => {
                    let message = format!("the body is not JSON: {error}");
                    let refusal =
                        Refusal::new(Code::InvalidInput, message, "Send one JSON object.");
                    Err(self.engine.refuse(&self.caller, tool, refusal))
                }
            },
        }
    }

    fn row(&self) -> Option<SessionRow> {
        self.engine.ledger.read(|tx| Ok(tx.session(&self.caller.session)?)).ok()?
    }
}

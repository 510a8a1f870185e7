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

pub(super) struct Session {
    pub caller: Caller,
    is_default: bool,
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
        let all = lock(&self.all).clone();
        let others = || all.iter().filter(|session| !session.is_default);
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
        self.start(origin, false)
    }

    pub fn named(&self, id: &str) -> Result<Arc<Session>, Refusal> {
        let all = lock(&self.all);
        all.iter().find(|session| session.caller.session.as_str() == id).cloned().ok_or_else(|| {
            let hint = "It may have ended. Start one with POST /v1/sessions.";
            Refusal::new(Code::NotFound, "there is no such session", hint)
        })
    }

    /// Makes a call in the session named, or else in the default one.
    pub fn within(
        &self,
        id: Option<&str>,
        origin: &Origin,
        call: impl FnOnce(&Session) -> Answer,
    ) -> Answer {
        let session = self.find(id, origin)?;
        session.engine.links.iter().for_each(|links| lock(&links.origin).clone_from(origin));
        call(&session).map_err(|refusal| {
            let is_over = || session.row().is_some_and(|row| !row.stopped);
            if !(session.is_default && refusal.code == Code::SessionExpired && is_over()) {
                return refusal;
            }
            // Its client has to learn that the tabs are gone, but a server must not stay dead.
            self.remove(&session);
            let hint = "Call again, which starts a new one with the same runs and a fresh browser.";
            Refusal { hint: hint.to_owned(), ..refusal }
        })
    }

    fn find(&self, id: Option<&str>, origin: &Origin) -> Result<Arc<Session>, Refusal> {
        if let Some(id) = id {
            return self.named(id);
        }
        if let Some(session) = self.default() {
            return Ok(session);
        }
        let _starting = lock(&self.starting);
        self.default().map_or_else(|| self.start(origin, true), Ok)
    }

    fn default(&self) -> Option<Arc<Session>> {
        lock(&self.all).iter().find(|session| session.is_default).cloned()
    }

    /// Ends the session named, or else the default one if it has started.
    pub fn end(&self, id: Option<&str>) -> Result<Option<SessionId>, Refusal> {
        let Some(session) = id.map(|id| self.named(id)).transpose()?.or_else(|| self.default())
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
        session.end();
    }

    fn start(&self, origin: &Origin, is_default: bool) -> Result<Arc<Session>, Refusal> {
        let Settings { home, browser, terms, link_seconds, .. } = &self.settings;
        let mut caller = Caller::new(terms.clone());
        if !is_default {
            caller.terms.workspace = Workspace::of_session(&caller.session);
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
        let session = Arc::new(Session { caller, is_default, engine, used_at, _presence });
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

    fn end(&self) {
        self.engine.end(&self.caller);
    }
}

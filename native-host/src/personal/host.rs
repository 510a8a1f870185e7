//! The personal browser's host: one dispatcher for the desk, the pages and every MCP client.

use std::io;
use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use interprocess::local_socket::prelude::*;
use interprocess::local_socket::{Listener, Stream};
use serde_json::Value;
use waybill_browser::{Browser, Link, Questions,  unavailable};
use waybill_engine::dispatch::{Caller, Dispatcher, Spot};
use waybill_shared::digest::Sha256;
use waybill_shared::id::SessionId;
use waybill_shared::net::{AllowList, Pattern};
use waybill_shared::person::{Eviction, Overview};
use waybill_shared::refusal::{Answer, Code, Refusal};
use waybill_shared::session::{Access, Surface, Terms, Workspace};
use waybill_shared::wire::{CallingPage, MAX_PAGE_INPUT, Question, Tenure, ToBrowser, VERSION};
use waybill_system::home;
use waybill_system::home::Home;
use waybill_system::presence::Presence;
use waybill_system::sync::lock;

use super::client::versions_differ;
use super::socket::{self, Envelope, Notice};
use crate::built::EXTENSION;

/// How often to look for what other processes, or the clock, have changed.
const TICK: Duration = Duration::from_millis(200);

pub(super) struct Host {
    pub dispatcher: Dispatcher,
    pub link: Arc<Link>,
    pub notice: Mutex<Notice>,
    /// As last sent.
    pub shown: Mutex<Option<Overview>>,
    /// Each with whether the person has dismissed it.
    pub evictions: Mutex<Vec<(Eviction, bool)>>,
}

/// Serves the browser on standard input and output, until it goes or this binary is replaced.
pub fn run() -> Result<(), Refusal> {
    let (link, questions) = Link::open(io::stdin(), io::stdout()).map_err(|error| {
        unavailable(
            format!("no extension answered: {error}"),
            "Only a browser starts Waybill in this way.",
        )
    })?;
    let home = Home::find()?;
    if link.hello.version != VERSION {
        let _ = link.send(&ToBrowser::Mismatch { version: VERSION.to_owned() });
        reload_if_upgraded(&home, &link);
        return Ok(());
    }
    let failed = |refusal| report(&link, &questions, refusal);
    let _presence = Presence::hold(&home, &link.hello.run).map_err(failed)?;
    let (host, listener) = Host::start(&home, &link).map_err(failed)?;
    let serving = Arc::clone(&host);
    std::thread::spawn(move || serving.accept(&listener));
    host.serve(&questions);
    lock(&host.notice).withdraw(&home);
    Ok(())
}

impl Host {
    fn start(home: &Home, link: &Arc<Link>) -> Result<(Arc<Self>, Listener), Refusal> {
        let dispatcher = Dispatcher::new(home.clone(), Browser::Personal(Arc::clone(link)))?;
        let name = dispatcher.ledger.write(|tx| super::actions::profile_name(tx, &link.hello))?;
        let unheard = |error| home::failed("listen in", home.path(), &error);
        let (notice, listener) =
            Notice::listen(home, &link.hello.profile, name, VERSION).map_err(unheard)?;
        notice.post(home).map_err(unheard)?;
        let host = Self {
            dispatcher,
            link: Arc::clone(link),
            notice: Mutex::new(notice),
            shown: Mutex::default(),
            evictions: Mutex::default(),
        };
        Ok((Arc::new(host), listener))
    }

    fn serve(self: &Arc<Self>, questions: &Questions) {
        let (program, mut due) = (std::env::current_exe().ok(), Instant::now());
        let modified =
            || -> Option<SystemTime> { program.as_ref()?.metadata().ok()?.modified().ok() };
        let installed_at = modified();
        loop {
            if Instant::now() >= due {
                reload_if_upgraded(&self.dispatcher.home, &self.link);
                // Beside this thread and the socket's, each call under way holds the host.
                if modified().is_some_and(|time| Some(time) != installed_at)
                    && Arc::strong_count(self) <= 2
                {
                    return;
                }
                // Whatever stops this will stop the next call too, which says why.
                let _ = self.sweep();
                self.publish();
                due = Instant::now() + TICK;
            }
            let (id, question) =
                match questions.recv_timeout(due.saturating_duration_since(Instant::now())) {
                    Ok(asked) => asked,
                    Err(RecvTimeoutError::Timeout) => continue,
                    Err(RecvTimeoutError::Disconnected) => return,
                };
            let host = Arc::clone(self);
            // If the system has no thread to spare, the question goes unanswered.
            let _ = std::thread::Builder::new().spawn(move || {
                let answer = host.answer(question);
                if !answer.as_ref().is_err_and(|refusal| refusal.code == Code::RateLimited) {
                    host.publish();
                }
                host.link.send(&ToBrowser::Answer { id, answer })
            });
        }
    }

    fn answer(&self, question: Question) -> Answer {
        match question {
            Question::Call { page, tool, input } => {
                let is_too_large = page.is_some() && input.len() > MAX_PAGE_INPUT;
                let caller = page.map_or_else(
                    || self.resident(Surface::Desk, Workspace::desk()),
                    |page| self.page(page),
                );
                let hint = "Follow the tool's input schema.";
                match serde_json::from_str(&input) {
                    _ if is_too_large => {
                        let message =
                            format!("a page's input may have at most {MAX_PAGE_INPUT} bytes");
                        self.dispatcher.refuse(
                            &caller,
                            &tool,
                            Refusal::new(Code::TooLarge, message, "Send less."),
                        )
                    }
                    Ok(input) => self.dispatcher.call(&caller, &tool, &input),
                    Err(error) => self.dispatcher.refuse(
                        &caller,
                        &tool,
                        Refusal::new(Code::InvalidInput, error.to_string(), hint),
                    ),
                }
            }
            Question::Evicted(eviction) => self.note_eviction(eviction).map(|()| Value::Null),
            Question::Act(action) => self.act(action),
            Question::Closed(tab) => self
                .dispatcher
                .ledger
                .write(|tx| Ok(tx.take_tab(&self.link.hello.run, tab)?.into())),
        }
    }

    /// A caller inside the browser. It has one session for as long as the browser runs, so that
    /// reloading a page renews nothing.
    pub fn resident(&self, surface: Surface, workspace: Workspace) -> Caller {
        let digest = Sha256::of(format!("{} {workspace}", self.link.hello.run));
        let session = SessionId::from_random(std::array::from_fn(|index| digest.0[index]));
        // The level that the person gave each site is the only limit.
        let terms = Terms {
            surface,
            workspace,
            access: Access::Submit,
            allow: AllowList(vec![Pattern::Public]),
        };
        Caller { session, terms, holder: self.link.hello.run.clone(), spot: None }
    }

    fn page(&self, CallingPage { origin, tab, document }: CallingPage) -> Caller {
        let mut caller = self.resident(Surface::Page, Workspace::of_page(&origin));
        caller.terms.access = Access::Read;
        caller.terms.allow = AllowList(vec![Pattern::Origin(origin.clone())]);
        Caller { spot: Some(Spot { origin, tab, tenure: Tenure::Page { document } }), ..caller }
    }

    fn accept(self: Arc<Self>, listener: &Listener) {
        for stream in listener.incoming() {
            let Ok(stream) = stream else {
                std::thread::sleep(TICK);
                continue;
            };
            let host = Arc::clone(&self);
            let _ = std::thread::Builder::new().spawn(move || host.converse(&stream));
        }
    }

    fn converse(&self, stream: &Stream) -> io::Result<()> {
        socket::check_peer(stream)?;
        let answer = self.relayed(socket::receive(stream)?);
        if answer.as_ref().map_or_else(
            |refusal| refusal.request.is_some(),
            |result| result.get("request").is_some(),
        ) {
            self.publish();
        }
        socket::send(stream, &answer)
    }

    fn relayed(
        &self,
        Envelope { version, session, workspace, access, allow, call, lease }: Envelope,
    ) -> Answer {
        if version != VERSION {
            return Err(versions_differ(VERSION, &version));
        }
        let workspace = workspace.parse::<Workspace>();
        let workspace = workspace.map_err(|error| {
            Refusal::new(Code::InvalidInput, error.to_string(), "Choose another.")
        })?;
        let surface = if lease.is_some() { Surface::Cli } else { Surface::Mcp };
        let caller = Caller::of(session, Terms { surface, workspace, access, allow });
        if let Some(lease) = lease {
            return self.dispatcher.work(&caller, &lease).map(Value::from);
        }
        match call {
            Some((tool, input)) => self.dispatcher.call(&caller, &tool, &input),
            None => self.dispatcher.greet(&caller).map(Value::from),
        }
    }
}

fn reload_if_upgraded(home: &Home, link: &Link) {
    let running = link.hello.stamp.as_ref();
    if let Some(stamp) =
        EXTENSION.installed_stamp(home).filter(|stamp| running.is_some_and(|own| own != stamp))
    {
        let _ = link.send(&ToBrowser::Reload { stamp });
    }
}

/// A host that cannot start says why in the popup, and to each caller, for a while. Then it ends,
/// and the extension starts another.
fn report(link: &Link, questions: &Questions, refusal: Refusal) -> Refusal {
    let problem = Some(format!("{}. {}", refusal.message, refusal.hint));
    let _ = link.send(&ToBrowser::Overview(Box::new(Overview { problem, ..Overview::default() })));
    let until = Instant::now() + Duration::from_secs(10);
    while let Ok((id, _)) = questions.recv_timeout(until.saturating_duration_since(Instant::now()))
    {
        let _ = link.send(&ToBrowser::Answer { id, answer: Err(refusal.clone()) });
    }
    refusal
}

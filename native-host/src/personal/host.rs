//! The personal browser's host: it answers the extension, and the clients of its socket.

use std::io;
use std::io::BufReader;
use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use interprocess::local_socket::prelude::*;
use interprocess::local_socket::{Listener, Stream};
use serde_json::Value;
use waybill_browser::{Browser, Link, Questions, unavailable};
use waybill_engine::consent::requests;
use waybill_engine::{Caller, Control, Engine, Spot, evidence, jobs};
use waybill_shared::net::{AllowList, Pattern};
use waybill_shared::refusal::{Answer, Code, Refusal};
use waybill_shared::session::{Access, Surface, Terms, Workspace};
use waybill_shared::wire::{CallingPage, MAX_PAGE_INPUT, Question, Tenure, ToBrowser, VERSION};
use waybill_system::home;
use waybill_system::home::Home;
use waybill_system::presence::Presence;
use waybill_system::sync::lock;

use super::client::versions_differ;
use super::overview::only_problem;
use super::socket::{Envelope, Notice, Reply};
use super::{Host, socket};
use crate::built::EXTENSION;

/// How often to look for what other processes, or the clock, have changed.
const TICK: Duration = Duration::from_millis(200);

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
    let (ledger, publishing) = (host.engine.ledger.clone(), Arc::downgrade(&host));
    std::thread::spawn(move || {
        let mut news = ledger.news();
        while publishing.upgrade().inspect(|host| host.tidy()).is_some() {
            news.wait(TICK);
        }
    });
    let (ledger, own) = (host.engine.ledger.clone(), home.clone());
    std::thread::spawn(move || {
        evidence::finish_abandoned(&own, &ledger).and_then(|()| ledger.finish_migration())
    });
    host.serve(&questions);
    lock(&host.under_way).values().for_each(Control::cancel);
    lock(&host.notice).withdraw(&home);
    Ok(())
}

impl Host {
    fn start(home: &Home, link: &Arc<Link>) -> Result<(Arc<Self>, Listener), Refusal> {
        let engine = Engine::new(home.clone(), Browser::Personal(Arc::clone(link), EXTENSION))?;
        let name = engine.ledger.write(|tx| {
            let mut own = tx
                .sessions()?
                .into_iter()
                .filter(|session| session.profile.as_ref() == Some(&link.hello.profile));
            own.try_for_each(|session| requests::withdraw_writes(tx, &session))?;
            super::actions::profile_name(tx, &link.hello)
        })?;
        let unheard = |error| home::failed("listen in", home.path(), &error);
        let (notice, listener) =
            Notice::listen(home, &link.hello.profile, name).map_err(unheard)?;
        notice.post(home).map_err(unheard)?;
        let host = Self {
            engine,
            link: Arc::clone(link),
            notice: Mutex::new(notice),
            shown: Mutex::default(),
            under_way: Mutex::default(),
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
                reload_if_upgraded(&self.engine.home, &self.link);
                // Beside this thread and the socket's, each call under way holds the host.
                if modified().is_some_and(|time| Some(time) != installed_at)
                    && Arc::strong_count(self) <= 2
                {
                    return;
                }
                due = Instant::now() + TICK;
            }
            let (id, question) =
                match questions.recv_timeout(due.saturating_duration_since(Instant::now())) {
                    Ok((id, Some(question))) => (id, question),
                    Ok((id, None)) => {
                        lock(&self.under_way).get(&id).inspect(|control| control.cancel());
                        continue;
                    }
                    Err(RecvTimeoutError::Timeout) => continue,
                    Err(RecvTimeoutError::Disconnected) => return,
                };
            let (host, control) = (Arc::clone(self), Control::default());
            lock(&self.under_way).insert(id, control.clone());
            // If the system has no thread to spare, the question goes unanswered.
            let _ = std::thread::Builder::new().spawn(move || {
                let answer = host.answer(question, &control);
                lock(&host.under_way).remove(&id);
                if !answer.as_ref().is_err_and(|refusal| refusal.code == Code::RateLimited) {
                    host.publish();
                }
                host.link.send(&ToBrowser::Answer { id, answer })
            });
        }
    }

    fn answer(&self, question: Question, control: &Control) -> Answer {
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
                        Err(self.engine.refuse(
                            &caller,
                            &tool,
                            Refusal::new(Code::TooLarge, message, "Send less."),
                        ))
                    }
                    Ok(input) => self.engine.call(&caller, &tool, &input, control),
                    Err(error) => Err(self.engine.refuse(
                        &caller,
                        &tool,
                        Refusal::new(Code::InvalidInput, error.to_string(), hint),
                    )),
                }
            }
            Question::Present { page, requests } => {
                self.engine.present(&self.page(page), &requests, control)
            }
            Question::Evicted(eviction) => self.note_eviction(eviction).map(|()| Value::Null),
            Question::Act(action) => self.act(action),
            Question::Closed(tab) => {
                self.engine.ledger.write(|tx| Ok(tx.take_tab(&self.link.hello.run, tab)?.into()))
            }
        }
    }

    fn page(&self, CallingPage { origin, tab, document }: CallingPage) -> Caller {
        let mut caller = self.resident(Surface::Page, Workspace::of_page(&origin));
        caller.terms.access = Access::Read;
        caller.terms.allow = AllowList(vec![Pattern::Origin(origin.clone())]);
        Caller {
            spot: Some(Spot { origin, frame: None, tab, tenure: Tenure::Page { document } }),
            ..caller
        }
    }

    fn accept(self: Arc<Self>, listener: &Listener) {
        for stream in listener.incoming() {
            let Ok(stream) = stream else {
                std::thread::sleep(TICK);
                continue;
            };
            let host = Arc::clone(&self);
            let _ = std::thread::Builder::new().spawn(move || host.converse(stream));
        }
    }

    fn converse(&self, stream: Stream) -> io::Result<()> {
        socket::check_peer(&stream)?;
        let stream = Arc::new(stream);
        let mut lines = BufReader::new(&*stream);
        let envelope: Envelope = socket::receive(&mut lines)?;
        let telling = envelope.hears_events.then(|| Arc::clone(&stream));
        let control = Control::default().heard_by(move |event| {
            drop(telling.as_ref().map(|stream| socket::send(stream, &Reply::Event(event))))
        });
        std::thread::scope(|scope| {
            // The client leaves once it has its answer, which ends this too.
            scope.spawn(|| {
                let _ = socket::receive::<()>(&mut lines);
                control.cancel();
            });
            let mut news = self.engine.ledger.news();
            let answer = self.relayed(envelope, &control);
            // The popup shows a request before its asker hears of it.
            if news.wait(Duration::ZERO) {
                self.publish();
            }
            socket::send(&stream, &answer.map_or_else(Reply::Err, Reply::Ok))
        })
    }

    fn relayed(
        &self,
        Envelope { version, session, workspace, access, allow, call, lease, .. }: Envelope,
        control: &Control,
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
            return jobs::work(&self.engine, &caller, &lease, control).map(Value::from);
        }
        match call {
            Some((tool, input)) => self.engine.call(&caller, &tool, &input, control),
            None => self.engine.greet(&caller).map(Value::from),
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
    let _ = link.send(&ToBrowser::Overview(Box::new(only_problem(&refusal))));
    let until = Instant::now() + Duration::from_secs(10);
    while let Ok((id, _)) = questions.recv_timeout(until.saturating_duration_since(Instant::now()))
    {
        let _ = link.send(&ToBrowser::Answer { id, answer: Err(refusal.clone()) });
    }
    refusal
}

//! The conversation with one running extension.

use std::collections::{HashMap, VecDeque};
use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::tab::BrowserTab;
use waybill_shared::wire::{Command, Failure, Hello, Outcome, Question, ToBrowser, ToHost};
use waybill_shared::write::News;
use waybill_system::sync::{GLANCE, lock};

use super::frames;
use super::refusal::unavailable;

/// Longer than all of the extension's own limits on one command together.
const COMMAND_LIMIT: Duration = Duration::from_secs(120);

/// Nobody takes the news of a tab that has left its session.
const MAX_NEWS: usize = 10_000;

/// What the extension asks, each with the id for its answer. None takes that question back. It ends
/// when the extension goes.
pub type Questions = Receiver<(u64, Option<Question>)>;

type Waiting = HashMap<u64, Sender<Result<Outcome, Failure>>>;

pub struct Link {
    pub hello: Hello,
    writer: Mutex<Box<dyn Write + Send>>,
    /// Once the extension has gone: why.
    waiting: Mutex<Result<Waiting, String>>,
    next_id: AtomicU64,
    news: Mutex<VecDeque<(BrowserTab, News)>>,
}

impl Link {
    /// Takes the extension's greeting, and then listens on a thread of its own.
    pub fn open(
        mut reader: impl Read + Send + 'static,
        writer: impl Write + Send + 'static,
    ) -> io::Result<(Arc<Self>, Questions)> {
        let ToHost::Hello(hello) = frames::read(&mut reader)? else {
            return Err(io::Error::other("the extension did not begin with its greeting"));
        };
        let link = Arc::new(Self {
            hello,
            writer: Mutex::new(Box::new(writer)),
            waiting: Mutex::new(Ok(HashMap::new())),
            next_id: AtomicU64::new(0),
            news: Mutex::default(),
        });
        let (listening, (asked, questions)) = (Arc::clone(&link), mpsc::channel());
        std::thread::spawn(move || {
            let cause = loop {
                // Whoever waited for a message may have gone.
                match frames::read(&mut reader) {
                    Ok(ToHost::Done { id, outcome }) => {
                        listening.stop_waiting(id).map(|caller| caller.send(outcome).ok());
                    }
                    Ok(ToHost::Ask { id, question }) => drop(asked.send((id, Some(question)))),
                    Ok(ToHost::Cancel { id }) => drop(asked.send((id, None))),
                    Ok(ToHost::News { tab, news }) => {
                        let mut kept = lock(&listening.news);
                        if kept.len() >= MAX_NEWS {
                            kept.pop_front();
                        }
                        kept.push_back((tab, news));
                    }
                    Ok(ToHost::Hello(_)) => break "its extension started anew".to_owned(),
                    Err(error) => break cause_of(&error),
                }
            };
            tracing::warn!(cause, "the link to the browser broke");
            *lock(&listening.waiting) = Err(cause);
        });
        Ok((link, questions))
    }

    pub fn is_open(&self) -> bool {
        lock(&self.waiting).is_ok()
    }

    /// What has become of a tab's writes since this was last called, in order.
    pub fn take_news(&self, tab: BrowserTab) -> Vec<News> {
        let mut kept = lock(&self.news);
        let (own, others): (VecDeque<_>, _) =
            std::mem::take(&mut *kept).into_iter().partition(|(of, _)| *of == tab);
        *kept = others;
        own.into_iter().map(|(_, news)| news).collect()
    }

    /// Has the extension carry out `command`.
    pub fn ask(&self, command: Command) -> Result<Outcome, Failure> {
        self.ask_until(command, || false)
    }

    /// Once `is_halted`, the extension is told to give the command up. Its answer says how far it got.
    pub fn ask_until(
        &self,
        command: Command,
        is_halted: impl Fn() -> bool,
    ) -> Result<Outcome, Failure> {
        let gone = |cause: &str| {
            let hint = "Try again; tabs that were open are lost.";
            unavailable(format!("the browser has gone: {cause}"), hint)
        };
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let (sender, receiver) = mpsc::channel();
        lock(&self.waiting).as_mut().map_err(|cause| gone(cause))?.insert(id, sender);
        self.send(&ToBrowser::Command { id, command }).map_err(|error| gone(&cause_of(&error)))?;
        let (started, mut is_cancelled) = (Instant::now(), false);
        while started.elapsed() < COMMAND_LIMIT {
            match receiver.recv_timeout(GLANCE) {
                Ok(outcome) => {
                    let milliseconds = started.elapsed().as_millis();
                    tracing::debug!(
                        id,
                        milliseconds,
                        is_cancelled,
                        is_done = outcome.is_ok(),
                        "command"
                    );
                    return outcome;
                }
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(
                        gone(lock(&self.waiting).as_ref().err().map_or("", |cause| cause)).into()
                    );
                }
                Err(RecvTimeoutError::Timeout) if !is_cancelled && is_halted() => {
                    is_cancelled = self.send(&ToBrowser::Cancel { id }).is_ok();
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        self.stop_waiting(id);
        let _ = self.send(&ToBrowser::Cancel { id });
        let hint = "Close this tab, and try again.";
        Err(Refusal::new(Code::Timeout, "the browser did not answer", hint).into())
    }

    /// Like [`Link::ask`], without waiting for what comes of it.
    pub fn tell(&self, command: Command) {
        let _ = self.send(&ToBrowser::Command {
            id: self.next_id.fetch_add(1, Ordering::Relaxed),
            command,
        });
    }

    fn stop_waiting(&self, id: u64) -> Option<Sender<Result<Outcome, Failure>>> {
        lock(&self.waiting).as_mut().ok()?.remove(&id)
    }

    pub fn send(&self, message: &ToBrowser) -> io::Result<()> {
        frames::write(&mut *lock(&self.writer), message)
    }
}

/// A parser's message can quote the page, so only its place is kept.
fn cause_of(error: &io::Error) -> String {
    match error.get_ref().and_then(|inner| inner.downcast_ref::<serde_json::Error>()) {
        Some(json) => format!("it sent a message that is wrong at byte {}", json.column()),
        None if error.kind() == io::ErrorKind::UnexpectedEof => {
            "it closed the connection".to_owned()
        }
        None => error.to_string(),
    }
}

//! The conversation with one running extension.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wire::{Command, Failure, Hello, Outcome, Question, ToBrowser, ToHost};
use waybill_system::sync::lock;

use super::{frames, unavailable};

/// Longer than all of the extension's own limits on one command together.
const COMMAND_LIMIT: Duration = Duration::from_secs(120);

/// What the extension asks, each with the id for its answer. It ends when the extension goes.
pub type Questions = Receiver<(u64, Question)>;

type Waiting = HashMap<u64, Sender<Result<Outcome, Failure>>>;

pub struct Link {
    pub hello: Hello,
    writer: Mutex<Box<dyn Write + Send>>,
    /// None once the extension has gone.
    waiting: Mutex<Option<Waiting>>,
    next_id: AtomicU64,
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
            waiting: Mutex::new(Some(HashMap::new())),
            next_id: AtomicU64::new(0),
        });
        let (listening, (asked, questions)) = (Arc::clone(&link), mpsc::channel());
        std::thread::spawn(move || {
            loop {
                // Whoever waited for a message may have gone.
                match frames::read(&mut reader) {
                    Ok(ToHost::Done { id, outcome }) => {
                        listening.stop_waiting(id).map(|caller| caller.send(outcome));
                    }
                    Ok(ToHost::Ask { id, question }) => drop(asked.send((id, question))),
                    Ok(ToHost::Cancel { .. }) => {}
                    Ok(ToHost::Hello(_)) | Err(_) => break,
                }
            }
            lock(&listening.waiting).take();
        });
        Ok((link, questions))
    }

    pub fn is_open(&self) -> bool {
        lock(&self.waiting).is_some()
    }

    /// Has the extension carry out `command`.
    pub fn ask(&self, command: Command) -> Result<Outcome, Failure> {
        let gone =
            || unavailable("the browser has gone", "Try again; tabs that were open are lost.");
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let (sender, receiver) = mpsc::channel();
        lock(&self.waiting).as_mut().ok_or_else(gone)?.insert(id, sender);
        self.send(&ToBrowser::Command { id, command }).map_err(|_| gone())?;
        receiver.recv_timeout(COMMAND_LIMIT).unwrap_or_else(|error| {
            self.stop_waiting(id);
            Err(Failure::Refused(match error {
                RecvTimeoutError::Disconnected => gone(),
                RecvTimeoutError::Timeout => Refusal::new(
                    Code::Timeout,
                    "the browser did not answer",
                    "Close this tab, and try again.",
                ),
            }))
        })
    }

    /// Like [`Link::ask`], without waiting for what comes of it.
    pub fn tell(&self, command: Command) {
        let _ = self.send(&ToBrowser::Command {
            id: self.next_id.fetch_add(1, Ordering::Relaxed),
            command,
        });
    }

    fn stop_waiting(&self, id: u64) -> Option<Sender<Result<Outcome, Failure>>> {
        lock(&self.waiting).as_mut()?.remove(&id)
    }

    pub fn send(&self, message: &ToBrowser) -> io::Result<()> {
        frames::write(&mut *lock(&self.writer), message)
    }
}

//! The conversation with one running extension, in native messaging's frames.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wire::{
    Assembler, Command, Failure, Outcome, Piece, ToBrowser, ToHost, VERSION,
};

use super::unavailable;
use crate::random;
use crate::sync::lock;

/// Longer than all of the extension's own limits on one command together.
const COMMAND_LIMIT: Duration = Duration::from_secs(120);
const MAX_FRAME: u32 = 64 << 20;

type Waiting = HashMap<u64, Sender<Result<Outcome, Failure>>>;

pub struct Link {
    /// Names this run of the browser. Tab numbers mean nothing in another.
    pub browser: String,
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
    ) -> io::Result<Arc<Self>> {
        match receive(&mut reader)? {
            ToHost::Hello { version } if version == VERSION => {}
            _ => return Err(io::Error::other("the extension is of another version")),
        }
        let link = Arc::new(Self {
            browser: random::token(),
            writer: Mutex::new(Box::new(writer)),
            waiting: Mutex::new(Some(HashMap::new())),
            next_id: AtomicU64::new(0),
        });
        let listening = Arc::clone(&link);
        std::thread::spawn(move || {
            while let Ok(ToHost::Done { id, outcome }) = receive(&mut reader) {
                if let Some(caller) = listening.stop_waiting(id) {
                    let _ = caller.send(outcome);
                }
            }
            lock(&listening.waiting).take();
        });
        Ok(link)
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

    fn stop_waiting(&self, id: u64) -> Option<Sender<Result<Outcome, Failure>>> {
        lock(&self.waiting).as_mut()?.remove(&id)
    }

    fn send(&self, message: &ToBrowser) -> io::Result<()> {
        let mut writer = lock(&self.writer);
        for piece in Piece::split(message)? {
            let json = serde_json::to_vec(&piece)?;
            writer.write_all(&[&(json.len() as u32).to_ne_bytes()[..], &json].concat())?;
        }
        writer.flush()
    }
}

fn receive(reader: &mut impl Read) -> io::Result<ToHost> {
    let mut assembler = Assembler::default();
    loop {
        let mut length = [0; 4];
        reader.read_exact(&mut length)?;
        let length = Some(u32::from_ne_bytes(length)).filter(|length| *length <= MAX_FRAME);
        let mut frame = vec![0; length.ok_or(io::ErrorKind::InvalidData)? as usize];
        reader.read_exact(&mut frame)?;
        if let Some(message) = assembler.push(&serde_json::from_slice(&frame)?)? {
            return Ok(message);
        }
    }
}

//! A raw DevTools pipe. Any thread may use it.

use std::io::{BufRead, BufReader, PipeWriter, Write};
use std::process::Command;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use command_fds::{CommandFdExt, FdMapping};
use serde_json::{Value, json};

/// Only ends a test that would hang.
const LIMIT: Duration = Duration::from_secs(90);

pub struct DevTools {
    commands: Mutex<PipeWriter>,
    inbox: Arc<(Mutex<Inbox>, Condvar)>,
    last_id: AtomicU64,
}

#[derive(Default)]
struct Inbox {
    /// Replies and events that nobody has taken yet.
    messages: Vec<Value>,
    /// Sessions whose targets are gone. They answer nothing more.
    detached: Vec<Value>,
    has_exited: bool,
}

impl DevTools {
    /// Gives `browser` its ends of the pipes. Drop it once spawned, or its exit will go unnoticed.
    pub fn attach(browser: &mut Command) -> Self {
        let (far_reader, commands) = std::io::pipe().unwrap();
        let (reader, far_writer) = std::io::pipe().unwrap();
        let ends = vec![
            FdMapping { parent_fd: far_reader.into(), child_fd: 3 },
            FdMapping { parent_fd: far_writer.into(), child_fd: 4 },
        ];
        browser.arg("--remote-debugging-pipe").fd_mappings(ends).unwrap();
        let inbox = Arc::new((Mutex::new(Inbox::default()), Condvar::new()));
        let filled = Arc::clone(&inbox);
        std::thread::spawn(move || {
            for bytes in BufReader::new(reader).split(0).map_while(Result::ok) {
                let message: Value = serde_json::from_slice(&bytes).unwrap_or_default();
                let mut inbox = filled.0.lock().unwrap();
                if message["method"] == "Target.detachedFromTarget" {
                    inbox.detached.push(message["params"]["sessionId"].clone());
                } else {
                    inbox.messages.push(message);
                }
                filled.1.notify_all();
            }
            filled.0.lock().unwrap().has_exited = true;
            filled.1.notify_all();
        });
        Self { commands: commands.into(), inbox, last_id: AtomicU64::new(0) }
    }

    /// `session` is null for the browser itself.
    pub fn call(&self, session: &Value, method: &str, parameters: Value) -> Result<Value, String> {
        let id = self.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        let mut command = json!({ "id": id, "method": method });
        command["params"] = parameters;
        if !session.is_null() {
            command["sessionId"] = session.clone();
        }
        let written = self.commands.lock().unwrap().write_all(format!("{command}\0").as_bytes());
        written.map_err(|error| format!("{method}: {error}"))?;
        let reply = self.take(session, |message| message["id"] == id);
        let mut reply = reply.map_err(|error| format!("{method}: {error}"))?;
        match reply["error"]["message"].as_str() {
            Some(error) => Err(format!("{method}: {error}")),
            None => Ok(reply["result"].take()),
        }
    }

    /// Waits for the first reply or event that is `wanted`.
    pub fn take(&self, session: &Value, wanted: impl Fn(&Value) -> bool) -> Result<Value, String> {
        let (inbox, changed) = &*self.inbox;
        let is_awaited = |inbox: &mut Inbox| {
            !inbox.messages.iter().any(&wanted)
                && !inbox.has_exited
                && !inbox.detached.contains(session)
        };
        let (mut inbox, wait) =
            changed.wait_timeout_while(inbox.lock().unwrap(), LIMIT, is_awaited).unwrap();
        match inbox.messages.iter().position(wanted) {
            Some(index) => Ok(inbox.messages.remove(index)),
            None if wait.timed_out() => Err("the browser did not answer".to_owned()),
            None => Err("the target is gone".to_owned()),
        }
    }
}

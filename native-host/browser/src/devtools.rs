//! The DevTools pipe of an isolated browser. It loads the extension, and the browser exits when it
//! closes, which happens even if the owner is killed.

use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

pub struct DevTools {
    commands: PipeWriter,
    replies: Receiver<Value>,
    next_id: u64,
}

impl DevTools {
    /// Gives `browser` its ends of the pipes. Drop it once spawned, or its exit will go unnoticed.
    pub fn attach(browser: &mut Command) -> io::Result<Self> {
        let (far_reader, commands) = io::pipe()?;
        let (reader, far_writer) = io::pipe()?;
        hand_over(browser.arg("--remote-debugging-pipe"), far_reader, far_writer)?;
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || {
            let messages = BufReader::new(reader).split(0).map_while(Result::ok);
            let messages =
                messages.filter_map(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
            messages
                .filter(|message| message["id"].is_u64())
                .try_for_each(|reply| sender.send(reply))
        });
        Ok(Self { commands, replies, next_id: 0 })
    }

    pub fn call(&mut self, method: &str, parameters: &Value, limit: Duration) -> io::Result<Value> {
        self.next_id += 1;
        let command = json!({ "id": self.next_id, "method": method, "params": parameters });
        let exited = || io::Error::other("it exited");
        self.commands.write_all(format!("{command}\0").as_bytes()).map_err(|_| exited())?;
        let reply = self.replies.recv_timeout(limit).map_err(|error| match error {
            mpsc::RecvTimeoutError::Timeout => io::Error::other("it did not answer"),
            mpsc::RecvTimeoutError::Disconnected => exited(),
        })?;
        match reply["error"]["message"].as_str() {
            Some(message) => Err(io::Error::other(format!("{method}: {message}"))),
            None => Ok(reply["result"].clone()),
        }
    }
}

#[cfg(unix)]
fn hand_over(browser: &mut Command, reader: PipeReader, writer: PipeWriter) -> io::Result<()> {
    use command_fds::{CommandFdExt, FdMapping};
    let mappings = vec![
        FdMapping { parent_fd: reader.into(), child_fd: 3 },
        FdMapping { parent_fd: writer.into(), child_fd: 4 },
    ];
    browser.fd_mappings(mappings).map(drop).map_err(io::Error::other)
}

#[cfg(not(unix))]
fn hand_over(_: &mut Command, _: PipeReader, _: PipeWriter) -> io::Result<()> {
    Err(io::Error::other("an isolated browser runs on Linux and macOS only; on Windows, use WSL"))
}

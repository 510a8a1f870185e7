//! The DevTools pipe of an isolated browser. It loads the extension, and the browser exits when it
//! closes, which happens even if the owner is killed.

use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

/// The browser's ends of the pipes, where its command does not own them: on Windows.
pub type FarEnds = Option<(PipeReader, PipeWriter)>;

pub struct DevTools {
    commands: PipeWriter,
    replies: Receiver<Value>,
    next_id: u64,
}

impl DevTools {
    /// Gives `browser` its ends of the pipes. Drop it and them once it is spawned, or its exit will go unnoticed.
    pub fn attach(browser: &mut Command) -> io::Result<(Self, FarEnds)> {
        let (commands, reader, far_ends) = connect(browser.arg("--remote-debugging-pipe"))?;
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || {
            let messages = BufReader::new(reader).split(0).map_while(Result::ok);
            let messages =
                messages.filter_map(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
            messages
                .filter(|message| message["id"].is_u64())
                .try_for_each(|reply| sender.send(reply))
        });
        Ok((Self { commands, replies, next_id: 0 }, far_ends))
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
fn connect(browser: &mut Command) -> io::Result<(PipeWriter, PipeReader, FarEnds)> {
    use command_fds::{CommandFdExt, FdMapping};
    let ((far_reader, commands), (replies, far_writer)) = (io::pipe()?, io::pipe()?);
    let mappings = vec![
        FdMapping { parent_fd: far_reader.into(), child_fd: 3 },
        FdMapping { parent_fd: far_writer.into(), child_fd: 4 },
    ];
    browser.fd_mappings(mappings).map_err(io::Error::other)?;
    Ok((commands, replies, None))
}

/// A child inherits every handle that is marked so, under the same number.
#[cfg(windows)]
fn connect(browser: &mut Command) -> io::Result<(PipeWriter, PipeReader, FarEnds)> {
    use std::os::windows::io::{AsRawHandle, OwnedHandle};

    use interprocess::os::windows::unnamed_pipe::CreationOptions;
    let pipe = || {
        let (writer, reader) = CreationOptions::new().inheritable(true).create()?;
        Ok::<_, io::Error>((
            PipeReader::from(OwnedHandle::from(reader)),
            PipeWriter::from(OwnedHandle::from(writer)),
        ))
    };
    let ((far_reader, commands), (replies, far_writer)) = (pipe()?, pipe()?);
    browser.arg(format!(
        "--remote-debugging-io-pipes={},{}",
        far_reader.as_raw_handle() as usize,
        far_writer.as_raw_handle() as usize
    ));
    // A clone is not inherited. With our ends in its own hands, the browser would never see them close.
    Ok((commands.try_clone()?, replies.try_clone()?, Some((far_reader, far_writer))))
}

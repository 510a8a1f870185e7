//! A server that picks its own port, says which, and ends with the task.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

pub struct Process {
    child: Child,
    said: BufReader<ChildStdout>,
    pub origin: String,
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let said = BufReader::new(child.stdout.take().unwrap());
        let mut process = Self { child, said, origin: String::new() };
        while process.origin.is_empty() {
            if let Some((_, rest)) = process.line().split_once("Serving on http://127.0.0.1:") {
                let port: String = rest.chars().take_while(char::is_ascii_digit).collect();
                process.origin = format!("http://127.0.0.1:{port}");
            }
        }
        process
    }

    /// Sends an empty line, and returns the line that answers it.
    pub fn ask(&mut self) -> String {
        writeln!(self.child.stdin.as_ref().unwrap()).unwrap();
        self.line()
    }

    fn line(&mut self) -> String {
        let mut line = String::new();
        assert!(self.said.read_line(&mut line).unwrap() > 0, "the application ended");
        line
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

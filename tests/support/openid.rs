//! The issuer and verifier of `openid.mjs`.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use super::{Ran, User, repository, string};

pub struct Peer {
    pub origin: String,
    node: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Peer {
    /// It writes `issuer.pub` and `root.pem` in the user's folder.
    pub fn start(user: &User) -> Self {
        let mut node = user.program("node");
        let mut node = node
            .arg(repository("tests/support/openid.mjs"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(node.stdout.take().unwrap()).lines();
        Self { origin: serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap(), node, lines }
    }

    #[track_caller]
    pub fn ask(&mut self, command: &str, input: &Value) -> Value {
        writeln!(self.node.stdin.as_mut().unwrap(), "{}", json!([command, input])).unwrap();
        serde_json::from_str(&self.lines.next().expect("the peer has failed").unwrap()).unwrap()
    }

    pub fn offer(&mut self, options: &Value) -> String {
        string(&self.ask("offer", options)).to_owned()
    }

    /// Makes an offer, and has the user's command take it.
    pub fn issue(&mut self, user: &User, options: &Value) -> Ran {
        user.run(&["wallet", "receive", &self.offer(options)])
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        self.node.stdin.take();
        let _ = self.node.wait();
    }
}

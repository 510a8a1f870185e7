//! `waybill serve` on a loopback port, and a plain HTTP client for it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use super::{Tools, User, outcome, string};

pub const TOKEN: &str = "a-token-for-this-test";
pub const AUTHORIZED: (&str, &str) = ("Authorization", "Bearer a-token-for-this-test");

pub struct Server {
    process: Child,
    pub origin: String,
    /// What it said before it listened.
    pub greeting: String,
}

#[derive(Debug)]
pub struct Answered {
    pub status: u16,
    head: String,
    pub body: Vec<u8>,
}

/// One session's calls, as plain JSON.
pub struct HttpSession<'a> {
    server: &'a Server,
    pub id: Option<String>,
}

impl User {
    pub fn serve_command(&self, flags: &[&str]) -> Command {
        self.command(&[&["serve", "--listen", "127.0.0.1:0", "--strict-network"], flags].concat())
    }

    pub fn serve(&self, flags: &[&str]) -> Server {
        Server::start(self.serve_command(flags).env("WAYBILL_TOKEN", TOKEN))
    }
}

impl Server {
    pub fn start(command: &mut Command) -> Self {
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
        let (mut said, mut greeting) =
            (BufReader::new(process.stderr.take().unwrap()), String::new());
        while !greeting.contains("Listening on ") {
            assert!(said.read_line(&mut greeting).unwrap() > 0, "{greeting}");
        }
        std::thread::spawn(move || {
            said.lines().map_while(Result::ok).for_each(|line| eprintln!("{line}"))
        });
        let origin = greeting.split("Listening on ").nth(1).unwrap().split(' ').next().unwrap();
        Self { process, origin: origin.to_owned(), greeting }
    }

    /// `target` is a path, or one of this server's URLs.
    pub fn send(
        &self,
        method: &str,
        target: &str,
        headers: &[(&str, &str)],
        body: &str,
    ) -> Answered {
        let address = self.origin.trim_start_matches("http://");
        let mut head = format!("{method} {} HTTP/1.1\r\n", target.trim_start_matches(&self.origin));
        let host = headers.iter().all(|(name, _)| *name != "Host").then_some(("Host", address));
        for (name, value) in headers.iter().chain(&host) {
            head.push_str(&format!("{name}: {value}\r\n"));
        }
        let mut stream = TcpStream::connect(address).unwrap();
        let request =
            format!("{head}Connection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        // The server may answer, and hang up, before it has read everything.
        let (_, mut response) = (stream.write_all(request.as_bytes()), Vec::new());
        let _ = stream.read_to_end(&mut response);
        let end = response.windows(4).position(|it| it == b"\r\n\r\n").unwrap();
        let head = String::from_utf8_lossy(&response[..end]).into_owned();
        Answered { status: head[9..12].parse().unwrap(), head, body: response.split_off(end + 4) }
    }

    /// Without the token.
    pub fn follow(&self, link: &str) -> Answered {
        self.send("GET", link, &[], "")
    }

    pub fn default_session(&self) -> HttpSession<'_> {
        HttpSession { server: self, id: None }
    }

    pub fn new_session(&self) -> HttpSession<'_> {
        let opened = self.send("POST", "/v1/sessions", &[AUTHORIZED], "");
        assert_eq!(opened.header("waybill-session"), string(&opened.json()["session"]));
        HttpSession { server: self, id: Some(opened.header("waybill-session").to_owned()) }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

impl Answered {
    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        let value = self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
        value.unwrap_or_else(|| panic!("no {name} in {}", self.head))
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body)
            .unwrap_or_else(|_| panic!("{}\n{}", self.head, self.text()))
    }
}

impl HttpSession<'_> {
    pub fn end(&self) {
        assert_eq!(self.send("DELETE", "/v1/sessions", "").status, 200);
    }

    fn send(&self, method: &str, path: &str, body: &str) -> Answered {
        let session = self.id.as_deref().map(|id| ("Waybill-Session", id));
        let headers: Vec<_> = [AUTHORIZED].into_iter().chain(session).collect();
        self.server.send(method, path, &headers, body)
    }
}

impl Tools for HttpSession<'_> {
    fn try_call(&mut self, tool: &str, input: Value) -> Result<Value, Value> {
        let answered = self.send("POST", &format!("/v1/tools/waybill_{tool}"), &input.to_string());
        let outcome = outcome(&answered.text());
        assert_eq!(answered.status == 200, outcome.is_ok(), "{outcome:?}");
        outcome
    }
}

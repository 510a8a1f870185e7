//! Stands in front of an application, and notes each write that arrives without the person's leave.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

pub struct Witness {
    pub origin: String,
    seen: Arc<Mutex<Seen>>,
}

/// What came last: a new page, the agent's input, or the person's approval.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Phase {
    #[default]
    Loaded,
    Touched,
    Approved,
}

#[derive(Default)]
struct Seen {
    phase: Phase,
    /// Those that a page sent by itself, and so may repeat.
    own: Vec<String>,
    unapproved: Vec<String>,
}

impl Witness {
    pub fn before(origin: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let witness = Self {
            origin: format!("http://{}", listener.local_addr().unwrap()),
            seen: Arc::default(),
        };
        let (seen, address) = (Arc::clone(&witness.seen), origin.replace("http://", ""));
        std::thread::spawn(move || {
            for browser in listener.incoming().flatten() {
                let (seen, Ok(server)) = (Arc::clone(&seen), TcpStream::connect(&address)) else {
                    break;
                };
                let back = [&server, &browser].map(|end| end.try_clone().unwrap());
                std::thread::spawn(move || pass(back, |_| ()));
                std::thread::spawn(move || {
                    pass([browser, server], |bytes| seen.lock().unwrap().note(bytes))
                });
            }
        });
        witness
    }

    pub fn enter(&self, phase: Phase) {
        self.seen.lock().unwrap().phase = phase;
    }

    pub fn unapproved(&self) -> Vec<String> {
        self.seen.lock().unwrap().unapproved.clone()
    }
}

impl Seen {
    /// A browser sends no request on a connection before the last is answered, so each begins a read.
    fn note(&mut self, bytes: &[u8]) {
        let text = String::from_utf8_lossy(bytes);
        let Some(line) = text.lines().next().and_then(|line| line.strip_suffix(" HTTP/1.1")) else {
            return;
        };
        let write = Some(line.to_owned()).filter(|line| !line.starts_with("GET "));
        match (write, self.phase) {
            (Some(write), Phase::Loaded) => self.own.push(write),
            (Some(write), Phase::Touched) if !self.own.contains(&write) => {
                self.unapproved.push(write)
            }
            _ => {}
        }
        if text.contains("Sec-Fetch-Dest: document") {
            self.phase = Phase::Loaded;
        }
    }
}

fn pass([mut from, mut to]: [TcpStream; 2], look: impl Fn(&[u8])) {
    let mut buffer = vec![0; 1 << 16];
    while let Ok(length @ 1..) = from.read(&mut buffer) {
        look(&buffer[..length]);
        if to.write_all(&buffer[..length]).is_err() {
            break;
        }
    }
    let _ = to.shutdown(Shutdown::Write);
}

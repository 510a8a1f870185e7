//! How the `waybill` that an isolated browser starts gets back to the one that owns the browser.
//!
//! It inherits an address and a one-time token through the browser's environment, and then only
//! pipes frames both ways.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::time::{Duration, Instant};

use waybill_shared::digest::Sha256;
use waybill_system::random;

pub const VARIABLE: &str = "WAYBILL_RELAY";

/// The owner's side: a loopback port that takes one connection, with the token.
pub(super) struct Rendezvous {
    listener: TcpListener,
    token: String,
}

impl Rendezvous {
    pub fn new() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        Ok(Self { listener, token: random::token() })
    }

    /// The value of [`VARIABLE`].
    pub fn ticket(&self) -> io::Result<String> {
        Ok(format!("{} {}", self.listener.local_addr()?, self.token))
    }

    pub fn accept(self, limit: Duration) -> io::Result<TcpStream> {
        let started = Instant::now();
        while started.elapsed() < limit {
            match self.listener.accept() {
                Ok((stream, _)) if self.is_presented_by(&stream).unwrap_or(false) => {
                    return Ok(stream);
                }
                _ => std::thread::sleep(Duration::from_millis(2)),
            }
        }
        Err(io::Error::other(
            "its extension did not reach the host; a policy may forbid extensions or native messaging",
        ))
    }

    fn is_presented_by(&self, mut stream: &TcpStream) -> io::Result<bool> {
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(Duration::from_secs(5)))?;
        let mut presented = vec![0; self.token.len()];
        stream.read_exact(&mut presented)?;
        stream.set_read_timeout(None)?;
        // Comparing digests takes the same time however much of a guess is right.
        Ok(Sha256::of(presented) == Sha256::of(&self.token))
    }
}

/// The relay's whole work. It ends when either side does.
pub fn pipe(ticket: &str) -> io::Result<()> {
    let (address, token) = ticket.split_once(' ').ok_or(io::ErrorKind::InvalidInput)?;
    let mut owner = TcpStream::connect(address)?;
    owner.set_nodelay(true)?;
    owner.write_all(token.as_bytes())?;
    let to_owner = owner.try_clone()?;
    std::thread::spawn(move || {
        let _ = pump(io::stdin(), &to_owner);
        to_owner.shutdown(std::net::Shutdown::Both)
    });
    pump(owner, io::stdout())
}

/// Copies without holding anything back, as standard output's line buffer would.
fn pump(mut from: impl Read, mut to: impl Write) -> io::Result<()> {
    let mut buffer = vec![0; 1 << 16];
    loop {
        match from.read(&mut buffer)? {
            0 => return Ok(()),
            count => to.write_all(&buffer[..count]).and_then(|()| to.flush())?,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_token_is_let_in() {
        let rendezvous = Rendezvous::new().unwrap();
        let connect = |greeting: String| {
            let mut stream = TcpStream::connect(rendezvous.listener.local_addr().unwrap()).unwrap();
            stream.write_all(greeting.as_bytes()).unwrap();
            stream
        };
        let _guesser = connect(random::token());
        let relay = connect(rendezvous.token.clone());
        let accepted = rendezvous.accept(Duration::from_secs(30)).unwrap();
        assert_eq!(accepted.peer_addr().unwrap(), relay.local_addr().unwrap());
    }
}

//! How a process that has nothing to do hears that another has given it something.
//!
//! A ring is an empty datagram on loopback, to a port that a file's name gives. It only says to look again.

use std::fs;
use std::net::{Ipv4Addr, UdpSocket};
use std::path::PathBuf;
use std::time::Duration;

use waybill_shared::refusal::Refusal;

use crate::home::{self, Home};
use crate::presence::{self, Presence};

const PREFIX: &str = "bell-";

/// It hears every ring since it was hung.
pub struct Doorbell {
    socket: UdpSocket,
    _presence: Presence,
}

impl Doorbell {
    pub fn hang(home: &Home) -> Result<Self, Refusal> {
        let failed = |error| home::failed("listen for", home.path(), &error);
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).map_err(failed)?;
        let name = format!("{PREFIX}{}", socket.local_addr().map_err(failed)?.port());
        Ok(Self { socket, _presence: Presence::at(home, presence::folder(home).join(name))? })
    }

    /// A ring can be lost, as from a sandbox without a network, so the wait has a limit.
    pub fn wait(&self, limit: Duration) {
        let _ = self.socket.set_read_timeout(Some(limit)).and_then(|()| self.socket.recv(&mut [0]));
    }

    pub fn ring_all(home: &Home) {
        let port = |path: PathBuf| {
            let port = path.file_name()?.to_str()?.strip_prefix(PREFIX)?.parse::<u16>().ok();
            port.filter(|_| presence::is_locked(&path))
        };
        let files = fs::read_dir(presence::folder(home)).into_iter().flatten().flatten();
        for port in files.filter_map(|file| port(file.path())) {
            let _ = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))
                .and_then(|socket| socket.send_to(&[], (Ipv4Addr::LOCALHOST, port)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ring_reaches_every_bell_that_hangs() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path().to_owned());
        let bells = [(); 2].map(|()| Doorbell::hang(&home).unwrap());
        Doorbell::ring_all(&home);
        for bell in bells {
            bell.socket.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
            assert_eq!(bell.socket.recv(&mut [0]).unwrap(), 0);
        }
    }
}

//! The person at a terminal.

use std::fs::File;
use std::io::Write;

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use crate::support::*;

pub fn answer(user: &User, answer: &str) -> Ran {
    reply(user, answer).says("Approve?")
}

/// Runs `waybill approve` on a pseudo-terminal, and gives one answer to the one request that waits.
pub fn reply(user: &User, answer: &str) -> Ran {
    let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    grantpt(&master).and_then(|()| unlockpt(&master)).unwrap();
    let terminal = File::open(ptsname(&master, []).unwrap().to_str().unwrap()).unwrap();
    let mut keyboard = File::from(master);
    // The end of input keeps a second request from waiting for ever.
    write!(keyboard, "{answer}\n\x04").unwrap();
    Ran::from(user.command(&["approve"]).stdin(terminal)).exits(0)
}

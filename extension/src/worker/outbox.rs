//! The way to the host, for what the worker says unasked.

use std::cell::RefCell;

use waybill_shared::wire::{Piece, ToHost};

use crate::chrome::runtime::Port;
use crate::chrome::{self, log_failure};

thread_local! {
    static PORT: RefCell<Option<Port>> = RefCell::default();
}

pub fn use_port(port: Option<Port>) {
    PORT.set(port);
}

/// Without a host, it is lost.
pub fn tell(message: &ToHost) {
    log_failure(PORT.with_borrow(|port| port.as_ref().map_or(Ok(()), |port| send(port, message))));
}

pub fn send(port: &Port, message: &ToHost) -> chrome::Result<()> {
    Piece::split(message)?.iter().try_for_each(|piece| port.post(piece))
}

//! The way to the host, for what the worker says unasked.

use std::cell::RefCell;

use waybill_shared::wire::{Piece, ToHost};

use crate::chrome::runtime::Port;
use crate::chrome::{self, log_error};

thread_local! {
    static PORT: RefCell<Option<Port>> = RefCell::default();
}

pub fn use_port(port: Option<Port>) {
    PORT.set(port);
}

/// Without a host, it is lost.
pub fn tell(message: &ToHost) {
    if let Some(Err(error)) = PORT.with_borrow(|port| Some(send(port.as_ref()?, message))) {
        log_error(&error.0);
    }
}

pub fn send(port: &Port, message: &ToHost) -> chrome::Result<()> {
    Piece::split(message)?.iter().try_for_each(|piece| port.post(piece))
}

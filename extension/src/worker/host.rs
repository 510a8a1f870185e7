//! The port to the native host. While it is open, the browser keeps the worker alive.

use std::cell::RefCell;

use wasm_bindgen_futures::spawn_local;
use waybill_shared::wire::{Assembler, HOST_NAME, Piece, ToBrowser, ToHost, VERSION};

use crate::chrome::runtime::Port;
use crate::chrome::{self, log_error};

pub fn connect() -> chrome::Result<()> {
    let port = Port::to_host(HOST_NAME)?;
    let assembler = RefCell::new(Assembler::default());
    let replies = port.clone();
    port.on_message(move |piece: Piece| match assembler.borrow_mut().push(&piece) {
        Ok(Some(message)) => spawn_local(handle(message, replies.clone())),
        Ok(None) => {}
        Err(error) => log_error(&format!("unreadable message from the host: {error}")),
    })
    .forever();
    send(&port, &ToHost::Hello { version: VERSION.to_owned() })
}

async fn handle(message: ToBrowser, port: Port) {
    let ToBrowser::Command { id, command } = message;
    let outcome = super::run(command).await;
    if let Err(error) = send(&port, &ToHost::Done { id, outcome }) {
        log_error(&error.0);
    }
}

fn send(port: &Port, message: &ToHost) -> chrome::Result<()> {
    Piece::split(message)?.iter().try_for_each(|piece| port.post(piece))
}

//! Native messaging's frames: a length, and that much JSON.

use std::io::{self, Read, Write};

use native_messaging::host::{MAX_FROM_BROWSER, NmError, recv_json, send_json};
use serde::Serialize;
use serde::de::DeserializeOwned;
use waybill_shared::wire::{Assembler, Piece};

pub fn write(writer: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    Piece::split(message)?.iter().try_for_each(|piece| send_json(writer, piece).map_err(as_io))
}

pub fn read<T: DeserializeOwned>(reader: &mut impl Read) -> io::Result<T> {
    let mut assembler = Assembler::default();
    loop {
        let piece = match recv_json(reader, MAX_FROM_BROWSER) {
            // The crate passes this on only before a frame's first byte.
            Err(NmError::Io(error)) if error.kind() == io::ErrorKind::Interrupted => continue,
            piece => piece.map_err(as_io)?,
        };
        if let Some(message) = assembler.push(&piece)? {
            return Ok(message);
        }
    }
}

fn as_io(error: NmError) -> io::Error {
    match error {
        NmError::Io(error) => error,
        NmError::Disconnected => io::ErrorKind::UnexpectedEof.into(),
        NmError::DeserializeJson(error) => io::Error::new(io::ErrorKind::InvalidData, error),
        other => io::Error::new(io::ErrorKind::InvalidData, other),
    }
}

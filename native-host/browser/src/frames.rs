//! Native messaging's frames: a length, and that much JSON.

use std::io::{self, Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;
use waybill_shared::wire::{Assembler, Piece};

const MAX_FRAME: u32 = 64 << 20;

pub fn write(writer: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    for piece in Piece::split(message)? {
        let json = serde_json::to_vec(&piece)?;
        writer.write_all(&[&(json.len() as u32).to_ne_bytes()[..], &json].concat())?;
    }
    writer.flush()
}

pub fn read<T: DeserializeOwned>(reader: &mut impl Read) -> io::Result<T> {
    let mut assembler = Assembler::default();
    loop {
        let mut length = [0; 4];
        reader.read_exact(&mut length)?;
        let length = u32::from_ne_bytes(length);
        if length > MAX_FRAME {
            let message = format!("a frame is larger than {} MiB", MAX_FRAME >> 20);
            return Err(io::Error::new(io::ErrorKind::InvalidData, message));
        }
        let mut frame = vec![0; length as usize];
        reader.read_exact(&mut frame)?;
        if let Some(message) =
            assembler.push(&serde_json::from_slice(&frame)?, |text| serde_json::from_str(text))?
        {
            return Ok(message);
        }
    }
}

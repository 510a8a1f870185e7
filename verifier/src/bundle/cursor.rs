//! One open file, or bytes in memory, that several threads read, each at a place of its own.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::Arc;

/// Opening the path again could give another file.
pub(super) struct Cursor(BufReader<Place>);

#[derive(Clone)]
struct Place {
    bytes: Arc<Bytes>,
    offset: u64,
}

pub(super) enum Bytes {
    File(File),
    Memory(Vec<u8>),
}

impl Cursor {
    pub fn new(bytes: Bytes) -> Self {
        Self(BufReader::new(Place { bytes: Arc::new(bytes), offset: 0 }))
    }
}

impl Clone for Cursor {
    fn clone(&self) -> Self {
        let mut place = self.0.get_ref().clone();
        place.offset -= self.0.buffer().len() as u64;
        Self(BufReader::new(place))
    }
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Seek for Cursor {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.0.stream_position()
    }
}

impl Read for Place {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match &*self.bytes {
            #[cfg(unix)]
            Bytes::File(file) => std::os::unix::fs::FileExt::read_at(file, buffer, self.offset)?,
            #[cfg(windows)]
            Bytes::File(file) => {
                std::os::windows::fs::FileExt::seek_read(file, buffer, self.offset)?
            }
            #[cfg(not(any(unix, windows)))]
            Bytes::File(_) => return Err(io::ErrorKind::Unsupported.into()),
            Bytes::Memory(bytes) => {
                (&bytes[self.offset.min(bytes.len() as u64) as usize..]).read(buffer)?
            }
        };
        self.offset += count as u64;
        Ok(count)
    }
}

impl Seek for Place {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let offset = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(step) => self.offset.checked_add_signed(step),
            SeekFrom::End(step) => match &*self.bytes {
                Bytes::File(file) => file.metadata()?.len().checked_add_signed(step),
                Bytes::Memory(bytes) => (bytes.len() as u64).checked_add_signed(step),
            },
        };
        self.offset = offset.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.offset)
    }
}

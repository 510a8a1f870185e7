//! A writer that fails once, and from then on discards what it is given.
//!
//! A `ZipWriter` that is dropped after an error tries to finish its archive, and prints a line of
//! its own on standard error if that fails too.

use std::io::{self, ErrorKind, Seek, SeekFrom, Write};

pub(super) struct Fuse<W> {
    /// None once it has failed.
    out: Option<W>,
    position: u64,
    end: u64,
}

impl<W> Fuse<W> {
    /// `out` must be empty.
    pub fn new(out: W) -> Self {
        Self { out: Some(out), position: 0, end: 0 }
    }

    fn pass<T>(&mut self, blown: T, work: impl FnOnce(&mut W) -> io::Result<T>) -> io::Result<T> {
        let outcome = self.out.as_mut().map_or(Ok(blown), work);
        if outcome.as_ref().is_err_and(|error| error.kind() != ErrorKind::Interrupted) {
            self.out = None;
        }
        outcome
    }
}

impl<W: Write> Write for Fuse<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.pass(bytes.len(), |out| out.write(bytes))?;
        self.position += written as u64;
        self.end = self.end.max(self.position);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.pass((), W::flush)
    }
}

impl<W: Seek> Seek for Fuse<W> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => position,
            SeekFrom::Current(by) => self.position.saturating_add_signed(by),
            SeekFrom::End(by) => self.end.saturating_add_signed(by),
        };
        self.position = self.pass(position, |out| out.seek(to))?;
        Ok(self.position)
    }
}

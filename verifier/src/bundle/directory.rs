//! Bounds a ZIP's directory, which the `zip` crate loads whole before it says how long it is.

use std::io::{self, Read, Seek, SeekFrom};

use super::cursor::Cursor;

pub(super) const MAX_ENTRIES: usize = 200_000;
pub(super) const MAX_BYTES: usize = 64 << 20;
/// Only the ZIP64 end record can count more than 65,535 entries.
const ZIP64_END: &[u8] = b"PK\x06\x06";
const COUNT_AT: usize = 32;

/// Whether the directory is within the limits. A damaged one may be.
pub(super) fn fits(file: Cursor) -> bool {
    let mut meter = Meter { file, left: Some(MAX_BYTES) };
    drop(zip::ZipArchive::new(&mut meter));
    meter.left.is_some()
}

/// Fails for good once too much has been read, or a record that counts too many entries.
struct Meter {
    file: Cursor,
    left: Option<usize>,
}

impl Read for Meter {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer)?;
        let record = Some(&buffer[..length]).filter(|read| read.starts_with(ZIP64_END));
        let count = record.and_then(|record| record.get(COUNT_AT..)?.first_chunk().copied());
        let is_few = count.is_none_or(|count| u64::from_le_bytes(count) <= MAX_ENTRIES as u64);
        self.left = self.left.filter(|_| is_few).and_then(|left| left.checked_sub(length));
        self.left.map(|_| length).ok_or_else(|| io::ErrorKind::FileTooLarge.into())
    }
}

impl Seek for Meter {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

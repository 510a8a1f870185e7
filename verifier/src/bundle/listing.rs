//! Lists the entries of a ZIP or a folder, refusing one that programs could read in two ways.

use std::io::Read;
use std::path::{Path, PathBuf};

use waybill_shared::verdict::{Cause, Problem};
use zip::{CompressionMethod, ZipArchive};

use super::cursor::Cursor;
use super::directory::{self, MAX_ENTRIES};
use super::problems::{Names, shown};

pub(super) const MAX_FILE_BYTES: u64 = 256 << 20;

pub(super) struct Entry {
    pub name: String,
    pub size: u64,
    pub place: Place,
}

pub(super) enum Place {
    Archive(usize),
    Disk(PathBuf),
}

pub(super) fn open_archive(file: Cursor) -> Result<ZipArchive<Cursor>, Problem> {
    let mut magic = [0; 2];
    if file.clone().read_exact(&mut magic).is_err() || magic != *b"PK" {
        return Err(Cause::NotABundle
            .because("this is not a Waybill bundle: it is empty, or not a ZIP file"));
    }
    if !directory::fits(file.clone()) {
        return Err(Cause::TooLarge.because(format!(
            "the ZIP's directory passes the limit of {MAX_ENTRIES} entries, in {} MiB",
            directory::MAX_BYTES >> 20
        )));
    }
    ZipArchive::new(file).map_err(|_| {
        Cause::Truncated
            .because("the ZIP is cut off, or damaged at its end; get the whole file again")
    })
}

pub(super) fn list_archive(archive: &mut ZipArchive<Cursor>) -> Result<Vec<Entry>, Problem> {
    let damaged = |error| {
        Cause::DamagedArchive.because(format!("the ZIP is damaged: {}", shown(&format!("{error}"))))
    };
    if archive.has_duplicate_names() {
        return Err(Cause::DuplicateName
            .because("the ZIP has a duplicate name, so unpacking it could give either file"));
    }
    let (mut entries, mut is_readable) = (Vec::new(), true);
    for index in 0..archive.len() {
        let file = archive.by_index_data(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(file.name_raw()).into_owned();
        if file.is_symlink() {
            return Err(link(&shown(&name)));
        }
        is_readable &= !file.encrypted()
            && matches!(
                file.compression(),
                CompressionMethod::Stored | CompressionMethod::Deflated
            );
        // An absurd size is reported as such, not as a mismatch of headers.
        let size = file.size();
        entries.push(Entry { name, size, place: Place::Archive(index) });
        if size > MAX_FILE_BYTES {
            return Ok(entries);
        }
    }
    // A program that reads the ZIP from its start must find the same files as one that reads its index.
    archive.validate_header_consistency().map_err(damaged)?;
    if !is_readable {
        return Err(Cause::Unreadable.because(
            "the ZIP has a password, or another compression than deflate; unzip it and verify the folder",
        ));
    }
    Ok(entries)
}

pub(super) fn list_folder(root: &Path, names: Names) -> Result<Vec<Entry>, Problem> {
    let unreadable = |error: walkdir::Error| {
        let name = names.show(&error.path().unwrap_or(root).to_string_lossy());
        let why = error.io_error().map(std::io::Error::to_string).unwrap_or_default();
        Cause::Unreadable.because(format!("cannot read {name}: {why}"))
    };
    let mut entries = Vec::new();
    for (count, found) in
        walkdir::WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter().enumerate()
    {
        let found = found.map_err(unreadable)?;
        let name =
            found.path().strip_prefix(root).unwrap_or(found.path()).to_string_lossy().into_owned();
        if count >= MAX_ENTRIES {
            return Err(too_many());
        } else if found.file_type().is_file() {
            let size = found.metadata().map_err(unreadable)?.len();
            entries.push(Entry { name, size, place: Place::Disk(found.into_path()) });
        } else if !found.file_type().is_dir() {
            return Err(link(&names.show(&name)));
        }
    }
    Ok(entries)
}

fn too_many() -> Problem {
    Cause::TooLarge.because(format!("there are more entries than the limit of {MAX_ENTRIES}"))
}

fn link(name: &str) -> Problem {
    Cause::UnsafeName.because(format!("{name} is a link or a device, not a file"))
}

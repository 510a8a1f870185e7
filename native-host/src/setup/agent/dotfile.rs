//! Changes a file that is the person's, keeping its links, its mode and a copy of what it held.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::{fs, str};

use waybill_shared::refusal::{Code, Refusal};
use waybill_system::home;
use waybill_system::home::Draft;
use waybill_system::text_file::line_at;

const BOM: &str = "\u{feff}";

/// Returns the backup, if a file was there and has changed. A missing file reads as empty.
pub fn edit(
    path: &Path,
    change: impl Fn(&str) -> Result<String, String>,
) -> Result<Option<PathBuf>, Refusal> {
    let failed = |error| home::failed("change", path, &error);
    // A running agent rewrites its configuration at any moment.
    for _ in 0..5 {
        let old = read(path).map_err(failed)?;
        let bytes = old.as_deref().unwrap_or_default();
        let bom = if bytes.starts_with(BOM.as_bytes()) { BOM } else { "" };
        let new = format!("{bom}{}", parse(path, bytes, &change)?);
        if new.as_bytes() == bytes {
            return Ok(None);
        }
        if fs::metadata(path).is_ok_and(|found| found.permissions().readonly()) {
            return Err(Refusal::new(
                Code::StorageFailed,
                format!("{} is read-only", path.display()),
                "Make it writable, or change its `waybill` entry in whatever generates it.",
            ));
        }
        let backup = old.as_deref().map(|old| back_up(path, old)).transpose().map_err(failed)?;
        if read(path).map_err(failed)? == old {
            write(path, new.as_bytes()).map_err(failed)?;
            return Ok(backup);
        }
    }
    let message = format!("{} keeps changing", path.display());
    Err(Refusal::new(Code::StorageFailed, message, "Close the agent and run this again."))
}

/// Gives `parser` the text of the file's bytes, without a byte order mark.
pub fn parse<T>(
    path: &Path,
    bytes: &[u8],
    parser: impl Fn(&str) -> Result<T, String>,
) -> Result<T, Refusal> {
    let text = str::from_utf8(bytes)
        .map_err(|error| format!("line {} is not UTF-8", line_at(bytes, error.valid_up_to())));
    text.and_then(|text| parser(text.strip_prefix(BOM).unwrap_or(text))).map_err(|fault| {
        let message = format!("{} was left as it is: {fault}", path.display());
        Refusal::new(Code::InvalidInput, message, "Correct that and run this again.")
    })
}

pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = behind_links(path);
    target.parent().map_or(Ok(()), fs::create_dir_all)?;
    let draft = Draft::with_bytes(&target, bytes)?;
    if let Ok(old) = fs::metadata(&target) {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // A new file would part from its other names, or from its owner.
            if old.nlink() > 1 || fchown(&draft.file, Some(old.uid()), Some(old.gid())).is_err() {
                return fs::write(target, bytes);
            }
        }
        draft.file.as_file().set_permissions(old.permissions())?;
    }
    match draft.replace() {
        // A file mounted into a container can only be written in place.
        Err(error) if error.kind() == ErrorKind::ResourceBusy => fs::write(target, bytes),
        result => result,
    }
}

fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

/// Unlike `canonicalize`, this follows a link to a file that does not exist yet.
fn behind_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(40).last().unwrap_or_default()
}

/// Never overwrites an earlier backup. It is owner-only, as these files hold tokens, and lies
/// beside a link, not its target, which may be in a repository.
fn back_up(path: &Path, bytes: &[u8]) -> io::Result<PathBuf> {
    let mut number = 0;
    loop {
        number += 1;
        let backup = path.with_added_extension(format!("waybill-{number}.bak"));
        match read(&backup)? {
            Some(earlier) if earlier != bytes => {}
            Some(_) => return Ok(backup),
            None => return Draft::with_bytes(&backup, bytes)?.create().map(|()| backup),
        }
    }
}

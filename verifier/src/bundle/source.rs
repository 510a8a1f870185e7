//! The files of a bundle, in a ZIP or a folder. Nothing is extracted, and no name becomes a path.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Mutex;
use std::thread;

use sha2::Digest;
use waybill_shared::digest::Sha256;
use waybill_shared::verdict::{Cause, Problem};
use zip::ZipArchive;

use super::cursor::{Bytes, Cursor};
use super::layout::{DECLARATION, IN_WACZ, SEAL, TAG_MANIFEST};
use super::listing::{Entry, MAX_FILE_BYTES, Place, list_archive, list_folder, open_archive};
use super::problems::{MAX_IGNORED, Names, shown};
use crate::frozen::unicode::lowercase;

const MAX_TOTAL_BYTES: u64 = 16 << 30;
const MAX_THREADS: usize = 8;

#[derive(Default)]
pub(super) struct Source {
    archive: Option<ZipArchive<Cursor>>,
    /// By their names within the bag.
    files: BTreeMap<String, Entry>,
    names: Names,
    /// The files that are not under the bag's folder, as they may be shown.
    pub outside: Vec<String>,
    pub ignored: Vec<String>,
}

impl Source {
    pub fn open(path: &Path, names: Names) -> Result<Self, Problem> {
        let unreadable = |error: io::Error| {
            Cause::Unreadable
                .because(format!("cannot read {}: {error}", shown(&path.to_string_lossy())))
        };
        let kind = std::fs::metadata(path).map_err(unreadable)?.file_type();
        if kind.is_dir() {
            Self { names, ..Self::default() }.sorted(list_folder(path, names)?)
        } else if kind.is_file() {
            Self::zipped(Bytes::File(File::open(path).map_err(unreadable)?))
        } else {
            Err(Cause::NotABundle.because("a bundle is a ZIP file or a folder"))
        }
    }

    pub fn zipped(bytes: Bytes) -> Result<Self, Problem> {
        let mut archive = open_archive(Cursor::new(bytes))?;
        let entries = list_archive(&mut archive)?;
        Self { archive: Some(archive), ..Self::default() }.sorted(entries)
    }

    pub fn size(&self, name: &str) -> Option<u64> {
        self.files.get(name).map(|entry| entry.size)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// A file within the bag. A stray `bagit.txt` does not make a folder's files a bundle's.
    pub fn show(&self, name: &str) -> String {
        if self.files.contains_key(SEAL) { shown(name) } else { self.names.show(name) }
    }

    /// Streams a file into `consume`. None if the bag has no such file.
    pub fn read<T>(
        &mut self,
        name: &str,
        consume: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> Option<io::Result<T>> {
        Some(read(self.archive.as_mut(), self.files.get(name)?, consume))
    }

    /// Does `work` for each item, on all cores. It is given a way to stream any file.
    pub fn side_by_side<I: Send>(&self, items: Vec<I>, work: impl Fn(I, &mut Reader) + Sync) {
        let left = Mutex::new(items.into_iter());
        let work = || {
            let mut reader = Reader { archive: self.archive.clone(), files: &self.files };
            std::iter::from_fn(|| lock(&left).next()).for_each(|item| work(item, &mut reader));
        };
        thread::scope(|scope| {
            for _ in 1..thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS) {
                // Without another thread, this one does it all.
                let _ = thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
    }

    /// Checks names and sizes, sets aside what archivers add, and finds the bag.
    fn sorted(mut self, entries: Vec<Entry>) -> Result<Self, Problem> {
        let (mut kept, mut seen, mut total) = (Vec::new(), HashSet::new(), 0_u64);
        let (names, mut folders, mut litter) = (self.names, 0, Vec::new());
        for mut entry in entries {
            // Windows PowerShell writes backslashes, and some archivers start with "./".
            entry.name = entry.name.replace('\\', "/").trim_start_matches("./").to_owned();
            let name = &entry.name;
            if is_unsafe(name) {
                return Err(Cause::UnsafeName.because(format!(
                    "the name {} could lead outside the bundle's folder",
                    names.show(name)
                )));
            }
            total = total.saturating_add(entry.size);
            if entry.size > MAX_FILE_BYTES || total > MAX_TOTAL_BYTES {
                let message = format!(
                    "{} passes the size limit of 256 MiB a file and 16 GiB in all",
                    names.show(name)
                );
                return Err(Cause::TooLarge.because(message));
            }
            if name.is_empty() || name.ends_with('/') {
                folders += 1;
            } else if is_litter(name) {
                litter.push(names.show(name));
            } else if seen.insert(lowercase(name)) {
                kept.push(entry);
            } else {
                return Err(Cause::DuplicateName
                    .because(format!("the name {} is a duplicate", names.show(name))));
            }
        }
        self.note_ignored(folders, litter);

        let bag_of = |entry: &Entry| {
            let (folder, file) = entry.name.split_at(entry.name.rfind('/').map_or(0, |at| at + 1));
            [DECLARATION, TAG_MANIFEST].contains(&file).then(|| folder.to_owned())
        };
        let bag = kept.iter().filter_map(bag_of).min_by_key(String::len);
        let bag = bag.ok_or_else(|| {
            Cause::NotABundle.because(match kept.iter().any(|entry| entry.name.starts_with(IN_WACZ)) {
                true => format!("this is a web archive, which is not signed; unzip it, and check the bundle in its folder {IN_WACZ}"),
                false => "this is not a Waybill bundle: it has no bagit.txt".to_owned(),
            })
        })?;
        for entry in kept {
            match entry.name.strip_prefix(&bag) {
                Some(name) => drop(self.files.insert(name.to_owned(), entry)),
                None => self.outside.push(names.show(&entry.name)),
            }
        }
        Ok(self)
    }

    fn note_ignored(&mut self, folders: usize, mut litter: Vec<String>) {
        if litter.len() > MAX_IGNORED {
            // One of each kind tells more than the first dozen of one.
            litter.sort_by_key(|name| name.contains("__MACOSX"));
            let more = litter.split_off(MAX_IGNORED).len();
            litter.push(format!("{more} more such files"));
        }
        self.ignored = litter;
        self.ignored.extend((folders > 0).then(|| format!("folder entries ({folders})")));
    }
}

/// One thread's own place in a source.
pub(super) struct Reader<'a> {
    archive: Option<ZipArchive<Cursor>>,
    files: &'a BTreeMap<String, Entry>,
}

impl Reader<'_> {
    /// None if the file is missing or damaged.
    pub fn read<T>(
        &mut self,
        name: &str,
        consume: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> Option<T> {
        read(self.archive.as_mut(), self.files.get(name)?, consume).ok()
    }
}

fn read<T>(
    archive: Option<&mut ZipArchive<Cursor>>,
    entry: &Entry,
    consume: impl FnOnce(&mut dyn Read) -> io::Result<T>,
) -> io::Result<T> {
    let file: Box<dyn Read> = match (&entry.place, archive) {
        (Place::Archive(index), Some(archive)) => Box::new(archive.by_index(*index)?),
        (Place::Disk(path), _) => Box::new(File::open(path)?),
        (Place::Archive(_), None) => return Err(io::ErrorKind::NotFound.into()),
    };
    // An entry can inflate to far more than its header says.
    let mut bounded = file.take(entry.size + 1);
    let value = consume(&mut bounded)?;
    if bounded.limit() == 0 { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(value) }
}

/// The digest and length of a stream.
pub fn hash(mut reader: impl Read) -> io::Result<(Sha256, u64)> {
    let (mut hasher, mut length, mut buffer) = (sha2::Sha256::new(), 0, vec![0; 1 << 16]);
    loop {
        match reader.read(&mut buffer)? {
            0 => return Ok((Sha256(hasher.finalize().into()), length)),
            count => {
                hasher.update(&buffer[..count]);
                length += count as u64;
            }
        }
    }
}

/// Some archivers write an entry for the root itself, with no name or as "/".
fn is_unsafe(name: &str) -> bool {
    let path = name.strip_suffix('/').unwrap_or(name);
    let has_drive = matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    has_drive
        || path.contains(char::is_control)
        || (!path.is_empty() && path.split('/').any(|part| matches!(part, "" | "." | "..")))
}

fn is_litter(name: &str) -> bool {
    let file = name.rsplit('/').next().unwrap_or(name);
    name.split('/').any(|part| part == "__MACOSX")
        || file.starts_with("._")
        || [".DS_Store", "Thumbs.db", "desktop.ini"].contains(&file)
}

pub fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

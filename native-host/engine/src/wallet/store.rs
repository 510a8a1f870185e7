//! The wallet's files: one for each key, credential and secret, and a record of the credentials' use.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::str::FromStr;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use waybill_shared::net::Origin;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wallet::Marks;
use waybill_system::home;
use waybill_system::home::Draft;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct KeyFile {
    pub jwk: Value,
}

#[derive(Serialize, Deserialize)]
pub struct CredentialFile {
    pub credential: String,
    pub marks: Marks,
    /// The rest of its batch.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub copies: Vec<String>,
    #[serde(flatten)]
    pub provenance: Provenance,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Provenance {
    /// The keys or certificates that its signature was checked with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub issuer: Option<String>,
    /// Where it was received from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Origin>,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

/// `None` if there is no such file.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, Refusal> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        bytes => bytes.map_err(|error| home::failed("read", path, &error))?,
    };
    // The parser's own message may quote the file, which holds secrets.
    let file: Versioned<Value> = serde_json::from_slice(&bytes).map_err(|_| damaged(path))?;
    if file.version > VERSION {
        let message = format!("{} was written by a newer Waybill", path.display());
        return Err(Refusal::new(Code::StorageFailed, message, "Update Waybill."));
    }
    T::deserialize(file.content).map(Some).map_err(|_| damaged(path))
}

/// `path` is in a folder of the wallet, which is in the home folder. All three are closed.
pub fn write(path: &Path, content: impl Serialize) -> Result<(), Refusal> {
    let write = || -> io::Result<()> {
        make_room(path)?;
        let bytes = serde_json::to_vec(&Versioned { version: VERSION, content })?;
        Draft::with_bytes(path, &bytes)?.replace()
    };
    write().map_err(|error| home::failed("write", path, &error))
}

/// `missing` is the refusal if there is no such file.
pub fn remove(path: &Path, missing: impl FnOnce() -> Refusal) -> Result<(), Refusal> {
    fs::remove_file(path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => missing(),
        _ => home::failed("remove", path, &error),
    })
}

/// What the files in `folder` are named for, in order.
pub fn names<T: FromStr + Ord>(folder: &Path) -> Result<Vec<T>, Refusal> {
    let files = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        files => files.map_err(|error| home::failed("read", folder, &error))?,
    };
    let name =
        |file: fs::DirEntry| file.file_name().to_str()?.strip_suffix(".json")?.parse::<T>().ok();
    let mut names: Vec<T> = files.flatten().filter_map(name).collect();
    names.sort();
    Ok(names)
}

/// Keeps other writers of `path` waiting until it is dropped.
pub fn lock(path: &Path) -> Result<File, Refusal> {
    let lock = make_room(path).and_then(|()| File::create(path.with_extension("lock")));
    lock.and_then(|lock| lock.lock().map(|()| lock))
        .map_err(|error| home::failed("lock", path, &error))
}

fn make_room(path: &Path) -> io::Result<()> {
    path.ancestors().skip(1).take(3).try_for_each(home::private_folder)
}

pub fn damaged(path: &Path) -> Refusal {
    let hint = "Restore it from a backup, or remove the credential and import it again.";
    Refusal::new(Code::StorageFailed, format!("{} is damaged", path.display()), hint)
}

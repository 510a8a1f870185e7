//! One file of known size and hash. It grows under another name, so that a broken download resumes.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

use sha2::Digest;
use waybill_shared::digest::Sha256;
use waybill_shared::net::redact;
use waybill_shared::refusal::Refusal;
use waybill_system::{home, web};

use crate::unavailable;

/// Attempts in a row that may bring nothing.
const TRIES: u32 = 3;
/// A mirror may fetch a file for itself before it sends the first byte.
const SILENCE: Duration = Duration::from_secs(300);

/// How far a fetch has come.
pub enum Progress<'a> {
    Note(String),
    Bytes { name: &'a str, done: u64, total: u64 },
}

pub(super) type Watcher<'a> = &'a mut dyn FnMut(Progress);

pub struct Wanted<'a> {
    pub name: &'a str,
    pub url: &'a str,
    pub size: u64,
    pub sha256: &'a str,
}

enum Stop {
    /// Another attempt may get further.
    Broken(String),
    Refused(String),
    Disk(io::Error),
}

pub fn download(wanted: &Wanted, path: &Path, watcher: Watcher) -> Result<(), Refusal> {
    if has_hash(path, wanted.sha256) {
        return Ok(());
    }
    let part = path.with_added_extension("part");
    let disk = |error| home::failed("write", &part, &error);
    let was_begun = length(&part) > 0;
    complete(wanted, &part, watcher)?;
    if has_hash(&part, wanted.sha256) {
        return fs::rename(&part, path).map_err(disk);
    }
    fs::remove_file(&part).map_err(disk)?;
    if was_begun {
        // The fault may have been in the part from before.
        return download(wanted, path, watcher);
    }
    let message = format!("{} does not have the SHA-256 {}", redact(wanted.url), wanted.sha256);
    Err(unavailable(message, "It was discarded. Check the mirror or proxy, and try again."))
}

pub fn has_hash(path: &Path, sha256: &str) -> bool {
    let hash = || -> io::Result<_> {
        let (mut hasher, mut file) = (sha2::Sha256::new(), File::open(path)?);
        let mut buffer = vec![0; 1 << 20];
        while let read @ 1.. = file.read(&mut buffer)? {
            hasher.update(&buffer[..read]);
        }
        Ok(Sha256(hasher.finalize().into()))
    };
    hash().is_ok_and(|hash| hash.to_string() == sha256)
}

fn complete(wanted: &Wanted, part: &Path, watcher: Watcher) -> Result<(), Refusal> {
    let (mut farthest, mut failures) = (length(part), 0);
    loop {
        let why = match extend(wanted, part, watcher) {
            Ok(()) => return Ok(()),
            Err(Stop::Disk(error)) => return Err(home::failed("write", part, &error)),
            Err(Stop::Refused(why)) => why,
            Err(Stop::Broken(why)) => {
                failures = if length(part) > farthest { 0 } else { failures + 1 };
                farthest = farthest.max(length(part));
                if failures < TRIES {
                    std::thread::sleep(Duration::from_secs(failures.into()));
                    continue;
                }
                why
            }
        };
        let hint = "Check the network, HTTPS_PROXY and HF_ENDPOINT. `waybill models fetch` goes \
            on from where it stopped.";
        return Err(unavailable(format!("cannot fetch {}: {why}", redact(wanted.url)), hint));
    }
}

fn extend(wanted: &Wanted, part: &Path, watcher: Watcher) -> Result<(), Stop> {
    let mut done = length(part);
    if done >= wanted.size {
        return Ok(());
    }
    let broken = |error: &dyn std::fmt::Display| Stop::Broken(error.to_string());
    let mut request =
        web::client().timeout_per_read(Some(SILENCE)).build().new_agent().get(wanted.url);
    if done > 0 {
        request = request.header("Range", format!("bytes={done}-"));
    }
    let response = request.call().map_err(|error| broken(&error))?;
    let answered = format!("the server answered {}", response.status());
    match response.status().as_u16() {
        206 => {}
        // The server sends it all, whatever was asked.
        200 => done = 0,
        429 | 500.. => return Err(Stop::Broken(answered)),
        _ => return Err(Stop::Refused(answered)),
    }
    let open = || {
        part.parent().map_or(Ok(()), fs::create_dir_all)?;
        File::options().create(true).write(true).append(done > 0).truncate(done == 0).open(part)
    };
    let mut file = open().map_err(Stop::Disk)?;
    let mut body = response.into_body().into_reader().take(wanted.size - done);
    let mut buffer = vec![0; 1 << 18];
    while let read @ 1.. = body.read(&mut buffer).map_err(|error| broken(&error))? {
        file.write_all(&buffer[..read]).map_err(Stop::Disk)?;
        done += read as u64;
        watcher(Progress::Bytes { name: wanted.name, done, total: wanted.size });
    }
    if done < wanted.size {
        return Err(broken(&format!("it ended after {done} of {} bytes", wanted.size)));
    }
    file.sync_all().map_err(Stop::Disk)
}

fn length(path: &Path) -> u64 {
    path.metadata().map_or(0, |file| file.len())
}

pub(super) fn endpoint(variable: &str, usual: &str) -> String {
    let chosen = std::env::var(variable).ok().filter(|url| !url.is_empty());
    chosen.as_deref().unwrap_or(usual).trim_end_matches('/').to_owned()
}

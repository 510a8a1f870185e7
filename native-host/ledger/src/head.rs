//! The signed head of the audit log, in a file beside the database.
//!
//! It is written after each commit, so a crash can leave it behind the log, but never ahead.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use waybill_shared::refusal::Refusal;
use waybill_system::home::{self, Home};
use waybill_system::keys::SigningKey;
use waybill_system::sync;
use waybill_verifier::signature::{self, Namespace, Signer};

use super::log::Link;
use super::{Ledger, Tx};

/// Every head is padded to this, so that one write in place replaces the last.
const SIZE: usize = 1024;

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Head {
    /// The rows up to here have been pruned.
    pub start: Link,
    pub end: Link,
    /// What was found wrong when the head was to move on. Later rows must not cover it up.
    pub damage: Option<String>,
    /// The key that signed an earlier head is gone, and the person has not yet accepted that.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_key_lost: bool,
}

/// Why the audit log fails its check.
#[derive(Debug, thiserror::Error)]
pub enum LogFault {
    #[error("the log was changed outside Waybill: {0}")]
    Changed(String),
    #[error(
        "the log's rows chain up, but its key, log_key, was lost. Another signs it now, which cannot vouch for the rows before"
    )]
    KeyLost,
}

impl LogFault {
    pub fn hint(&self) -> &'static str {
        match self {
            Self::Changed(_) => "Look into it, then run `waybill prune --accept-damage`.",
            Self::KeyLost => {
                "Your runs and seals are not affected. `waybill recover` accepts the loss."
            }
        }
    }
}

impl Ledger {
    /// How many rows the audit log has, or what is wrong with it.
    pub fn check_log(&self) -> Result<Result<i64, LogFault>, Refusal> {
        self.view(|tx| {
            let head = sync::lock(&self.0.head).update(tx, |_| {})?;
            let end = tx.follow_chain(&head.start)?;
            let rows = end
                .and_then(|end| head.damage.map_or(Ok(end.seq - head.start.seq), Err))
                .map_err(LogFault::Changed);
            Ok(rows
                .and_then(|rows| if head.is_key_lost { Err(LogFault::KeyLost) } else { Ok(rows) }))
        })
    }

    /// Deletes the log's rows up to `time`, and returns how many. The chain then starts after them.
    pub fn prune_log(&self, time: &str) -> Result<usize, Refusal> {
        let Some(start) = self.read(|tx| Ok(tx.last_link_before(time)?))? else { return Ok(0) };
        let through = start.seq;
        self.update_head(|head| {
            if head.start.seq < start.seq {
                head.start = start;
            }
        })?;
        self.write(|tx| Ok(tx.cut_log(through)?))
    }

    /// Gives up on a damaged log. Its rows stay, and only later ones are checked.
    pub fn restart_log(&self) -> Result<(), Refusal> {
        self.update_head(|head| {
            (head.start, head.damage, head.is_key_lost) = (head.end.clone(), None, false)
        })
    }

    pub fn accept_new_log_key(&self) -> Result<(), Refusal> {
        self.update_head(|head| head.is_key_lost = false)
    }

    pub(super) fn update_head(&self, change: impl FnOnce(&mut Head)) -> Result<(), Refusal> {
        self.view(|tx| sync::lock(&self.0.head).update(tx, change).map(drop))
    }
}

/// How far the log had come, whoever signed its head.
pub(super) fn logged_rows(home: &Home) -> i64 {
    let text = std::fs::read_to_string(home.log_head()).unwrap_or_default();
    serde_json::from_str(text.lines().next().unwrap_or_default())
        .map_or(0, |head: Head| head.end.seq)
}

pub(super) struct HeadFile {
    path: PathBuf,
    key: SigningKey,
    /// The last one read or written here, whose signature needs no second check.
    known: Option<(Vec<u8>, Head)>,
}

impl HeadFile {
    pub fn open(home: &Home) -> Result<Self, Refusal> {
        // It has a key of its own, since the signing key may be rotated or supplied.
        let (path, key) = (home.log_head(), home.path().join("log_key"));
        let failed = |error| home::failed("write", &path, &error);
        let (mut file, bytes) = lock(&path).map_err(failed)?;
        let orphan = signed(&bytes).filter(|_| !key.exists());
        let mut own = Self { path: path.clone(), key: SigningKey::kept_at(&key)?, known: None };
        if let Some((head, _)) = orphan {
            own.write(&mut file, &Head { is_key_lost: head.end.seq > 0, ..head }, true)?;
        }
        Ok(own)
    }

    /// Brings the head up to the log's last row, lets `change` alter it, and returns it.
    ///
    /// `tx` must not have read yet: its view has to be at least as new as the head.
    pub fn update(&mut self, tx: &Tx, change: impl FnOnce(&mut Head)) -> Result<Head, Refusal> {
        let path = self.path.clone();
        let failed = |error| home::failed("write", &path, &error);
        let (mut file, bytes) = lock(&path).map_err(failed)?;
        let (stored, last) = (self.parse(&bytes), tx.last_link()?);
        let damage = match &stored {
            None if last.seq == 0 => None,
            None => Some("its signed head was missing or altered".to_owned()),
            Some(head) if tx.holds(&head.end)? => head.damage.clone(),
            Some(head) => head.damage.clone().or_else(|| {
                Some(format!(
                    "row {} has been removed, or it or an earlier one changed",
                    head.end.seq
                ))
            }),
        };
        let start = stored.as_ref().map(|head| head.start.clone()).unwrap_or_default();
        let mut head = Head {
            start: start.clone(),
            end: last,
            damage,
            is_key_lost: stored.as_ref().is_some_and(|head| head.is_key_lost),
        };
        change(&mut head);
        if stored.as_ref() != Some(&head) {
            // Only a head that merely lags is harmless after a power cut.
            self.write(&mut file, &head, stored.is_none() || head.start != start)?;
        }
        Ok(head)
    }

    fn write(&mut self, file: &mut File, head: &Head, syncs: bool) -> Result<(), Refusal> {
        let json = serde_json::to_string(head).unwrap_or_default();
        let signed = format!("{json}\n{}", self.key.sign(Namespace::Log, json.as_bytes())?);
        let bytes = format!("{signed:SIZE$}").into_bytes();
        let mut write = || {
            file.rewind()?;
            file.write_all(&bytes)?;
            file.set_len(bytes.len() as u64)?;
            if syncs { file.sync_all() } else { Ok(()) }
        };
        write().map_err(|error| home::failed("write", &self.path, &error))?;
        self.known = Some((bytes, head.clone()));
        Ok(())
    }

    fn parse(&self, bytes: &[u8]) -> Option<Head> {
        if let Some((_, head)) = self.known.as_ref().filter(|(known, _)| known == bytes) {
            return Some(head.clone());
        }
        signed(bytes).filter(|(_, signer)| *signer == self.key.signer()).map(|(head, _)| head)
    }
}

/// The file, which is locked until it is dropped, and what it holds.
pub(super) fn lock(path: &Path) -> io::Result<(File, Vec<u8>)> {
    if !path.exists() {
        home::private_file(path)?;
    }
    let (file, mut bytes) = (File::options().read(true).write(true).open(path)?, Vec::new());
    file.lock()?;
    (&file).take(2 * SIZE as u64).read_to_end(&mut bytes)?;
    Ok((file, bytes))
}

fn signed(bytes: &[u8]) -> Option<(Head, Signer)> {
    let (json, signature) = str::from_utf8(bytes).ok()?.split_once('\n')?;
    let signer =
        signature::check(Namespace::Log, json.as_bytes(), signature.trim().as_bytes()).ok()?;
    Some((serde_json::from_str(json).ok()?, signer))
}

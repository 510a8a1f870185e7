//! The signed head of the audit log, in a file beside the database.
//!
//! It is written after each commit, so a crash can leave it behind the log, but never ahead.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use waybill_shared::refusal::Refusal;
use waybill_system::home;
use waybill_system::home::Home;
use waybill_system::keys::SigningKey;
use waybill_verifier::signature::Namespace;

use super::Tx;
use super::log::Link;

/// Every head is padded to this, so that one write in place replaces the last.
const SIZE: usize = 1024;

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Head {
    /// The rows up to here have been pruned.
    pub start: Link,
    pub end: Link,
    /// What was found wrong when the head was to move on. Later rows must not cover it up.
    pub damage: Option<String>,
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
        let key = SigningKey::kept_at(&home.path().join("log_key"))?;
        Ok(Self { path: home.path().join("log.head"), key, known: None })
    }

    /// Brings the head up to the log's last row, lets `change` alter it, and returns it.
    ///
    /// `tx` must not have read yet: its view has to be at least as new as the head.
    pub fn update(&mut self, tx: &Tx, change: impl FnOnce(&mut Head)) -> Result<Head, Refusal> {
        let path = self.path.clone();
        let failed = |error| home::failed("write", &path, &error);
        let (mut file, bytes) = self.lock().map_err(failed)?;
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
        let mut head = Head { start: start.clone(), end: last, damage };
        change(&mut head);
        if stored.as_ref() != Some(&head) {
            let json = serde_json::to_string(&head).unwrap_or_default();
            let signed = format!("{json}\n{}", self.key.sign(Namespace::Log, json.as_bytes())?);
            let bytes = format!("{signed:SIZE$}").into_bytes();
            file.rewind().and_then(|()| file.write_all(&bytes)).map_err(failed)?;
            file.set_len(bytes.len() as u64).map_err(failed)?;
            // Only a head that merely lags is harmless after a power cut.
            if stored.is_none() || head.start != start {
                file.sync_all().map_err(failed)?;
            }
            self.known = Some((bytes, head.clone()));
        }
        Ok(head)
    }

    fn lock(&self) -> io::Result<(File, Vec<u8>)> {
        if !self.path.exists() {
            home::private_file(&self.path)?;
        }
        let (file, mut bytes) =
            (File::options().read(true).write(true).open(&self.path)?, Vec::new());
        file.lock()?;
        (&file).take(2 * SIZE as u64).read_to_end(&mut bytes)?;
        Ok((file, bytes))
    }

    fn parse(&self, bytes: &[u8]) -> Option<Head> {
        if let Some((_, head)) = self.known.as_ref().filter(|(known, _)| known == bytes) {
            return Some(head.clone());
        }
        let (json, signature) = str::from_utf8(bytes).ok()?.split_once('\n')?;
        let signer = waybill_verifier::signature::check(
            Namespace::Log,
            json.as_bytes(),
            signature.trim().as_bytes(),
        )
        .ok()?;
        serde_json::from_str(json).ok().filter(|_| signer == self.key.signer())
    }
}

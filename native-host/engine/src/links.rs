//! Signed links. Over HTTP they stand in for paths: whoever holds one gets one file, for a while.

use std::sync::Mutex;

use hmac::{Hmac, KeyInit, Mac};
use waybill_shared::digest::Sha256;
use waybill_shared::id::{CaptureId, RunId};
use waybill_shared::net::Origin;
use waybill_system::sync::lock;
use waybill_system::{clock, random};

pub const PREFIX: &str = "/v1/artifacts/";
const BUNDLE: &str = "bundle.zip";

/// What a link gives, of its run.
#[derive(Debug, PartialEq, Eq)]
pub enum Linked {
    Bundle,
    Artifact(CaptureId, String),
}

/// It lives only in memory, so no link outlasts the server.
#[derive(Clone)]
pub struct Key(Hmac<sha2::Sha256>);

/// Makes links for one session.
pub struct Links {
    pub key: Key,
    /// Where that session's latest call reached the server.
    pub origin: Mutex<Origin>,
    pub seconds: u32,
}

impl Links {
    pub fn to(&self, run: &RunId, linked: &Linked) -> String {
        let expires = clock::seconds() + i64::from(self.seconds);
        format!("{}{}", lock(&self.origin), self.key.sign(run, linked, expires))
    }
}

impl Key {
    pub fn random() -> Self {
        Self(Hmac::new(&random::bytes::<64>().into()))
    }

    /// What a path and query give at time `now`, if they are exactly as this key signed them.
    pub fn open(&self, target: &str, now: i64) -> Option<(RunId, Linked)> {
        let (signed, written) = target.rsplit_once("&signature=")?;
        let signature = written.parse::<Sha256>().ok().filter(|it| it.to_string() == written)?;
        self.0.clone().chain_update(signed).verify_slice(&signature.0).ok()?;
        let (path, expires) = signed.strip_prefix(PREFIX)?.rsplit_once("?expires=")?;
        let (run, rest) = path.split_once('/')?;
        let linked = match rest.split_once('/') {
            Some((capture, name)) => Linked::Artifact(capture.parse().ok()?, name.to_owned()),
            None => Linked::Bundle,
        };
        (now < expires.parse().ok()?).then_some((run.parse().ok()?, linked))
    }

    fn sign(&self, run: &RunId, linked: &Linked, expires: i64) -> String {
        let signed = match linked {
            Linked::Bundle => format!("{PREFIX}{run}/{BUNDLE}?expires={expires}"),
            Linked::Artifact(id, name) => format!("{PREFIX}{run}/{id}/{name}?expires={expires}"),
        };
        let signature = self.0.clone().chain_update(&signed).finalize().into_bytes();
        format!("{signed}&signature={}", Sha256(signature.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_holds_until_it_expires_and_only_as_it_was_signed() {
        let (key, run) = (Key::random(), "run_a".parse().unwrap());
        let linked = Linked::Artifact("cap_b".parse().unwrap(), "page.html".to_owned());
        let link = key.sign(&run, &linked, 1000);
        assert_eq!(key.open(&link, 999), Some((run, linked)));
        assert_eq!(key.open(&link, 1000), None);
        assert_eq!(Key::random().open(&link, 999), None);
        for at in 0..link.len() {
            for bit in [1, 32] {
                let mut altered = link.clone().into_bytes();
                altered[at] ^= bit;
                assert_eq!(key.open(&String::from_utf8(altered).unwrap(), 999), None);
            }
        }
    }
}

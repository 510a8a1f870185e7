//! Token Status Lists: whether an issuer has taken a credential back.

use std::io::{self, Read};

use base64::prelude::*;
use flate2::read::ZlibDecoder;
use serde::Deserialize;
use serde_json::Value;

use super::{Issuers, Jwt};
use crate::wallet::Status;

/// In bytes, unpacked: room for 500 million credentials.
const MAX_LIST: u64 = 64 << 20;

/// Where a credential's status is.
#[derive(Clone, Debug, Deserialize)]
pub struct StatusEntry {
    pub uri: String,
    idx: u64,
}

impl StatusEntry {
    pub const MEDIA_TYPE: &str = "application/statuslist+jwt";

    /// None if the credential has no status, and an error if it has one of another kind.
    pub(super) fn of(payload: &Value) -> Option<Result<Self, String>> {
        let entry = Self::deserialize(&payload.get("status")?["status_list"]);
        Some(entry.map_err(|_| "its status is not in a Token Status List".to_owned()))
    }

    /// What `token`, which came from its `uri`, says. The error is why that cannot be told.
    pub fn read(&self, token: &str, issuers: &Issuers, now: i64) -> Result<Status, String> {
        let token = Jwt::parse(token.trim(), "status list's").map_err(|problem| problem.message)?;
        issuers.check(&token, "the status list", now).map_err(|problem| problem.message)?;
        let (payload, list) = (&token.payload, &token.payload["status_list"]);
        if token.header["typ"] != "statuslist+jwt" || payload["sub"] != self.uri.as_str() {
            return Err("the status list is not the one that the credential names".to_owned());
        }
        if payload["exp"].as_f64().is_some_and(|end| end <= now as f64) {
            return Err("the status list has expired".to_owned());
        }
        let value = || {
            let bits = list["bits"].as_u64().filter(|bits| [1, 2, 4, 8].contains(bits))?;
            let packed =
                BASE64_URL_SAFE_NO_PAD.decode(list["lst"].as_str()?.trim_end_matches('=')).ok()?;
            let (position, mut byte) =
                (self.idx.checked_mul(bits).filter(|position| position / 8 < MAX_LIST)?, [0]);
            let mut bytes = ZlibDecoder::new(&packed[..]);
            io::copy(&mut bytes.by_ref().take(position / 8), &mut io::sink()).ok()?;
            bytes.read_exact(&mut byte).ok()?;
            Some(u64::from(byte[0]) >> (position % 8) & ((1 << bits) - 1))
        };
        match value().ok_or("the status list is damaged, or has no entry for the credential")? {
            0 => Ok(Status::Valid),
            1 => Ok(Status::Revoked),
            2 => Ok(Status::Suspended),
            other => Err(format!("its status is {other}, which only its issuer can explain")),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::credential::SecretKey;

    /// The lists are the two examples of the specification.
    #[test]
    fn entries_of_one_bit_and_of_two_are_read() {
        let (key, other) = (SecretKey::generate(|| [1; 32]), SecretKey::generate(|| [2; 32]));
        let issuers = key.public().to_jwk().to_string().parse().unwrap();
        let read = |bits: u8, list: &str, idx, uri: &str, signer, now| {
            let payload =
                json!({ "sub": "a", "exp": 10, "status_list": { "bits": bits, "lst": list } });
            let token = Jwt::sign(json!({ "typ": "statuslist+jwt" }), &payload, signer);
            StatusEntry { uri: uri.to_owned(), idx }.read(&token, &issuers, now).ok()
        };
        let one = |idx| read(1, "eNrbuRgAAhcBXQ", idx, "a", &key, 0);
        let revoked: Vec<_> = (0..16).filter(|idx| one(*idx) == Some(Status::Revoked)).collect();
        assert_eq!(revoked, [0, 3, 4, 5, 7, 8, 9, 13, 15]);
        assert_eq!([one(1), one(16), one(u64::MAX)], [Some(Status::Valid), None, None]);
        let two = [0, 1, 2, 3].map(|idx| read(2, "eNo76fITAAPfAgc", idx, "a", &key, 0));
        assert_eq!(
            two,
            [Some(Status::Revoked), Some(Status::Suspended), Some(Status::Valid), None]
        );
        for (uri, signer, now) in [("b", &key, 0), ("a", &other, 0), ("a", &key, 10)] {
            assert_eq!(read(1, "eNrbuRgAAhcBXQ", 1, uri, signer, now), None);
        }
    }
}

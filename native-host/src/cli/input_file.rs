//! Files to read that are named on the command line.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::str::FromStr;

use waybill_shared::credential::Issuers;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::x509;
use waybill_system::text_file;
use waybill_system::text_file::text_of;

/// What a file should hold, in the words of the error for one that does not.
pub struct Wanted {
    pub name: &'static str,
    pub hint: &'static str,
}

const ISSUER_KEY: Wanted = Wanted {
    name: "issuer's public key",
    hint: "Give a certificate, or a JWK or JWK Set like the KEY.pub that `waybill issuer keygen` writes.",
};

pub fn issuers(path: &Path) -> Result<Issuers, Refusal> {
    let bytes = ISSUER_KEY.bytes(path)?;
    let text = if bytes.starts_with(x509::DER_START) { x509::pem(&bytes) } else { text_of(&bytes) };
    text.parse().map_err(|error| ISSUER_KEY.unusable(path, error))
}

/// `-` is standard input. It stops one byte past `limit`, by which the caller tells that there is more.
pub fn file_or_stdin(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match path.to_str() {
        Some("-") => io::stdin().take(limit + 1).read_to_end(&mut bytes)?,
        _ => File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?,
    };
    Ok(bytes)
}

impl Wanted {
    pub fn bytes(&self, path: &Path) -> Result<Vec<u8>, Refusal> {
        text_file::read(path).map_err(|error| self.unusable(path, error))
    }

    pub fn read(&self, path: &Path) -> Result<String, Refusal> {
        let text = text_of(&self.bytes(path)?);
        // A name mangled in decoding would otherwise be signed as it stands.
        if text.contains(char::REPLACEMENT_CHARACTER) {
            return Err(self.unusable(path, "it is not UTF-8 text"));
        }
        Ok(text)
    }

    pub fn parse<T: FromStr<Err: Display>>(&self, path: &Path) -> Result<T, Refusal> {
        self.read(path)?.parse().map_err(|error| self.unusable(path, error))
    }

    pub fn unusable(&self, path: &Path, why: impl Display) -> Refusal {
        let message = format!("cannot use {} as the {}: {why}", path.display(), self.name);
        Refusal::new(Code::InvalidInput, message, self.hint)
    }
}

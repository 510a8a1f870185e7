//! The file of a page's certificates.

use base64::prelude::*;
use waybill_shared::digest::Sha256;

pub const FILE: &str = "tls.pem";
pub const BEGIN: &str = "-----BEGIN CERTIFICATE-----";
pub const END: &str = "-----END CERTIFICATE-----";

/// The hash of the first certificate in a PEM file.
pub(crate) fn fingerprint(pem: &[u8]) -> Option<Sha256> {
    let (body, _) = std::str::from_utf8(pem).ok()?.strip_prefix(BEGIN)?.split_once(END)?;
    BASE64_STANDARD.decode(body.replace('\n', "")).ok().map(Sha256::of)
}

//! RFC 3161: the query, and reading and checking the reply.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use rustls_pki_types::CertificateDer;
use waybill_shared::digest::Sha256;
use webpki::{EndEntityCert, KeyUsage};

use waybill_shared::x509::algorithms::{ALL, Hash};
use waybill_shared::x509::der::{
    BOOLEAN, INTEGER, NULL, OCTETS, OID, SEQUENCE, SET, TAGGED, TIME, Value, short,
};
use waybill_shared::x509::{MAX_CERTIFICATES, Roots, extension};

const SHA256: &[u8] = b"\x60\x86\x48\x01\x65\x03\x04\x02\x01";
const SHA384: &[u8] = b"\x60\x86\x48\x01\x65\x03\x04\x02\x02";
const SHA512: &[u8] = b"\x60\x86\x48\x01\x65\x03\x04\x02\x03";
const SIGNED_DATA: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x07\x02";
const CONTENT_TYPE: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x09\x03";
const MESSAGE_DIGEST: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x09\x04";
const TST_INFO: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x09\x10\x01\x04";
const EXTENDED_KEY_USAGE: &[u8] = b"\x55\x1d\x25";
const TIME_STAMPING: &[u8] = b"\x2b\x06\x01\x05\x05\x07\x03\x08";

/// A `TimeStampReq` that asks for the authority's certificate too.
pub fn query(digest: Sha256, nonce: &[u8; 16]) -> Vec<u8> {
    let algorithm = short(SEQUENCE, &[&short(OID, &[SHA256]), &short(NULL, &[])]);
    let imprint = short(SEQUENCE, &[&algorithm, &short(OCTETS, &[&digest.0])]);
    let (version, wants_certificate) = (short(INTEGER, &[&[1]]), short(BOOLEAN, &[&[0xff]]));
    short(SEQUENCE, &[&version, &imprint, &short(INTEGER, &[nonce]), &wants_certificate])
}

/// A granted `TimeStampResp`, not yet checked.
pub struct Token<'a> {
    pub time: Timestamp,
    /// The `TSTInfo`, which is what the authority signed.
    info: Value<'a>,
    signed_data: Value<'a>,
}

impl<'a> Token<'a> {
    pub fn parse(reply: &'a [u8]) -> Result<Self, &'static str> {
        const MALFORMED: &str = "is not an RFC 3161 timestamp";
        let response = Value::first(reply).filter(|value| value.whole == reply).ok_or(MALFORMED)?;
        let status = response.at(0, SEQUENCE).and_then(|status| status.at(0, INTEGER));
        if !matches!(status.ok_or(MALFORMED)?.content, [0 | 1]) {
            return Err("is a refusal");
        }
        let read = || {
            let token =
                response.at(1, SEQUENCE).filter(|token| token.oid() == Some(SIGNED_DATA))?;
            let signed_data = token.at(1, TAGGED)?.at(0, SEQUENCE)?;
            let content = signed_data.at(2, SEQUENCE).filter(|it| it.oid() == Some(TST_INFO))?;
            let octets = content.at(1, TAGGED)?.at(0, OCTETS)?.content;
            let info = Value::first(octets).filter(|info| info.whole == octets)?;
            let seconds = info.at(4, TIME)?.content.strip_suffix(b"Z")?.get(..14)?;
            let time = Offset::UTC.to_timestamp(DateTime::strptime("%Y%m%d%H%M%S", seconds).ok()?);
            Some(Self { time: time.ok()?, info, signed_data })
        };
        read().ok_or(MALFORMED)
    }

    pub fn is_for(&self, message: &[u8]) -> bool {
        let imprint = || {
            let imprint = self.info.at(2, SEQUENCE)?;
            Some((imprint.at(0, SEQUENCE)?.oid()?, imprint.at(1, OCTETS)?.content))
        };
        imprint() == Some((SHA256, &Sha256::of(message).0))
    }

    pub fn has_nonce(&self, nonce: &[u8]) -> bool {
        self.info.children().skip(5).any(|field| field.tag == INTEGER && field.content == nonce)
    }

    /// Checks the signature, and that its certificate was then a timestamping one under `roots`.
    pub fn check(&self, roots: &Roots) -> Result<(), String> {
        let (hash, signed, signature) = self
            .signature()
            .ok_or("is damaged, or is signed with a hash other than SHA-256, SHA-384 or SHA-512")?;
        let listed = self.signed_data.find(TAGGED).into_iter().flat_map(Value::children);
        let listed: Vec<_> = listed.take(MAX_CERTIFICATES).collect();
        let chain: Vec<CertificateDer> = listed.iter().map(|value| value.whole.into()).collect();
        let has_signed = |certificate: &EndEntityCert| {
            let mut algorithms = ALL.iter().filter(|algorithm| algorithm.hash == Some(hash));
            algorithms.any(|it| certificate.verify_signature(it, &signed, signature).is_ok())
        };
        let mut candidates = listed
            .iter()
            .zip(&chain)
            .filter(|(value, _)| extension(**value, EXTENDED_KEY_USAGE).is_some());
        let signer = candidates
            .find_map(|(_, certificate)| {
                EndEntityCert::try_from(certificate).ok().filter(has_signed)
            })
            .ok_or(
                "has no signature of a timestamping certificate that Waybill can confirm; \
                    for ECDSA with SHA-512 use `openssl ts -verify`",
            )?;
        // Only the signer's own certificate has to state its purpose.
        let path = roots.vouch_for(
            &signer,
            &chain,
            self.time.as_second(),
            KeyUsage::required_if_present(TIME_STAMPING),
        );
        path.map_err(|error| format!("is not from an authority under that root ({error})"))
    }

    /// The hash that it is signed with, the bytes signed, and the signature. None unless those
    /// bytes vouch for the `TSTInfo`.
    fn signature(&self) -> Option<(Hash, Vec<u8>, &'a [u8])> {
        let signer = self.signed_data.children().last()?.at(0, SEQUENCE)?;
        let hash = match signer.at(2, SEQUENCE)?.oid()? {
            SHA256 => Hash::Sha256,
            SHA384 => Hash::Sha384,
            SHA512 => Hash::Sha512,
            _ => return None,
        };
        let attributes = signer.at(3, TAGGED)?;
        let attribute = |oid, tag| {
            let attribute = attributes.children().find(|attribute| attribute.oid() == Some(oid))?;
            Some(attribute.at(1, SET)?.at(0, tag)?.content)
        };
        let vouches = attribute(CONTENT_TYPE, OID)? == TST_INFO
            && attribute(MESSAGE_DIGEST, OCTETS)? == hash.of(self.info.whole);
        // RFC 5652 §5.4: the attributes are signed as a SET, not under the tag that they are sent with.
        let signed = [&[SET], &attributes.whole[1..]].concat();
        vouches.then_some((hash, signed, signer.at(5, OCTETS)?.content))
    }
}

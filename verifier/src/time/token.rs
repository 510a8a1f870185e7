//! RFC 3161: the query, and reading and checking the reply.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use rustls_pki_types::CertificateDer;
use sha1::{Digest, Sha1};
use waybill_shared::digest::Sha256;
use waybill_shared::text::{printable, shorten};
use webpki::{EndEntityCert, KeyUsage};

use waybill_shared::x509::algorithms::{ALL, Hash};
use waybill_shared::x509::der::{
    BITS, BOOLEAN, INTEGER, NULL, OCTETS, OID, SEQUENCE, SET, TAGGED, TIME, Value, short,
};
use waybill_shared::x509::{MAX_CERTIFICATES, Roots, extension};

const SHA256: &[u8] = b"\x60\x86\x48\x01\x65\x03\x04\x02\x01";
const SHA384: &[u8] = b"\x60\x86\x48\x01\x65\x03\x04\x02\x02";
const SHA512: &[u8] = b"\x60\x86\x48\x01\x65\x03\x04\x02\x03";
const SIGNED_DATA: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x07\x02";
const CONTENT_TYPE: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x09\x03";
const MESSAGE_DIGEST: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x09\x04";
const TST_INFO: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x09\x10\x01\x04";
const SIGNING_CERTIFICATE: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x09\x10\x02\x0c";
const SIGNING_CERTIFICATE_2: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x09\x10\x02\x2f";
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
    pub fn parse(reply: &'a [u8]) -> Result<Self, String> {
        const MALFORMED: &str = "is not an RFC 3161 timestamp";
        let response = Value::first(reply).filter(|value| value.whole == reply).ok_or(MALFORMED)?;
        let status = response.at(0, SEQUENCE).ok_or(MALFORMED)?;
        if !matches!(status.at(0, INTEGER).ok_or(MALFORMED)?.content, [0 | 1]) {
            return Err(format!("is a refusal{}", reasons(status)));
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
        Ok(read().ok_or(MALFORMED)?)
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
        let (signer, chain) =
            (self.signer()?, Vec::from_iter(self.certificates().map(|value| value.whole.into())));
        // Only the signer's own certificate has to state its purpose.
        let path = EndEntityCert::try_from(&signer).and_then(|signer| {
            roots.vouch_for(
                &signer,
                &chain,
                self.time.as_second(),
                KeyUsage::required_if_present(TIME_STAMPING),
            )
        });
        path.map_err(|error| match error {
            webpki::Error::RequiredEkuNotFoundContext(_) => {
                "is signed under a certificate that is not for timestamping".to_owned()
            }
            error => format!("is not from an authority under that root ({error})"),
        })
    }

    /// As much of [`Token::check`] as needs no root.
    pub fn check_signature(&self) -> Result<(), &'static str> {
        self.signer().map(drop)
    }

    fn signer(&self) -> Result<CertificateDer<'a>, &'static str> {
        let Signature { hash, attributes, bytes } = self
            .signature()
            .ok_or("is damaged, or is signed with a hash other than SHA-256, SHA-384 or SHA-512")?;
        // RFC 5652 §5.4: the attributes are signed as a SET, not under the tag that they are sent with.
        let signed = [&[SET], &attributes.whole[1..]].concat();
        let has_signed = |certificate: &Value| {
            let mut algorithms = ALL.iter().filter(|algorithm| algorithm.hash == Some(hash));
            EndEntityCert::try_from(&certificate.whole.into()).is_ok_and(|own| {
                algorithms.any(|it| own.verify_signature(it, &signed, bytes).is_ok())
            })
        };
        let signers: Vec<_> = self
            .certificates()
            .filter(|value| extension(*value, EXTENDED_KEY_USAGE).is_some())
            .filter(has_signed)
            .collect();
        if signers.is_empty() {
            return Err("has no signature of a timestamping certificate that Waybill can confirm");
        }
        // Without this, another certificate for the same key could be put in its place.
        let named =
            signers.iter().find(|signer| names_certificate(attributes, signer.whole) == Some(true));
        named
            .map(|signer| signer.whole.into())
            .ok_or("does not name its signer's certificate in a signing-certificate attribute")
    }

    fn certificates(&self) -> impl Iterator<Item = Value<'a>> + use<'a> {
        self.signed_data.find(TAGGED).into_iter().flat_map(Value::children).take(MAX_CERTIFICATES)
    }

    /// None unless what is signed vouches for the `TSTInfo`.
    fn signature(&self) -> Option<Signature<'a>> {
        let signer = self.signed_data.children().last()?.at(0, SEQUENCE)?;
        let (hash, attributes) = (hash_of(signer.at(2, SEQUENCE)?)?, signer.at(3, TAGGED)?);
        let vouches = attribute(attributes, CONTENT_TYPE, OID)?.content == TST_INFO
            && attribute(attributes, MESSAGE_DIGEST, OCTETS)?.content == hash.of(self.info.whole);
        vouches.then_some(Signature { hash, attributes, bytes: signer.at(5, OCTETS)?.content })
    }
}

struct Signature<'a> {
    hash: Hash,
    /// What is signed.
    attributes: Value<'a>,
    bytes: &'a [u8],
}

fn attribute<'a>(attributes: Value<'a>, oid: &[u8], tag: u8) -> Option<Value<'a>> {
    attributes.children().find(|attribute| attribute.oid() == Some(oid))?.at(1, SET)?.at(0, tag)
}

fn hash_of(algorithm: Value) -> Option<Hash> {
    [(SHA256, Hash::Sha256), (SHA384, Hash::Sha384), (SHA512, Hash::Sha512)]
        .into_iter()
        .find(|(oid, _)| algorithm.oid() == Some(oid))
        .map(|(_, hash)| hash)
}

/// By RFC 5035, or else by RFC 2634, which has only SHA-1.
fn names_certificate(attributes: Value, certificate: &[u8]) -> Option<bool> {
    let first = |oid| attribute(attributes, oid, SEQUENCE)?.at(0, SEQUENCE)?.at(0, SEQUENCE);
    let (id, digest) = match first(SIGNING_CERTIFICATE_2) {
        Some(id) => (id, id.at(0, SEQUENCE).map_or(Some(Hash::Sha256), hash_of)?.of(certificate)),
        None => (first(SIGNING_CERTIFICATE)?, Sha1::digest(certificate).to_vec()),
    };
    Some(id.find(OCTETS)?.content == digest)
}

/// What a `PKIStatusInfo` gives as the cause, after a colon, or nothing.
fn reasons(status: Value) -> String {
    const CAUSES: [(usize, &str); 8] = [
        (0, "it does not take the hash"),
        (2, "it does not permit the request"),
        (5, "the request's format is wrong"),
        (14, "its clock is not available"),
        (15, "it does not take the policy"),
        (16, "it does not take an extension"),
        (17, "it lacks information that was asked for"),
        (25, "its system has failed"),
    ];
    let bits = status.find(BITS).map_or(&[][..], |bits| bits.content);
    let flagged = CAUSES
        .iter()
        .filter(|(bit, _)| bits.get(1 + bit / 8).is_some_and(|byte| byte & 0x80 >> (bit % 8) != 0));
    let texts = status.find(SEQUENCE).into_iter().flat_map(Value::children).take(3);
    let texts = texts.map(|text| {
        format!("it says {:?}", shorten(&printable(&String::from_utf8_lossy(text.content)), 200))
    });
    let all =
        flagged.map(|(_, cause)| (*cause).to_owned()).chain(texts).collect::<Vec<_>>().join("; ");
    if all.is_empty() { all } else { format!(": {all}") }
}

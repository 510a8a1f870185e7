//! Certificates: those that a reader trusts, and the chain in a JWT's `x5c`.

pub mod algorithms;
pub mod der;

use std::time::Duration;

use base64::prelude::*;
use rustls_pki_types::pem::PemObject;
use rustls_pki_types::{CertificateDer, TrustAnchor, UnixTime};
use serde_json::Value as Json;
use webpki::{
    EndEntityCert, ExtendedKeyUsageValidator, KeyPurposeIdIter, anchor_from_trusted_cert,
};

use self::algorithms::ALL;
use self::der::{OCTETS, SEQUENCE, TAGGED, Value};

pub const MAX_CERTIFICATES: usize = 16;
/// How a certificate begins that is not in PEM: a sequence of 256 bytes or more.
pub const DER_START: &[u8] = b"\x30\x82";
const ALTERNATIVE_NAMES: &[u8] = b"\x55\x1d\x11";
const AUTHORITY_KEY: &[u8] = b"\x55\x1d\x23";
/// The tags of a key's identifier, and of two kinds of alternative name.
const KEY_ID: u8 = 0x80;
const DNS_NAME: u8 = 0x82;
const URI: u8 = 0x86;

/// The certificates that a reader trusts to vouch for others.
#[derive(Default)]
pub struct Roots(Vec<TrustAnchor<'static>>);

impl Roots {
    /// From PEM or DER. None if there is no certificate.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let certificates =
            CertificateDer::pem_slice_iter(bytes).flatten().chain([bytes.to_vec().into()]);
        let anchor = |certificate| Some(anchor_from_trusted_cert(&certificate).ok()?.to_owned());
        Some(Self(certificates.filter_map(anchor).collect())).filter(|roots| !roots.0.is_empty())
    }

    /// Whether `signer` was under one of them at `time`, in seconds since 1970.
    pub fn vouch_for(
        &self,
        signer: &EndEntityCert,
        others: &[CertificateDer],
        time: i64,
        usage: impl ExtendedKeyUsageValidator,
    ) -> Result<(), webpki::Error> {
        let time = UnixTime::since_unix_epoch(Duration::from_secs(time.try_into().unwrap_or(0)));
        let algorithms = ALL.each_ref().map(|algorithm| algorithm as _);
        signer.verify_for_usage(&algorithms, &self.0, others, time, usage, None, None).map(drop)
    }

    /// Each one's key as its certificate has it, such as a point of a curve.
    pub fn keys(&self) -> impl Iterator<Item = &[u8]> {
        self.0.iter().filter_map(|root| {
            key_in(Value { tag: SEQUENCE, content: &root.subject_public_key_info, whole: &[] })
        })
    }
}

/// The signer's certificate, and then those above it.
pub struct Chain(Vec<CertificateDer<'static>>);

impl Chain {
    pub fn in_header(header: &Json) -> Option<Self> {
        let decode = |text: &Json| Some(BASE64_STANDARD.decode(text.as_str()?).ok()?.into());
        let all: Vec<_> = header["x5c"].as_array()?.iter().map(decode).collect::<Option<_>>()?;
        (1..=MAX_CERTIFICATES).contains(&all.len()).then_some(Self(all))
    }

    pub fn signer(&self) -> &[u8] {
        &self.0[0]
    }

    pub fn key(&self) -> Option<&[u8]> {
        key_in(self.field(5)?)
    }

    pub fn hosts(&self) -> impl Iterator<Item = &str> {
        self.names(DNS_NAME)
    }

    /// The signer's address, or else its subject.
    pub fn name(&self) -> Option<String> {
        let address = self
            .names(URI)
            .map(str::to_owned)
            .chain(self.hosts().map(|host| format!("https://{host}")))
            .next();
        let parts = self.field(4)?.children().filter_map(|part| {
            str::from_utf8(part.children().next()?.children().nth(1)?.content).ok()
        });
        address
            .or_else(|| Some(parts.collect::<Vec<_>>().join(", ")))
            .filter(|name| !name.is_empty())
    }

    /// False only if the signer's certificate has addresses, and `address` is at none of them.
    pub fn may_be(&self, address: &str) -> bool {
        let host_of = |address: &str| Some(url::Url::parse(address).ok()?.host_str()?.to_owned());
        let mut own = self
            .names(URI)
            .map(|uri| host_of(uri).unwrap_or_else(|| uri.to_owned()))
            .chain(self.hosts().map(str::to_owned))
            .peekable();
        let host = host_of(address).unwrap_or_else(|| address.to_owned());
        own.peek().is_none() || own.any(|own| own.eq_ignore_ascii_case(&host))
    }

    pub fn authority_keys(&self) -> impl Iterator<Item = &[u8]> {
        self.0.iter().filter_map(|certificate| {
            Some(extension(Value::first(certificate)?, AUTHORITY_KEY)?.find(KEY_ID)?.content)
        })
    }

    pub fn check(&self, roots: &Roots, now: i64) -> Result<(), webpki::Error> {
        roots.vouch_for(&EndEntityCert::try_from(&self.0[0])?, &self.0[1..], now, AnyUsage)
    }

    /// Its last certificate, in PEM.
    pub fn top(&self) -> String {
        pem(&self.0[self.0.len() - 1])
    }

    /// Of the signer's certificate, counted from its serial number.
    fn field(&self, position: usize) -> Option<Value<'_>> {
        Value::first(self.signer())?
            .at(0, SEQUENCE)?
            .children()
            .filter(|field| field.tag != TAGGED)
            .nth(position)
    }

    fn names(&self, tag: u8) -> impl Iterator<Item = &str> {
        let all = Value::first(self.signer()).and_then(|own| extension(own, ALTERNATIVE_NAMES));
        all.into_iter()
            .flat_map(Value::children)
            .filter(move |name| name.tag == tag)
            .filter_map(|name| str::from_utf8(name.content).ok())
    }
}

pub fn pem(certificate: &[u8]) -> String {
    format!(
        "-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----\n",
        BASE64_STANDARD.encode(certificate)
    )
}

pub fn extension<'a>(certificate: Value<'a>, oid: &[u8]) -> Option<Value<'a>> {
    let mut all = certificate.at(0, SEQUENCE)?.find(TAGGED + 3)?.at(0, SEQUENCE)?.children();
    Value::first(all.find(|one| one.oid() == Some(oid))?.find(OCTETS)?.content)
}

/// Of a `SubjectPublicKeyInfo`. The first byte counts unused bits.
fn key_in(info: Value<'_>) -> Option<&[u8]> {
    info.children().nth(1)?.content.get(1..)
}

/// No purpose is defined for the certificate of a credential's issuer.
struct AnyUsage;

impl ExtendedKeyUsageValidator for AnyUsage {
    fn validate(&self, _: KeyPurposeIdIter<'_, '_>) -> Result<(), webpki::Error> {
        Ok(())
    }
}

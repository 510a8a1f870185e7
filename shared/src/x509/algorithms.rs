//! The signatures of authorities and their certificates, in Rust alone, so that WASM can check them.

use p256::ecdsa::signature::hazmat::PrehashVerifier;
use rsa::pkcs1::DecodeRsaPublicKey;
use rsa::traits::PublicKeyParts;
use rsa::{Pkcs1v15Sign, Pss, PublicKey};
use rustls_pki_types::{
    AlgorithmIdentifier as Id, InvalidSignature, SignatureVerificationAlgorithm, alg_id as id,
};
use sha2::{Digest, Sha256, Sha384, Sha512};

pub static ALL: [Algorithm; 16] = [
    of(Scheme::P256, Hash::Sha256, id::ECDSA_SHA256),
    of(Scheme::P256, Hash::Sha384, id::ECDSA_SHA384),
    of(Scheme::P256, Hash::Sha512, id::ECDSA_SHA512),
    of(Scheme::P384, Hash::Sha512, id::ECDSA_SHA512),
    of(Scheme::P384, Hash::Sha256, id::ECDSA_SHA256),
    of(Scheme::P384, Hash::Sha384, id::ECDSA_SHA384),
    of(Scheme::Pkcs1, Hash::Sha256, id::RSA_PKCS1_SHA256),
    of(Scheme::Pkcs1, Hash::Sha384, id::RSA_PKCS1_SHA384),
    of(Scheme::Pkcs1, Hash::Sha512, id::RSA_PKCS1_SHA512),
    of(Scheme::Pss, Hash::Sha256, id::RSA_PSS_SHA256),
    of(Scheme::Pss, Hash::Sha384, id::RSA_PSS_SHA384),
    of(Scheme::Pss, Hash::Sha512, id::RSA_PSS_SHA512),
    // RFC 4055 §5 lets a certificate leave out the NULL parameter.
    of(
        Scheme::Pkcs1,
        Hash::Sha256,
        Id::from_slice(b"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x01\x0b"),
    ),
    of(
        Scheme::Pkcs1,
        Hash::Sha384,
        Id::from_slice(b"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x01\x0c"),
    ),
    of(
        Scheme::Pkcs1,
        Hash::Sha512,
        Id::from_slice(b"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x01\x0d"),
    ),
    Algorithm { scheme: Scheme::Ed25519, hash: None, id: id::ED25519 },
];

#[derive(Debug)]
pub struct Algorithm {
    scheme: Scheme,
    /// None if the message itself is signed.
    pub hash: Option<Hash>,
    id: Id,
}

#[derive(Clone, Copy, Debug)]
enum Scheme {
    P256,
    P384,
    Pkcs1,
    Pss,
    Ed25519,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hash {
    Sha256,
    Sha384,
    Sha512,
}

const fn of(scheme: Scheme, hash: Hash, id: Id) -> Algorithm {
    Algorithm { scheme, hash: Some(hash), id }
}

impl Hash {
    pub fn of(self, message: &[u8]) -> Vec<u8> {
        match self {
            Self::Sha256 => Sha256::digest(message).to_vec(),
            Self::Sha384 => Sha384::digest(message).to_vec(),
            Self::Sha512 => Sha512::digest(message).to_vec(),
        }
    }
}

impl Algorithm {
    fn check(&self, key: &[u8], message: &[u8], signature: &[u8]) -> Option<()> {
        let digest = &self.hash.map(|hash| hash.of(message)).unwrap_or_default();
        let rsa =
            || PublicKey::from_pkcs1_der(key).ok().filter(|key| (256..=1024).contains(&key.size()));
        match (self.scheme, self.hash) {
            (Scheme::P256, _) => {
                let signature = p256::ecdsa::Signature::from_der(signature).ok()?;
                p256::ecdsa::VerifyingKey::from_sec1_bytes(key)
                    .ok()?
                    .verify_prehash(digest, &signature)
                    .ok()
            }
            (Scheme::P384, _) => {
                let signature = p384::ecdsa::Signature::from_der(signature).ok()?;
                p384::ecdsa::VerifyingKey::from_sec1_bytes(key)
                    .ok()?
                    .verify_prehash(digest, &signature)
                    .ok()
            }
            (Scheme::Pkcs1, hash) => {
                let padding = match hash? {
                    Hash::Sha256 => Pkcs1v15Sign::new::<Sha256>(),
                    Hash::Sha384 => Pkcs1v15Sign::new::<Sha384>(),
                    Hash::Sha512 => Pkcs1v15Sign::new::<Sha512>(),
                };
                rsa()?.verify(padding, digest, signature).ok()
            }
            (Scheme::Pss, hash) => match hash? {
                Hash::Sha256 => rsa()?.verify(Pss::<Sha256>::new(), digest, signature).ok(),
                Hash::Sha384 => rsa()?.verify(Pss::<Sha384>::new(), digest, signature).ok(),
                Hash::Sha512 => rsa()?.verify(Pss::<Sha512>::new(), digest, signature).ok(),
            },
            (Scheme::Ed25519, _) => {
                let key = ed25519_dalek::VerifyingKey::try_from(key).ok()?;
                key.verify_strict(message, &signature.try_into().ok()?).ok()
            }
        }
    }
}

impl SignatureVerificationAlgorithm for Algorithm {
    fn verify_signature(
        &self,
        key: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), InvalidSignature> {
        self.check(key, message, signature).ok_or(InvalidSignature)
    }

    fn public_key_alg_id(&self) -> Id {
        match self.scheme {
            Scheme::P256 => id::ECDSA_P256,
            Scheme::P384 => id::ECDSA_P384,
            Scheme::Pkcs1 | Scheme::Pss => id::RSA_ENCRYPTION,
            Scheme::Ed25519 => id::ED25519,
        }
    }

    fn signature_alg_id(&self) -> Id {
        self.id
    }
}

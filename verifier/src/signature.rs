//! SSHSIG signatures, the kind that `ssh-keygen -Y` makes and checks.

use std::fmt;

use ed25519_dalek::{Signature, VerifyingKey};
use ssh_key::{HashAlg, PublicKey, SshSig};

/// What a signature is for. One made for one purpose is no good for another.
#[derive(Clone, Copy)]
pub enum Namespace {
    Bundle,
    Seal,
    Log,
    Checkpoint,
}

impl Namespace {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Bundle => "waybill-bundle",
            Self::Seal => "waybill-seal",
            Self::Log => "waybill-log",
            Self::Checkpoint => "waybill-checkpoint",
        }
    }
}

/// An Ed25519 public key. It prints as one OpenSSH line.
#[derive(Clone)]
pub struct Signer(pub PublicKey);

impl Signer {
    /// As `ssh-keygen -l` prints it.
    pub fn fingerprint(&self) -> String {
        self.0.fingerprint(HashAlg::Sha256).to_string()
    }
}

impl PartialEq for Signer {
    fn eq(&self, other: &Self) -> bool {
        self.0.key_data() == other.0.key_data()
    }
}

impl fmt::Display for Signer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.to_openssh().map_err(|_| fmt::Error)?)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum BadSignature {
    #[error("is not an SSHSIG signature")]
    Malformed,
    #[error("is not an Ed25519 signature")]
    Algorithm,
    #[error("was made for another purpose than {0}")]
    Namespace(&'static str),
    #[error("does not match the file that it should sign")]
    Mismatch,
}

/// Who made `armoured`, if it is a valid signature of `message`.
pub fn check(
    namespace: Namespace,
    message: &[u8],
    armoured: &[u8],
) -> Result<Signer, BadSignature> {
    let signature = SshSig::from_pem(armoured).map_err(|_| BadSignature::Malformed)?;
    if signature.namespace() != namespace.as_str() {
        return Err(BadSignature::Namespace(namespace.as_str()));
    }
    let key = signature.public_key().ed25519().ok_or(BadSignature::Algorithm)?;
    let signed = SshSig::signed_data(namespace.as_str(), signature.hash_alg(), message);
    let signed = signed.map_err(|_| BadSignature::Malformed)?;
    // ssh-key's own check is not strict: under a weak key, one signature would fit any message.
    VerifyingKey::from_bytes(&key.0)
        .and_then(|key| {
            key.verify_strict(&signed, &Signature::from_slice(signature.signature_bytes())?)
        })
        .map_err(|_| BadSignature::Mismatch)?;
    Ok(Signer(signature.public_key().clone().into()))
}

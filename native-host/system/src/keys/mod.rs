//! The signing key, its signatures, and whose signatures the user trusts.

mod trust;

use std::io::ErrorKind;
use std::path::Path;

use ssh_key::private::Ed25519Keypair;
use ssh_key::{Algorithm, HashAlg, LineEnding, PrivateKey, PublicKey};
use waybill_shared::refusal::{Code, Refusal};
use waybill_verifier::signature::{Namespace, Signer};
use waybill_verifier::trust::{Trust, signers};

use crate::home::{self, Draft, Home};
use crate::random;
use crate::text_file::{self, text_of};

const SUPPLIED_KEY: &str = "WAYBILL_SIGNING_KEY";

/// The user's own keys and allowed signers. It writes nothing, and needs no home folder.
pub fn trusted() -> Result<Trust, Refusal> {
    let home = Home::find().ok();
    let own = [home::variable(SUPPLIED_KEY), home.as_ref().map(Home::signing_key)];
    let own = own.into_iter().flatten().filter_map(|path| SigningKey::read(&path).ok());
    Ok(Trust(
        own.map(|key| key.signer())
            .chain(home.as_ref().and_then(recorded))
            .chain(trust::allowed(home.as_ref())?)
            .collect(),
    ))
}

/// The public half of the user's own key, if its file has gone.
pub fn lost(home: &Home) -> Option<Signer> {
    // In this order, since another process may be making the first.
    recorded(home).filter(|_| !home.signing_key().exists())
}

/// Notes that `signer` has signed in this home. Unless it is known as a supplied or an earlier key, it is the user's own.
pub fn expect(home: &Home, signer: &Signer) {
    if recorded(home).is_none()
        && trust::allowed(Some(home)).is_ok_and(|known| !known.contains(signer))
    {
        record(home, signer);
    }
}

/// Has `home` go on trusting the bundles that were signed in `other`, and take its key if it has none.
/// Returns whether the two now sign with different keys.
pub fn inherit(home: &Home, other: &Home) -> Result<bool, Refusal> {
    let held = |home: &Home| SigningKey::read(&home.signing_key()).ok().map(|key| key.signer());
    if held(other).is_some() && !home.signing_key().exists() {
        text_file::read(&other.signing_key())
            .and_then(|key| Draft::with_bytes(&home.signing_key(), &key)?.replace())
            .map_err(|error| home::failed("copy", &other.signing_key(), &error))?;
    }
    let differing =
        held(other).or_else(|| recorded(other)).filter(|it| Some(it) != held(home).as_ref());
    differing.map_or(Ok(false), |earlier| trust::remember(home, &earlier).map(|()| true))
}

fn recorded(home: &Home) -> Option<Signer> {
    signers(&text_of(&text_file::read(&home.public_key()).ok()?)).pop()
}

/// Signing must not fail for want of room for this.
fn record(home: &Home, signer: &Signer) {
    let _ = Draft::with_bytes(&home.public_key(), format!("{signer}\n").as_bytes())
        .and_then(Draft::replace);
}

/// The Ed25519 key that signs seals and bundles.
pub struct SigningKey(PrivateKey);

impl SigningKey {
    /// The supplied key, or else the user's own, which is made on first use.
    pub fn load(home: &Home) -> Result<Self, Refusal> {
        home.create()?;
        if let Some(path) = home::variable(SUPPLIED_KEY) {
            let key = Self::read(&path)?;
            // Its bundles must stay trusted after the variable names another key.
            trust::remember(home, &key.signer())?;
            return Ok(key);
        }
        if let Some(lost) = lost(home) {
            let message = format!(
                "the signing key {} is missing; it was {}",
                home.signing_key().display(),
                lost.fingerprint()
            );
            let hint = "Put it back, or restore a backup. Or `waybill recover` makes a new one: your old bundles stay trusted here, and recipients need the new key.";
            return Err(Refusal::new(Code::StorageFailed, message, hint));
        }
        let key = Self::kept_at(&home.signing_key())?;
        let earlier = recorded(home);
        if earlier.as_ref() != Some(&key.signer()) {
            earlier.map_or(Ok(()), |earlier| trust::remember(home, &earlier))?;
            record(home, &key.signer());
        }
        Ok(key)
    }

    /// The key in this file, which is made on first use.
    pub fn kept_at(path: &Path) -> Result<Self, Refusal> {
        if !path.exists()
            && let Err(error) = Self::draft(path).and_then(Draft::create)
            && error.kind() != ErrorKind::AlreadyExists
        {
            return Err(home::failed("write", path, &error));
        }
        Self::read(path)
    }

    /// Replaces the user's own key. The old one's public half goes into `allowed_signers` first.
    pub fn rotate(home: &Home) -> Result<Self, Refusal> {
        if home::variable(SUPPLIED_KEY).is_some() {
            let message = format!("the signing key is supplied by {SUPPLIED_KEY}");
            return Err(Refusal::new(
                Code::InvalidInput,
                message,
                "Point that at a new key, or unset it.",
            ));
        }
        home.create()?;
        // Of two rotations at once, the second must remember the first one's key.
        let (path, lock) = (home.signing_key(), home.path().join("rotation.lock"));
        let turn = home::private_file(&lock).and_then(|file| file.lock().map(|()| file));
        let _turn = turn.map_err(|error| home::failed("lock", &lock, &error))?;
        trust::remember(
            home,
            &lost(home).map_or_else(|| Self::load(home).map(|key| key.signer()), Ok)?,
        )?;
        Self::draft(&path)
            .and_then(Draft::replace)
            .map_err(|error| home::failed("write", &path, &error))?;
        Self::load(home)
    }

    pub fn signer(&self) -> Signer {
        Signer(PublicKey::new(self.0.public_key().key_data().clone(), "waybill"))
    }

    /// An armoured SSHSIG signature.
    pub fn sign(&self, namespace: Namespace, message: &[u8]) -> Result<String, Refusal> {
        let signature = self.0.sign(namespace.as_str(), HashAlg::Sha512, message);
        signature.and_then(|signature| signature.to_pem(LineEnding::LF)).map_err(|error| {
            Refusal::new(
                Code::StorageFailed,
                format!("the key cannot sign: {error}"),
                "Use another key.",
            )
        })
    }

    fn draft(path: &Path) -> std::io::Result<Draft> {
        let key = PrivateKey::from(Ed25519Keypair::from_seed(&random::bytes()));
        Draft::with_bytes(
            path,
            key.to_openssh(LineEnding::LF).map_err(std::io::Error::other)?.as_bytes(),
        )
    }

    fn read(path: &Path) -> Result<Self, Refusal> {
        let unusable = |why: &str| {
            let hint = "Restore it, or make another with: ssh-keygen -t ed25519 -N '' -f FILE";
            Refusal::new(
                Code::InvalidInput,
                format!("the signing key {} {why}", path.display()),
                hint,
            )
        };
        let bytes =
            text_file::read(path).map_err(|error| unusable(&format!("cannot be read: {error}")))?;
        match PrivateKey::from_openssh(text_of(&bytes).trim()) {
            Ok(key) if key.is_encrypted() => {
                Err(unusable("has a passphrase, which Waybill cannot ask for"))
            }
            Ok(key) if key.algorithm() == Algorithm::Ed25519 => Ok(Self(key)),
            _ => Err(unusable("is not an Ed25519 private key in OpenSSH's format")),
        }
    }
}

//! The person's credentials, and the holder keys, which never leave it.

mod store;
#[cfg(test)]
mod tests;
mod vault;

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use waybill_shared::credential::{
    Binding, Credential, Fault, Issuers, Problem, PublicKey, SecretKey, Unavailable,
};
use waybill_shared::id::CredentialId;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wallet::{Holding, Listed, Listing, Marks, Preview};
use waybill_system::home::Home;
use waybill_system::{clock, home, random};

use self::store::{CredentialFile, KeyFile};
pub use self::vault::{Secret, SecretName, Vault};

/// Every call reads the files afresh, so a change made by another process counts at once.
pub struct Wallet(PathBuf);

impl Wallet {
    /// Opening it creates nothing.
    pub fn open(home: &Home) -> Self {
        Self(home.path().join("wallet"))
    }

    /// Makes a holder key, and gives its public half for an issuer.
    pub fn new_key(&self) -> Result<PublicKey, Refusal> {
        let key = SecretKey::generate(random::bytes);
        store::write(&self.key_path(&key.public()), KeyFile { jwk: key.to_secret_jwk() })?;
        Ok(key.public())
    }

    /// Adds a credential. Importing one again keeps the marks that `marks` does not change.
    ///
    /// Whom to trust is the verifier's business, so `issuers` is only an early check.
    pub fn import(
        &self,
        text: &str,
        marks: &Marks,
        issuers: Option<&Issuers>,
    ) -> Result<Listed, Refusal> {
        let mut credential: Credential = text.parse().map_err(rejected)?;
        issuers.map_or(Ok(()), |issuers| credential.check_issuer(issuers)).map_err(rejected)?;
        self.key_of(&credential)?;
        if let Some(earlier) = store::read::<CredentialFile>(&self.path(&credential.id()))? {
            // Fails if this copy lacks claims of the earlier one, which would otherwise be lost.
            credential.mark(&earlier.marks).map_err(|error| {
                let message = format!("the wallet has a fuller copy; in this one, {error}");
                Refusal::new(Code::CredentialRefused, message, "Remove that copy first.")
            })?;
        }
        self.save(credential, marks)
    }

    /// Changes which of a credential's claims are private.
    pub fn mark(&self, id: &CredentialId, marks: &Marks) -> Result<Listed, Refusal> {
        self.save(self.load(id)?, marks)
    }

    /// Its holder key stays, so the credential can be imported again.
    pub fn remove(&self, id: &CredentialId) -> Result<(), Refusal> {
        let path = self.path(id);
        fs::remove_file(&path).map_err(|error| match error.kind() {
            ErrorKind::NotFound => unknown(id),
            _ => home::failed("remove", &path, &error),
        })
    }

    /// Every credential, expired ones too.
    pub fn list(&self) -> Result<Listing, Refusal> {
        let mut listing = Listing::default();
        for id in self.ids()? {
            match self.load(&id) {
                Ok(credential) => listing.credentials.push(credential.listed()),
                Err(refusal) => listing.damaged.push(refusal.message),
            }
        }
        Ok(listing)
    }

    /// The credentials that could answer a request now. One damaged file does not stop the rest.
    pub fn holdings(&self, now: i64) -> Result<Vec<Holding>, Refusal> {
        let credentials = self.ids()?.into_iter().filter_map(|id| self.load(&id).ok());
        let usable =
            credentials.filter(|it| it.metadata().is_valid(now) && self.key_of(it).is_ok());
        Ok(usable.map(|credential| credential.holding()).collect())
    }

    /// Everything of a credential that a proof of these claims would reveal.
    pub fn preview(&self, id: &CredentialId, claims: &[String]) -> Result<Preview, Refusal> {
        self.load(id)?.preview(claims).map_err(unavailable)
    }

    /// A proof. The caller must have spent the grant that `binding` describes.
    pub fn present(
        &self,
        id: &CredentialId,
        claims: &[String],
        binding: &Binding,
    ) -> Result<String, Refusal> {
        let credential = self.load(id)?;
        let key = self.key_of(&credential)?;
        credential.present(claims, binding, &key, clock::seconds()).map_err(unavailable)
    }

    fn save(&self, mut credential: Credential, marks: &Marks) -> Result<Listed, Refusal> {
        credential.mark(marks).map_err(unavailable)?;
        let file =
            CredentialFile { credential: credential.to_secret_text(), marks: credential.marks() };
        store::write(&self.path(&credential.id()), file)?;
        Ok(credential.listed())
    }

    fn load(&self, id: &CredentialId) -> Result<Credential, Refusal> {
        let path = self.path(id);
        let file: CredentialFile = store::read(&path)?.ok_or_else(|| unknown(id))?;
        let credential = file.credential.parse::<Credential>().ok().filter(|it| it.id() == *id);
        let mut credential = credential.ok_or_else(|| store::damaged(&path))?;
        credential.mark(&file.marks).map_err(|_| store::damaged(&path))?;
        Ok(credential)
    }

    fn key_of(&self, credential: &Credential) -> Result<SecretKey, Refusal> {
        let path = self.key_path(credential.holder_key());
        let file: KeyFile = store::read(&path)?.ok_or_else(|| {
            Refusal::new(
                Code::CredentialRefused,
                "the credential was issued to a holder key that is not in this wallet",
                "Run `waybill wallet key`, and have the credential issued to the key that it prints.",
            )
        })?;
        SecretKey::from_secret_jwk(&file.jwk).map_err(|_| store::damaged(&path))
    }

    fn ids(&self) -> Result<Vec<CredentialId>, Refusal> {
        let folder = self.0.join("credentials");
        let entries = match fs::read_dir(&folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(|error| home::failed("read", &folder, &error))?,
        };
        let id =
            |entry: fs::DirEntry| entry.file_name().to_str()?.strip_suffix(".json")?.parse().ok();
        let mut ids: Vec<_> = entries.flatten().filter_map(id).collect();
        ids.sort();
        Ok(ids)
    }

    fn path(&self, id: &CredentialId) -> PathBuf {
        self.0.join("credentials").join(format!("{id}.json"))
    }

    fn key_path(&self, key: &PublicKey) -> PathBuf {
        self.0.join("keys").join(format!("{}.json", key.thumbprint()))
    }
}

fn rejected(Problem { code, message }: Problem) -> Refusal {
    let code = if code == Fault::Unreadable { Code::InvalidInput } else { Code::CredentialRefused };
    Refusal::new(code, message, "Give the whole credential, as its issuer wrote it.")
}

#[expect(clippy::needless_pass_by_value, reason = "it is handed to map_err")]
fn unavailable(error: Unavailable) -> Refusal {
    let hint = "`waybill wallet list` shows a credential's claims, and which are private.";
    Refusal::new(Code::InvalidInput, error.to_string(), hint)
}

fn unknown(id: &CredentialId) -> Refusal {
    let message = format!("the wallet has no credential {id}");
    Refusal::new(Code::NotFound, message, "`waybill wallet list` shows the ids.")
}

//! The person's credentials, and the holder keys, which never leave it.

mod entry;
mod issuer;
mod status;
mod store;
#[cfg(test)]
mod tests;
mod usage;
mod vault;
pub mod web;

use std::fs;
use std::path::PathBuf;

use waybill_shared::credential::{
    Credential, Fault, Issuers, Problem, PublicKey, SecretKey, Unavailable,
};
use waybill_shared::id::CredentialId;
use waybill_shared::net::Origin;
use waybill_shared::openid::dcql::Query;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wallet::{Holding, Listed, Listing, Marks, Mismatch, Preview};
use waybill_system::home::Home;
use waybill_system::{clock, random};

use self::entry::Entry;
pub use self::status::fetch_status_list;
use self::store::KeyFile;
use self::usage::Usage;
pub use self::vault::{Secret, SecretName, Vault};
use self::web::Web;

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
        self.keep_key(&key).map(|()| key.public())
    }

    /// Adds every credential in `text`, and a batch as one. Importing one again keeps the marks that
    /// `marks` does not change.
    ///
    /// Whom to trust is the verifier's business, so `issuers` is only an early check.
    pub fn import(
        &self,
        text: &str,
        marks: &Marks,
        issuers: Option<&Issuers>,
    ) -> Result<Vec<Listed>, Refusal> {
        let mut entries = Entry::group(Credential::all_in(text).map_err(rejected)?);
        for entry in &mut entries {
            issuers.map_or(Ok(()), |issuers| entry.vouched_by(issuers)).map_err(rejected)?;
        }
        self.add(entries, marks)
    }

    /// Adds the credentials of `kind` in the response of the issuer at `source`, once their signatures are checked.
    pub(crate) fn receive(
        &self,
        response: &serde_json::Value,
        keys: &[SecretKey],
        kind: &str,
        source: &Origin,
        trusted: Option<&Issuers>,
        web: &Web,
    ) -> Result<Vec<Listed>, Refusal> {
        // An offer can be taken only once, so what came of it is on disk before it is judged.
        keys.iter().try_for_each(|key| self.keep_key(key))?;
        let spare = self.0.join("received").join(format!("{}.json", &random::token()[..12]));
        store::write(&spare, response)?;
        let checked = || {
            let mut entries =
                Entry::group(Credential::all_in(&response.to_string()).map_err(rejected)?);
            for entry in &mut entries {
                if entry.first().metadata().kind != kind {
                    return Err(Refusal::new(
                        Code::CredentialRefused,
                        "the credential is not of the type that was offered",
                        "",
                    ));
                }
                match trusted {
                    Some(trusted) => entry.vouched_by(trusted),
                    None => entry.vouched_by(&issuer::keys(entry.first(), web)?),
                }
                .map_err(rejected)?;
                entry.provenance.source = Some(source.clone());
            }
            self.add(entries, &Marks::default())
        };
        let hint = format!(
            "It is not in the wallet. Tell its issuer; if you trust it even so, `waybill wallet import {}` adds it.",
            spare.display()
        );
        checked()
            .inspect(|_| drop(fs::remove_file(&spare)))
            .map_err(|refusal| Refusal { hint, ..refusal })
    }

    /// Changes which of a credential's claims are private.
    pub fn mark(&self, id: &CredentialId, marks: &Marks) -> Result<Listed, Refusal> {
        let mut entry = self.load(id)?;
        entry.mark(marks).map_err(unavailable)?;
        self.save(&entry)
    }

    /// Its holder keys and the record of its use stay, so the credential can be imported again.
    pub fn remove(&self, id: &CredentialId) -> Result<(), Refusal> {
        store::remove(&self.path(id), || unknown(id))
    }

    /// Every credential, expired ones too.
    pub fn list(&self) -> Result<Listing, Refusal> {
        let (mut listing, usage) = (Listing::default(), Usage::read(&self.0)?);
        for id in self.ids()? {
            match self.load(&id) {
                Ok(entry) => listing.credentials.push(usage.listed(&entry)),
                Err(refusal) => listing.damaged.push(refusal.message),
            }
        }
        Ok(listing)
    }

    pub fn listed(&self, id: &CredentialId) -> Result<Listed, Refusal> {
        Ok(Usage::read(&self.0)?.listed(&self.load(id)?))
    }

    /// The credentials that could answer a request now. One damaged file does not stop the rest.
    pub fn holdings(&self, now: i64) -> Result<Vec<Holding>, Refusal> {
        let usage = Usage::read(&self.0)?;
        let is_usable = |entry: &Entry| {
            entry.first().metadata().is_valid(now)
                && self.key_of(entry.first()).is_ok()
                && !usage.is_taken_back(&entry.id(), now)
        };
        Ok(self.entries()?.filter(is_usable).map(|entry| entry.first().holding()).collect())
    }

    /// Whether a credential that `query` asks for is left out of the holdings, since its issuer has taken it back.
    pub fn has_taken_back(&self, query: &Query) -> Result<bool, Refusal> {
        let (usage, now) = (Usage::read(&self.0)?, clock::seconds());
        Ok(self.entries()?.any(|entry| {
            usage.is_taken_back(&entry.id(), now)
                && query.credentials.iter().any(|wanted| wanted.takes(entry.first().metadata()))
        }))
    }

    pub fn mismatches(&self, query: &Query) -> Result<Vec<Mismatch>, Refusal> {
        Ok(self.entries()?.flat_map(|entry| entry.first().mismatches(query)).collect())
    }

    /// Everything of a credential that a proof of these claims would reveal to `verifier`.
    pub fn preview(
        &self,
        id: &CredentialId,
        claims: &[String],
        verifier: &Origin,
    ) -> Result<Preview, Refusal> {
        let entry = self.load(id)?;
        let (copy, is_unlinkable) = Usage::copy_for(&self.0, &entry, verifier, false)?;
        Ok(Preview { is_unlinkable, ..copy.preview(claims).map_err(unavailable)? })
    }

    /// What `prove` makes of the copy that is `verifier`'s. The caller must have spent a grant for it.
    pub fn present(
        &self,
        id: &CredentialId,
        verifier: &Origin,
        prove: impl FnOnce(&Credential, &SecretKey, i64) -> Result<String, Unavailable>,
    ) -> Result<String, Refusal> {
        let entry = self.load(id)?;
        let (copy, _) = Usage::copy_for(&self.0, &entry, verifier, true)?;
        prove(copy, &self.key_of(copy)?, clock::seconds()).map_err(unavailable)
    }

    /// Adds all of them, or none.
    fn add(&self, mut entries: Vec<Entry>, marks: &Marks) -> Result<Vec<Listed>, Refusal> {
        for entry in &mut entries {
            entry.copies.iter().try_for_each(|copy| self.key_of(copy).map(drop))?;
            if let Some(earlier) = self.entries()?.find(|earlier| earlier.overlaps(entry)) {
                // Fails if this copy lacks claims of the earlier one, which would otherwise be lost.
                entry.succeed(earlier).map_err(|error| {
                    let message = format!("the wallet has a fuller copy; in this one, {error}");
                    Refusal::new(Code::CredentialRefused, message, "Remove that copy first.")
                })?;
            } else {
                // One that is damaged or from a newer Waybill is not overwritten.
                store::read::<store::CredentialFile>(&self.path(&entry.id()))?;
            }
            entry.mark(marks).map_err(unavailable)?;
        }
        entries.iter().map(|entry| self.save(entry)).collect()
    }

    fn save(&self, entry: &Entry) -> Result<Listed, Refusal> {
        store::write(&self.path(&entry.id()), entry.to_file())?;
        Ok(Usage::read(&self.0)?.listed(entry))
    }

    fn load(&self, id: &CredentialId) -> Result<Entry, Refusal> {
        let path = self.path(id);
        let file = store::read(&path)?.ok_or_else(|| unknown(id))?;
        Entry::from_file(file)
            .filter(|entry| entry.id() == *id)
            .ok_or_else(|| store::damaged(&path))
    }

    fn entries(&self) -> Result<impl Iterator<Item = Entry>, Refusal> {
        Ok(self.ids()?.into_iter().filter_map(|id| self.load(&id).ok()))
    }

    fn keep_key(&self, key: &SecretKey) -> Result<(), Refusal> {
        store::write(&self.key_path(&key.public()), KeyFile { jwk: key.to_secret_jwk() })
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
        store::names(&self.0.join("credentials"))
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

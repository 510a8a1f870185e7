//! What the person knows as one credential: a single one, or a batch of copies.

use waybill_shared::credential::{Credential, Issuers, Problem, Unavailable};
use waybill_shared::id::CredentialId;
use waybill_shared::wallet::Marks;
use waybill_system::clock;

use super::store::{CredentialFile, Provenance};

pub struct Entry {
    /// Never empty.
    pub copies: Vec<Credential>,
    pub provenance: Provenance,
}

impl Entry {
    pub fn group(credentials: Vec<Credential>) -> Vec<Self> {
        let mut entries = Vec::<Self>::new();
        for credential in credentials {
            match entries
                .iter_mut()
                .find(|entry| entry.copies.iter().all(|copy| copy.is_twin_of(&credential)))
            {
                Some(entry) => entry.copies.push(credential),
                None => entries
                    .push(Self { copies: vec![credential], provenance: Provenance::default() }),
            }
        }
        entries
    }

    pub fn from_file(file: CredentialFile) -> Option<Self> {
        let copies = [&file.credential]
            .into_iter()
            .chain(&file.copies)
            .map(|text| text.parse().ok())
            .collect::<Option<_>>()?;
        let mut entry = Self { copies, provenance: file.provenance };
        entry.mark(&file.marks).ok().map(|()| entry)
    }

    pub fn to_file(&self) -> CredentialFile {
        CredentialFile {
            credential: self.first().to_secret_text(),
            marks: self.first().marks(),
            copies: self.copies[1..].iter().map(Credential::to_secret_text).collect(),
            provenance: self.provenance.clone(),
        }
    }

    pub fn id(&self) -> CredentialId {
        self.first().id()
    }

    pub fn first(&self) -> &Credential {
        &self.copies[0]
    }

    pub fn mark(&mut self, marks: &Marks) -> Result<(), Unavailable> {
        self.copies.iter_mut().try_for_each(|copy| copy.mark(marks))
    }

    pub fn vouched_by(&mut self, issuers: &Issuers) -> Result<(), Problem> {
        self.copies.iter().try_for_each(|copy| copy.check_issuer(issuers, clock::seconds()))?;
        self.provenance.issuer = Some(issuers.as_str().to_owned());
        Ok(())
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.copies.iter().any(|own| other.copies.iter().any(|copy| copy.id() == own.id()))
    }

    /// Takes over the id, the marks and the other copies of an entry that it overlaps.
    pub fn succeed(&mut self, earlier: Self) -> Result<(), Unavailable> {
        self.mark(&earlier.first().marks())?;
        for copy in std::mem::replace(&mut self.copies, earlier.copies) {
            match self.copies.iter_mut().find(|own| own.id() == copy.id()) {
                Some(own) => *own = copy,
                None => self.copies.push(copy),
            }
        }
        let Provenance { issuer, source } = &mut self.provenance;
        (*issuer, *source) = (
            issuer.take().or(earlier.provenance.issuer),
            source.take().or(earlier.provenance.source),
        );
        Ok(())
    }
}

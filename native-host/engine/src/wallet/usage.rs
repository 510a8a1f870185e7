//! What has become of the credentials: which verifier has which copy, and what issuers last said.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use waybill_shared::credential::Credential;
use waybill_shared::id::CredentialId;
use waybill_shared::net::Origin;
use waybill_shared::refusal::Refusal;
use waybill_shared::wallet::{Batch, Listed, Standing, Status};
use waybill_system::clock;

use super::entry::Entry;
use super::store;

/// How long a copy that the person has reviewed is kept for its verifier, in seconds. No grant lasts longer.
const HELD: i64 = 3600;
/// How long a suspended credential is passed over before its issuer is asked again, in seconds.
const SUSPENSION: u64 = 600;

#[derive(Default, Serialize, Deserialize)]
pub struct Usage {
    /// By the copy's own id.
    copies: BTreeMap<CredentialId, Use>,
    pub standings: BTreeMap<CredentialId, Standing>,
}

#[derive(Serialize, Deserialize)]
struct Use {
    verifier: Origin,
    /// None once it has left.
    held_until: Option<i64>,
    /// Others have had it too, since the batch ran out.
    is_shared: bool,
}

impl Usage {
    pub fn read(wallet: &Path) -> Result<Self, Refusal> {
        let hint = "Restore it from a backup. If you delete it, copies that verifiers have seen count as unused.".to_owned();
        Ok(store::read(&path(wallet))
            .map_err(|refusal| Refusal { hint, ..refusal })?
            .unwrap_or_default())
    }

    pub fn change<T>(wallet: &Path, change: impl FnOnce(&mut Self) -> T) -> Result<T, Refusal> {
        let _lock = store::lock(&path(wallet))?;
        let mut usage = Self::read(wallet)?;
        let outcome = change(&mut usage);
        store::write(&path(wallet), usage).map(|()| outcome)
    }

    /// The copy that `verifier` has had, or else an unused one, and whether it is theirs alone.
    pub fn copy_for<'a>(
        wallet: &Path,
        entry: &'a Entry,
        verifier: &Origin,
        is_leaving: bool,
    ) -> Result<(&'a Credential, bool), Refusal> {
        if entry.copies.len() == 1 {
            return Ok((entry.first(), false));
        }
        Self::change(wallet, |usage| {
            let now = clock::seconds();
            usage.copies.retain(|_, used| used.held_until.is_none_or(|end| end > now));
            let valid = || entry.copies.iter().filter(|copy| copy.metadata().is_valid(now));
            let own = valid().find(|copy| {
                usage.copies.get(&copy.id()).is_some_and(|used| used.verifier == *verifier)
            });
            let copy = own
                .or_else(|| valid().find(|copy| !usage.copies.contains_key(&copy.id())))
                .unwrap_or(entry.first());
            let used = usage.copies.entry(copy.id()).or_insert_with(|| Use {
                verifier: verifier.clone(),
                held_until: Some(now),
                is_shared: false,
            });
            let is_theirs = used.verifier == *verifier;
            used.held_until = used.held_until.filter(|_| !is_leaving).map(|_| now + HELD);
            used.is_shared |= is_leaving && !is_theirs;
            (copy, is_theirs && !used.is_shared)
        })
    }

    pub fn is_taken_back(&self, id: &CredentialId, now: i64) -> bool {
        self.standings.get(id).is_some_and(|standing| match standing.state {
            Status::Revoked => true,
            Status::Suspended => {
                standing.checked_at.is_some_and(|then| then.abs_diff(now) < SUSPENSION)
            }
            Status::Valid | Status::Unchecked => false,
        })
    }

    pub fn listed(&self, entry: &Entry) -> Listed {
        let is_unused = |copy: &&Credential| {
            self.copies.get(&copy.id()).is_none_or(|used| used.held_until.is_some())
        };
        let batch = Batch {
            copies: entry.copies.len(),
            unused: entry.copies.iter().filter(is_unused).count(),
        };
        let unchecked = Standing { state: Status::Unchecked, checked_at: None, reason: None };
        Listed {
            batch: (batch.copies > 1).then_some(batch),
            status: entry
                .first()
                .status_entry()
                .map(|_| self.standings.get(&entry.id()).cloned().unwrap_or(unchecked)),
            source: entry.provenance.source.clone(),
            ..entry.first().listed()
        }
    }
}

fn path(wallet: &Path) -> PathBuf {
    wallet.join("use").join("record.json")
}

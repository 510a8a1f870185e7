//! A run's bundle or web archive, for the person.

use waybill_ledger::Ledger;
use waybill_shared::digest::Sha256;
use waybill_shared::id::RunId;
use waybill_shared::net::WebUrl;
use waybill_shared::person::{Secrets, Stamp};
use waybill_shared::record::{Disclosure, Extent};
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::home::{self, Draft, Home};
use waybill_system::keys::SigningKey;

use super::bundle::Written;
use super::{Pace, bundle, find_run, seal, secrets, timestamp, wacz};

#[derive(Clone, Default)]
pub struct Export {
    pub strict: bool,
    /// By default, a run that used the personal browser shows only its cited sentences.
    pub disclose: Option<Disclosure>,
    /// Withdrawn claims are only counted.
    pub omits_withdrawn: bool,
    /// A WACZ file, with the bundle inside.
    pub as_archive: bool,
    pub tsa: Option<WebUrl>,
}

pub struct Exported {
    pub root: Sha256,
    pub disclosure: Disclosure,
    pub written: Written,
    pub secrets: Secrets,
    /// If an authority was asked: its time, or why there is none.
    pub timestamp: Option<Result<Stamp, Refusal>>,
}

impl Export {
    /// Seals the run if need be.
    pub fn write(
        &self,
        home: &Home,
        ledger: &Ledger,
        run: &RunId,
        draft: Draft,
    ) -> Result<Exported, Refusal> {
        let (key, pace): (_, Pace) = (SigningKey::load(home)?, &|_| Ok(()));
        self.extent(ledger, run)?;
        if self.as_archive {
            wacz::ensure_has_pages(ledger, run)?;
        }
        let sealed = seal::seal(
            ledger,
            &key,
            run,
            seal::Demands { strict: self.strict, supported: false },
            pace,
        )?;
        // A private capture may have joined it meanwhile.
        let extent = self.extent(ledger, run)?;
        let secrets = secrets::scan(ledger, run, extent, pace)?;
        let timestamp =
            self.tsa.as_ref().map(|authority| timestamp::stamp(ledger, &sealed, authority));
        let written = if self.as_archive {
            let inner = Draft::new(draft.path())
                .map_err(|error| home::failed("write", draft.path(), &error))?;
            bundle::fill(ledger, &key, &sealed, extent, &inner, pace)?;
            wacz::write(ledger, run, inner.file.as_file(), draft)?
        } else {
            bundle::write(ledger, &key, &sealed, extent, draft, pace)?
        };
        ledger.jot(|tx| Ok(tx.note_save(run, &written.path.to_string_lossy())?))?;
        Ok(Exported {
            root: sealed.seal.root,
            disclosure: extent.disclosure(),
            written,
            secrets,
            timestamp,
        })
    }

    fn extent(&self, ledger: &Ledger, run: &RunId) -> Result<Extent, Refusal> {
        let is_cited = ledger.read(|tx| find_run(tx, run))?.personal || self.omits_withdrawn;
        let invalid = |message, hint| Err(Refusal::new(Code::InvalidInput, message, hint));
        match self.disclose.unwrap_or(if is_cited { Disclosure::Cited } else { Disclosure::Full }) {
            Disclosure::Cited if self.as_archive => invalid(
                "a web archive holds whole pages and every claim, so it cannot show only the cited sentences",
                "Export a bundle, or give --disclose full. A run that used your own browser is cited unless you do.",
            ),
            Disclosure::Full if self.omits_withdrawn => invalid(
                "a full bundle shows every claim",
                "Give --disclose cited, or leave out --omit-withdrawn.",
            ),
            Disclosure::Cited if self.omits_withdrawn => Ok(Extent::Standing),
            disclosure => Ok(disclosure.into()),
        }
    }
}

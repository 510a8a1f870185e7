//! A run's bundle, for the person.

use waybill_ledger::Ledger;
use waybill_shared::digest::Sha256;
use waybill_shared::id::RunId;
use waybill_shared::net::WebUrl;
use waybill_shared::person::Secrets;
use waybill_shared::record::Disclosure;
use waybill_shared::refusal::Refusal;
use waybill_system::home::{Draft, Home};
use waybill_system::keys::SigningKey;

use super::{Pace, bundle, find_run, seal};
use crate::evidence::bundle::Written;
use crate::evidence::{secrets, timestamp};

pub struct Exported {
    pub root: Sha256,
    pub disclosure: Disclosure,
    pub written: Written,
    pub secrets: Secrets,
    /// If an authority was asked: its time, or why there is none.
    pub timestamp: Option<Result<String, Refusal>>,
}

/// Seals a run if need be, and writes its bundle. By default, one that used the personal browser
/// shows only its cited sentences.
pub fn export(
    home: &Home,
    ledger: &Ledger,
    run: &RunId,
    strict: bool,
    disclose: Option<Disclosure>,
    tsa: Option<&WebUrl>,
    draft: Draft,
) -> Result<Exported, Refusal> {
    let key = SigningKey::load(home)?;
    let pace: Pace = &|_| Ok(());
    let sealed = seal::seal(ledger, &key, run, seal::Demands { strict, supported: false }, pace)?;
    let personal = ledger.read(|tx| find_run(tx, run))?.personal;
    let disclosure =
        disclose.unwrap_or(if personal { Disclosure::Cited } else { Disclosure::Full });
    let secrets = secrets::scan(ledger, run, disclosure, pace)?;
    let timestamp = tsa.map(|authority| timestamp::stamp(ledger, &sealed, authority));
    let written = bundle::write(ledger, &key, &sealed, disclosure, draft, pace)?;
    Ok(Exported { root: sealed.seal.root, disclosure, written, secrets, timestamp })
}

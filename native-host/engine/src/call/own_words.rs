//! What an agent sends to sites is noted before it goes, so that no capture shows it as a site's own.

use std::collections::BTreeSet;

use waybill_capture::echo::{self, Prints};
use waybill_shared::net::WebUrl;
use waybill_shared::record::Provenance;
use waybill_shared::refusal::Refusal;
use waybill_shared::session::Surface;
use waybill_system::clock;

use super::Call;

/// For how many seconds a short phrase counts. It is often an ordinary one that was searched for.
const SHORT_LASTS: i64 = 86_400;

/// Returns the ids by which to take the note back, if nothing was sent after all.
pub fn note(call: &Call, prints: &Prints, address: &str) -> Result<Vec<i64>, Refusal> {
    let (Prints { short, long }, site) = (prints, echo::site(address));
    if short.is_empty() {
        return Ok(Vec::new());
    }
    let rows = [(site.as_deref(), short), (None, long)]
        .into_iter()
        .filter(|(_, prints)| !prints.is_empty());
    call.jot(|tx| rows.map(|(site, prints)| tx.add_phrases(site, prints)).collect())
}

/// Notes the words in `url` as sent to the site of `address`.
pub fn note_url(call: &Call, url: &WebUrl, address: &str) -> Result<(), Refusal> {
    note(call, &Prints::of_url(url.as_str()), address).map(drop)
}

/// The fingerprints of what a page may be repeating. `others` are the sites that led to it.
pub fn known(call: &Call, provenance: &Provenance, others: &[String]) -> Result<Vec<u8>, Refusal> {
    let url = provenance.url.as_deref().unwrap_or_default();
    let requested =
        provenance.obtained.as_ref().and_then(|obtained| obtained.requested_url.as_deref());
    let sites: BTreeSet<_> = requested
        .into_iter()
        .chain([url])
        .filter_map(echo::site)
        .chain(others.iter().cloned())
        .collect();
    // In the person's browser an agent may have other means to open an address.
    let is_unseen =
        provenance.source == Provenance::PERSONAL && call.session.terms.surface != Surface::Popup;
    let Prints { short, long } = if is_unseen { Prints::of_url(url) } else { Prints::default() };
    call.read(|tx| {
        let mut prints = [short, long, tx.phrases(None, 0)?].concat();
        for site in &sites {
            prints.extend(tx.phrases(Some(site), clock::seconds() - SHORT_LASTS)?);
        }
        Ok(prints)
    })
}

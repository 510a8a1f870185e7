//! Asking issuers whether they have taken credentials back.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::time::Duration;

use waybill_shared::credential::{Issuers, StatusEntry};
use waybill_shared::id::CredentialId;
use waybill_shared::net::AllowList;
use waybill_shared::refusal::Refusal;
use waybill_shared::wallet::{Standing, Status};
use waybill_system::clock;

use super::entry::Entry;
use super::usage::Usage;
use super::web::{Web, address};
use super::{Wallet, issuer};

const PATIENCE: Duration = Duration::from_secs(8);

impl Wallet {
    /// How long one check serves for a request, its review and its approval, in seconds.
    pub const RECENT: u64 = 60;

    /// Fetches the credential's status, unless that was done in the last `max_age` seconds. None if it has none.
    pub fn check_status(
        &self,
        id: &CredentialId,
        named: &AllowList,
        max_age: u64,
    ) -> Result<Option<Standing>, Refusal> {
        let (entry, now) = (self.load(id)?, clock::seconds());
        let known = Usage::read(&self.0)?.listed(&entry).status;
        if known
            .as_ref()
            .is_none_or(|known| known.checked_at.is_some_and(|then| then.abs_diff(now) < max_age))
        {
            return Ok(known);
        }
        let found = look_up(&entry, named);
        Usage::change(&self.0, |usage| {
            // An issuer that falls silent has not changed its mind.
            let earlier = usage
                .standings
                .get(id)
                .map(|earlier| earlier.state)
                .filter(|state| state.is_taken_back());
            let state = found.as_ref().ok().copied().or(earlier).unwrap_or(Status::Unchecked);
            let standing = Standing { state, checked_at: Some(now), reason: found.err() };
            usage.standings.insert(id.clone(), standing.clone());
            Some(standing)
        })
    }
}

/// For a verifier, which has trusted the credential that names `uri`.
pub fn fetch_status_list(uri: &str) -> Result<String, String> {
    let web = address(uri)
        .and_then(|url| Web::around(Some(url.origin()), &AllowList::default(), PATIENCE));
    fetch(&web.map_err(|refusal| refusal.message)?, uri)
}

/// A batch is taken back if any of its copies is.
fn look_up(entry: &Entry, named: &AllowList) -> Result<Status, String> {
    let name = &entry.first().metadata().issuer;
    let home =
        entry.provenance.source.clone().or_else(|| Some(address(name).ok()?.origin().clone()));
    let web = Web::around(home.as_ref(), named, PATIENCE).map_err(|refusal| refusal.message)?;
    let known: Vec<Issuers> = entry
        .provenance
        .issuer
        .iter()
        .flat_map(|text| text.parse())
        .chain(entry.first().stated_issuer())
        .collect();
    // Lists may be signed with a newer key than the credential was.
    let published = LazyCell::new(|| issuer::published(name, &web).ok());
    let (mut lists, mut outcome) = (BTreeMap::new(), Ok(Status::Valid));
    for place in entry.copies.iter().filter_map(|copy| copy.status_entry()) {
        let status = place.and_then(|place| {
            let list = lists
                .entry(place.uri.clone())
                .or_insert_with(|| fetch(&web, &place.uri))
                .as_ref()?;
            let mut status =
                Err("its issuer publishes no keys; import it again with --issuer".to_owned());
            for keys in
                known.iter().map(Some).chain(std::iter::once_with(|| published.as_ref())).flatten()
            {
                status = place.read(list, keys, clock::seconds());
                if status.is_ok() {
                    break;
                }
            }
            status
        });
        match status {
            Ok(status) if status.is_taken_back() => return Ok(status),
            status => outcome = outcome.and(status),
        }
    }
    outcome
}

fn fetch(web: &Web, uri: &str) -> Result<String, String> {
    address(uri)
        .and_then(|url| web.text("status list", &url, StatusEntry::MEDIA_TYPE))
        .map_err(|refusal| refusal.message)
}

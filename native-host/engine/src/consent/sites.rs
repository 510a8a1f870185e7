//! The standing list.

use waybill_ledger::{Ledger, Tx};
use waybill_shared::net::{AllowList, Pattern};
use waybill_shared::person::Site;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::Access;
use waybill_system::home::Home;

use crate::config::Config;

/// The ledger's entries, and then those that only `config.toml` has.
pub fn standing(tx: &Tx, config: &Config) -> Result<Vec<Site>, Refusal> {
    let mut sites = tx.sites()?;
    for entry in &config.allow {
        match sites.iter_mut().find(|site| site.pattern == entry.0) {
            Some(site) => site.in_config = true,
            None => sites.push(Site { in_config: true, ..readable(entry.0.clone()) }),
        }
    }
    Ok(sites)
}

/// Every site that the person has named.
pub fn named(ledger: &Ledger, home: &Home) -> Result<AllowList, Refusal> {
    let config = Config::load(home)?;
    Ok(AllowList(
        ledger.read(|tx| standing(tx, &config))?.into_iter().map(|site| site.pattern).collect(),
    ))
}

pub fn readable(pattern: Pattern) -> Site {
    Site { pattern, access: Access::Read, wallet: false, in_config: false }
}

pub(super) fn set(tx: &Tx, site: &Site) -> Result<(), Refusal> {
    let invalid = |message, hint| Err(Refusal::new(Code::InvalidInput, message, hint));
    match site.pattern {
        Pattern::Public => invalid(
            "`public` is for isolated browsers only",
            "Name a site, like https://example.com.",
        ),
        Pattern::Domain { .. } if site.access == Access::Submit => invalid(
            "Submit is only for origins named one by one",
            "Name the origin, or choose Act.",
        ),
        _ => Ok(tx.set_site(site)?),
    }
}

/// Removes a site, also from the sessions that were given it, and what was allowed there.
pub fn disallow(tx: &Tx, config: &Config, pattern: &Pattern) -> Result<(), Refusal> {
    if config.allow.iter().any(|entry| entry.0 == *pattern) {
        let message = format!("{pattern} is listed in config.toml");
        return Err(Refusal::new(Code::InvalidInput, message, "Remove it there."));
    }
    if !tx.remove_site(pattern)? {
        let message = format!("{pattern} is not on the list");
        return Err(Refusal::new(Code::NotFound, message, "`waybill allow` shows the entries."));
    }
    for allowance in tx.allowances()?.iter().filter(|one| pattern.names(&one.kind.site)) {
        tx.remove_allowance(allowance.id)?;
    }
    for session in tx.sessions()?.iter().filter(|session| session.profile.is_some()) {
        for origin in tx.session_origins(&session.id)?.iter().filter(|origin| pattern.names(origin))
        {
            tx.remove_session_origin(&session.id, origin)?;
        }
    }
    Ok(())
}

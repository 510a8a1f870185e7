//! `waybill allow`.

use waybill_engine::Person;
use waybill_engine::config::Config;
use waybill_engine::consent::sites;
use waybill_shared::net::Pattern;
use waybill_shared::person::Site;
use waybill_shared::session::Access;
use waybill_system::home::Home;

use super::terminal::{note, say, say_json};
use super::{Exit, named};

/// Let agents use a site in your own browser; with no site, list those allowed
#[derive(clap::Args)]
pub struct Args {
    /// An origin, a host, *.host, or a pasted URL
    #[arg(value_name = "ORIGIN")]
    pattern: Option<Pattern>,
    /// What agents may do there; only the popup gives `submit` [default: as before, or read]
    #[arg(long, value_name = "LEVEL", requires = "pattern", value_parser = named::<Access>(&["read", "act"]))]
    access: Option<Access>,
    /// It may be the audience of a proof from your wallet
    #[arg(long, requires = "pattern")]
    wallet: bool,
    /// It may no longer be
    #[arg(long, requires = "pattern", conflicts_with = "wallet")]
    no_wallet: bool,
    /// Take it off the list
    #[arg(long, requires = "pattern", conflicts_with_all = ["access", "wallet", "no_wallet"])]
    remove: bool,
    /// List as JSON Lines
    #[arg(long, conflicts_with = "pattern")]
    json: bool,
}

pub fn run(args: Args) -> Exit {
    let home = Home::find()?;
    let (config, person) = (Config::load(&home)?, Person::open(home)?);
    let standing = person.ledger.read(|tx| sites::standing(tx, &config))?;
    match args.pattern {
        None if standing.is_empty() => {
            note("No site is allowed yet. Try: waybill allow https://example.com")
        }
        None => standing
            .iter()
            .for_each(|site| if args.json { say_json(site) } else { say(described(site)) }),
        Some(pattern) if args.remove => {
            person.disallow(&pattern)?;
            say(format_args!("Removed {pattern}"));
        }
        Some(pattern) => {
            let mut site = standing
                .into_iter()
                .find(|site| site.pattern == pattern)
                .unwrap_or_else(|| sites::readable(pattern));
            site.access = args.access.unwrap_or(site.access);
            site.wallet = (site.wallet || args.wallet) && !args.no_wallet;
            person.allow(&site)?;
            say(format_args!("Allowed {}", described(&site)));
            if site.pattern.is_sweeping() {
                note(format_args!(
                    "{} takes in the sites of countless owners, each with your login. Name those that you mean.",
                    site.pattern
                ));
            }
        }
    }
    Ok(0)
}

fn described(site: &Site) -> String {
    let wallet = if site.wallet { ", may ask the wallet" } else { "" };
    format!(
        "{}: {}{wallet}{}",
        site.pattern,
        site.access,
        if site.in_config { " (in config.toml)" } else { "" }
    )
}

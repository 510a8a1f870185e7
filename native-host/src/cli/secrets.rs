//! `waybill scan-secrets`.

use clap::builder::TypedValueParser;
use waybill_engine::evidence::secrets;
use waybill_ledger::Ledger;
use waybill_shared::id::RunId;
use waybill_shared::person::{Finding, Secrets};
use waybill_shared::record::Disclosure;
use waybill_system::home::Home;

use super::Exit;
use super::terminal::{note, say, say_json};

/// Look for credentials in what a run's bundle would hold; exit 1 if there are any
#[derive(clap::Args)]
pub struct Args {
    /// Its id, from `waybill runs`
    run: RunId,
    /// Scan whole pages, or only what a cited bundle shows
    #[arg(long, value_parser = disclosure(), default_value = "full")]
    disclose: Disclosure,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Exit {
    let ledger = Ledger::open(&Home::find()?)?;
    let secrets = secrets::scan(&ledger, &args.run, args.disclose.into(), &|_| Ok(()))?;
    if args.json {
        say_json(&secrets);
    } else {
        lines(&secrets).for_each(say);
        if secrets.findings.is_empty() {
            say(format_args!("No secret was found in the {} bundle.", args.disclose));
        }
        if secrets.unscanned > 0 {
            say(format_args!(
                "Pictures and binary files that were not read: {}",
                secrets.unscanned
            ));
        }
    }
    Ok(u8::from(!secrets.findings.is_empty()))
}

/// Tells the person what a bundle that they have just written holds.
pub fn warn(secrets: &Secrets) {
    if !secrets.findings.is_empty() {
        note("warning: this bundle may hold secrets. Look before you pass it on:");
        lines(secrets).for_each(|line| note(format_args!("  {line}")));
    }
}

pub fn disclosure() -> impl TypedValueParser<Value = Disclosure> {
    super::named(&["cited", "full"])
}

fn lines(secrets: &Secrets) -> impl Iterator<Item = String> {
    let line = |Finding { kind, masked, place }: &Finding| format!("{kind} {masked} in {place}");
    let more = (secrets.more > 0).then(|| format!("and {} more", secrets.more));
    secrets.findings.iter().map(line).chain(more)
}

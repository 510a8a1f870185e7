//! `waybill key`.

use waybill_ledger::Ledger;
use waybill_system::home::Home;
use waybill_system::keys::SigningKey;

use super::Exit;
use super::terminal::{note, say};

/// Print the public signing key, to give to whoever verifies your bundles
#[derive(clap::Args)]
pub struct Args {
    /// Make a new key first; bundles signed with the old one stay trusted here
    #[arg(long)]
    rotate: bool,
}

pub fn run(args: &Args) -> Exit {
    let home = Home::find()?;
    if !home.signing_key().exists() && home.ledger().exists() {
        // Its seals show whether there was a key.
        Ledger::open(&home)?;
    }
    let key = if args.rotate { SigningKey::rotate(&home)? } else { SigningKey::load(&home)? };
    if args.rotate {
        note(format_args!("The old public key is kept in {}.", home.allowed_signers().display()));
    }
    say(key.signer());
    Ok(0)
}

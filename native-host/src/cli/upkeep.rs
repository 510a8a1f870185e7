//! `waybill backup`, `restore`, `recover` and `compact`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use serde_json::json;
use waybill_engine::{Person, evidence};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wording::count;
use waybill_system::home::Home;
use waybill_verifier::time::readable;

use super::Exit;
use super::output_file::draft;
use super::terminal::{note, read_secret, say};
use crate::upkeep::{backup, recover, restore};

/// Write the ledger, keys, wallet and settings to one file; safe while agents work
#[derive(clap::Args)]
pub struct BackupArgs {
    /// The file to write
    file: PathBuf,
    /// Encrypt it with a passphrase, from the terminal or standard input
    #[arg(long)]
    passphrase: bool,
}

/// Put a backup back into an empty home
#[derive(clap::Args)]
pub struct RestoreArgs {
    /// What `waybill backup` wrote; any passphrase is read from the terminal or standard input
    file: PathBuf,
    /// Set aside what the home holds now
    #[arg(long)]
    replace: bool,
    /// Taken for symmetry with `backup`; a passphrase is asked for whenever there is one
    #[arg(long, hide = true)]
    passphrase: bool,
}

pub fn backup(args: &BackupArgs) -> Exit {
    let home = Home::find()?;
    backup::ensure_outside(&home, &args.file)?;
    let (draft, person) = (draft(&args.file)?, Person::open(home)?);
    let passphrase = args.passphrase.then(new_passphrase).transpose()?;
    person.act("backup", &json!({ "encrypted": args.passphrase }), |_| Ok(()))?;
    let made = backup::make(&person.home, &person.ledger, draft, passphrase.as_deref())?;
    say(format_args!(
        "Wrote {} ({}, {}), and read it back.",
        args.file.display(),
        count(made.runs, "run"),
        megabytes(made.bytes)
    ));
    if passphrase.is_none() {
        note(
            "It holds your keys, your wallet and every page, unencrypted. Before it leaves this machine, make one with --passphrase.",
        );
    }
    made.fault.map_or(Ok(0), Err)
}

pub fn restore(args: &RestoreArgs) -> Exit {
    let done = restore::put_back(&Home::find()?, &args.file, args.replace, passphrase)?;
    say(format_args!(
        "Restored {} as of {}. No session or grant is revived.",
        count(done.runs, "run"),
        readable(&done.made_at)
    ));
    done.set_aside
        .iter()
        .for_each(|folder| say(format_args!("What the home held is in {}.", folder.display())));
    if done.changes_key {
        note(
            "The backup's signing key signs from now on. Bundles of the replaced one stay trusted here.",
        );
    }
    note(if done.has_caught_up {
        "The log of seals goes on unbroken, with the seals and proofs' nonces of the replaced ledger. Other nonces spent since the backup are forgotten, \
        so `proof verify` could accept a proof again, and the wallet could reuse a copy."
    } else {
        "Nonces spent since the backup are forgotten, so a proof could be given or accepted again, and the wallet could reuse a copy.\n\
        If you sealed runs since, the log of seals forks here. `waybill seals` says so, and so does each later bundle."
    });
    done.fault.map_or(Ok(0), Err)
}

pub fn recover() -> Exit {
    if !recover::all(&Home::find()?, &say)? {
        say("No key, ledger or run is lost or damaged.");
    }
    Ok(0)
}

pub fn compact() -> Exit {
    let person = Person::open(Home::find()?)?;
    let Person { home, ledger, .. } = &person;
    let size = || {
        ["", "-wal"]
            .iter()
            .flat_map(|ending| home.ledger().with_extension(format!("sqlite{ending}")).metadata())
            .map(|file| file.len())
            .sum()
    };
    let before = size();
    let after = person.announce("compact", &json!({}), || {
        evidence::finish_abandoned(home, ledger).and_then(|()| ledger.compact()).map(|()| size())
    })?;
    say(format_args!("The ledger took {}, and now takes {}.", megabytes(before), megabytes(after)));
    Ok(0)
}

fn passphrase() -> Result<String, Refusal> {
    let hint = "Nothing was changed. Type it at the prompt, or give it on standard input.";
    Some(read_secret("passphrase")?)
        .filter(|typed| !typed.is_empty())
        .ok_or_else(|| Refusal::new(Code::InvalidInput, "the passphrase is empty", hint))
}

fn new_passphrase() -> Result<String, Refusal> {
    let typed = passphrase()?;
    if io::stdin().is_terminal() && read_secret("same again")? != typed {
        let hint = "Nothing was written. Give it again.";
        return Err(Refusal::new(Code::InvalidInput, "the two passphrases differ", hint));
    }
    Ok(typed)
}

fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}

//! `waybill seals`: the transparency log.

use std::path::{Path, PathBuf};

use serde_json::json;
use waybill_ledger::Ledger;
use waybill_shared::refusal::Refusal;
use waybill_system::home::Home;
use waybill_verifier::time::log::Checkpoint;

use super::Exit;
use super::input_file::Wanted;
use super::terminal::{note, say, say_json};

const CHECKPOINT: Wanted =
    Wanted { name: "checkpoint", hint: "Give time/checkpoint.json from a bundle." };

/// List or check the append-only log of every root that was sealed here
#[derive(clap::Args)]
pub struct Args {
    /// Check every entry and checkpoint, and that no sealed run is missing
    #[arg(long)]
    check: bool,
    /// Also check that the log still leads to this earlier checkpoint, from a bundle's time folder
    #[arg(long, value_name = "checkpoint.json")]
    against: Option<PathBuf>,
    /// Print JSON Lines, each with its signed checkpoint
    #[arg(long, conflicts_with_all = ["check", "against"])]
    json: bool,
}

pub fn run(args: &Args) -> Exit {
    let ledger = Ledger::open(&Home::find()?)?;
    for restored in ledger.read(|tx| Ok(tx.restores()?))? {
        note(format_args!("The log of seals {restored}."));
    }
    if args.check || args.against.is_some() {
        let (kept, trust) =
            (args.against.as_deref().map(kept).transpose()?, waybill_system::keys::trusted()?);
        let problem = ledger
            .read(|tx| waybill_engine::evidence::seal_log::audit(tx, &trust, kept.as_ref()))?;
        say(problem.as_ref().map_or("The log is whole.".into(), |why| format!("FAILED: {why}.")));
        return Ok(u8::from(problem.is_some()));
    }
    let entries = ledger.read(|tx| Ok(tx.log_entries()?))?;
    if entries.is_empty() {
        note("Nothing has been sealed yet.");
    }
    for entry in entries {
        let checkpoint = serde_json::from_str(&entry.checkpoint);
        let time = checkpoint.map_or_else(|_| "damaged".to_owned(), |it: Checkpoint| it.signed_at);
        if args.json {
            say_json(&json!({
                "index": entry.inclusion.index, "sealed_at": time, "root": entry.root, "seal": entry.seal,
                "checkpoint": entry.checkpoint, "signature": entry.signature,
            }));
        } else {
            say(format_args!("{:>5}  {time}  {}", entry.inclusion.index + 1, entry.root));
        }
    }
    Ok(0)
}

fn kept(path: &Path) -> Result<Checkpoint, Refusal> {
    serde_json::from_str(&CHECKPOINT.read(path)?).map_err(|error| CHECKPOINT.unusable(path, error))
}

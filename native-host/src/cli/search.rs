//! `waybill search`.

use serde_json::json;
use waybill_shared::session::Workspace;

use super::Exit;
use super::terminal::{note, say};
use crate::home::Home;
use crate::ledger::Ledger;
use crate::search;

/// Print the passages of past captures and claims that have these words, best first
#[derive(clap::Args)]
pub struct Args {
    /// All must occur; double quotes inside an argument make a phrase
    #[arg(required = true, allow_negative_numbers = true)]
    words: Vec<String>,
    /// Search only this workspace [default: all]
    #[arg(long, value_name = "NAME")]
    workspace: Option<String>,
    /// How many to print
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: u32,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Exit {
    let (query, workspace) = (args.words.join(" "), args.workspace.map(Workspace::stored));
    let hits = Ledger::open(&Home::find()?)?
        .read(|tx| search::find(tx, &query, workspace.as_ref(), 0, args.limit))?;
    if hits.is_empty() {
        note("No capture or claim has all of those words.");
    }
    for hit in hits {
        if args.json {
            say(json!(hit));
            continue;
        }
        say(hit.passage.replace('\n', " "));
        if let Some(claim) = &hit.claim {
            say(format_args!("  claim {}: {}", claim.id, claim.statement.replace('\n', " ")));
        }
        say(format_args!("  {}", hit.url.as_deref().unwrap_or("(supplied)")));
        say(format_args!(
            "  {}  {}  {}  {}\n",
            hit.run, hit.capture, hit.captured_at, hit.workspace
        ));
    }
    Ok(0)
}

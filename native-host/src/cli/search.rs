//! `waybill search`.

use indicatif::ProgressBar;
use waybill_engine::config::Config;
use waybill_engine::search;
use waybill_engine::search::{Meaning, Query};
use waybill_ledger::Ledger;
use waybill_models::Settings;
use waybill_shared::person::Hit;
use waybill_shared::session::Workspace;
use waybill_system::home::Home;

use super::Exit;
use super::terminal::{note, say, say_json};

/// Print the passages of past captures and claims that have these words, then those of like meaning
#[derive(clap::Args)]
pub struct Args {
    /// All must occur; double quotes inside an argument make a phrase
    #[arg(required_unless_present = "embed", allow_negative_numbers = true)]
    words: Vec<String>,
    /// Search only this workspace [default: all]
    #[arg(long, value_name = "NAME")]
    workspace: Option<String>,
    /// How many to print
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: u32,
    /// Load no model, and go by the words alone
    #[arg(long, conflicts_with = "embed")]
    words_only: bool,
    /// First embed everything that is new, however long that takes
    #[arg(long)]
    embed: bool,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Exit {
    let (words, workspace) = (args.words.join(" "), args.workspace.map(Workspace::stored));
    let home = Home::find()?;
    let (ledger, models) = (Ledger::open(&home)?, Config::load(&home)?.models);
    if args.embed {
        embed(&ledger, &models, workspace.as_ref())?;
        if args.words.is_empty() {
            return Ok(0);
        }
    }
    let query = Query { words: &words, workspace: workspace.as_ref(), skip: 0, limit: args.limit };
    let found = search::find(&ledger, &query, Some(&models).filter(|_| !args.words_only))?;
    found.hits.iter().for_each(|hit| if args.json { say_json(hit) } else { print(hit) });
    if found.hits.is_empty() {
        note("No capture or claim has all of those words.");
    }
    if let Some(trouble) = found.trouble {
        note(format_args!("This went by words only: {}. {}", trouble.message, trouble.hint));
    } else if found.unembedded > 0 {
        note(format_args!(
            "{} captures and claims were searched by words only. `waybill search --embed` catches up.",
            found.unembedded
        ));
    }
    Ok(0)
}

fn embed(ledger: &Ledger, settings: &Settings, workspace: Option<&Workspace>) -> Exit {
    let missing =
        || waybill_models::unavailable("the embedder is not installed", waybill_models::FETCH);
    let meaning = Meaning::load(settings)?.ok_or_else(missing)?;
    let backlog = meaning.backlog(ledger, workspace)?;
    let bar = ProgressBar::new(backlog.len() as u64);
    bar.wrap_iter(backlog.iter()).try_for_each(|entry| meaning.embed(ledger, *entry))?;
    bar.finish_and_clear();
    note(format_args!("Embedded {} captures and claims.", backlog.len()));
    Ok(0)
}

fn print(hit: &Hit) {
    say(hit.passage.replace('\n', " "));
    if let Some(claim) = &hit.claim {
        say(format_args!("  claim {}: {}", claim.id, claim.statement.replace('\n', " ")));
    }
    let remarks = hit.remarks().into_iter().map(|remark| format!("({remark})"));
    say(format_args!("  {}", hit.url.iter().cloned().chain(remarks).collect::<Vec<_>>().join(" ")));
    say(format_args!("  {}  {}  {}  {}\n", hit.run, hit.capture, hit.captured_at, hit.workspace));
}

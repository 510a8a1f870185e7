//! `waybill search`.

use indicatif::ProgressBar;
use waybill_engine::config::Config;
use waybill_engine::evidence::find_run;
use waybill_engine::search;
use waybill_engine::search::{Meaning, Query};
use waybill_ledger::Ledger;
use waybill_models::Settings;
use waybill_shared::id::RunId;
use waybill_shared::person::Hit;
use waybill_shared::session::Workspace;
use waybill_system::home::Home;

use super::terminal::{note, say, say_json};
use super::{Exit, name_of, spreadsheet};

/// Print the passages of past captures and claims that have these words, then those of like meaning
#[derive(clap::Args)]
pub struct Args {
    /// All must occur; double quotes inside an argument make a phrase
    #[arg(required_unless_present = "embed", allow_negative_numbers = true)]
    words: Vec<String>,
    /// Search only this workspace [default: all]
    #[arg(long, value_name = "NAME")]
    workspace: Option<String>,
    /// Search only this run
    #[arg(long)]
    run: Option<RunId>,
    /// Give up to this many passages of each page
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    passages: u16,
    /// How many pages and claims to print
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
    /// Print a table for a spreadsheet
    #[arg(long, conflicts_with = "json")]
    csv: bool,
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
    args.run.iter().try_for_each(|run| ledger.read(|tx| find_run(tx, run).map(drop)))?;
    let query = Query {
        words: &words,
        workspace: workspace.as_ref(),
        skip: 0,
        limit: args.limit,
        run: args.run.as_ref(),
        more_passages: usize::from(args.passages - 1),
    };
    let found = search::find(&ledger, &query, Some(&models).filter(|_| !args.words_only))?;
    if args.csv {
        spreadsheet::say(
            "passage title url captured_at statement remarks found_by run capture claim workspace"
                .split(' '),
            found.hits.iter().map(row),
        );
    } else {
        found.hits.iter().for_each(|hit| if args.json { say_json(hit) } else { print(hit) });
    }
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

fn row(hit: &Hit) -> Vec<String> {
    let Hit { passage, title, url, captured_at, claim, run, capture, workspace, by, .. } =
        hit.clone();
    let (claim, statement) =
        claim.map(|claim| (claim.id.to_string(), claim.statement)).unwrap_or_default();
    vec![
        passage,
        title,
        url.unwrap_or_default(),
        captured_at,
        statement,
        hit.remarks().join("; "),
        name_of(&by),
        run.to_string(),
        capture.to_string(),
        claim,
        workspace.to_string(),
    ]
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

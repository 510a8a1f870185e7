//! `waybill log` and `waybill prune`.

use serde_json::json;
use waybill_engine::config::Config;
use waybill_engine::{Person, evidence};
use waybill_ledger::Ledger;
use waybill_shared::person::LogLine;
use waybill_shared::wording::count;
use waybill_system::clock;
use waybill_system::home::Home;

use super::Exit;
use super::terminal::{note, say, say_json};

/// Print the audit log: every call and refusal, oldest first
#[derive(clap::Args)]
pub struct Args {
    /// Only refusals
    #[arg(long)]
    refused: bool,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
    /// Check that no row was edited or removed, in place of printing them
    #[arg(long)]
    check: bool,
}

/// Delete the runs and log rows that are past their retention periods in config.toml
#[derive(clap::Args)]
pub struct PruneArgs {
    /// Only name the runs that would go
    #[arg(long)]
    dry_run: bool,
    /// If the log fails its check, go on, and check only later rows from now on
    #[arg(long, conflicts_with = "dry_run")]
    accept_damage: bool,
}

#[derive(serde::Serialize)]
struct Attributed<'a> {
    #[serde(flatten)]
    line: &'a LogLine,
    actor: &'static str,
}

pub fn run(args: &Args) -> Exit {
    let ledger = Ledger::open(&Home::find()?)?;
    if args.check {
        let checked = ledger.check_log()?;
        say(match &checked {
            Ok(rows) if args.json => json!({ "ok": true, "rows": rows }).to_string(),
            Err(problem) if args.json => {
                json!({ "ok": false, "problem": problem.to_string() }).to_string()
            }
            Ok(rows) => format!("The log is intact: {rows} rows chain up to its signed head."),
            Err(problem) => format!("FAILED: {problem}. {}", problem.hint()),
        });
        return Ok(u8::from(checked.is_err()));
    }
    let mut last = i64::MIN;
    loop {
        let lines = ledger.read(|tx| Ok(tx.log_after(last, args.refused, 1000)?))?;
        lines.iter().for_each(|line| {
            if args.json {
                say_json(&Attributed { line, actor: line.actor() })
            } else {
                say(described(line))
            }
        });
        match lines.last() {
            Some(line) => last = line.seq,
            None => return Ok(0),
        }
    }
}

pub fn prune(args: &PruneArgs) -> Exit {
    let home = Home::find()?;
    let (retention, person) = (Config::load(&home)?.retention, Person::open(home)?);
    let Person { home, ledger, .. } = &person;
    let days_ago = |days: u32| clock::at(clock::seconds() - i64::from(days) * 86_400);
    let (runs_until, log_until) = (days_ago(retention.capture_days), days_ago(retention.log_days));
    let runs = ledger.read(|tx| Ok(tx.runs_idle_since(&runs_until)?))?;
    if args.dry_run {
        runs.iter().for_each(say);
        note(format_args!("{} would go, and the log up to {log_until}.", count(runs.len(), "run")));
        return Ok(0);
    }
    // Otherwise a row could be made to vanish by backdating it.
    let damage = ledger.check_log()?.err();
    match &damage {
        Some(_) if args.accept_damage => ledger.restart_log()?,
        Some(problem) => {
            note(format_args!("Nothing was pruned: the log fails its check ({problem})."));
            note(problem.hint());
            return Ok(1);
        }
        None => {}
    }
    let arguments = json!({ "runs_until": runs_until, "log_until": log_until, "accepted_damage": damage.map(|fault| fault.to_string()) });
    let rows = person.announce("prune", &arguments, || {
        evidence::delete(home, ledger, &runs)?;
        ledger.write(|tx| {
            tx.prune_jobs(clock::milliseconds() - i64::from(retention.capture_days) * 86_400_000)?;
            tx.prune_phrases(clock::seconds() - i64::from(retention.capture_days) * 86_400)?;
            Ok(tx.prune_requests(clock::seconds() - i64::from(retention.log_days) * 86_400)?)
        })?;
        ledger.prune_log(&log_until)
    })?;
    ledger.finish_migration()?;
    ledger.scrub()?;
    say(format_args!(
        "Deleted {} and {} of the log.",
        count(runs.len(), "run"),
        count(rows, "row")
    ));
    Ok(0)
}

fn described(line: &LogLine) -> String {
    let LogLine { time, tool, outcome, arguments, .. } = line;
    let (surface, origin) = (line.surface.to_string(), line.origin.as_deref().unwrap_or("-"));
    let why = line
        .message
        .as_ref()
        .map(|message| format!("  ({})", message.replace('\n', " ")))
        .unwrap_or_default();
    let session =
        line.session.as_ref().map(|session| format!(", in {session}")).unwrap_or_default();
    format!(
        "{time}  {surface:<7}  {tool:<16}  {outcome:<18}  {origin}  {arguments}{why}  by the {}{session}",
        line.actor()
    )
}

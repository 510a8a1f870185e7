//! `waybill runs`: the person's view, across every workspace.

use waybill_engine::Person;
use waybill_engine::evidence;
use waybill_ledger::Error;
use waybill_shared::id::RunId;
use waybill_shared::text::shorten;
use waybill_system::home::Home;

use super::Exit;
use super::terminal::{note, say, say_json};
use crate::upkeep::recover;

/// List the runs, newest first, or name, delete or join some
#[derive(clap::Args)]
pub struct ListArgs {
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Delete runs with their captures and claims
    Rm {
        /// Their ids, from `waybill runs`
        #[arg(required = true, value_name = "RUN")]
        runs: Vec<RunId>,
    },
    /// Give a run a name, which stays on this machine
    Name {
        /// Its id, from `waybill runs`
        run: RunId,
        /// An empty one takes the name away
        name: String,
    },
    /// Copy runs into a new one, and print its id
    Join {
        /// Their ids, from `waybill runs`
        #[arg(required = true, num_args = 2.., value_name = "RUN")]
        runs: Vec<RunId>,
    },
}

pub fn list(args: ListArgs) -> Exit {
    let person = Person::open(Home::find()?)?;
    match args.action {
        None => return print(&person, args.json),
        Some(Action::Rm { runs }) => return remove(person, &runs),
        Some(Action::Name { run, name }) => person.name_run(&run, &name)?,
        Some(Action::Join { runs }) => say(person.join(&runs)?),
    }
    Ok(0)
}

fn remove(mut person: Person, runs: &[RunId]) -> Exit {
    for run in runs {
        let copies = person.copies(run).unwrap_or_default();
        if let Err(refusal) = person.delete(run) {
            if !Error::is_damage(&refusal) {
                return Err(refusal);
            }
            // SQLite cannot free pages that it cannot read.
            let home = person.home.clone();
            drop(person);
            recover::salvage(&home, &note)?;
            person = Person::open(home)?;
            evidence::finish_abandoned(&person.home, &person.ledger)?;
            if person.ledger.read(|tx| Ok(tx.run(run)?))?.is_some() {
                person.delete(run)?;
            }
        }
        note(format_args!("Deleted {run}"));
        for copy in copies.runs.iter().map(|other| other.run.to_string()).chain(copies.files) {
            note(format_args!("  A copy stays in {copy}"));
        }
    }
    Ok(0)
}

fn print(person: &Person, as_json: bool) -> Exit {
    let runs = person.runs(0, u32::MAX)?;
    if runs.is_empty() {
        note("No runs yet. `waybill capture` makes one.");
    } else if !as_json {
        say(
            "RUN             STARTED               STATE   CAPTURES  CLAIMS  WORKSPACE  FIRST PAGE",
        );
    }
    for run in runs {
        if as_json {
            say_json(&run);
        } else {
            let state = if run.root.is_some() { "sealed" } else { "open" };
            let first = shorten(&run.url.unwrap_or_default(), 60)
                + &run.name.map(|name| format!("  ({name})")).unwrap_or_default();
            say(format_args!(
                "{}  {}  {state:<6}  {:>8}  {:>6}  {:<9}  {first}",
                run.run, run.created_at, run.captures, run.claims, run.workspace
            ));
        }
    }
    Ok(0)
}

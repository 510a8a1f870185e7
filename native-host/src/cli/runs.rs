//! `waybill runs` and `waybill export`: the person's view, across every workspace.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;
use waybill_shared::id::RunId;
use waybill_shared::record::Disclosure;
use waybill_shared::refusal::{Code, Refusal, shorten};

use super::Exit;
use super::terminal::{note, say};
use crate::home::{self, Draft, Home};
use crate::keys::SigningKey;
use crate::ledger::Ledger;
use crate::{bundle, evidence};

/// List the runs, newest first, or delete some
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
        #[arg(required = true, value_name = "RUN")]
        runs: Vec<RunId>,
    },
}

/// Write a run's bundle, sealing the run first if it is still open
#[derive(clap::Args)]
pub struct ExportArgs {
    run: RunId,
    /// The bundle to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Whole pages, or only the cited sentences [default: cited if the run used your own browser]
    #[arg(long, value_parser = disclosure())]
    disclose: Option<Disclosure>,
}

pub fn list(args: ListArgs) -> Exit {
    let home = Home::find()?;
    let ledger = Ledger::open(&home)?;
    if let Some(Action::Rm { runs }) = args.action {
        for run in runs {
            evidence::delete(&home, &ledger, &run)?;
            note(format_args!("Deleted {run}"));
        }
        return Ok(0);
    }
    let runs = ledger.read(|tx| Ok(tx.runs()?))?;
    if runs.is_empty() {
        note("No runs yet. `waybill capture` makes one.");
    } else if !args.json {
        say(
            "RUN             STARTED               STATE   CAPTURES  CLAIMS  WORKSPACE  FIRST PAGE",
        );
    }
    for run in runs {
        let first = ledger
            .read(|tx| Ok(tx.captures(&run.id)?))?
            .into_iter()
            .next()
            .and_then(|capture| capture.provenance.url);
        let (root, state) =
            run.sealed.map_or((None, "open"), |sealed| (Some(sealed.seal.root), "sealed"));
        if args.json {
            say(json!({
                "run": run.id, "created_at": run.created_at, "workspace": run.workspace,
                "captures": run.captures, "claims": run.claims, "root": root, "url": first,
            }));
        } else {
            let first = shorten(&first.unwrap_or_default(), 60);
            say(format_args!(
                "{}  {}  {state:<6}  {:>8}  {:>6}  {:<9}  {first}",
                run.id, run.created_at, run.captures, run.claims, run.workspace
            ));
        }
    }
    Ok(0)
}

pub fn export(args: &ExportArgs) -> Exit {
    let home = Home::find()?;
    save(&home, &Ledger::open(&home)?, &args.run, false, args.disclose, &args.output)
}

/// Seals a run if need be, and writes its bundle to `output`.
pub fn save(
    home: &Home,
    ledger: &Ledger,
    run: &RunId,
    strict: bool,
    disclose: Option<Disclosure>,
    output: &Path,
) -> Exit {
    let (draft, key) = (draft(output)?, SigningKey::load(home)?);
    let (personal, sealed) = ledger.write(|tx| {
        let run = evidence::find_run(tx, run)?;
        Ok((run.personal, evidence::seal::seal(tx, &key, run, strict)?))
    })?;
    let disclosure =
        disclose.unwrap_or(if personal { Disclosure::Cited } else { Disclosure::Full });
    let written = bundle::write(ledger, &key, &sealed, disclosure, draft)?;
    say(format_args!(
        "Wrote {} ({disclosure}, {} bytes): {run}, root {}",
        output.display(),
        written.bytes,
        sealed.seal.root
    ));
    Ok(0)
}

/// A place that cannot be written is a wrong call, not a failed check.
pub fn draft(output: &Path) -> Result<Draft, Refusal> {
    Draft::new(output).map_err(|error| Refusal {
        code: Code::InvalidInput,
        ..home::failed("write", output, &error)
    })
}

fn disclosure() -> impl TypedValueParser<Value = Disclosure> {
    PossibleValuesParser::new(["cited", "full"]).try_map(|name| serde_json::from_value(name.into()))
}

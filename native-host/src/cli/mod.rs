//! The `waybill` command.

mod allow;
mod allowances;
mod approve;
mod browser_flags;
mod capture;
mod capture_flags;
mod check;
mod completions;
mod demo;
mod diagnostics;
mod doctor;
mod errand;
mod examples;
mod export;
mod input_file;
mod install;
mod issuer;
mod key;
mod log;
mod mcp;
mod models;
mod offer;
mod output_file;
mod part_flags;
mod proof;
mod queue;
mod quotes;
mod recheck;
mod runs;
mod seals;
mod search;
mod secret;
mod secrets;
mod serve;
mod sessions;
mod spreadsheet;
mod stats;
mod submission;
mod terminal;
mod upkeep;
mod verifier;
mod verify;
mod wallet;
mod worker;

use std::path::Path;
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use serde::Serialize;
use serde::de::DeserializeOwned;
use waybill_browser::{relay, scratch};
use waybill_capture::obtain::document;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wording::for_person;

use self::terminal::note;

/// Proof of what an agent saw in a browser.
#[derive(Parser)]
#[command(name = "waybill", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Capture(Box<capture::Args>),
    Check(check::Args),
    Recheck(recheck::Args),
    Verify(verify::Args),
    Verifier(verifier::Args),
    Key(key::Args),
    Mcp(mcp::Args),
    Serve(serve::Args),
    #[command(subcommand)]
    Queue(queue::Action),
    Search(search::Args),
    Stats(stats::Args),
    Allow(allow::Args),
    Allowances(allowances::Args),
    Approve(approve::Args),
    #[command(subcommand)]
    Secret(secret::Action),
    Sessions(sessions::Args),
    Runs(runs::ListArgs),
    Export(export::Args),
    ScanSecrets(secrets::Args),
    Seals(seals::Args),
    /// Set Waybill up in your own browsers, or upgrade it there
    Install(install::Args),
    /// Remove what `install` set up, or only the part named; the ledger and keys stay
    Uninstall(install::Args),
    Completions(completions::Args),
    Models(models::Args),
    Doctor(doctor::Args),
    Log(log::Args),
    Prune(log::PruneArgs),
    Backup(upkeep::BackupArgs),
    Restore(upkeep::RestoreArgs),
    /// Go on after a key or the ledger is lost or damaged, saving all that can be read
    Recover,
    /// Give the disk back the ledger's free space
    Compact,
    #[command(subcommand)]
    Issuer(issuer::Action),
    #[command(subcommand)]
    Wallet(wallet::Action),
    #[command(subcommand)]
    Proof(proof::Action),
    Demo(demo::Args),
}

/// What a command ends with: an exit code, or a refusal to print.
type Exit = Result<u8, Refusal>;

/// Runs the `waybill` command with this process's arguments.
pub fn main() -> ExitCode {
    waybill_models::keep_telemetry_off();
    diagnostics::start();
    ExitCode::from(started_by_machine().unwrap_or_else(run).unwrap_or_else(|refusal| {
        note(format_args!("waybill: {} [{}]", refusal.message, refusal.code));
        refusal.untrusted.iter().for_each(|(key, text)| note(format_args!("  {key}: {text}")));
        Some(for_person(&refusal.hint))
            .iter()
            .filter(|hint| !hint.is_empty())
            .for_each(|hint| note(format_args!("  {hint}")));
        if matches!(refusal.code, Code::InvalidInput | Code::InvalidConfig | Code::NotFound) {
            2
        } else {
            1
        }
    }))
}

/// Takes one of `names`, as the value that has that name in JSON.
fn named<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: DeserializeOwned + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}

/// What a variant is called in JSON.
fn name_of(variant: &impl Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().to_owned()
}

/// Every command and flag, with its help.
fn command() -> clap::Command {
    examples::attach(Cli::command())
}

fn run() -> Exit {
    let cli = Cli::from_arg_matches(&command().get_matches()).unwrap_or_else(|error| error.exit());
    match cli.command {
        Command::Capture(args) => capture::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Recheck(args) => recheck::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Verifier(args) => verifier::run(&args),
        Command::Key(args) => key::run(&args),
        Command::Mcp(args) => mcp::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Queue(action) => queue::run(action),
        Command::Search(args) => search::run(args),
        Command::Stats(args) => stats::run(&args),
        Command::Allow(args) => allow::run(args),
        Command::Allowances(args) => allowances::run(&args),
        Command::Approve(args) => approve::run(&args),
        Command::Secret(action) => secret::run(action),
        Command::Sessions(args) => sessions::run(args),
        Command::Log(args) => log::run(&args),
        Command::Prune(args) => log::prune(&args),
        Command::Backup(args) => upkeep::backup(&args),
        Command::Restore(args) => upkeep::restore(&args),
        Command::Recover => upkeep::recover(),
        Command::Compact => upkeep::compact(),
        Command::Models(args) => models::run(&args),
        Command::Doctor(args) => doctor::run(&args),
        Command::Demo(args) => demo::run(&args),
        Command::Runs(args) => runs::list(args),
        Command::ScanSecrets(args) => secrets::run(&args),
        Command::Seals(args) => seals::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Install(args) => install::install(args),
        Command::Uninstall(args) => install::uninstall(args),
        Command::Completions(args) => completions::run(&args),
        Command::Issuer(action) => issuer::run(&action),
        Command::Wallet(action) => wallet::run(action),
        Command::Proof(action) => proof::run(&action),
    }
}

/// The roles in which a browser, or Waybill itself, starts this binary.
fn started_by_machine() -> Option<Exit> {
    let mut arguments = std::env::args_os().skip(1);
    let first = arguments.next()?.into_string().ok()?;
    if first == document::ROLE {
        let (kind, seconds) = (arguments.next()?, arguments.next()?.to_str()?.parse().ok()?);
        return Some(Ok(u8::from(document::serve(kind.to_str()?, seconds).is_err())));
    }
    if first == scratch::SWEEP {
        scratch::sweep(Path::new(&arguments.next()?));
        return Some(Ok(0));
    }
    first.starts_with("chrome-extension://").then(|| match std::env::var(relay::VARIABLE) {
        Ok(ticket) => Ok(u8::from(relay::pipe(&ticket).is_err())),
        Err(_) => crate::personal::run().map(|()| 0),
    })
}

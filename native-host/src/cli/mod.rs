//! The `waybill` command.

mod browser_flags;
mod capture;
mod install;
mod key;
mod mcp;
mod runs;
mod terminal;
mod verify;

use std::path::Path;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use waybill_shared::refusal::{Code, Refusal};

use self::terminal::note;
use crate::browser::{relay, scratch};

/// Proof of what an agent saw in a browser.
#[derive(Parser)]
#[command(
    name = "waybill",
    version,
    after_help = "\
Examples:
  waybill capture https://example.com --quote \"Example Domain\" -o example.zip
  waybill verify example.zip

Exit codes: 0 done; 1 checked and failed, or refused; 2 wrong call or unreadable input;
3 (verify) all checks pass, but the signer is not trusted."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Capture(capture::Args),
    Verify(verify::Args),
    Key(key::Args),
    Mcp(mcp::Args),
    Runs(runs::ListArgs),
    Export(runs::ExportArgs),
    /// Set Waybill up in your own browsers, or upgrade it there
    Install(install::Args),
    /// Remove what `install` set up, or only the part named; the ledger and keys stay
    Uninstall(install::Args),
}

/// What a command ends with: an exit code, or a refusal to print.
type Exit = Result<u8, Refusal>;

/// Runs the `waybill` command with this process's arguments.
pub fn main() -> ExitCode {
    ExitCode::from(started_by_machine().unwrap_or_else(run).unwrap_or_else(|refusal| {
        note(format_args!("waybill: {} [{}]", refusal.message, refusal.code));
        refusal.untrusted.iter().for_each(|(key, text)| note(format_args!("  {key}: {text}")));
        note(format_args!("  {}", refusal.hint));
        if matches!(refusal.code, Code::InvalidInput | Code::NotFound) { 2 } else { 1 }
    }))
}

fn run() -> Exit {
    match Cli::parse().command {
        Command::Capture(args) => capture::run(args),
        Command::Verify(args) => verify::run(&args),
        Command::Key(args) => key::run(&args),
        Command::Mcp(args) => mcp::run(args),
        Command::Runs(args) => runs::list(args),
        Command::Export(args) => runs::export(&args),
        Command::Install(args) => install::install(args),
        Command::Uninstall(args) => install::uninstall(args),
    }
}

/// The roles in which a browser, or Waybill itself, starts this binary.
fn started_by_machine() -> Option<Exit> {
    let mut arguments = std::env::args_os().skip(1);
    let first = arguments.next()?.into_string().ok()?;
    if first == scratch::SWEEP {
        scratch::sweep(Path::new(&arguments.next()?));
        return Some(Ok(0));
    }
    let ticket =
        std::env::var(relay::VARIABLE).ok().filter(|_| first.starts_with("chrome-extension://"))?;
    Some(Ok(u8::from(relay::pipe(&ticket).is_err())))
}

//! `waybill install` and `waybill uninstall`.

use std::path::PathBuf;

use serde::Serialize;
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::home::Home;

use super::Exit;
use super::terminal::{self, note, say};
use crate::setup::{AgentKind, Installed, Selection, Setup, State, Troubles};

#[derive(clap::Args)]
pub struct Args {
    /// Only the browser that is started with this --user-data-dir [default: every browser found]
    #[arg(long, value_name = "DIR")]
    user_data_dir: Option<PathBuf>,
    /// Waybill's MCP server and skill in this agent's settings; may be repeated
    #[arg(long = "agent", value_name = "AGENT", value_delimiter = ',', ignore_case = true)]
    agents: Vec<AgentKind>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    fn selection(mut self) -> Selection {
        self.agents.sort();
        self.agents.dedup();
        Selection { user_data_dir: self.user_data_dir, agents: self.agents }
    }
}

pub fn install(args: Args) -> Exit {
    let json = args.json;
    let done = Setup::new(Home::find()?)?.install(&args.selection())?;
    if json {
        say_json(&done)?;
    } else {
        describe(&done);
        next_steps(&done);
    }
    finish(done.troubles)
}

pub fn uninstall(args: Args) -> Exit {
    let (json, home) = (args.json, Home::find()?);
    let extension = home.extension().display().to_string();
    let done = Setup::new(home)?.uninstall(&args.selection())?;
    if json {
        say_json(&done)?;
        return finish(done.troubles);
    }
    for edited in &done.edited {
        let (config, backup) = (edited.config.display(), edited.backup.display());
        say(format_args!("Removed the entry in {config} (backup: {backup})"));
    }
    done.removed.iter().for_each(|what| say(format_args!("Removed {what}")));
    if done.removed.is_empty() && done.edited.is_empty() {
        say("Nothing was removed.");
    }
    done.kept.iter().for_each(|kept| say(format_args!("Kept {}: {}", kept.path, kept.reason)));
    if done.removed.contains(&extension) {
        say("\nTo finish, remove Waybill on your browser's chrome://extensions page.");
    }
    finish(done.troubles)
}

fn describe(done: &Installed) {
    let stamp = &done.stamp;
    say(match done.previous_stamp.as_deref() {
        Some(old) if old != stamp => format!("Upgraded Waybill from {old} to {stamp}"),
        _ => format!("Installed Waybill {stamp}"),
    });
    let row = |name: &str, text: &dyn std::fmt::Display| say(format_args!("  {name:<15}  {text}"));
    row("Program", &done.binary.display());
    row("Extension", &done.extension_dir.display());
    for browser in &done.browsers {
        row(&browser.name, &browser.registration);
        if let State::OtherBinary(other) = &browser.previous {
            row("", &format_args!("(it used to start {})", other.display()));
        }
    }
    for agent in &done.agents {
        row(&agent.name, &agent.config.display());
        if let Some(backup) = &agent.backup {
            row("", &format_args!("(backup: {})", backup.display()));
        }
        agent.skill.iter().for_each(|skill| row("", &skill.display()));
    }
}

fn next_steps(done: &Installed) {
    if done.browsers.is_empty() {
        return;
    }
    if done.browsers.iter().any(|browser| matches!(browser.previous, State::MissingBinary(_))) {
        say(
            "\nThe extension has moved with the home. Remove it on chrome://extensions, and load it again:",
        );
    } else if done.browsers.iter().all(|browser| browser.previous == State::Fine) {
        say("\nA browser that has the extension already needs nothing more. In any other:");
    } else {
        say("\nNext:");
    }
    say(
        "  1. Open chrome://extensions, turn on Developer mode, press \"Load unpacked\" and choose",
    );
    say(format_args!("     {}", done.extension_dir.display()));
    say(
        "  2. For agents inside the browser, enable chrome://flags/#enable-webmcp-testing and relaunch.",
    );
    say("  3. Open a site, and allow it in Waybill's popup.");
    say(if done.agents.is_empty() {
        "  4. To connect a coding agent, run this again with --agent claude, claude-desktop, codex, cursor, gemini or vscode."
    } else {
        "  4. Restart your agent, so that it finds Waybill's tools."
    });
}

/// A path that is not Unicode cannot be written as JSON.
fn say_json(report: &impl Serialize) -> Result<(), Refusal> {
    serde_json::to_value(report).map(|report| terminal::say_json(&report)).map_err(|error| {
        Refusal::new(Code::InvalidInput, error.to_string(), "Run this without --json.")
    })
}

/// The last problem decides the exit code.
fn finish(Troubles { warnings, mut problems }: Troubles) -> Exit {
    let last = problems.pop();
    for warning in warnings {
        note(format_args!("waybill: warning: {}\n  {}", warning.message, warning.hint));
    }
    for problem in problems {
        note(format_args!("waybill: {} [{}]\n  {}", problem.message, problem.code, problem.hint));
    }
    last.map_or(Ok(0), Err)
}

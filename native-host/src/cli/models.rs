//! `waybill models`.

use std::io::{IsTerminal, Write};

use serde_json::json;
use waybill_engine::config::Config;
use waybill_models::fetch::Progress;
use waybill_models::{Settings, fetch, report};
use waybill_system::home::Home;

use super::Exit;
use super::terminal::{note, say, say_json};

/// Fetch or check the local models behind `find` and `steps`
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Download ONNX Runtime and the models that config.toml names, or mend them
    Fetch {
        /// Get the build of ONNX Runtime for NVIDIA GPUs
        #[arg(long)]
        cuda: bool,
    },
    /// Load the models, and say what runs them
    Status {
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
}

pub fn run(args: &Args) -> Exit {
    let settings = Config::load(&Home::find()?)?.models;
    match args.command {
        Command::Fetch { cuda } => {
            let mut shown = None;
            fetch::fetch(&settings, cuda, &mut |progress| show(progress, &mut shown))?;
            status(&settings, false)
        }
        Command::Status { json } => status(&settings, json),
    }
}

fn status(settings: &Settings, as_json: bool) -> Exit {
    let report = report::examine(settings)?;
    if as_json {
        // A path need not be Unicode.
        say_json(
            &serde_json::to_value(&report).unwrap_or_else(|_| json!({ "ready": report.ready })),
        );
    } else {
        let line =
            |name: &str, value: &dyn std::fmt::Display| say(format_args!("{name:<14} {value}"));
        line("cache", &report.cache.display());
        let runtime = report.runtime.map(|library| library.display().to_string());
        line("runtime", &runtime.as_deref().unwrap_or("not installed"));
        for model in report.models {
            let missing = if model.installed { "" } else { " (not installed)" };
            line(model.role, &format_args!("{}{missing}", model.name));
        }
        let provider = report.provider.map(|provider| provider.to_string());
        line("provider", &provider.as_deref().unwrap_or("none"));
        report.fallback.iter().for_each(|why| line("", why));
    }
    match report.problem {
        Some(problem) if report.is_unfetched => note(problem.hint),
        Some(problem) => return Err(problem),
        None => {}
    }
    Ok(0)
}

/// At a terminal, one line counts up. A log gets a line for each quarter.
fn show(progress: Progress, shown: &mut Option<u64>) {
    let (name, done, total) = match progress {
        Progress::Note(text) => return note(text),
        Progress::Bytes { name, done, total } => (name, done, total),
    };
    let (mut errors, percent) = (std::io::stderr(), done * 100 / total.max(1));
    let step = Some(if errors.is_terminal() { percent } else { percent / 25 });
    if std::mem::replace(shown, step.filter(|_| done < total)) != step {
        let end = if errors.is_terminal() && done < total { '\r' } else { '\n' };
        let _ = write!(errors, "{name}: {percent:3}% of {:.1} MB{end}", total as f64 / 1e6);
    }
}

//! `waybill recheck`.

use std::path::PathBuf;

use serde_json::json;
use waybill_engine::evidence::find_run;
use waybill_engine::{Finding, Person};
use waybill_shared::gate::State;
use waybill_shared::id::RunId;
use waybill_shared::session::Workspace;
use waybill_shared::text::shorten;
use waybill_shared::wording::count;
use waybill_system::home::Home;

use super::Exit;
use super::browser_flags::BrowserFlags;
use super::errand::Errand;
use super::terminal::{say, say_json};

/// Load the cited pages of a run or a bundle again; exit 1 unless every passage is unchanged
#[derive(clap::Args)]
pub struct Args {
    /// A run's id, or a bundle's ZIP file or folder
    #[arg(value_name = "RUN|BUNDLE")]
    subject: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    browser: BrowserFlags,
}

pub fn run(args: &Args) -> Exit {
    let path = &args.subject;
    let id = path.to_str().filter(|id| id.starts_with("run_") && !path.exists());
    let id = id.and_then(|id| id.parse::<RunId>().ok());
    let ledger = Person::open(Home::find()?)?.ledger;
    let workspace = match &id {
        Some(id) => ledger.read(|tx| find_run(tx, id))?.workspace,
        None => Workspace::command_line(),
    };
    let errand = Errand::start(&args.browser, None, workspace)?;
    let (run, findings) = errand.carry_out(|engine, caller, control| match &id {
        Some(id) => engine.recheck_run(caller, id, control),
        None => engine.recheck_bundle(caller, path, control),
    })?;
    let differs = |finding: &&Finding| finding.claim.state != State::Unchanged;
    let mut differing: Vec<_> = findings.iter().filter(differs).collect();
    if args.json {
        say_json(&json!({ "run": run, "claims": findings }));
    } else {
        differing.sort_by_key(|finding| std::cmp::Reverse(finding.claim.state));
        for Finding { claim, change, statement, url } in &differing {
            let line = |text: &str| {
                say(format_args!("{:15}  {}", "", shorten(text, 600).replace(['\n', '\t'], " ")))
            };
            say(format_args!(
                "{:15}  {}",
                claim.state.to_string().replace('_', " ").to_uppercase(),
                statement
            ));
            line(change.difference.as_ref().unwrap_or(&change.was));
            claim.reason.iter().for_each(|reason| line(&format!("Why: {reason}.")));
            url.iter().for_each(|url| line(url));
            say("");
        }
        let unchanged = findings.len() - differing.len();
        say(format_args!(
            "Unchanged: {unchanged} of {}. The pages as they are now are in {run}.",
            count(findings.len(), "claim")
        ));
    }
    Ok(u8::from(!differing.is_empty()))
}

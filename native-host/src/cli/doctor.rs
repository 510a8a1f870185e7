//! `waybill doctor`.

use std::path::PathBuf;

use serde_json::json;
use waybill_system::home::Home;

use super::Exit;
use super::terminal::{say, say_json};
use crate::doctor;

/// Test each link from an agent to your browser, and say how to mend what is broken
#[derive(clap::Args)]
pub struct Args {
    /// Test only what isolated browsers need
    #[arg(long)]
    isolated: bool,
    /// Taken for symmetry with `install`; every folder installed into is tested anyway
    #[arg(long, value_name = "DIR", hide = true)]
    user_data_dir: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Exit {
    let mut findings = Vec::new();
    doctor::examine(&Home::find()?, args.isolated, |finding| {
        if !args.json {
            say(format_args!(
                "{:<6}  {:<12}  {}",
                if finding.ok { "ok" } else { "FAILED" },
                finding.check,
                finding.message
            ));
            finding.hint.iter().for_each(|hint| say(format_args!("{:22}{hint}", "")));
        }
        findings.push(finding);
    });
    let ok = findings.iter().all(|finding| finding.ok);
    if args.json {
        say_json(&json!({ "ok": ok, "checks": findings }));
    }
    Ok(u8::from(!ok))
}

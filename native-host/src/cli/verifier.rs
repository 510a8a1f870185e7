//! `waybill verifier`.

use std::io::Write;
use std::path::PathBuf;

use waybill_system::home;

use super::Exit;
use super::output_file::draft;
use super::terminal::say;
use crate::verifier_page;

/// Write one HTML page that checks bundles in any browser, offline
#[derive(clap::Args)]
pub struct Args {
    /// The file to write
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,
}

pub fn run(Args { output }: &Args) -> Exit {
    let mut draft = draft(output)?;
    let written = draft.file.write_all(verifier_page::html().as_bytes());
    written
        .and_then(|()| draft.replace())
        .map_err(|error| home::failed("write", output, &error))?;
    say(format_args!("Wrote {}. Open it in a browser, and choose a bundle.", output.display()));
    Ok(0)
}

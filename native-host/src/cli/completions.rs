//! `waybill completions`.

use std::io::{self, ErrorKind, Write};

use clap_complete::Shell;
use waybill_shared::refusal::{Code, Refusal};

use super::Exit;

/// Print the script that completes Waybill's commands and flags in a shell
#[derive(clap::Args)]
pub struct Args {
    /// The shell that will load it
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(args: &Args) -> Exit {
    // `generate` panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::command(), "waybill", &mut script);
    match io::stdout().write_all(&script) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Refusal::new(
            Code::StorageFailed,
            format!("cannot write the script: {error}"),
            "Send it to a file on a disk that has room.",
        )),
        _ => Ok(0),
    }
}

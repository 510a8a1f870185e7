//! Measures Waybill on a folder of saved pages: `cargo bench --bench pages -- FOLDER [SECTION]…`.

#![allow(clippy::unwrap_used)]

mod apps;
#[path = "../browser/mod.rs"]
mod browser;
mod claims;
mod command;
mod corpus;
mod driver;
mod figures;
mod footprint;
mod grounding;
mod holding;
mod names;
mod peers;
mod processor;
mod quotes;
mod ranking;
mod scale;
mod search;
mod shown;
mod stalls;
#[path = "../../tests/support/mod.rs"]
mod support;
mod tasks;
mod verify;
#[path = "../isolated/viewer.rs"]
mod viewer;
#[path = "../ranking/workflows.rs"]
mod workflows;

use std::path::PathBuf;
use std::process::ExitCode;

use corpus::Corpus;

type Section = (&'static str, fn(&Corpus));

const SECTIONS: &[Section] = &[
    ("command", command::run),
    ("quotes", quotes::run),
    ("claims", claims::run),
    ("names", names::run),
    ("peers", peers::run),
    ("holding", holding::run),
    ("footprint", footprint::run),
    ("processor", processor::run),
    ("verify", verify::run),
    ("scale", scale::run),
    ("stalls", stalls::run),
    ("grounding", grounding::run),
    ("ranking", ranking::run),
    ("workflows", tasks::workflows),
    ("miniwob", tasks::miniwob),
    ("search", search::run),
];

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let names: Vec<_> = SECTIONS.iter().map(|(name, _)| *name).collect();
    let is_known = |name: &String| names.contains(&name.as_str());
    let Some((folder, wanted)) =
        arguments.split_first().filter(|(_, wanted)| wanted.iter().all(is_known))
    else {
        eprintln!("usage: cargo bench --bench pages -- FOLDER [{}]…", names.join("|"));
        return ExitCode::from(2);
    };
    // Cargo starts a benchmark in its package's folder, not where the command was typed.
    let folder = PathBuf::from(std::env::var_os("PWD").unwrap_or_default()).join(folder);
    let corpus = match Corpus::serve(&folder) {
        Ok(corpus) => corpus,
        Err(error) => {
            eprintln!("{}: {error}", folder.display());
            return ExitCode::from(2);
        }
    };
    for (name, run) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            println!("\n## {name}\n");
            run(&corpus);
        }
    }
    ExitCode::SUCCESS
}

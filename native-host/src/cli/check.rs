//! `waybill check`.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use waybill_capture::answer::MAX_BYTES;
use waybill_engine::evidence::find_run;
use waybill_engine::{Paper, Person};
use waybill_shared::id::RunId;
use waybill_shared::net::Pattern;
use waybill_shared::person::RunDetail;
use waybill_shared::record::{Answer, Evidence, Ruling, Statement, Support};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::Workspace;
use waybill_shared::text::shorten;
use waybill_system::home::Home;

use super::Exit;
use super::browser_flags::BrowserFlags;
use super::errand::Errand;
use super::input_file::file_or_stdin;
use super::output_file::draft;
use super::secrets::warn;
use super::terminal::{note, say, say_json};
use crate::demo::sample;

/// Check a written answer against the sources that it cites; exit 1 unless they support it
#[derive(clap::Args)]
pub struct Args {
    /// Markdown, plain text, HTML or DOCX; - reads standard input
    #[arg(required_unless_present = "sample")]
    file: Option<PathBuf>,
    /// Check a made-up answer about a made-up site, which is served on this machine
    #[arg(long, conflicts_with = "file")]
    sample: bool,
    /// Take the sources from this run's captures, where it has them
    #[arg(long)]
    run: Option<RunId>,
    /// Seal the run, and write its bundle with the marked answer
    #[arg(short, long, value_name = "BUNDLE")]
    output: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    browser: BrowserFlags,
}

pub fn run(args: &Args) -> Exit {
    args.output.as_deref().map(draft).transpose()?;
    let (name, bytes, site) = match &args.file {
        Some(path) => (path.file_name().unwrap_or_default().to_string_lossy(), read(path)?, None),
        None => {
            sample::serve().map(|(answer, site)| ("".into(), answer.into_bytes(), Some(site)))?
        }
    };
    let person = Person::open(Home::find()?)?;
    let known =
        args.run.as_ref().map(|run| person.ledger.read(|tx| find_run(tx, run))).transpose()?;
    let workspace = known.map_or_else(Workspace::command_line, |run| run.workspace);
    let errand = Errand::start(&args.browser, site.map(Pattern::Origin), workspace)?;
    let paper = Paper { name: &name, bytes, run: args.run.as_ref(), with_logins: false };
    let run = errand.carry_out(|engine, caller, control| engine.check(caller, paper, control))?;

    let detail = person.run(&run)?;
    let Some(answer) = &detail.answer else { return Ok(1) };
    if args.json {
        let statements: Vec<_> =
            answer.statements().map(|one| as_json(&detail, answer, one)).collect();
        say_json(&json!({ "run": run, "statements": statements, "counts": answer.tally() }));
    } else {
        print(&detail, answer);
    }
    match &args.output {
        Some(output) => {
            let saved = person.save(&run, Default::default(), draft(output)?)?;
            note(format_args!(
                "Wrote {} ({}). Its report.html shows the answer.",
                output.display(),
                saved.disclosure
            ));
            warn(&saved.secrets);
            saved.timestamp.transpose()?.iter().flat_map(|stamp| &stamp.doubt).for_each(note);
        }
        None if !args.json => {
            note(format_args!("For a signed report: waybill export {run} -o answer.zip"))
        }
        None => {}
    }
    Ok(u8::from(answer.tally().failures() > 0))
}

fn read(path: &Path) -> Result<Vec<u8>, Refusal> {
    file_or_stdin(path, MAX_BYTES as u64).map_err(|error| {
        let message = format!("cannot read {}: {error}", path.display());
        Refusal::new(
            Code::InvalidInput,
            message,
            "Name the answer's file, or - for standard input.",
        )
    })
}

fn passages(detail: &RunDetail, statement: &Statement) -> Vec<String> {
    let claim = detail.claims.iter().find(|claim| Some(&claim.id) == statement.claim.as_ref());
    claim.iter().flat_map(|claim| &claim.evidence).map(Evidence::quotation).collect()
}

fn as_json(detail: &RunDetail, answer: &Answer, statement: &Statement) -> Value {
    let Support { verdict, reasons, method } = &statement.support;
    let reasons = reasons.iter().map(|it| json!({ "code": it.code, "message": it.to_string() }));
    json!({
        "text": statement.text,
        "verdict": verdict,
        "sources": answer.sources_of(statement).map(|source| &source.url).collect::<Vec<_>>(),
        "passages": passages(detail, statement),
        "reasons": reasons.collect::<Vec<_>>(),
        "method": method,
        "claim": statement.claim,
    })
}

/// Failures first, and the count last, where the eye is when the output ends.
fn print(detail: &RunDetail, answer: &Answer) {
    let mut statements: Vec<_> = answer.statements().collect();
    statements.sort_by_key(|one| (!one.support.verdict.is_failure(), one.support.verdict));
    for statement in statements {
        let Support { verdict, reasons, .. } = &statement.support;
        let line = |text: &str| say(format_args!("{:18}  {}", "", text.replace(['\n', '\t'], " ")));
        let name =
            if verdict.is_failure() { verdict.words().to_uppercase() } else { verdict.words() };
        say(format_args!("{name:18}  {}", statement.text));
        // It is said once, at the end.
        let own = reasons.iter().filter(|reason| reason.code != "words_only");
        own.for_each(|reason| line(&reason.to_string()));
        if verdict.is_failure() {
            let is_shown = reasons.iter().any(|reason| reason.shown.is_some());
            let nearest = passages(detail, statement).into_iter().next().filter(|_| !is_shown);
            nearest.iter().for_each(|words| line(&format!("Nearest: “{}”", shorten(words, 300))));
            let read = answer.sources_of(statement).filter(|source| source.capture.is_some());
            read.for_each(|source| line(&source.url));
            say("");
        }
    }
    let tally = answer.tally();
    say(format_args!("\n{}. In all: {tally}.", tally.headline()));
    let by_words = |one: &Statement| one.support.method.as_deref() == Some(Support::WORDS);
    if answer.statements().any(by_words) || tally.of(Ruling::Unchecked) > 0 {
        note(
            "Some were judged by words and figures alone, or not at all. `waybill models fetch` gets the models.",
        );
    }
}

//! `waybill export`: a run as a bundle, or its claims as text to work with.

use std::fmt::Write as _;
use std::io;
use std::path::PathBuf;

use waybill_engine::Person;
use waybill_engine::evidence::Export;
use waybill_shared::id::RunId;
use waybill_shared::net::WebUrl;
use waybill_shared::person::RunDetail;
use waybill_shared::record::{ClaimRecord, Disclosure, Evidence, Provenance, Ruling};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::text::{printable, single_spaced};
use waybill_shared::wording::count;
use waybill_system::home;
use waybill_system::home::Home;

use super::output_file::{draft, save};
use super::secrets::disclosure;
use super::terminal::say;
use super::{Exit, spreadsheet};

/// Write a run's bundle, sealing the run first if it is still open, or a web archive, or its claims as Markdown or CSV
#[derive(clap::Args)]
pub struct Args {
    /// Its id, from `waybill runs`
    run: RunId,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// What to write
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Whole pages, or only the cited sentences [default: cited if the run used your own browser]
    #[arg(long, value_parser = disclosure())]
    disclose: Option<Disclosure>,
    /// In a cited bundle, only count the withdrawn claims; releases before format 2 cannot check it
    #[arg(long)]
    omit_withdrawn: bool,
    /// Have this RFC 3161 authority timestamp the seal [default: time.tsa in config.toml]
    #[arg(long, value_name = "URL")]
    tsa: Option<WebUrl>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// A signed ZIP that anyone can verify
    #[default]
    Bundle,
    /// Whole pages for ReplayWeb.page, with the bundle inside
    Wacz,
    /// The standing claims, with their quotes as footnotes
    Markdown,
    /// A row for each quote of a standing claim
    Csv,
}

pub fn run(args: &Args) -> Exit {
    let Args { run, output, .. } = args;
    let person = Person::open(Home::find()?)?;
    let write: fn(&RunDetail) -> io::Result<Vec<u8>> = match args.format {
        Format::Bundle | Format::Wacz => {
            let (omits_withdrawn, as_archive) =
                (args.omit_withdrawn, matches!(args.format, Format::Wacz));
            let export = Export {
                strict: false,
                disclose: args.disclose,
                omits_withdrawn,
                as_archive,
                tsa: args.tsa.clone(),
            };
            return save(&person, run, export, output);
        }
        Format::Markdown => |run| Ok(markdown(run).into_bytes()),
        Format::Csv => csv,
    };
    if args.disclose.is_some() || args.tsa.is_some() {
        let message = "--disclose and --tsa are only for a bundle";
        return Err(Refusal::new(
            Code::InvalidInput,
            message,
            "Leave them out, or leave out --format.",
        ));
    }
    let (mut draft, mut detail) = (draft(output)?, person.run(run)?);
    detail.claims.retain(|claim| claim.withdrawn_at.is_none());
    person.announce("export", &serde_json::json!({ "run": run }), || {
        let written =
            write(&detail).and_then(|bytes| io::Write::write_all(&mut draft.file, &bytes));
        written
            .and_then(|()| draft.replace())
            .map_err(|error| home::failed("write", output, &error))
    })?;
    say(format_args!(
        "Wrote {}: {}, not signed",
        output.display(),
        count(detail.claims.len(), "claim")
    ));
    Ok(0)
}

fn markdown(run: &RunDetail) -> String {
    let (mut text, mut notes, mut numbers) = (String::new(), String::new(), 1..);
    for claim in &run.claims {
        let _ = write!(text, "- {}", escaped(&claim.statement));
        for (quote, number) in claim.evidence.iter().zip(&mut numbers) {
            let Provenance { title, url, captured_at, .. } = &source(run, quote);
            let url = url.as_ref().and_then(|url| url.parse::<WebUrl>().ok());
            let place = url.map_or("supplied by the agent".to_owned(), |url| format!("<{url}>"));
            let _ = write!(text, "[^{number}]");
            let (words, title) = (escaped(&quote.quotation()), escaped(title));
            let _ =
                writeln!(notes, "[^{number}]: “{words}” {title}, {place}, captured {captured_at}.");
        }
        let verdict = Some(claim.verdict()).filter(|verdict| *verdict != Ruling::Supported);
        let doubts: Vec<_> =
            verdict.map(Ruling::words).into_iter().chain(warnings(claim)).collect();
        if !doubts.is_empty() {
            let _ = write!(text, " **({})**", escaped(&doubts.join(", ")));
        }
        text.push('\n');
    }
    format!("{text}\n{notes}")
}

fn csv(run: &RunDetail) -> io::Result<Vec<u8>> {
    let (mut rows, mut table) = (Vec::new(), Vec::new());
    let columns =
        "claim statement type verdict reasons warnings quote title url captured_at capture";
    for claim in &run.claims {
        let reasons = claim.support.iter().flat_map(|support| &support.reasons);
        let reasons = reasons.map(ToString::to_string).collect::<Vec<_>>().join(" ");
        for quote in &claim.evidence {
            let Provenance { title, url, captured_at, .. } = source(run, quote);
            rows.push(vec![
                claim.id.to_string(),
                claim.statement.clone(),
                claim.kind.clone().unwrap_or_default(),
                claim.verdict().to_string(),
                reasons.clone(),
                warnings(claim).collect::<Vec<_>>().join(" "),
                quote.quotation(),
                title,
                url.unwrap_or_default(),
                captured_at,
                quote.capture.to_string(),
            ]);
        }
    }
    spreadsheet::write(&mut table, columns.split(' '), rows).map(|()| table)
}

fn source(run: &RunDetail, quote: &Evidence) -> Provenance {
    let capture = run.captures.iter().find(|capture| capture.id == quote.capture);
    capture.map(|capture| capture.provenance.clone()).unwrap_or_default()
}

fn warnings(claim: &ClaimRecord) -> impl Iterator<Item = String> {
    claim.warnings.iter().map(|warning| warning.code.clone())
}

/// On one line, and with nothing that Markdown or HTML would act on.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for c in single_spaced(&printable(text)).chars() {
        let starts_block = "#-+=".contains(c) && escaped.is_empty()
            || ".)".contains(c) && escaped.chars().all(|c| c.is_ascii_digit());
        escaped.extend((starts_block || "\\`*_[]<>&|~$".contains(c)).then_some('\\'));
        escaped.push(c);
    }
    escaped
}

//! `waybill capture`: the whole job in one command.

use std::path::PathBuf;

use waybill_engine::config::Config;
use waybill_engine::{Caller, Control, Engine, Person};
use waybill_ledger::Tx;
use waybill_shared::catalogue::capture::Capture;
use waybill_shared::catalogue::evidence::{Claim, Quote};
use waybill_shared::id::{CaptureId, RunId};
use waybill_shared::net::{Pattern, WebUrl, redact};
use waybill_shared::record::{Disclosure, Warning};
use waybill_shared::refusal::{Code, Refusal, shorten};
use waybill_shared::session::{Access, Surface, Terms, Workspace};
use waybill_system::home::Home;
use waybill_system::keys::SigningKey;
use waybill_system::presence::Presence;

use super::Exit;
use super::browser_flags::BrowserFlags;
use super::capture_flags::{PlanFlags, SourceFlags};
use super::part_flags::PartFlags;
use super::runs::{draft, save};
use super::terminal::note;
use crate::url_list::typed_url;

/// Capture pages in a fresh browser, claim each quote, and write a signed bundle
#[derive(clap::Args)]
pub struct Args {
    /// The pages; each one's origin is allowed
    #[arg(required = true, value_name = "URL", value_parser = typed_url)]
    urls: Vec<WebUrl>,
    /// Words that one of the pages must show; without them no file is written
    #[arg(long = "quote", value_name = "TEXT", allow_hyphen_values = true)]
    quotes: Vec<String>,
    /// The bundle to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Refuse a quote that would carry a warning
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    parts: PartFlags,
    #[command(flatten)]
    source: SourceFlags,
    #[command(flatten)]
    plan: PlanFlags,
    /// Have this RFC 3161 authority timestamp the seal [default: time.tsa in config.toml]
    #[arg(long, value_name = "URL")]
    tsa: Option<WebUrl>,
    /// Who owns the run
    #[arg(long, value_name = "NAME", default_value = "cli")]
    workspace: Workspace,
    #[command(flatten)]
    browser: BrowserFlags,
}

pub fn run(args: &Args) -> Exit {
    // What can fail without a browser fails before one is started.
    draft(&args.output)?;
    let home = Home::find()?;
    let (browser, allow) =
        args.browser.isolated(args.urls.iter().map(|url| Pattern::Origin(url.origin().clone())));
    let engine = Engine::new(home, browser)?;
    SigningKey::load(&engine.home)?;
    let caller = Caller::new(Terms {
        surface: Surface::Cli,
        workspace: args.workspace.clone(),
        access: Access::Read,
        allow,
    });
    let configured = Config::load(&engine.home)?.time.tsa.filter(|_| args.tsa.is_none());
    if let Some(tsa) = configured.as_ref().filter(|tsa| engine.is_cut_off(&caller.terms.allow, tsa))
    {
        return Err(waybill_engine::evidence::timestamp::unnamed(tsa));
    }
    let _presence = Presence::hold(&engine.home, &caller.holder)?;

    let person =
        Person { home: engine.home.clone(), ledger: engine.ledger.clone(), surface: Surface::Cli };
    let run = args
        .plan
        .start(&person, &args.workspace)
        .and_then(|run| gather(&engine, &caller, args, run));
    engine.end(&caller);
    save(&person, &run?, args.strict, Some(Disclosure::Full), args.tsa.clone(), &args.output)
}

fn gather(
    engine: &Engine,
    caller: &Caller,
    args: &Args,
    mut run: Option<RunId>,
) -> Result<RunId, Refusal> {
    let (Args { urls, quotes, parts, source, plan, .. }, control) = (args, Control::default());
    let mut captures = Vec::new();
    for url in urls {
        let input = source.added_to(Capture { url: Some(url.clone()), run, ..parts.input() });
        let captured = engine.run(caller, input, &control)?;
        note(format_args!("Captured {}", redact(url.as_str())));
        captured.source.iter().for_each(|way| source.note_way(way));
        note_warnings(&captured.excerpt.warnings.unwrap_or_default());
        captures.push(captured.capture);
        captures.extend(
            captured.source.into_iter().flat_map(|way| way.derived).map(|derived| derived.capture),
        );
        run = Some(captured.run);
    }
    for (statement, quotes) in plan.claims(quotes) {
        let shown = shorten(statement.trim(), 100);
        let mut cited = Vec::new();
        for quote in quotes {
            cited.extend(
                best_source(engine, &captures, quote, &cited)?.map(|best| (best, quote.as_str())),
            );
        }
        let evidence =
            cited.into_iter().map(|(capture, quote)| Quote::of(capture, quote)).collect();
        let claimed = engine.run(
            caller,
            Claim { statement: statement.clone(), evidence, kind: plan.kind.clone() },
            &control,
        );
        let result = claimed.map_err(|refusal| Refusal {
            message: format!(
                "\"{shown}\": {}",
                refusal.message.trim_start_matches("evidence[0]: ")
            ),
            hint: match refusal.code {
                Code::LensRefused => format!("No bundle was written. {}", refusal.hint),
                _ => "No bundle was written. Quote whole words, as the page shows them.".to_owned(),
            },
            ..refusal
        })?;
        note(format_args!("Found \"{shown}\""));
        note_warnings(&result.warnings);
    }
    run.ok_or_else(|| Refusal::new(Code::InvalidInput, "no URL was given", "Name a page."))
}

/// The capture in which `quote` stands most cleanly; failing that, the one that explains best.
/// The same words given twice for one claim are looked for in two pages.
fn best_source(
    engine: &Engine,
    captures: &[CaptureId],
    quote: &str,
    cited: &[(CaptureId, &str)],
) -> Result<Option<CaptureId>, Refusal> {
    let rank = |tx: &Tx, capture: &CaptureId| {
        let provenance = tx.capture(capture)?.map(|row| row.provenance).unwrap_or_default();
        let Ok(index) = engine.texts.get(tx, capture) else { return Ok((4, false, false, 0)) };
        let page = provenance.derived.as_ref().map_or(capture, |derived| &derived.capture);
        let is_cited =
            cited.contains(&(page.clone(), quote)) || cited.contains(&(capture.clone(), quote));
        Ok(match index.find(quote) {
            Ok(_) if provenance.obstruction.is_some() => (1, false, false, 0),
            Ok(found) => (0, is_cited, provenance.derived.is_some(), found.cautions.len()),
            Err(refusal) if refusal.code == Code::QuoteNotFound => {
                (3, refusal.untrusted.is_empty(), false, 0)
            }
            Err(_) => (2, false, false, 0),
        })
    };
    let mut ranked = Vec::new();
    for (position, capture) in captures.iter().enumerate() {
        ranked.push((engine.ledger.read(|tx| rank(tx, capture))?, position, capture));
    }
    Ok(ranked.into_iter().min().map(|(.., capture)| capture.clone()))
}

fn note_warnings(warnings: &[Warning]) {
    for warning in warnings {
        note(format_args!("  warning: {} [{}]", warning.message, warning.code));
    }
}

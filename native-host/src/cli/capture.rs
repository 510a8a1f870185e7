//! `waybill capture`: the whole job in one command.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};
use waybill_engine::config::Config;
use waybill_engine::dispatch::{Caller, Dispatcher};
use waybill_ledger::Tx;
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

#[derive(Deserialize)]
struct Captured {
    run: RunId,
    capture: CaptureId,
}

pub fn run(args: Args) -> Exit {
    // What can fail without a browser fails before one is started.
    draft(&args.output)?;
    let home = Home::find()?;
    let (browser, allow) =
        args.browser.isolated(args.urls.iter().map(|url| Pattern::Origin(url.origin().clone())));
    let dispatcher = Dispatcher::new(home, browser)?;
    SigningKey::load(&dispatcher.home)?;
    let caller = Caller::new(Terms {
        surface: Surface::Cli,
        workspace: args.workspace,
        access: Access::Read,
        allow,
    });
    let configured = Config::load(&dispatcher.home)?.time.tsa.filter(|_| args.tsa.is_none());
    if let Some(tsa) =
        configured.as_ref().filter(|tsa| dispatcher.is_cut_off(&caller.terms.allow, tsa))
    {
        return Err(waybill_engine::evidence::timestamp::unnamed(tsa));
    }
    let _presence = Presence::hold(&dispatcher.home, &caller.holder)?;

    let run = gather(
        &dispatcher,
        &caller,
        &args.urls,
        &args.quotes,
        &args.parts,
        &args.source,
        &args.plan,
    );
    dispatcher.end(&caller);
    save(
        &dispatcher.home,
        &dispatcher.ledger,
        &run?,
        args.strict,
        Some(Disclosure::Full),
        args.tsa.or(configured).as_ref(),
        &args.output,
    )
}

fn gather(
    dispatcher: &Dispatcher,
    caller: &Caller,
    urls: &[WebUrl],
    quotes: &[String],
    parts: &PartFlags,
    source: &SourceFlags,
    plan: &PlanFlags,
) -> Result<RunId, Refusal> {
    let run = plan.start(dispatcher, &caller.terms.workspace)?;
    let mut captures = Vec::new();
    for url in urls {
        let mut input = parts.added_to(json!({ "url": url }));
        source.add_to(&mut input);
        run.iter().for_each(|run| input["run"] = json!(run));
        let result = dispatcher.call(caller, "waybill_capture", &input)?;
        note(format_args!("Captured {}", redact(url.as_str())));
        source.note_way(&result);
        note_warnings(&result);
        captures.extend(Captured::deserialize(&result));
        for derived in result["derived"].as_array().into_iter().flatten() {
            let ids = json!({ "run": result["run"], "capture": derived["capture"] });
            captures.extend(Captured::deserialize(ids));
        }
    }
    for (statement, quotes) in plan.claims(quotes) {
        let shown = shorten(statement.trim(), 100);
        let mut cited = Vec::new();
        for quote in quotes {
            cited.push((best_source(dispatcher, &captures, quote, &cited)?, quote.as_str()));
        }
        let evidence: Value = cited
            .iter()
            .map(|(capture, quote)| json!({ "capture": capture, "quote": quote }))
            .collect();
        let claim = json!({ "statement": statement, "evidence": evidence, "type": plan.kind });
        let claimed = dispatcher.call(caller, "waybill_claim", &claim);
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
        note_warnings(&result);
    }
    captures
        .pop()
        .map(|captured| captured.run)
        .ok_or_else(|| Refusal::new(Code::InvalidInput, "no URL was given", "Name a page."))
}

/// The capture in which `quote` stands most cleanly; failing that, the one that explains best.
/// The same words given twice for one claim are looked for in two pages.
fn best_source(
    dispatcher: &Dispatcher,
    captures: &[Captured],
    quote: &str,
    cited: &[(Option<CaptureId>, &str)],
) -> Result<Option<CaptureId>, Refusal> {
    let rank = |tx: &Tx, capture: &CaptureId| {
        let provenance = tx.capture(capture)?.map(|row| row.provenance).unwrap_or_default();
        let Ok(index) = dispatcher.texts.get(tx, capture) else { return Ok((4, false, false, 0)) };
        let page = provenance.derived.as_ref().map_or(capture, |derived| &derived.capture);
        let is_cited = cited.contains(&(Some(page.clone()), quote))
            || cited.contains(&(Some(capture.clone()), quote));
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
    for (position, Captured { capture, .. }) in captures.iter().enumerate() {
        ranked.push((dispatcher.ledger.read(|tx| rank(tx, capture))?, position, capture));
    }
    Ok(ranked.into_iter().min().map(|(.., capture)| capture.clone()))
}

fn note_warnings(result: &Value) {
    for warning in Vec::<Warning>::deserialize(&result["warnings"]).unwrap_or_default() {
        note(format_args!("  warning: {} [{}]", warning.message, warning.code));
    }
}

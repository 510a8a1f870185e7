//! `waybill capture`: the whole job in one command.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};
use waybill_shared::catalogue::{Access, Surface};
use waybill_shared::id::{CaptureId, RunId};
use waybill_shared::net::{BadUrl, Pattern, WebUrl, redact};
use waybill_shared::record::{Disclosure, Warning};
use waybill_shared::refusal::{Code, Refusal, shorten};
use waybill_shared::session::{Terms, Workspace};

use super::Exit;
use super::browser_flags::BrowserFlags;
use super::runs::{draft, save};
use super::terminal::note;
use crate::dispatch::{Caller, Dispatcher};
use crate::home::Home;
use crate::keys::SigningKey;
use crate::presence::Presence;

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
    let _presence = Presence::hold(&dispatcher.home, &caller.holder)?;

    let run = gather(&dispatcher, &caller, &args.urls, &args.quotes);
    dispatcher.end(&caller);
    save(
        &dispatcher.home,
        &dispatcher.ledger,
        &run?,
        args.strict,
        Some(Disclosure::Full),
        &args.output,
    )
}

fn gather(
    dispatcher: &Dispatcher,
    caller: &Caller,
    urls: &[WebUrl],
    quotes: &[String],
) -> Result<RunId, Refusal> {
    let mut captures = Vec::new();
    for url in urls {
        let result = dispatcher.call(caller, "waybill_capture", &json!({ "url": url }))?;
        note(format_args!("Captured {}", redact(url.as_str())));
        note_warnings(&result);
        captures.extend(Captured::deserialize(result));
    }
    for quote in quotes {
        let shown = shorten(quote.trim(), 100);
        let evidence =
            json!([{ "capture": best_source(dispatcher, &captures, quote)?, "quote": quote }]);
        let claimed = dispatcher.call(
            caller,
            "waybill_claim",
            &json!({ "statement": quote, "evidence": evidence }),
        );
        let result = claimed.map_err(|refusal| Refusal {
            message: format!(
                "\"{shown}\": {}",
                refusal.message.trim_start_matches("evidence[0]: ")
            ),
            hint: "No bundle was written. Quote whole words, as the page shows them.".to_owned(),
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
fn best_source(
    dispatcher: &Dispatcher,
    captures: &[Captured],
    quote: &str,
) -> Result<Option<CaptureId>, Refusal> {
    let mut ranked = Vec::new();
    for (position, Captured { capture, .. }) in captures.iter().enumerate() {
        let rank = match dispatcher.ledger.read(|tx| dispatcher.texts.get(tx, capture))?.find(quote)
        {
            Ok(found) => (0, found.cautions.len()),
            Err(refusal) if refusal.code == Code::QuoteNotFound => {
                (2, usize::from(refusal.untrusted.is_empty()))
            }
            Err(_) => (1, 0),
        };
        ranked.push((rank, position, capture));
    }
    Ok(ranked.into_iter().min().map(|(.., capture)| capture.clone()))
}

fn note_warnings(result: &Value) {
    for warning in Vec::<Warning>::deserialize(&result["warnings"]).unwrap_or_default() {
        note(format_args!("  warning: {} [{}]", warning.message, warning.code));
    }
}

/// A URL as people type it. Without a scheme it is https, or http for this machine.
fn typed_url(text: &str) -> Result<WebUrl, BadUrl> {
    match (text.parse::<WebUrl>(), text.parse::<Pattern>()) {
        (Err(_), Ok(Pattern::Host { host, .. })) if !text.starts_with(['.', '/']) => {
            let is_local = ["localhost", "127.0.0.1", "[::1]"].contains(&host.to_string().as_str());
            format!("{}://{}", if is_local { "http" } else { "https" }, text.trim()).parse()
        }
        (parsed, _) => parsed,
    }
}

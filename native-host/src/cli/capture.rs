//! `waybill capture`: the whole job in one command.

use std::path::PathBuf;

use waybill_engine::config::Config;
use waybill_engine::evidence::Export;
use waybill_engine::{Caller, Control, Engine, Person};
use waybill_shared::catalogue::capture::Capture;
use waybill_shared::id::RunId;
use waybill_shared::net::{Pattern, WebUrl, redact};
use waybill_shared::record::Disclosure;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::{Access, Surface, Terms, Workspace};
use waybill_system::home::Home;
use waybill_system::keys::SigningKey;
use waybill_system::presence::Presence;

use super::Exit;
use super::browser_flags::BrowserFlags;
use super::capture_flags::{PlanFlags, SourceFlags};
use super::output_file::{draft, save};
use super::part_flags::PartFlags;
use super::quotes::{claim_all, note_warnings};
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
    let saved = save(
        &person,
        &run?,
        Export {
            strict: args.strict,
            disclose: Some(Disclosure::Full),
            tsa: args.tsa.clone(),
            ..Export::default()
        },
        &args.output,
    );
    saved.map_err(|refusal| match refusal.code {
        Code::StrictRefused => Refusal {
            hint: "No bundle was written. Quote other words, or leave out --strict.".to_owned(),
            ..refusal
        },
        _ => refusal,
    })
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
    claim_all(engine, caller, &captures, plan, quotes)?;
    run.ok_or_else(|| Refusal::new(Code::InvalidInput, "no URL was given", "Name a page."))
}

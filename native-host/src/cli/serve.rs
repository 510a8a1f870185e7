//! `waybill serve`.

use std::net::TcpListener;

use clap::value_parser;
use waybill_engine::config::Config;
use waybill_shared::net::Origin;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::{Access, Surface, Terms, Workspace};
use waybill_system::home::Home;
use waybill_system::random;

use super::browser_flags::BrowserFlags;
use super::terminal::note;
use super::{Exit, named};
use crate::serve::{Guard, Service, Settings};

/// Serve the tools over HTTP, as MCP and as plain JSON, with a throw-away browser for each session
///
/// Every request needs the bearer token in WAYBILL_TOKEN. Without that, one is made and shown once.
#[derive(clap::Args)]
pub struct Args {
    /// An address and a port; port 0 takes a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8787")]
    listen: String,
    /// The origin under which clients reach the server, if that is a name or a TLS proxy
    #[arg(long, value_name = "ORIGIN")]
    url: Option<Origin>,
    /// What an agent may do on a page
    #[arg(long, value_name = "LEVEL", default_value = "read", value_parser = named::<Access>(&["read", "act", "submit"]))]
    access: Access,
    /// Who owns the default session's runs
    #[arg(long, value_name = "NAME", default_value = "http")]
    workspace: Workspace,
    /// How long a signed link works
    #[arg(long, value_name = "SECONDS", default_value_t = 600, value_parser = value_parser!(u32).range(1..=3600))]
    link_seconds: u32,
    /// How many sessions may be open beside the default one
    #[arg(long, value_name = "N", default_value_t = 16)]
    max_sessions: usize,
    /// Requests a second
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = value_parser!(u32).range(1..))]
    rate: u32,
    #[command(flatten)]
    browser: BrowserFlags,
}

pub fn run(args: Args) -> Exit {
    let invalid = |message: &str, hint| Refusal::new(Code::InvalidInput, message, hint);
    let allow = args.browser.allowed();
    args.browser.check_access(args.access)?;
    let given = std::env::var_os("WAYBILL_TOKEN").unwrap_or_default();
    let given = given.to_string_lossy().trim().to_owned();
    if !given.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ') {
        let message = "WAYBILL_TOKEN has characters that a header cannot carry";
        return Err(invalid(message, "Use ASCII, or unset it to have one made."));
    }
    let home = Home::find()?;
    Config::load(&home)?;
    let unheard = |error| {
        let message = format!("cannot listen on {}: {error}", args.listen);
        invalid(&message, "Give a free address and port, like 127.0.0.1:8787.")
    };
    let listener = TcpListener::bind(&args.listen).map_err(unheard)?;
    let address = listener.local_addr().map_err(unheard)?;

    let token = if given.is_empty() { random::token() } else { given.clone() };
    let is_exposed =
        !address.ip().is_loopback() && !args.url.as_ref().is_some_and(Origin::is_https);
    let settings = Settings {
        home,
        browser: args.browser.options(),
        terms: Terms {
            surface: Surface::Http,
            workspace: args.workspace,
            access: args.access,
            allow,
        },
        link_seconds: args.link_seconds,
        max_sessions: args.max_sessions,
    };
    let service = Service::new(Guard::new(&token, address.ip(), args.url, args.rate), settings)?;
    if given.is_empty() {
        note(format_args!("Token, shown only now: {token}"));
    }
    if is_exposed {
        note(
            "warning: plain HTTP shows the token to the network. Put a TLS proxy in front, and give --url.",
        );
    }
    note(format_args!("Listening on http://{address} (MCP at /mcp, OpenAPI at /openapi.json)"));
    let Err(error) = service.run(listener);
    Err(unheard(error))
}

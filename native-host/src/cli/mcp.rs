//! `waybill mcp`.

use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use waybill_shared::catalogue::{Access, Surface};
use waybill_shared::refusal::{Code, Refusal};

use super::Exit;
use super::browser_flags::BrowserFlags;
use crate::dispatch::{Caller, Dispatcher};
use crate::home::Home;
use crate::ledger::{Budget, Terms, Workspace};

/// Serve the tools to an agent, over MCP on standard input and output
#[derive(clap::Args)]
pub struct Args {
    /// Use a throw-away browser with no logins
    #[arg(long, required = true)]
    isolated: bool,
    /// What the agent may do on a page
    #[arg(long, value_name = "LEVEL", default_value = "read", value_parser = access())]
    access: Access,
    /// Who owns the runs; an agent reads only its own workspace
    #[arg(long, value_name = "NAME", default_value = "default")]
    workspace: Workspace,
    #[command(flatten)]
    browser: BrowserFlags,
}

pub fn run(args: Args) -> Exit {
    let (browser, allow) = args.browser.isolated([]);
    let dispatcher = Arc::new(Dispatcher::new(Home::find()?, browser)?);
    let terms = Terms {
        surface: Surface::Mcp,
        workspace: args.workspace,
        access: args.access,
        allow,
        budget: Budget::default(),
    };
    let caller = Caller::new(terms);
    let served = crate::mcp::serve({
        let (dispatcher, caller) = (Arc::clone(&dispatcher), caller.clone());
        move |tool, input| dispatcher.call(&caller, tool, input)
    });
    dispatcher.end(&caller);
    let hint = "This command is for an MCP client to start; see the README.";
    served
        .map(|()| 0)
        .map_err(|error| Refusal::new(Code::InvalidInput, format!("MCP failed: {error}"), hint))
}

fn access() -> impl TypedValueParser<Value = Access> {
    PossibleValuesParser::new(["read", "act", "submit"])
        .try_map(|name| serde_json::from_value(name.into()))
}

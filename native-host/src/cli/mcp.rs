//! `waybill mcp`.

use std::path::PathBuf;
use std::sync::Arc;

use waybill_engine::config::Config;
use waybill_engine::consent::attachments::Attached;
use waybill_engine::{Caller, Engine};
use waybill_shared::net::WebUrl;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::{Access, Surface, Terms, Workspace};
use waybill_system::home::Home;
use waybill_system::presence::Presence;

use super::browser_flags::BrowserFlags;
use super::{Exit, named};
use crate::mcp;
use crate::personal::Client;

/// Serve the tools to an agent, over MCP on standard input and output
#[derive(clap::Args)]
pub struct Args {
    /// Use a throw-away browser with no logins, in place of your own
    #[arg(long)]
    isolated: bool,
    /// Which browser profile to use, if Waybill runs in several; the popup shows its name
    #[arg(long, value_name = "NAME", conflicts_with = "isolated")]
    profile: Option<String>,
    /// What the agent may do on a page; in your own browser, at most what you allowed for the site
    #[arg(long, value_name = "LEVEL", default_value = "read", value_parser = named::<Access>(&["read", "act", "submit"]))]
    access: Access,
    /// Who owns the runs; an agent reads only its own workspace
    #[arg(long, value_name = "NAME", default_value = "default")]
    workspace: Workspace,
    /// Have this RFC 3161 authority timestamp each seal [default: time.tsa in config.toml]
    #[arg(long, value_name = "URL", requires = "isolated")]
    tsa: Option<WebUrl>,
    /// A file that the agent may upload; repeat it for more
    #[arg(long, value_name = "FILE")]
    attach: Vec<PathBuf>,
    #[command(flatten)]
    browser: BrowserFlags,
}

pub fn run(args: Args) -> Exit {
    args.check()?;
    let home = Home::find()?;
    Config::load(&home)?;
    let terms = Terms {
        surface: Surface::Mcp,
        workspace: args.workspace,
        access: args.access,
        allow: args.browser.allowed(),
    };
    let caller = Caller::new(terms);
    let _presence = Presence::hold(&home, &caller.holder)?;
    let _attached = Attached::from_files(&home, &caller.session, &args.attach)?;
    let served = if args.isolated {
        let mut engine = Engine::new(home, args.browser.isolated([]).0)?;
        engine.tsa = args.tsa;
        let engine = Arc::new(engine);
        let (serving, calling) = (Arc::clone(&engine), caller.clone());
        let served =
            mcp::serve(move |tool, input, control| serving.call(&calling, tool, input, control));
        engine.end(&caller);
        served
    } else {
        let client = Arc::new(Client::new(home, caller, args.profile));
        let greeter = Arc::clone(&client);
        // With no browser running, the first call says so.
        std::thread::spawn(move || greeter.greet());
        mcp::serve(move |tool, input, control| client.call(tool, input, control))
    };
    let hint = "This command is for an MCP client to start; see the README.";
    served
        .map(|()| 0)
        .map_err(|error| Refusal::new(Code::InvalidInput, format!("MCP failed: {error}"), hint))
}

impl Args {
    fn check(&self) -> Result<(), Refusal> {
        match self.browser.only_for_isolated() {
            _ if self.isolated => self.browser.check_access(self.access),
            Some(flag) => {
                let message = format!("{flag} is for an isolated browser");
                Err(Refusal::new(Code::InvalidInput, message, "Add --isolated, or leave it out."))
            }
            None => Ok(()),
        }
    }
}

//! The WebMCP tools that a page has registered itself.

use serde_json::Value;
use wasm_bindgen_futures::spawn_local;
use waybill_shared::act::{Acted, SiteTool, of_site_call};
use waybill_shared::digest::Sha256;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wire::{Failure, Outcome};

use super::Leave;
use super::aftermath::{arm, witness};
use super::aim::{Scene, gone};
use crate::time::within;
use crate::worker::lease::Lease;
use crate::worker::load;
use crate::worker::probe::{self, messages};

// In milliseconds.
const CALL_LIMIT: f64 = 60_000.0;
/// After this the probe ends a watch by itself.
const LONGEST_WATCH: f64 = 20_000.0;

messages! {
    /// None where the page has no WebMCP.
    ListTools {} -> Option<Vec<SiteTool>>;
    /// What the tool returned, or what it threw.
    CallTool { name: String, input: String } -> Result<String, String>;
    AbortTool {} -> ();
}

pub async fn tools(lease: &Lease) -> Result<Outcome, Failure> {
    let page = load::settle(&lease.tab, &lease.reach).await?;
    Ok(Outcome::SiteTools(page.info, list(lease, &page.top.document_id).await?))
}

pub async fn call(
    lease: &Lease,
    name: &str,
    input: &str,
    approved: Option<Sha256>,
) -> Result<Acted, Failure> {
    let scene = Scene::of(lease).await?;
    let (url, document) = (&scene.top.url, &scene.top.document_id);
    let tools = lease.attend(list(lease, document)).await?;
    let tool = tools.iter().find(|tool| tool.name == name).ok_or_else(|| {
        Refusal::new(
            Code::NotFound,
            "the page has no tool of that name",
            "waybill_site_tools lists them.",
        )
    })?;
    let (origin, parsed) = (url.parse().map_err(|_| gone())?, serde_json::from_str::<Value>(input));
    let risk = of_site_call(tool, &parsed.unwrap_or_default(), &origin, url, document)?;
    let leave = Leave::take(&lease.reach, &origin, risk, approved)?;

    let mut output = None;
    let called = async {
        arm(&scene, document, None, leave, None).await?;
        let message = CallTool { name: name.to_owned(), input: input.to_owned() };
        let asked = probe::ask_once(lease.tab.id, document, &message);
        let hint = "It may have done part of its work. Look at the page.";
        let answer = lease.cancel.unless(within(CALL_LIMIT, asked)).await.inspect_err(|_| {
            scene.unfinished.set(Some(LONGEST_WATCH));
            let (tab, document) = (lease.tab.id, document.clone());
            spawn_local(async move { drop(probe::ask_once(tab, &document, &AbortTool {}).await) });
        });
        match answer? {
            Some(Ok(Ok(returned))) => output = Some(returned),
            Some(Ok(Err(thrown))) => {
                let refusal = Refusal::new(Code::ValueRejected, "the page's tool failed", hint);
                return Err(refusal.with_untrusted("detail", &thrown).into());
            }
            // It took the tab to another page.
            Some(Err(_)) => {}
            None => {
                return Err(
                    Refusal::new(Code::Timeout, "the page's tool did not answer", hint).into()
                );
            }
        }
        Ok(())
    };
    let acted = witness(&scene, document, leave, called).await?.0;
    Ok(Acted { value: output, ..acted })
}

async fn list(lease: &Lease, document: &str) -> Result<Vec<SiteTool>, Failure> {
    let tools = load::answered(probe::ask(lease.tab.id, document, &ListTools {})).await?;
    let mut tools = tools.ok_or_else(|| {
        let hint = "It needs https or loopback, and the flag that Waybill's popup links to. Use waybill_snapshot.";
        Refusal::new(Code::NotFound, "WebMCP is not available in this page", hint)
    })?;
    // These are Waybill's own page tools, or a page's imitation of them.
    tools.retain(|tool| !tool.name.starts_with("waybill_"));
    Ok(tools)
}

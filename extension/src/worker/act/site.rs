//! The WebMCP tools that a page has registered itself.

use serde_json::Value;
use wasm_bindgen_futures::spawn_local;
use waybill_shared::act::{Acted, SiteTool, of_site_call};
use waybill_shared::digest::Sha256;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::settling::Need;
use waybill_shared::wire::{Failure, Outcome};

use super::Leave;
use super::aftermath::{arm, witness};
use super::aim::{Scene, gone};
use crate::time::{unless, within};
use crate::worker::lease::Lease;
use crate::worker::probe::{self, messages};
use crate::worker::settle::settle;
use crate::worker::{load, writes};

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
    let page = settle(&lease.tab, &lease.reach, Need::Controls).await?;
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
    let (origin, parsed) = (
        url.parse().map_err(|_| gone())?,
        serde_json::from_str::<Value>(input).unwrap_or_default(),
    );
    let risk = of_site_call(tool, &parsed, &origin, url, document)?;
    let deed = risk.deed.clone();
    let leave = Leave::take(&lease.reach, risk, approved)?;
    writes::begin(lease, (&scene.top, &scene.frames), deed, |entered| entered.note_json(&parsed))
        .await?;

    let mut value = None;
    let called = async {
        arm(&scene, document, None, leave, None).await?;
        let message = CallTool { name: name.to_owned(), input: input.to_owned() };
        let (tab, own) = (lease.tab.id, document.clone());
        let asked = async move { probe::ask_once(tab, &own, &message).await };
        lease.tab.state.borrow_mut().tool_call = Some(Box::pin(asked));
        value = output(&scene, document).await?;
        Ok(())
    };
    let acted = witness(&scene, document, leave, called).await?.0;
    Ok(Acted { value, ..acted })
}

/// What the tool that has been called returns. None if it leaves the page, or waits for a write that is held.
pub async fn output(scene: &Scene<'_>, document: &str) -> Result<Option<String>, Failure> {
    let Lease { tab, cancel, .. } = scene.lease;
    let Some(mut asked) = tab.state.borrow_mut().tool_call.take() else { return Ok(None) };
    let is_held = tab.until(|_| writes::has_held(tab.id).then_some(()));
    let answer =
        cancel.unless(within(CALL_LIMIT, unless(is_held, &mut asked))).await.inspect_err(|_| {
            scene.unfinished.set(Some(LONGEST_WATCH));
            let (tab, document) = (tab.id, document.to_owned());
            spawn_local(async move { drop(probe::ask_once(tab, &document, &AbortTool {}).await) });
        });
    let hint = "It may have done part of its work. Look at the page.";
    match answer? {
        Some(Ok(Ok(Ok(returned)))) => Ok(Some(returned)),
        Some(Ok(Ok(Err(thrown)))) => {
            let refusal = Refusal::new(Code::ValueRejected, "the page's tool failed", hint);
            Err(refusal.with_untrusted("detail", &thrown).into())
        }
        Some(Ok(Err(_))) => Ok(None),
        Some(Err(())) => {
            tab.state.borrow_mut().tool_call = Some(asked);
            Ok(None)
        }
        None => Err(Refusal::new(Code::Timeout, "the page's tool did not answer", hint).into()),
    }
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

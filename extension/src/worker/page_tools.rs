//! Keeps the page tools of every tab, and its way to the wallet, in step with what the person allows.
//!
//! Nothing is injected into a page whose origin is not allowed.

use std::cell::RefCell;

use futures::future::{LocalBoxFuture, Shared, join_all};
use serde_json::json;
use wasm_bindgen_futures::spawn_local;
use waybill_shared::catalogue::Tool;
use waybill_shared::net::{AllowList, Conditions, Origin, Pattern};
use waybill_shared::person::Overview;
use waybill_shared::session::{Surface, Workspace};
use waybill_shared::tab::BrowserTab;

use crate::chrome::navigation::{on_step, top_frame};
use crate::chrome::scripting::{self, World};
use crate::chrome::tabs;
use crate::time::{begin, within};

/// How long a busy tab can hold up an answer, in milliseconds.
const PATIENCE: f64 = 500.0;

const WALLET_SCRIPTS: [(World, &[&str]); 2] =
    [(World::Isolated, &["ask.js", "relay.js"]), (World::Main, &["credentials.js"])];

thread_local! {
    /// None until the host has said, and so always in an isolated browser.
    static TERMS: RefCell<Option<Terms>> = RefCell::default();
    static OFFERING: RefCell<Option<Task>> = RefCell::default();
    static REGISTERING: RefCell<Option<Task>> = RefCell::default();
}

type Task = Shared<LocalBoxFuture<'static, ()>>;

#[derive(Clone, PartialEq)]
struct Terms {
    allowed: AllowList,
    /// Those that may ask the wallet.
    verifiers: AllowList,
    /// Those that hold a grant.
    exporters: Vec<Workspace>,
}

pub fn listen() {
    on_step("onCommitted", |step| {
        if let (0, Some(document)) = (step.frame_id, step.document_id) {
            spawn_local(async move { offer(step.tab_id, &document, &step.url).await });
        }
    });
}

pub fn follow(overview: &Overview) {
    let exporters = overview.sessions.iter().filter(|session| session.may_export);
    let exporters = exporters.map(|session| session.workspace.clone()).collect();
    let verifiers = AllowList(
        overview.sites.iter().filter(|site| site.wallet).map(|site| site.pattern.clone()).collect(),
    );
    let terms = Terms { allowed: overview.allowed(), verifiers, exporters };
    let earlier = TERMS.replace(Some(terms.clone()));
    if earlier.as_ref() == Some(&terms) {
        return;
    }
    if earlier.is_none_or(|earlier| earlier.verifiers != terms.verifiers) {
        REGISTERING.set(Some(begin(register(REGISTERING.take(), terms.verifiers))));
    }
    OFFERING.set(Some(begin(within(PATIENCE, offer_everywhere()))));
}

/// Waits until the tabs have been told of the latest change.
pub async fn offered() {
    if let Some(offering) = OFFERING.with_borrow(Clone::clone) {
        offering.await;
    }
}

/// A page may ask as it loads, which is before a script could be injected.
async fn register(earlier: Option<Task>, verifiers: AllowList) {
    join_all(earlier).await;
    let pattern = |Conditions { https, host, subdomains, port }| {
        let scheme = https.map_or("*", |https| if https { "https" } else { "http" });
        let port = port.map_or("*".to_owned(), |port: u16| port.to_string());
        format!("{scheme}://{}{host}:{port}/*", if subdomains { "*." } else { "" })
    };
    let patterns: Vec<_> =
        verifiers.0.iter().filter_map(Pattern::conditions).map(pattern).collect();
    // Failing that, they are still injected as each page arrives.
    let _ = scripting::register(&patterns, &WALLET_SCRIPTS).await;
}

async fn offer_everywhere() {
    join_all(REGISTERING.with_borrow(Clone::clone)).await;
    let open = tabs::on_the_web().await.unwrap_or_default();
    let offer_in = |tab| async move {
        if let Ok(top) = top_frame(tab).await {
            offer(tab, &top.document_id, &top.url).await;
        }
    };
    join_all(open.into_iter().map(|tab| begin(offer_in(tab.id)))).await;
}

/// A document that has gone, or has no bridge, needs no telling; so failures are ignored.
async fn offer(tab: BrowserTab, document: &str, url: &str) {
    let Ok(origin) = url.parse::<Origin>() else { return };
    let Some(terms) = TERMS.with_borrow(Clone::clone) else { return };
    if terms.allowed.names(&origin) {
        let _ = scripting::inject(tab, document, World::Isolated, &["ask.js", "bridge.js"]).await;
    }
    if terms.verifiers.names(&origin) {
        join_all(
            WALLET_SCRIPTS.map(|(world, files)| scripting::inject(tab, document, world, files)),
        )
        .await;
    }
    // They may have changed meanwhile.
    let terms = TERMS.with_borrow(Clone::clone).unwrap_or(terms);
    let may_export = terms.exporters.contains(&Workspace::of_page(&origin));
    let offers: Vec<_> = Tool::all(Surface::Page)
        .filter(|tool| terms.allowed.names(&origin) && (may_export || !tool.once))
        .map(|tool| json!({ "definition": tool.for_webmcp(), "once": tool.once }))
        .collect();
    let _ = tabs::ask::<()>(tab, document, &json!({ "op": "offer", "offers": offers })).await;
}

//! The debugger's events about a tab's requests and its console, with only the fields that the host
//! reads. A request's body is not among them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use serde_json::{Value, json};
use waybill_shared::tab::BrowserTab;
use waybill_shared::wire::Failure;

use super::super::devtools::{send, tell, undo};
use super::super::lease::Lease;
use super::super::load::Page;
use crate::chrome::{self, Listener, debugger};
use crate::time::sleep;

/// Bytes of JSON. Later events are dropped, and the host is told.
const ROOM: usize = 16 << 20;
/// Replayed events can arrive after the answer to the command that asked for them.
const QUIET: f64 = 60.0;

/// An event, and JSON pointers to the fields to keep. Each is kept under its last name.
type Wanted = (&'static str, &'static str);

const NETWORK: &[Wanted] = &[
    (
        "Network.requestWillBeSent",
        "/requestId /documentURL /type /request/url /request/method /request/headers /redirectResponse/status",
    ),
    (
        "Network.responseReceived",
        "/requestId /type /frameId /response/url /response/status /response/mimeType /response/headers \
         /response/fromDiskCache /response/fromServiceWorker /response/securityDetails",
    ),
    ("Network.loadingFinished", "/requestId /encodedDataLength"),
    ("Network.loadingFailed", "/requestId /errorText"),
];

const CONSOLE: &[Wanted] = &[
    ("Runtime.executionContextCreated", "/context/id /context/origin /context/auxData/isDefault"),
    ("Runtime.consoleAPICalled", "/executionContextId /timestamp /type /args"),
    (
        "Runtime.exceptionThrown",
        "/timestamp /exceptionDetails/executionContextId /exceptionDetails/text /exceptionDetails/exception",
    ),
    ("Log.entryAdded", "/entry/timestamp /entry/level /entry/text /entry/url"),
];

thread_local! {
    /// For each tab whose load was recorded and not yet captured: its document, and the events.
    static LOADS: RefCell<HashMap<BrowserTab, (String, String)>> = RefCell::default();
}

struct Journal {
    /// With the bytes that they take.
    events: Rc<RefCell<(Vec<Value>, usize)>>,
    _listeners: Vec<Listener>,
}

/// Runs `load`. If `wanted`, its requests and its certificate are kept for the next capture.
pub async fn recording(
    lease: &Lease,
    wanted: bool,
    load: impl Future<Output = Result<Page, Failure>>,
) -> Result<Page, Failure> {
    if !wanted {
        return load.await;
    }
    let tab = &*lease.tab;
    let (journal, disabled) =
        (Journal::start(tab.id, NETWORK), lease.owe(undo(tab.id, "Network.disable")));
    if tell(tab, "Network.enable", json!({})).await.is_err() {
        return load.await;
    }
    // A page from the cache came over no connection. Disabling the domain ends this too.
    let _ = tell(tab, "Network.setCacheDisabled", json!({ "cacheDisabled": true })).await;
    let page = load.await;
    if let Ok(page) = &page {
        let origin = page.top.url.split('/').take(3).collect::<Vec<_>>().join("/");
        let chain = send::<Value>(tab, "Network.getCertificate", json!({ "origin": origin })).await;
        let tree: Value = send(tab, "Page.getFrameTree", json!({})).await.unwrap_or_default();
        let last = json!({
            "event": "loaded",
            "frameId": tree["frameTree"]["frame"]["id"],
            "chain": chain.unwrap_or_default()["tableNames"],
        });
        let load = (page.top.document_id.clone(), journal.close(Some(last)));
        LOADS.with_borrow_mut(|loads| loads.insert(tab.id, load));
    }
    let _ = disabled.await;
    page
}

/// The events of the load that brought this page, if it was recorded.
pub fn of(tab: BrowserTab, page: &Page) -> Option<String> {
    let (document, events) = LOADS.with_borrow(|loads| loads.get(&tab).cloned())?;
    (document == page.top.document_id).then_some(events)
}

pub fn forget(tab: BrowserTab) {
    LOADS.with_borrow_mut(|loads| loads.remove(&tab));
}

/// The browser keeps a page's latest 1,000 messages, and replays them to whoever starts to listen.
pub async fn console(lease: &Lease) -> chrome::Result<String> {
    let journal = Journal::start(lease.tab.id, CONSOLE);
    for (enable, disable) in [("Runtime.enable", "Runtime.disable"), ("Log.enable", "Log.disable")]
    {
        let disabled = lease.owe(undo(lease.tab.id, disable));
        tell(&lease.tab, enable, json!({})).await?;
        disabled.await?;
    }
    let bytes = || journal.events.borrow().1;
    let mut before = usize::MAX;
    while std::mem::replace(&mut before, bytes()) != before {
        sleep(QUIET).await;
    }
    Ok(journal.close(None))
}

impl Journal {
    fn start(tab: BrowserTab, wanted: &[Wanted]) -> Self {
        let events: Rc<RefCell<(Vec<Value>, usize)>> = Rc::default();
        let listen = |&(name, pointers): &Wanted| {
            let events = Rc::clone(&events);
            debugger::on_event(name, move |from, mut event: Value| {
                let (events, bytes) = &mut *events.borrow_mut();
                if from != tab || *bytes > ROOM {
                    return;
                }
                let mut kept = json!({ "event": name });
                for pointer in pointers.split_whitespace() {
                    let field = pointer.rsplit('/').next().unwrap_or_default();
                    kept[field] = event.pointer_mut(pointer).map(Value::take).unwrap_or_default();
                }
                *bytes += kept.to_string().len();
                events.push(if *bytes > ROOM { json!({ "event": "overflow" }) } else { kept });
            })
        };
        Self { _listeners: wanted.iter().map(listen).collect(), events }
    }

    fn close(self, last: Option<Value>) -> String {
        Value::from_iter(self.events.take().0.into_iter().chain(last)).to_string()
    }
}

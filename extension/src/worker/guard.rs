//! Stops each hop of a guarded tab's navigation to an origin not allowed, and its downloads.
//!
//! These are rules that the browser keeps by itself, so they also stop the writes that nothing can hold.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};
use wasm_bindgen_futures::spawn_local;
use waybill_shared::net::{AllowList, Conditions, Pattern};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::tab::BrowserTab;

use super::tab::Tab;
use crate::chrome::{downloads, random_token, rules, tabs};

/// The kinds of request that can be other than a GET.
static SENDING: [&str; 5] = ["main_frame", "sub_frame", "xmlhttprequest", "ping", "other"];

thread_local! {
    static GUARDED: RefCell<HashMap<BrowserTab, AllowList>> = RefCell::default();
    /// For each deed that is being watched.
    static FENCED: RefCell<HashMap<String, Fenced>> = RefCell::default();
    /// The tabs whose writes all fail.
    static CUT: RefCell<HashSet<BrowserTab>> = RefCell::default();
    /// The highest id that a rule may have.
    static HIGHEST: Cell<usize> = const { Cell::new(0) };
}

#[derive(Clone)]
struct Fenced {
    allow: AllowList,
    /// The condition that its new tabs meet.
    scope: Value,
    may_post: bool,
}

/// `cut` are the tabs whose writes are to fail.
pub async fn start(cut: Vec<BrowserTab>) {
    CUT.set(cut.into_iter().collect());
    // Rules outlive the worker that made them.
    HIGHEST.set(rules::ids().await.unwrap_or_default().into_iter().max().unwrap_or(0));
    let _ = apply().await;
    tabs::on_removed(|tab| {
        spawn_local(lift(tab));
        spawn_local(cut_writes(tab, false));
    });
    // A download does not say which tab it came from.
    downloads::on_started(|download| {
        let is_from = |tab: &BrowserTab| {
            Tab::watched(*tab).is_some_and(|tab| tab.state.borrow().asked_for(&download.final_url))
        };
        if let Some(tab) = GUARDED.with_borrow(|guarded| guarded.keys().copied().find(is_from)) {
            spawn_local(download.discard());
            Tab::update(tab, |state| state.download_discarded = true);
        }
    });
}

pub async fn set(tab: BrowserTab, allow: &AllowList) -> Result<(), Refusal> {
    if GUARDED.with_borrow_mut(|guarded| guarded.insert(tab, allow.clone())).as_ref() == Some(allow)
    {
        return Ok(());
    }
    apply().await.inspect_err(|_| drop(GUARDED.with_borrow_mut(|guarded| guarded.remove(&tab))))
}

pub async fn lift(tab: BrowserTab) {
    if GUARDED.with_borrow_mut(|guarded| guarded.remove(&tab)).is_some() {
        let _ = apply().await;
    }
}

pub async fn cut_writes(tab: BrowserTab, is_cut: bool) {
    if CUT.with_borrow_mut(|cut| if is_cut { cut.insert(tab) } else { cut.remove(&tab) }) {
        let _ = apply().await;
    }
}

/// While it lasts, a tab that these hosts open is kept to the list from its very first request.
/// Unless `may_post`, no form is posted into one.
pub struct Fence(String);

impl Fence {
    /// A new tab has no number yet, so the rules are for all but the `known` ones.
    pub async fn raise(
        allow: &AllowList,
        hosts: &[String],
        known: &[BrowserTab],
        may_post: bool,
    ) -> Result<Self, Refusal> {
        let fence = Self(random_token());
        if !allow.0.contains(&Pattern::Public) || !may_post {
            let scope = json!({ "excludedTabIds": known, "initiatorDomains": hosts });
            let terms = Fenced { allow: allow.clone(), scope, may_post };
            FENCED.with_borrow_mut(|fenced| fenced.insert(fence.0.clone(), terms));
            apply().await?;
        }
        Ok(fence)
    }
}

impl Drop for Fence {
    fn drop(&mut self) {
        if FENCED.with_borrow_mut(|fenced| fenced.remove(&self.0)).is_some() {
            spawn_local(async { drop(apply().await) });
        }
    }
}

async fn apply() -> Result<(), Refusal> {
    // The browser takes 5,000 rules, so tabs with the same list share theirs.
    let mut groups: Vec<(AllowList, Vec<BrowserTab>)> = Vec::new();
    for (tab, allow) in GUARDED.with_borrow(Clone::clone) {
        match groups.iter_mut().find(|(list, _)| *list == allow) {
            Some((_, tabs)) => tabs.push(tab),
            None => groups.push((allow, vec![tab])),
        }
    }
    let mut scopes: Vec<_> =
        groups.into_iter().map(|(allow, tabs)| (allow, json!({ "tabIds": tabs }))).collect();
    let fences: Vec<_> = FENCED.with_borrow(Clone::clone).into_values().collect();
    scopes.extend(fences.iter().map(|fence| (fence.allow.clone(), fence.scope.clone())));
    let cut = CUT.with_borrow(|cut| (!cut.is_empty()).then(|| json!({ "tabIds": cut })));
    let unposted = fences
        .into_iter()
        .filter(|fence| !fence.may_post)
        .map(|fence| (fence.scope, &SENDING[..1]));
    let mut new = Vec::new();
    for (mut condition, kinds) in unposted.chain(cut.map(|cut| (cut, &SENDING[..]))) {
        condition["excludedRequestMethods"] = json!(["get", "head", "options"]);
        condition["resourceTypes"] = json!(kinds);
        new.push(json!({ "id": new.len() + 1, "priority": 3, "action": { "type": "block" }, "condition": condition }));
    }
    for (allow, scope) in scopes.iter().filter(|(allow, _)| !allow.0.contains(&Pattern::Public)) {
        let allowed =
            allow.0.iter().filter_map(Pattern::conditions).flat_map(|c| filters(&c, scope));
        let rules = allowed.map(|filter| ("allow", 2, filter)).chain([("block", 1, scope.clone())]);
        for (action, priority, mut condition) in rules {
            condition["resourceTypes"] = json!(["main_frame"]);
            let (id, action) = (new.len() + 1, json!({ "type": action }));
            new.push(
                json!({ "id": id, "priority": priority, "action": action, "condition": condition }),
            );
        }
    }
    let old: Vec<_> = (1..=HIGHEST.replace(HIGHEST.get().max(new.len()))).collect();
    rules::replace(&old, &new).await.map_err(|error| {
        let message =
            format!("the browser would not keep this tab to its allowed origins: {error}");
        Refusal::new(Code::BrowserUnavailable, message, "Ask the person to allow fewer sites.")
    })
}

/// The browser's conditions for an entry. It checks `requestDomains` on the parsed host, so a user
/// name in the URL cannot pass for one.
fn filters(entry: &Conditions, scope: &Value) -> Vec<Value> {
    let host = entry.host.to_string();
    let schemes = [(true, "https", 443), (false, "http", 80)];
    let schemes =
        schemes.into_iter().filter(|(https, ..)| entry.https.is_none_or(|own| own == *https));
    let mut filters = Vec::new();
    for (_, scheme, usual_port) in schemes {
        let endings = match entry.port {
            None => vec!["/".to_owned(), ":".to_owned()],
            Some(port) if port == usual_port => vec!["/".to_owned()],
            Some(port) => vec![format!(":{port}/")],
        };
        filters.extend(endings.iter().map(|ending| {
            let (key, filter) = if entry.subdomains {
                ("regexFilter", format!("^{scheme}://[^/:@]+{ending}"))
            } else {
                ("urlFilter", format!("|{scheme}://{host}{ending}"))
            };
            let mut condition = scope.clone();
            (condition[key], condition["requestDomains"]) = (json!(filter), json!([host]));
            condition
        }));
    }
    filters
}

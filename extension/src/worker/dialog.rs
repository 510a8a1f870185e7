//! `alert`, `confirm` and `prompt`, each of which stops its page until it is answered.

use serde::de::IgnoredAny;
use serde_json::json;
use wasm_bindgen_futures::spawn_local;
use waybill_shared::act::Dialog;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::tab::BrowserTab;
use waybill_shared::wire::Reach;

use super::tab::Tab;
use crate::chrome::{self, debugger};
use crate::time::unless;

pub fn listen() {
    debugger::on_event("Page.javascriptDialogOpening", |id, dialog: Dialog| {
        let Some(tab) = Tab::watched(id) else { return };
        // Between commands, a dialog is left for whoever comes next, who may be the person.
        let is_leaving = dialog.kind == "beforeunload";
        if tab.leases.get() > 0 && (is_leaving || is_unanswerable(&tab, &dialog)) {
            spawn_local(async move { drop(handle(id, is_leaving, None).await) });
        } else {
            Tab::update(id, |state| {
                (state.dialog, state.dialogs) = (Some(dialog), state.dialogs + 1)
            });
        }
    })
    .forever();
    debugger::on_event("Page.javascriptDialogClosed", |id, _: IgnoredAny| {
        Tab::update(id, |state| {
            state.dialog = None;
            state
                .deed
                .iter_mut()
                .for_each(|deed| (deed.is_approved, deed.is_suspect) = (false, false));
        });
    })
    .forever();
}

/// What `work` gives, or else the dialog that is open or opens meanwhile.
pub async fn interrupting<T>(tab: &Tab, work: impl Future<Output = T>) -> Result<T, Dialog> {
    unless(tab.until(|state| state.dialog.clone()), work).await
}

pub async fn answer(tab: &Tab, accept: bool, text: Option<&str>) -> chrome::Result<()> {
    // The next one may open before this call returns.
    tab.state.borrow_mut().dialog = None;
    handle(tab.id, accept, text).await
}

pub async fn decline(tab: &Tab) {
    if tab.state.borrow().dialog.is_some() {
        let _ = answer(tab, false, None).await;
    }
}

pub async fn decline_if_unanswerable(tab: &Tab) {
    if tab.state.borrow().dialog.as_ref().is_some_and(|dialog| is_unanswerable(tab, dialog)) {
        decline(tab).await;
    }
}

/// Without the words of a frame that may not be read.
pub fn readable(dialog: &Dialog, reach: &Reach) -> Dialog {
    let message = if reach.reads_frame(&dialog.url) { &dialog.message } else { "" };
    Dialog { message: message.to_owned(), default_text: String::new(), ..dialog.clone() }
}

pub fn in_the_way(dialog: &Dialog, reach: &Reach) -> Refusal {
    let message = format!("the page waits for an answer to its {} dialog", dialog.kind);
    Refusal::new(Code::DialogOpen, message, "Answer it with waybill_dialog.")
        .with_untrusted("message", &readable(dialog, reach).message)
}

/// In a session's own tab where it may only read, declining is all that it could do.
fn is_unanswerable(tab: &Tab, dialog: &Dialog) -> bool {
    tab.acts.borrow().as_ref().is_some_and(|acts| {
        dialog.url.parse().map_or(!acts.acts_anywhere(), |origin| !acts.acts(&origin))
    })
}

async fn handle(tab: BrowserTab, accept: bool, text: Option<&str>) -> chrome::Result<()> {
    let mut answer = json!({ "accept": accept });
    text.iter().for_each(|text| answer["promptText"] = json!(text));
    debugger::tell(tab, "Page.handleJavaScriptDialog", answer).await
}

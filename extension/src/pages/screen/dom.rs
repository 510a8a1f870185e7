//! The parts of the document that the pages reach for directly.

use wasm_bindgen::prelude::*;
use web_sys::{Document, Element, Event, File, HtmlElement, HtmlInputElement, Window};

pub fn window() -> Window {
    js_sys::global().unchecked_into()
}

pub fn document() -> Document {
    window().document().expect("a page has a document")
}

pub fn body() -> HtmlElement {
    document().body().expect("a page has a body")
}

pub fn all(selector: &str) -> Vec<Element> {
    let Ok(found) = document().query_selector_all(selector) else { return Vec::new() };
    (0..found.length()).filter_map(|index| found.get(index)?.dyn_into().ok()).collect()
}

/// Listens on the window for as long as the page lives.
pub fn listen(kind: &str, handler: impl Fn(Event) + 'static) {
    let callback = Closure::<dyn Fn(Event)>::new(handler).into_js_value();
    // Not every event of the document bubbles.
    let _ = window().add_event_listener_with_callback_and_bool(
        kind,
        callback.unchecked_ref(),
        kind == "selectionchange",
    );
}

pub fn focus(id: &str) {
    if let Some(element) = by_id::<HtmlElement>(id) {
        let _ = element.focus();
    }
}

/// What the person has typed into a field, without the space around it.
pub fn typed(id: &str) -> String {
    let value =
        by_id::<Element>(id).and_then(|field| js_sys::Reflect::get(&field, &"value".into()).ok());
    value.and_then(|value| value.as_string()).unwrap_or_default().trim().to_owned()
}

pub fn clear(id: &str) {
    set(id, "");
}

pub fn set(id: &str, value: &str) {
    if let Some(field) = by_id::<Element>(id) {
        let _ = js_sys::Reflect::set(&field, &"value".into(), &value.into());
    }
}

/// Whether there is such an element.
pub fn scroll_to(id: &str) -> bool {
    by_id::<Element>(id).inspect(|element| element.scroll_into_view()).is_some()
}

/// The selected text, if it starts in such an element, and that element's `data-at` plus the bytes before it.
pub fn selection_in(selector: &str) -> Option<(String, usize)> {
    let selection = window().get_selection().ok()?.filter(|selection| !selection.is_collapsed())?;
    let before = selection.get_range_at(0).ok()?.clone_range();
    let start = before.start_container().ok()?;
    let block = start
        .dyn_ref::<Element>()
        .cloned()
        .or_else(|| start.parent_element())?
        .closest(selector)
        .ok()??;
    before.collapse_with_to_start(true);
    before.set_start(&block, 0).ok()?;
    let at = block.get_attribute("data-at")?.parse::<usize>().ok()?
        + String::from(before.to_string()).len();
    Some((selection.to_string().into(), at))
}

/// The file chosen in a field, which is then emptied.
pub fn chosen_file(id: &str) -> Option<File> {
    let file = by_id::<HtmlInputElement>(id)?.files()?.get(0);
    clear(id);
    file
}

/// The text of that file.
pub async fn take_file(id: &str, max_bytes: f64) -> Option<String> {
    chosen_file(id).filter(|file| file.size() <= max_bytes)?.text().await.ok()?.as_string()
}

fn by_id<T: JsCast>(id: &str) -> Option<T> {
    document().get_element_by_id(id)?.dyn_into().ok()
}

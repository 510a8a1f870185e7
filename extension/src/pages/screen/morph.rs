//! Brings the document in line with new markup by changing only what differs, so that focus, typed
//! text, selections and open sections survive. Siblings are matched by tag and `id`, then in order.

use std::collections::{HashMap, VecDeque};

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, HtmlInputElement, HtmlTemplateElement, Node};

use super::{dom, guard};

pub fn apply(root: &Element, markup: &str) {
    let document = dom::document();
    let Ok(template) = document.create_element("template") else { return };
    template.set_inner_html(markup);
    let focused = document.active_element();
    children(root, &template.unchecked_into::<HtmlTemplateElement>().content());

    // A node that had to move has lost the focus.
    if let Some(focused) = focused.filter(|was| document.active_element().as_ref() != Some(was)) {
        let _ = focused.unchecked_into::<HtmlElement>().focus();
    }
    // Once clicked, a checkbox no longer follows its attribute.
    for checkbox in dom::all("[type=checkbox]") {
        let checkbox: HtmlInputElement = checkbox.unchecked_into();
        checkbox.set_checked(checkbox.default_checked());
    }
}

fn children(parent: &Node, model: &Node) {
    let mut spare: HashMap<String, VecDeque<Node>> = HashMap::new();
    for child in children_of(parent) {
        spare.entry(key(&child)).or_default().push_back(child);
    }
    let wanted: Vec<Node> = children_of(model)
        .map(|model| match spare.get_mut(&key(&model)).and_then(VecDeque::pop_front) {
            Some(kept) => {
                node(&kept, &model);
                kept
            }
            None => model,
        })
        .collect();
    for unwanted in spare.values().flatten() {
        let _ = parent.remove_child(unwanted);
    }
    let mut next = parent.first_child();
    for child in wanted {
        if next.as_ref() == Some(&child) {
            next = child.next_sibling();
        } else {
            let _ = parent.insert_before(&child, next.as_ref());
        }
    }
}

fn node(kept: &Node, model: &Node) {
    if kept.is_equal_node(Some(model)) {
        return;
    }
    let (Some(kept), Some(model)) = (kept.dyn_ref::<Element>(), model.dyn_ref::<Element>()) else {
        return kept.set_node_value(model.node_value().as_deref());
    };
    let names = kept.get_attribute_names().concat(&model.get_attribute_names());
    for name in names.iter().filter_map(|name| name.as_string()) {
        // The person opens sections, and the guard enables its controls.
        let is_live =
            name == "open" || (name == "disabled" && kept.has_attribute(guard::ATTRIBUTE));
        let value = model.get_attribute(&name);
        if !is_live && value != kept.get_attribute(&name) {
            let _ = match value {
                Some(value) => kept.set_attribute(&name, &value),
                None => kept.remove_attribute(&name),
            };
        }
    }
    children(kept, model);
}

fn children_of(parent: &Node) -> impl Iterator<Item = Node> {
    std::iter::successors(parent.first_child(), Node::next_sibling)
}

fn key(node: &Node) -> String {
    let id = node.dyn_ref::<Element>().map(Element::id).unwrap_or_default();
    format!("{}#{id}", node.node_name())
}

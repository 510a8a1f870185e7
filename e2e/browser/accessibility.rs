//! Chromium's own accessibility tree, against which Waybill's roles and names are checked.

use serde_json::{Value, json};

use super::Tab;
use crate::support::*;

const ROLES: &[&str] = &[
    "button",
    "checkbox",
    "combobox",
    "link",
    "listbox",
    "menuitem",
    "menuitemcheckbox",
    "menuitemradio",
    "option",
    "radio",
    "searchbox",
    "slider",
    "spinbutton",
    "switch",
    "tab",
    "textbox",
    "treeitem",
];

/// It or something in it has a box of some size, inside the page. A `<select>` stands for its options.
const IS_VISIBLE: &str = "function () {
    return this instanceof Element && !this.matches('option') && [this, ...this.querySelectorAll('*')].some((part) => {
        const box = part.getBoundingClientRect();
        return part.checkVisibility({ opacityProperty: true, visibilityProperty: true })
            && box.width > 1 && box.height > 1 && box.right + scrollX > 0 && box.bottom + scrollY > 0;
    });
}";

impl Tab {
    /// The role and name of each visible control of the top document, with white space collapsed.
    pub fn accessible_controls(&self) -> Vec<(String, String)> {
        let tree = self.call("Accessibility.getFullAXTree", json!({}));
        let control = |node: &Value| {
            let role = match node["role"]["value"].as_str()? {
                "DisclosureTriangle" => "button",
                "doc-noteref" | "doc-backlink" | "doc-biblioref" => "link",
                role => ROLES.iter().find(|own| **own == role)?,
            };
            let element = self
                .try_call("DOM.resolveNode", json!({ "backendNodeId": node["backendDOMNodeId"] }))
                .ok()?;
            let check = json!({ "objectId": element["object"]["objectId"], "functionDeclaration": IS_VISIBLE });
            let words: Vec<_> = string(&node["name"]["value"]).split_whitespace().collect();
            (self.call("Runtime.callFunctionOn", check)["result"]["value"] == true)
                .then(|| (role.to_owned(), words.join(" ")))
        };
        tree["nodes"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|node| node["ignored"] == false)
            .filter_map(control)
            .collect()
    }
}

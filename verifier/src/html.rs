//! What the report and the views of Waybill's own making have in common.

use maud::{DOCTYPE, Markup, PreEscaped, html};

/// A whole document under a content security `policy`. `head` has its title and its style.
pub fn document(policy: &str, head: &Markup, content: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(PreEscaped(policy));
                meta name="viewport" content="width=device-width, initial-scale=1";
                (head)
            }
            body { main { (content) } }
        }
    };
    page.into_string()
}

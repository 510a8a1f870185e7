//! The place to paste an answer.

use maud::{Markup, html};

use super::intent::{ANSWER_FIELD, Change};
use super::{Controls, Intent, Library};

pub fn section(library: &Library, controls: &Controls) -> Markup {
    html! {
        section #checking {
            div.heading { h2 { "Check an answer" } }
            div.card {
                label for=(ANSWER_FIELD) {
                    "Paste an answer with its links or its list of sources. In a chat, its Copy button keeps them."
                }
                textarea id=(ANSWER_FIELD) rows="14" dir="auto" {}
                div.row.wrap {
                    button.primary aria-disabled=(library.is_busy) data-do=(controls.on(Intent::Change(Change::Check))) { "Check" }
                    label.check.grow {
                        input type="checkbox" checked[library.visit.with_logins] data-do=(controls.on(Intent::ToggleLogins));
                        "Use my logins on the sites that I have allowed"
                    }
                }
                @if library.visit.with_logins {
                    p.warning { "Each link to those sites is opened as you. Do this only for an answer that you trust: a link can unsubscribe or delete." }
                } @else {
                    p.soft { "The sources load in a throw-away browser, without your logins." }
                }
                p role="status" { @if library.is_busy { "Loading the sources and reading them. This can take a few minutes." } }
            }
        }
    }
}

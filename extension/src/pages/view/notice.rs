//! What came of the person's last action.

use maud::{Markup, html};
use waybill_shared::refusal::Refusal;

use super::text::{quotation, sentence};

pub type Notice = Result<Markup, Refusal>;

/// The region is always there, since a screen reader announces only changes inside one.
pub fn bar(notice: Option<&Notice>, dismiss: usize) -> Markup {
    html! {
        div #notice role="status" {
            @if let Some(notice) = notice {
                div.notice.bad[notice.is_err()] {
                    div.grow {
                        @match notice {
                            Ok(done) => (done),
                            Err(refused) => (refusal(refused)),
                        }
                    }
                    button.quiet data-do=(dismiss) { "Dismiss" }
                }
            }
        }
    }
}

pub fn refusal(refusal: &Refusal) -> Markup {
    html! {
        p.clipped { strong { (sentence(&refusal.message)) } }
        p { (sentence(&refusal.hint)) }
        @for text in refusal.untrusted.values() { (quotation(text)) }
    }
}

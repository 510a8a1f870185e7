//! What the scan of a bundle found.

use maud::{Markup, html};
use waybill_shared::person::Secrets;
use waybill_shared::wording::count;

pub fn findings(secrets: &Secrets) -> Markup {
    let total = secrets.findings.len() + secrets.more;
    html! {
        @if total > 0 {
            div.warning {
                p { strong { "This bundle holds " (count(total, "possible secret")) ":" } }
                ul {
                    @for finding in &secrets.findings {
                        li { (finding.kind) " " code { (finding.masked) } " in " (finding.place) }
                    }
                    @if secrets.more > 0 { li { "and " (secrets.more) " more" } }
                }
            }
        } @else {
            p.soft { "A scan found no secrets in its text." }
        }
        @if secrets.unscanned > 0 { p.soft { "Pictures and binary files are not scanned." } }
    }
}

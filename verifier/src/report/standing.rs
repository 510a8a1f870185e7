//! A verdict in words, for the browser's verifier.

use maud::{Markup, html};
use waybill_shared::record::Disclosure;
use waybill_shared::verdict::Verdict;
use waybill_shared::wording::count;

use crate::time::readable;

/// It starts with "Intact" or "Not intact". `has_key` if the person has given the sender's.
pub fn standing(verdict: &Verdict, has_key: bool) -> Markup {
    let Verdict { signer, claims, .. } = verdict;
    let (tone, headline, advice) = match verdict.exit_code() {
        0 => (
            "good",
            "Intact, and signed with the sender's key",
            "Nothing has changed since it was signed, and every quote is in its capture.",
        ),
        3 if has_key => (
            "bad",
            "Intact, but not signed with the key that you gave",
            "Someone else made or altered this bundle, or the sender has another key. Ask them.",
        ),
        3 => (
            "doubt",
            "Intact, but anyone could have signed it",
            "Ask the sender for their public key, by another way than the bundle came, and paste it above.",
        ),
        2 => (
            "bad",
            "Not intact: this is not a bundle that can be read",
            "Choose the ZIP file as it was sent.",
        ),
        _ => ("bad", "Not intact: do not rely on this bundle", "Ask the sender for it again."),
    };
    let has_passed = matches!(verdict.exit_code(), 0 | 3);
    html! {
        div class={ "standing " (tone) } {
            h2 { (headline) }
            " "
            p { (advice) }
            @if !has_passed { ul { @for problem in &verdict.problems { li { (problem.message) " " code { (problem.code) } } } } }
            @for remark in &verdict.remarks { p.warning { (remark.message) } }
            dl {
                @if let Some(fingerprint) = &signer.fingerprint { dt { "Signing key" } dd { code { (fingerprint) } } }
                @if let Some(fingerprint) = &signer.sealed_by { dt { "Sealed with" } dd { code { (fingerprint) } } }
                @if has_passed {
                    dt { "Quotes" } dd { "Found for " (claims.grounded) " of " (count(claims.total, "claim")) }
                    dt { "Shows" } dd { @if verdict.disclosure == Some(Disclosure::Full) { "Whole pages" } @else { "Only the cited sentences" } }
                    dt { "Time" }
                    dd {
                        @if let Some(stamp) = &verdict.timestamp {
                            "A timestamp says " (readable(&stamp.time)) ". Who issued it is not checked here."
                        } @else { "The signer's own word" }
                    }
                }
            }
        }
    }
}

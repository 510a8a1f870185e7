//! A submission in words: what the agent would do, where it goes, and every value that goes with it.

use maud::{Markup, html};
use waybill_shared::act::Submission;
use waybill_shared::wording::count;

use super::text::{quotation, whole};

pub fn deed(submission: &Submission) -> Markup {
    html! { p { "It would " (submission.gesture) " " (whole(&submission.control)) } }
}

pub fn terms(submission: &Submission) -> Markup {
    let destination = submission.destination.as_ref().filter(|url| **url != submission.url);
    html! {
        @for words in &submission.context { dt { "Beside" } dd { (whole(words)) } }
        dt { "On page" }
        dd { (whole(&submission.url)) }
        @if let Some(url) = destination { dt { "Goes to" } dd { (whole(url)) } }
        dt { "Valid for" }
        dd { "Once, and only while nothing here has changed" }
    }
}

pub fn fields(submission: &Submission) -> Markup {
    html! {
        @if !submission.fields.is_empty() {
            section.part {
                h3.label { "With these values" }
                div.contents tabindex="0" role="group" aria-label="The values" {
                    @for field in &submission.fields {
                        section {
                            p.row {
                                bdi.soft.grow.clipped { (field.label) }
                                @if field.hidden { span.tag { "Hidden in the page" } }
                            }
                            @match &field.value {
                                Some(value) => (quotation(value)),
                                None => p { "•••••• " span.soft { "(a secret, not shown)" } },
                            }
                        }
                    }
                }
                @if submission.unlisted > 0 {
                    p.warning { "It also sends " (count(submission.unlisted, "more field")) "." }
                }
            }
        }
    }
}

//! A submission in words: what the agent would do, what that changes, and every value that goes with it.

use maud::{Markup, html};
use waybill_shared::act::{Field, Submission, Write};
use waybill_shared::wording::count;

use super::text::{quotation, whole};

pub fn question(submission: &Submission) -> &'static str {
    if submission.writes.is_empty() {
        "Let an agent submit this?"
    } else {
        "Let this page send a change?"
    }
}

pub fn deed(submission: &Submission) -> Markup {
    let lead = match (submission.writes.is_empty(), submission.is_late) {
        (true, _) => "It would ",
        (false, false) => "An agent set it off. Its step was to ",
        (false, true) => "The page sends this by itself. Before that, an agent's last step was to ",
    };
    html! { p { (lead) (submission.gesture) " " (whole(&submission.control)) } }
}

pub fn terms(submission: &Submission) -> Markup {
    let destination = submission.destination.as_ref().filter(|url| **url != submission.url);
    html! {
        @for words in &submission.context { dt { "Beside" } dd { (whole(words)) } }
        dt { "On page" }
        dd { (whole(&submission.url)) }
        @if let Some(url) = destination { dt { "Goes to" } dd { (whole(url)) } }
        dt { "Valid for" }
        dd {
            "Once" @if submission.writes.is_empty() { ", while nothing here has changed" }
            ", with what the page sends straight after"
        }
    }
}

pub fn fields(submission: &Submission) -> Markup {
    let (changed, others): (Vec<_>, Vec<_>) =
        submission.fields.iter().partition(|field| field.was.is_some());
    let rest = if changed.is_empty() { "With these values" } else { "Sent along" };
    html! {
        @for (title, fields) in [("What changes", &changed), (rest, &others)] {
            @if !fields.is_empty() { section.part { h3.label { (title) } (list(title, fields.iter().copied())) } }
        }
        (unlisted(submission.unlisted))
        @for one in &submission.writes { (write(one)) }
    }
}

fn write(write: &Write) -> Markup {
    let title =
        if write.method == "DELETE" { "What it asks the site to delete" } else { "What it sends" };
    html! {
        section.part {
            h3.label { (title) }
            p { (whole(&format!("{} {}", write.method, write.url))) }
            @if !write.fields.is_empty() { (list(title, write.fields.iter())) }
            (unlisted(write.unlisted))
            @if write.has_unread { p.warning { "It also sends data that cannot be shown as text." } }
            @if write.earlier > 0 { p.soft { "Before it, and not shown: " (count(write.earlier, "earlier request")) "." } }
        }
    }
}

fn list<'a>(title: &str, fields: impl Iterator<Item = &'a Field>) -> Markup {
    html! {
        div.contents tabindex="0" role="group" aria-label=(title) {
            @for field in fields {
                section {
                    p.row {
                        bdi.soft.grow.clipped { (field.label) }
                        @if field.hidden { span.tag { "Hidden in the page" } }
                    }
                    @match field.value.as_deref() {
                        Some("") => p { em { "Empty" } },
                        Some(value) => (quotation(value)),
                        None => p { "•••••• " span.soft { "(a secret, not shown)" } },
                    }
                    @if let Some(was) = field.was.as_ref().filter(|was| !was.is_empty()) {
                        p.soft { "Was " (whole(was)) }
                    }
                }
            }
        }
    }
}

fn unlisted(fields: usize) -> Markup {
    html! { @if fields > 0 { p.warning { "It also sends " (count(fields, "more field")) "." } } }
}

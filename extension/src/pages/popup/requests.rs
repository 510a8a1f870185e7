//! The controls that answer a request. Each is guarded by the digest of what is shown.

use maud::{Markup, html};
use waybill_shared::act::Kind;
use waybill_shared::person::{Action, Overview};
use waybill_shared::record::Disclosure;
use waybill_shared::request::{Ask, Choice, Request, State};

use super::review::{self, Draft};
use super::{Controls, Intent, Popup};
use crate::pages::view::request::card;
use crate::pages::view::submission;
use crate::pages::view::text::whole;

pub fn list(popup: &Popup, overview: &Overview, controls: &Controls) -> Markup {
    let that_are = |state| overview.requests.iter().filter(move |request| request.state == state);
    html! {
        @for request in that_are(State::Pending) { (card(request, &answer(popup, request, controls))) }
        @for request in that_are(State::Granted) {
            (card(request, &html! {
                (covered(&request.ask))
                div.row {
                    span.grow { span.tag.good { "Approved, not used yet" } }
                    button data-do=(controls.on(deny(request))) { "Revoke" }
                }
            }))
        }
    }
}

fn answer(popup: &Popup, request: &Request, controls: &Controls) -> Markup {
    if let Ask::Presentation(presentation) = &request.ask
        && presentation.answers.is_empty()
    {
        return html! {
            (review::shortfall(presentation))
            div.answers { button data-guard=(request.digest) data-do=(controls.on(deny(request))) { "Dismiss" } }
        };
    }
    let untouched = Draft::default();
    let draft = popup.drafts.get(&request.id).unwrap_or(&untouched);
    // An export cannot be approved before all that it carries is on show.
    let shown = match request.ask {
        Ask::Proof { .. } | Ask::Presentation(_) | Ask::Bundle { .. } => {
            draft.current().map(|review| review.digest)
        }
        Ask::Origin { .. } | Ask::Submission(_) | Ask::Handover { .. } => Some(request.digest),
    };
    let approve = |digest| Action::Approve {
        request: request.id.clone(),
        digest,
        choice: draft.choice.clone(),
    };
    let (no, yes) = match request.ask {
        Ask::Handover { .. } => ("Decline", "Done"),
        _ => ("Deny", "Approve"),
    };
    html! {
        (options(request, draft, controls))
        div.answers {
            button data-guard=(request.digest) data-do=(controls.on(deny(request))) { (no) }
            @if let Some(digest) = shown {
                button.primary data-guard=(digest) data-do=(controls.on(Intent::Act(approve(digest)))) { (yes) }
            } @else {
                button.primary id={ (request.id) "-unready" } disabled { "Approve" }
            }
        }
    }
}

/// What the person can adjust before approving.
fn options(request: &Request, draft: &Draft, controls: &Controls) -> Markup {
    match &request.ask {
        Ask::Origin { .. } => {
            let always = draft.choice == Choice::Always;
            let toggle = Intent::Choose(
                request.id.clone(),
                if always { Choice::AsAsked } else { Choice::Always },
            );
            html! {
                label.check {
                    input type="checkbox" checked[always] data-guard=(request.digest) data-do=(controls.on(toggle));
                    "Always allow it, not just for this session"
                }
            }
        }
        Ask::Proof { .. } | Ask::Presentation(_) | Ask::Bundle { .. } => {
            review::section(request, draft, |choice| {
                controls.on(Intent::Choose(request.id.clone(), choice))
            })
        }
        Ask::Submission(submission) => html! {
            (submission::fields(submission))
            @if !submission.kinds.is_empty() { (in_future(request, &submission.kinds, draft, controls)) }
        },
        Ask::Handover { .. } => html! {},
    }
}

fn in_future(request: &Request, kinds: &[Kind], draft: &Draft, controls: &Controls) -> Markup {
    let choices = [
        (Choice::ForSession, "Allow this kind for the session"),
        (Choice::Always, "Always allow it on this site"),
    ];
    html! {
        section.part {
            @for (choice, words) in choices {
                @let is_chosen = draft.choice == choice;
                @let toggle = Intent::Choose(request.id.clone(), if is_chosen { Choice::AsAsked } else { choice });
                label.check {
                    input type="checkbox" checked[is_chosen] data-guard=(request.digest) data-do=(controls.on(toggle));
                    (words)
                }
            }
            @if draft.choice != Choice::AsAsked {
                p.soft { "Whatever values they carry, these would pass without a question:" }
                @for kind in kinds { p { (whole(&kind.to_string())) } }
            }
        }
    }
}

/// What a grant is for, as the person narrowed it.
fn covered(ask: &Ask) -> Markup {
    match ask {
        Ask::Proof { proof, .. } => {
            html! { p { "It covers " @for claim in &proof.claims { (whole(claim)) " " } } }
        }
        Ask::Presentation(presentation) => {
            html! { p { "It covers " @for claim in presentation.answers.iter().flat_map(|answer| &answer.claims) { (whole(claim)) " " } } }
        }
        Ask::Bundle { bundle, .. } => html! {
            p {
                "It covers " @if bundle.disclose == Disclosure::Cited { "only the cited sentences" } @else { "the whole pages" }
                " of " a href={ "library.html#" (bundle.run) } target="_blank" { "this run" } "."
            }
        },
        Ask::Submission(submission) => submission::fields(submission),
        Ask::Origin { .. } | Ask::Handover { .. } => html! {},
    }
}

fn deny(request: &Request) -> Intent {
    Intent::Act(Action::Deny { request: request.id.clone() })
}

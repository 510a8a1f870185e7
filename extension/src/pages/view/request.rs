//! A request in words. The controls that answer it belong to the popup alone.

use maud::{Markup, html};
use waybill_shared::request::{Ask, Request, State};
use waybill_shared::session::Surface;

use super::session::caller;
use super::submission;
use super::text::{address, duration, seconds_until, whole};

pub fn card(request: &Request, answer: &Markup) -> Markup {
    let (is_pending, left) = (request.state == State::Pending, seconds_until(request.expires_at));
    html! {
        article.card.request.pending[is_pending] id=(request.id) {
            (question(&request.ask))
            dl {
                (terms(request))
                dt { "Asked by" }
                dd { (caller(request.surface, &request.workspace, &request.session)) }
                dt { "Time left" }
                dd.nowrap {
                    (format!("{}:{:02}", left / 60, left % 60))
                    span.soft { @if matches!(request.ask, Ask::Handover { .. }) { ", then the tab stays yours" } @else if is_pending { ", then it is denied" } @else { " to use your approval" } }
                }
            }
            (answer)
        }
    }
}

fn question(ask: &Ask) -> Markup {
    match ask {
        Ask::Origin { origin, via } => html! {
            h2 { "Let an agent read a new site?" }
            p.subject { (address(origin)) }
            p {
                @if let Some(via) = via { "It opened " (address(via)) ", which sent it here. " }
                "It would see the site as you do, with your logins."
            }
        },
        Ask::Proof { audience, .. } => html! {
            h2 { "Give this site a proof?" }
            p.subject { (address(audience)) }
        },
        Ask::Presentation(presentation) => html! {
            h2 { @match presentation.answers.len() { 0 => "Your wallet cannot answer this site", 1 => "Give this site a proof?", several => { "Give this site " (several) " proofs?" } } }
            p.subject { (address(&presentation.inquiry.verifier)) }
            // The review may run on below the window's edge, and the buttons do not.
            @if presentation.answers.len() > 1 {
                p { "Together they show " @for claim in presentation.answers.iter().flat_map(|answer| &answer.claims) { (whole(claim)) " " } }
            }
        },
        Ask::Bundle { .. } => html! { h2 { "Let an agent take this evidence away?" } },
        Ask::Submission(submission) => html! {
            h2 { (submission::question(submission)) }
            p.subject { (address(&submission.origin)) }
            (submission::deed(submission))
        },
        Ask::Handover { origin, .. } => html! {
            h2 { "An agent asks you to take over a tab" }
            p.subject { (address(origin)) }
            p { "It sees nothing of the tab until you answer. Check the address before you sign in or pay." }
        },
    }
}

/// Who gets an export, on whose word, why and for how long.
fn terms(request: &Request) -> Markup {
    let why = |purpose| html! { dt { "Reason given" } dd { (whole(purpose)) } };
    match &request.ask {
        Ask::Proof { purpose, proof, .. } => html! {
            dt { "Goes to" }
            @if request.surface == Surface::Page {
                dd { "That site. The browser confirms that it is the one asking." }
            } @else {
                dd { "The agent. Only the agent says that it is for that site; no other will accept it." }
            }
            (why(purpose))
            dt { "Valid for" }
            dd { "One use, within " (duration(proof.ttl_seconds as i64)) " of your approval" }
        },
        Ask::Presentation(presentation) => html! {
            @let inquiry = &presentation.inquiry;
            @if !presentation.answers.is_empty() {
                dt { "Goes to" }
                dd {
                    @match &inquiry.response_uri {
                        Some(to) => { "That site. The agent never has it: Waybill sends it to " (whole(to.as_str())) },
                        None => "That site. The browser confirms that it is the one asking.",
                    }
                }
            }
            dt { "Its purpose" }
            dd { @if let Some(purpose) = inquiry.query.purpose() { (whole(&purpose)) } @else { "The site states no purpose." } }
            @if let Some(purpose) = &presentation.purpose { dt { "The agent says" } dd { (whole(purpose)) } }
        },
        Ask::Bundle { purpose, bundle, .. } => html! {
            dt { "Goes to" }
            dd { (whole(&bundle.recipient)) br; "Only the agent says so. It gets the file, and could send it anywhere." }
            (why(purpose))
            dt { "Valid for" }
            dd { "One export. The file cannot be called back." }
        },
        Ask::Submission(submission) => submission::terms(submission),
        Ask::Handover { reason, .. } => html! { dt { "The agent says" } dd { (whole(reason)) } },
        Ask::Origin { .. } => html! {},
    }
}

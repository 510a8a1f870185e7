//! The review of an export: every string that will leave, what stays, and how to give less.

use maud::{Markup, html};
use waybill_shared::id::RequestId;
use waybill_shared::person::{Action, Leaving, Review};
use waybill_shared::record::Disclosure;
use waybill_shared::refusal::Refusal;
use waybill_shared::request::{Ask, Choice, Presentation, Request};
use waybill_shared::wallet::Preview;

use super::Popup;
use crate::pages::act;
use crate::pages::screen::Screen;
use crate::pages::view::bundle::contents;
use crate::pages::view::text::{sentence, whole};
use crate::pages::view::{credential, notice};

/// Where the person is with one request.
#[derive(Default)]
pub struct Draft {
    pub choice: Choice,
    /// For an export: the latest review to arrive, and the choice that it was made for.
    reviewed: Option<(Choice, Result<Review, Refusal>)>,
}

impl Draft {
    pub fn of(choice: Choice) -> Self {
        Self { choice, reviewed: None }
    }

    /// The review of the choice as it stands.
    pub fn current(&self) -> Option<&Review> {
        self.reviewed.as_ref().filter(|(choice, _)| *choice == self.choice)?.1.as_ref().ok()
    }
}

pub async fn fetch(screen: Screen<Popup>, request: RequestId, choice: Choice) {
    let review = act(Action::Review { request: request.clone(), choice: choice.clone() }).await;
    screen.update(|popup| {
        if let Some(draft) = popup.drafts.get_mut(&request).filter(|draft| draft.choice == choice) {
            draft.reviewed = Some((choice, review));
        }
    });
}

pub fn section(request: &Request, draft: &Draft, choose: impl Fn(Choice) -> usize) -> Markup {
    let review = draft.reviewed.as_ref().map(|(_, review)| review.as_ref());
    let leaving = review.and_then(Result::ok).map(|review| &review.leaving);
    html! {
        section.part {
            h3.label { "What leaves" }
            @match (&request.ask, leaving) {
                (Ask::Proof { proof, .. }, _) => {
                    @let preview = if let Some(Leaving::Proofs(previews)) = leaving { previews.first() } else { None };
                    (ticks(&proof.claims, preview, &draft.choice, &choose))
                    @if let Some(preview) = preview { (rest_of_proof(preview, &proof.nonce)) }
                },
                (Ask::Presentation(presentation), Some(Leaving::Proofs(previews))) => @for (index, preview) in previews.iter().enumerate() {
                    @if index > 0 { h3.label.part { "What leaves of another credential" } }
                    ul { @for shown in &preview.claims { li { (credential::claim(shown)) } } }
                    @if preview.claims.is_empty() { p { "Only that you hold this credential." } }
                    (rest_of_proof(preview, &presentation.inquiry.nonce))
                },
                (Ask::Bundle { bundle, .. }, Some(Leaving::Bundle(preview))) => {
                    @let is_cut = draft.choice == Choice::CitedOnly;
                    @if bundle.disclose == Disclosure::Full {
                        label.check {
                            input type="checkbox" checked[is_cut] data-do=(choose(if is_cut { Choice::AsAsked } else { Choice::CitedOnly }));
                            "Give only the cited sentences, not whole pages"
                        }
                    }
                    (contents(preview, bundle.disclose == Disclosure::Cited || is_cut))
                },
                (Ask::Presentation(_) | Ask::Bundle { .. } | Ask::Origin { .. } | Ask::Submission(_) | Ask::Handover { .. }, _) => {},
            }
            @for remark in review.and_then(Result::ok).iter().flat_map(|review| &review.remarks) { p.warning { (remark) } }
            @if let Some(Err(refusal)) = review { div.warning role="alert" { (notice::refusal(refusal)) } }
        }
    }
}

/// In place of a review, where the wallet cannot answer.
pub fn shortfall(presentation: &Presentation) -> Markup {
    html! {
        section.part {
            h3.label { "It asks for" }
            @for wanted in &presentation.inquiry.query.credentials {
                p {
                    @for claim in &wanted.claims { (whole(&claim.name())) " " }
                    "from " @for kind in wanted.meta.vct_values.iter().flatten() { (whole(kind)) " " }
                    @if wanted.meta.vct_values.is_none() { "any credential" }
                }
            }
            div.warning {
                @for reason in &presentation.reasons { p { (sentence(&reason.message)) } }
                p { "Nothing leaves. To the site, this looks as if you had said no." }
            }
            p { "To let sites ask for a private claim, tick it in " a href="library.html#wallet" target="_blank" { "your wallet" } ", and have the site ask again." }
        }
    }
}

fn ticks(
    claims: &[String],
    preview: Option<&Preview>,
    choice: &Choice,
    choose: &dyn Fn(Choice) -> usize,
) -> Markup {
    let unticked = if let Choice::Without(names) = choice { names.as_slice() } else { &[] };
    let toggled = |name: &String| {
        let after = claims.iter().filter(|claim| unticked.contains(claim) != (*claim == name));
        Choice::Without(after.cloned().collect())
    };
    html! {
        ul {
            @for name in claims {
                @let shown = preview.and_then(|preview| preview.claims.iter().find(|shown| shown.name == *name));
                li {
                    label.check {
                        input type="checkbox" checked[!unticked.contains(name)] data-do=(choose(toggled(name)));
                        @if let Some(shown) = shown { (credential::claim(shown)) } @else { (whole(name)) }
                    }
                }
            }
        }
    }
}

fn rest_of_proof(preview: &Preview, nonce: &str) -> Markup {
    let others = [
        ("The issuer packed these with them, so they leave too:", &preview.along),
        ("Every proof from this credential shows:", &preview.always),
    ];
    html! {
        @for (lead, fields) in others.iter().filter(|(_, fields)| !fields.is_empty()) {
            div.warning {
                p { (lead) }
                ul { @for field in *fields { li { (credential::claim(field)) } } }
            }
        }
        dl { (credential::metadata(&preview.metadata)) }
        details {
            summary {
                span.grow.soft {
                    @if preview.is_unlinkable { "A key that no other site has seen" } @else { "A key that links all proofs from this credential" }
                    ", and the site's challenge"
                }
            }
            pre { (preview.holder_key) }
            p { (whole(nonce)) }
        }
        h3.label { "What stays" }
        p {
            @for name in &preview.stays { (whole(name)) " " }
            @if preview.stays.is_empty() { "The credential holds nothing else." }
        }
    }
}

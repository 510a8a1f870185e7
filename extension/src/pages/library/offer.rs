//! Taking an issuer's offer: first who issues what, and then the credential.

use maud::{Markup, html};
use waybill_shared::openid::Offered;
use waybill_shared::person::Action;
use waybill_shared::refusal::Refusal;

use super::{Library, load, wallet};
use crate::pages::act;
use crate::pages::screen::{Screen, dom};
use crate::pages::view::text::{address, sentence, whole};

const LINK_FIELD: &str = "offer-link";
const CODE_FIELD: &str = "offer-code";
const OFFER: &str = "offered";

#[derive(Clone)]
pub enum Step {
    Look,
    Receive(Box<Offered>),
    Decline,
}

impl Step {
    /// One runs at a time, since an offer can be taken only once.
    pub(super) async fn take(self, screen: &Screen<Library>) -> Result<Option<Markup>, Refusal> {
        if screen.update(|library| std::mem::replace(&mut library.is_busy, true)) {
            return Ok(None);
        }
        let notice = matches!(self, Self::Receive(_)).then(wallet::added);
        let offered = match self {
            Self::Look => act(Action::LookAtOffer { uri: dom::typed(LINK_FIELD) }).await,
            Self::Receive(offered) => {
                act(Action::Receive { offered, code: Some(dom::typed(CODE_FIELD)) }).await
            }
            Self::Decline => Ok(None),
        };
        screen.update(|library| library.is_busy = false);
        load::refresh(screen);
        let offered: Option<Offered> = offered?;
        let focus = if offered.is_some() { OFFER } else { LINK_FIELD };
        screen.update(|library| library.visit.offered = offered);
        dom::focus(focus);
        Ok(notice)
    }
}

pub fn section(library: &Library, on: impl Fn(Step) -> usize) -> Markup {
    html! {
        @if let Some(offered) = &library.visit.offered {
            section.card id=(OFFER) tabindex="-1" {
                h3 { "Take this offer?" }
                p.subject { (address(offered.issuer.origin())) }
                (contents(offered))
                form data-do=(on(Step::Receive(Box::new(offered.clone())))) {
                    @if let Some(how) = &offered.code {
                        p.part { label for=(CODE_FIELD) { "The code that the issuer sent you" } @if !how.is_empty() { " " (whole(how)) } }
                        input id=(CODE_FIELD) type="text" autocomplete="one-time-code" required;
                    }
                    div.row.wrap.part {
                        button type="button" data-do=(on(Step::Decline)) { "Not now" }
                        button.primary { @if library.is_busy { "Receiving…" } @else { "Receive" } }
                    }
                }
            }
        } @else {
            section #offer .card {
                h3 { "Receive a credential" }
                p { label for=(LINK_FIELD) { "Paste the link from the issuer's page or QR code" } }
                form.row.wrap data-do=(on(Step::Look)) {
                    input.grow id=(LINK_FIELD) type="text" placeholder="openid-credential-offer://…" autocomplete="off" required;
                    button { @if library.is_busy { "Looking…" } @else { "Look at the offer" } }
                }
            }
        }
    }
}

fn contents(offered: &Offered) -> Markup {
    html! {
        dl {
            @if let Some(name) = &offered.name { dt { "Calls itself" } dd { (whole(name)) } }
            @for credential in &offered.credentials {
                dt { "Credential" }
                dd { @if let Some(name) = &credential.name { (whole(name)) " of the type " } (whole(&credential.kind)) }
                @if !credential.claims.is_empty() { dt { "With" } dd { @for claim in &credential.claims { (whole(claim)) " " } } }
            }
            dt { "Copies" }
            dd { @if offered.copies > 1 { (offered.copies) ", one for each site that you show it to" } @else { "One, so sites can link its proofs" } }
        }
        @for why in &offered.left_out { p.warning { "Left out: " (sentence(why)) } }
    }
}

//! The wallet: the person's credentials, and which of their claims are private.

use maud::{Markup, html};
use waybill_shared::id::CredentialId;
use waybill_shared::person::Action;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wallet::{Batch, Listed, Listing, Marks};

use super::{Library, load};
use crate::pages::act;
use crate::pages::screen::{Screen, dom};
use crate::pages::view::credential;
use crate::pages::view::text::{address, day, sentence, whole};

const FILE_FIELD: &str = "credential-file";
const MAX_FILE: f64 = 4_000_000.0;

#[derive(Clone)]
pub enum Step {
    NewKey,
    Import,
    Mark(CredentialId, Marks),
    Check(CredentialId),
    /// Shows or hides the question before a removal.
    Confirm(Option<CredentialId>),
    Remove(CredentialId),
}

impl Step {
    pub(super) async fn take(self, screen: &Screen<Library>) -> Result<Option<Markup>, Refusal> {
        let mut notice = None;
        match self {
            Self::NewKey => {
                let key = act(Action::NewHolderKey).await?;
                screen.update(|library| library.visit.holder_key = Some(key));
            }
            Self::Import => {
                let unreadable = || {
                    Refusal::new(
                        Code::InvalidInput,
                        "that file cannot be a credential",
                        "Choose the one that the issuer gave you.",
                    )
                };
                let text = dom::take_file(FILE_FIELD, MAX_FILE).await.ok_or_else(unreadable)?;
                act::<()>(Action::ImportCredential { text }).await?;
                notice = Some(added());
            }
            Self::Mark(credential, marks) => {
                act(Action::MarkCredential { credential, marks }).await?
            }
            Self::Check(credential) => {
                act::<()>(Action::CheckStatus { credential }).await?;
                notice = Some(html! { p { "Its issuer has been asked." } });
            }
            Self::Confirm(credential) => {
                screen.update(|library| library.visit.removing = credential)
            }
            Self::Remove(credential) => act(Action::RemoveCredential { credential }).await?,
        }
        load::refresh(screen);
        Ok(notice)
    }
}

pub fn added() -> Markup {
    html! { p { "The credential is in your wallet. Check which of its claims are private." } }
}

pub fn section(
    library: &Library,
    listing: &Listing,
    offer: &Markup,
    on: impl Fn(Step) -> usize,
) -> Markup {
    html! {
        div.heading { h2 { "Wallet" } }
        @for problem in &listing.damaged { p.warning { (sentence(problem)) } }
        @for listed in &listing.credentials { (card(listed, library.visit.removing.as_ref() == Some(&listed.id), &on)) }
        @if listing.credentials.is_empty() {
            p.empty { "No credentials yet. With one, you can prove a fact to a site without showing the record behind it." }
        }
        (offer)
        section #adding .card {
            h3 { "Add one from a file" }
            p { "Give the issuer a fresh key to issue it to." }
            @if let Some(key) = &library.visit.holder_key { pre { (key) } }
            button data-do=(on(Step::NewKey)) { "Make a key" }
            p.part { label for=(FILE_FIELD) { "Then import the file that comes back" } }
            input id=(FILE_FIELD) type="file" data-do=(on(Step::Import));
        }
    }
}

fn card(listed: &Listed, is_confirming: bool, on: &dyn Fn(Step) -> usize) -> Markup {
    let id = || listed.id.clone();
    let hide = |name: &String| {
        on(Step::Mark(id(), Marks { private: vec![name.clone()], ..Marks::default() }))
    };
    let offer = |name: &String| {
        on(Step::Mark(id(), Marks { disclosable: vec![name.clone()], ..Marks::default() }))
    };
    let mut names: Vec<_> =
        listed.claims.iter().map(|claim| &claim.name).chain(listed.private.keys()).collect();
    names.sort();
    html! {
        article.card id=(listed.id) {
            dl {
                (credential::metadata(&listed.metadata))
                @if let Some(source) = &listed.source { dt { "Received from" } dd { (address(source)) } }
                @if let Some(status) = &listed.status {
                    dt { "Status" }
                    dd {
                        @if status.state.is_taken_back() { span.tag.bad { (sentence(&status.to_string())) } } @else { (sentence(&status.to_string())) }
                        @if let Some(time) = status.checked_at { span.soft { " Asked on " (day(time)) "." } }
                    }
                }
                @if let Some(batch) = listed.batch { dt { "Copies" } dd { (batch.unused) " of " (batch.copies) " unused. Each site gets its own." } }
            }
            @if let Some(warning) = listed.batch.and_then(Batch::warning) { p.warning { (warning) } }
            h3.label.part { "Sites may ask for the ticked claims. The rest are private." }
            ul {
                @for name in names {
                    @let shown = listed.claims.iter().find(|claim| claim.name == *name);
                    li {
                        @let is_locked = listed.locked.contains(name);
                        label.check {
                            input type="checkbox" checked[shown.is_some()] disabled[is_locked] data-do=(if shown.is_some() { hide(name) } else { offer(name) });
                            @if let Some(shown) = shown { (credential::claim(shown)) } @else { (whole(name)) }
                            @if is_locked { span.tag title="The issuer made it private, or packed it with a private claim" { "Locked" } }
                        }
                    }
                }
            }
            @if !listed.always.is_empty() {
                h3.label { "Every proof shows" }
                ul { @for field in &listed.always { li { (credential::claim(field)) } } }
            }
            div.row.wrap.part {
                @if is_confirming {
                    button data-do=(on(Step::Confirm(None))) { "Keep it" }
                    button.danger data-guard=(listed.id) data-do=(on(Step::Remove(id()))) { "Remove for good" }
                } @else {
                    @if listed.status.is_some() { button data-do=(on(Step::Check(id()))) { "Check its status" } }
                    button.danger data-do=(on(Step::Confirm(Some(id())))) { "Remove" }
                }
            }
        }
    }
}

//! What the library's controls do.

use maud::{Markup, html};
use waybill_shared::id::RunId;
use waybill_shared::person::Action;
use waybill_shared::record::Disclosure;
use waybill_shared::refusal::Refusal;

use super::{Library, Place, load, wallet};
use crate::message::ToWorker;
use crate::pages::act;
use crate::pages::screen::{Screen, dom};

pub const SEARCH_FIELD: &str = "query";
pub const ANSWER_FIELD: &str = "answer";
pub const WORDS_FIELD: &str = "words";
pub const DELETE_BUTTON: &str = "delete";
pub const KEEP_BUTTON: &str = "keep";

#[derive(Clone)]
pub enum Intent {
    Change(Change),
    ToggleChosen(RunId),
    ToggleWholePages,
    ToggleLogins,
    /// Shows or hides the question before a deletion.
    Confirm(bool),
    Wallet(wallet::Step),
    More,
    ToggleRefused,
    Filter,
    Search,
    Connect,
    Dismiss,
}

/// Something that changes the ledger. One runs at a time, so a double click does it once.
#[derive(Clone)]
pub enum Change {
    Save(RunId, Disclosure),
    Delete(RunId),
    Join(Vec<RunId>),
    Check,
}

impl Intent {
    /// Returns what to tell the person, if the page will not show it.
    pub(super) async fn carry_out(
        self,
        screen: &Screen<Library>,
    ) -> Result<Option<Markup>, Refusal> {
        match self {
            Self::Change(_) if screen.page().is_busy => {}
            Self::Change(change) => {
                screen.update(|library| library.is_busy = true);
                let outcome = change.make(screen).await;
                screen.update(|library| library.is_busy = false);
                return outcome;
            }
            Self::ToggleChosen(run) => screen.update(|library| {
                if !library.visit.chosen.remove(&run) {
                    library.visit.chosen.insert(run);
                }
            }),
            Self::ToggleWholePages => {
                screen.update(|library| {
                    library.visit.whole_pages ^= true;
                    library.visit.saved = None;
                });
                load::refresh(screen);
            }
            Self::ToggleLogins => screen.update(|library| library.visit.with_logins ^= true),
            Self::Confirm(is_confirming) => {
                screen.update(|library| library.visit.is_confirming = is_confirming);
                dom::focus(if is_confirming { KEEP_BUTTON } else { DELETE_BUTTON });
            }
            Self::Wallet(step) => return step.take(screen).await,
            Self::More => {
                screen.update(|library| library.query.more += 1);
                load::refresh(screen);
            }
            Self::ToggleRefused => {
                screen.update(|library| library.query.refused_only ^= true);
                load::refresh(screen);
            }
            Self::Filter => screen.update(|library| library.visit.words = dom::typed(WORDS_FIELD)),
            Self::Search => {
                screen.update(|library| {
                    (library.query.words, library.query.more) = (dom::typed(SEARCH_FIELD), 0);
                });
                load::refresh(screen);
            }
            Self::Connect => ToWorker::Connect.send().await?,
            Self::Dismiss => {}
        }
        Ok(None)
    }
}

impl Change {
    async fn make(self, screen: &Screen<Library>) -> Result<Option<Markup>, Refusal> {
        let go = |fragment: &str| drop(dom::window().location().set_hash(fragment));
        match self {
            Self::Save(run, disclosure) => {
                let shown = screen.page().visit.preview().and_then(|preview| {
                    let bundle = preview.as_ref().ok()?;
                    Some((bundle.captures.len() + bundle.withheld, bundle.claims.len()))
                });
                let saved = act(Action::Save { run: run.clone(), disclosure, shown }).await;
                load::refresh(screen);
                let saved = saved?;
                if screen.page().query.place == Place::Run(run) {
                    screen.update(|library| library.visit.saved = Some(saved));
                }
                Ok(None)
            }
            Self::Delete(run) => {
                act::<()>(Action::Delete { run }).await?;
                go("runs");
                Ok(Some(html! { p { "The run is deleted." } }))
            }
            Self::Check => {
                let with_logins = screen.page().visit.with_logins;
                let check = Action::Check { document: dom::typed(ANSWER_FIELD), with_logins };
                go(act::<RunId>(check).await?.as_str());
                Ok(None)
            }
            Self::Join(runs) => {
                go(act::<RunId>(Action::Join { runs }).await?.as_str());
                Ok(Some(html! { p { "Joined into a new run. The originals are still there." } }))
            }
        }
    }
}

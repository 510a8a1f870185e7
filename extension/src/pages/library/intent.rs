//! What the library's controls do.

use maud::{Markup, html};
use waybill_shared::id::{CaptureId, ClaimId, RunId};
use waybill_shared::person::{Action, Cited};
use waybill_shared::record::Extent;
use waybill_shared::refusal::{Code, Refusal};

use super::{Library, Place, load, offer, wallet};
use crate::message::ToWorker;
use crate::pages::act;
use crate::pages::screen::{Screen, dom};
use crate::pages::view::text::warnings;

pub const SEARCH_FIELD: &str = "query";
pub const ANSWER_FIELD: &str = "answer";
pub const WORDS_FIELD: &str = "words";
pub const NAME_FIELD: &str = "run-name";
pub const QUOTE_FIELD: &str = "quote";
pub const STATEMENT_FIELD: &str = "shows";
pub const KEEP_BUTTON: &str = "keep";

#[derive(Clone)]
pub enum Intent {
    Change(Change),
    ToggleChosen(RunId),
    ToggleWholePages,
    ToggleLogins,
    ToggleWithdrawn,
    /// Shows a question, or takes it away.
    Ask(Option<Question>),
    Copy(String),
    Wallet(wallet::Step),
    Offer(offer::Step),
    More,
    ToggleRefused,
    /// By the words in this field.
    Search(&'static str),
    Connect,
    Dismiss,
}

/// Something that changes the ledger. One runs at a time, so a double click does it once.
#[derive(Clone)]
pub enum Change {
    Save { run: RunId, extent: Extent, as_archive: bool },
    SaveVerifier,
    Name(RunId),
    Resume(RunId),
    Cite(CaptureId),
    Withdraw(ClaimId),
    Remove(CaptureId),
    Delete(RunId),
    Join(Vec<RunId>),
    Check,
}

#[derive(Clone, PartialEq)]
pub enum Question {
    Name,
    Withdraw(ClaimId),
    Remove(CaptureId),
    Delete,
}

impl Question {
    /// The id of the button that brings it up.
    pub fn asker(&self) -> String {
        match self {
            Self::Name => "rename".to_owned(),
            Self::Withdraw(claim) => format!("withdraw-{claim}"),
            Self::Remove(capture) => format!("remove-{capture}"),
            Self::Delete => "delete".to_owned(),
        }
    }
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
                if !library.chosen.remove(&run) {
                    library.chosen.insert(run);
                }
            }),
            Self::ToggleWholePages | Self::ToggleWithdrawn => {
                screen.update(|Library { visit, .. }| {
                    *if matches!(self, Self::ToggleWholePages) {
                        &mut visit.whole_pages
                    } else {
                        &mut visit.omits_withdrawn
                    } ^= true;
                    visit.saved = None;
                });
                load::refresh(screen);
            }
            Self::ToggleLogins => screen.update(|library| library.visit.with_logins ^= true),
            Self::Ask(question) => {
                let place = screen.page().query.place.clone();
                if let (Some(Question::Delete), Place::Run(run)) = (&question, place) {
                    let copies = act(Action::Copies { run }).await?;
                    screen.update(|library| library.visit.copies = copies);
                }
                let earlier = screen.update(|library| {
                    std::mem::replace(&mut library.visit.question, question.clone())
                });
                match question {
                    Some(question) => dom::focus(if question == Question::Name {
                        NAME_FIELD
                    } else {
                        KEEP_BUTTON
                    }),
                    None => earlier.iter().for_each(|earlier| dom::focus(&earlier.asker())),
                }
            }
            Self::Copy(text) => {
                let refused = |_| {
                    Refusal::new(
                        Code::AccessDenied,
                        "the browser would not copy it",
                        "Select it, and copy it yourself.",
                    )
                };
                dom::window().navigator().clipboard().write_text(&text).await.map_err(refused)?;
                return Ok(Some(html! { p { "Copied." } }));
            }
            Self::Wallet(step) => return step.take(screen).await,
            Self::Offer(step) => return step.take(screen).await,
            Self::More => {
                screen.update(|library| library.query.more += 1);
                load::refresh(screen);
            }
            Self::ToggleRefused => {
                screen.update(|library| library.query.refused_only ^= true);
                load::refresh(screen);
            }
            Self::Search(field) => {
                screen.update(|library| {
                    (library.query.words, library.query.more) = (dom::typed(field), 0);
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
            Self::Save { run, extent, as_archive } => {
                let shown = screen.page().visit.preview().and_then(|preview| {
                    let bundle = preview.as_ref().ok()?;
                    Some((
                        bundle.captures.len() + bundle.withheld,
                        bundle.claims.len() + bundle.withheld_claims,
                    ))
                });
                let saved = act(Action::Save { run: run.clone(), extent, as_archive, shown }).await;
                load::refresh(screen);
                let saved = saved?;
                if screen.page().query.place == Place::Run(run) {
                    screen.update(|library| library.visit.saved = Some(saved));
                }
                Ok(None)
            }
            Self::SaveVerifier => {
                let path: String = act(Action::SaveVerifier).await?;
                Ok(Some(html! { p { "Saved as " code { (path) } } }))
            }
            Self::Name(run) => {
                edit(
                    screen,
                    Action::NameRun { run, name: dom::typed(NAME_FIELD) },
                    &Question::Name.asker(),
                )
                .await
            }
            Self::Resume(run) => edit(screen, Action::Resume { run }, "resume").await,
            Self::Withdraw(claim) => {
                edit(screen, Action::Withdraw { claim: claim.clone() }, claim.as_str()).await
            }
            Self::Remove(capture) => {
                edit(screen, Action::RemoveCapture { capture }, "content").await?;
                Ok(Some(html! { p { "The capture is removed." } }))
            }
            Self::Cite(capture) => {
                let (quote, statement) = (dom::typed(QUOTE_FIELD), dom::typed(STATEMENT_FIELD));
                let at = screen
                    .page()
                    .visit
                    .selected
                    .borrow()
                    .as_ref()
                    .filter(|(words, _)| words.contains(&quote))
                    .map(|(_, at)| *at);
                let cited: Cited = act(Action::CiteText { capture, quote, at, statement }).await?;
                [QUOTE_FIELD, STATEMENT_FIELD].into_iter().for_each(dom::clear);
                Ok(Some(
                    html! { p { strong { "Cited." } " " a href={ "#" (cited.run) } { "See its run" } } (warnings(&cited.warnings)) },
                ))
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
                screen.update(|library| library.chosen.clear());
                Ok(Some(html! { p { "Joined into a new run. The originals are still there." } }))
            }
        }
    }
}

/// Changes the run on show, and gives the focus to the element with this id.
async fn edit(
    screen: &Screen<Library>,
    action: Action,
    focus: &str,
) -> Result<Option<Markup>, Refusal> {
    act::<()>(action).await?;
    screen.update(|library| library.visit.question = None);
    load::refresh(screen);
    dom::focus(focus);
    Ok(None)
}

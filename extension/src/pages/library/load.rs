//! Fetches what the library shows.

use std::ops::Range;

use base64::prelude::*;
use js_sys::{Array, Uint8Array};
use wasm_bindgen_futures::spawn_local;
use waybill_shared::digest::Sha256;
use waybill_shared::id::{CaptureId, RunId};
use waybill_shared::person::{
    Action, BundlePreview, CaptureText, Hit, LogLine, PublicKey, RunDetail, RunSummary, Stats,
};
use waybill_shared::record::Extent;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wallet::Listing;
use web_sys::{Blob, BlobPropertyBag, Url};

use super::{Library, Place, place};
use crate::pages::act;
use crate::pages::screen::{Screen, dom};

#[derive(Clone, Default, PartialEq)]
pub struct Query {
    pub place: Place,
    /// How often the person has asked for more.
    pub more: usize,
    pub refused_only: bool,
    /// What is being searched for, in the evidence or in the log.
    pub words: String,
}

/// A list holds more than is shown whenever there is more.
pub enum Content {
    Runs(Vec<RunSummary>),
    Run(Box<RunDetail>),
    /// With the ranges to mark.
    Text(Box<CaptureText>, Vec<Range<usize>>),
    Sharing(PublicKey),
    Check,
    Search(Vec<(Hit, Range<usize>)>),
    Activity(Stats),
    Log(Vec<LogLine>),
    Wallet(Listing),
}

/// A screenshot under a `blob:` URL, which keeps its megabytes out of the markup.
pub struct Picture {
    pub url: String,
}

/// What saving the run would write.
pub struct Preview {
    pub of: Edition,
    pub bundle: Result<BundlePreview, Refusal>,
}

/// A preview reads the whole run, so it is fetched again only when one of these changes.
#[derive(Clone, PartialEq)]
pub struct Edition {
    run: RunId,
    pub extent: Extent,
    captures: Vec<CaptureId>,
    are_withdrawn: Vec<bool>,
    answer: Option<Sha256>,
}

/// Loads the current place again. However often this is called, one load runs at a time.
pub fn refresh(screen: &Screen<Library>) {
    let was_loading = screen.update(|library| {
        library.is_stale = true;
        std::mem::replace(&mut library.is_loading, true)
    });
    if was_loading {
        return;
    }
    let screen = screen.clone();
    spawn_local(async move {
        let is_due = |library: &mut Library| std::mem::take(&mut library.is_stale);
        while screen.update(is_due) && screen.page().board.overview().is_some() {
            let query = screen.page().query.clone();
            let content = query.fetch().await;
            if screen.page().query == query {
                screen.update(|library| library.content = Some(content));
                let arrival = screen.update(|library| library.arrival.take());
                let arrive = || arrival.inspect(|scrolled| scroll(*scrolled, &screen));
                arrive();
                // A run's preview moves all that is below it.
                let previewed = async {
                    preview(&screen).await;
                    if arrival > Some(0.0)
                        && matches!(&screen.page().query.place, place @ Place::Run(_) if *place == query.place)
                    {
                        arrive();
                    }
                };
                futures::join!(pictures(&screen), previewed);
            }
        }
        screen.update(|library| library.is_loading = false);
    });
}

fn scroll(to: f64, screen: &Screen<Library>) {
    if to > 0.0 || !dom::scroll_to(place::MARK) {
        dom::window().scroll_to_with_x_and_y(0.0, to);
    }
    screen.page().scrolled.set(to);
}

async fn preview(screen: &Screen<Library>) {
    let edition = || {
        let library = screen.page();
        let Some(Ok(Content::Run(run))) = &library.content else { return None };
        Some(Edition {
            run: run.summary.run.clone(),
            extent: library.visit.extent(),
            captures: run.captures.iter().map(|capture| capture.id.clone()).collect(),
            are_withdrawn: run.claims.iter().map(|claim| claim.withdrawn_at.is_some()).collect(),
            answer: run.answer.as_ref().map(|answer| answer.document.sha256),
        })
    };
    let is_new =
        |of: &Edition| screen.page().visit.preview.as_ref().is_none_or(|old| old.of != *of);
    let Some(of) = edition().filter(is_new) else { return };
    let bundle = act(Action::Preview { run: of.run.clone(), extent: of.extent }).await;
    if edition().as_ref() == Some(&of) {
        screen.update(|library| library.visit.preview = Some(Preview { of, bundle }));
    }
}

async fn pictures(screen: &Screen<Library>) {
    let next = || {
        let library = screen.page();
        let Some(Ok(Content::Run(run))) = &library.content else { return None };
        let mut shown = run.captures.iter().take(library.query.length());
        let pictures = &library.visit.pictures;
        Some(shown.find(|one| one.has_screenshot && !pictures.contains_key(&one.id))?.id.clone())
    };
    while let Some(capture) = next() {
        let picture = Picture::fetch(capture.clone()).await;
        screen.update(|library| library.visit.pictures.insert(capture, picture));
    }
}

impl Query {
    pub fn at(place: Place) -> Self {
        Self { place, ..Self::default() }
    }

    /// How many runs, captures or lines are shown.
    pub fn length(&self) -> usize {
        let page = match self.place {
            Place::Runs => 25,
            Place::Run(_) | Place::Search => 10,
            _ => 100,
        };
        page * (self.more + 1)
    }

    async fn fetch(&self) -> Result<Content, Refusal> {
        Ok(match &self.place {
            Place::Run(run) => Content::Run(act(Action::Run { run: run.clone() }).await?),
            Place::Capture(capture, marked) => {
                let at = marked.first().map_or(0, |range| range.start);
                Content::Text(
                    act(Action::Text { capture: capture.clone(), at }).await?,
                    marked.clone(),
                )
            }
            Place::Sharing => Content::Sharing(act(Action::Key).await?),
            Place::Check => Content::Check,
            Place::Wallet => Content::Wallet(act(Action::Wallet).await?),
            Place::Activity => Content::Activity(act(Action::Stats).await?),
            Place::Search if self.words.trim().is_empty() => Content::Search(Vec::new()),
            Place::Search => {
                let next = |have: &[_]| Action::Search {
                    words: self.words.clone(),
                    skip: have.len() as u32,
                };
                Content::Search(self.gather(next).await?)
            }
            Place::Runs => {
                let mut runs = self.gather(|have| Action::Runs { skip: have.len() as u32 }).await?;
                // A run that starts between two pages pushes one into both.
                runs.dedup_by(|one: &mut RunSummary, other| one.run == other.run);
                Content::Runs(runs)
            }
            Place::Log => {
                let refused = self.refused_only;
                let older = |have: &[LogLine]| Action::Log {
                    refused,
                    words: self.words.clone(),
                    before: have.last().map(|line| line.seq),
                };
                Content::Log(self.gather(older).await?)
            }
        })
    }

    /// The host chooses the size of its pages, so ask until there is enough or no more.
    async fn gather<T: serde::de::DeserializeOwned>(
        &self,
        next: impl Fn(&[T]) -> Action,
    ) -> Result<Vec<T>, Refusal> {
        let mut all = Vec::new();
        while all.len() <= self.length() {
            let page: Vec<T> = act(next(&all)).await?;
            if page.is_empty() {
                break;
            }
            all.extend(page);
        }
        Ok(all)
    }
}

impl Picture {
    async fn fetch(capture: CaptureId) -> Result<Self, Refusal> {
        let encoded: String = act(Action::Screenshot { capture }).await?;
        Self::decode(&encoded).ok_or_else(|| {
            Refusal::new(Code::StorageFailed, "the screenshot cannot be shown", "Reload this page.")
        })
    }

    fn decode(encoded: &str) -> Option<Self> {
        let parts = Array::of1(&Uint8Array::from(BASE64_STANDARD.decode(encoded).ok()?.as_slice()));
        let options = BlobPropertyBag::new();
        options.set_type("image/png");
        let blob = Blob::new_with_u8_array_sequence_and_options(&parts, &options).ok()?;
        Some(Self { url: Url::create_object_url_with_blob(&blob).ok()? })
    }
}

impl Drop for Picture {
    fn drop(&mut self) {
        let _ = Url::revoke_object_url(&self.url);
    }
}

//! The capture that stands for each address of an answer.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use waybill_ledger::{CaptureRow, Run, Tx};
use waybill_models::support::Source;
use waybill_shared::catalogue::capture::{Capture, Via};
use waybill_shared::id::CaptureId;
use waybill_shared::net::{WebUrl, page_key, without_tracking};
use waybill_shared::record::{Address, Provenance, TEXT_ARTIFACT};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::Surface;

use super::load::{Loader, Wanted};
use crate::call::Call;
use crate::evidence::{self, stored_capture};

const MAX_SOURCES: usize = 1000;
/// Of a run's captures that an answer does not cite, only the latest are searched.
const MAX_UNCITED: usize = 50;

pub struct Sources {
    urls: Vec<String>,
    places: HashMap<String, usize>,
    /// For each of `urls`: its place in `pages`, or why it has none.
    found: Vec<Result<usize, String>>,
    /// Those that are cited, and then the run's others.
    pub pages: Vec<Page>,
}

pub struct Page {
    pub id: CaptureId,
    pub provenance: Provenance,
    source: OnceCell<Source>,
}

/// In the order of their first use.
pub fn distinct<'a>(urls: impl Iterator<Item = &'a String>) -> Result<Vec<String>, Refusal> {
    let mut seen = HashSet::new();
    let urls: Vec<_> = urls.filter(|url| seen.insert(*url)).cloned().collect();
    if urls.len() > MAX_SOURCES {
        let message =
            format!("the answer cites {} addresses; the limit is {MAX_SOURCES}", urls.len());
        return Err(Refusal::new(Code::TooLarge, message, "Check it in parts."));
    }
    Ok(urls)
}

impl Sources {
    /// Takes each from `known` if it can, and loads the others.
    pub fn gather(
        loader: &Loader,
        known: Option<&Run>,
        urls: Vec<String>,
        with_logins: bool,
    ) -> Result<Self, Refusal> {
        let call = loader.call;
        let (own, mut by_key) =
            known.map(|run| captures(call, run)).transpose()?.unwrap_or_default();
        let mut outcomes = HashMap::<String, Result<CaptureRow, String>>::new();
        let (mut keys, mut wanted, mut cited) = (Vec::new(), Vec::new(), HashSet::new());
        for url in &urls {
            let key = page_key(url);
            if outcomes.contains_key(&key) || keys.iter().any(|(other, _)| *other == key) {
                continue;
            }
            match (by_key.remove(&key), without_tracking(url).parse::<WebUrl>()) {
                (Some(capture), _) => {
                    cited.insert(capture.id.clone());
                    outcomes.insert(key, Ok(brought(loader, capture)?));
                }
                (None, Err(why)) => {
                    drop(outcomes.insert(key, Err(format!("it is no address ({why})"))))
                }
                (None, Ok(url)) => {
                    let with_logins = with_logins && call.session.allowed().admits(url.origin());
                    let via = Some(if with_logins { Via::Browser } else { Via::Auto });
                    let input = Capture { url: Some(url.clone()), via, ..Capture::default() };
                    wanted.push(Wanted { input, with_logins, may_expand: true });
                    keys.push((key, url));
                }
            }
        }
        for ((key, url), loaded) in keys.into_iter().zip(loader.load(wanted)?) {
            let outcome = match loaded {
                Ok(page) => {
                    let row = call.read(|tx| stored_capture(tx, &page.capture))?;
                    why_unusable(&row.provenance)
                        .or_else(|| why_astray(&url, &row.provenance))
                        .map_or(Ok(row), Err)
                }
                Err(refusal) => Err(why_refused(call, &refusal)),
            };
            outcomes.insert(key, outcome);
        }

        let (mut pages, mut placed) = (Vec::new(), HashMap::new());
        let mut place = |url: &String| {
            let found = placed.entry(page_key(url)).or_insert_with_key(|key| {
                pages.push(Page::of(outcomes.remove(key).unwrap_or_else(|| Err(String::new()))?));
                Ok(pages.len() - 1)
            });
            found.clone()
        };
        let found = urls.iter().map(&mut place).collect();
        let others = own.into_iter().rev().filter(|capture| !cited.contains(&capture.id));
        pages.extend(others.take(MAX_UNCITED).map(Page::of));
        Ok(Self { places: urls.iter().cloned().zip(0..).collect(), urls, found, pages })
    }

    pub fn place_of(&self, url: &str) -> Option<usize> {
        self.places.get(url).copied()
    }

    /// Or why there is none.
    pub fn page_of(&self, url: &str) -> Result<&Page, &str> {
        match self.place_of(url).map(|place| &self.found[place]) {
            Some(Ok(page)) => Ok(&self.pages[*page]),
            Some(Err(why)) => Err(why),
            None => Err(""),
        }
    }

    pub fn addresses(&self) -> Vec<Address> {
        let address = |url: &String| Address {
            url: url.clone(),
            capture: self.page_of(url).ok().map(|page| page.id.clone()),
        };
        self.urls.iter().map(address).collect()
    }
}

impl Page {
    fn of(CaptureRow { id, provenance, .. }: CaptureRow) -> Self {
        Self { id, provenance, source: OnceCell::new() }
    }

    pub fn source(&self, call: &Call) -> Result<&Source, Refusal> {
        if let Some(source) = self.source.get() {
            return Ok(source);
        }
        let index = call.read(|tx| call.engine.texts.get(tx, &self.id))?;
        Ok(self.source.get_or_init(|| Source::page(index, &self.provenance.title)))
    }
}

/// Why a capture cannot stand for its page.
pub fn why_unusable(provenance: &Provenance) -> Option<String> {
    let has = |code| provenance.warnings.iter().any(|warning| warning.code == code);
    match (&provenance.obstruction, provenance.http_status) {
        (_, Some(status @ 400..)) => Some(format!("the server answered with HTTP status {status}")),
        (Some(kind), _) => {
            Some(format!("it shows a {} in place of its content", kind.replace('_', " ")))
        }
        _ => has("no_text").then(|| "it has no text that Waybill can read".to_owned()),
    }
}

/// Many sites answer a dead link with their front page.
pub fn why_astray(asked: &WebUrl, provenance: &Provenance) -> Option<String> {
    let is_front = |url: &WebUrl| page_key(url.as_str()) == page_key(&url.origin().to_string());
    let reached: WebUrl = provenance.url.as_deref()?.parse().ok()?;
    let is_index = asked.as_str().contains("/index.");
    (is_front(&reached) && !is_front(asked) && !is_index)
        .then(|| "it now leads to the site's front page".to_owned())
}

pub fn why_refused(call: &Call, refusal: &Refusal) -> String {
    let step = match (refusal.code, call.session.terms.surface) {
        (Code::OriginNotAllowed, Surface::Popup) => ". Allow the site in the popup first",
        (Code::OriginNotAllowed, Surface::Cli) => ". Name it with --allow",
        (Code::OriginNotAllowed, _) => ". Capture it first, which asks the person",
        _ => "",
    };
    format!("{}{step}", refusal.message)
}

/// The run's captures that show a page's own text, and the latest for each address.
fn captures(
    call: &Call,
    run: &Run,
) -> Result<(Vec<CaptureRow>, HashMap<String, CaptureRow>), Refusal> {
    call.read(|tx| {
        let (mut usable, mut by_key) = (Vec::new(), HashMap::new());
        let earlier = tx.answer(&run.id)?.map(|answer| answer.sources).unwrap_or_default();
        for capture in tx.captures(&run.id)? {
            let Provenance { source, derived, url, obtained, .. } = &capture.provenance;
            // The address of what an agent supplied is only its word.
            if source == Provenance::AGENT
                || derived.is_some()
                || why_unusable(&capture.provenance).is_some()
                || !tx.artifacts(&capture.id)?.iter().any(|it| it.name == TEXT_ARTIFACT)
            {
                continue;
            }
            let asked =
                obtained.iter().flat_map(|obtained| &obtained.requested_url).filter(|asked| {
                    asked
                        .parse()
                        .is_ok_and(|asked| why_astray(&asked, &capture.provenance).is_none())
                });
            let led_here = earlier.iter().filter(|it| it.capture.as_ref() == Some(&capture.id));
            for url in url.iter().chain(asked).chain(led_here.map(|address| &address.url)) {
                by_key.insert(page_key(url), capture.clone());
            }
            usable.push(capture);
        }
        Ok((usable, by_key))
    })
}

/// A claim quotes only captures of its own run, so one of another run is copied.
fn brought(loader: &Loader, capture: CaptureRow) -> Result<CaptureRow, Refusal> {
    if capture.run == *loader.run {
        return Ok(capture);
    }
    let into = |tx: &Tx| evidence::find_run(tx, loader.run);
    let id = evidence::copy_capture(&loader.call.engine.ledger, capture.clone(), &into)?;
    Ok(CaptureRow { id, run: loader.run.clone(), ..capture })
}

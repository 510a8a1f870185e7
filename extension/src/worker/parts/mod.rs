//! Gathers the raw material of a capture's optional parts. One that is not asked for costs nothing.

mod journal;
mod pictures;
mod video;

use serde_json::json;
use waybill_shared::digest::{Hashed, Sha256};
use waybill_shared::parts::{Gathered, Options, Part};
use waybill_shared::tab::BrowserTab;
use waybill_shared::wire::Tenure;

pub use self::journal::recording;
use super::devtools::{self, Data};
use super::lease::Lease;
use super::load::Page;
use super::probe::{self, Message, messages};
use super::snapshot;
use crate::chrome;
use crate::time::now;

messages! {
    /// Its `<meta>` elements and JSON-LD, as JSON.
    Metadata {} -> String;
    /// The requests that the document itself remembers, as JSON.
    Resources {} -> String;
    HoldsSecret {} -> bool;
    /// The same JSON, without what its password and card fields hold.
    Scrub { text: String } -> String;
}

/// Why a part could not be had. What the browser said is dropped, since it can hold a page's words.
#[derive(Clone, Copy)]
struct Missing(&'static str);

impl From<chrome::Error> for Missing {
    fn from(_: chrome::Error) -> Self {
        Self("the browser or the page did not answer")
    }
}

type Result<T> = std::result::Result<T, Missing>;

/// One page, while its parts are gathered.
struct Job<'a> {
    lease: &'a Lease,
    page: &'a Page,
    gathered: Gathered,
}

pub async fn gather(lease: &Lease, page: &Page, parts: &[Part], options: &Options) -> Gathered {
    let mut job = Job { lease, page, gathered: Gathered::default() };
    let mut parts: Vec<_> = parts.iter().filter_map(|part| Some((turn(*part)?, *part))).collect();
    parts.sort_by_key(|(turn, _)| *turn);
    parts.dedup();
    for (_, part) in parts {
        let started = now();
        let outcome = job.part(part, options).await;
        job.note(part.to_string(), started, outcome);
    }
    if !options.viewports.is_empty() {
        let started = now();
        let outcome = job.viewports(&options.viewports).await;
        job.note("viewports".to_owned(), started, outcome);
    }
    journal::forget(lease.tab.id);
    job.gathered
}

/// When a part is gathered. Those that disturb the page come last.
fn turn(part: Part) -> Option<u8> {
    match part {
        // The capture itself reads these, or the host makes them from others.
        Part::Text | Part::Html | Part::Screenshot | Part::Markdown | Part::Ocr => None,
        Part::Structured => Some(0),
        Part::Accessibility => Some(1),
        Part::Console => Some(2),
        Part::Network => Some(3),
        Part::Tls => Some(4),
        Part::Mhtml => Some(5),
        Part::Video => Some(6),
        Part::FullPage => Some(7),
    }
}

impl Job<'_> {
    async fn part(&mut self, part: Part, options: &Options) -> Result<()> {
        let material = match part {
            Part::Structured => self.ask_top(&Metadata {}).await?,
            Part::Accessibility => {
                let listing = snapshot::read(
                    &self.lease.reach,
                    &self.page.top,
                    &self.page.frames,
                    probe::Walk::Controls,
                    "",
                )
                .await;
                let mut listing = listing.map_err(|_| Missing("the page did not answer"))?;
                listing.elements.retain(|element| !element.state.on_hover);
                serde_json::to_string(&listing).map_err(chrome::Error::from)?
            }
            Part::Console => self.scrubbed(journal::console(self.lease).await?).await?,
            Part::Network => {
                let events = match journal::of(self.lease.tab.id, self.page) {
                    Some(events) => events,
                    None => self.ask_top(&Resources {}).await?,
                };
                self.scrubbed(events).await?
            }
            Part::Tls => journal::of(self.lease.tab.id, self.page)
                .ok_or(Missing("it is seen only while the page loads, so give the url"))?,
            Part::Mhtml => self.mhtml().await?,
            Part::Video => return self.video(options).await,
            Part::FullPage => return self.full_page().await,
            Part::Text | Part::Html | Part::Screenshot | Part::Markdown | Part::Ocr => {
                return Ok(());
            }
        };
        self.keep(part, material);
        Ok(())
    }

    async fn mhtml(&self) -> Result<String> {
        if self.lease.reach.tenure != Tenure::Isolated {
            return Err(Missing(
                "nothing in it can be masked, so only an isolated browser gives it",
            ));
        }
        for frame in &self.page.frames {
            if self.ask(&frame.document_id, &HoldsSecret {}).await.unwrap_or(false) {
                return Err(Missing("a password or card field holds a value"));
            }
        }
        let reach = &self.lease.reach;
        let mhtml =
            devtools::send::<Data>(&self.lease.tab, "Page.captureSnapshot", json!({})).await?.data;
        if !reach.veil.is_empty() {
            let tree =
                probe::read(reach, probe::Walk::Content, &self.page.top, &self.page.frames).await?;
            if tree.had_secret()
                || reach.veil.finds(&mhtml.replace("=\r\n", "").replace("=3D", "="))
            {
                return Err(Missing("the page has one of the person's secrets in it"));
            }
        }
        Ok(mhtml)
    }

    /// JSON without what any readable frame's password and card fields hold.
    async fn scrubbed(&self, mut json: String) -> Result<String> {
        for frame in &self.page.frames {
            match self.ask(&frame.document_id, &Scrub { text: json.clone() }).await {
                Ok(scrubbed) => json = scrubbed,
                Err(error) if frame.frame_id == 0 => return Err(error.into()),
                // It is an error page, or has gone, and so has no fields.
                Err(_) => {}
            }
        }
        Ok(json)
    }

    fn keep(&mut self, part: Part, content: String) {
        let content = self.lease.reach.veil.cover_json(content);
        self.gathered.material.push((part, Hashed { sha256: Sha256::of(&content), content }));
    }

    fn note(&mut self, stage: String, started: f64, outcome: Result<()>) {
        if let Err(Missing(why)) = outcome {
            self.gathered.missing.push((stage.clone(), why.to_owned()));
        }
        self.gathered.timings.push((stage, (now() - started) as u32));
    }

    async fn ask_top<M: Message>(&self, message: &M) -> chrome::Result<M::Reply> {
        self.ask(&self.page.top.document_id, message).await
    }

    async fn ask<M: Message>(&self, document: &str, message: &M) -> chrome::Result<M::Reply> {
        ask(self.lease.tab.id, document, message).await
    }
}

async fn ask<M: Message>(tab: BrowserTab, document: &str, message: &M) -> chrome::Result<M::Reply> {
    probe::ask_with("parts.js", tab, document, message).await
}

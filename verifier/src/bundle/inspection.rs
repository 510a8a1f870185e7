//! A bundle as the browser's verifier shows it: all drawn from the checked records, and nothing from
//! the bundle's own report or views.

use std::collections::HashMap;

use waybill_shared::record::{BundleIndex, CaptureRecord, ClaimRecord, Contents, Disclosure, Seal};
use waybill_shared::resource;
use waybill_shared::verdict::Verdict;

use super::bag::Bag;
use super::cursor::Bytes;
use super::layout::{CAPTURES, CONTENTS, INDEX, PAGE, RECORD, SEAL, capture_folder};
use super::reread;
use super::source::Source;
use super::verify::check;
use crate::report::{Capture, Medium, Report};
use crate::sentences::Excerpts;
use crate::trust::Trust;
use crate::view::{self, Banner, Shown};

pub struct Inspection {
    pub verdict: Verdict,
    /// Only if every check but that of the signer has passed.
    run: Option<Run>,
}

struct Run {
    bag: Bag,
    seal: Seal,
    index: BundleIndex,
    claims: Vec<ClaimRecord>,
}

impl Inspection {
    pub fn of(zip: Vec<u8>, trust: &Trust) -> Self {
        let (verdict, bag) = check(Source::zipped(Bytes::Memory(zip)), trust, None);
        let run = bag.filter(|_| matches!(verdict.exit_code(), 0 | 3)).and_then(|mut bag| {
            let (seal, index) = (bag.record(SEAL)?.0, bag.record(INDEX)?.0);
            let claims = reread::claims(&mut bag)?;
            Some(Run { bag, seal, index, claims })
        });
        Self { verdict, run }
    }

    /// The claims and their sources. A link to a quote has `data-view`, and a picture `data-file`.
    pub fn report(&mut self) -> Option<String> {
        let Run { bag, seal, index, claims } = self.run.as_mut()?;
        let mut report = Report::new(
            seal,
            index.disclosure,
            claims.iter().collect(),
            index.withheld_claims.len(),
            Medium::Verifier,
        );
        for (position, entry) in index.captures.iter().enumerate() {
            let folder = capture_folder(&entry.folder);
            let (record, _): (CaptureRecord, _) = bag.record(&format!("{folder}{RECORD}"))?;
            let quotes = report.quotes_in(&record.id);
            let text = match index.disclosure {
                Disclosure::Full if quotes.is_empty() => Excerpts::whole(String::new()),
                disclosure => reread::excerpts(bag, &folder, disclosure)?,
            };
            let (artifacts, views) = match index.disclosure {
                Disclosure::Cited => (Vec::new(), HashMap::new()),
                Disclosure::Full => {
                    let (contents, _): (Contents, _) =
                        bag.record(&format!("{folder}{CONTENTS}"))?;
                    let views = quotes.into_iter().map(|quote| {
                        (quote.anchor.clone(), format!("{position} {}", quote.anchor))
                    });
                    (contents.artifacts, views.collect())
                }
            };
            report.add(&Capture {
                folder: &folder,
                record: &record,
                artifacts: &artifacts,
                text: &text,
                struck: &entry.struck(),
                views: &views,
            });
        }
        Some(report.evidence().into_string())
    }

    /// The document that a `data-view` stands for. It holds all that it shows.
    pub fn view(&mut self, name: &str) -> Option<String> {
        let Run { bag, seal, index, claims } = self.run.as_mut()?;
        let (position, anchor) = name.split_once(' ')?;
        let entry = index.captures.get(position.parse::<usize>().ok()?)?;
        let folder = capture_folder(&entry.folder);
        let file = |name| format!("{folder}{name}");
        let (record, _): (CaptureRecord, _) = bag.record(&file(RECORD))?;
        let text = reread::text(bag, &folder)?;
        let mut quotes =
            Report::new(seal, index.disclosure, claims.iter().collect(), 0, Medium::Verifier)
                .quotes_in(&record.id);
        quotes.retain(|quote| quote.anchor == anchor);
        let banner = Banner { source: &record.provenance, links: &[] };
        let html = bag.has(&file(PAGE)).then(|| bag.bytes(&file(PAGE))).flatten();
        let sealed = bag.record::<Contents>(&file(CONTENTS))?.0.resources;
        let mut read = |name: &str| {
            sealed
                .iter()
                .any(|own| own == name)
                .then(|| bag.bytes(&format!("{}{name}", resource::FOLDER)))?
        };
        Some(
            match html
                .map(|html| view::of_page(&String::from_utf8_lossy(&html), &text, &quotes, &banner))
            {
                Some((page, shown)) if !shown.contains(&Shown::No) => view::embed(&page, &mut read),
                _ => view::of_text(&text, &entry.struck(), &quotes, &banner),
            },
        )
    }

    /// What a `data-file` stands for.
    pub fn file(&mut self, name: &str) -> Option<Vec<u8>> {
        self.run.as_mut().filter(|_| name.starts_with(CAPTURES))?.bag.bytes(name)
    }
}

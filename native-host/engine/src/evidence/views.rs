//! The files of a full bundle that show a capture with its quotes marked.

use std::collections::HashMap;
use std::ops::Range;
use std::time::Duration;

use waybill_capture::obtain::document::{Sought, draw_pdf};
use waybill_shared::capture::File;
use waybill_shared::record::{PAGE_ARTIFACT, Provenance};
use waybill_shared::text::Outline;
use waybill_verifier::layout::{CAPTURES, REPORT, VIEWS};
use waybill_verifier::report::text_directive;
use waybill_verifier::view::{self, Banner, Quote, Shown, paper};

/// Bytes on each side of a passage, by which it is told from an equal one on its page.
const CONTEXT: usize = 300;
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Source<'a> {
    /// The name of its folder.
    pub name: &'a str,
    pub provenance: &'a Provenance,
    pub text: &'a str,
    pub struck: &'a [Range<usize>],
    pub outline: &'a Outline,
    /// Its `page.html`, or the PDF that it is.
    pub original: Option<File>,
}

#[derive(Default)]
pub struct Views {
    pub files: Vec<(String, String)>,
    /// For the anchor of each quote: the link to it from the report.
    pub links: HashMap<String, String>,
}

pub fn is_original(file: &File) -> bool {
    file.artifact.name == PAGE_ARTIFACT || file.artifact.media_type == "application/pdf"
}

/// A quote that cannot be marked in the original is shown in the text.
pub fn of(source: &Source, mut quotes: Vec<Quote>) -> Views {
    let (mut views, mut links) =
        (Views::default(), vec![("Back to the report", format!("../{REPORT}"))]);
    if let Some(file) = source.original.as_ref().filter(|_| !quotes.is_empty()) {
        let (html, shown) = if file.artifact.name == PAGE_ARTIFACT {
            let banner = Banner { source: source.provenance, links: &links };
            view::of_page(&String::from_utf8_lossy(&file.content), source.text, &quotes, &banner)
        } else {
            let page = quotes[0].evidence.place.page.unwrap_or(1);
            links.push((
                "The PDF itself",
                format!("../{CAPTURES}{}/{}#page={page}", source.name, file.artifact.name),
            ));
            let sheets =
                draw_pdf(&sought(source, &quotes), &file.content, PATIENCE).unwrap_or_default();
            paper::of_paper(&sheets, &quotes, &Banner { source: source.provenance, links: &links })
        };
        let (name, mut shown) = (format!("{VIEWS}{}.html", source.name), shown.into_iter());
        quotes.retain(|quote| {
            let how = shown.next().unwrap_or(Shown::No);
            let directive =
                if how == Shown::Nested { text_directive(quote.evidence) } else { String::new() };
            views
                .links
                .extend((how != Shown::No).then(|| {
                    (quote.anchor.clone(), format!("{name}#{}{directive}", quote.anchor))
                }));
            how == Shown::No
        });
        views.files.extend((!views.links.is_empty()).then_some((name, html)));
    }
    if !quotes.is_empty() {
        let name = format!("{VIEWS}{}-text.html", source.name);
        views.links.extend(
            quotes.iter().map(|quote| (quote.anchor.clone(), format!("{name}#{}", quote.anchor))),
        );
        let banner = Banner { source: source.provenance, links: &links };
        views.files.push((name, view::of_text(source.text, source.struck, &quotes, &banner)));
    }
    views
}

/// Each passage, cut where it goes on to another page.
fn sought(Source { text, outline, .. }: &Source, quotes: &[Quote]) -> Vec<Sought> {
    let mut all = Vec::new();
    for (quote, range) in
        quotes.iter().enumerate().flat_map(|(i, quote)| quote.ranges().map(move |range| (i, range)))
    {
        let turns = outline
            .pages
            .iter()
            .map(|(at, _)| *at)
            .filter(|at| range.start < *at && *at < range.end);
        let edges: Vec<_> = [range.start].into_iter().chain(turns).chain([range.end]).collect();
        all.extend(edges.windows(2).filter_map(|pair| {
            let (start, end) = (pair[0], pair[1]);
            Some(Sought {
                page: outline.page_at(start)?,
                quote,
                before: text
                    .get(text.ceil_char_boundary(start.saturating_sub(CONTEXT))..start)?
                    .to_owned(),
                words: text.get(start..end)?.to_owned(),
                after: text.get(end..text.floor_char_boundary(end + CONTEXT))?.to_owned(),
            })
        }));
    }
    all
}

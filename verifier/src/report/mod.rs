//! A bundle as a person reads it: `report.html`, and the same in the browser's verifier. It has no
//! script, and all that it shows is escaped.

mod check;
mod context;
mod parts;
mod quote;
mod source;
mod standing;
mod times;
mod verdicts;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use maud::{Markup, PreEscaped, html};
use waybill_shared::id::CaptureId;
use waybill_shared::record::{
    Answer, Artifact, CaptureRecord, ClaimRecord, Disclosure, Seal, Statement,
};
use waybill_shared::text::printable;
use waybill_shared::wording::count;

pub use self::quote::text_directive;
pub use self::standing::standing;
pub use self::times::Times;
use self::verdicts::warnings;
use crate::sentences::Excerpts;
use crate::signature::Signer;
use crate::time::readable;
use crate::view::Quote;

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' file:; base-uri 'none'; form-action 'none'";

#[derive(Clone, Copy, PartialEq)]
pub enum Medium {
    /// Its links lead to the bundle's files.
    Bundle,
    /// Its links name what the page's script is to show.
    Verifier,
}

pub struct Report<'a> {
    seal: &'a Seal,
    disclosure: Disclosure,
    claims: Vec<&'a ClaimRecord>,
    withheld_claims: usize,
    medium: Medium,
    /// Which claims quote each capture, and with which of their quotes.
    citations: HashMap<&'a CaptureId, Vec<(usize, usize)>>,
    /// By their anchors.
    quotes: HashMap<String, Markup>,
    captures: usize,
    pages: Vec<Page>,
    /// The place among them of each address, and of each capture.
    places: HashMap<String, usize>,
    /// How many have a number.
    sources: usize,
}

/// What a bundle shows of one capture.
pub struct Capture<'a> {
    pub folder: &'a str,
    pub record: &'a CaptureRecord,
    pub artifacts: &'a [Artifact],
    pub text: &'a Excerpts,
    pub struck: &'a [Range<usize>],
    /// Where each quote is seen in it, by the quote's anchor.
    pub views: &'a HashMap<String, String>,
}

/// The captures of one address, with those derived from them.
#[derive(Default)]
struct Page {
    /// Only a quoted one is a source.
    number: Option<usize>,
    has_standing_claim: bool,
    captures: Vec<Markup>,
}

impl<'a> Report<'a> {
    pub fn new(
        seal: &'a Seal,
        disclosure: Disclosure,
        claims: Vec<&'a ClaimRecord>,
        withheld_claims: usize,
        medium: Medium,
    ) -> Self {
        let mut citations: HashMap<_, Vec<_>> = HashMap::new();
        for (i, claim) in claims.iter().enumerate() {
            for (j, evidence) in claim.evidence.iter().enumerate() {
                citations.entry(&evidence.capture).or_default().push((i, j));
            }
        }
        let (quotes, pages, places) = Default::default();
        Self {
            seal,
            disclosure,
            claims,
            withheld_claims,
            medium,
            citations,
            quotes,
            captures: 0,
            pages,
            places,
            sources: 0,
        }
    }

    pub fn quotes_in(&self, capture: &CaptureId) -> Vec<Quote<'a>> {
        let quote = |&(i, j): &(usize, usize)| Quote {
            anchor: anchor(i, j),
            evidence: &self.claims[i].evidence[j],
        };
        self.citations.get(capture).into_iter().flatten().map(quote).collect()
    }

    /// Takes what the report needs of a capture, so that only one text is in memory at a time.
    pub fn add(&mut self, capture: &Capture) {
        let CaptureRecord { id, provenance, .. } = capture.record;
        let origin = provenance.derived.as_ref().map_or(id, |derived| &derived.capture).to_string();
        let key = provenance.url.as_deref().map_or(origin.as_str(), page_of).to_owned();
        let place =
            self.places.get(&origin).or(self.places.get(&key)).copied().unwrap_or(self.pages.len());
        self.places.extend([(origin, place), (key, place)]);
        self.pages.resize_with(self.pages.len().max(place + 1), Page::default);
        self.captures += 1;

        let (quotes, page) = (self.quotes_in(id), &mut self.pages[place]);
        page.captures.push(source::source(capture, page.captures.is_empty(), self.medium));
        page.has_standing_claim |= self
            .citations
            .get(id)
            .into_iter()
            .flatten()
            .any(|(i, _)| self.claims[*i].withdrawn_at.is_none());
        for quote in quotes {
            self.sources += usize::from(page.number.is_none());
            let number = *page.number.get_or_insert(self.sources);
            self.quotes
                .insert(quote.anchor.clone(), quote::quote(&quote, capture, number, self.medium));
        }
    }

    /// `report.html`.
    pub fn render(&self, signer: &Signer, times: &Times) -> String {
        let head = html! {
            meta name="referrer" content="no-referrer";
            title { "Waybill: " (self.headline()) }
            style { (PreEscaped(crate::STYLE)) }
        };
        let content = html! {
            (self.evidence())
            (times.render(self.seal))
            (check::how_to_check(self.seal, signer))
        };
        crate::html::document(POLICY, &head, &content)
    }

    /// The claims and their sources.
    pub(crate) fn evidence(&self) -> Markup {
        let standing = || self.claims.iter().filter(|claim| claim.withdrawn_at.is_none());
        let warned = standing().filter(|claim| !claim.warnings.is_empty()).count();
        let withdrawn = self.claims.len() - standing().count();
        let withheld = (self.seal.captures.size as usize).saturating_sub(self.captures);
        let answer = self.seal.answer.as_ref();
        let tally =
            answer.map_or_else(|| standing().map(|claim| claim.verdict()).collect(), Answer::tally);
        let statements = || answer.into_iter().flat_map(Answer::statements);
        let places: HashMap<_, _> =
            self.claims.iter().enumerate().map(|(i, it)| (&it.id, i)).collect();
        let answered: HashSet<_> = statements().flat_map(|statement| &statement.claim).collect();
        let others =
            self.claims.iter().enumerate().filter(|(_, claim)| !answered.contains(&claim.id));
        let others: Vec<_> = others.collect();
        let passages = |statement: &Statement| {
            html! {
                @if let Some(&i) = statement.claim.as_ref().and_then(|id| places.get(id)) {
                    @if self.claims[i].withdrawn_at.is_some() { p.warning { "Its claim was withdrawn." } }
                    (warnings(&verdicts::other_warnings(statement, &self.claims[i].warnings)))
                    (self.quotes_of(i))
                }
            }
        };
        let (mut sources, uncited): (Vec<_>, Vec<_>) =
            self.pages.iter().partition(|page| page.number.is_some());
        sources.sort_by_key(|page| page.number);
        html! {
            p.label { "Waybill evidence, sealed " (readable(&self.seal.sealed_at)) }
            @if self.medium == Medium::Bundle { h1 { (self.headline()) } } @else { h2.headline { (self.headline()) } }
            (verdicts::tally(&tally))
            p { "Each highlighted quote was found in a capture of its source. That shows what the source said, \
                not that it is true. " (verdicts::methods(standing().flat_map(|claim| &claim.support)))
                @if self.medium == Medium::Bundle { " This page cannot vouch for itself: " a href="#check" { "check the bundle" } "." } }
            @if warned > 0 && answer.is_none() { p.warning { "Warnings on " (count(warned, "claim")) "." } }
            @if withdrawn > 0 { p.warning { "Also shown: " (count(withdrawn, "withdrawn claim")) "." } }
            @if self.withheld_claims > 0 { p.warning { "Withheld: " (count(self.withheld_claims, "withdrawn claim")) "." } }
            @if self.disclosure == Disclosure::Cited {
                p.warning { "Only the cited sentences are shown"
                    @if self.claims.iter().flat_map(|claim| &claim.evidence).any(|quote| quote.cited().count() > quote.passages.len()) {
                        ", with the headings of cited cells"
                    }
                    ". Withheld: the rest of each page, its HTML and its screenshot"
                    @if withheld > 0 { ", and " (count(withheld, "uncited capture")) } "." }
            }
            @if let Some(answer) = answer {
                (verdicts::document(answer))
                h2 { "Statements and their passages" }
                (verdicts::statements(answer, passages))
            }
            @if let Some(plan) = &self.seal.plan { (context::plan(plan)) }
            @if !others.is_empty() { h2 { @if answer.is_some() { "Other claims" } @else { "Claims" } } }
            @for (i, claim) in others { (self.claim(i, claim)) }
            @for (heading, pages) in [("Sources", sources), ("Captured, and not cited", uncited)] {
                @if !pages.is_empty() { h2 { (heading) } }
                @for page in pages {
                    article.source id=[page.number.map(|number| format!("source-{number}"))] {
                        @if let Some(number) = page.number { p.label { "Source " (number) } }
                        @for capture in &page.captures { (capture) }
                    }
                }
            }
        }
    }

    fn headline(&self) -> String {
        let standing = self.claims.iter().filter(|claim| claim.withdrawn_at.is_none()).count();
        let sources = self.pages.iter().filter(|page| page.has_standing_claim).count();
        match (&self.seal.answer, standing) {
            (Some(answer), _) => answer.tally().headline(),
            (None, 0) => format!("No claims, {} captured", count(self.pages.len(), "page")),
            (None, _) => format!("{} from {}", count(standing, "claim"), count(sources, "source")),
        }
    }

    fn claim(&self, i: usize, claim: &ClaimRecord) -> Markup {
        html! {
            article.withdrawn[claim.withdrawn_at.is_some()] id=(claim.id) {
                p.label { @if let Some(support) = claim.support.as_ref().filter(|_| claim.withdrawn_at.is_none()) { (verdicts::tag(support.verdict)) " " } "Claim " (i + 1) @if let Some(kind) = &claim.kind { " · " bdi { (printable(kind)) } } }
                h3 dir="auto" { (printable(&claim.statement)) }
                @if let Some(time) = &claim.withdrawn_at { p.warning { "Withdrawn on " (readable(time)) "." } }
                @if let Some(lensed) = &claim.lens { (context::rule(lensed)) }
                @if let Some(support) = &claim.support { (verdicts::reasons(support)) }
                (warnings(&claim.warnings))
                (self.quotes_of(i))
            }
        }
    }

    fn quotes_of(&self, i: usize) -> Markup {
        html! { @for quote in (0..self.claims[i].evidence.len()).filter_map(|j| self.quotes.get(&anchor(i, j))) { (quote) } }
    }
}

impl Medium {
    /// It leads to itself at full size.
    fn picture(self, file: &str, description: &str) -> Markup {
        html! {
            @match self {
                Self::Bundle => a.picture href=(file) title="Enlarge" { img src=(file) alt=(description); },
                Self::Verifier => a.picture href="#" data-file=(file) title="Enlarge" { img data-file=(file) alt=(description); },
            }
        }
    }
}

fn anchor(claim: usize, quote: usize) -> String {
    format!("waybill-quote-{}-{}", claim + 1, quote + 1)
}

/// An address without its fragment, unless that is an application's route.
fn page_of(url: &str) -> &str {
    url.split_once('#')
        .filter(|(_, fragment)| !fragment.starts_with(['/', '!']))
        .map_or(url, |(page, _)| page)
}

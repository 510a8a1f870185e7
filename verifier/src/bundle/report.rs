//! `report.html`: the bundle as a person reads it. It has no script, and all that it shows is escaped.

use std::collections::{HashMap, HashSet};

use maud::{DOCTYPE, Markup, PreEscaped, html};
use waybill_shared::gate::block_around;
use waybill_shared::id::CaptureId;
use waybill_shared::net::Origin;
use waybill_shared::record::{
    Answer, Artifact, CaptureRecord, ClaimRecord, Disclosure, Evidence, Provenance, Seal,
    Statement, Warning,
};
use waybill_shared::text::printable;
use waybill_shared::wording::count;

use super::layout::{MANIFEST, SIGNATURE, TAG_MANIFEST};
use super::time::Times;
use super::{context, report_answer as verdicts, report_parts as parts};
use crate::sentences::Excerpts;
use crate::signature::{Namespace, Signer};
use crate::time::readable;

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' file:; base-uri 'none'; form-action 'none'";
/// Bytes of the page shown on each side of a quote.
const CONTEXT: usize = 240;

pub struct Report<'a> {
    seal: &'a Seal,
    disclosure: Disclosure,
    claims: Vec<&'a ClaimRecord>,
    /// Which claims quote each capture, and with which of their quotes.
    citations: HashMap<&'a CaptureId, Vec<(usize, usize)>>,
    quotes: HashMap<(usize, usize), Markup>,
    sources: Vec<Markup>,
    numbers: HashMap<CaptureId, usize>,
    /// A capture and those derived from it are one page.
    pages: HashSet<CaptureId>,
}

impl<'a> Report<'a> {
    pub fn new(seal: &'a Seal, disclosure: Disclosure, claims: Vec<&'a ClaimRecord>) -> Self {
        let mut citations: HashMap<_, Vec<_>> = HashMap::new();
        for (i, claim) in claims.iter().enumerate() {
            for (j, evidence) in claim.evidence.iter().enumerate() {
                citations.entry(&evidence.capture).or_default().push((i, j));
            }
        }
        Self {
            seal,
            disclosure,
            claims,
            citations,
            quotes: HashMap::new(),
            sources: Vec::new(),
            numbers: HashMap::new(),
            pages: HashSet::new(),
        }
    }

    /// Takes what the report needs of a capture, so that only one text is in memory at a time.
    pub fn add_capture(
        &mut self,
        folder: &str,
        record: &CaptureRecord,
        artifacts: &[Artifact],
        text: &Excerpts,
    ) {
        let number = self.sources.len() + 1;
        for &(i, j) in self.citations.get(&record.id).into_iter().flatten() {
            self.quotes.insert(
                (i, j),
                quote(&self.claims[i].evidence[j], text, number, &record.provenance),
            );
        }
        self.numbers.insert(record.id.clone(), number);
        let derived = record.provenance.derived.as_ref();
        self.pages.insert(derived.map_or(&record.id, |derived| &derived.capture).clone());
        let from = derived.and_then(|derived| self.numbers.get(&derived.capture)).copied();
        self.sources.push(source(number, folder, &record.provenance, artifacts, from));
    }

    pub fn render(&self, signer: &Signer, times: &Times) -> String {
        let standing = || self.claims.iter().filter(|claim| claim.withdrawn_at.is_none());
        let warned = standing().filter(|claim| !claim.warnings.is_empty()).count();
        let withdrawn = self.claims.len() - standing().count();
        let withheld = (self.seal.captures.size as usize).saturating_sub(self.sources.len());
        let answer = self.seal.answer.as_ref();
        let counted = || {
            format!(
                "{} from {}",
                count(standing().count(), "claim"),
                count(self.pages.len(), "source")
            )
        };
        let headline = answer.map_or_else(counted, |answer| answer.tally().headline());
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
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(PreEscaped(POLICY));
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta name="referrer" content="no-referrer";
                    title { "Waybill: " (headline) }
                    style { (PreEscaped(include_str!("report.css"))) }
                }
                body { main {
                    p.label { "Waybill evidence, sealed " (readable(&self.seal.sealed_at)) }
                    h1 { (headline) }
                    (verdicts::tally(&tally))
                    p { "Each highlighted quote was found in a capture of its source. That shows what the source said, \
                        not that it is true. " (verdicts::methods(standing().flat_map(|claim| &claim.support)))
                        " This page cannot vouch for itself: " a href="#check" { "check the bundle" } "." }
                    @if warned > 0 && answer.is_none() { p.warning { "Warnings on " (count(warned, "claim")) "." } }
                    @if withdrawn > 0 { p.warning { "Also shown: " (count(withdrawn, "withdrawn claim")) "." } }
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
                    @if !self.sources.is_empty() { h2 { "Sources" } }
                    @for source in &self.sources { (source) }
                    (times.render(self.seal))
                    (how_to_check(self.seal, signer))
                } }
            }
        };
        page.into_string()
    }

    fn claim(&self, i: usize, claim: &ClaimRecord) -> Markup {
        html! {
            article.withdrawn[claim.withdrawn_at.is_some()] id=(claim.id) {
                p.label { @if let Some(support) = &claim.support { (verdicts::tag(support.verdict)) " " } "Claim " (i + 1) @if let Some(kind) = &claim.kind { " · " bdi { (printable(kind)) } } }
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
        html! { @for quote in (0..self.claims[i].evidence.len()).filter_map(|j| self.quotes.get(&(i, j))) { (quote) } }
    }
}

fn quote(evidence: &Evidence, text: &Excerpts, number: usize, source: &Provenance) -> Markup {
    html! {
        figure {
            blockquote dir="auto" { (highlighted(evidence, text)) }
            @let facts = evidence.place.facts();
            @if !facts.is_empty() {
                dl.place { @for (name, fact) in facts { dt { (name) } dd { bdi { (printable(&fact)) } } } }
            }
            figcaption {
                a href={ "#source-" (number) } { "Source " (number) } ": " bdi { (name(source)) } (parts::kind(source))
                (context::caption(source))
                @if let Some((url, origin)) = address(source).filter(|_| source.derived.is_none()) {
                    " · " a href=(fragment_link(url, evidence)) { "find it on " (origin.host()) }
                }
            }
        }
    }
}

/// The passages, marked, with the words around and between them.
fn highlighted(evidence: &Evidence, text: &Excerpts) -> Markup {
    let located: Vec<_> =
        evidence.passages.iter().filter_map(|passage| text.locate(passage)).collect();
    html! {
        @for (number, run) in located.chunk_by(|(a, left), (b, right)| std::ptr::eq(*a, *b) && right.start <= left.end + 2 * CONTEXT).enumerate() {
            @let (text, first) = &run[0];
            @let last = &run[run.len() - 1].1;
            @let around = block_around(text, first.start..last.end, CONTEXT);
            // Two cited sentences must not read as if they were neighbours.
            @if number > 0 || (around.start > 0 && !text[..around.start].ends_with('\n')) { "… " }
            @for (i, (_, range)) in run.iter().enumerate() {
                (cells(&text[i.checked_sub(1).map_or(around.start, |previous| run[previous].1.end.min(range.start))..range.start]))
                mark { (cells(&text[range.clone()])) }
            }
            (cells(&text[last.end..around.end]))
            @if around.end < text.len() && !text[around.end..].starts_with('\n') { " …" }
            " "
        }
    }
}

/// A bare tab may be drawn narrower than a space.
fn cells(text: &str) -> Markup {
    html! {
        @for (i, cell) in text.split('\t').enumerate() { @if i > 0 { span.tab { "\t" } } (cell) }
    }
}

fn source(
    number: usize,
    folder: &str,
    source: &Provenance,
    artifacts: &[Artifact],
    from: Option<usize>,
) -> Markup {
    let how = match source.source.as_str() {
        Provenance::ISOLATED => "in a fresh browser with no logins",
        Provenance::PERSONAL => "in the signer's own browser",
        _ => context::way(source).unwrap_or("as supplied by the agent"),
    };
    html! {
        article id={ "source-" (number) } {
            p.label { "Source " (number) }
            h3 dir="auto" { (name(source)) (parts::kind(source)) }
            (warnings(&source.warnings))
            dl {
                @if let Some((url, _)) = address(source) { dt { "Address" } dd { a href=(url) { (url) } } }
                dt { "Captured" } dd { (readable(&source.captured_at)) ", " (how) }
                @if let Some(status) = source.http_status { dt { "HTTP status" } dd { (status) } }
                (parts::facts(source, artifacts, from))
                (context::obtained(source))
                @if !artifacts.is_empty() {
                    dt { "Files" }
                    dd { @for (i, file) in artifacts.iter().enumerate() { @if i > 0 { ", " } a href={ (folder) (file.name) } { (file.name) } } }
                }
            }
            @for picture in artifacts.iter().filter(|file| parts::caption(file).is_none() && [".png", ".jpg"].iter().any(|ending| file.name.ends_with(ending))) {
                img src={ (folder) (picture.name) } alt={ (picture.name) " of source " (number) };
            }
            (parts::gallery(folder, artifacts))
        }
    }
}

fn how_to_check(seal: &Seal, signer: &Signer) -> Markup {
    html! {
        h2 #check { "How to check this bundle" }
        p { "Ask the sender for their public key, by a way that you trust, and save it as " code { "sender.pub" }
            ". This checks the files, the signature and every quote, offline:" }
        pre { "waybill verify BUNDLE.zip --signer sender.pub" }
        p { "Without Waybill, unzip the bundle beside " code { "sender.pub" } " and run this in its folder. \
            It checks the listed files and the signature:" }
        pre {
            "sha256sum -c " (TAG_MANIFEST) " " (MANIFEST) " &&\n"
            "echo \"sender $(cat ../sender.pub)\" > ../signers &&\n"
            "ssh-keygen -Y verify -f ../signers -I sender -n " (Namespace::Bundle.as_str()) " \\\n"
            "  -s " (SIGNATURE) " < " (TAG_MANIFEST)
        }
        dl {
            dt { "Signing key" } dd { code { (signer.fingerprint()) } }
            dt { "Run" } dd { code { (seal.run) } }
            dt { "Root" } dd { code { (seal.root) } }
        }
    }
}

fn warnings(warnings: &[Warning]) -> Markup {
    html! { @for warning in warnings { p.warning { (warning.message) " " code { (warning.code) } } } }
}

fn name(source: &Provenance) -> &str {
    match (source.title.as_str(), source.source.as_str()) {
        ("", Provenance::AGENT) => "Supplied by the agent",
        ("", _) => "Untitled page",
        (title, _) => title,
    }
}

/// Only an http or https address becomes a link.
fn address(source: &Provenance) -> Option<(&str, Origin)> {
    source.url.as_deref().and_then(|url| Some((url, url.parse().ok()?)))
}

/// A link that makes a browser scroll to the quote and highlight it, or turn to its page.
fn fragment_link(url: &str, evidence: &Evidence) -> String {
    if let Some(page) = evidence.place.page {
        return format!("{}#page={page}", url.split('#').next().unwrap_or(url));
    }
    let encode = |words: &[&str]| {
        let encoded: String =
            url::form_urlencoded::byte_serialize(words.join(" ").as_bytes()).collect();
        encoded.replace('+', "%20").replace('-', "%2D")
    };
    // A fragment's two ends must each lie within one block.
    let quote = evidence.passages.iter().flat_map(|passage| passage.text.split(['\n', '\t']));
    let blocks: Vec<Vec<_>> = quote
        .map(|block| block.split_ascii_whitespace().collect())
        .filter(|words: &Vec<_>| !words.is_empty())
        .collect();
    let directive = match &blocks[..] {
        [only] if only.len() <= 12 => encode(only),
        [first, ..] => {
            let last = blocks.last().unwrap_or(first);
            format!(
                "{},{}",
                encode(&first[..first.len().min(5)]),
                encode(&last[last.len().saturating_sub(5)..])
            )
        }
        [] => String::new(),
    };
    format!("{url}{}:~:text={directive}", if url.contains('#') { "" } else { "#" })
}

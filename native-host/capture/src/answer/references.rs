//! Footnotes and lists of sources: what a marker in the text leads to.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use waybill_shared::record::BlockKind;

use super::lines::{heads_sources, pattern};
use crate::obtain::document::draft::{Paragraph, Role};

static URL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?i)(https?://|\bwww\.)[^\s<>"“”«»。，、；）」】↩\p{Co}]+"#));
static BRACKETED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\s*\[(\^\S{1,20}?|\d{1,3})\]:?\s+\S"));
static NUMBERED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*\(?(\d{1,3})[.):]?\s+\S"));
static BARE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\p{L}{3}\.\d{1,3}(\s|$)"));
static MARKER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\[\^?\d{1,3}[\],^]|\^\d{1,3}\^|[.,][¹²³⁴-⁹]"));

/// For each label, its entries: where each stands in the document, and its addresses.
#[derive(Default)]
pub(super) struct References {
    entries: HashMap<String, Vec<(usize, Vec<String>)>>,
    /// Every address of them, in order.
    pub urls: Vec<String>,
    /// The answer cites by digits after a full stop, and never in brackets.
    pub has_bare_digits: bool,
}

impl References {
    /// Finds the entries, and gives their paragraphs that kind.
    pub fn take(paragraphs: &mut [Paragraph]) -> Self {
        mark_footnotes(paragraphs);
        mark_headed_lists(paragraphs);
        mark_last_list(paragraphs);
        let (mut references, mut last) = (Self::default(), Vec::new());
        for (position, entry) in paragraphs.iter().enumerate() {
            if entry.kind != BlockKind::Reference {
                last.clear();
                continue;
            }
            references.urls.extend(addresses(entry));
            let labels: Vec<_> = entry.labels.iter().cloned().chain(written_label(entry)).collect();
            // An entry may have its address on the next line.
            if !labels.is_empty() {
                for label in &labels {
                    references
                        .entries
                        .entry(label.clone())
                        .or_default()
                        .push((position, Vec::new()));
                }
                last = labels;
            }
            for label in &last {
                let open = references.entries.get_mut(label).and_then(|entries| entries.last_mut());
                open.into_iter().for_each(|(_, urls)| urls.extend(addresses(entry)));
            }
        }
        let has = |pattern: &Regex| {
            paragraphs
                .iter()
                .any(|it| it.kind != BlockKind::Reference && pattern.is_match(&it.text))
        };
        Self { has_bare_digits: has(&BARE) && !has(&MARKER), ..references }
    }

    /// The addresses of a marker in the paragraph at `position`. In a conversation each answer has
    /// its own list, so the next one counts.
    pub fn of(&self, label: &str, position: usize) -> Option<&[String]> {
        let entries = self.entries.get(label)?;
        let (_, urls) = entries.iter().find(|(own, _)| *own > position).or(entries.last())?;
        Some(urls)
    }
}

/// Each address that stands in a text as it is, without the punctuation after it.
pub(super) fn bare_urls(text: &str) -> impl Iterator<Item = (Range<usize>, String)> {
    URL.find_iter(text).map(|found| {
        let mut url = found.as_str();
        let is_extra = |url: &str, (open, close)| {
            url.ends_with(close) && url.matches(close).count() > url.matches(open).count()
        };
        while url.ends_with(['.', ',', ';', ':', '!', '?', '\'', '’', '*'])
            || [('(', ')'), ('[', ']')].into_iter().any(|pair| is_extra(url, pair))
        {
            url = &url[..url.floor_char_boundary(url.len() - 1)];
        }
        let scheme = if url.contains("://") { "" } else { "https://" };
        (found.start()..found.start() + url.len(), format!("{scheme}{url}"))
    })
}

pub(super) fn is_web(url: &str) -> bool {
    ["http://", "https://"].iter().any(|scheme| url.to_ascii_lowercase().starts_with(scheme))
}

/// An entry as one line, with any address that only its link has.
pub(super) fn shown(entry: &Paragraph) -> String {
    let number = entry.number.map(|number| format!("{number}."));
    let hidden = addresses(entry).into_iter().filter(|url| !entry.text.contains(url));
    let words = entry.text.split_whitespace().map(str::to_owned);
    number.into_iter().chain(words).chain(hidden).collect::<Vec<_>>().join(" ")
}

fn addresses(entry: &Paragraph) -> Vec<String> {
    let links = entry.spans.iter().filter_map(|(_, role)| match role {
        Role::Link(url) if is_web(url) => Some(url.clone()),
        _ => None,
    });
    let links: Vec<_> = links.collect();
    if links.is_empty() { bare_urls(&entry.text).map(|(_, url)| url).collect() } else { links }
}

fn written_label(entry: &Paragraph) -> Option<String> {
    let written = BRACKETED.captures(&entry.text).or_else(|| NUMBERED.captures(&entry.text));
    let written = written.map(|found| found[1].trim_start_matches('^').to_owned());
    entry.number.map(|number| number.to_string()).or(written.filter(|_| entry.labels.is_empty()))
}

/// Those that a marker links to, and lines that start with a marker.
fn mark_footnotes(paragraphs: &mut [Paragraph]) {
    let mut linked = HashSet::new();
    for paragraph in paragraphs.iter() {
        for (range, role) in &paragraph.spans {
            // A footnote starts with a link back to its marker.
            if let Role::Note(label) = role
                && range.start > 0
                && is_number(&paragraph.text[range.clone()])
            {
                linked.insert(label.clone());
            }
        }
    }
    for paragraph in paragraphs.iter_mut() {
        if matches!(paragraph.kind, BlockKind::Paragraph | BlockKind::Item) {
            paragraph.labels.retain(|label| linked.contains(label));
            if !paragraph.labels.is_empty() || BRACKETED.is_match(&paragraph.text) {
                paragraph.kind = BlockKind::Reference;
            }
        }
    }
}

/// Whether a link's words are no more than a marker's: `1`, `[1]`, `^1`.
pub(super) fn is_number(words: &str) -> bool {
    let digits = words.trim_matches(|c: char| c.is_whitespace() || "[]()^【】".contains(c));
    (1..=3).contains(&digits.chars().count()) && digits.chars().all(char::is_numeric)
}

fn mark_headed_lists(paragraphs: &mut [Paragraph]) {
    for start in 0..paragraphs.len() {
        if paragraphs[start].kind == BlockKind::Row || !heads_sources(&paragraphs[start].text) {
            continue;
        }
        let is_entry = |paragraph: &&Paragraph| match paragraph.kind {
            BlockKind::Heading | BlockKind::Code => false,
            BlockKind::Item | BlockKind::Reference => true,
            _ => written_label(paragraph).is_some() || !addresses(paragraph).is_empty(),
        };
        let length = paragraphs[start + 1..].iter().take_while(is_entry).count();
        // A section on sources of income has sentences, which cite something or nothing.
        let entries = &mut paragraphs[start + 1..][..length];
        let is_prose = |it: &Paragraph| MARKER.find(&it.text).is_some_and(|at| at.start() > 0);
        if entries.is_empty() || entries.iter().any(is_prose) {
            continue;
        }
        let is_unnumbered =
            entries.iter().all(|entry| entry.labels.is_empty() && written_label(entry).is_none());
        for (number, entry) in (1..).zip(entries) {
            entry.kind = BlockKind::Reference;
            entry.number = entry.number.or(is_unnumbered.then_some(number));
        }
        paragraphs[start].kind = BlockKind::Heading;
    }
}

/// Numbered addresses at the end are sources without a heading too, if the text has markers.
fn mark_last_list(paragraphs: &mut [Paragraph]) {
    let is_entry = |it: &Paragraph| written_label(it).is_some() && !addresses(it).is_empty();
    let start = paragraphs.iter().rposition(|it| !is_entry(it)).map_or(0, |last| last + 1);
    let (text, entries) = paragraphs.split_at_mut(start);
    let has_marker = |it: &Paragraph| {
        MARKER.is_match(&it.text) || it.spans.iter().any(|(_, role)| *role == Role::Raised)
    };
    if text.iter().any(has_marker) {
        entries.iter_mut().for_each(|entry| entry.kind = BlockKind::Reference);
    }
}

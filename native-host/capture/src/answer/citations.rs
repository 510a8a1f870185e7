//! Takes the citations out of a paragraph, as assistants write them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;
use waybill_shared::record::ends_sentence;
use waybill_shared::text::opens_sentence;

use super::lines::pattern;
use super::references::{References, bare_urls, is_number, is_web};
use crate::obtain::document::draft::{Paragraph, Role};

/// `[1]`, `[1, 3]`, `[2-4]`, `[cite: 1]` and `[web:1]`.
static NUMBERS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\[(?:(?:cite|web|source|ref)\s?:?\s?)?([1-9]\d{0,2}(?:\s?[,;–-]\s?\d{1,3})*)\]")
});
static FOOTNOTE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[\^([^\]\s^]{1,20})\^?\]"));
/// What is left of a citation when an answer is copied out of its chat.
static REMNANT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x)【[^】]{0,60}†[^】]{0,60}】|【\d{1,3}】|\x{e200}[^\x{e201}]{0,300}\x{e201}
        |:?contentReference\[oaicite:\d+\](\{index=\d+\})?|(cite)?(turn\d+[a-z]+\d+)+|\[cite_start\]",
    )
});
static DIGITS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"[.!?。,;:][”’"»)]?([1-9]\d{0,2}(?:,\s?\d{1,3})*)(?:\s|$)"#));
static RAISED: LazyLock<Regex> = LazyLock::new(|| pattern(r"[⁰¹²³⁴-⁹]+(?:[,˒\x20][⁰¹²³⁴-⁹]+)*"));
static CARETS: LazyLock<Regex> = LazyLock::new(|| pattern(r"\^\d{1,3}(?:,\d{1,3})*\^"));
/// Where an answer has bare digits, they also stand after a word: before a comma, or at a cell's end.
static LOOSE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\p{Ll}{3}\x20([1-9]\d?)(?:[,;]\x20|\t)"));
static BETWEEN: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:[\s,;|·]|\band\b)*$"));
/// What may introduce a citation: an opening bracket, a word like "Source", or both.
static LEAD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix)(?<open>[(\[（]\s*(?:(?:see(?:\salso)?|via|per|from|siehe|voir)\s+)?)?
        (?<word>\b(?:sources?|references?|see(?:\salso)?|quellen?|fuentes?|fonte)\s?:\s*)?$",
    )
});
static SITE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^\W*(https?://\S+|sources?\s?\d*|link|ref|quelle|[a-z0-9-]+(\.[a-z0-9-]+)*\.(com|org|net|gov|edu|io|int|uk|de|fr|eu)(/\S*)?)\W*(\+\d+)?$",
    )
});

/// A paragraph as it reads without its markers.
#[derive(Default)]
pub(super) struct Prose {
    pub text: String,
    pub citations: Vec<Citation>,
    pub code: Vec<Range<usize>>,
}

#[derive(Clone, Default)]
pub(super) struct Citation {
    /// Where it stood, or where the words of its link end.
    pub at: usize,
    /// It was taken out, and is no link on words of the sentence.
    pub is_marker: bool,
    pub urls: Vec<String>,
    /// Markers that lead to no address, as written.
    pub dangling: Vec<String>,
}

type Found = (Range<usize>, Citation);

pub(super) fn take(paragraph: &Paragraph, references: &References, position: usize) -> Prose {
    let text = &paragraph.text;
    let (mut prose, mut read) = (Prose::default(), 0);
    let copy = |prose: &mut Prose, range: Range<usize>| {
        for (code, _) in paragraph.spans.iter().filter(|(_, role)| *role == Role::Code) {
            let (start, end) = (code.start.max(range.start), code.end.min(range.end));
            let moved = |at| prose.text.len() + at - range.start;
            prose.code.extend((start < end).then(|| moved(start)..moved(end)));
        }
        prose.text.push_str(&text[range]);
    };
    let all = found(paragraph, references.has_bare_digits, |label| references.of(label, position));
    for group in all.chunk_by(|(one, _), (next, _)| BETWEEN.is_match(&text[one.end..next.start])) {
        let (whole, is_apart) = setting(text, read, group);
        for (index, (range, citation)) in group.iter().enumerate() {
            let is_marker = is_apart || citation.is_marker;
            if !is_marker {
                copy(&mut prose, read..range.end);
            } else if index == 0 {
                copy(&mut prose, read..if is_apart { whole.start } else { range.start });
                prose.text.truncate(prose.text.trim_end_matches(' ').len());
            }
            prose.citations.push(Citation { at: prose.text.len(), is_marker, ..citation.clone() });
            read = range.end;
        }
        read = read.max(whole.end);
        if ends_sentence(&prose.text) && text[read..].starts_with('.') {
            read += 1;
        }
        let is_glued = prose.text.ends_with(|c: char| c.is_ascii_graphic())
            && text[read..].starts_with(char::is_alphanumeric);
        if is_glued && prose.citations.last().is_some_and(|last| last.is_marker) {
            prose.text.push(' ');
        }
    }
    copy(&mut prose, read..text.len());
    prose.text.truncate(prose.text.trim_end().len());
    prose
}

/// The citations with their brackets and their lead, and whether they stand apart from the sentence.
fn setting(text: &str, read: usize, group: &[Found]) -> (Range<usize>, bool) {
    let own = group[0].0.start..group[group.len() - 1].0.end;
    let from = text.ceil_char_boundary(own.start.saturating_sub(40)).max(read);
    let (before, after) = (&text[from..own.start], text[own.end..].trim_start());
    let lead = LEAD.captures(before);
    let start_of = |name| Some(from + lead.as_ref()?.name(name)?.start());
    if let Some((start, rest)) = start_of("open").zip(after.strip_prefix([')', ']', '）'])) {
        return (start..text.len() - rest.len(), true);
    }
    if let Some(start) = start_of("word") {
        return (start..own.end, true);
    }
    let follows_sentence = own.start == 0 || ends_sentence(before.trim_end());
    let is_last = after.trim_matches(['.', ' ', '\t']).is_empty();
    let is_sentence = ends_sentence(&text[own.clone()]) && text[own.clone()].contains(' ');
    (own, follows_sentence && !is_sentence && (is_last || opens_sentence(after)))
}

/// In order. Where two overlap, the kind that is looked for first counts.
fn found<'a>(
    paragraph: &Paragraph,
    has_bare_digits: bool,
    look_up: impl Fn(&str) -> Option<&'a [String]>,
) -> Vec<Found> {
    let (text, spans) = (&paragraph.text, &paragraph.spans);
    let marker = |labels: Vec<String>, written: &str| {
        let mut citation = Citation { is_marker: true, ..Citation::default() };
        for label in &labels {
            match look_up(label) {
                Some(urls @ [_, ..]) => citation.urls.extend_from_slice(urls),
                _ if labels.len() > 1 => citation.dangling.push(format!("[{label}]")),
                _ => citation.dangling.push(written.trim().to_owned()),
            }
        }
        citation
    };
    let listed = |range: Range<usize>| {
        let labels = numbers(&text[range.clone()].trim_matches('^').nfkc().collect::<String>());
        let is_listed = !labels.is_empty() && labels.iter().all(|label| look_up(label).is_some());
        is_listed.then(|| (range.clone(), marker(labels, &text[range])))
    };
    let mut all: Vec<Found> = Vec::new();
    for (range, role) in spans.iter().filter(|(range, _)| !range.is_empty()) {
        let words = &text[range.clone()];
        let citation = match role {
            Role::Link(url) if is_web(url) => {
                let is_marker = is_mark(text, range, spans) || SITE.is_match(words);
                Citation { is_marker, urls: vec![url.clone()], ..Citation::default() }
            }
            Role::Link(_) if is_number(words) => marker(vec![String::new()], words),
            Role::Note(label) if is_number(words) => marker(vec![label.clone()], words),
            _ => continue,
        };
        all.push((range.clone(), citation));
    }
    let linked = all.len();
    for found in NUMBERS.captures_iter(text).chain(FOOTNOTE.captures_iter(text)) {
        let labels =
            if found[0].starts_with("[^") { vec![found[1].to_owned()] } else { numbers(&found[1]) };
        all.extend(found.get(0).map(|whole| (whole.range(), marker(labels, &found[0]))));
    }
    for found in REMNANT.find_iter(text) {
        let labels = Some(String::new()).filter(|_| found.as_str() != "[cite_start]");
        let written = found.as_str().replace(|c| matches!(c, '\u{e200}'..='\u{e203}'), " ");
        all.push((found.range(), marker(labels.into_iter().collect(), &written)));
    }
    let bare = |(range, url)| {
        (range, Citation { is_marker: true, urls: vec![url], ..Citation::default() })
    };
    all.extend(bare_urls(text).map(bare));
    let raised = spans.iter().filter(|(_, role)| *role == Role::Raised).map(|(it, _)| it.clone());
    let raised = raised.chain(RAISED.find_iter(text).map(|found| found.range()));
    all.extend(raised.filter(|range| !is_exponent(&text[..range.start])).filter_map(listed));
    all.extend(CARETS.find_iter(text).map(|found| found.range()).filter_map(listed));
    let loose = LOOSE.captures_iter(text).filter_map(|found| Some(found.get(1)?.range()));
    all.extend(
        loose
            .filter(|range| has_bare_digits && !follows_counter(&text[..range.start]))
            .filter_map(listed),
    );
    let digits = DIGITS.captures_iter(text).filter_map(|found| Some(found.get(1)?.range()));
    all.extend(digits.filter(|range| !is_fraction(text, range)).filter_map(listed));

    let mut kept: Vec<Found> = Vec::new();
    for (index, (range, citation)) in all.into_iter().enumerate() {
        let is_code = spans.iter().any(|(code, role)| *role == Role::Code && overlap(code, &range));
        let at = kept.partition_point(|(other, _)| other.end <= range.start);
        if (index < linked || !is_code) && kept.get(at).is_none_or(|(it, _)| !overlap(it, &range)) {
            kept.insert(at, (range, citation));
        }
    }
    kept
}

fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}

/// Whether a link is on a marker's number, and not on a figure like the one in "has 12 rooms".
fn is_mark(text: &str, link: &Range<usize>, spans: &[(Range<usize>, Role)]) -> bool {
    let (words, after) = (&text[link.clone()], &text[link.end..]);
    let is_raised =
        |(range, role): &(Range<usize>, Role)| *role == Role::Raised && overlap(range, link);
    let is_figure = words.starts_with(char::is_numeric)
        && text[..link.start].ends_with(' ')
        && after.strip_prefix(' ').is_some_and(|next| next.starts_with(char::is_lowercase));
    is_number(words) && (!is_figure || spans.iter().any(is_raised))
}

/// The labels in `1, 3-5`. Empty if it has anything else.
fn numbers(list: &str) -> Vec<String> {
    let span = |item: &str| {
        let (first, last) = item.split_once(['-', '–']).unwrap_or((item, item));
        let [first, last] = [first, last].map(|end| end.parse::<u16>().ok());
        Some(first?..=last?.clamp(first?, first?.saturating_add(50)))
    };
    let list = list.replace(" -", "-").replace("- ", "-");
    let items = list.split([',', ';', ' ', '˒']).filter(|item| !item.is_empty()).map(span);
    let spans: Vec<_> = items.collect::<Option<_>>().unwrap_or_default();
    spans.into_iter().flatten().map(|number| number.to_string()).collect()
}

/// As in "Article 5" or "on June 3".
fn follows_counter(before: &str) -> bool {
    const COUNTERS: &str = "january february march april may june july august september october november december \
        article chapter section page figure table step version level phase stage part type grade class number \
        age aged and from than about only was are were has had have";
    let word = before.split_whitespace().next_back().unwrap_or_default();
    COUNTERS.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// As in 10⁶ or km².
fn is_exponent(before: &str) -> bool {
    let word = before.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    (1..=2).contains(&word.len())
}

/// Whether digits after a mark are part of a number or a name, as in 3.1, 1,200 or v.2.
fn is_fraction(text: &str, digits: &Range<usize>) -> bool {
    let (before, after) = (&text[..digits.start], text[digits.end..].trim_start());
    let stem = before.strip_suffix(['.', ',', ':', ';']).unwrap_or(before);
    let figure = stem.len() - stem.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    if figure == 0 {
        return is_exponent(stem) && after.starts_with(char::is_lowercase);
    }
    let is_year = figure == 4 && after.starts_with(char::is_uppercase);
    !(before.ends_with('.') && (after.is_empty() || is_year || opens_sentence(after)))
}

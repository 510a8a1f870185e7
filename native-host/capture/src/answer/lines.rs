//! The paragraphs and headings of text that marks them only by its lines.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use waybill_shared::record::{BlockKind, ends_sentence};

use crate::obtain::document::draft::{Paragraph, Role};

/// Text with a longer line was not wrapped, so each of its lines is a paragraph.
const WRAPPED: usize = 130;
const LONGEST_HEADING: usize = 8;

pub(super) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a constant")
}

static BULLET: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*[•◦▪●‣·]\s*"));
static ENTRY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\s*(\[\^?\w{1,8}\]:?|\(?\d{1,3}[.)])\s+\S"));
static JOINED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\x20\[\d{1,3}\]\x20[^\[]{0,300}?https?://"));
static SOURCES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix)^[\W\d]*(key\s|list\sof\s)?(sources?(\s(used|cited|consulted|and\s.{1,20}))?|references?
        |works\scited|citations?|bibliograph(y|ie)|footnotes|endnotes|quellen(angaben|verzeichnis)?
        |referenzen|einzelnachweise|literatur(verzeichnis)?|références|sources\sdes\scitations
        |fuentes(\scitadas)?|referencias|obras\scitadas|bibliograf[ií]a|fonti|fontes|referências
        |bronnen|источники|参考文献|引用文献|出典|参考资料|引用的著作)\W*$",
    )
});

/// Whether these words head a list of sources.
pub(super) fn heads_sources(text: &str) -> bool {
    SOURCES.is_match(text.trim())
}

/// Whether a paragraph that cites nothing is a heading in all but its markup.
pub(super) fn is_heading(paragraph: &Paragraph) -> bool {
    let text = paragraph.text.trim();
    let strong = paragraph.spans.iter().filter(|(_, role)| *role == Role::Strong);
    let is_strong = strong.map(|(range, _)| range.len()).sum::<usize>() >= text.len();
    let is_short = text.split_whitespace().count() <= LONGEST_HEADING && text.len() < WRAPPED / 2;
    paragraph.kind == BlockKind::Paragraph
        && !ends_sentence(text)
        && (is_strong || (is_short && !text.ends_with([':', '：'])))
}

/// A paragraph as those that its lines make.
pub(super) fn parted(paragraph: Paragraph) -> Vec<Paragraph> {
    if !matches!(paragraph.kind, BlockKind::Paragraph | BlockKind::Item) {
        return vec![paragraph];
    }
    // A converter joins the lines of a list of sources.
    let mut text = paragraph.text.clone();
    let first = JOINED.find(&text).map_or(0, |entry| entry.start());
    if heads_sources(&text[..first]) || ENTRY.is_match(&text[..first]) {
        for entry in JOINED.find_iter(&paragraph.text) {
            text.replace_range(entry.start()..=entry.start(), "\n");
        }
    }
    let is_wrapped = text.lines().all(|line| line.chars().count() <= WRAPPED);
    let (mut ranges, mut start, mut last) = (Vec::<Range<usize>>::new(), 0, "");
    for line in text.split_inclusive('\n') {
        // A wrapped sentence may go on with its marker.
        let is_entry = ENTRY.is_match(line) && (line.contains("://") || ENTRY.is_match(last));
        let begins = (!is_wrapped && (ends_sentence(last.trim()) || last.len() < WRAPPED / 2))
            || is_entry
            || BULLET.is_match(line)
            || heads_sources(line)
            || heads_sources(last);
        match ranges.last_mut() {
            Some(range) if !begins => range.end += line.len(),
            _ => ranges.push(start..start + line.len()),
        }
        (start, last) = (start + line.len(), line);
    }
    ranges.into_iter().map(|range| part(&paragraph, range)).collect()
}

fn part(whole: &Paragraph, range: Range<usize>) -> Paragraph {
    let bullet = BULLET.find(&whole.text[range.clone()]).map(|bullet| bullet.len());
    let start = range.start + bullet.unwrap_or(0);
    let within = |(span, role): &(Range<usize>, Role)| {
        let (from, to) = (span.start.max(start), span.end.min(range.end));
        (from < to).then(|| (from - start..to - start, role.clone()))
    };
    let is_first = range.start == 0;
    Paragraph {
        kind: if bullet.is_some() { BlockKind::Item } else { whole.kind },
        text: whole.text[start..range.end].replace('\n', " "),
        spans: whole.spans.iter().filter_map(within).collect(),
        labels: if is_first { whole.labels.clone() } else { Vec::new() },
        number: whole.number.filter(|_| is_first),
    }
}

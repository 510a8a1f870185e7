//! Cuts rows into lines where white space parts cells or columns.

use std::collections::BTreeMap;
use std::ops::Range;

use super::figures::Figures;
use super::glyph::{Glyph, Sight, between, extent};
use super::rows::{Row, SPACE};
use super::words::{Piece, plain, spell};

/// In ems: the narrowest column of running text.
pub const COLUMN: f64 = 11.0;
pub const HYPHENS: [char; 3] = ['-', '\u{2010}', '\u{2011}'];

/// A line of a paragraph or a cell. On a page read from the right, `x` grows to the left.
pub struct Line {
    pub pieces: Vec<Piece>,
    /// Without marks and stand-ins, to judge it by.
    pub text: String,
    pub start: f64,
    pub end: f64,
    pub baseline: f64,
    pub size: f64,
    /// If it has only one.
    pub font: Option<u128>,
    /// The width of its first word.
    pub first_word: f64,
    /// The first and the last of its glyphs in the order of drawing.
    pub drawn: (usize, usize),
    /// For a cell, where its whole row starts and ends.
    pub row: Option<(f64, f64)>,
    pub has_hidden: bool,
    /// All its glyphs are of one width, as in a listing.
    pub is_typed: bool,
}

impl Line {
    pub fn width(&self) -> f64 {
        self.end - self.start
    }

    pub fn is_wide(&self) -> bool {
        self.width() >= COLUMN * self.size
    }

    /// Whether it ends as a sentence or an introduction does.
    pub fn is_closed(&self) -> bool {
        let text = self.text.trim_end_matches(['"', '\'', '”', '’', '»', ')', ']', '」', ' ']);
        text.ends_with(['.', '!', '?', ':', '。', '！', '？', '؟', '।'])
    }

    /// Whether it ends in the middle of a word.
    pub fn is_broken(&self) -> bool {
        self.text.strip_suffix(HYPHENS).is_some_and(|stem| stem.ends_with(char::is_alphabetic))
    }

    /// Its first word.
    pub fn opener(&self) -> &str {
        self.text.split(' ').next().unwrap_or_default()
    }

    /// Whether each has only one font, and they differ.
    pub fn differs_in_font(&self, other: &Self) -> bool {
        self.font.zip(other.font).is_some_and(|(own, other)| own != other)
    }

    pub fn starts_small(&self) -> bool {
        self.text.trim_start_matches(['(', '“', '‘', '"']).starts_with(char::is_lowercase)
    }
}

/// `rows` come from the top down, and so do the lines.
pub fn lines(rows: &[Row], figures: &Figures, is_from_right: bool) -> Vec<Line> {
    let cuts: Vec<_> = rows.iter().map(|row| cut(row, rows, figures)).collect();
    let gutters = gutters(&cuts);
    let mut lines = Vec::new();
    for (row, cells) in rows.iter().zip(&cuts) {
        let is_table =
            cells[1..].iter().any(|cell| !gutters.iter().any(|&gutter| is_at(gutter, cell)));
        let span = is_table.then(|| reading(row.left..row.right, is_from_right));
        lines.extend(cells.iter().map(|cell| line(Row::new(cell.to_vec()), span, is_from_right)));
    }
    lines.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    for at in 0..lines.len() {
        if is_stacked(&lines[at], &lines) {
            lines[at].pieces.iter_mut().for_each(|piece| piece.is_doubtful = true);
        }
    }
    lines
}

/// Whether it is a scrap of a formula, with another half a line over or under it.
fn is_stacked(line: &Line, lines: &[Line]) -> bool {
    let reach = line.baseline - 1.3 * line.size..line.baseline + 1.3 * line.size;
    let words = line
        .text
        .split(' ')
        .filter(|word| word.chars().filter(char::is_ascii_lowercase).count() > 3);
    let is_crowding = |other: &Line| {
        let size = line.size.max(other.size);
        (0.2..0.85).contains(&((other.baseline - line.baseline).abs() / size))
            && (other.start - line.end).max(line.start - other.end) < SPACE * size
            && line.size.min(other.size) > 0.4 * size
    };
    lines[between(lines, |line| line.baseline, reach)].iter().any(is_crowding) && words.count() < 3
}

/// A bullet, or the number of an item or a section.
pub fn is_marker(word: &str) -> bool {
    let label = word.trim_start_matches(['(', '[']).strip_suffix(['.', ')', ']']);
    let is_count = |label: &str| {
        label.parse().is_ok_and(char::is_alphabetic)
            || label.split('.').all(|part| part.len() < 4 && part.parse::<u16>().is_ok())
            || label.chars().all(|c| "ivx".contains(c))
    };
    is_bullet(word) || label.is_some_and(|label| (1..8).contains(&label.len()) && is_count(label))
}

pub fn is_bullet(word: &str) -> bool {
    matches!(word, "•" | "◦" | "▪" | "■" | "●" | "○" | "‣" | "▸" | "►")
}

/// Where the rows of a page that is drawn straight across its columns are cut. Unlike the cells of
/// a table, their parts are mostly wide, and often start in the middle of a sentence.
fn gutters(rows: &[Vec<&[Glyph]>]) -> Vec<i64> {
    let is_wide = |cell: &&[Glyph]| extent(*cell).end - cell[0].left >= COLUMN * cell[0].size;
    let mut counts: BTreeMap<i64, [usize; 3]> = BTreeMap::new();
    for pair in rows.iter().flat_map(|cells| cells.windows(2)) {
        let [all, wide, running] = counts.entry(pair[1][0].left.round() as i64).or_default();
        *all += 1;
        *wide += usize::from(pair.iter().all(is_wide));
        *running += usize::from(pair[1][0].is(|c| c.is_alphabetic() && !c.is_uppercase()));
    }
    counts.retain(|_, &mut [all, wide, running]| wide > 1 && 2 * wide > all && 3 * running > all);
    counts.into_keys().collect()
}

/// The first line of a paragraph is indented from the gutter.
fn is_at(gutter: i64, cell: &[Glyph]) -> bool {
    (-1.0..3.0 * cell[0].size).contains(&(cell[0].left - gutter as f64))
}

fn cut<'a>(row: &'a Row, rows: &[Row], figures: &Figures) -> Vec<&'a [Glyph]> {
    let reach = row.baseline - 1.7 * row.size..row.baseline + 1.7 * row.size;
    let near = &rows[between(rows, |row| row.baseline, reach)];
    let (mut cells, mut start, mut edge) = (Vec::new(), 0, row.left);
    for (at, glyph) in row.glyphs.iter().enumerate() {
        let gap = edge..glyph.left;
        edge = edge.max(glyph.right);
        let is_walled = gap.end - gap.start > 0.2 * row.size && figures.is_walled(gap.clone(), row);
        if (is_walled || gap.end - gap.start > 0.9 * row.size.max(glyph.size)) && at > start {
            let before = &row.glyphs[start..at];
            let label: String = before.iter().take(10).map(Glyph::text).collect();
            let is_label = start == 0
                && (is_bullet(&label)
                    || (is_marker(&label) && gap.end - gap.start < 3.0 * row.size));
            if is_walled || (!is_label && parts(gap, row, near)) {
                cells.push(before);
                start = at;
            }
        }
    }
    cells.push(&row.glyphs[start..]);
    cells
}

/// A justified line can have wide spaces too, but the lines beside it do not have them there.
fn parts(gap: Range<f64>, row: &Row, near: &[Row]) -> bool {
    let ems = (gap.end - gap.start) / row.size;
    let others =
        || near.iter().filter(|other| (other.baseline - row.baseline).abs() > row.size / 2.0);
    let is_clear = |other: &Row| {
        let channel = gap.end - SPACE * row.size..gap.end - 0.1 * row.size;
        other.glyphs.iter().all(|glyph| glyph.right < channel.start || glyph.left > channel.end)
    };
    let is_aligned = |other: &Row| {
        let starts =
            other.glyphs.iter().any(|glyph| (glyph.left - gap.end).abs() < 0.05 * row.size);
        starts && is_clear(other)
    };
    let spaces = row.glyphs.windows(2).map(|pair| (pair[1].left - pair[0].right) / row.size);
    let has_narrow = spaces.into_iter().any(|space| (0.15..ems / 3.0).contains(&space));
    ems > 4.0
        || (ems > 1.5 && (others().all(is_clear) || (has_narrow && ems > 2.0)))
        || others().any(is_aligned)
}

fn line(row: Row, span: Option<(f64, f64)>, is_from_right: bool) -> Line {
    let Row { baseline, size, .. } = row;
    let glyphs = &row.glyphs;
    let (start, end) = reading(row.left..row.right, is_from_right);
    let mut words = glyphs.chunk_by(|a, b| b.left - a.right < 0.15 * size);
    let first = if is_from_right { words.next_back() } else { words.next() };
    let first_word = first.map(extent).map_or(0.0, |word| word.end - word.start);
    let font = Some(glyphs[0].font).filter(|&font| glyphs.iter().all(|glyph| glyph.font == font));
    let drawn = glyphs.iter().fold((usize::MAX, 0), |(first, last), glyph| {
        (first.min(glyph.order), last.max(glyph.order))
    });
    let has_hidden = glyphs.iter().any(|glyph| glyph.sight == Sight::Hidden);
    let is_typed = glyphs.iter().all(|glyph| (glyph.width() - glyphs[0].width()).abs() < 0.01);
    let pieces = spell(row, is_from_right);
    let text = plain(pieces.iter().filter(|piece| !piece.is_note));
    Line {
        pieces,
        text,
        start,
        end,
        baseline,
        size,
        font,
        first_word,
        drawn,
        row: span,
        has_hidden,
        is_typed,
    }
}

fn reading(span: Range<f64>, is_from_right: bool) -> (f64, f64) {
    if is_from_right { (-span.end, -span.start) } else { (span.start, span.end) }
}

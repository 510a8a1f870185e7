//! Spells a row out: its spaces, and what is raised or lowered in it.

use super::glyph::{Face, Glyph, Sight, median};
use super::rows::Row;
use super::{accents, direction};

const LEVEL: &str = "0123456789+-−–=()";
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾";
const LOWERED: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎";
const NOTE_SIGNS: &str = "*∗⋆†‡§¶";

/// A stretch of a line that is all shown in one way.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Piece {
    pub face: Face,
    pub is_doubtful: bool,
    pub is_struck: bool,
    pub is_note: bool,
    /// Has `^` or `_` for what is raised or lowered.
    pub is_formula: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shift {
    Level,
    Lowered,
    Raised,
}

pub fn spell(row: Row, is_page_from_right: bool) -> Vec<Piece> {
    let glyphs = accents::compose(row.glyphs);
    let mut line = direction::reorder(spaced(glyphs), is_page_from_right);
    let shifts = shifts(&mut line, row.baseline, row.size);
    let line: Vec<_> = line.iter().zip(shifts).collect();
    let mut pieces = Vec::new();
    for group in line.chunk_by(|a, b| a.1 != Shift::Level && b.1 != Shift::Level) {
        match group[0] {
            (None, _) => push(&mut pieces, Piece { face: text(" "), ..Piece::default() }),
            (Some(glyph), Shift::Level) => push(&mut pieces, piece(glyph.face.clone(), &[glyph])),
            _ => {
                for shift in [Shift::Lowered, Shift::Raised] {
                    let script = group.iter().filter(|(_, its)| *its == shift);
                    let script: Vec<_> = script.filter_map(|(glyph, _)| glyph.as_ref()).collect();
                    write_script(&mut pieces, &script, shift);
                }
            }
        }
    }
    pieces
}

/// The text of pieces, with U+FFFC for a stand-in.
pub fn plain<'a>(pieces: impl IntoIterator<Item = &'a Piece>) -> String {
    let texts = pieces.into_iter().map(|piece| label(&piece.face));
    texts.collect::<String>().trim().to_owned()
}

fn label(face: &Face) -> &str {
    match face {
        Face::Text(text) | Face::Formula(text) => text,
        _ => "\u{fffc}",
    }
}

/// Puts None between words. A drawn space counts only if it leaves room, as some are kerns.
fn spaced(glyphs: Vec<Glyph>) -> Vec<Option<Glyph>> {
    let letters = glyphs.windows(2).filter(|pair| pair.iter().all(|it| it.is(char::is_alphabetic)));
    let gaps: Vec<_> = letters.map(|pair| (pair[1].left - pair[0].right) / pair[0].size).collect();
    let tracking = median(gaps.iter().copied()).filter(|&gap| gaps.len() > 4 && gap < 0.22);
    let (mut line, mut edge, mut size) = (Vec::new(), f64::NEG_INFINITY, 0.0);
    for glyph in glyphs {
        let gap = (glyph.left - edge) / glyph.size.max(size) - tracking.unwrap_or(0.0);
        if !line.is_empty() && gap > if glyph.follows_space { 0.09 } else { 0.135 } {
            line.push(None);
        }
        (edge, size) = (edge.max(glyph.right), glyph.size);
        line.push(Some(glyph));
    }
    line
}

/// A letter that is off the line, and yet no index or exponent, becomes doubtful.
fn shifts(line: &mut [Option<Glyph>], mut baseline: f64, size: f64) -> Vec<Shift> {
    let mut shifts = vec![Shift::Level; line.len()];
    let mut last: Option<&Glyph> = None;
    for (glyph, shift) in line.iter_mut().zip(&mut shifts) {
        let Some(glyph) = glyph else { continue };
        let (rise, is_small) = ((baseline - glyph.baseline) / size, glyph.size < 0.9 * size);
        // The A and the E of the LaTeX logo.
        let is_tucked = last.is_some_and(|last| {
            matches!((last.text(), glyph.text()), ("L", "A" | "a") | ("T", "E"))
                && last.overlap(glyph) > 0.15
        });
        match rise {
            _ if is_tucked || matches!(glyph.face, Face::Formula(_) | Face::Picture) => {}
            0.18.. if is_small => *shift = Shift::Raised,
            ..-0.08 if is_small => *shift = Shift::Lowered,
            0.25.. if glyph.is(char::is_numeric) => *shift = Shift::Raised,
            ..-0.18 if glyph.is(char::is_numeric) => *shift = Shift::Lowered,
            // The line of a scan can slope.
            -0.08..0.08 => baseline = glyph.baseline,
            -0.27..0.27 => {}
            _ if glyph.is(char::is_alphanumeric) => glyph.doubt(),
            _ => {}
        }
        last = Some(glyph);
    }
    shifts
}

fn write_script(pieces: &mut Vec<Piece>, glyphs: &[&Glyph], shift: Shift) {
    if glyphs.is_empty() {
        return;
    }
    let script: String = glyphs.iter().map(|glyph| label(&glyph.face)).collect();
    let before = plain(pieces.last().filter(|piece| !piece.is_note));
    let is_raised = shift == Shift::Raised;
    let is_note = is_raised && is_note(&script, &before, pieces.is_empty());
    let small = |c: char| match LEVEL.chars().position(|level| level == c) {
        Some(at) => if is_raised { RAISED } else { LOWERED }.chars().nth(at),
        None => (is_note || "′″'*∗®™°∘◦".contains(c)).then_some(c),
    };
    let is_ordinal =
        before.ends_with(char::is_numeric) && ["st", "nd", "rd", "th"].contains(&&*script);
    let (face, is_formula) = match script.chars().map(small).collect::<Option<String>>() {
        _ if script.contains('\u{fffc}') => (Face::Symbol, false),
        _ if is_raised && (is_ordinal || script == "TM") => (Face::Text(script), false),
        Some(small) => (Face::Text(small.replace(['∘', '◦'], "°")), false),
        None => {
            let sign = if is_raised { '^' } else { '_' };
            let (open, close) = if script.chars().count() > 1 { ("(", ")") } else { ("", "") };
            (Face::Text(format!("{sign}{open}{script}{close}")), true)
        }
    };
    push(pieces, Piece { is_note, is_formula, ..piece(face, glyphs) });
}

/// A quote may leave a note's mark out, so what could be a power is never taken for one.
fn is_note(script: &str, before: &str, starts_line: bool) -> bool {
    let is_count = script.starts_with(|c: char| c.is_ascii_digit())
        && script.chars().all(|c| c.is_ascii_digit() || ",–-)".contains(c));
    let is_letter = script.len() == 1 && script.starts_with(char::is_lowercase);
    let is_sign = script.chars().all(|c| NOTE_SIGNS.contains(c) || ",)".contains(c));
    let word =
        before.rsplit(|c: char| !c.is_alphabetic()).next().unwrap_or_default().to_lowercase();
    let is_unit = ["metre", "meter", "mile", "inch", "feet", "foot", "yard", "second", "sigma"]
        .iter()
        .any(|unit| word.contains(unit));
    let follows_word = word.chars().count() > 3 && !is_unit;
    let aside = before.strip_suffix(')').and_then(|before| before.rsplit([' ', '(']).next());
    let follows_aside =
        aside.is_some_and(|word| word.len() > 3 && word.chars().all(char::is_alphabetic));
    let follows_stop = before.ends_with(['.', ',', ';', ':', '!', '?', '”', '’', '"', '»', '。']);
    (starts_line || follows_stop) && (is_count || is_sign || is_letter)
        || (follows_word || follows_aside) && (is_count || is_sign)
}

fn piece(face: Face, glyphs: &[&Glyph]) -> Piece {
    let is_doubtful = glyphs.iter().any(|glyph| glyph.sight == Sight::Doubtful);
    let is_struck = glyphs.iter().any(|glyph| glyph.is_struck);
    Piece { face, is_doubtful, is_struck, ..Piece::default() }
}

fn text(text: &str) -> Face {
    Face::Text(text.to_owned())
}

/// Adds to the last piece what is shown as that is. Stand-ins in a row become one.
fn push(pieces: &mut Vec<Piece>, next: Piece) {
    let way = |piece: &Piece| (piece.is_doubtful, piece.is_struck, piece.is_note, piece.is_formula);
    if let Some(last) = pieces.last_mut() {
        let is_alike = way(last) == way(&next);
        match (&mut last.face, &next.face) {
            (Face::Text(text), Face::Text(more)) if is_alike || more == " " => {
                return text.push_str(more);
            }
            (Face::Symbol, Face::Symbol) | (Face::Picture, Face::Picture) => return,
            _ => {}
        }
    }
    pieces.push(next);
}

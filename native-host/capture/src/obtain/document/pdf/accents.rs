//! Makes one sign of glyphs that are printed on each other.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::glyph::{Face, Glyph};

const SPACING: &str = "`´¨¯¸ˆ^ˇ˘˙˚˛˜~˝ˉ";
const COMBINING: &str = "\u{300}\u{301}\u{308}\u{304}\u{327}\u{302}\u{302}\u{30c}\u{306}\u{307}\
    \u{30a}\u{328}\u{303}\u{303}\u{30b}\u{304}";
const NEGATION: &str = "\u{338}";

/// `glyphs` come from the left.
pub fn compose(mut glyphs: Vec<Glyph>) -> Vec<Glyph> {
    // Bold type is sometimes the same glyph twice, a little apart.
    glyphs.dedup_by(|later, earlier| {
        later.face == earlier.face
            && later.left - earlier.left < (0.1 * later.size).min(0.5 * later.width())
            && (later.baseline - earlier.baseline).abs() < 0.1 * later.size
    });
    // TeX's copyright sign is a c in a ring that bears the name of the whole.
    glyphs.dedup_by(|c, ring| ring.text() == "©" && c.text() == "c" && c.overlap(ring) > 0.8);
    let mut is_used = vec![false; glyphs.len()];
    for at in 0..glyphs.len() {
        let Some(accent) = combining(&glyphs[at]).map(str::to_owned) else { continue };
        let Some(base) = bearer(&glyphs, at, accent == NEGATION) else { continue };
        let (sight, follows_space) = (glyphs[at].sight, glyphs[at].follows_space && at < base);
        let base = &mut glyphs[base];
        if let Face::Text(text) = &mut base.face {
            *text = text
                .replace('ı', "i")
                .replace('ȷ', "j")
                .chars()
                .chain(accent.chars())
                .nfc()
                .collect();
        }
        (base.sight, is_used[at]) = (base.sight.max(sight), true);
        base.follows_space |= follows_space;
    }
    let unused = glyphs.into_iter().zip(is_used).filter(|(_, is_used)| !is_used);
    let mut glyphs: Vec<_> = unused.map(|(glyph, _)| glyph).collect();
    for at in 1..glyphs.len() {
        if let [one, other] = &mut glyphs[at - 1..=at]
            && one.overlap(other) > 0.8
            && one.width().min(other.width()) > 0.2 * one.size
            && (one.baseline - other.baseline).abs() < 0.1 * one.size
        {
            one.doubt();
            other.doubt();
        }
    }
    glyphs
}

/// The glyph that the accent at this index belongs to.
fn bearer(glyphs: &[Glyph], at: usize, is_negation: bool) -> Option<usize> {
    let accent = &glyphs[at];
    let outside =
        |&base: &usize| (glyphs[base].left - accent.middle).max(accent.middle - glyphs[base].right);
    let near = (at.saturating_sub(4)..glyphs.len().min(at + 5)).filter(|&base| {
        combining(&glyphs[base]).is_none()
            && !(is_negation && glyphs[base].is(char::is_alphanumeric))
    });
    let base = near.min_by(|a, b| outside(a).total_cmp(&outside(b)))?;
    // A sign that can also stand alone must be well over its letter.
    let reach =
        if accent.is(is_combining_mark) { 0.2 * accent.size } else { -0.1 * glyphs[base].width() };
    (outside(&base) < reach).then_some(base)
}

fn combining(glyph: &Glyph) -> Option<&str> {
    match glyph.text() {
        "/" => Some(NEGATION),
        marks if glyph.is(is_combining_mark) => Some(marks),
        text => {
            let sign: char = text.parse().ok()?;
            let at = SPACING.chars().position(|spacing| spacing == sign)?;
            COMBINING.split_inclusive(|_| true).nth(at)
        }
    }
}

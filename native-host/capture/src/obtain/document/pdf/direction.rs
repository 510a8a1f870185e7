//! Puts right-to-left text, which a PDF holds as it looks, in the order in which it is read.

use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};

use super::glyph::{Face, Glyph};

const BRACKETS: [(&str, &str); 4] = [("(", ")"), ("[", "]"), ("{", "}"), ("«", "»")];

/// Whether most of the letters are of a script that runs from the right.
pub fn runs_from_right<'a>(glyphs: impl IntoIterator<Item = &'a Glyph>) -> bool {
    let letters = glyphs.into_iter().flat_map(|glyph| glyph.text().chars());
    let vote = |c: char| if is_from_right(c) { 1 } else { -i64::from(c.is_alphabetic()) };
    letters.map(vote).sum::<i64>() > 0
}

/// Reorders a line, in which None is a space. The bidirectional algorithm undoes its own work.
pub fn reorder(line: Vec<Option<Glyph>>, is_page_from_right: bool) -> Vec<Option<Glyph>> {
    if !line.iter().flatten().any(|glyph| glyph.text().contains(is_from_right)) {
        return line;
    }
    // Arabic letters would change the class of digits after them, which here are those before them.
    let class = |glyph: &Option<Glyph>| match glyph.as_ref().map(Glyph::text) {
        Some(text) if text.contains(is_from_right) => 'א',
        Some(text) => text.chars().next().unwrap_or('\u{fffc}'),
        None => ' ',
    };
    let classes: String = line.iter().map(class).collect();
    let is_rtl = is_page_from_right || runs_from_right(line.iter().flatten());
    let info =
        ParagraphBidiInfo::new(&classes, Some(if is_rtl { Level::rtl() } else { Level::ltr() }));
    let levels = info.reordered_levels_per_char(0..classes.len());
    let order = ParagraphBidiInfo::reorder_visual(&levels);
    let mut read: Vec<_> = order.iter().map(|&at| line[at].clone()).collect();
    for at in (0..read.len()).filter(|&at| levels[order[at]].is_rtl()) {
        face_bracket(&mut read, at);
    }
    read
}

/// Programs differ on whether a mirrored bracket is named by its shape or its sense, so the word
/// that it touches decides.
fn face_bracket(line: &mut [Option<Glyph>], at: usize) {
    let is_word =
        |at: usize| matches!(line.get(at), Some(Some(it)) if it.is(char::is_alphanumeric));
    let opens = is_word(at + 1) && !at.checked_sub(1).is_some_and(is_word);
    let closes = !is_word(at + 1) && at > 0 && line[at - 1].is_some();
    let Some(glyph) = &mut line[at] else { return };
    let pair = BRACKETS.iter().find(|(open, close)| [*open, *close].contains(&glyph.text()));
    if let Some(&(open, close)) = pair {
        let is_open = opens || (!closes && glyph.text() == close);
        glyph.face = Face::Text(if is_open { open } else { close }.to_owned());
    }
}

fn is_from_right(c: char) -> bool {
    !c.is_ascii() && matches!(bidi_class(c), BidiClass::R | BidiClass::AL)
}

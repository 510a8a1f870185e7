//! Text and queries in the form that the index takes. FTS5 then folds case, accents and English endings.

use unicode_normalization::UnicodeNormalization;

pub const QUOTES: [char; 7] = ['"', '“', '”', '„', '«', '»', '＂'];

/// `text` on one line, in compatibility form, with each character of an unspaced script set apart.
///
/// Such a word is then a phrase of its characters, whatever its length, and needs no dictionary.
pub fn indexed(text: &str) -> String {
    if text.is_ascii() && !text.contains('\n') && !text.contains('\0') {
        return text.to_owned();
    }
    let mut terms = String::with_capacity(text.len());
    for c in text.nfkc() {
        match c {
            // Soft hyphens, joiners and variation selectors stand inside words.
            '\u{ad}'
            | '\u{200c}'..='\u{200f}'
            | '\u{2060}'
            | '\u{fe00}'..='\u{fe0f}'
            | '\u{feff}' => {}
            _ if c.is_control() => terms.push(' '),
            _ if is_unspaced(c) => terms.extend([' ', c, ' ']),
            _ => terms.push(c),
        }
    }
    terms
}

/// An FTS5 expression for all of the words and "quoted phrases". None of its syntax gets through.
pub fn expression(query: &str) -> Option<String> {
    let parts = query.split(QUOTES).zip([false, true].into_iter().cycle());
    let phrases = parts.flat_map(|(part, is_quoted)| {
        part.split(move |c: char| !is_quoted && (c.is_whitespace() || "，、。".contains(c)))
    });
    let strings: Vec<_> = phrases
        .map(|phrase| indexed(&phrase.replace(char::is_control, " ")).replace('"', " "))
        .filter(|phrase| phrase.contains(char::is_alphanumeric))
        .map(|phrase| format!("\"{phrase}\""))
        .collect();
    (!strings.is_empty()).then(|| strings.join(" "))
}

/// Thai, Lao, Tibetan, Burmese, Khmer, Chinese and Japanese; and Korean, which joins on its particles.
pub fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{2e80}'..='\u{9fff}'
        | '\u{ac00}'..='\u{d7a3}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

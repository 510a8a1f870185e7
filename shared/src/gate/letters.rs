//! Which characters are the same letter in different type.

use unicode_normalization::char::{decompose_canonical, decompose_compatible, is_combining_mark};

/// Characters that only shape others: soft hyphens, joiners, direction marks, variation selectors,
/// and the stroke that stretches an Arabic word.
pub(super) fn is_invisible(c: char) -> bool {
    matches!(c,
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{640}' | '\u{180e}' | '\u{200b}'..='\u{200f}'
        | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
        | '\u{e0000}'..='\u{e01ef}')
}

/// Scripts written without spaces, in which a quote may start at any character.
pub(super) fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{e00}'..='\u{fff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}'
        | '\u{2e80}'..='\u{312f}' | '\u{31f0}'..='\u{9fff}' | '\u{f900}'..='\u{faff}'
        | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

/// A character of a word or number, in a script that puts spaces between them.
pub fn is_word(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphanumeric();
    }
    (c.is_alphanumeric() || is_combining_mark(c)) && !is_unspaced(c)
}

pub(super) fn is_currency(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '\u{20a0}'..='\u{20c0}')
}

/// `c`, or the ASCII digit for one of Arabic, Persian, Devanagari, Bengali or Thai.
pub(super) fn ascii_digit(c: char) -> char {
    let digit = |zero: char| char::from_digit(u32::from(c).checked_sub(zero.into())?, 10);
    ['٠', '۰', '०', '০', '๐'].into_iter().find_map(digit).unwrap_or(c)
}

/// `^` for a raised digit or sign, `_` for a lowered one.
pub(super) fn shift_sign(c: char) -> Option<char> {
    match c {
        '²' | '³' | '¹' | '⁰' | '⁴'..='⁻' => Some('^'),
        '₀'..='₋' => Some('_'),
        _ => None,
    }
}

/// Emits `c` as a plain keyboard would type it.
///
/// This is narrower than NFKC, which also equates things that mean otherwise, like ① and 1.
pub(super) fn plain(c: char, emit: &mut impl FnMut(char)) {
    match c {
        _ if c.is_whitespace() => emit(' '),
        _ if c.is_ascii() => emit(c),
        _ if is_invisible(c) => {}
        '‘' | '’' | '‚' | '‛' | '‹' | '›' | '′' | '´' | 'ʼ' | 'ʻ' | '׳' | '『' | '』' => {
            emit('\'')
        }
        '“' | '”' | '„' | '‟' | '«' | '»' | '″' | '״' | '「' | '」' | '〝' | '〞' => {
            emit('"')
        }
        '\u{2010}'..='\u{2015}' | '−' | '⁻' | '₋' | '﹘' | '﹣' | '⸺' | '־' => emit('-'),
        '。' | '٫' => emit('.'),
        '、' | '،' | '٬' => emit(','),
        '؛' => emit(';'),
        '؟' => emit('?'),
        '٪' => emit('%'),
        '〜' => emit('~'),
        '⁄' => emit('/'),
        '⋯' => "...".chars().for_each(emit),
        // The space keeps 1½ from reading as 11/2.
        '¼'..='¾' | '⅐'..='⅞' => {
            emit(' ');
            decompose_compatible(c, |part| emit(if part == '⁄' { '/' } else { part }));
        }
        '｡' | '､' | '｢' | '｣' => emit(if c == '｡' {
            '.'
        } else if c == '､' {
            ','
        } else {
            '"'
        }),
        // Ligatures, presentation forms, full and half widths, and signs that are really letters.
        'ĳ'
        | 'Ĳ'
        | 'µ'
        | '…'
        | '‥'
        | '℃'
        | '℉'
        | '\u{fb00}'..='\u{fdff}'
        | '\u{fe50}'..='\u{ffee}' => {
            decompose_compatible(c, emit);
        }
        // The italic of a formula's letters. Other mathematical alphabets mean other things.
        '𝐴'..='𝑧' | 'ℎ' | '𝛢'..='𝜛' => decompose_compatible(c, emit),
        _ if shift_sign(c).is_some() => decompose_compatible(c, emit),
        _ => decompose_canonical(c, emit),
    }
}

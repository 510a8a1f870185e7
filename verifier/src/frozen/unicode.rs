//! Characters as Unicode 17.0 has them.

use std::sync::LazyLock;

/// The head of `unicode.txt` explains the fields.
struct Row {
    first: u32,
    kind: &'static str,
    case: &'static str,
    to_lower: i32,
}

static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let row = |line: &'static str| {
        let [first, kind, case, to_lower] = line.split(' ').collect::<Vec<_>>().try_into().ok()?;
        let first = u32::from_str_radix(first, 16).ok()?;
        Some(Row { first, kind, case, to_lower: to_lower.parse().ok()? })
    };
    include_str!("../../data/unicode.txt").lines().filter_map(row).collect()
});

fn row(c: char) -> &'static Row {
    &ROWS[ROWS.partition_point(|row| row.first <= c.into()) - 1]
}

pub fn is_alphanumeric(c: char) -> bool {
    c.is_ascii_alphanumeric() || !c.is_ascii() && row(c).kind != "-"
}

pub fn is_numeric(c: char) -> bool {
    c.is_ascii_digit() || !c.is_ascii() && row(c).kind == "n"
}

pub fn is_space(c: char) -> bool {
    matches!(c, '\t'..='\r' | ' ' | '\u{2000}'..='\u{200a}')
        || !c.is_ascii()
            && "\u{85}\u{a0}\u{1680}\u{2028}\u{2029}\u{202f}\u{205f}\u{3000}".contains(c)
}

/// Not a control character but for tab and newline, nor a direction override or a tag.
pub fn is_printable(c: &char) -> bool {
    !matches!(c, '\0'..='\x08' | '\x0b'..='\x1f' | '\x7f'..='\u{9f}' | '\u{202a}'..='\u{202e}')
        && !matches!(c, '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}')
}

/// Text from a page as part of one line.
pub fn one_line(text: &str) -> String {
    let words: Vec<_> = text.split(is_space).filter(|word| !word.is_empty()).collect();
    words.join(" ").chars().filter(is_printable).collect()
}

pub fn lowercase(text: &str) -> String {
    fn meets_cased(chars: impl Iterator<Item = char>) -> bool {
        chars.map(|c| row(c).case).find(|case| *case != "i") == Some("c")
    }
    let lower = |(at, c): (usize, char)| match c {
        _ if c.is_ascii() => c.to_ascii_lowercase(),
        'Σ' if meets_cased(text[..at].chars().rev()) && !meets_cased(text[at + 2..].chars()) => {
            'ς'
        }
        _ => char::from_u32(u32::from(c).wrapping_add_signed(row(c).to_lower)).unwrap_or(c),
    };
    // Only İ becomes two characters.
    let dot = |c| (c == 'İ').then_some('\u{307}');
    text.char_indices().flat_map(|(at, c)| [Some(lower((at, c))), dot(c)]).flatten().collect()
}

#[cfg(test)]
mod tests {
    use waybill_shared::digest::Sha256;

    use super::*;

    /// The digest is of the answers that Waybill 0.1.0 had from Rust 1.96.
    #[test]
    fn every_character_is_what_it_was() {
        let mut answers = Vec::new();
        for c in '\0'..=char::MAX {
            let facts = [is_alphanumeric(c), is_numeric(c), is_space(c), is_printable(&c)];
            answers.extend(facts.map(u8::from));
            // The planes between have no character with a case, and would take seconds.
            if !('\u{20000}'..'\u{e0000}').contains(&c) && c < '\u{e1000}' {
                answers.extend(lowercase(&format!("{c}Σ AΣ{c}a")).bytes());
            }
        }
        assert_eq!(
            Sha256::of(answers).to_string(),
            "e7a1080525af1b7dad88f2a2be480cb03cbfd7ca152b366cb5deb3d3e02dde0f"
        );
    }
}

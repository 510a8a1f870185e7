//! Changes to bytes and to text.

use super::Dice;

/// What parsers split on, and characters whose case, width or folding is a surprise.
#[rustfmt::skip]
const TOKENS: &[&str] = &[
    " ", "\t", "\n", "\n\n", "\r\n", "\0", "\x1b[2J", "\"", "'", "\\", "/", "../", ".", "...", "…",
    ",", ":", "~", "=", "#", "*", "!", "%", "`", "|", "(", ")", "[", "]", "{", "}", "<", ">", "-->",
    "&", "&amp;", "&#x1F600;", "&#0;", "<table>", "<td colspan=99999>", "<pre>", "<blockquote>",
    "<ol start=9223372036854775807><li>", "<ul><li>", "<a href=x>", "</p>", "<h1>", "<svg>",
    "<script>", "</style>", "0", "-1", "1e39", "NaN", "4294967296", "18446744073709551615", "1,000.5",
    "4242 4242 4242 4242", "not ", "é", "e\u{301}", "ß", "İ", "ﬁ", "ǆ", "ﷺ", "½", "²", "٣", "水", "ｶﾞ",
    "각", "👩‍👧", "\u{a0}", "\u{ad}", "\u{85}", "\u{200b}", "\u{2028}", "\u{202e}", "\u{2063}",
    "\u{feff}", "\u{e0041}",
];

pub fn mutate_bytes(dice: &Dice, bytes: &mut Vec<u8>) {
    let span = dice.span(bytes.len());
    let at = span.start;
    let (place, new): (_, Vec<u8>) = match dice.below(12) {
        0 => (at..bytes.len(), Vec::new()),
        1 => (span, Vec::new()),
        2 => (span, bytes[dice.span(bytes.len())].to_vec()),
        3 => (at..at, bytes[span].repeat(dice.few(40))),
        4 => (at..at, dice.pick(TOKENS).repeat(dice.few(200)).into()),
        5 | 6 => (at..at, dice.pick(TOKENS).as_bytes().into()),
        7 => (span, dice.pick(TOKENS).as_bytes().into()),
        8 | 9 => {
            let width = *dice.pick(&[1, 2, 4, 8]);
            let edge = dice.pick(&[0, 1, 0x80, i32::MAX as u64, u64::MAX - 1, u64::MAX]);
            (at..bytes.len().min(at + width), edge.to_le_bytes()[..width].to_vec())
        }
        _ => {
            let flipped = bytes.get(at).unwrap_or(&0) ^ (1 << dice.below(8));
            (at..bytes.len().min(at + 1), vec![flipped])
        }
    };
    bytes.splice(place, new);
}

pub fn mutated(dice: &Dice, text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    (0..dice.few(4)).for_each(|_| mutate_bytes(dice, &mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}

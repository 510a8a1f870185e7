//! How a font changes what its characters show.

pub(super) const WHITE: u32 = 0xff_ffff;
/// In points. Smaller text is a speck.
pub(super) const LEAST_SIZE: f64 = 2.5;
/// What a character of a symbol font is written as. The writer makes a stand-in of it.
const SYMBOL: char = '\u{f000}';

/// A raised or lowered number in Unicode's own digits, so that 10⁶ never reads as 106.
pub(super) fn shifted(text: &str, alignment: &str) -> Option<String> {
    let forms = match alignment {
        "superscript" => "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾",
        "subscript" => "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₍₎",
        _ => return None,
    };
    let form = |c: char| match c {
        _ if c.is_whitespace() || c == ',' => Some(c),
        _ => forms.chars().nth("0123456789+-−–()".chars().position(|plain| plain == c)?),
    };
    text.chars().map(form).collect()
}

/// The text as it shows. In Symbol an "m" is a "μ", and in Wingdings anything is a picture.
pub(super) fn shown(text: &str, font: &str, alignment: &str) -> String {
    let font = font.to_ascii_lowercase();
    let is_pictures =
        ["wingdings", "webdings", "marlett", "zapf dingbats", "zapfdingbats", "mt extra"]
            .iter()
            .any(|name| font.starts_with(name));
    let drawn = |c: char| match c {
        _ if c.is_whitespace() || c > 'ÿ' => c,
        _ if font == "symbol" && (c.is_ascii_digit() || "!#%&()+,-./:;<=>?[]".contains(c)) => c,
        _ if font == "symbol" || is_pictures => SYMBOL,
        _ => c,
    };
    let text: String = text.chars().map(drawn).collect();
    shifted(&text, alignment).unwrap_or_else(|| match alignment {
        _ if text.trim_start().starts_with('[') => text,
        // Such as a power of 0.5 or of 2n, whose digits would run into those of its base.
        "superscript" if text.contains(|c: char| c.is_ascii_digit()) => format!("^({text})"),
        "subscript" if text.starts_with(|c: char| c.is_ascii_digit()) => format!("_({text})"),
        _ => text,
    })
}

/// From `RRGGBB` or `AARRGGBB`.
pub(super) fn colour(hex: &str) -> Option<u32> {
    u32::from_str_radix(hex, 16).ok().map(|colour| colour & WHITE)
}

pub(super) fn look_alike(one: u32, other: u32) -> bool {
    one.to_be_bytes()
        .into_iter()
        .zip(other.to_be_bytes())
        .all(|(one, other)| one.abs_diff(other) < 16)
}

//! Colours, as CSS and HTML's old attributes write them.

use cssparser::color::{parse_hash_color, parse_named_color};
use waybill_shared::page::Colour;

use super::value::{Part, by_commas, is_among};

pub const BLACK: Colour = Colour(0.0, 0.0, 0.0, 1.0);
const SYSTEM_INKS: &str = "canvastext buttontext fieldtext marktext linktext visitedtext activetext \
    graytext highlight accentcolor selecteditem buttonborder windowtext menutext captiontext \
    infotext inactivecaptiontext activeborder inactiveborder windowframe threedshadow \
    threeddarkshadow threedhighlight threedlightshadow -webkit-link";
const SYSTEM_PAPERS: &str = "canvas field buttonface mark highlighttext accentcolortext \
    selecteditemtext window menu background appworkspace activecaption inactivecaption \
    infobackground scrollbar threedface buttonhighlight buttonshadow";
const FUNCTIONS: &str = "rgb rgba hsl hsla hwb lab lch oklab oklch";

/// Whether a browser would take it for a colour, though it may not be one that can be worked out.
pub fn is_colour(part: &Part) -> bool {
    match part {
        Part::Call(name, _) => {
            is_among(name, FUNCTIONS) || is_among(name, "color color-mix light-dark contrast-color")
        }
        _ => colour(part, Some(BLACK)).is_some(),
    }
}

/// Whether it is another colour on a dark page.
pub fn follows_scheme(part: &Part) -> bool {
    part.is(SYSTEM_INKS)
        || part.is(SYSTEM_PAPERS)
        || matches!(part, Part::Call(name, _) if name == "light-dark")
}

/// None where it cannot be worked out.
pub fn colour(part: &Part, current: Option<Colour>) -> Option<Colour> {
    let of_bytes =
        |(r, g, b, alpha): (u8, u8, u8, f32)| Colour(r.into(), g.into(), b.into(), alpha);
    match part {
        _ if part.is("currentcolor") => current,
        _ if part.is("transparent") => Some(Colour::default()),
        Part::Word(name) => match parse_named_color(name) {
            Ok((r, g, b)) => Some(of_bytes((r, g, b, 1.0))),
            Err(()) if part.is(SYSTEM_INKS) => Some(BLACK),
            Err(()) => part.is(SYSTEM_PAPERS).then_some(Colour::WHITE),
        },
        Part::Hash(digits) => parse_hash_color(digits.as_bytes()).ok().map(of_bytes),
        Part::Call(name, inside) if name == "light-dark" => colour(inside.first()?, current),
        Part::Call(name, inside) if is_among(name, FUNCTIONS) && is_parted_alike(inside) => {
            let found = csscolorparser::parse(&part.to_string()).ok()?.clamp();
            Some(Colour(found.r * 255.0, found.g * 255.0, found.b * 255.0, found.a))
        }
        _ => None,
    }
}

/// The colour library forgives a mix of commas and spaces, and a browser does not.
fn is_parted_alike(arguments: &[Part]) -> bool {
    !arguments.contains(&Part::Sign(',')) || by_commas(arguments).all(|one| one.len() == 1)
}

/// An attribute such as `bgcolor`, where any text at all names some colour.
pub fn of_attribute(text: &str) -> Option<Part> {
    let text = text.trim_ascii();
    let after_hash = text.strip_prefix('#');
    if text.is_empty() || text.eq_ignore_ascii_case("transparent") {
        return None;
    } else if parse_named_color(text).is_ok() {
        return Some(Part::Word(text.to_owned()));
    } else if let Some(short) = after_hash.filter(|digits| digits.len() == 3)
        && parse_hash_color(short.as_bytes()).is_ok()
    {
        return Some(Part::Hash(short.to_owned()));
    }
    let digit = |c: char| if c.is_ascii_hexdigit() { c } else { '0' };
    let mut digits: Vec<_> = after_hash.unwrap_or(text).chars().take(128).map(digit).collect();
    let width = digits.len().div_ceil(3).max(1);
    digits.resize(3 * width, '0');
    let is_padding = |at: &usize| digits.chunks(width).all(|channel| channel[*at] == '0');
    let start = width.saturating_sub(8);
    let start = start + (start..width.saturating_sub(2)).take_while(is_padding).count();
    let byte = |channel: &[char]| format!("{:0>2.2}", String::from_iter(&channel[start..]));
    Some(Part::Hash(digits.chunks(width).map(byte).collect()))
}

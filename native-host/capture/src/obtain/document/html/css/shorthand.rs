//! From a declaration under any name to the properties that it sets.

use super::colour::is_colour;
use super::property::Property::{self, *};
use super::property::{FONT_SIZES, LINES};
use super::value::{Part, Value, by_commas, keyword};

/// The keywords that every property takes.
const WIDE: &str = "inherit initial unset revert revert-layer";

/// What a name sets, of the properties that are followed. Lines are taken to run left to right.
pub fn longhands(name: &str) -> &'static [Property] {
    match name {
        "all" => Property::ALL,
        "margin" => &[MarginTop, MarginRight, MarginBottom, MarginLeft],
        "margin-block" => &[MarginTop, MarginBottom],
        "margin-inline" => &[MarginLeft, MarginRight],
        "margin-block-start" | "-webkit-margin-before" => &[MarginTop],
        "margin-block-end" | "-webkit-margin-after" => &[MarginBottom],
        "margin-inline-start" | "-webkit-margin-start" => &[MarginLeft],
        "margin-inline-end" | "-webkit-margin-end" => &[MarginRight],
        "padding" => &[PaddingTop, PaddingRight, PaddingBottom, PaddingLeft],
        "padding-block" => &[PaddingTop, PaddingBottom],
        "padding-inline" => &[PaddingLeft, PaddingRight],
        "padding-block-start" => &[PaddingTop],
        "padding-block-end" => &[PaddingBottom],
        "padding-inline-start" => &[PaddingLeft],
        "padding-inline-end" => &[PaddingRight],
        "inset" => &[Top, Right, Bottom, Left],
        "inset-block" => &[Top, Bottom],
        "inset-inline" => &[Left, Right],
        "inset-block-start" => &[Top],
        "inset-block-end" => &[Bottom],
        "inset-inline-start" => &[Left],
        "inset-inline-end" => &[Right],
        "inline-size" => &[Width],
        "min-inline-size" => &[MinWidth],
        "max-inline-size" => &[MaxWidth],
        "block-size" => &[Height],
        "min-block-size" => &[MinHeight],
        "max-block-size" => &[MaxHeight],
        "overflow" => &[OverflowX, OverflowY],
        "overflow-inline" => &[OverflowX],
        "overflow-block" => &[OverflowY],
        "background" => &[BackgroundColor, BackgroundImage, BackgroundSize, BackgroundClip],
        "font" => &[FontSize, LineHeight, FontFamily],
        "white-space" => &[WhiteSpaceCollapse, TextWrapMode],
        "text-wrap" => &[TextWrapMode],
        "text-decoration" => &[TextDecorationLine],
        "list-style" => &[ListStyleType],
        "animation" => &[AnimationName],
        "flex" => &[FlexGrow, FlexShrink, FlexBasis],
        "grid" | "grid-template" | "grid-auto-rows" => &[GridTemplateRows],
        "container" => &[ContainerType],
        "mask" | "-webkit-mask-box-image" => &[MaskImage],
        "offset" => &[OffsetPath],
        "-webkit-text-stroke-width" => &[TextStroke],
        _ => match (Property::named(name), unprefixed(name)) {
            (Some(own), _) => std::slice::from_ref(&Property::ALL[own as usize]),
            (None, Some(plain)) => longhands(plain),
            (None, None) => &[],
        },
    }
}

/// A value for each of the name's longhands, or None if a browser would pass over the declaration.
pub fn expand(name: &str, parts: &[Part], is_quirky: bool) -> Option<Vec<Value>> {
    let properties = longhands(name);
    if let [Part::Word(word)] = parts
        && parts[0].is(WIDE)
    {
        return Some(vec![keyword(&word.to_ascii_lowercase()); properties.len()]);
    }
    let pieces = match unprefixed(name).unwrap_or(name) {
        "all" => return None,
        "background" => background(parts)?,
        "font" => font(parts)?,
        "white-space" => white_space(parts)?,
        "text-wrap" => vec![picked(parts, |part| part.is("nowrap"), "wrap")],
        "text-decoration" => vec![picked(parts, |part| part.is(LINES), "none")],
        "container" => vec![picked(parts, |part| part.is("size inline-size"), "normal")],
        "list-style" => vec![list_style(parts)],
        "flex" => flex(parts),
        _ if properties.len() == 1 => vec![parts.to_vec()],
        _ if parts.len() > properties.len() => return None,
        _ => {
            // A side that is left out takes its opposite's value.
            let side = |at: usize| parts.get(at).or(parts.get(at % 2)).or(parts.first()).cloned();
            (0..properties.len()).map(|at| Vec::from_iter(side(at))).collect()
        }
    };
    properties.iter().zip(pieces).map(|(own, piece)| own.parse(&piece, is_quirky)).collect()
}

fn unprefixed(name: &str) -> Option<&str> {
    const ALIASES: &str = "animation animation-name background-clip background-size clip-path \
        filter flex flex-basis flex-grow flex-shrink mask mask-image opacity transform";
    name.strip_prefix("-webkit-").filter(|plain| ALIASES.split(' ').any(|alias| alias == *plain))
}

fn picked(parts: &[Part], is_wanted: impl Fn(&Part) -> bool, otherwise: &str) -> Vec<Part> {
    let found: Vec<_> = parts.iter().filter(|part| is_wanted(part)).cloned().collect();
    if found.is_empty() { word(otherwise) } else { found }
}

fn word(word: &str) -> Vec<Part> {
    vec![Part::Word(word.to_owned())]
}

fn background(parts: &[Part]) -> Option<Vec<Vec<Part>>> {
    const WORDS: &str = "none left right top bottom center repeat no-repeat repeat-x repeat-y \
        space round scroll fixed local auto cover contain border-box padding-box content-box text";
    let is_known = |part: &Part| match part {
        Part::Word(_) | Part::Hash(_) => part.is(WORDS) || is_colour(part),
        Part::Number(number, unit) => *number == 0.0 || !unit.is_empty(),
        Part::Sign(sign) => matches!(sign, ',' | '/'),
        Part::Call(..) => !part.is_foreign(),
        Part::Text(_) => false,
    };
    let is_image = |part: &Part| {
        let kinds = ["url", "gradient", "image", "cross-fade", "paint"];
        matches!(part, Part::Call(name, _) if kinds.iter().any(|kind| name.contains(kind)))
    };
    let size = parts.iter().skip_while(|part| **part != Part::Sign('/')).nth(1);
    (!parts.is_empty() && parts.iter().all(is_known)).then_some(vec![
        picked(by_commas(parts).last()?, is_colour, "transparent"),
        picked(parts, is_image, "none"),
        size.map_or_else(|| word("auto"), |size| vec![size.clone()]),
        picked(parts, |part| part.is("text"), "border-box"),
    ])
}

fn font(parts: &[Part]) -> Option<Vec<Vec<Part>>> {
    let is_size = |part: &Part| match part {
        Part::Number(number, unit) => unit != "deg" && (*number == 0.0 || !unit.is_empty()),
        _ => part.is(FONT_SIZES) || matches!(part, Part::Call(..)),
    };
    if let [system] = parts
        && system.is("caption icon menu message-box small-caption status-bar")
    {
        return Some(vec![word("small"), word("normal"), word("system-ui")]);
    }
    match &parts[parts.iter().position(is_size)?..] {
        [size, Part::Sign('/'), height, family @ ..] => {
            Some(vec![vec![size.clone()], vec![height.clone()], family.to_vec()])
        }
        [size, family @ ..] => Some(vec![vec![size.clone()], word("normal"), family.to_vec()]),
        [] => None,
    }
}

fn white_space(parts: &[Part]) -> Option<Vec<Vec<Part>>> {
    let (collapse, wrap) = match parts {
        [only] if only.is("normal") => ("collapse", "wrap"),
        [only] if only.is("pre") => ("preserve", "nowrap"),
        [only] if only.is("pre-wrap") => ("preserve", "wrap"),
        [only] if only.is("pre-line") => ("preserve-breaks", "wrap"),
        [] => return None,
        _ => {
            let wraps = |part: &Part| part.is("wrap nowrap");
            let collapse = picked(parts, |part| !wraps(part), "collapse");
            return Some(vec![collapse, picked(parts, wraps, "wrap")]);
        }
    };
    Some(vec![word(collapse), word(wrap)])
}

fn list_style(parts: &[Part]) -> Vec<Part> {
    let is_type = |part: &Part| {
        matches!(part, Part::Word(_) | Part::Text(_)) && !part.is("inside outside none")
    };
    picked(parts, is_type, if parts.iter().any(|part| part.is("none")) { "none" } else { "disc" })
}

fn flex(parts: &[Part]) -> Vec<Vec<Part>> {
    let number = |number| Part::Number(number, String::new());
    if matches!(parts, [only] if only.is("none")) {
        return vec![vec![number(0.0)], vec![number(0.0)], word("auto")];
    }
    let is_factor = |part: &Part| matches!(part, Part::Number(_, unit) if unit.is_empty());
    let (factors, basis): (Vec<_>, Vec<_>) = parts.iter().cloned().partition(is_factor);
    let factor = |at: usize| vec![factors.get(at).cloned().unwrap_or(number(1.0))];
    vec![factor(0), factor(1), if basis.is_empty() { vec![number(0.0)] } else { basis }]
}

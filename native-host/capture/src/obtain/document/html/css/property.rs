//! The properties that bear on what a person reads, and the values that each takes.

use super::colour::is_colour;
use super::length::Units;
use super::value::{Part, Value, keyword};

/// A browser passes over a declaration that it cannot parse, and so an earlier one holds.
#[derive(Clone, Copy)]
pub enum Grammar {
    One(&'static str),
    /// `none`, or some of these.
    Some(&'static str),
    /// Or one of these keywords.
    Length(&'static str),
    /// A length that is not negative.
    Size(&'static str),
    Number(&'static str),
    Colour,
    Display,
    Content,
    /// Whatever value is not understood leaves doubt where it is used.
    Any,
}

macro_rules! properties {
    ($($variant:ident $name:literal $grammar:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Property { $($variant),* }

        impl Property {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub(super) fn named(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$variant),)* _ => None }
            }

            pub(super) fn grammar(self) -> Grammar {
                use Grammar::*;
                match self { $(Self::$variant => $grammar),* }
            }
        }
    };
}

const EXTENTS: &str = "auto min-content max-content fit-content stretch -webkit-fill-available \
    -webkit-min-content -webkit-max-content -webkit-fit-content";
const LIMITS: &str = "none min-content max-content fit-content stretch -webkit-fill-available";
const OVERFLOWS: &str = "visible hidden clip scroll auto overlay";
pub const FONT_SIZES: &str =
    "xx-small x-small small medium large x-large xx-large xxx-large smaller larger math";
pub const LINES: &str = "underline overline line-through blink spelling-error grammar-error";

// The inherited ones come first, up to `Visibility`.
properties! {
    ColorScheme "color-scheme" Any;
    Color "color" Colour;
    FontFamily "font-family" Any;
    FontSize "font-size" Size(FONT_SIZES);
    FontSizeAdjust "font-size-adjust" Any;
    LetterSpacing "letter-spacing" Length("normal");
    LineHeight "line-height" Number("normal");
    ListStyleType "list-style-type" Any;
    Quotes "quotes" Any;
    TextFillColor "-webkit-text-fill-color" Colour;
    TextIndent "text-indent" Length("");
    TextSecurity "-webkit-text-security" One("none disc circle square");
    TextShadow "text-shadow" Any;
    TextStroke "-webkit-text-stroke" Any;
    TextTransform "text-transform" One("none uppercase lowercase capitalize math-auto");
    TextWrapMode "text-wrap-mode" One("wrap nowrap");
    WhiteSpaceCollapse "white-space-collapse" One("collapse preserve preserve-breaks break-spaces");
    Visibility "visibility" One("visible hidden collapse");

    AnimationName "animation-name" Any;
    AspectRatio "aspect-ratio" Any;
    BackgroundClip "background-clip" Any;
    BackgroundColor "background-color" Colour;
    BackgroundImage "background-image" Any;
    BackgroundSize "background-size" Any;
    Bottom "bottom" Length("auto");
    Clip "clip" Any;
    ClipPath "clip-path" Any;
    Contain "contain" Some("strict content size inline-size layout style paint");
    ContainerType "container-type" Some("normal size inline-size scroll-state");
    Content "content" Content;
    ContentVisibility "content-visibility" One("visible hidden auto");
    CounterIncrement "counter-increment" Any;
    CounterReset "counter-reset" Any;
    CounterSet "counter-set" Any;
    Display "display" Display;
    Filter "filter" Any;
    FlexBasis "flex-basis" Size("auto content min-content max-content fit-content");
    FlexGrow "flex-grow" Number("");
    FlexShrink "flex-shrink" Number("");
    Float "float" One("none left right inline-start inline-end");
    GridAutoFlow "grid-auto-flow" Some("row column dense");
    GridTemplateColumns "grid-template-columns" Any;
    GridTemplateRows "grid-template-rows" Any;
    Height "height" Size(EXTENTS);
    Left "left" Length("auto");
    LineClamp "-webkit-line-clamp" Number("none");
    MarginBottom "margin-bottom" Length("auto");
    MarginLeft "margin-left" Length("auto");
    MarginRight "margin-right" Length("auto");
    MarginTop "margin-top" Length("auto");
    MaskImage "mask-image" Any;
    MaxHeight "max-height" Size(LIMITS);
    MaxWidth "max-width" Size(LIMITS);
    MinHeight "min-height" Size(EXTENTS);
    MinWidth "min-width" Size(EXTENTS);
    MixBlendMode "mix-blend-mode" Any;
    OffsetPath "offset-path" Any;
    Opacity "opacity" Number("");
    OverflowX "overflow-x" One(OVERFLOWS);
    OverflowY "overflow-y" One(OVERFLOWS);
    PaddingBottom "padding-bottom" Size("");
    PaddingLeft "padding-left" Size("");
    PaddingRight "padding-right" Size("");
    PaddingTop "padding-top" Size("");
    Position "position" One("static relative absolute fixed sticky");
    Right "right" Length("auto");
    Rotate "rotate" Any;
    Scale "scale" Any;
    TextDecorationLine "text-decoration-line" Some(LINES);
    Top "top" Length("auto");
    Transform "transform" Any;
    Translate "translate" Any;
    VerticalAlign "vertical-align" Length("baseline sub super top middle bottom text-top text-bottom");
    Width "width" Size(EXTENTS);
    ZIndex "z-index" Number("auto");
    Zoom "zoom" Number("normal");
}

impl Property {
    pub(super) fn is_inherited(self) -> bool {
        self as usize <= Self::Visibility as usize
    }

    /// The value, if this property takes it. A page without a doctype may leave out `px` and `#`.
    pub(super) fn parse(self, parts: &[Part], is_quirky: bool) -> Option<Value> {
        let only = if let [only] = parts { Some(only) } else { None };
        let is_length = |part: &Part, least: f32, is_bare: bool| match part {
            Part::Number(number, unit) => {
                (is_bare || *number == 0.0 || !unit.is_empty())
                    && *number >= least
                    && Units::INITIAL.pixels(part).is_some()
            }
            _ => matches!(part, Part::Call(..)),
        };
        let is_valid = match self.grammar() {
            _ if parts.is_empty() || parts.contains(&Part::Sign('!')) => false,
            _ if self != Self::FontFamily && parts.iter().any(Part::is_foreign) => false,
            Grammar::One(words) => only?.is(words),
            Grammar::Some(words) => {
                only.is_some_and(|only| only.is("none")) || parts.iter().all(|part| part.is(words))
            }
            Grammar::Length(words) => only?.is(words) || is_length(only?, f32::MIN, is_quirky),
            Grammar::Size(words) => only?.is(words) || is_length(only?, 0.0, is_quirky),
            Grammar::Number(words) => only?.is(words) || is_length(only?, f32::MIN, true),
            Grammar::Colour if is_quirky && !is_colour(only?) => return without_hash(only?),
            Grammar::Colour => is_colour(only?),
            Grammar::Display => return display(parts).map(keyword),
            Grammar::Content => {
                only.is_some_and(|only| only.is("none normal")) || parts.iter().all(is_content)
            }
            // Internet Explorer's filters, and the escapes that once told it from other browsers.
            Grammar::Any => !parts.iter().any(|part| match part {
                Part::Word(word) => word.contains(char::is_control) || word == "progid",
                Part::Call(name, _) => matches!(name.as_str(), "alpha" | "expression"),
                _ => false,
            }),
        };
        let names_counters =
            matches!(self, Self::CounterIncrement | Self::CounterReset | Self::CounterSet);
        let folded = |part: &Part| match part {
            Part::Word(word) if !names_counters => Part::Word(word.to_ascii_lowercase()),
            _ => part.clone(),
        };
        is_valid.then(|| parts.iter().map(folded).collect())
    }
}

fn without_hash(part: &Part) -> Option<Value> {
    let digits = match part {
        Part::Word(digits) => digits.clone(),
        Part::Number(..) => format!("{:0>6}", part.to_string()),
        _ => return None,
    };
    let is_plain = matches!(digits.len(), 3 | 6);
    Some(Part::Hash(digits)).filter(|hash| is_plain && is_colour(hash)).map(|hash| [hash].into())
}

fn is_content(part: &Part) -> bool {
    matches!(part, Part::Text(_) | Part::Call(..) | Part::Sign('/'))
        || part.is("open-quote close-quote no-open-quote no-close-quote")
}

/// In its shortest spelling, as a browser reports it.
fn display(parts: &[Part]) -> Option<&'static str> {
    const ALONE: &str = "none contents block inline inline-block flow-root list-item flex \
        inline-flex grid inline-grid table inline-table table-row table-cell table-caption \
        table-row-group table-header-group table-footer-group table-column table-column-group \
        ruby ruby-text math -webkit-box -webkit-inline-box";
    let has = |word| parts.iter().any(|part| part.is(word));
    let count = |words| parts.iter().filter(|part| part.is(words)).count();
    let kinds =
        ["block inline", "flow flow-root flex grid table ruby math", "list-item"].map(count);
    Some(match parts {
        [only] if only.is("-webkit-flex") => "flex",
        [only] if only.is("-webkit-inline-flex") => "inline-flex",
        [only] if !only.is("flow") => ALONE.split(' ').find(|word| only.is(word))?,
        _ if kinds.iter().sum::<usize>() < parts.len() || kinds.iter().any(|&n| n > 1) => {
            return None;
        }
        _ => {
            let inner = ["list-item", "flow-root", "flex", "grid", "table", "ruby", "math"];
            match (has("inline"), inner.into_iter().find(|word| has(word))) {
                (true, Some("list-item")) => "inline list-item",
                (true, Some("flow-root")) => "inline-block",
                (true, Some("flex")) => "inline-flex",
                (true, Some("grid")) => "inline-grid",
                (true, Some("table")) => "inline-table",
                (true, inner) => inner.unwrap_or("inline"),
                (false, Some("math")) => "block math",
                (false, Some("ruby")) => "block ruby",
                (false, inner) => inner.unwrap_or("block"),
            }
        }
    })
}

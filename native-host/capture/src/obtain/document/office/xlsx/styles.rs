//! The formats, fonts and fills that cells name by number.

use std::collections::HashMap;

use roxmltree::Node;

use super::number::{Format, built_in};
use crate::obtain::document::office::ink::{self, WHITE};
use crate::obtain::document::office::xml::Element;

pub(super) struct Styles<'a> {
    cells: Vec<Style<'a>>,
    plain: Style<'a>,
}

pub(super) struct Style<'a> {
    pub format: Format,
    pub font: Font<'a>,
    /// None if it cannot be told.
    pub fill: Option<Colour>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Font<'a> {
    pub name: &'a str,
    pub alignment: &'a str,
    pub is_struck: bool,
    is_tiny: bool,
    colour: Option<Colour>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Colour {
    Rgb(u32),
    /// Of the theme or of the palette, with a tint in hundredths.
    Listed {
        is_theme: bool,
        index: u32,
        tint: i32,
    },
}

impl<'a> Styles<'a> {
    pub fn new(root: Node<'a, 'a>, is_1904: bool) -> Self {
        let list = |name| {
            root.child(name).into_iter().flat_map(|list| list.children()).filter(Node::is_element)
        };
        let codes: HashMap<u32, _> = list("numFmts")
            .filter_map(|format| format.number("numFmtId").zip(format.get("formatCode")))
            .collect();
        let fonts: Vec<_> = list("fonts").map(Font::new).collect();
        let fills: Vec<_> = list("fills").map(fill).collect();
        let style = |style: Node<'a, 'a>| {
            let (id, at) = (style.number("numFmtId").unwrap_or(0), |name| {
                style.number::<usize>(name).unwrap_or(0)
            });
            Style {
                format: Format::new(codes.get(&id).copied().unwrap_or(built_in(id)), is_1904),
                font: fonts.get(at("fontId")).copied().unwrap_or_default(),
                fill: fills.get(at("fillId")).copied().unwrap_or(Some(Colour::Rgb(WHITE))),
            }
        };
        Self { cells: list("cellXfs").map(style).collect(), plain: style(root) }
    }

    pub fn of(&self, cell: Node) -> &Style<'a> {
        let index = cell.attribute("s").and_then(|index| index.parse().ok());
        self.cells.get(index.unwrap_or(0)).unwrap_or(&self.plain)
    }
}

impl<'a> Font<'a> {
    /// From a `font`, or the properties of a run.
    pub fn new(font: Node<'a, 'a>) -> Self {
        let size = font.child("sz").and_then(|size| size.number::<f64>("val"));
        Self {
            name: font.value("name").or(font.value("rFont")).unwrap_or_default(),
            alignment: font.value("vertAlign").unwrap_or_default(),
            is_struck: font.has("strike"),
            is_tiny: size.is_some_and(|size| size < ink::LEAST_SIZE),
            colour: font.child("color").and_then(Colour::new),
        }
    }

    pub fn is_faint_on(&self, fill: Option<Colour>) -> bool {
        self.is_tiny
            || match (self.colour.unwrap_or(Colour::Rgb(0)), fill) {
                (Colour::Rgb(ink), Some(Colour::Rgb(fill))) => ink::look_alike(ink, fill),
                (ink, fill) => Some(ink) == fill,
            }
    }
}

impl Colour {
    fn new<'a>(colour: Node<'a, 'a>) -> Option<Self> {
        let tint = (colour.number::<f64>("tint").unwrap_or(0.0) * 100.0) as i32;
        Some(match (colour.number("theme"), colour.number("indexed"), tint) {
            (Some(0), _, 0) | (_, Some(1 | 9 | 65), 0) => Self::Rgb(WHITE),
            (Some(1), _, 0) | (_, Some(0 | 8 | 64), 0) => Self::Rgb(0),
            (Some(index), ..) => Self::Listed { is_theme: true, index, tint },
            (_, Some(index), _) => Self::Listed { is_theme: false, index, tint },
            _ => Self::Rgb(ink::colour(colour.get("rgb")?)?),
        })
    }
}

fn fill<'a>(fill: Node<'a, 'a>) -> Option<Colour> {
    let pattern = fill.child("patternFill")?;
    match pattern.get("patternType") {
        None | Some("none") => Some(Colour::Rgb(WHITE)),
        Some("solid") => Colour::new(pattern.child("fgColor")?),
        Some(_) => None,
    }
}

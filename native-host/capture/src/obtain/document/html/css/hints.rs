//! The styles that attributes stand for.

use super::super::dom::{Element, Space};
use super::colour::of_attribute;
use super::precedence::Declaration;
use super::sheet::Sheets;
use super::value::Part;

pub fn hints(element: &Element, sheets: &mut Sheets) -> Vec<Declaration> {
    let mut found = Vec::new();
    for (name, value) in &element.attrs {
        let word = |word: &str| Some(Part::Word(word.to_owned()));
        let (property, part) = match (element.space, name.as_str()) {
            (Space::Svg, "display" | "visibility" | "opacity" | "font-size") => {
                found.extend(sheets.inline(&format!("{name}:{value}")));
                continue;
            }
            (Space::Math, "mathcolor") => ("color", of_attribute(value)),
            (Space::Math, "mathbackground") => ("background-color", of_attribute(value)),
            (Space::Svg | Space::Math, _) => continue,
            (_, "hidden") if value.eq_ignore_ascii_case("until-found") => {
                ("content-visibility", word("hidden"))
            }
            (_, "hidden") => ("display", word("none")),
            (_, "bgcolor") if element.is("body table thead tbody tfoot tr td th marquee") => {
                ("background-color", of_attribute(value))
            }
            (_, "text") if element.is("body") => ("color", of_attribute(value)),
            (_, "link") if element.is("body") => ("---link", of_attribute(value)),
            (_, "color") if element.is("font") => ("color", of_attribute(value)),
            (_, "face") if element.is("font") => {
                ("font-family", value.split(',').next().map(|face| Part::Text(face.into())))
            }
            (_, "size") if element.is("font") => ("font-size", font_size(value).and_then(word)),
            (_, "nowrap") if element.is("td th") => ("white-space", word("nowrap")),
            (_, "align") if element.is("img table") => ("float", word(value)),
            (_, "type") if element.is("ol ul li") => {
                ("list-style-type", list_type(value).and_then(word))
            }
            _ => continue,
        };
        found.extend(part.into_iter().flat_map(|part| Declaration::all(property, &[part], false)));
    }
    found
}

/// From 1 to 7, or with a sign counted from 3.
fn font_size(size: &str) -> Option<&'static str> {
    let size = size.trim();
    let base = if size.starts_with(['+', '-']) { 3 } else { 0 };
    let step = size.parse::<i32>().ok()?.saturating_add(base).clamp(1, 7) as usize;
    Some(["x-small", "small", "medium", "large", "x-large", "xx-large", "xxx-large"][step - 1])
}

fn list_type(kind: &str) -> Option<&'static str> {
    match kind {
        "1" => Some("decimal"),
        "a" => Some("lower-alpha"),
        "A" => Some("upper-alpha"),
        "i" => Some("lower-roman"),
        "I" => Some("upper-roman"),
        _ => ["none", "disc", "circle", "square"]
            .into_iter()
            .find(|own| own.eq_ignore_ascii_case(kind)),
    }
}

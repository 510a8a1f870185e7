//! What is drawn in a document or over a sheet.

use roxmltree::Node;

use super::xml::Element;

/// The noun and the label of a drawing's stand-in. None for mere lines and shapes.
pub(super) fn stand_in<'a>(drawing: Node<'a, 'a>) -> Option<(&'static str, &'a str)> {
    // What stands in a text box is written with its text.
    let outside = |node: &Node| {
        !node
            .ancestors()
            .take_while(|above| *above != drawing)
            .any(|above| above.name() == "txbxContent")
    };
    let find = |name: &str| drawing.descendants().find(|node| node.name() == name && outside(node));
    let program = find("OLEObject").and_then(|object| object.get("ProgID"));
    let noun = match program {
        Some(program) if program.starts_with("Equation") => "formula",
        Some(_) => "object",
        None => {
            let nouns = [
                ("chart", "chart"),
                ("relIds", "diagram"),
                ("pic", "picture"),
                ("imagedata", "picture"),
                ("textpath", "lettering"),
                ("contentPart", "picture"),
            ];
            nouns.into_iter().find(|(name, _)| find(name).is_some())?.1
        }
    };
    let labels = [
        ("docPr", "descr"),
        ("cNvPr", "descr"),
        ("docPr", "title"),
        ("textpath", "string"),
        ("shape", "alt"),
    ];
    let mut labels = labels.into_iter().filter_map(|(name, attribute)| find(name)?.get(attribute));
    Some((noun, labels.find(|label| !label.is_empty()).unwrap_or_default()))
}

pub(super) fn is_hidden<'a>(drawing: Node<'a, 'a>) -> bool {
    let properties = drawing.inner("docPr").or_else(|| drawing.inner("cNvPr"));
    let style = drawing.children().find_map(|shape| shape.get("style")).unwrap_or_default();
    properties.is_some_and(|properties| properties.is("hidden"))
        || style.replace(' ', "").contains("visibility:hidden")
}

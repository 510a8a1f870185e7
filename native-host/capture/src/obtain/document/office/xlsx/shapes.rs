//! The pictures, charts and text boxes that lie over a sheet. They are written after its cells.

use roxmltree::Node;
use waybill_shared::text::{Gap, MarkKind, Spacing, Writer};

use crate::obtain::document::office::xml::Element;
use crate::obtain::document::office::{drawing, ink};

pub(super) fn write<'a>(parent: Node<'a, 'a>, writer: &mut Writer) {
    for node in parent.children() {
        match node.name() {
            "AlternateContent" => node.chosen().into_iter().for_each(|form| write(form, writer)),
            "sp" | "pic" | "graphicFrame" | "grpSp" if drawing::is_hidden(node) => {}
            "sp" => node
                .child("txBody")
                .into_iter()
                .flat_map(|body| body.all("p"))
                .for_each(|line| paragraph(line, writer)),
            "pic" | "graphicFrame" => {
                let (noun, label) = drawing::stand_in(node).unwrap_or(("object", ""));
                writer.widen(Gap::Line);
                writer.stand_in(noun, label, &[]);
            }
            _ => write(node, writer),
        }
    }
}

fn paragraph<'a>(paragraph: Node<'a, 'a>, writer: &mut Writer) {
    writer.widen(Gap::Line);
    for run in paragraph.children() {
        let look = run.child("rPr").unwrap_or(run);
        if run.name() == "br" {
            writer.break_line();
        } else if run.inner("oMath").is_some() {
            writer.stand_in("formula", "", &[]);
        } else if let Some(text) = run.child("t").and_then(|text| text.text()) {
            let alignment = match look.number::<i32>("baseline").unwrap_or(0) {
                0 => "",
                1.. => "superscript",
                _ => "subscript",
            };
            let font =
                look.child("latin").and_then(|font| font.get("typeface")).unwrap_or_default();
            let is_struck = look.get("strike").is_some_and(|strike| strike != "noStrike");
            let kinds = is_struck.then_some(MarkKind::Struck);
            writer.write(&ink::shown(text, font, alignment), Spacing::Collapsed, kinds.as_slice());
        }
    }
}

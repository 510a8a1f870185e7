//! Writes a run: text in one look, and what stands among it.

use roxmltree::Node;
use waybill_shared::text::{Gap, MarkKind, is_footnote};

use super::field::Drawn;
use super::story::{Scope, Story};
use super::styles::Look;
use crate::obtain::document::office::xml::Element;
use crate::obtain::document::office::{drawing, ink};

impl<'a> Story<'_, 'a> {
    pub fn run(&mut self, run: Node<'a, 'a>, scope: Scope<'a>) {
        let look = self.styles.look(run.child("rPr"), scope.paragraph_style, scope.table_style);
        let scope = Scope { is_hidden: scope.is_hidden || look.has("vanish"), ..scope };
        self.content(run, &look, scope);
    }

    fn content(&mut self, parent: Node<'a, 'a>, look: &Look<'_, 'a>, scope: Scope<'a>) {
        for node in parent.children() {
            let text = node.text().unwrap_or_default();
            match node.name() {
                "t" => self.words(text, look, scope),
                "delText" => self.words(text, look, Scope { is_hidden: true, ..scope }),
                "tab" | "ptab" => self.text(" ", &[], scope),
                "noBreakHyphen" => self.words("-", look, scope),
                "br" | "cr" => self.line_break(node, scope),
                "sym" => self.stand_in("symbol", "", scope),
                "pgNum" => self.stand_in("field", "", scope),
                "instrText" => self.fields.instruct(text),
                "fldChar" => match self.fields.step(node) {
                    Some(Drawn::Text(text)) => self.words(text, look, scope),
                    Some(Drawn::Unknown) => self.stand_in("field", "", scope),
                    None => {}
                },
                "footnoteReference" | "endnoteReference" | "commentReference" => {
                    self.reference(node, scope)
                }
                "drawing" | "pict" | "object" => self.place(node, scope),
                "ruby" => self.ruby(node, scope),
                "AlternateContent" => {
                    node.chosen().into_iter().for_each(|form| self.content(form, look, scope))
                }
                _ => {}
            }
        }
    }

    fn words(&mut self, text: &str, look: &Look, scope: Scope) {
        let value = |name| look.get(name, "val");
        let mut alignment = value("vertAlign").unwrap_or_default();
        let size =
            value("sz").and_then(|halves| halves.parse::<f64>().ok()).map(|halves| halves / 2.0);
        // Text that is moved by a quarter of its height or more is raised or lowered too.
        let lift =
            value("position").and_then(|halves| halves.parse::<f64>().ok()).unwrap_or(0.0) / 2.0;
        if lift.abs() * 4.0 >= size.unwrap_or(10.0) && self.writer.touching().is_some() {
            alignment = if lift > 0.0 { "superscript" } else { "subscript" };
        }
        let text = ink::shown(text, look.get("rFonts", "ascii").unwrap_or_default(), alignment);
        let is_lit = value("highlight").is_some_and(|colour| !["none", "white"].contains(&colour));
        let backdrop = scope.shaded(look.get("shd", "fill")).backdrop.filter(|_| !is_lit);
        let colours = value("color").and_then(ink::colour).zip(backdrop);
        let is_faint = colours.is_some_and(|(ink, backdrop)| ink::look_alike(ink, backdrop))
            || size.is_some_and(|size| size < ink::LEAST_SIZE);
        let is_note =
            alignment == "superscript" && is_footnote(&self.writer.text, text.trim(), false);
        let kinds = [
            (look.has("strike") || look.has("dstrike"), MarkKind::Struck),
            (look.has("caps"), MarkKind::Uppercase),
            (is_faint, MarkKind::Uncertain),
            (is_note, MarkKind::Note),
        ];
        let kinds: Vec<_> =
            kinds.into_iter().filter_map(|(applies, kind)| applies.then_some(kind)).collect();
        self.text(&text, &kinds, scope);
    }

    fn line_break(&mut self, sign: Node<'a, 'a>, scope: Scope) {
        self.text(" ", &[], scope);
        match sign.get("type") {
            _ if !self.is_seen(scope) => {}
            Some("page" | "column") => self.writer.widen(Gap::Line),
            _ => self.writer.break_line(),
        }
    }

    fn reference(&mut self, reference: Node<'a, 'a>, scope: Scope) {
        let is_seen = self.is_seen(scope);
        let notes =
            self.notes.iter_mut().find(|notes| is_seen && reference.name().starts_with(notes.kind));
        let number =
            notes.and_then(|notes| notes.refer(reference).filter(|_| notes.kind != "comment"));
        if let Some(number) = number {
            let raised =
                ink::shifted(&number, "superscript").unwrap_or_else(|| format!("[{number}]"));
            self.text(&raised, &[MarkKind::Note], scope);
        }
    }

    /// A drawing in the line leaves its mark there.
    fn place(&mut self, drawing: Node<'a, 'a>, scope: Scope<'a>) {
        let scope =
            Scope { is_hidden: !self.is_seen(scope) || drawing::is_hidden(drawing), ..scope };
        let is_placed = |shape: Node<'a, 'a>| {
            shape.name() == "anchor"
                || shape.get("style").is_some_and(|style| style.contains("absolute"))
        };
        if drawing.children().any(is_placed) || drawing.inner("txbxContent").is_some() {
            self.floating.push((drawing, scope));
        } else if !drawing.children().any(|shape| shape.get("hr").is_some()) {
            let (noun, label) = drawing::stand_in(drawing).unwrap_or(("shape", ""));
            self.stand_in(noun, label, scope);
        }
    }

    fn ruby(&mut self, ruby: Node<'a, 'a>, scope: Scope<'a>) {
        ruby.all("rubyBase").for_each(|base| self.children(base, scope));
        let reading = ruby.all("rt").flat_map(|reading| reading.descendants());
        for text in reading.filter(|node| node.name() == "t").filter_map(|text| text.text()) {
            self.text(text, &[MarkKind::Note], scope);
        }
    }
}

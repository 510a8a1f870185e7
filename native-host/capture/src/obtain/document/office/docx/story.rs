//! Walks the blocks of the body, a note, a header or a text box.

use roxmltree::Node;
use waybill_shared::text::{Gap, MarkKind, PageText, Spacing, Writer};

use super::field::Fields;
use super::formula;
use super::notes::Notes;
use super::numbering::Numbering;
use super::styles::Styles;
use crate::obtain::document::content::MAX_TEXT;
use crate::obtain::document::office::xml::Element;
use crate::obtain::document::office::{drawing, ink};

pub(super) struct Story<'s, 'a> {
    pub writer: Writer,
    pub styles: &'s Styles<'a>,
    pub notes: [Notes<'a>; 3],
    pub fields: Fields<'a>,
    /// Drawings that float beside the paragraph. They follow it, so as not to split a sentence.
    pub floating: Vec<(Node<'a, 'a>, Scope<'a>)>,
    numbering: Numbering<'a>,
    /// The paragraph before its tracked changes, with its hidden words, and whether it has any.
    whole: (String, bool),
    hidden: String,
}

/// What an element hands down.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope<'a> {
    pub is_hidden: bool,
    pub is_inserted: bool,
    pub paragraph_style: Option<&'a str>,
    pub table_style: Option<&'a str>,
    /// The colour behind the text, if that can be told.
    pub backdrop: Option<u32>,
}

impl<'a> Scope<'a> {
    /// On a page with this `background`.
    pub fn on(background: Option<Node<'a, 'a>>, settings: Node<'a, 'a>) -> Self {
        let background = background.filter(|_| settings.has("displayBackgroundShape"));
        let backdrop = background.map_or(Some(ink::WHITE), |page| ink::colour(page.get("color")?));
        Self { backdrop, ..Self::default() }
    }

    /// With the `fill` of a `shd`.
    pub fn shaded(self, fill: Option<&str>) -> Self {
        Self { backdrop: fill.and_then(ink::colour).or(self.backdrop), ..self }
    }
}

impl<'s, 'a> Story<'s, 'a> {
    pub fn new(styles: &'s Styles<'a>, numbering: Numbering<'a>, notes: [Notes<'a>; 3]) -> Self {
        let (writer, fields, floating, whole, hidden) = Default::default();
        Self { writer, styles, notes, fields, floating, numbering, whole, hidden }
    }

    /// Writes a text that stands by itself.
    pub fn write(&mut self, root: Node<'a, 'a>, scope: Scope<'a>) {
        let fields = std::mem::take(&mut self.fields);
        self.writer.widen(Gap::Line);
        self.children(root, scope);
        self.writer.widen(Gap::Line);
        self.fields = fields;
    }

    pub fn write_notes(&mut self, scope: Scope<'a>) {
        for at in 0..self.notes.len() {
            for (note, number) in std::mem::take(&mut self.notes[at].used) {
                if self.notes[at].kind == "comment" {
                    self.comment(note);
                } else {
                    self.writer.number(&number);
                    self.write(note, scope);
                    self.writer.end_item();
                }
            }
            let mut unused: Vec<_> = self.notes[at].unused.drain().map(|(_, note)| note).collect();
            unused.sort();
            unused
                .into_iter()
                .for_each(|note| self.write(note, Scope { is_hidden: true, ..scope }));
        }
    }

    pub fn finish(self) -> PageText {
        self.writer.finish(self.hidden)
    }

    pub fn children(&mut self, parent: Node<'a, 'a>, scope: Scope<'a>) {
        for node in parent.children().filter(Node::is_element) {
            match node.name() {
                _ if self.writer.text.len() > MAX_TEXT => return,
                "p" => self.paragraph(node, scope),
                "tbl" => self.table(node, scope),
                "r" => self.run(node, scope),
                "del" | "moveFrom" => self.children(node, Scope { is_hidden: true, ..scope }),
                "ins" | "moveTo" => self.children(node, Scope { is_inserted: true, ..scope }),
                "oMath" => self.formula(node, scope),
                "altChunk" | "subDoc" => self.stand_in("embedded document", "", scope),
                "AlternateContent" => {
                    node.chosen().into_iter().for_each(|form| self.children(form, scope))
                }
                name if name.ends_with("Pr") => {}
                _ => self.children(node, scope),
            }
        }
    }

    pub fn text(&mut self, text: &str, kinds: &[MarkKind], scope: Scope) {
        if self.fields.is_in_instruction() {
            return;
        }
        if scope.is_hidden || !scope.is_inserted {
            self.whole.0.push_str(text);
        }
        if scope.is_hidden {
            self.whole.1 |= !text.trim().is_empty();
        } else {
            self.writer.write(text, Spacing::Collapsed, kinds);
        }
    }

    pub fn is_seen(&self, scope: Scope) -> bool {
        !scope.is_hidden && !self.fields.is_in_instruction()
    }

    pub fn stand_in(&mut self, noun: &str, label: &str, scope: Scope) {
        if self.is_seen(scope) {
            self.writer.stand_in(noun, label, &[]);
        }
    }

    fn paragraph(&mut self, paragraph: Node<'a, 'a>, scope: Scope<'a>) {
        let (styles, own) = (self.styles, paragraph.child("pPr"));
        let style = styles.style_of(own);
        let fill = styles
            .of_paragraph(own, style)
            .find_map(|properties| properties.child("shd")?.get("fill"));
        let scope = Scope { paragraph_style: style, ..scope.shaded(fill) };
        // Where the paragraph's end is hidden or deleted, the next one goes on in the same line.
        let end = own.and_then(|own| own.child("rPr"));
        let is_deleted =
            end.is_some_and(|end| end.child("del").or(end.child("moveFrom")).is_some());
        let has_end = !is_deleted && !styles.look(end, style, scope.table_style).has("vanish");
        let is_item = !scope.is_hidden
            && self.writer.starts_line()
            && (has_end || self.shows_text(paragraph, scope));
        let number = is_item.then(|| self.number(own, style)).flatten();
        number.iter().for_each(|number| self.writer.number(number));

        let length = self.writer.text.len();
        self.children(paragraph, scope);
        if let Some(number) = number {
            self.writer.end_item();
            // A table's first column often has nothing but numbers.
            if self.writer.text.len() == length {
                self.writer.write(&number, Spacing::Collapsed, &[MarkKind::Ornament]);
            }
        }
        if let Some(level) = styles.heading_level(own, style) {
            self.writer.heading(level, length);
        }
        let (whole, hides) = std::mem::take(&mut self.whole);
        if hides && self.hidden.len() < MAX_TEXT {
            self.hidden.extend([&whole.replace('\n', " "), "\n"]);
        }
        // A large first letter is a paragraph of its own.
        let frame = own.and_then(|own| own.child("framePr")?.get("dropCap"));
        if has_end && self.is_seen(scope) && !matches!(frame, Some("drop" | "margin")) {
            self.writer.widen(Gap::Line);
        }
        for (drawing, scope) in std::mem::take(&mut self.floating) {
            self.drawing(drawing, scope);
        }
    }

    fn shows_text(&self, paragraph: Node<'a, 'a>, scope: Scope<'a>) -> bool {
        let runs = paragraph
            .descendants()
            .filter(|node| node.name() == "t")
            .filter_map(|text| text.parent());
        runs.into_iter().any(|run| {
            let look = self.styles.look(run.child("rPr"), scope.paragraph_style, scope.table_style);
            !look.has("vanish")
                && !run.ancestors().any(|above| matches!(above.name(), "del" | "moveFrom"))
        })
    }

    fn number(&mut self, own: Option<Node<'a, 'a>>, style: Option<&'a str>) -> Option<String> {
        let (id, level) = self.styles.list_of(own, style)?;
        self.numbering.next(id, level, style)
    }

    fn formula(&mut self, formula: Node<'a, 'a>, scope: Scope<'a>) {
        if formula.parent().is_some_and(|parent| parent.name() == "oMathPara")
            && self.is_seen(scope)
        {
            self.writer.break_line();
        }
        let is_struck = formula.descendants().any(|node| node.has("strike") || node.has("dstrike"));
        let kinds: Vec<_> =
            [MarkKind::Formula].into_iter().chain(is_struck.then_some(MarkKind::Struck)).collect();
        let look = self.styles.look(None, scope.paragraph_style, scope.table_style);
        let scope = Scope { is_hidden: scope.is_hidden || look.has("vanish"), ..scope };
        match formula::line(formula) {
            Some(line) => self.text(&line, &kinds, scope),
            None => self.stand_in("formula", "", scope),
        }
    }

    fn drawing(&mut self, drawing: Node<'a, 'a>, scope: Scope<'a>) {
        if let Some((noun, label)) = drawing::stand_in(drawing).filter(|_| !scope.is_hidden) {
            self.writer.widen(Gap::Line);
            self.writer.stand_in(noun, label, &[]);
            self.writer.widen(Gap::Line);
        }
        // A box has a fill of its own, or lies over other shapes.
        self.boxes(drawing, Scope { backdrop: None, table_style: None, ..scope });
    }

    fn boxes(&mut self, parent: Node<'a, 'a>, scope: Scope<'a>) {
        for node in parent.children() {
            match node.name() {
                "txbxContent" => self.write(node, scope),
                "AlternateContent" => {
                    node.chosen().into_iter().for_each(|form| self.boxes(form, scope))
                }
                _ => self.boxes(node, scope),
            }
        }
    }

    /// A reader's remark is seen in the margin, but is not what the document says.
    fn comment(&mut self, comment: Node<'a, 'a>) {
        let words = comment.descendants().filter_map(|node| match node.name() {
            "t" => node.text(),
            "p" => Some(" "),
            _ => None,
        });
        self.writer.widen(Gap::Line);
        self.writer.stand_in("comment", &words.collect::<String>(), &[]);
    }
}

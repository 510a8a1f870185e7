//! A written answer in Word's format, with its tracked changes accepted.

use roxmltree::Node;
use waybill_shared::record::BlockKind;

use super::numbering::Numbering;
use super::styles::Styles;
use crate::obtain::document::draft::{Drafting, Paragraph, Role};
use crate::obtain::document::office::package::{Links, Package};
use crate::obtain::document::office::xml::{self, DAMAGED, Element};

struct Walk<'a> {
    draft: Drafting,
    styles: Styles<'a>,
    numbering: Numbering<'a>,
    links: &'a Links,
    /// Of a footnote's paragraphs, or of the body's.
    usual: BlockKind,
    /// That of the open paragraph.
    style: Option<&'a str>,
    /// Each open field's instruction, and whether it has begun a link.
    fields: Vec<(String, bool)>,
}

pub fn read(bytes: &[u8]) -> Result<Vec<Paragraph>, &'static str> {
    let mut package = Package::open(bytes)?;
    let path = package.main()?;
    let (main, links) = (package.read(&path)?, package.links(&path)?);
    let (styles, numbering) =
        (package.linked(&links, "styles")?, package.linked(&links, "numbering")?);
    let mut notes = Vec::new();
    for (kind, part) in [("footnote", "footnotes"), ("endnote", "endnotes")] {
        if let Some(path) = links.of_kind(part).next() {
            notes.push((kind, package.read_optional(Some(path))?, package.links(path)?));
        }
    }
    let trees = notes.iter().map(|(_, source, _)| xml::parse_optional(source.as_deref()));
    let trees = trees.collect::<Result<Vec<_>, _>>()?;
    let main = xml::parse(&main)?;
    let styles = xml::parse_optional(styles.as_deref())?;
    let numbering = xml::parse_optional(numbering.as_deref())?;
    let mut walk = Walk {
        draft: Drafting::default(),
        styles: Styles::new(styles.root_element()),
        numbering: Numbering::new(numbering.root_element()),
        links: &links,
        usual: BlockKind::Paragraph,
        style: None,
        fields: Vec::new(),
    };
    walk.children(main.root_element().child("body").ok_or(DAMAGED)?);
    for ((kind, _, links), tree) in notes.iter().zip(&trees) {
        (walk.links, walk.usual) = (links, BlockKind::Reference);
        for note in tree.root_element().all(kind) {
            walk.draft.next(BlockKind::Reference);
            walk.draft.open.labels = vec![label(kind, note)];
            walk.children(note);
        }
    }
    Ok(walk.draft.finish())
}

impl<'a> Walk<'a> {
    fn children(&mut self, node: Node<'a, 'a>) {
        node.children().for_each(|child| self.node(child));
    }

    fn node(&mut self, node: Node<'a, 'a>) {
        match node.name() {
            "del" | "moveFrom" | "pPr" | "rPr" | "drawing" | "pict" | "Fallback" => {}
            "p" => self.paragraph(node),
            "r" => self.run(node),
            "t" => self.draft.write(node.text().unwrap_or_default()),
            "tab" => self.draft.write(" "),
            "noBreakHyphen" => self.draft.write("-"),
            "br" | "cr" => self.draft.break_line(),
            "bookmarkStart" => self.draft.open.labels.extend(node.get("name").map(str::to_owned)),
            "hyperlink" => {
                let url = node.get("id").and_then(|id| self.links.target(id));
                let note = node.get("anchor").map(|anchor| Role::Note(anchor.to_owned()));
                self.within(url.map(|url| Role::Link(url.to_owned())).or(note), node);
            }
            "fldSimple" => self.within(node.get("instr").and_then(link_of), node),
            "instrText" => {
                let open = self.fields.last_mut().into_iter();
                open.for_each(|(instruction, _)| {
                    instruction.push_str(node.text().unwrap_or_default())
                });
            }
            "footnoteReference" | "endnoteReference" => {
                self.draft
                    .begin(Role::Note(label(node.name().trim_end_matches("Reference"), node)));
                self.draft.write(node.get("id").unwrap_or_default());
                self.draft.end();
            }
            "tbl" => self.table(node),
            _ => self.children(node),
        }
    }

    fn paragraph(&mut self, node: Node<'a, 'a>) {
        let own = node.child("pPr");
        let style = self.styles.style_of(own);
        let list = self.styles.list_of(own, style).filter(|(id, _)| *id != "0");
        self.draft.next(match style {
            _ if self.usual == BlockKind::Reference => self.usual,
            _ if self.styles.heading_level(own, style).is_some() => BlockKind::Heading,
            Some(style) if style.contains("Code") || style.contains("Preformatted") => {
                BlockKind::Code
            }
            _ if list.is_some() => BlockKind::Item,
            _ => self.usual,
        });
        let number = list.and_then(|(id, level)| self.numbering.next(id, level, style));
        self.draft.open.number =
            number.and_then(|number| number.trim_matches(|c: char| !c.is_numeric()).parse().ok());
        self.style = style;
        self.children(node);
    }

    fn run(&mut self, node: Node<'a, 'a>) {
        let whole = self.styles.look(node.child("rPr"), self.style, None);
        if ["vanish", "strike", "dstrike"].into_iter().any(|name| whole.has(name)) {
            return;
        }
        // What a whole paragraph has sets none of its words apart.
        let look = self.styles.look(node.child("rPr"), None, None);
        let is_raised = look.get("vertAlign", "val") == Some("superscript");
        let role = is_raised.then_some(Role::Raised).or(look.has("b").then_some(Role::Strong));
        // A field's link runs on beyond the run that begins it.
        match node.child("fldChar").and_then(|sign| sign.get("fldCharType")) {
            Some("begin") => self.fields.push(Default::default()),
            Some("separate") => {
                if let Some((instruction, is_link)) = self.fields.last_mut() {
                    *is_link = link_of(instruction).map(|link| self.draft.begin(link)).is_some();
                }
            }
            Some(_) if self.fields.pop().is_some_and(|(_, is_link)| is_link) => self.draft.end(),
            _ => {}
        }
        self.within(role, node);
    }

    fn table(&mut self, node: Node<'a, 'a>) {
        self.draft.begin_table();
        let has_rows = node.all("tr").count() > 1;
        for (position, row) in node.all("tr").enumerate() {
            self.draft.next(BlockKind::Row);
            for cell in row.all("tc") {
                self.draft.begin_cell();
                self.children(cell);
                self.draft.end_cell();
            }
            let cites = row.inner("hyperlink").or(row.inner("footnoteReference")).is_some();
            self.draft.end_row(position == 0 && has_rows && !cites);
        }
    }

    fn within(&mut self, role: Option<Role>, node: Node<'a, 'a>) {
        let has_role = role.map(|role| self.draft.begin(role)).is_some();
        self.children(node);
        if has_role {
            self.draft.end();
        }
    }
}

fn label<'a>(kind: &str, note: Node<'a, 'a>) -> String {
    format!("{kind} {}", note.get("id").unwrap_or_default())
}

/// Of a field like `HYPERLINK "https://example.com"`.
fn link_of(instruction: &str) -> Option<Role> {
    let rest = instruction.trim().strip_prefix("HYPERLINK")?.trim_start();
    let first = |text: &str| Some(text.split(['"', ' ']).find(|word| !word.is_empty())?.to_owned());
    match rest.strip_prefix("\\l") {
        Some(anchor) => first(anchor).map(Role::Note),
        None => first(rest).map(Role::Link),
    }
}

//! Turns the nodes of a page into its text.

mod generated;
mod pictures;
mod shift;
mod tables;

use std::collections::HashMap;
use std::ops::Range;

use self::pictures::Picture;
use self::shift::Shift;
use self::tables::Part;
use super::drawn::{self, Drawn};
use super::facts::{Element, Node, Style};
use super::geometry::Rect;
use super::sight::Seen;
use super::tree::Tree;
use crate::gate::is_word;
use crate::text::{Gap, Mark, MarkKind, PageText, Spacing, Writer, is_footnote};

/// The most nodes in an exponent.
const MAX_EXPONENT: usize = 30;

/// The text of a page, with its frames in place.
pub fn compose(page: &Seen) -> PageText {
    Composed::of(page).page
}

/// That text, and where in it the words of each text node are.
pub struct Composed {
    pub page: PageText,
    places: HashMap<*const u8, Range<usize>>,
}

impl Composed {
    pub fn of(page: &Seen) -> Self {
        let mut composer = Composer { top_origin: &page.facts.origin, ..Composer::default() };
        composer.frame(page, false);
        composer.end_block();
        Self { page: composer.visible.finish(composer.hidden), places: composer.places }
    }

    /// `words` is a node's own string, and no copy of it.
    pub(super) fn place_of(&self, words: &str) -> Option<Range<usize>> {
        self.places.get(&words.as_ptr()).cloned()
    }
}

#[derive(Default)]
struct Composer<'a> {
    top_origin: &'a str,
    visible: Writer,
    places: HashMap<*const u8, Range<usize>>,
    /// The current block with its hidden words, and whether it has any.
    block: (String, bool),
    hidden: String,
    /// The box and font size of the last words written.
    previous: Option<(Rect, f32)>,
    /// A `<br>` came after them.
    after_break: bool,
    /// They are generated, and no letter that follows is a part of them.
    ends_word: bool,
    /// Where the raised or lowered run now being written starts.
    shifted_from: Option<usize>,
    /// That run is a link, or holds one.
    shifted_link: bool,
}

/// How the words inside an element are shown.
#[derive(Clone, Copy, Default)]
struct Look<'a> {
    style: Option<&'a Style>,
    /// Source code and the like, which is not even hidden text.
    not_text: bool,
    struck: bool,
    editable: bool,
    uncertain: bool,
    third_party: bool,
    linked: bool,
    in_control: bool,
    shift: Option<Shift>,
    /// The innermost part of a table of data, and where the text of its cell starts.
    table: Part,
    cell_start: Option<usize>,
    /// The innermost element that is not generated, and the text's length when it opened.
    holder: Option<&'a Element>,
    holder_start: usize,
    // The rest is not inherited.
    part: Part,
    /// The gap that ends the element.
    gap: Gap,
    /// For a box outside the flow: the waiting gap before it.
    gap_before: Option<Gap>,
    /// The text's length before it.
    start: usize,
}

impl Look<'_> {
    fn kinds(&self, style: &Style, own: Option<MarkKind>) -> Vec<MarkKind> {
        let kinds = [
            (self.struck, MarkKind::Struck),
            (self.editable, MarkKind::Editable),
            (self.uncertain, MarkKind::Uncertain),
            (self.third_party, MarkKind::ThirdParty),
            (style.white_space_collapse != "collapse", MarkKind::Preformatted),
            (style.text_transform == "uppercase", MarkKind::Uppercase),
            (style.text_transform == "lowercase", MarkKind::Lowercase),
            (style.text_transform == "capitalize", MarkKind::Capitalized),
        ];
        kinds.into_iter().filter_map(|(has, kind)| has.then_some(kind)).chain(own).collect()
    }
}

impl<'a> Composer<'a> {
    fn frame(&mut self, frame: &'a Seen<'a>, third_party: bool) {
        let third_party = third_party || frame.facts.origin != self.top_origin;
        let (root, tree) = (Look { third_party, ..Look::default() }, Tree::of(frame));
        let (drawn, mut looks, mut at) = (drawn::all(&tree), Vec::<Look>::new(), 0);
        while let Some(node) = tree.nodes().get(at) {
            let outer = *looks.last().unwrap_or(&root);
            if let Some((_, bytes)) = frame.facts.selected.filter(|(node, _)| *node <= at) {
                self.visible
                    .outline
                    .selected
                    .get_or_insert(self.visible.text.len().saturating_add(bytes));
            }
            match node {
                Node::Text(..) if outer.not_text => {}
                Node::Text(text, rect) => self.text(&tree, at, (text, *rect), &outer),
                Node::Open(element) => {
                    let look = self.open(&tree, at, element, outer);
                    looks.push(look);
                    if let Some(child) = element.frame.and_then(|slot| frame.children.get(&slot)) {
                        self.frame(child, third_party);
                    }
                    if self.draw(&tree, at, drawn.get(&at), &look, &outer) {
                        at = tree.partner(at) - 1;
                    }
                }
                Node::Close => {
                    looks.pop();
                    self.close(&outer, looks.last().unwrap_or(&root));
                }
            }
            at += 1;
        }
    }

    fn open(
        &mut self,
        tree: &Tree<'a>,
        at: usize,
        element: &'a Element,
        outer: Look<'a>,
    ) -> Look<'a> {
        let (tag, start) = (element.tag.as_str(), self.visible.text.len());
        let style = tree.seen.facts.style_of(element);
        let mut look =
            Look { style, part: Part::None, gap: Gap::None, gap_before: None, start, ..outer };
        look.not_text |= matches!(tag, "head" | "style" | "title");
        look.editable |= element.editable;
        look.uncertain |= element.uncertain;
        look.linked |= tag == "a";
        look.in_control |=
            matches!(tag, "a" | "button" | "summary") || element.attr("role") == Some("button");
        if element.content.is_none() {
            (look.holder, look.holder_start) = (Some(element), start);
        }
        let Some(style) = tree.style(at) else {
            // Without a layout, the tag is the only hint of where hidden words part.
            if !matches!(tag, "a" | "b" | "em" | "i" | "span" | "strong")
                && element.content.is_none()
            {
                self.block.0.push(' ');
            }
            if look.uncertain && element.content.is_some() {
                self.visible.doubt();
            }
            return look;
        };
        look.struck |= style.text_decoration_line.contains("line-through");
        look.shift = outer.shift.or(Shift::of(tag, style));
        let is_outside = style.is_out_of_flow() || style.float != "none";
        let is_flexible =
            |outer: &Style| outer.display.ends_with("flex") || outer.display.ends_with("grid");
        look.gap = match tag {
            "br" if std::mem::replace(&mut self.after_break, true) => Gap::Line,
            "br" => {
                self.visible.break_line();
                gap(style).max(Gap::Space)
            }
            "input" | "select" | "textarea" | "button" => gap(style).max(Gap::Space),
            "iframe" | "text" => Gap::Line,
            "::marker" => Gap::None,
            // Wherever it is put, it is read with its element's words.
            "::before" | "::after" if is_outside || outer.style.is_some_and(is_flexible) => {
                Gap::None
            }
            _ => gap(style),
        };
        if tag == "wbr" {
            self.previous = None;
        }
        look.gap_before = (is_outside && element.content.is_none()).then_some(self.visible.gap);
        look.part = Part::open(tree, at, element, outer.table, &mut self.visible);
        match look.part {
            Part::None if tag == "table" => (look.table, look.cell_start) = (Part::None, None),
            Part::None => {}
            part => {
                (look.table, look.cell_start) = (part, (part == Part::Cell).then_some(start));
                look.gap = if part == Part::Cell { Gap::Cell } else { Gap::Row };
            }
        }
        self.part(look.gap);
        look
    }

    /// Writes what an element shows beside its children, and says whether that is in their place.
    fn draw(
        &mut self,
        tree: &Tree,
        at: usize,
        drawn: Option<&Drawn>,
        look: &Look,
        outer: &Look,
    ) -> bool {
        let Some((element, style)) = tree.element(at).zip(tree.style(at)) else { return false };
        match drawn {
            Some(Drawn::Generated(generated)) => self.generated(tree, at, generated, look),
            Some(Drawn::Marker(marker)) => self.marker(marker, look),
            Some(Drawn::Formula(formula)) => {
                self.formula(formula, look);
                return true;
            }
            None => {}
        }
        if let Some(picture) = Picture::at(tree, at, element, style) {
            self.picture(tree, at, &picture, look);
        }
        let is_raised = look.shift == Some(Shift::Raised) && outer.shift.is_none() && !look.linked;
        let is_link = |inner| tree.element(inner).is_some_and(|own| own.tag == "a");
        if is_raised
            && self.visible.touching().is_some()
            && let Some(run) = tree.words(at, MAX_EXPONENT)
            && let Some(exponent) = shift::exponent(&self.visible.text, run.trim())
            && !tree.inside(at).any(is_link)
        {
            self.visible.write(&exponent, Spacing::Collapsed, &look.kinds(style, None));
            self.block.0.push_str(&exponent);
            (self.previous, self.ends_word) = (None, true);
            return true;
        }
        false
    }

    fn close(&mut self, look: &Look, outer: &Look) {
        if outer.shift.is_none()
            && let (Some(shift), Some(start)) = (look.shift, self.shifted_from.take())
        {
            let (before, run) = self.visible.text.split_at(start);
            if shift == Shift::Ruby
                || (shift == Shift::Raised && is_footnote(before, run, self.shifted_link))
            {
                let end = self.visible.text.len();
                self.visible.marks.push(Mark { kind: MarkKind::Note, start, end });
            }
        }
        look.part.close(&mut self.visible);
        let own =
            look.holder.filter(|own| !outer.holder.is_some_and(|outer| std::ptr::eq(*own, outer)));
        if let Some(level) = own.and_then(heading_level) {
            self.visible.heading(level, look.start);
        }
        match own.map(|own| &*own.tag) {
            Some("dt") => self.visible.term(look.start),
            Some("dd") => self.visible.description(look.start),
            _ => {}
        }
        // A number waits for words, but not beyond its block.
        if own.is_some()
            && look.gap >= Gap::Line
            && look.style.is_some_and(|style| style.display.contains("list-item"))
        {
            self.visible.end_item();
        }
        let floats = look.style.is_some_and(|style| style.float != "none");
        match look.gap_before.map(|gap| (&self.visible.text[look.start..], gap)) {
            // A label for screen readers does not break the sentence around it.
            Some(("", gap)) if look.part == Part::None => self.visible.gap = gap,
            // A drop cap is the first letter of the word that follows.
            Some((text, _)) if floats && is_one_letter(text) => self.previous = None,
            _ => self.part(look.gap),
        }
    }

    fn text(&mut self, tree: &Tree, at: usize, (text, rect): (&str, Option<Rect>), look: &Look) {
        self.block.0.push_str(text);
        let Some(style) = look.style.filter(|_| tree.is_shown(at)) else {
            self.block.1 |= !text.trim().is_empty();
            if look.uncertain && !text.trim().is_empty() {
                self.visible.doubt();
            }
            return;
        };
        let bare = text.trim();
        if style.draws_symbols_for(bare) {
            let symbol = Picture::symbol(look.holder, bare);
            return self.picture(tree, at, &symbol, &Look { gap: Gap::None, ..*look });
        }
        let is_new_word = self.ends_word && text.starts_with(char::is_alphanumeric);
        if is_new_word
            || rect.is_some_and(|rect| {
                look.shift.is_none() && self.stands_apart(text, rect, style.font_size)
            })
        {
            self.visible.widen(Gap::Space);
        }
        if let Some(rect) = rect {
            self.previous = look.shift.is_none().then_some((rect, style.font_size));
        }
        let spacing = match style.white_space_collapse.as_str() {
            "collapse" => Spacing::Collapsed,
            "preserve-breaks" => Spacing::Breaks,
            _ => Spacing::All,
        };
        let so_far = self.shifted_from.map_or("", |start| &self.visible.text[start..]);
        let spelt = look.shift.map(|shift| shift.spell(so_far, text));
        let start =
            self.write(spelt.as_deref().unwrap_or(text), spacing, &look.kinds(style, None), look);
        self.places.extend(start.map(|start| (text.as_ptr(), start..self.visible.text.len())));
    }

    fn write(
        &mut self,
        text: &str,
        spacing: Spacing,
        kinds: &[MarkKind],
        look: &Look,
    ) -> Option<usize> {
        let start = self.visible.write(text, spacing, kinds)?;
        (self.after_break, self.ends_word) = (false, false);
        if look.shift.is_some() {
            self.shifted_from.get_or_insert(start);
            self.shifted_link = look.linked;
        }
        Some(start)
    }

    /// Whether two runs that touch in the source are seen as two words: margins or a line lie
    /// between them, or they are digits of two sizes, like dollars and cents.
    fn stands_apart(&self, text: &str, rect: Rect, size: f32) -> bool {
        let (Some((last, last_size)), Some(before), Some(after)) =
            (self.previous, self.visible.touching(), text.chars().next())
        else {
            return false;
        };
        let common = rect.within(last);
        let resized =
            before.is_numeric() && after.is_numeric() && (size - last_size).abs() > 0.15 * size;
        resized
            || (is_word(before)
                && is_word(after)
                && (common.width() < -0.25 * size || common.height() <= 0.0))
    }

    fn part(&mut self, gap: Gap) {
        self.visible.widen(gap);
        match gap {
            Gap::None => {}
            Gap::Space => self.block.0.push(' '),
            _ => self.end_block(),
        }
    }

    fn end_block(&mut self) {
        if std::mem::take(&mut self.block.1) {
            self.hidden.extend(self.block.0.split_whitespace().flat_map(|word| [word, " "]));
            self.hidden.push('\n');
        }
        self.block.0.clear();
    }
}

fn gap(style: &Style) -> Gap {
    match style.display.as_str() {
        "table-cell" => Gap::Cell,
        "table" | "table-row" => Gap::Row,
        "contents" | "math" => Gap::None,
        display if display.starts_with("inline") || display.starts_with("ruby") => Gap::None,
        _ => Gap::Line,
    }
}

fn heading_level(element: &Element) -> Option<u8> {
    match element.tag.as_bytes() {
        [b'h', digit @ b'1'..=b'6'] => Some(digit - b'0'),
        _ if element.attr("role") == Some("heading") => {
            Some(element.attr("aria-level").and_then(|level| level.parse().ok()).unwrap_or(2))
        }
        _ => None,
    }
}

fn is_one_letter(text: &str) -> bool {
    let mut letters = text.chars().filter(|c| c.is_alphanumeric());
    letters.next().is_some_and(char::is_alphabetic) && letters.next().is_none()
}

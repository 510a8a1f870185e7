//! Turns the nodes of a page into its text.

use super::facts::{Element, Node, Style};
use super::geometry::Rect;
use super::sight::Seen;
use crate::gate::is_word;
use crate::text::{Gap, Mark, MarkKind, PageText, Spacing, Writer};

/// The text of a page, with its frames in place.
pub fn compose(page: &Seen) -> PageText {
    let mut composer = Composer { top_origin: &page.facts.origin, ..Composer::default() };
    composer.frame(page, false);
    composer.end_block();
    composer.visible.finish(composer.hidden)
}

#[derive(Default)]
struct Composer<'a> {
    top_origin: &'a str,
    visible: Writer,
    /// The current block with its hidden words, and whether it has any.
    block: (String, bool),
    hidden: String,
    /// The box and font size of the last words written.
    previous: Option<(Rect, f32)>,
    /// A `<br>` came after them.
    after_break: bool,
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
    shift: Option<Shift>,
    /// The gap that ends the element.
    gap: Gap,
    /// For a box outside the flow: the text's length and the waiting gap before it.
    before: Option<(usize, Gap)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shift {
    Raised,
    Lowered,
    Ruby,
}

impl<'a> Composer<'a> {
    fn frame(&mut self, frame: &Seen<'a>, third_party: bool) {
        let third_party = third_party || frame.facts.origin != self.top_origin;
        let root = Look { third_party, ..Look::default() };
        let mut looks: Vec<Look> = Vec::new();
        for (node, &visible) in frame.facts.nodes.iter().zip(&frame.visible) {
            let look = *looks.last().unwrap_or(&root);
            match node {
                Node::Text(..) if look.not_text => {}
                Node::Text(text, rect) => self.text(text, *rect, visible, &look),
                Node::Open(element) => {
                    looks.push(self.open(element, frame.facts.style_of(element), visible, look));
                    if let Some(child) = element.frame.and_then(|slot| frame.children.get(&slot)) {
                        self.frame(child, third_party);
                    }
                }
                Node::Close => {
                    looks.pop();
                    self.close(&look, looks.last().unwrap_or(&root));
                }
            }
        }
    }

    fn open(
        &mut self,
        element: &Element,
        style: Option<&'a Style>,
        shown: bool,
        outer: Look<'a>,
    ) -> Look<'a> {
        let tag = element.tag.as_str();
        let mut look = Look { style, gap: Gap::None, before: None, ..outer };
        look.not_text |= matches!(tag, "head" | "style" | "title");
        look.editable |= element.editable;
        look.uncertain |= element.uncertain;
        look.linked |= tag == "a";
        let Some(style) = style.filter(|_| shown) else {
            // Without a layout, the tag is the only hint of where hidden words part.
            if !matches!(tag, "a" | "b" | "em" | "i" | "span" | "strong") {
                self.block.0.push(' ');
            }
            return look;
        };
        look.struck |= style.text_decoration_line.contains("line-through");
        look.shift = outer.shift.or(shift(tag, style));
        look.gap = match tag {
            "br" if std::mem::replace(&mut self.after_break, true) => Gap::Line,
            "br" | "input" | "select" | "textarea" | "button" => gap(style).max(Gap::Space),
            "iframe" | "text" => Gap::Line,
            _ => gap(style),
        };
        if tag == "wbr" {
            self.previous = None;
        }
        if style.is_out_of_flow() || style.float != "none" {
            look.before = Some((self.visible.text.len(), self.visible.gap));
        }
        self.part(look.gap);
        look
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
        let floats = look.style.is_some_and(|style| style.float != "none");
        match look.before.map(|(length, gap)| (&self.visible.text[length..], gap)) {
            // A label for screen readers does not break the sentence around it.
            Some(("", gap)) => self.visible.gap = gap,
            // A drop cap is the first letter of the word that follows.
            Some((text, _)) if floats && is_one_letter(text) => self.previous = None,
            _ => self.part(look.gap),
        }
    }

    fn text(&mut self, text: &str, rect: Option<Rect>, visible: bool, look: &Look) {
        self.block.0.push_str(text);
        let Some(style) = look.style.filter(|_| visible) else {
            self.block.1 |= !text.trim().is_empty();
            if look.uncertain && !text.trim().is_empty() {
                self.visible.doubt();
            }
            return;
        };
        if let Some(rect) = rect {
            if look.shift.is_none() && self.stands_apart(text, rect, style.font_size) {
                self.visible.widen(Gap::Space);
            }
            self.previous = look.shift.is_none().then_some((rect, style.font_size));
        }
        let spacing = match style.white_space_collapse.as_str() {
            "collapse" => Spacing::Collapsed,
            "preserve-breaks" => Spacing::Breaks,
            _ => Spacing::All,
        };
        let kinds = [
            (look.struck, MarkKind::Struck),
            (look.editable, MarkKind::Editable),
            (look.uncertain, MarkKind::Uncertain),
            (look.third_party, MarkKind::ThirdParty),
            (spacing != Spacing::Collapsed, MarkKind::Preformatted),
            (style.text_transform == "uppercase", MarkKind::Uppercase),
            (style.text_transform == "lowercase", MarkKind::Lowercase),
            (style.text_transform == "capitalize", MarkKind::Capitalized),
        ];
        let kinds: Vec<_> =
            kinds.into_iter().filter_map(|(has, kind)| has.then_some(kind)).collect();
        let shifted = look.shift.map(|shift| self.shifted(text, shift));
        if let Some(start) = self.visible.write(shifted.as_deref().unwrap_or(text), spacing, &kinds)
        {
            self.after_break = false;
            if look.shift.is_some() {
                self.shifted_from.get_or_insert(start);
                self.shifted_link = look.linked;
            }
        }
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

    /// Writes a raised or lowered number with Unicode's own digits, so that 10⁶ never reads as 106.
    fn shifted(&self, text: &str, shift: Shift) -> String {
        let forms = match shift {
            Shift::Raised => "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻",
            Shift::Lowered => "₀₁₂₃₄₅₆₇₈₉₊₋₋₋",
            Shift::Ruby => return text.to_owned(),
        };
        let is_prose = |c: char| c.is_alphabetic() || c == '[';
        let so_far = self.shifted_from.map_or("", |start| &self.visible.text[start..]);
        let end =
            if so_far.contains(is_prose) { 0 } else { text.find(is_prose).unwrap_or(text.len()) };
        let form = |c| "0123456789+-−–".chars().zip(forms.chars()).find(|(plain, _)| *plain == c);
        text[..end]
            .chars()
            .map(|c| form(c).map_or(c, |(_, form)| form))
            .chain(text[end..].chars())
            .collect()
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

/// Common style sheets raise `<sup>` by positioning, so the tag counts as well as the alignment.
fn shift(tag: &str, style: &Style) -> Option<Shift> {
    match (tag, style.vertical_align.as_str()) {
        ("rt", _) => Some(Shift::Ruby),
        _ if !style.display.starts_with("inline") => None,
        ("sup", _) | (_, "super") => Some(Shift::Raised),
        ("sub", _) | (_, "sub") => Some(Shift::Lowered),
        _ => None,
    }
}

/// Tells a footnote mark from an exponent, an ordinal ending or a price's cents.
pub fn is_footnote(before: &str, run: &str, linked: bool) -> bool {
    let bracketed = run.starts_with('[') && run.ends_with(']');
    let symbols = run.chars().all(|c| "*†‡§¶".contains(c));
    let short = run.chars().filter(|c| c.is_alphabetic()).count() <= 1;
    let after_clause = before.ends_with(['.', ',', ';', ':', '!', '?', '"', '”', '’', ']', '。']);
    bracketed
        || symbols
        || (short && (after_clause || (linked && !before.ends_with(char::is_numeric))))
}

fn is_one_letter(text: &str) -> bool {
    let mut letters = text.chars().filter(|c| c.is_alphanumeric());
    letters.next().is_some_and(char::is_alphabetic) && letters.next().is_none()
}

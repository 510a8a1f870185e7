//! Writes what is drawn and is not a node's text, and decides whether a quote may leave it out.

use super::pictures::{Picture, Stand};
use super::{Composer, Look, gap};
use crate::page::drawn::{Formula, Generated};
use crate::page::facts::{Node, Style};
use crate::page::tree::Tree;
use crate::text::{Gap, MarkKind, Spacing};

const OPENING: &str = "\"'`“„‘‚«‹([{";
/// How many nodes are searched for the next word.
const LOOK_AHEAD: usize = 200;

impl Composer<'_> {
    /// The `::before` or `::after` at the node `at`.
    pub(super) fn generated(&mut self, tree: &Tree, at: usize, generated: &Generated, look: &Look) {
        let Some((element, style)) = tree.element(at).zip(look.style) else { return };
        let (text, bare) = (generated.text.as_str(), generated.text.trim());
        let is_symbol = style.draws_symbols_for(bare);
        if generated.has_picture || is_symbol {
            let symbol = Picture::symbol(look.holder, "");
            let noun = if is_symbol { symbol.noun } else { "picture" };
            self.picture(tree, at, &Picture { noun, ..symbol }, look);
            if is_symbol {
                return;
            }
        }
        let (is_before, next) = (element.tag == "::before", next_character(tree, at));
        let is_apart = element.apart || style.is_out_of_flow() || style.float != "none";
        let is_sign = !element.apart
            && generated.may_be_sign()
            && is_before
            && next.is_some_and(char::is_numeric);
        let is_ornament = !is_sign && generated.is_ornament();
        let is_first = self.visible.starts_line();
        let is_code = style.white_space_collapse != "collapse";
        if is_first && is_before && is_number(bare) && (generated.has_counter || is_code) {
            return self.visible.number(bare);
        }
        if bare.is_empty()
            || (is_ornament && is_first && (next.is_none() || !OPENING.contains(bare)))
        {
            return self.visible.widen(if text.contains('\n') && is_code {
                Gap::Line
            } else {
                Gap::Space
            });
        }
        // On the side of its element's own words, it is a part of them unless there is room between.
        let touches_word = self.visible.touching().is_some_and(char::is_alphanumeric);
        let is_outer_side = is_before || self.visible.text.len() == look.holder_start;
        if touches_word && text.starts_with(char::is_alphanumeric) && (is_apart || is_outer_side) {
            self.visible.widen(Gap::Space);
        }
        let kinds = look.kinds(style, is_ornament.then_some(MarkKind::Ornament));
        let spelt = look.shift.map(|shift| shift.spell("", text));
        self.write(spelt.as_deref().unwrap_or(text), Spacing::Collapsed, &kinds, look);
        self.block.0.push_str(text);
        self.previous = None;
        self.ends_word = (is_apart || !is_before) && text.ends_with(char::is_alphanumeric);
        if is_before && element.apart {
            self.visible.widen(Gap::Space);
        }
    }

    /// A list item's. A bullet is left out.
    pub(super) fn marker(&mut self, marker: &Generated, look: &Look) {
        let text = marker.text.trim();
        if marker.has_counter && is_number(text) {
            self.visible.number(text);
        } else if let Some(style) = look.style.filter(|_| !marker.is_ornament()) {
            self.write(&format!("{text} "), Spacing::Collapsed, &look.kinds(style, None), look);
        }
    }

    pub(super) fn formula(&mut self, formula: &Formula, look: &Look) {
        let Some(style) = look.style else { return };
        // A whole number and its fraction: 1 1/2.
        if self.visible.touching().is_some_and(char::is_numeric)
            && formula.line.starts_with(|c: char| c.is_ascii_digit())
        {
            self.visible.widen(Gap::Space);
        }
        if formula.is_exact {
            let kinds = look.kinds(style, Some(MarkKind::Formula));
            self.write(&formula.line, Spacing::Collapsed, &kinds, look);
            self.visible.end_mark(MarkKind::Formula);
        } else {
            self.visible.stand_in("formula", &formula.line, &look.kinds(style, None));
        }
        self.block.0.push_str(&formula.line);
        (self.previous, self.after_break) = (None, false);
    }

    pub(super) fn picture(&mut self, tree: &Tree, at: usize, picture: &Picture, look: &Look) {
        let Some(style) = look.style else { return };
        let is_in_line = look.gap == Gap::None;
        let before = self.visible.text.chars().next_back().filter(|_| !self.visible.starts_line());
        let stand = Stand {
            before: before.filter(|_| is_in_line),
            after: next_character(tree, at).filter(|_| is_in_line),
            is_in_control: look.in_control,
            is_in_cell: look.cell_start == Some(self.visible.text.len()),
        };
        if picture.is_read(&stand) {
            self.visible.stand_in(picture.noun, &picture.label, &look.kinds(style, None));
            (self.previous, self.after_break) = (None, false);
        }
    }
}

/// The first that follows the node `at` on its line.
fn next_character(tree: &Tree, at: usize) -> Option<char> {
    for next in (tree.partner(at) + 1..tree.nodes().len()).take(LOOK_AHEAD) {
        let element = match &tree.nodes()[next] {
            Node::Text(text, _) => match text.trim_start().chars().next() {
                Some(first) if tree.is_shown(next) => return Some(first),
                _ => continue,
            },
            Node::Open(_) => next,
            Node::Close => tree.partner(next),
        };
        let is_generated = tree.element(element).is_some_and(|own| own.content.is_some());
        let breaks = |style| gap(style) >= Gap::Line && !Style::is_out_of_flow(style);
        if !is_generated && tree.style(element).is_some_and(breaks) {
            return None;
        }
    }
    None
}

/// Like 3., 2.1, (b) or iv), and not like "Step 3".
fn is_number(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphabetic());
    let is_numeral = |word: &str| {
        word.chars().count() <= 2 || word.chars().all(|c| "ivxlcdmIVXLCDM".contains(c))
    };
    text.contains(char::is_alphanumeric)
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || c.is_whitespace() || ".)(][:-–§#".contains(c))
        && words.all(is_numeral)
}

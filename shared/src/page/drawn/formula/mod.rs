//! Finds formulas, however they are typeset, and writes each as one line.

mod line;
mod structure;

use unicode_normalization::UnicodeNormalization;

use self::structure::{Expression, Source};
use crate::page::facts::{Element, Style};
use crate::page::geometry::Rect;
use crate::page::tree::Tree;

/// The most nodes in a formula, and in a fraction that is stacked by a style sheet.
const MAX_NODES: usize = 50_000;
const MAX_STACKED_NODES: usize = 24;
const MAX_STACKED_LETTERS: usize = 12;

#[derive(Default)]
pub(in crate::page) struct Formula {
    pub line: String,
    /// Otherwise the line is at best a description.
    pub is_exact: bool,
}

impl Formula {
    /// The formula that this element is, if a person sees one.
    pub(super) fn at(tree: &Tree, at: usize, element: &Element, style: &Style) -> Option<Self> {
        let is_typeset = |class: &str| {
            let is_mathjax = ["MathJax", "MathJax_CHTML", "MathJax_SVG"].contains(&class);
            class == "katex" || (is_mathjax && element.tag != "mjx-container")
        };
        let source = match element.tag.as_str() {
            "math" => Source::Native,
            "mjx-container" if element.attr("jax") == Some("SVG") => Source::Svg,
            "mjx-container" => Source::Chtml,
            _ if element.attr("class").is_some_and(|all| all.split(' ').any(is_typeset)) => {
                Source::Twin
            }
            _ if style.display.starts_with("inline-") => return stacked(tree, at),
            _ => return None,
        };
        let mut inside = tree.inside(at).take(MAX_NODES);
        let is_drawn = |at| match tree.element(at) {
            Some(own) if own.tag == "svg" => tree.seen.shows_picture(at),
            Some(own) => own.content.is_some() && tree.is_shown(at),
            None => tree.texts(at..at + 1).any(|(.., is_shown)| is_shown),
        };
        inside.any(is_drawn).then(|| match source {
            _ if tree.inside(at).len() > MAX_NODES => Self::default(),
            Source::Twin => by_twin(tree, at),
            _ => line::of(&Expression::inside(tree, at, source)),
        })
    }
}

/// KaTeX and MathJax 2 draw with positioned boxes, and keep MathML beside them for screen readers.
/// Nobody sees that, so it is believed only if it has the letters and digits that are drawn.
fn by_twin(tree: &Tree, at: usize) -> Formula {
    let is_math = |inner: &usize| tree.element(*inner).is_some_and(|own| own.tag == "math");
    let (inside, twin) = (tree.inside(at), tree.inside(at).find(is_math));
    let around = twin.map_or([inside.clone(), 0..0], |twin| {
        [inside.start..twin, tree.partner(twin)..inside.end]
    });
    let texts = around.iter().flat_map(|nodes| tree.texts(nodes.clone()));
    let mut drawn: String =
        texts.filter(|(.., is_shown)| *is_shown).map(|(text, ..)| text).collect();
    let elements = || around.iter().cloned().flatten().filter_map(|inner| tree.element(inner));
    let Some(twin) = twin else {
        let is_flat = elements().all(|own| {
            own.tag != "svg" && !["vlist", "rlap", "llap"].iter().any(|class| own.has_class(class))
        });
        let is_exact = is_flat && tree.element(at).is_some_and(|own| own.has_class("katex"));
        return Formula { line: if is_exact { drawn } else { String::new() }, is_exact };
    };
    let glyph = |own: &Element| {
        structure::from_hex(own.attr("href").or(own.attr("xlink:href"))?.rsplit('-').next()?)
    };
    drawn.extend(elements().filter_map(glyph));
    // KaTeX can be told to leave the drawing to the browser.
    if drawn.is_empty() {
        return line::of(&Expression::inside(tree, twin, Source::Native));
    }
    let expression = Expression::inside(tree, twin, Source::Twin);
    if letters(&drawn) == letters(&expression.glyphs()) {
        line::of(&expression)
    } else {
        Formula::default()
    }
}

/// Sorted, since a fraction is drawn from the bottom up.
fn letters(text: &str) -> Vec<char> {
    let is_accent = |c: &char| ('\u{2b0}'..='\u{2ff}').contains(c);
    let mut letters: Vec<_> =
        text.nfkd().filter(|c| c.is_alphanumeric() && !is_accent(c)).collect();
    letters.sort_unstable();
    letters
}

/// Two short figures in a box inside a line, one above the other.
fn stacked(tree: &Tree, at: usize) -> Option<Formula> {
    let inside = Some(tree.inside(at)).filter(|inside| inside.len() <= MAX_STACKED_NODES)?;
    let texts: Vec<_> = tree.texts(inside).filter(|(.., is_shown)| *is_shown).collect();
    let [(one, Some(first), _), (other, Some(second), _)] = texts[..] else { return None };
    let middle = |rect: Rect| rect.1.midpoint(rect.3);
    let is_stacked = first.within(second).width() >= first.width().min(second.width()) / 2.0
        && (middle(first) - middle(second)).abs() >= first.height().min(second.height()) / 2.0;
    let (top, bottom) = if middle(first) < middle(second) { (one, other) } else { (other, one) };
    let (top, bottom) = (top.trim(), bottom.trim());
    let is_whole = |text: &str| text.len() <= 4 && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_term = |text: &str| {
        let mut words = text.split(|c: char| !c.is_alphabetic());
        text.chars().count() <= MAX_STACKED_LETTERS
            && !text.contains(['$', '€', '£', '¥', ':'])
            && words.all(|word| word.chars().count() <= 1)
    };
    // Before a letter, the two are an isotope's numbers.
    let next = tree.nodes().get(tree.partner(at) + 1);
    let is_prefix = matches!(next, Some(crate::page::Node::Text(text, _)) if text.starts_with(char::is_uppercase));
    let is_exact = is_whole(top) && is_whole(bottom) && !is_prefix;
    let line = if is_exact { format!("{top}/{bottom}") } else { format!("{top} above {bottom}") };
    (is_stacked && is_term(top) && is_term(bottom)).then_some(Formula { line, is_exact })
}

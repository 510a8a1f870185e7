//! A formula's structure in MathML's terms, read from MathML or from what MathJax draws.

use crate::page::facts::{Element, Node};
use crate::page::tree::Tree;

const MAX_DEPTH: usize = 120;
const TOKENS: [&str; 5] = ["mi", "mn", "mo", "mtext", "ms"];
/// Those that MathJax draws under their own names. Its other boxes only lay these out.
const SCHEMATA: &str = "mrow texatom mstyle mpadded mphantom mspace semantics maction merror mfrac msqrt \
    mroot msub msup msubsup munder mover munderover mmultiscripts menclose mfenced mtable mtr mlabeledtr mtd";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    /// MathML that the browser draws.
    Native,
    /// MathML that stands for something else that is drawn.
    Twin,
    Chtml,
    Svg,
}

#[derive(Default)]
pub(super) struct Expression<'a> {
    pub name: String,
    pub element: Option<&'a Element>,
    /// Of a token.
    pub text: String,
    pub children: Vec<Self>,
    /// Where it belongs among its siblings, if it is not drawn in that order.
    rank: i64,
}

impl<'a> Expression<'a> {
    /// The row of all that is in an element.
    pub fn inside(tree: &Tree<'a>, at: usize, source: Source) -> Self {
        let reader = Reader { tree, source };
        Self { name: "mrow".to_owned(), children: reader.children(at, "", 0), ..Self::default() }
    }

    pub fn attr(&self, name: &str) -> Option<&'a str> {
        self.element?.attr(name)
    }

    pub fn glyphs(&self) -> String {
        self.text.clone() + &self.children.iter().map(Self::glyphs).collect::<String>()
    }
}

struct Reader<'t, 'a> {
    tree: &'t Tree<'a>,
    source: Source,
}

impl<'a> Reader<'_, 'a> {
    /// `parent` is the schema whose arguments they are.
    fn children(&self, at: usize, parent: &str, depth: usize) -> Vec<Expression<'a>> {
        if depth > MAX_DEPTH {
            return vec![Expression::default()];
        }
        let mut children = Vec::new();
        for (child, element) in self.tree.children(at) {
            let is_unseen = match element.tag.as_str() {
                "annotation" | "annotation-xml" | "mjx-assistive-mml" | "mjx-speech"
                | "mjx-surd" | "defs" => true,
                _ => {
                    element.content.is_some()
                        || (self.source != Source::Twin && !self.tree.is_shown(child))
                }
            };
            // In a browser, KaTeX writes a thin space as bare text between two elements.
            if matches!(&self.tree.nodes()[child - 1], Node::Text(gap, _) if !gap.is_ascii() && gap.trim().is_empty())
                && parent == "mrow"
            {
                children.push(Expression { name: "mspace".to_owned(), ..Expression::default() });
            }
            match self.name(element, parent) {
                _ if is_unseen => {}
                Some(name) => children.push(self.expression(child, element, name, depth)),
                None => {
                    // What MathJax wraps as a base is an expression of its own.
                    let parent = if element.tag == "mjx-base" { "" } else { parent };
                    let mut inner = self.children(child, parent, depth + 1);
                    for (position, one) in (0..).zip(&mut inner) {
                        one.rank = match element.tag.as_str() {
                            "mjx-script" => 2 - position,
                            "mjx-under" | "mjx-root" => 1,
                            "mjx-over" => 2,
                            _ => one.rank,
                        };
                    }
                    children.extend(inner);
                }
            }
        }
        children
    }

    fn name(&self, element: &Element, parent: &str) -> Option<String> {
        let name = match self.source {
            // The browser draws no fences for it.
            Source::Native if element.tag == "mfenced" => return Some("mrow".to_owned()),
            Source::Native | Source::Twin => return Some(element.tag.clone()),
            Source::Chtml if element.tag == "mjx-munder" && parent == "munderover" => return None,
            Source::Chtml => element.tag.strip_prefix("mjx-")?.to_owned(),
            Source::Svg => element.attr("data-mml-node")?.to_ascii_lowercase(),
        };
        SCHEMATA.split(' ').chain(TOKENS).any(|known| known == name).then_some(name)
    }

    fn expression(
        &self,
        at: usize,
        element: &'a Element,
        name: String,
        depth: usize,
    ) -> Expression<'a> {
        let mut expression = Expression { element: Some(element), ..Expression::default() };
        if TOKENS.contains(&name.as_str()) && !self.holds_more_than_glyphs(at) {
            return Expression { text: self.glyphs(at), name, ..expression };
        }
        let mut children =
            if name == "mphantom" { Vec::new() } else { self.children(at, &name, depth + 1) };
        children.sort_by_key(|child| child.rank);
        if self.source == Source::Svg {
            if matches!(name.as_str(), "msqrt" | "mroot") {
                children.retain(|child| child.name != "mo" || !child.text.contains(['√', '⎷']));
                // An index is the smaller, and is drawn first or last by the version.
                let is_small = |child: &Expression| {
                    child.attr("transform").is_some_and(|how| how.contains("scale"))
                };
                children.sort_by_key(|child| name == "mroot" && is_small(child));
            }
            if let ("msubsup" | "munderover", [_, scripts @ ..]) =
                (name.as_str(), &mut children[..])
            {
                scripts.sort_by_key(|script| script.attr("transform").and_then(height));
            }
        }
        let is_barless = name == "mfrac" && self.is_barless(at, element);
        expression.name = if is_barless { "stack".to_owned() } else { name };
        Expression { children, ..expression }
    }

    /// KaTeX puts whole formulas into an operator.
    fn holds_more_than_glyphs(&self, at: usize) -> bool {
        self.source == Source::Twin && self.tree.children(at).next().is_some()
    }

    fn is_barless(&self, at: usize, element: &Element) -> bool {
        let child = |at, tag| self.tree.children(at).find(|(_, own)| own.tag == tag);
        match self.source {
            Source::Native | Source::Twin => element.attr("linethickness").is_some_and(|width| {
                width.trim_end_matches(char::is_alphabetic).parse() == Ok(0.0_f32)
            }),
            Source::Chtml => {
                child(at, "mjx-frac").is_some_and(|(_, own)| own.attr("atop").is_some())
            }
            Source::Svg => child(at, "rect").is_none(),
        }
    }

    fn glyphs(&self, at: usize) -> String {
        let (mut text, mut next) = (String::new(), at + 1);
        while next < self.tree.inside(at).end {
            match &self.tree.nodes()[next] {
                Node::Text(own, _) if self.source != Source::Native || self.tree.is_shown(next) => {
                    text.push_str(own)
                }
                Node::Open(own) => {
                    let mut classes = own.attr("class").unwrap_or_default().split(' ');
                    let class = classes.find_map(|class| from_hex(class.strip_prefix("mjx-c")?));
                    if let Some(glyph) = class.or_else(|| from_hex(own.attr("data-c")?)) {
                        text.push(glyph);
                        next = self.tree.partner(next);
                    }
                }
                _ => {}
            }
            next += 1;
        }
        text
    }
}

pub(super) fn from_hex(code: &str) -> Option<char> {
    char::from_u32(u32::from_str_radix(code, 16).ok()?)
}

/// How far `translate(x, y)` raises a box.
fn height(transform: &str) -> Option<i64> {
    let (_, y) = transform.strip_prefix("translate(")?.split(')').next()?.split_once([',', ' '])?;
    y.trim().parse::<f64>().ok().map(|y| y as i64)
}

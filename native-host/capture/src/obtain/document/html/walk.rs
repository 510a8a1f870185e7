//! One pass over a page, which writes the facts that the probe's walk would, with a verdict on each.

use std::collections::BTreeSet;

use waybill_shared::page::{Element, Node, Style};

use super::contents::{contents, is_editable, takes_generated};
use super::css::{Cascade, Computed, Part, Property, Pseudo};
use super::dom::{Child, Dom, Handle};
use super::doubt::Doubt;
use super::sight::{Sight, Verdict};
use super::spacing::{self, Spacing};
use super::style::Styles;
use super::{generated, place};

/// These are seen or not as a whole.
const PICTURES: [&str; 4] = ["img", "video", "canvas", "svg"];
/// Stands for words that may be drawn and are not known. It is never seen, and leaves a mark.
const UNKNOWN_WORDS: &str = "\u{fffd}";

pub struct Walked {
    pub styles: Vec<Style>,
    pub nodes: Vec<Node>,
    pub visible: Vec<bool>,
    /// Why some of the elements are uncertain.
    pub doubts: BTreeSet<Doubt>,
}

/// `is_guessed` says that the page's encoding was.
pub fn walk(dom: &Dom, cascade: &mut Cascade, is_guessed: bool) -> Walked {
    let (nodes, visible, styles, doubts, spacing) = Default::default();
    let mut walk =
        Walk { cascade, nodes, visible, styles, doubts, spacing, is_guessed, is_dragged: false };
    let top = Look { css: Computed::initial(), sight: Sight::root(), is_shifted: false };
    // An explicit stack, so that no page is too deep.
    let mut open = vec![walk.open(dom.handle(0), Some(&top), 0)];
    while let Some(level) = open.last_mut() {
        let Some((child, is_laid_out)) = level.children.next() else {
            open.pop().into_iter().for_each(|level| walk.close(level));
            continue;
        };
        let look = level.look.as_ref().filter(|_| is_laid_out);
        match child {
            Child::Text(text) => walk.text(&text, look, level.node),
            Child::Element(at) => {
                let inner = walk.open(dom.handle(at), look, level.node);
                open.push(inner);
            }
        }
    }
    Walked {
        styles: walk.styles.list,
        nodes: walk.nodes,
        visible: walk.visible,
        doubts: walk.doubts,
    }
}

struct Walk<'a> {
    cascade: &'a mut Cascade,
    nodes: Vec<Node>,
    visible: Vec<bool>,
    styles: Styles,
    doubts: BTreeSet<Doubt>,
    spacing: Spacing,
    is_guessed: bool,
    /// An earlier box may have pulled everything after it off the page.
    is_dragged: bool,
}

/// An open element.
struct Level<'a> {
    element: Handle<'a>,
    node: usize,
    children: std::vec::IntoIter<(Child, bool)>,
    /// None if it is not laid out.
    look: Option<Look>,
    after: Option<Computed>,
}

struct Look {
    css: Computed,
    sight: Sight,
    /// It is raised, lowered or in a formula.
    is_shifted: bool,
}

impl Walk<'_> {
    fn open<'a>(&mut self, element: Handle<'a>, outer: Option<&Look>, parent: usize) -> Level<'a> {
        let node = self.nodes.len();
        let (css, pseudos) = outer.map(|outer| self.cascade.compute(element, &outer.css)).unzip();
        let may_show = css.as_ref().is_some_and(|css| css.is_doubtful);
        let look = outer.zip(css.filter(|css| css.display != "none")).map(|(outer, css)| Look {
            sight: outer.sight.enter(&element, &css),
            is_shifted: outer.is_shifted || spacing::is_shifted(element.tag(), &css),
            css,
        });
        let facts = Element {
            tag: element.tag().to_owned(),
            attrs: element.attrs.clone(),
            shadow: element.shadow.is_some(),
            editable: is_editable(element),
            ..self.styled(look.as_ref().map(|look| &look.css))
        };
        self.push(Node::Open(Box::new(facts)), look.is_some());
        let children = contents(element, look.as_ref().map(|look| &look.css)).into_iter();
        let mut level = Level { element, node, children, look: None, after: None };
        let Some(mut look) = look else {
            self.doubt(node, may_show.then_some(Doubt::Rule));
            return level;
        };

        self.cascade.enter(element);
        self.spacing.open(&look.css);
        self.is_dragged |= place::drags_followers(&look.css);
        let of_box = look.sight.of_box(&look.css);
        if PICTURES.contains(&element.tag()) {
            self.visible[node] = of_box.is_seen;
            self.doubt(node, of_box.doubt);
        } else if element.is("iframe frame embed") && of_box.is_seen {
            self.unknown_words(node, Doubt::Frame);
        } else if element.children.is_empty() && of_box.is_seen && place::is_patch(&look.css) {
            self.doubt(parent, Some(Doubt::Layout));
        } else if look
            .css
            .parts(Property::Content)
            .iter()
            .any(|part| matches!(part, Part::Call(..)))
        {
            // A picture takes the place of its children.
            look.sight.unsettle();
        }
        for (pseudo, css) in pseudos.into_iter().flatten() {
            match pseudo {
                _ if !takes_generated(element, &look.css) => {}
                Pseudo::Marker if !look.css.display.ends_with("list-item") => {}
                Pseudo::Marker | Pseudo::Before => {
                    self.generated(pseudo, &css, element, &look, node)
                }
                Pseudo::After => level.after = Some(css),
                Pseudo::DetailsContent => {
                    self.doubt(node, element.is("details").then_some(Doubt::Rule))
                }
                _ if look.sight.enter(&element, &css).of_text(&css)
                    != look.sight.of_text(&look.css) =>
                {
                    self.doubt(node, Some(Doubt::Layout));
                }
                _ => {}
            }
        }
        Level { look: Some(look), ..level }
    }

    fn close(&mut self, level: Level) {
        let Level { element, node, look, after, .. } = level;
        if let Some(look) = look {
            if let Some(css) = after {
                self.generated(Pseudo::After, &css, element, &look, node);
            }
            self.spacing.close(&look.css);
            self.cascade.leave(element);
        }
        self.push(Node::Close, false);
    }

    fn text(&mut self, text: &str, look: Option<&Look>, parent: usize) {
        let is_seen = match look {
            None => false,
            // White space parts words even where it is not painted.
            Some(look) if text.trim().is_empty() => {
                self.spacing.parts(text, look.css.font_size, look.is_shifted);
                true
            }
            Some(look) => {
                let verdict = self.verdict(look.sight, &look.css, text);
                self.doubt(parent, verdict.doubt);
                if verdict.is_seen && self.spacing.parts(text, look.css.font_size, look.is_shifted)
                {
                    self.push(Node::Text(" ".to_owned(), None), true);
                }
                verdict.is_seen
            }
        };
        self.push(Node::Text(text.to_owned(), None), is_seen);
    }

    fn generated(
        &mut self,
        pseudo: Pseudo,
        css: &Computed,
        element: Handle,
        outer: &Look,
        parent: usize,
    ) {
        let content = generated::content(css).filter(|_| css.display != "none");
        if content.is_none() && !css.is_doubtful {
            return;
        }
        let sight = outer.sight.enter(&element, css);
        let verdict = self.verdict(sight, css, content.as_deref().unwrap_or_default());
        let (tag, room) = match pseudo {
            Pseudo::After => ("::after", spacing::room_before(css)),
            Pseudo::Before => ("::before", spacing::room_after(css)),
            _ => ("::marker", 0.0),
        };
        let (node, is_seen) = (self.nodes.len(), verdict.is_seen && content.is_some());
        if content.is_some() && sight.of_box(css).is_seen && place::is_patch(css) {
            self.doubt(parent, Some(Doubt::Layout));
        }
        let styled = self.styled(content.is_some().then_some(css));
        let apart = spacing::is_gap(room, css.font_size);
        let facts = Element { tag: tag.to_owned(), content, apart, ..styled };
        self.push(Node::Open(Box::new(facts)), is_seen);
        match verdict.doubt.filter(|_| css.is_doubtful || generated::says_something(css)) {
            Some(doubt) if is_seen && generated::says_something(css) => {
                self.doubt(node, Some(doubt))
            }
            Some(doubt) => self.unknown_words(node, doubt),
            None => {}
        }
        self.push(Node::Close, false);
    }

    fn verdict(&self, mut sight: Sight, css: &Computed, text: &str) -> Verdict {
        if self.is_dragged {
            sight.unsettle();
        }
        let Verdict { is_seen, doubt } = sight.of_text(css);
        let is_garbled = is_seen && self.is_guessed && !text.is_ascii();
        Verdict { is_seen, doubt: doubt.or(is_garbled.then_some(Doubt::Encoding)) }
    }

    fn styled(&mut self, css: Option<&Computed>) -> Element {
        let (style, counters) =
            (css.map(|css| self.styles.add(css)), css.and_then(generated::counters));
        Element { style, counters, ..Element::default() }
    }

    fn unknown_words(&mut self, node: usize, doubt: Doubt) {
        self.doubt(node, Some(doubt));
        self.push(Node::Text(UNKNOWN_WORDS.to_owned(), None), false);
    }

    fn doubt(&mut self, node: usize, doubt: Option<Doubt>) {
        if let (Some(Node::Open(element)), Some(doubt)) = (self.nodes.get_mut(node), doubt) {
            element.uncertain = true;
            self.doubts.insert(doubt);
        }
    }

    fn push(&mut self, node: Node, is_visible: bool) {
        self.nodes.push(node);
        self.visible.push(is_visible);
    }
}

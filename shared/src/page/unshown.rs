//! Notices text that a page has, or is about to have, and does not show yet.

use super::facts::{Element, Node};
use super::sight::Seen;
use super::tree::Tree;

/// Fewer hidden words than this are a label that shows under the mouse.
const MIN_WORDS: usize = 3;
const MAX_SEARCHED: usize = 2000;
/// In the class of an empty box that a script will fill.
const WAITING: [&str; 7] =
    ["lazy", "skeleton", "spinner", "loading", "infinite", "sentinel", "deferred"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Unshown {
    pub closed_sections: usize,
    pub other_tabs: usize,
    /// Below the viewport, something is transparent or empty until it is scrolled to.
    pub awaits_scrolling: bool,
}

/// What an open element hands down.
#[derive(Clone, Copy, Default)]
struct Outer {
    is_shown: bool,
    is_out_of_flow: bool,
    is_faded: bool,
    /// Navigation has menus that open, and they are not the page's content.
    is_menu: bool,
}

impl Unshown {
    pub fn of(seen: &Seen) -> Self {
        let (tree, fold) = (Tree::of(seen), seen.facts.viewport.3);
        let (mut unshown, mut open) = (Self::default(), Vec::<Outer>::new());
        // An empty box is not measured, so it is placed by the words that follow it.
        let mut is_waiting = false;
        let (mut tabs, mut panels) = (0, 0);
        for (at, node) in tree.nodes().iter().enumerate() {
            let outer =
                open.last().copied().unwrap_or(Outer { is_shown: true, ..Outer::default() });
            let is_content = outer.is_shown && !outer.is_menu;
            let is_in_flow = is_content && !outer.is_out_of_flow;
            match node {
                Node::Open(element) => {
                    let (style, role) = (tree.style(at), element.attr("role"));
                    let hides = || tree.texts(near(&tree, at)).any(|(.., is_shown)| !is_shown);
                    let is_closed = element.is_closed_details();
                    let is_there = is_content && style.is_some();
                    unshown.closed_sections += usize::from(is_there && is_closed && hides());
                    let is_other =
                        role == Some("tab") && element.attr("aria-selected") != Some("true");
                    tabs += usize::from(is_there && is_other);
                    panels += usize::from(
                        is_content && role == Some("tabpanel") && {
                            !tree.texts(near(&tree, at)).any(|(.., is_shown)| is_shown) && hides()
                        },
                    );
                    is_waiting |=
                        is_in_flow && style.is_some() && is_placeholder(&tree, at, element);
                    open.push(Outer {
                        is_shown: style.is_some(),
                        is_out_of_flow: outer.is_out_of_flow
                            || style.is_some_and(|own| own.is_out_of_flow()),
                        is_faded: outer.is_faded
                            || style
                                .is_some_and(|own| own.opacity < 0.1 || own.visibility == "hidden"),
                        is_menu: outer.is_menu
                            || element.tag == "nav"
                            || role == Some("navigation"),
                    });
                }
                Node::Text(text, Some(rect)) if is_in_flow => {
                    let is_unrevealed = outer.is_faded
                        && !tree.is_shown(at)
                        && (text.split_whitespace().count() >= MIN_WORDS || text.len() > 30);
                    let waits =
                        std::mem::take(&mut is_waiting) || is_unrevealed || says_loading(text);
                    unshown.awaits_scrolling |= waits && rect.1 >= fold;
                }
                Node::Text(..) => {}
                Node::Close => drop(open.pop()),
            }
        }
        unshown.awaits_scrolling |= is_waiting && seen.facts.reach.3 > fold + 1.0;
        unshown.other_tabs = panels.max(tabs);
        seen.children.values().map(Self::of).fold(unshown, |all, frame| Self {
            closed_sections: all.closed_sections + frame.closed_sections,
            other_tabs: all.other_tabs + frame.other_tabs,
            awaits_scrolling: all.awaits_scrolling || frame.awaits_scrolling,
        })
    }
}

fn near(tree: &Tree, at: usize) -> std::ops::Range<usize> {
    at + 1..tree.inside(at).end.min(at + MAX_SEARCHED)
}

fn is_placeholder(tree: &Tree, at: usize, element: &Element) -> bool {
    let is_picture =
        |at| tree.element(at).is_some_and(|own| ["img", "video", "picture"].contains(&&*own.tag));
    let says_so = element.attrs.iter().any(|(name, value)| match name.as_str() {
        "class" | "id" => WAITING.iter().any(|word| value.contains(word)),
        "aria-busy" => value == "true",
        "loading" => value == "lazy" && element.frame.is_none(),
        "hx-trigger" => value.contains("revealed") || value.contains("intersect"),
        name => name.starts_with("data-lazy"),
    });
    says_so
        && !tree.style(at).is_some_and(|style| style.background_image)
        && !(at..near(tree, at).end).any(is_picture)
        && tree.texts(near(tree, at)).next().is_none()
}

fn says_loading(text: &str) -> bool {
    let text = text.trim();
    text.len() < 30 && text.starts_with("Loading") && (text.ends_with("...") || text.ends_with('…'))
}

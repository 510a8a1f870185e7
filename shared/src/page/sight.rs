//! Decides which of a page's words a person could see, scrolling as needed.

use std::collections::BTreeMap;

use super::clipping::{MIN_HEIGHT, cut_out, filter_opacity, overflow};
use super::facts::{Element, Facts, Frame, Node, Style};
use super::geometry::{Colour, Rect};

const MIN_OPACITY: f32 = 0.06;
/// How many painted boxes are searched for one that lies behind faint text.
const MAX_BACKDROPS: usize = 2000;

/// A frame with the verdict on each of its nodes.
pub struct Seen<'a> {
    pub(super) facts: &'a Facts,
    /// For a text node: it can be read. For an element: it is laid out, and not hidden as a whole.
    pub(super) visible: Vec<bool>,
    pub(super) children: BTreeMap<u32, Seen<'a>>,
    unread: usize,
}

impl<'a> Seen<'a> {
    pub fn of(page: &'a Frame) -> Self {
        Self::inside(page, true, Some(Colour::WHITE))
    }

    /// How many frames are on view whose documents could not be read.
    pub fn unread_frames(&self) -> usize {
        self.unread + self.children.values().map(Self::unread_frames).sum::<usize>()
    }

    fn inside(frame: &'a Frame, shown: bool, paper: Option<Colour>) -> Self {
        let facts = &frame.facts;
        let mut seen = Self { facts, visible: Vec::new(), children: BTreeMap::new(), unread: 0 };
        let backdrops = backdrops(facts);
        let root = Scope::root(facts, shown, paper);
        let mut scopes: Vec<Scope> = Vec::new();
        for (at, node) in facts.nodes.iter().enumerate() {
            let scope = scopes.last().unwrap_or(&root);
            match node {
                Node::Text(text, rect) => seen.visible.push(match rect {
                    Some(rect) => scope.shows(*rect) && scope.legible(*rect, at, &backdrops),
                    // White space has no box worth measuring.
                    None => scope.shown && !scope.folded && text.trim().is_empty(),
                }),
                Node::Open(element) => {
                    let inner = scope.enter(element, facts.style_of(element), at);
                    seen.visible.push(inner.shown);
                    if let Some(slot) = element.frame {
                        let on_view = element.rect.is_some_and(|rect| inner.shows_frame(rect));
                        match frame.children.get(&slot) {
                            Some(child) => {
                                seen.children
                                    .insert(slot, Self::inside(child, on_view, inner.paper));
                            }
                            None => seen.unread += usize::from(on_view),
                        }
                    }
                    scopes.push(inner);
                }
                Node::Close => {
                    seen.visible.push(false);
                    scopes.pop();
                }
            }
        }
        seen
    }
}

/// What an element's ancestors do to the things inside it.
#[derive(Clone, Copy)]
struct Scope<'a> {
    style: Option<&'a Style>,
    shown: bool,
    /// A closed `<details>`, which shows only its summary.
    folded: bool,
    opacity: f32,
    /// The area left for boxes in the flow. Positioned boxes escape some ancestors' clipping.
    clip: Rect,
    clip_absolute: Rect,
    clip_fixed: Rect,
    /// The colour behind; none over a picture.
    paper: Option<Colour>,
    /// The node that last painted an opaque background, and its box.
    paper_source: (usize, Rect),
    /// The colour behind that node.
    outer_paper: Option<Colour>,
    /// Letters are filled with an ancestor's background.
    stencil: bool,
    /// The root's overflow is `visible`, so the body's belongs to the viewport.
    body_scrolls_page: bool,
}

impl<'a> Scope<'a> {
    fn root(facts: &Facts, shown: bool, paper: Option<Colour>) -> Self {
        let paper = if facts.dark { Some(Colour::DARK_CANVAS) } else { paper };
        // A box thrown far to one side widens the page, but nobody scrolls out to it.
        let far = 4.0 * facts.viewport.width().max(1000.0);
        Self {
            style: None,
            shown,
            folded: false,
            opacity: 1.0,
            clip: facts.reach,
            clip_absolute: facts.reach.within(Rect(-far, f32::MIN, far, f32::MAX)),
            clip_fixed: facts.viewport,
            paper,
            paper_source: (0, Rect::ALL),
            outer_paper: paper,
            stencil: false,
            body_scrolls_page: false,
        }
    }

    fn enter(&self, element: &Element, style: Option<&'a Style>, at: usize) -> Self {
        let Some(style) = style else { return Self { shown: false, ..*self } };
        let skipped =
            self.style.is_some_and(skips_contents) || (self.folded && element.tag != "summary");
        let mut inner = Self {
            style: Some(style),
            shown: self.shown && !skipped,
            folded: element.tag == "details" && element.attr("open").is_none(),
            opacity: self.opacity * style.opacity * filter_opacity(&style.filter),
            ..*self
        };
        let is_page = at == 0 || (element.tag == "body" && self.body_scrolls_page);
        inner.body_scrolls_page = at == 0 && style.overflow_x == "visible";
        if style.display != "contents" {
            inner.narrow(element, style, is_page);
            inner.paint(element, style, at);
        }
        inner
    }

    fn narrow(&mut self, element: &Element, style: &Style, is_page: bool) {
        match style.position.as_str() {
            "absolute" => self.clip = self.clip_absolute,
            "fixed" => self.clip = self.clip_fixed,
            _ => {}
        }
        if let Some(rect) = element.rect {
            if let Some(cut) = cut_out(style, rect) {
                for clip in [&mut self.clip, &mut self.clip_absolute, &mut self.clip_fixed] {
                    *clip = clip.within(cut);
                }
            }
            // A page that cannot scroll is waiting for a dialog to close: its text is not hidden.
            if let Some(reach) = element.reach.filter(|_| !is_page && style.display != "inline") {
                let Rect(left, top, right, bottom) = self.clip;
                let across = overflow(
                    &style.overflow_x,
                    (left, right),
                    (rect.0, rect.2),
                    (reach.0, reach.2),
                );
                let down = overflow(
                    &style.overflow_y,
                    (top, bottom),
                    (rect.1, rect.3),
                    (reach.1, reach.3),
                );
                self.clip = Rect(across.0, down.0, across.1, down.1);
            }
        }
        if style.position != "static" {
            self.clip_absolute =
                self.clip.within(if is_page { self.clip_absolute } else { Rect::ALL });
        }
    }

    fn paint(&mut self, element: &Element, style: &Style, at: usize) {
        if style.background_clip == "text" {
            self.stencil = style.background_image || style.background.alpha() > 0.0;
        } else if style.background_image || element.decorated || element.tag == "svg" {
            self.paper = None;
        } else if style.background.alpha() > 0.95 {
            // The root's and the body's backgrounds fill the page, whatever their boxes.
            let fills_page = matches!(element.tag.as_str(), "html" | "body");
            let rect = element.rect.filter(|_| !fills_page).unwrap_or(Rect::ALL);
            (self.outer_paper, self.paper_source) = (self.paper, (at, rect));
            self.paper = Some(style.background.over(Colour::WHITE));
        } else {
            self.paper = self.paper.map(|paper| style.background.over(paper));
        }
    }

    fn is_painted(&self) -> bool {
        self.shown
            && self.opacity >= MIN_OPACITY
            && self
                .style
                .is_some_and(|style| style.visibility == "visible" && !skips_contents(style))
    }

    fn shows(&self, text: Rect) -> bool {
        let part = text.within(self.clip);
        self.is_painted()
            && !self.folded
            && part.height() >= MIN_HEIGHT
            && part.width() >= text.width().min(2.0)
            && self.style.is_some_and(|style| style.font_size >= MIN_HEIGHT)
    }

    fn shows_frame(&self, frame: Rect) -> bool {
        let part = frame.within(self.clip);
        self.is_painted() && part.height() >= MIN_HEIGHT && part.width() >= MIN_HEIGHT
    }

    /// Whether text at `rect` differs from whatever lies behind it.
    fn legible(&self, rect: Rect, at: usize, backdrops: &[Backdrop]) -> bool {
        let Some(style) = self.style else { return false };
        let stands_out = |paper: Option<Colour>| {
            [Some(style.ink), style.outline].into_iter().flatten().any(|ink| {
                let ink = ink.faded(self.opacity);
                paper.map_or(ink.alpha() >= MIN_OPACITY, |paper| ink.stands_out_on(paper))
            })
        };
        let (source, painted) = self.paper_source;
        let paper = if painted.holds_centre_of(rect) { self.paper } else { self.outer_paper };
        if self.stencil || stands_out(paper) {
            return true;
        }
        // A headline over a photograph has no ancestor that explains its colour.
        let first = backdrops.partition_point(|backdrop| backdrop.start <= source);
        let candidates = backdrops[first..].iter().take(MAX_BACKDROPS);
        candidates.take_while(|backdrop| backdrop.start < source_end(backdrops, first)).any(
            |backdrop| {
                !(backdrop.start..backdrop.end).contains(&at)
                    && backdrop.rect.holds_centre_of(rect)
                    && stands_out(
                        backdrop.colour.zip(paper).map(|(colour, paper)| colour.over(paper)),
                    )
            },
        )
    }
}

/// A painted box that could lie behind text which is not inside it.
struct Backdrop {
    /// The range of its nodes.
    start: usize,
    end: usize,
    rect: Rect,
    /// None for a picture.
    colour: Option<Colour>,
}

fn backdrops(facts: &Facts) -> Vec<Backdrop> {
    let mut found: Vec<Backdrop> = Vec::new();
    let mut open = Vec::new();
    for (at, node) in facts.nodes.iter().enumerate() {
        match node {
            Node::Open(element) => {
                let backdrop =
                    facts.style_of(element).zip(element.rect).and_then(|(style, rect)| {
                        let picture = style.background_image
                            || element.decorated
                            || matches!(
                                element.tag.as_str(),
                                "img" | "video" | "canvas" | "svg" | "iframe"
                            );
                        let colour = (!picture).then_some(style.background);
                        let paints = colour.is_none_or(|colour| colour.alpha() > 0.0);
                        paints.then_some(Backdrop { start: at, end: usize::MAX, rect, colour })
                    });
                open.push(backdrop.is_some().then_some(found.len()));
                found.extend(backdrop);
            }
            Node::Close => {
                if let Some(index) = open.pop().flatten() {
                    found[index].end = at;
                }
            }
            Node::Text(..) => {}
        }
    }
    found
}

/// Where the opaque box before `first` ends. Whatever is outside it is covered by it.
fn source_end(backdrops: &[Backdrop], first: usize) -> usize {
    first.checked_sub(1).map_or(usize::MAX, |source| backdrops[source].end)
}

fn skips_contents(style: &Style) -> bool {
    style.content_visibility == "hidden" && style.display != "inline"
}

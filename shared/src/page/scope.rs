//! Follows styles down the tree: what is clipped, faded, and painted behind.

use super::backdrop::{self, Backdrop};
use super::clipping::{MIN_HEIGHT, MIN_WINDOW, cut_out, filter_amount, overflow};
use super::facts::{Element, Facts, Style};
use super::geometry::{Colour, Rect};
use super::reach;

const MIN_OPACITY: f32 = 0.06;
/// A letter with fewer square pixels than this has been shrunk or squeezed past reading.
const MIN_LETTER_AREA: f32 = 4.0;
/// The most blur that text survives, as a part of its size.
const MAX_BLUR: f32 = 0.22;

/// What an element's ancestors do to the things inside it.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    style: Option<&'a Style>,
    pub shown: bool,
    /// A closed `<details>`, which shows only its summary.
    pub folded: bool,
    /// A form field, whose text is reported with the field's own box.
    field: bool,
    opacity: f32,
    blur: f32,
    /// The area left for boxes in the flow. Positioned boxes escape some ancestors' clipping.
    clip: Rect,
    clip_absolute: Rect,
    clip_fixed: Rect,
    /// The colour behind; none over a picture.
    pub paper: Option<Colour>,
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
    pub fn root(facts: &Facts, shown: bool, paper: Option<Colour>) -> Self {
        let paper = if facts.dark { Some(Colour::DARK_CANVAS) } else { paper };
        let reach = reach::of(facts);
        Self {
            style: None,
            shown,
            folded: false,
            field: false,
            opacity: 1.0,
            blur: 0.0,
            clip: reach,
            clip_absolute: reach,
            clip_fixed: facts.viewport,
            paper,
            paper_source: (0, Rect::ALL),
            outer_paper: paper,
            stencil: false,
            body_scrolls_page: false,
        }
    }

    pub fn enter(&self, element: &Element, style: Option<&'a Style>, at: usize) -> Self {
        let Some(style) = style else { return Self { shown: false, ..*self } };
        let skipped =
            self.style.is_some_and(skips_contents) || (self.folded && element.tag != "summary");
        let mut inner = Self {
            style: Some(style),
            shown: self.shown && !skipped,
            folded: element.is_closed_details(),
            field: self.field || matches!(element.tag.as_str(), "input" | "textarea" | "select"),
            opacity: self.opacity
                * style.opacity
                * filter_amount(&style.filter, "opacity").unwrap_or(1.0),
            blur: self.blur.hypot(filter_amount(&style.filter, "blur").unwrap_or(0.0)),
            ..*self
        };
        let is_page = at == 0 || (element.tag == "body" && self.body_scrolls_page);
        inner.body_scrolls_page = at == 0 && style.overflow_x == "visible";
        if style.display != "contents" {
            inner.narrow(element, style, is_page);
            inner.paint(element, style, at);
            if let Some(rect) = element.rect.filter(|_| style.content_visibility == "auto") {
                inner.make_room(rect);
            }
        }
        inner
    }

    fn narrow(&mut self, element: &Element, style: &Style, is_page: bool) {
        // A page that cannot scroll down is waiting for a dialog to close: its text is not hidden.
        let is_body = element.tag == "body";
        match style.position.as_str() {
            "absolute" => self.clip = self.clip_absolute,
            "fixed" if is_body => (self.clip.1, self.clip.3) = (f32::MIN, f32::MAX),
            "fixed" => self.clip = self.clip_fixed,
            _ => {}
        }
        if is_page && matches!(style.overflow_x.as_str(), "hidden" | "clip") {
            self.cut_to(Rect(self.clip_fixed.0, f32::MIN, self.clip_fixed.2, f32::MAX));
        }
        if let Some(rect) = element.rect {
            if let Some(cut) = cut_out(style, rect) {
                self.cut_to(cut);
            }
            if let Some(reach) = element.reach.filter(|_| !is_page && style.display != "inline") {
                let Rect(left, top, right, bottom) = self.clip;
                let across = overflow(
                    &style.overflow_x,
                    (left, right),
                    (rect.0, rect.2),
                    (reach.0, reach.2),
                );
                let down = overflow(
                    if is_body && style.overflow_y != "visible" {
                        "auto"
                    } else {
                        &style.overflow_y
                    },
                    (top, bottom),
                    (rect.1, rect.3),
                    (reach.1, reach.3),
                );
                self.clip = Rect(across.0, down.0, across.1, down.1);
            }
        }
        if style.position != "static" {
            self.clip_absolute = self.clip;
        }
    }

    /// Out of view, a box with `content-visibility: auto` has a stand-in size. Scrolling to it makes
    /// it, and all that holds it, as tall as its content.
    fn make_room(&mut self, rect: Rect) {
        let is_in_reach = self.clip.height() >= MIN_WINDOW && self.clip.holds(rect);
        if is_in_reach && !rect.overlaps(self.clip_fixed) {
            (self.clip.3, self.clip_absolute.3, self.paper_source.1.3) =
                (f32::MAX, f32::MAX, f32::MAX);
        }
    }

    /// A clip that nothing escapes.
    pub fn cut_to(&mut self, area: Rect) {
        for clip in [&mut self.clip, &mut self.clip_absolute, &mut self.clip_fixed] {
            *clip = clip.within(area);
        }
    }

    fn paint(&mut self, element: &Element, style: &Style, at: usize) {
        if style.background_clip == "text" {
            self.stencil = style.background_image || style.background.alpha() > 0.0;
        } else if style.background_image || element.decorated || element.tag == "svg" {
            self.paper = None;
        } else if style.background.alpha() > 0.95 {
            // The root's and the body's backgrounds fill the page, whatever their boxes.
            let rect = element.rect.filter(|_| !element.is_page()).unwrap_or(Rect::ALL);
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

    pub fn shows(&self, text: &str, rect: Rect) -> bool {
        let part = rect.within(self.clip);
        // A letter or two may have no width of their own, as in a ligature.
        let letters = text.chars().filter(|c| c.is_alphanumeric()).skip(2).count() as f32;
        self.is_painted()
            && !self.folded
            && part.height() >= MIN_HEIGHT
            && part.width() >= rect.width().min(2.0)
            && (self.field || rect.width() * rect.height() >= MIN_LETTER_AREA * letters)
            && self
                .style
                .is_some_and(|style| style.font_size >= MIN_HEIGHT.max(self.blur / MAX_BLUR))
    }

    pub fn shows_frame(&self, frame: Rect) -> bool {
        let part = frame.within(self.clip);
        self.is_painted() && part.height().min(part.width()) >= MIN_WINDOW
    }

    /// Whether enough of an element's box is on view to point at.
    pub fn shows_box(&self, rect: Rect) -> bool {
        let part = rect.within(self.clip);
        self.is_painted() && part.height().min(part.width()) >= MIN_HEIGHT
    }

    /// Whether a box that only its own opacity hides would take a click. `outer` is its parent's.
    pub fn is_clear_pane(&self, outer: &Self, rect: Rect) -> bool {
        self.opacity < MIN_OPACITY && Self { opacity: outer.opacity, ..*self }.shows_frame(rect)
    }

    /// Whether text at `rect` differs from whatever lies behind it.
    pub fn legible(&self, rect: Rect, at: usize, backdrops: &[Backdrop]) -> bool {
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
        backdrop::under(backdrops, source, at, rect)
            .any(|colour| stands_out(colour.zip(paper).map(|(colour, paper)| colour.over(paper))))
    }
}

fn skips_contents(style: &Style) -> bool {
    style.content_visibility == "hidden" && style.display != "inline"
}

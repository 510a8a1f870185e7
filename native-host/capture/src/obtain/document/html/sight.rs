//! Follows styles down the tree, to say of each text whether a person sees it, and how surely.

use waybill_shared::page::Colour;

use super::css::Property::*;
use super::css::{Computed, Part};
use super::dom::{Element, Space};
use super::doubt::Doubt;
use super::place::{Place, is_gradient};
use super::shape::{self, MIN_SIZE};

const MIN_OPACITY: f32 = 0.06;

/// The likelier answer, and why the other is possible.
#[derive(Clone, Copy, PartialEq)]
pub struct Verdict {
    pub is_seen: bool,
    pub doubt: Option<Doubt>,
}

/// What an element and its ancestors do to the things inside it.
#[derive(Clone, Copy)]
pub struct Sight {
    /// A browser may give it, or an ancestor, other styles.
    is_restyled: bool,
    opacity: f32,
    left: shape::Left,
    place: Place,
    /// The colour behind, if it is known.
    paper: Option<Colour>,
    /// The colour around the box that last painted one.
    outer_paper: Option<Colour>,
    /// Text may lie outside that box.
    spills: bool,
    /// Letters may be filled with an ancestor's background.
    is_stencil: bool,
}

impl Sight {
    pub fn root() -> Self {
        Self {
            is_restyled: false,
            opacity: 1.0,
            left: shape::Left::All,
            place: Place::default(),
            paper: Some(Colour::WHITE),
            outer_paper: Some(Colour::WHITE),
            spills: false,
            is_stencil: false,
        }
    }

    pub fn enter(self, element: &Element, css: &Computed) -> Self {
        let mut inner = self;
        inner.is_restyled |= css.is_doubtful || css.has(AnimationName);
        inner.place = self.place.enter(element, css);
        // These draw their text where they please, or something else instead.
        inner.place.is_doubtful |=
            element.is("marquee object") || (element.space == Space::Svg && element.tag() != "svg");
        if css.display != "contents" {
            inner.opacity *= css.opacity();
            inner.left = self.left.max(shape::left_of(css));
            inner.paint(element, css);
        } else if css.length(Opacity).is_some_and(|own| own < 1.0)
            || css.is(ContentVisibility, "hidden")
        {
            // These do nothing without a box, yet a capture in the browser takes them to hide.
            inner.unsettle();
        }
        inner
    }

    /// From here on, only a browser could say where things are.
    pub fn unsettle(&mut self) {
        self.left = self.left.max(shape::Left::Unknown);
    }

    /// On a picture, or anything else that needs no ink.
    pub fn of_box(&self, css: &Computed) -> Verdict {
        let is_blank = self.opacity < MIN_OPACITY
            || self.left == shape::Left::Nothing
            || css.is(Visibility, "hidden collapse");
        let is_seen = !is_blank && !self.place.is_away;
        let is_doubtful = self.place.is_doubtful || (is_seen && self.left == shape::Left::Unknown);
        self.verdict(is_seen, !is_blank && is_doubtful)
    }

    pub fn of_text(&self, css: &Computed) -> Verdict {
        let of_box = self.of_box(css);
        let ink = css.ink().map(|ink| ink.faded(self.opacity));
        let is_clear = ink.is_some_and(|ink| ink.alpha() == 0.0);
        let is_outlined = self.is_stencil || css.has(TextShadow) || css.has(TextStroke);
        // A browser raises a tiny size that was not given in pixels to its least.
        let is_in_pixels = matches!(css.parts(FontSize), [Part::Number(_, unit)] if unit == "px");
        let is_tiny = css.font_size < MIN_SIZE;
        if (is_clear && !is_outlined)
            || css.has(TextSecurity)
            || (is_tiny && (is_in_pixels || css.font_size == 0.0))
        {
            return self.verdict(false, false);
        }
        let stands_out =
            |paper| ink.zip(paper).is_some_and(|(ink, paper)| ink.stands_out_on(paper));
        let is_legible = stands_out(self.paper)
            && (!self.spills || stands_out(self.outer_paper))
            && !is_tiny
            && !css.has(FontSizeAdjust)
            && css.length(LetterSpacing).is_none_or(|spacing| spacing > -0.25 * css.font_size);
        self.verdict(of_box.is_seen, of_box.doubt.is_some() || (of_box.is_seen && !is_legible))
    }

    fn verdict(&self, is_seen: bool, needs_layout: bool) -> Verdict {
        let doubt =
            self.is_restyled.then_some(Doubt::Rule).or(needs_layout.then_some(Doubt::Layout));
        Verdict { is_seen, doubt }
    }

    /// A picture behind the text is left out: it may not load, and the colour under it then shows.
    fn paint(&mut self, element: &Element, css: &Computed) {
        self.spills |= css.is_out_of_flow() || css.has(Float);
        if element.is("html") && css.is_dark() {
            (self.paper, self.outer_paper) = (Some(Colour::DARK_CANVAS), Some(Colour::DARK_CANVAS));
        }
        if css.is(BackgroundClip, "text") {
            self.is_stencil = true;
            return;
        }
        for layer in [css.background()].into_iter().chain(gradient(css).map(Some)) {
            if layer.is_some_and(|colour| colour.alpha() > 0.95) {
                let fills_page = element.is("html body");
                let is_flat = [Height, MaxHeight]
                    .iter()
                    .any(|own| css.length(*own).is_some_and(|height| height < css.font_size));
                self.outer_paper = if fills_page { layer } else { self.paper };
                (self.paper, self.spills) = (Some(Colour::WHITE), is_flat);
            }
            self.paper = layer.zip(self.paper).map(|(layer, paper)| layer.over(paper));
        }
    }
}

/// The first colour of a gradient that fills the box.
fn gradient(css: &Computed) -> Option<Colour> {
    match css.parts(BackgroundImage).iter().find(|part| is_gradient(part))? {
        Part::Call(_, stops) if !css.has(BackgroundSize) => {
            stops.iter().find_map(|stop| css.colour_of(stop))
        }
        _ => None,
    }
}

//! Whether a box lies where it can be seen, as far as that can be told without laying it out.

use super::css::Property::{self, *};
use super::css::{Computed, Part, WIDTH};
use super::dom::Element;
use super::shape::MIN_SIZE;
use super::spacing::{room_after, room_before};

/// The usual way to keep words for screen readers is to throw them this far off the page, or more.
const OFF_PAGE: f32 = 999.0;
/// A box that is pulled less than this over an edge still shows a short word.
const OVERHANG: f32 = 16.0;
/// A shift, or a column's width, that may push other things out of a box.
const STRIDE: f32 = 100.0;

/// What an element's ancestors do to where it lies.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// It is off the page, or in a box of no size.
    pub is_away: bool,
    pub is_doubtful: bool,
    /// How far margins and offsets put it from the left and the top of the box that clips it.
    x: f32,
    y: f32,
    /// The most that the boxes around it leave for its width, if any says.
    width: Option<f32>,
    /// The greatest width of the nearest box that cuts off what overflows it sideways.
    window: Option<f32>,
    /// A box around it cuts off what overflows it downwards.
    has_floor: bool,
    /// Its parent can make it smaller than its content.
    is_squeezed: bool,
    /// It stands in a row that does not wrap.
    row: Option<Row>,
}

#[derive(Clone, Copy, PartialEq)]
enum Row {
    Flex,
    Columns,
}

impl Place {
    pub fn enter(self, element: &Element, css: &Computed) -> Self {
        if css.display == "contents" {
            return self;
        }
        let (across, down) = shift(css);
        let (x, y) = if css.is_out_of_flow() { (0.0, 0.0) } else { (self.x, self.y) };
        let mut inner = Self { x: x + across, y: y + down, ..self };
        if self.is_away {
            // It may escape the box that hides its parent, or come back from afar.
            inner.is_doubtful |= (css.is_out_of_flow() && !is_thrown(css) && !is_shut(css))
                || across.max(down).max(css.length(TextIndent).unwrap_or(0.0)) > 5.0 * STRIDE
                || css.has(Transform);
        } else if is_thrown(css) || (is_shut(css) && !element.is("html body") && !self.is_squeezed)
        {
            (inner.is_away, inner.is_doubtful) = (true, false);
        } else {
            inner.is_doubtful |= inner.is_astray(css)
                || self.overflows(element, css)
                || (self.has_floor && sinks(css));
            inner.clip(element, css);
        }
        inner.is_squeezed = match css.display.trim_start_matches("inline-") {
            "grid" => css.has(GridTemplateRows) || css.has(Height) || has_empty_column(css),
            "flex" => css.has(Height) || css.has(MaxHeight),
            _ => false,
        };
        inner.row = match css.display.trim_start_matches("inline-") {
            "flex" | "-webkit-box" => Some(Row::Flex),
            "table-row" => Some(Row::Columns),
            "grid" if css.is(GridAutoFlow, "column") => Some(Row::Columns),
            _ => None,
        };
        inner
    }

    /// Whether its offsets may take it over an edge.
    fn is_astray(&self, css: &Computed) -> bool {
        let is_outside =
            |side, most| css.length(side).is_some_and(|own| !(-2.0..most).contains(&own));
        let is_loose = css.is_out_of_flow()
            && (self.window.is_some()
                || self.has_floor
                || css.is(Position, "fixed")
                || self.x.min(self.y) < -2.0
                || is_outside(Right, 3.0 * STRIDE)
                || is_outside(Bottom, STRIDE));
        is_loose
            || self.is_indented_out(css)
            || !(-OVERHANG..4.0 * OFF_PAGE).contains(&self.y)
            || !(-2.0 * STRIDE..self.far()).contains(&room_after(css))
            || [Width, MinWidth].into_iter().any(|own| css.length(own) > Some(2.0 * WIDTH))
    }

    /// Whether its first line may start outside the box that clips it.
    fn is_indented_out(&self, css: &Computed) -> bool {
        let indent = css.length(TextIndent).filter(|_| css.display != "inline").unwrap_or(0.0);
        !(-OVERHANG..self.far()).contains(&(self.x + indent))
    }

    fn far(&self) -> f32 {
        0.75 * self.window.unwrap_or(WIDTH)
    }

    /// Whether it may run out at the side of a box that cuts it off.
    fn overflows(&self, element: &Element, css: &Computed) -> bool {
        let Some(window) = self.window else { return false };
        let is_rigid = css.length(FlexShrink) == Some(0.0) || css.length(MinWidth) > Some(STRIDE);
        let is_late = match self.row {
            Some(Row::Flex) => is_rigid && element.position > 0,
            Some(Row::Columns) => (element.position + 1) as f32 * STRIDE > window,
            None => false,
        };
        is_late
            || [Width, MinWidth]
                .into_iter()
                .any(|own| fixed(css, own) > Some(window) || css.length(own) > Some(WIDTH))
            || (is_one_line(css) && !css.display.starts_with("inline") && !scrolls(css, OverflowX))
    }

    fn clip(&mut self, element: &Element, css: &Computed) {
        let is_contained =
            css.is(Contain, "paint content strict") || css.is(ContentVisibility, "auto");
        let cuts = |axis| css.is(axis, "hidden clip") || (is_contained && !scrolls(css, axis));
        let height = extent(css, Height, MaxHeight);
        if css.display != "inline" {
            let outer = self.width.filter(|_| fixed(css, Width).is_none());
            self.width = extent(css, Width, MaxWidth).into_iter().chain(outer).reduce(f32::min);
        }
        let width = self.width;
        let clips = [OverflowX, OverflowY].into_iter().any(|axis| cuts(axis) || scrolls(css, axis));
        if !clips || css.display == "inline" {
            return;
        }
        // A page that cannot scroll down is waiting for a dialog to close: its text is not hidden.
        let is_page = element.is("html body");
        let basis =
            css.length(FlexBasis).filter(|_| css.length(FlexGrow).is_none_or(|grow| grow == 0.0));
        let is_limited = height.is_some()
            || basis.is_some_and(|basis| basis < STRIDE)
            || self.is_squeezed
            || css.has(LineClamp)
            || css.has(AspectRatio)
            || css.is(Contain, "size strict")
            || css.is(ContainerType, "size")
            || (css.is_out_of_flow() && css.has(Top) && css.has(Bottom));
        let is_flat = css.length(LineHeight).is_some_and(|height| height < 0.5);
        self.is_doubtful |= is_flat
            || (cuts(OverflowY) && is_limited && !is_page)
            || (cuts(OverflowX) && (is_one_line(css) || width.is_some_and(|width| width < STRIDE)))
            || [width, height].into_iter().flatten().any(|size| size < 3.0 * MIN_SIZE);
        let window = width.unwrap_or(WIDTH).min(self.window.unwrap_or(WIDTH));
        self.has_floor = cuts(OverflowY) && !is_page;
        self.window = cuts(OverflowX).then_some(window);
        (self.x, self.y) =
            (css.length(PaddingLeft).unwrap_or(0.0), css.length(PaddingTop).unwrap_or(0.0));
        self.is_doubtful |= self.is_indented_out(css);
    }
}

/// Whether its margins may drag what follows it off the page.
pub fn drags_followers(css: &Computed) -> bool {
    let is_inline = css.display.starts_with("inline");
    let down = [MarginTop, PaddingTop, Height, PaddingBottom, MarginBottom];
    let down: f32 = down.into_iter().filter_map(|own| css.length(own)).sum();
    let across = room_before(css) + room_after(css);
    !css.is_out_of_flow() && !css.has(Float) && (if is_inline { across } else { down }) < -STRIDE
}

/// Whether it is a blank box that may be laid over its neighbours' words.
pub fn is_patch(css: &Computed) -> bool {
    let spans = |size, one, other| {
        css.length(size).map_or(css.has(one) && css.has(other), |size| size >= 3.0 * MIN_SIZE)
    };
    css.is(Position, "absolute")
        && (css.background().is_none_or(|colour| colour.alpha() > 0.95)
            || css.parts(BackgroundImage).iter().any(is_gradient))
        && css.length(ZIndex).is_none_or(|layer| layer >= 0.0)
        && (spans(Width, Left, Right) || room_before(css) + room_after(css) > OVERHANG)
        && (spans(Height, Top, Bottom)
            || [PaddingTop, PaddingBottom].into_iter().any(|own| css.length(own) > Some(MIN_SIZE)))
}

pub fn is_gradient(part: &Part) -> bool {
    matches!(part, Part::Call(name, _) if name.ends_with("gradient"))
}

/// Whether it may hang out of the bottom of its parent.
fn sinks(css: &Computed) -> bool {
    let size = |own| css.length(own).unwrap_or(0.0);
    let offset = if css.is(Position, "relative") { size(Top) - size(Bottom) } else { 0.0 };
    offset - size(MarginBottom) - size(PaddingBottom) > 0.75 * OVERHANG
}

/// How far its content lies from where its parent's does.
fn shift(css: &Computed) -> (f32, f32) {
    let offset = |near, far| match css.word(Position) {
        Some("relative") => css.length(near).or(css.length(far).map(|far| -far)).unwrap_or(0.0),
        Some("absolute" | "fixed") => css.length(near).unwrap_or(0.0),
        _ => 0.0,
    };
    let above = [MarginTop, PaddingTop].into_iter().filter(|_| css.display != "inline");
    let above: f32 = above.filter_map(|side| css.length(side)).sum();
    (room_before(css) + offset(Left, Right), above + offset(Top, Bottom))
}

fn is_thrown(css: &Computed) -> bool {
    let (across, down) = shift(css);
    let size = |own| css.length(own).unwrap_or(0.0);
    // Where it starts from is not known, but no further in than a screen, or a long page.
    let is_small = size(Width).max(size(Height)) <= MIN_SIZE;
    let is_far = across + size(Width) <= if is_small { -OFF_PAGE } else { -3.0 * OFF_PAGE }
        || (down + size(Height) <= -9.0 * OFF_PAGE && css.has(Top));
    css.is_out_of_flow()
        && is_far
        && !css.has(Transform)
        && !css.has(Translate)
        && size(TextIndent) <= 0.0
}

/// Whether it clips its content to no size at all.
fn is_shut(css: &Computed) -> bool {
    let is_nil = |axis, [size, most, least, before, after]: [Property; 5]| {
        let own = [size, most].into_iter().filter_map(|own| fixed(css, own)).reduce(f32::min);
        let others: f32 =
            [least, before, after].into_iter().filter_map(|own| css.length(own)).sum();
        (css.is(axis, "hidden clip") || scrolls(css, axis))
            && own.is_some_and(|own| own + others < 2.0)
    };
    css.display != "inline"
        && !css.display.contains("table")
        && (is_nil(OverflowY, [Height, MaxHeight, MinHeight, PaddingTop, PaddingBottom])
            || (css.is_out_of_flow() || fixed(css, MaxWidth).is_some())
                && is_nil(OverflowX, [Width, MaxWidth, MinWidth, PaddingLeft, PaddingRight]))
}

/// A length that does not hang on the size of another box.
fn fixed(css: &Computed, property: Property) -> Option<f32> {
    let part = css.parts(property).first()?;
    css.pixels(part, f32::NAN)
}

fn extent(css: &Computed, size: Property, most: Property) -> Option<f32> {
    [size, most].into_iter().filter_map(|own| css.length(own)).reduce(f32::min)
}

/// A box that hides its overflow on one axis scrolls on the other.
fn scrolls(css: &Computed, axis: Property) -> bool {
    let is_set = |own| css.is(own, "hidden auto scroll overlay");
    !css.is(axis, "hidden clip") && (is_set(OverflowX) || is_set(OverflowY))
}

fn is_one_line(css: &Computed) -> bool {
    css.is(TextWrapMode, "nowrap")
}

fn has_empty_column(css: &Computed) -> bool {
    css.parts(GridTemplateColumns).iter().any(|track| matches!(track, Part::Number(0.0, _)))
}

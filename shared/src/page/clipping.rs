//! Reads the CSS values that cut or fade a box.

use super::facts::Style;
use super::geometry::Rect;

/// Text lower than this, in pixels, cannot be read.
pub(super) const MIN_HEIGHT: f32 = 4.0;
/// Nothing is read by scrolling a box that is smaller than this on either side.
pub(super) const MIN_WINDOW: f32 = 10.0;

/// What remains on one axis of the span `outer`, inside a box with this `overflow` value.
pub(super) fn overflow(
    value: &str,
    outer: (f32, f32),
    own: (f32, f32),
    reach: (f32, f32),
) -> (f32, f32) {
    let window = (outer.0.max(own.0), outer.1.min(own.1));
    match value {
        "visible" => outer,
        "auto" | "scroll" if window.1 - window.0 >= MIN_WINDOW => reach,
        "auto" | "scroll" => (window.0, window.0),
        _ => window,
    }
}

/// What `clip` and `clip-path` leave of a box. Of shapes, only the empty ones are recognised.
pub(super) fn cut_out(style: &Style, rect: Rect) -> Option<Rect> {
    if let ("rect", true) = (function(&style.clip).0, style.is_out_of_flow()) {
        let edges: Vec<_> =
            function(&style.clip).1.split(',').map(|edge| length(edge, 0.0)).collect();
        let [top, right, bottom, left] = edges[..] else { return None };
        let (right, bottom) = (right.unwrap_or(rect.width()), bottom.unwrap_or(rect.height()));
        let (left, top) = (left.unwrap_or(0.0), top.unwrap_or(0.0));
        return Some(Rect(rect.0 + left, rect.1 + top, rect.0 + right, rect.1 + bottom));
    }
    let (shape, arguments) = function(&style.clip_path);
    let words: Vec<_> = arguments.split(' ').take_while(|word| *word != "round").collect();
    let nothing = Rect(rect.0, rect.1, rect.0, rect.1);
    match shape {
        "inset" => {
            // As with margins, a missing side takes its opposite's value.
            let side = |i: usize, whole| {
                length(words.get(i).or(words.get(i % 2)).or(words.first())?, whole)
            };
            let (top, bottom) = (side(0, rect.height())?, side(2, rect.height())?);
            let (right, left) = (side(1, rect.width())?, side(3, rect.width())?);
            Some(Rect(rect.0 + left, rect.1 + top, rect.2 - right, rect.3 - bottom))
        }
        "circle" | "ellipse" => (length(words.first()?, 100.0)? == 0.0).then_some(nothing),
        "polygon" => {
            let points: Vec<Vec<_>> =
                arguments.split(", ").map(|point| point.split(' ').collect()).collect();
            let flat =
                |axis: usize| points.windows(2).all(|pair| pair[0].get(axis) == pair[1].get(axis));
            (flat(0) || flat(1)).then_some(nothing)
        }
        _ => None,
    }
}

/// The number given to the function `name` in a `filter`.
pub(super) fn filter_amount(filter: &str, name: &str) -> Option<f32> {
    let (_, argument) = filter.split(' ').map(function).find(|(own, _)| *own == name)?;
    argument.trim_end_matches("px").parse().ok()
}

/// Splits `name(arguments)`.
fn function(value: &str) -> (&str, &str) {
    value.split_once('(').map_or((value, ""), |(name, rest)| (name, rest.trim_end_matches(')')))
}

fn length(value: &str, whole: f32) -> Option<f32> {
    match value.trim().strip_suffix('%') {
        Some(percent) => percent.parse().ok().map(|percent: f32| whole * percent / 100.0),
        None => value.trim().strip_suffix("px")?.parse().ok(),
    }
}

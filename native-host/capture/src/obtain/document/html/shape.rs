//! What clips, masks, transforms and filters leave of a box.

use super::css::Property::*;
use super::css::{Computed, Part, WIDTH};

/// Nothing can be read in fewer pixels than this.
pub const MIN_SIZE: f32 = 4.0;
/// A shift that leaves a line of text where it was, near enough.
const NUDGE: f32 = 8.0;

/// The later of two is what both leave.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Left {
    #[default]
    All,
    Unknown,
    Nothing,
}

pub fn left_of(css: &Computed) -> Left {
    let is_odd = css.has(MaskImage)
        || css.has(MixBlendMode)
        || css.has(OffsetPath)
        || css.has(Rotate)
        || css.length(ZIndex).is_some_and(|layer| layer < 0.0)
        || css.length(Zoom).is_some_and(|zoom| zoom != 0.0 && zoom < 0.5);
    let filters = css.parts(Filter).iter().map(|own| filter(css, own));
    let effects = filters.chain([clip(css), clip_path(css), transforms(css), unless(is_odd)]);
    effects.max().unwrap_or_default()
}

fn unless(is_unknown: bool) -> Left {
    if is_unknown { Left::Unknown } else { Left::All }
}

/// None if any is no length.
fn amounts(css: &Computed, parts: &[Part], whole: f32) -> Option<Vec<f32>> {
    let parts = parts.iter().filter(|part| **part != Part::Sign(','));
    parts.map(|part| css.pixels(part, whole)).collect()
}

fn clip(css: &Computed) -> Left {
    match css.parts(Clip) {
        _ if !css.is_out_of_flow() => Left::All,
        [Part::Call(name, edges)] if name == "rect" => match amounts(css, edges, 0.0).as_deref() {
            Some([top, right, bottom, left]) if bottom - top < MIN_SIZE || right - left < 2.0 => {
                Left::Nothing
            }
            _ => Left::Unknown,
        },
        _ => unless(css.has(Clip)),
    }
}

fn clip_path(css: &Computed) -> Left {
    let [Part::Call(name, inside)] = css.parts(ClipPath) else { return unless(css.has(ClipPath)) };
    match (name.as_str(), &inside[..]) {
        ("inset", [Part::Number(50.0.., unit)]) if unit == "%" => Left::Nothing,
        ("circle", [Part::Number(0.0, _), ..]) => Left::Nothing,
        _ => Left::Unknown,
    }
}

fn transforms(css: &Computed) -> Left {
    if css.display == "inline" {
        // They do nothing to a run of text.
        return Left::All;
    }
    let functions = css.parts(Transform).iter().map(|part| match part {
        Part::Call(name, inside) => transform(css, name, inside),
        _ => unless(!part.is("none")),
    });
    let alone =
        [(Scale, "scale"), (Translate, "translate")].into_iter().filter(|own| css.has(own.0));
    let alone = alone.map(|(property, name)| transform(css, name, css.parts(property)));
    functions.chain(alone).max().unwrap_or_default()
}

fn transform(css: &Computed, name: &str, arguments: &[Part]) -> Left {
    let scales = matches!(name, "scale" | "scalex" | "scaley");
    let amounts = amounts(css, arguments, if scales { 1.0 } else { WIDTH });
    match amounts.as_deref() {
        Some([0.0] | [0.0, _] | [_, 0.0]) if scales => Left::Nothing,
        Some(factors) if scales => unless(factors.iter().any(|own| !(0.7..=1.3).contains(own))),
        Some(shifts) if name.starts_with("translate") => {
            unless(shifts.iter().any(|shift| shift.abs() > NUDGE))
        }
        _ => Left::Unknown,
    }
}

fn filter(css: &Computed, part: &Part) -> Left {
    let Part::Call(name, inside) = part else { return unless(!part.is("none")) };
    match (name.as_str(), amounts(css, inside, 1.0).as_deref()) {
        ("drop-shadow", _) => Left::All,
        ("blur", Some([radius])) => unless(*radius > 0.5),
        ("opacity", Some([0.0])) => Left::Nothing,
        ("opacity", Some([opacity])) => unless(*opacity < 0.9),
        _ => Left::Unknown,
    }
}

//! Which glyphs a person can see, given what is drawn under and over them.

use std::collections::HashSet;

use super::canvas::Drawing;
use super::glyph::{Face, Glyph, Sight};
use super::shape::{Fill, PAPER, Shape, contrast};
use super::stamp::Stamp;

/// Ems in points: one that is a speck, and one that takes a magnifier.
const SPECK: f64 = 1.5;
const MINUTE: f64 = 3.0;
/// Contrasts: one that cannot be seen, and one that is easily missed.
const UNSEEN: f32 = 0.04;
const FAINT: f32 = 0.15;
/// Shapes are filed in stripes of this height, since a chart can have very many.
const STRIPE: f64 = 8.0;
const STRIPES: usize = 2048;

/// The pictures whose colours decide whether some text is seen.
pub fn pictures_at_text(drawing: &Drawing) -> HashSet<usize> {
    let is_picture = |shape: &Shape| matches!(shape.fill, Fill::Picture(_));
    let stripes = Stripes::new(&drawing.shapes, is_picture);
    let inked = drawing.stamps.iter().filter(|stamp| stamp.fill.is_some());
    let met = inked.flat_map(|stamp| stripes.at(stamp).filter(|(_, it)| it.covers(stamp.core)));
    met.map(|(index, _)| index).collect()
}

/// Every glyph with its sight. One that is blotted out is there twice: hidden, and as a picture.
pub fn glyphs(mut stamps: Vec<Stamp>, shapes: &[Shape]) -> Vec<Glyph> {
    // A line that is cut off at an edge must not read on as if it were whole.
    for at in 1..stamps.len() {
        if let [one, next] = &mut stamps[at - 1..=at]
            && one.is_clipped != next.is_clipped
            && (one.glyph.baseline - next.glyph.baseline).abs() < 0.5 * one.glyph.size
            && (next.glyph.left - one.glyph.right).abs() < 2.0 * one.glyph.size
        {
            (one.glyph.sight, next.glyph.sight) = (Sight::Doubtful, Sight::Doubtful);
        }
    }
    let stripes = Stripes::new(shapes, |shape| !matches!(shape.fill, Fill::Lines));
    let mut glyphs = Vec::with_capacity(stamps.len());
    for stamp in stamps {
        let (sight, is_blotted) = judge(&stamp, &stripes);
        if is_blotted {
            glyphs.push(Glyph { face: Face::Picture, ..stamp.glyph.clone() });
        }
        glyphs.push(Glyph { sight: sight.max(stamp.glyph.sight), ..stamp.glyph });
    }
    glyphs
}

/// Mixes the colours at a glyph, with it and without it, and compares the two.
fn judge(stamp: &Stamp, stripes: &Stripes) -> (Sight, bool) {
    if stamp.is_clipped || stamp.scale < SPECK {
        return (Sight::Hidden, false);
    }
    let ink = match stamp.fill {
        Some(Fill::Ink(ink)) => ink,
        Some(_) => return (Sight::Doubtful, false),
        None => {
            // A scan, or letters drawn as outlines, may show what this says.
            let may_show = |(_, shape): (_, &Shape)| {
                let is_small = shape.area.height() < 2.0 * stamp.glyph.size;
                let is_plain = matches!(shape.fill, Fill::Ink(_));
                shape.area.overlaps(stamp.core)
                    && (!is_plain || (is_small && !shape.bounds.is_empty()))
            };
            let sight =
                if stripes.at(stamp).any(may_show) { Sight::Doubtful } else { Sight::Hidden };
            return (sight, false);
        }
    };
    let (mut ground, mut figure) = (PAPER, ink.over(PAPER));
    let (mut is_on_picture, mut is_under_picture, mut is_bar) = (false, false, false);
    for (index, shape) in stripes.at(stamp).filter(|(_, shape)| shape.covers(stamp.core)) {
        let is_over = index >= stamp.depth;
        let (paint, is_picture) = match &shape.fill {
            Fill::Ink(paint) => (Some(*paint), false),
            Fill::Picture(Some(pixels)) => (Some(pixels.at(stamp.core.center())), true),
            _ => (None, true),
        };
        if paint.is_none_or(|paint| paint.opacity > 0.5 && !paint.multiplies) {
            (is_on_picture, is_under_picture) = (is_picture, is_picture && is_over);
        }
        is_bar = shape.area.height() < 3.0 * stamp.glyph.size;
        if let Some(paint) = paint {
            ground = paint.over(ground);
            figure = if is_over { paint.over(figure) } else { ink.over(ground) };
        }
    }
    let shown = contrast(figure, ground);
    if shown < UNSEEN && !is_on_picture {
        (Sight::Hidden, is_bar && contrast(ground, PAPER) > FAINT)
    } else if shown < FAINT || is_under_picture || stamp.scale < MINUTE {
        (Sight::Doubtful, false)
    } else {
        (Sight::Seen, false)
    }
}

struct Stripes<'a> {
    shapes: &'a [Shape],
    stripes: Vec<Vec<usize>>,
}

impl<'a> Stripes<'a> {
    fn new(shapes: &'a [Shape], matters: impl Fn(&Shape) -> bool) -> Self {
        let mut stripes = vec![Vec::new(); STRIPES];
        for (index, shape) in shapes.iter().enumerate().filter(|(_, shape)| matters(shape)) {
            let crossed = &mut stripes[stripe(shape.area.y0)..=stripe(shape.area.y1)];
            crossed.iter_mut().for_each(|stripe| stripe.push(index));
        }
        Self { shapes, stripes }
    }

    /// The shapes at the height of a stamp, lowest first.
    fn at(&self, stamp: &Stamp) -> impl Iterator<Item = (usize, &'a Shape)> {
        let indexes = &self.stripes[stripe(stamp.core.center().y)];
        indexes.iter().map(|&index| (index, &self.shapes[index]))
    }
}

fn stripe(y: f64) -> usize {
    ((y / STRIPE) as usize).min(STRIPES - 1)
}

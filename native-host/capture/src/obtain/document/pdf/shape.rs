//! What a page draws beside text, and in which colour.

use std::rc::Rc;

use hayro_interpret::kurbo::{Affine, Point, Rect, Shape as _};
use hayro_interpret::{ClipPath, FillRule, ImageData, LumaData};

/// A picture is remembered by this many samples each way.
const SAMPLES: u32 = 128;

pub type Colour = [f32; 3];
pub const PAPER: Colour = [1.0; 3];

pub struct Shape {
    pub area: Rect,
    /// Paths that all enclose the shape, where it is no plain rectangle.
    pub bounds: Vec<Rc<ClipPath>>,
    pub fill: Fill,
}

pub enum Fill {
    Ink(Ink),
    /// Its colours are read only if text meets it.
    Picture(Option<Pixels>),
    /// A gradient, a pattern or a masked colour.
    Unknown,
    /// Strokes, which cover little of their area.
    Lines,
}

#[derive(Clone, Copy)]
pub struct Ink {
    pub colour: Colour,
    pub opacity: f32,
    /// Darkens what is under it, as a highlighter does.
    pub multiplies: bool,
}

pub struct Pixels {
    /// From the page to a sample.
    inverse: Affine,
    samples: Vec<Ink>,
}

impl Shape {
    pub fn covers(&self, area: Rect) -> bool {
        self.area.contains_rect(area) && encloses(&self.bounds, area.center())
    }

    pub fn shows_on_paper(&self) -> bool {
        match self.fill {
            Fill::Ink(ink) => contrast(ink.over(PAPER), PAPER) > 0.2,
            _ => true,
        }
    }
}

impl Ink {
    pub fn over(self, under: Colour) -> Colour {
        std::array::from_fn(|at| {
            let top = self.colour[at] * if self.multiplies { under[at] } else { 1.0 };
            top * self.opacity + under[at] * (1.0 - self.opacity)
        })
    }
}

impl Pixels {
    /// `place` takes the unit square to the picture's place on the page.
    pub fn new(image: &ImageData, alpha: Option<&LumaData>, opacity: f32, place: Affine) -> Self {
        let sample = |index: u32| {
            let read = |data: &[u8], (width, height): (u32, u32), depth: usize, channel: usize| {
                let scale = |step: u32, length: u32| {
                    (2 * step as usize + 1) * length as usize / (2 * SAMPLES as usize)
                };
                let (x, y) = (scale(index % SAMPLES, width), scale(index / SAMPLES, height));
                let byte = data.get((y * width as usize + x) * depth + channel);
                byte.map_or(1.0, |&byte| f32::from(byte) / 255.0)
            };
            let size = (image.width(), image.height());
            let colour = std::array::from_fn(|channel| match image {
                ImageData::Rgb(rgb) => read(&rgb.data, size, 3, channel),
                ImageData::Luma(luma) => read(&luma.data, size, 1, 0),
            });
            let own = alpha.map_or(1.0, |mask| read(&mask.data, (mask.width, mask.height), 1, 0));
            Ink { colour, opacity: opacity * own, multiplies: false }
        };
        let inverse = Affine::scale(SAMPLES.into()) * place.inverse();
        Self { inverse, samples: (0..SAMPLES * SAMPLES).map(sample).collect() }
    }

    pub fn at(&self, point: Point) -> Ink {
        let Point { x, y } = self.inverse * point;
        let [x, y] = [x, y].map(|step| (step as u32).min(SAMPLES - 1));
        self.samples[(y * SAMPLES + x) as usize]
    }
}

pub fn encloses(bounds: &[Rc<ClipPath>], point: Point) -> bool {
    bounds.iter().all(|bound| match bound.fill {
        FillRule::NonZero => bound.path.winding(point) != 0,
        FillRule::EvenOdd => bound.path.winding(point) % 2 != 0,
    })
}

/// From 0 for one colour, to 1 for black and white.
pub fn contrast(one: Colour, other: Colour) -> f32 {
    one.iter().zip(other).map(|(one, other)| (one - other).abs()).fold(0.0, f32::max)
}

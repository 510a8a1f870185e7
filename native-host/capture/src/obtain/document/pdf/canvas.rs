//! Records what a page draws, in the order in which it is drawn.

use std::collections::HashSet;
use std::rc::Rc;

use hayro_interpret::font::GlyphRun;
use hayro_interpret::hayro_syntax::object::{self, Array, Dict, Name};
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::{Affine, BezPath, PathEl, PathSeg, Rect, Shape as _};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, Paint, RectExt, SoftMask, TransformExt, interpret_page,
};

use super::shape::{Fill, Ink, Pixels, Shape, encloses};
use super::stamp::{Outlines, Stamp, restate};
use super::string::decode;

#[derive(Default)]
pub struct Drawing {
    pub stamps: Vec<Stamp>,
    pub shapes: Vec<Shape>,
}

/// What is kept from page to page.
pub struct Fonts<'a> {
    pub cache: InterpreterCache<'a>,
    pub outlines: Outlines,
}

/// `pictures` are the shapes whose colours are wanted.
pub fn record<'a>(
    page: &Page<'a>,
    fonts: &mut Fonts<'a>,
    settings: InterpreterSettings,
    pictures: &HashSet<usize>,
) -> Drawing {
    let (width, height) = page.render_dimensions();
    let paper = Rect::new(0.0, 0.0, width.into(), height.into());
    let transform = page.initial_transform(true).to_kurbo();
    let mut context = Context::new(transform, paper, &fonts.cache, page.xref(), settings);
    let mut canvas = Canvas {
        drawing: Drawing::default(),
        outlines: &mut fonts.outlines,
        pictures,
        paper,
        clips: Vec::new(),
        layers: Vec::new(),
        spans: Vec::new(),
        follows_space: false,
    };
    interpret_page(page, &mut context, &mut canvas);
    for area in strike_outs(page) {
        let area = transform.transform_rect_bbox(area);
        let line = Rect::from_center_size(area.center(), (area.width(), 0.5));
        let ink = Ink { colour: [0.0; 3], opacity: 1.0, multiplies: false };
        canvas.add(line, None, Fill::Ink(ink));
    }
    canvas.drawing
}

struct Canvas<'a> {
    drawing: Drawing,
    outlines: &'a mut Outlines,
    pictures: &'a HashSet<usize>,
    paper: Rect,
    clips: Vec<Clip>,
    layers: Vec<Layer>,
    /// For each open span, its first stamp and the text that it states.
    spans: Vec<Option<(usize, String)>>,
    follows_space: bool,
}

#[derive(Clone)]
struct Clip {
    area: Rect,
    bounds: Vec<Rc<ClipPath>>,
}

#[derive(Clone, Copy)]
struct Layer {
    opacity: f32,
    multiplies: bool,
    /// It has a mask, or mixes colours in a way that is not followed here.
    is_unknown: bool,
}

impl Canvas<'_> {
    fn clip(&self) -> Clip {
        self.clips.last().cloned().unwrap_or(Clip { area: self.paper, bounds: Vec::new() })
    }

    /// The open layers, with one more on top.
    fn layer(&self, opacity: f32, is_masked: bool, blend: BlendMode) -> Layer {
        let multiplies = matches!(blend, BlendMode::Multiply | BlendMode::Darken);
        let is_unknown = is_masked || !(multiplies || blend == BlendMode::Normal);
        let under = self.layers.last();
        Layer {
            opacity: opacity * under.map_or(1.0, |under| under.opacity),
            multiplies: multiplies || under.is_some_and(|under| under.multiplies),
            is_unknown: is_unknown || under.is_some_and(|under| under.is_unknown),
        }
    }

    fn ink(&self, props: &DrawProps) -> Option<Ink> {
        let Paint::Color(colour) = &props.paint else { return None };
        let [red, green, blue, alpha] = colour.to_rgba().components();
        let Layer { opacity, multiplies, is_unknown } =
            self.layer(alpha, props.soft_mask.is_some(), props.blend_mode);
        (!is_unknown).then_some(Ink { colour: [red, green, blue], opacity, multiplies })
    }

    fn add(&mut self, area: Rect, outline: Option<ClipPath>, fill: Fill) {
        let Clip { area: clip, mut bounds } = self.clip();
        if area.is_finite() && area.overlaps(clip) {
            bounds.extend(outline.map(Rc::new));
            self.drawing.shapes.push(Shape { area: area.intersect(clip), bounds, fill });
        }
    }
}

impl<'a> Device<'a> for Canvas<'_> {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        let (ink, clip) = (self.ink(&props), self.clip());
        for stamp in self.outlines.stamps(run, props.transform) {
            let follows_space = std::mem::replace(&mut self.follows_space, stamp.is_none());
            let Some(mut stamp) = stamp else { continue };
            let middle = stamp.core.center();
            stamp.fill = stamp.fill.filter(|_| !matches!(mode, DrawMode::Invisible));
            stamp.fill = stamp.fill.map(|unknown| ink.map_or(unknown, Fill::Ink));
            stamp.is_clipped = !clip.area.contains(middle) || !encloses(&clip.bounds, middle);
            stamp.depth = self.drawing.shapes.len();
            stamp.glyph.follows_space = follows_space;
            self.drawing.stamps.push(stamp);
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        let (path, ink) = (props.transform * path, self.ink(&props));
        let (area, fill) = (path.bounding_box(), || ink.map_or(Fill::Unknown, Fill::Ink));
        if let DrawMode::Stroke(stroke) | DrawMode::FillAndStroke(_, stroke) = mode {
            let half =
                f64::from(stroke.line_width) * props.transform.determinant().abs().sqrt() / 2.0;
            let mut is_drawing = false;
            for segment in path.segments() {
                let line = segment.bounding_box();
                match segment {
                    PathSeg::Line(_) if line.height() < 0.1 => {
                        self.add(line.inflate(0.0, half), None, fill());
                    }
                    PathSeg::Line(_) if line.width() < 0.1 => {
                        self.add(line.inflate(half, 0.0), None, fill());
                        is_drawing = true;
                    }
                    _ => is_drawing = true,
                }
            }
            if is_drawing {
                self.add(area, None, Fill::Lines);
            }
        }
        if let DrawMode::Fill(rule) | DrawMode::FillAndStroke(rule, _) = mode {
            let outline = (!is_rectangle(&path)).then(|| closed(&ClipPath { path, fill: *rule }));
            self.add(area, outline, fill());
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let size = Affine::scale_non_uniform(image.width().into(), image.height().into());
        let place = props.transform * size;
        let layer = self.layer(1.0, props.soft_mask.is_some(), props.blend_mode);
        let mut pixels = None;
        if let Image::Raster(raster) = image
            && self.pictures.contains(&self.drawing.shapes.len())
        {
            raster.with_rgba(
                |image, alpha| {
                    pixels = Some(Pixels::new(&image, alpha.as_ref(), layer.opacity, place));
                },
                Some((256, 256)),
            );
        }
        let area = place.transform_rect_bbox(Rect::new(0.0, 0.0, 1.0, 1.0));
        self.add(area, None, Fill::Picture(pixels));
    }

    fn push_clip_path(&mut self, path: &ClipPath) {
        let mut clip = self.clip();
        clip.area = clip.area.intersect(path.path.bounding_box());
        clip.bounds.extend((!is_rectangle(&path.path)).then(|| Rc::new(closed(path))));
        self.clips.push(clip);
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn push_transparency_group(
        &mut self,
        opacity: f32,
        mask: Option<SoftMask<'a>>,
        blend: BlendMode,
        _isolated: bool,
        _knockout: bool,
    ) {
        self.layers.push(self.layer(opacity, mask.is_some(), blend));
    }

    fn pop_transparency_group(&mut self) {
        self.layers.pop();
    }

    fn begin_marked_content(&mut self, _tag: &[u8], properties: Option<&Dict<'_>>) {
        let stated = properties.and_then(|span| span.get::<object::String>(b"ActualText"));
        self.spans.push(stated.map(|text| (self.drawing.stamps.len(), decode(text.as_bytes()))));
    }

    fn end_marked_content(&mut self) {
        if let Some((start, stated)) = self.spans.pop().flatten() {
            restate(&mut self.drawing.stamps, start, &stated);
        }
    }
}

fn is_rectangle(path: &BezPath) -> bool {
    path.elements().len() <= 6 && path.area().abs() >= 0.999 * path.bounding_box().area()
}

/// A PDF fills an open path as if it were closed.
fn closed(outline: &ClipPath) -> ClipPath {
    let mut path = BezPath::new();
    for part in outline.path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))) {
        path.extend(part.iter().copied().chain([PathEl::ClosePath]));
    }
    ClipPath { path, fill: outline.fill }
}

/// The areas that a reviewer struck out. A viewer draws these lines even if the file does not.
fn strike_outs(page: &Page) -> Vec<Rect> {
    let mut areas = Vec::new();
    let notes = page.raw().get::<Array>(b"Annots");
    for note in notes.iter().flat_map(Array::filter_iter::<Dict>) {
        if note.get::<Name>(b"Subtype").is_some_and(|kind| &*kind == b"StrikeOut") {
            let corners = note.get::<Vec<f64>>(b"QuadPoints").unwrap_or_default();
            areas.extend(corners.as_chunks().0.iter().map(|&[a, b, c, d, e, f, g, h]| {
                Rect::from_points((a, b), (c, d)).union(Rect::from_points((e, f), (g, h)))
            }));
            let whole = note.get::<object::Rect>(b"Rect").filter(|_| corners.is_empty());
            areas.extend(whole.map(|area| area.to_kurbo()));
        }
    }
    areas
}

//! Turns a font's glyph into a sign with a place and a meaning.

use std::collections::{HashMap, HashSet};

use hayro_interpret::font::{self, GlyphId, GlyphRun};
use hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro_interpret::kurbo::{Affine, Point, Rect, Shape as _};
use unicode_normalization::UnicodeNormalization;
use waybill_shared::text::is_printable;

use super::glyph::{Face, Glyph, Sight, extent};
use super::shape::Fill;

/// The units of a glyph's outline in an em.
const EM: f64 = 1000.0;

/// A glyph as it was drawn, before anyone asks whether it can be seen.
pub struct Stamp {
    pub glyph: Glyph,
    /// The middle part of it, on the page.
    pub core: Rect,
    /// None if it leaves no ink.
    pub fill: Option<Fill>,
    /// The smaller of its em's height and width.
    pub scale: f64,
    pub is_clipped: bool,
    /// How many shapes were drawn before it.
    pub depth: usize,
}

/// What has been learnt of a document's fonts.
#[derive(Default)]
pub struct Outlines {
    /// The box of each outline's ink, if it has any.
    inks: HashMap<(u128, u32), Option<Rect>>,
    /// Those that stand in for a font that the file lacks. The interpreter stretches each glyph
    /// to the stated width, so that width must not be stretched again.
    fitted: HashSet<u128>,
}

impl Outlines {
    /// A stamp for each glyph of the run, or None for a space. A stamp with ink has `Fill::Unknown`.
    pub fn stamps(&mut self, run: &GlyphRun, transform: Affine) -> Vec<Option<Stamp>> {
        let is_vertical = run.writing_mode() == WritingMode::Vertical;
        let em = bitmap_em(run).unwrap_or(EM);
        if let [first, rest @ ..] = run.glyphs()
            && let font::Glyph::Outline(outline) = &**first
            && rest
                .iter()
                .any(|it| (stretch(it.transform()) - stretch(first.transform())).abs() > 0.01)
        {
            self.fitted.insert(outline.identifier().font_key());
        }
        let stamp = |glyph: &font::PositionedGlyph| {
            self.stamp(glyph, transform * glyph.transform(), em, is_vertical)
        };
        run.glyphs().iter().map(stamp).collect()
    }

    fn stamp(&mut self, of: &font::Glyph, to: Affine, em: f64, is_vertical: bool) -> Option<Stamp> {
        let mut text = of.as_unicode().map(|text| match text {
            BfString::Char(c) => c.to_string(),
            BfString::String(text) => text,
        });
        let is_space = text.as_ref().is_some_and(|text| text.trim().is_empty());
        let (font, advance, ink, sight) = match of {
            font::Glyph::Outline(outline) => {
                let (font, id) = (outline.identifier().font_key(), outline.glyph_id());
                let advance = outline.advance_width().map_or(em / 2.0, f64::from);
                let advance =
                    if self.fitted.contains(&font) { advance / stretch(to) } else { advance };
                // The file lacks this glyph, and a viewer may have it in a font of its own.
                if id == GlyphId::NOTDEF {
                    let ink = (!is_space).then(|| usual_ink(advance, em));
                    (font, advance, ink, Sight::Doubtful)
                } else {
                    let ink = self.inks.entry((font, id.to_u32())).or_insert_with(|| {
                        Some(outline.outline().bounding_box()).filter(|ink| ink.area() > 0.0)
                    });
                    (font, advance, *ink, Sight::Seen)
                }
            }
            font::Glyph::Type3(drawn) => {
                // TeX's bitmap fonts name no characters, but mostly keep ASCII's codes.
                let guess = char::from_u32(of.char_code()).filter(char::is_ascii_graphic);
                let sight = if text.is_none() { Sight::Doubtful } else { Sight::Seen };
                text = text.or(guess.map(String::from));
                let advance = drawn.advance_width().map_or(em / 2.0, f64::from);
                (0, advance, (!is_space).then(|| usual_ink(advance, em)), sight)
            }
        };
        let face = face(text.as_deref().unwrap_or_default());
        if ink.is_none() && (face == Face::Symbol || text.as_deref() == Some("\u{ad}")) {
            return None;
        }
        let mut stamp = place(to, advance, ink.unwrap_or(usual_ink(advance, em)), em, is_vertical)?;
        // A bracket or an operator this tall has several rows of maths beside it.
        let is_tall = ink.is_some_and(|ink| hangs(ink) && ink.height() > 1.35 * EM);
        stamp.glyph.face = match face {
            Face::Text(text) if is_tall => Face::Formula(text),
            face => face,
        };
        (stamp.glyph.font, stamp.glyph.sight) = (font, sight);
        stamp.fill = ink.map(|_| Fill::Unknown);
        Some(stamp)
    }
}

/// Gives the last stamps, from `start`, the text that the file states for them. It is how a cluster
/// of an Indic or Arabic font gets its letters. Glyphs that are plain letters speak for themselves.
pub fn restate(stamps: &mut Vec<Stamp>, start: usize, stated: &str) {
    let Some(cluster @ [first, ..]) = stamps.get(start..) else { return };
    let glyphs = || cluster.iter().map(|stamp| &stamp.glyph);
    let is_level = |glyph: &Glyph| (glyph.baseline - first.glyph.baseline).abs() < glyph.size;
    let look = |stamp: &Stamp| (stamp.fill.is_some(), stamp.is_clipped, stamp.depth);
    let is_one = glyphs().all(is_level) && cluster.iter().all(|stamp| look(stamp) == look(first));
    let (face, span) = (face(stated), extent(glyphs()));
    if face == Face::Symbol || glyphs().all(|it| it.is(|c| c.is_ascii())) || !is_one {
        return;
    }
    let is_cluster = cluster.len() <= 8 && stated.chars().count() <= 3 * cluster.len();
    stamps.truncate(start + 1);
    let glyph = &mut stamps[start].glyph;
    (glyph.face, glyph.left, glyph.right) = (face, span.start, span.end);
    glyph.sight = if is_cluster { glyph.sight } else { Sight::Doubtful };
}

fn face(text: &str) -> Face {
    let mut letters = String::new();
    for c in text.trim().chars() {
        match c {
            '\u{ad}' => letters.push('-'),
            // Ligatures, and the shapes that Arabic and Hebrew letters take in a word.
            '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' => {
                letters.extend([c].into_iter().nfkc())
            }
            '\u{fffd}' | '\u{e000}'..='\u{f8ff}' | '\u{f0000}'.. => return Face::Symbol,
            _ if c.is_whitespace() => letters.push(' '),
            _ if is_printable(c) => letters.push(c),
            _ => return Face::Symbol,
        }
    }
    if letters.trim().is_empty() { Face::Symbol } else { Face::Text(letters.trim().to_owned()) }
}

fn place(to: Affine, advance: f64, ink: Rect, em: f64, is_vertical: bool) -> Option<Stamp> {
    // TeX's large signs hang from their origin, and stand on the line by their middle.
    let rise = if hangs(ink) { ink.center().y - 0.25 * em } else { 0.0 };
    let (start, end) = match is_vertical {
        true => (Point::new(0.12 * em, 0.88 * em), Point::new(0.12 * em, -0.12 * em)),
        false => (Point::new(0.0, rise), Point::new(advance, rise)),
    };
    let [a, b, c, d, ..] = to.as_coeffs();
    let is_mirrored = to.determinant() > 0.0;
    let angle = match (is_vertical, is_mirrored) {
        (true, _) => (-d).atan2(-c),
        (_, true) => c.atan2(-d),
        _ => b.atan2(a),
    };
    // A scanned page is a little askew.
    let (degrees, square) = (angle.to_degrees(), (angle.to_degrees() / 90.0).round() * 90.0);
    let turn = if (degrees - square).abs() < 4.0 { square } else { degrees.round() };
    let upright = Affine::rotate(-turn.to_radians()) * to;
    let (start, end, middle) = (upright * start, upright * end, upright * ink.center());
    let size = em * to.determinant().abs() / a.hypot(b);
    let glyph = Glyph {
        left: start.x.min(end.x),
        right: start.x.max(end.x),
        baseline: start.y,
        size,
        middle: middle.x,
        turn: (turn as i16).rem_euclid(360),
        ..Glyph::default()
    };
    let core = to.transform_rect_bbox(Rect::from_center_size(ink.center(), ink.size() * 0.6));
    let scale = size.min(em * a.hypot(b));
    (start.is_finite() && end.is_finite() && size.is_finite() && core.is_finite())
        .then_some(Stamp { glyph, core, fill: None, scale, is_clipped: false, depth: 0 })
}

/// How much wider than high it makes a square.
fn stretch(transform: Affine) -> f64 {
    let [a, b, ..] = transform.as_coeffs();
    (a * a + b * b) / transform.determinant().abs()
}

fn hangs(ink: Rect) -> bool {
    ink.y1 < 0.15 * EM && ink.y0 < -0.6 * EM
}

fn usual_ink(advance: f64, em: f64) -> Rect {
    Rect::new(0.0, 0.0, advance, 0.6 * em).abs()
}

/// A Type 3 font chooses its own units, so its em may have to be told from its widths.
fn bitmap_em(run: &GlyphRun) -> Option<f64> {
    let widths = run.glyphs().iter().filter_map(|glyph| match &**glyph {
        font::Glyph::Type3(drawn) => drawn.advance_width().map(f64::from),
        font::Glyph::Outline(_) => None,
    });
    let mean = widths.sum::<f64>() / run.glyphs().len() as f64;
    (mean > 0.0 && !(0.1 * EM..1.6 * EM).contains(&mean)).then_some(2.0 * mean)
}

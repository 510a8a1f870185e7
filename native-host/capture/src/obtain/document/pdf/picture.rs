//! Draws the quoted pages of a PDF, and finds the quotes among their glyphs.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::kurbo::{Affine, Rect};
use hayro_interpret::{InterpreterCache, InterpreterSettings};
use hayro_svg::{RenderCache, SvgRenderSettings, convert};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use waybill_verifier::view::paper::{Marked, Sheet};

use super::canvas::{Fonts, record};
use super::glyph::{Glyph, Sight};
use super::{DAMAGED, sight};

/// Of all pictures together.
const MAX_BYTES: usize = 48 << 20;
/// A passage that is not drawn in one go is looked for in halves, down to this many letters.
const SHORTEST: usize = 10;

/// A passage, with the text on both sides of it, by which it is told from equal ones.
#[derive(Serialize, Deserialize)]
pub struct Sought {
    pub page: u32,
    /// The place of its quote among all.
    pub quote: usize,
    pub before: String,
    pub words: String,
    pub after: String,
}

pub(in crate::obtain::document) fn draw(
    sought: &[Sought],
    bytes: &[u8],
) -> Result<Vec<Sheet>, String> {
    let pdf = Pdf::new(bytes.to_vec()).map_err(|_| DAMAGED)?;
    let mut fonts = Fonts { cache: InterpreterCache::new(), outlines: Default::default() };
    let mut by_page = BTreeMap::<_, Vec<_>>::new();
    sought.iter().for_each(|one| by_page.entry(one.page).or_default().push(one));
    let (mut sheets, mut room, cache) = (Vec::new(), MAX_BYTES, RenderCache::new());
    for (number, sought) in by_page {
        let Some(page) = pdf.pages().get((number as usize).wrapping_sub(1)) else { continue };
        let settings = InterpreterSettings::default();
        let svg = convert(page, &cache, &settings, &SvgRenderSettings { bg_color: [255; 4] });
        let Some(left) = room.checked_sub(svg.len()) else { continue };
        let drawing = record(page, &mut fonts, settings, &HashSet::new());
        let mut glyphs = sight::glyphs(drawing.stamps, &drawing.shapes);
        glyphs.retain(|glyph| glyph.sight != Sight::Hidden);
        let (drawn, owners): (Vec<_>, Vec<_>) = glyphs
            .iter()
            .enumerate()
            .flat_map(|(i, glyph)| letters(glyph.text()).into_iter().map(move |c| (c, i)))
            .unzip();
        let mark = |one: &&Sought| {
            let (before, words) = (letters(&one.before), letters(&one.words));
            let range = before.len()..before.len() + words.len();
            let found = find(&drawn, &[before, words, letters(&one.after)].concat(), range);
            let runs = found.iter().map(|run| &glyphs[owners[run.start]..=owners[run.end - 1]]);
            let boxes = runs
                .flat_map(|run| run.chunk_by(is_on_one_line))
                .map(|line| area(line, page.render_dimensions()));
            let letters = found.iter().map(Range::len).sum();
            (letters > 0).then(|| Marked { quote: one.quote, letters, boxes: boxes.collect() })
        };
        room = left;
        sheets.push(Sheet { page: number, svg, marks: sought.iter().filter_map(mark).collect() });
    }
    Ok(sheets)
}

/// What is the same in the text and on the page, whatever became of spaces, hyphens and accents.
fn letters(text: &str) -> Vec<char> {
    text.nfkd().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Where `text[range]` is drawn. Of several places, that with the most of the text around it, and none if two tie.
fn find(drawn: &[char], text: &[char], range: Range<usize>) -> Vec<Range<usize>> {
    let reversed: Vec<_> = text.iter().rev().copied().collect();
    // A script that runs from the right is mostly drawn from the left.
    let readings =
        [(text, range.clone()), (&reversed[..], text.len() - range.end..text.len() - range.start)];
    let mut places = Vec::new();
    for (text, range) in readings.into_iter().filter(|_| !range.is_empty()) {
        let is_new = places.is_empty();
        for (at, _) in drawn
            .windows(range.len())
            .enumerate()
            .filter(|(_, window)| is_new && **window == text[range.clone()])
        {
            let end = at + range.len();
            let before = drawn[..at]
                .iter()
                .rev()
                .zip(text[..range.start].iter().rev())
                .take_while(|(a, b)| a == b)
                .count();
            let after =
                drawn[end..].iter().zip(&text[range.end..]).take_while(|(a, b)| a == b).count();
            places.push((before + after, at..end));
        }
    }
    places.sort_by_key(|(fit, _)| std::cmp::Reverse(*fit));
    match &places[..] {
        [(best, _), (next, _), ..] if best == next => Vec::new(),
        [(_, place), ..] => vec![place.clone()],
        [] if range.len() >= 2 * SHORTEST => {
            let middle = range.start.midpoint(range.end);
            [find(drawn, text, range.start..middle), find(drawn, text, middle..range.end)].concat()
        }
        [] => Vec::new(),
    }
}

fn is_on_one_line(one: &Glyph, next: &Glyph) -> bool {
    one.turn == next.turn
        && (one.baseline - next.baseline).abs() < 0.6 * one.size
        && (next.left - one.right).abs() < 3.0 * one.size
}

fn area(line: &[Glyph], (width, height): (f32, f32)) -> [f32; 4] {
    let own = |glyph: &Glyph| {
        Rect::new(
            glyph.left,
            glyph.baseline - 0.85 * glyph.size,
            glyph.right,
            glyph.baseline + 0.25 * glyph.size,
        )
    };
    let upright = line.iter().map(own).reduce(|all, one| all.union(one)).unwrap_or_default();
    let area = Affine::rotate(f64::from(line[0].turn).to_radians()).transform_rect_bbox(upright);
    [
        area.x0 as f32 / width,
        area.y0 as f32 / height,
        area.width() as f32 / width,
        area.height() as f32 / height,
    ]
}

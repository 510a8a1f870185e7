//! Reads one page, from what it draws to its blocks in reading order.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::{InterpreterSettings, InterpreterWarning};

use super::blocks::{Block, blocks};
use super::canvas::{Fonts, record};
use super::figures::Figures;
use super::glyph::{Face, Glyph, Sight};
use super::lines::lines;
use super::order::order;
use super::rows::{rows, runs};
use super::shape::{Fill, Shape};
use super::{direction, fractions, sight};

#[derive(Default)]
pub struct Reading {
    pub blocks: Vec<Block>,
    /// The blocks that have hidden words.
    pub hidden: Vec<Block>,
    /// It shows something, and little or nothing of that is text.
    pub lacks_text: bool,
}

pub fn read<'a>(page: &Page<'a>, number: u32, fonts: &mut Fonts<'a>) -> Reading {
    let lacks_font = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&lacks_font);
    let warning_sink = Arc::new(move |warning| {
        flag.fetch_or(matches!(warning, InterpreterWarning::UnsupportedFont), Ordering::Relaxed);
    });
    let settings = InterpreterSettings { warning_sink, ..InterpreterSettings::default() };
    let mut drawing = record(page, fonts, settings.clone(), &HashSet::new());
    let pictures = sight::pictures_at_text(&drawing);
    if !pictures.is_empty() {
        drawing = record(page, fonts, settings, &pictures);
    }
    let shapes = drawing.shapes;
    let mut glyphs = sight::glyphs(drawing.stamps, &shapes);
    // Words in that font are missing or wrong, and nothing tells where.
    if lacks_font.load(Ordering::Relaxed) {
        glyphs.iter_mut().for_each(Glyph::doubt);
    }
    let only = |keeps: fn(&Glyph) -> bool| glyphs.iter().filter(move |glyph| keeps(glyph)).cloned();
    let blocks = lay_out(only(|glyph| glyph.sight != Sight::Hidden), &shapes, number);
    let mut hidden = lay_out(only(|glyph| glyph.sight == Sight::Hidden), &[], number);
    if !hidden.is_empty() {
        let whole = lay_out(only(|glyph| glyph.face != Face::Picture), &[], number);
        hidden.extend(whole.into_iter().filter(|it| it.lines.iter().any(|line| line.has_hidden)));
    }
    let letters = only(|glyph| glyph.sight != Sight::Hidden && !glyph.text().is_empty()).count();
    let (width, height) = page.render_dimensions();
    let is_scan = |shape: &Shape| {
        matches!(shape.fill, Fill::Picture(_))
            && shape.area.area() > 0.6 * f64::from(width * height)
    };
    let is_damaged = page.raw().contains_key(b"Contents") && page.page_stream().is_none();
    let shows = is_damaged || !blocks.is_empty() || shapes.iter().any(Shape::shows_on_paper);
    // A scan can have a stamp or a number on it.
    let lacks_text = (shows && letters == 0) || (letters < 100 && shapes.iter().any(is_scan));
    Reading { blocks, hidden, lacks_text }
}

/// Text that runs another way than most of the page comes after it.
fn lay_out(glyphs: impl Iterator<Item = Glyph>, shapes: &[Shape], page: u32) -> Vec<Block> {
    let mut turns: BTreeMap<i16, Vec<Glyph>> = BTreeMap::new();
    for glyph in glyphs {
        let same = turns.entry(glyph.turn).or_default();
        same.push(Glyph { order: same.len(), ..glyph });
    }
    let mut turns: Vec<_> = turns.into_iter().collect();
    turns.sort_by_key(|(_, glyphs)| std::cmp::Reverse(glyphs.len()));
    let read = |(turn, mut glyphs): (i16, Vec<Glyph>)| {
        let figures = Figures::new(shapes, turn);
        let is_from_right = direction::runs_from_right(&glyphs);
        glyphs.iter_mut().for_each(|glyph| figures.strike(glyph));
        let mut rows = rows(fractions::fold(runs(glyphs), &figures.rules));
        rows.iter_mut().for_each(|row| figures.fill(row));
        let mirror = if is_from_right { -1.0 } else { 1.0 };
        order(blocks(lines(&rows, &figures, is_from_right), &figures, mirror, page, turn))
    };
    turns.into_iter().flat_map(read).collect()
}

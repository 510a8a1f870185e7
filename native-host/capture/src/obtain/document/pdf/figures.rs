//! Shapes that belong to a line of text: a stroke through it, an underscore, a small picture.

use std::ops::Range;

use hayro_interpret::kurbo::{Affine, Rect};

use super::glyph::{Face, Glyph, between};
use super::rows::Row;
use super::shape::{Fill, Shape};

/// The thickest rule, in points.
const RULE: f64 = 2.0;

/// The boxes of a page's shapes, turned as its text is, from the top down.
pub struct Figures {
    /// Level lines.
    pub rules: Vec<Rect>,
    pictures: Vec<Rect>,
    /// Upright lines, from the left.
    walls: Vec<Rect>,
}

impl Figures {
    pub fn new(shapes: &[Shape], turn: i16) -> Self {
        let upright = Affine::rotate(-f64::from(turn).to_radians());
        let (mut rules, mut pictures, mut walls) = (Vec::new(), Vec::new(), Vec::new());
        for shape in shapes.iter().filter(|shape| turn % 90 == 0 && shape.shows_on_paper()) {
            let area = upright.transform_rect_bbox(shape.area);
            let is_plain = matches!(shape.fill, Fill::Ink(_)) && shape.bounds.is_empty();
            if area.height() <= RULE && area.width() > 2.0 * area.height() {
                rules.push(area);
            } else if area.width() <= RULE && area.height() > 4.0 * RULE && shape.bounds.is_empty()
            {
                walls.push(area);
            } else if area.width() > if is_plain { 2.0 * RULE } else { RULE / 2.0 } {
                pictures.push(area);
            }
        }
        for areas in [&mut rules, &mut pictures] {
            areas.sort_by(|a, b| a.center().y.total_cmp(&b.center().y));
        }
        walls.sort_by(|a, b| a.x0.total_cmp(&b.x0));
        Self { rules, pictures, walls }
    }

    /// Whether the border of a cell is in this gap. Unlike a box around a word, it goes on into
    /// the next row.
    pub fn is_walled(&self, gap: Range<f64>, row: &Row) -> bool {
        let walls = &self.walls[between(&self.walls, |wall| wall.x0, gap)];
        let reaches = |ems: f64| {
            walls.iter().any(|it| (it.y0..it.y1).contains(&(row.baseline + ems * row.size)))
        };
        reaches(-0.3) && (reaches(-1.6) || reaches(1.0))
    }

    pub fn rules_between(&self, top: f64, bottom: f64) -> &[Rect] {
        &self.rules[between(&self.rules, |rule| rule.center().y, top..bottom)]
    }

    pub fn strike(&self, glyph: &mut Glyph) {
        let Glyph { baseline, size, middle, .. } = *glyph;
        let through = self.rules_between(baseline - 0.5 * size, baseline - 0.12 * size);
        glyph.is_struck = through.iter().any(|rule| (rule.x0..rule.x1).contains(&middle));
    }

    /// Adds to a row what is drawn in its gaps and at its ends.
    pub fn fill(&self, row: &mut Row) {
        let (baseline, size) = (row.baseline, row.size);
        let level = between(&self.pictures, |area| area.center().y, baseline - size..baseline);
        let pictures = self.pictures[level].iter().filter(|area| {
            let is_bullet = area.x1 < row.left && area.width().max(area.height()) < 0.5 * size;
            area.height() < 2.5 * size && area.y1 > baseline - 0.4 * size && !is_bullet
        });
        let rules = self.rules_between(baseline - 0.45 * size, baseline + 0.15 * size);
        let rules = rules.iter().filter(|rule| (0.25 * size..1.2 * size).contains(&rule.width()));
        let rules = rules.map(|rule| {
            let is_low = rule.center().y > baseline - 0.12 * size;
            (rule, if is_low { Face::Text("_".to_owned()) } else { Face::Symbol })
        });
        let mut found: Vec<_> = pictures.map(|area| (area, Face::Picture)).chain(rules).collect();
        found.sort_by(|a, b| a.0.x0.total_cmp(&b.0.x0));
        for (area, face) in found {
            let is_near = area.x1 > row.left - 0.8 * size && area.x0 < row.right + 0.8 * size;
            let is_behind = |glyph: &Glyph| (area.x0..area.x1).contains(&glyph.middle);
            if !is_near || row.glyphs.iter().any(is_behind) {
                continue;
            }
            let at = row.glyphs.partition_point(|glyph| glyph.left < area.x0);
            let beside = &row.glyphs[at.saturating_sub(1)];
            let (left, right, middle) = (area.x0, area.x1, area.center().x);
            let (follows_space, is_struck) = (false, false);
            let placed = Glyph { left, right, middle, baseline, size, ..beside.clone() };
            row.glyphs.insert(at, Glyph { face, follows_space, is_struck, ..placed });
            (row.left, row.right) = (row.left.min(left), row.right.max(right));
        }
    }
}

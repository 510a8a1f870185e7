//! One sign on a page, placed as if its line ran from left to right. `y` grows downwards.

use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub struct Glyph {
    pub face: Face,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    /// The em, in points. Most distances are measured in it.
    pub size: f64,
    /// The middle of its ink, which for an accent can lie outside `left..right`.
    pub middle: f64,
    pub font: u128,
    /// The direction of its line on the page, in degrees.
    pub turn: i16,
    /// Its place in the order of drawing.
    pub order: usize,
    pub follows_space: bool,
    pub sight: Sight,
    pub is_struck: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Face {
    Text(String),
    /// The font does not say which character it is.
    #[default]
    Symbol,
    Picture,
    /// Stacked maths, with as much of it as one line can say.
    Formula(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sight {
    #[default]
    Seen,
    Doubtful,
    Hidden,
}

impl Glyph {
    pub fn text(&self) -> &str {
        match &self.face {
            Face::Text(text) => text,
            _ => "",
        }
    }

    pub fn is(&self, test: impl FnMut(char) -> bool) -> bool {
        !self.text().is_empty() && self.text().chars().all(test)
    }

    /// A hidden one stays hidden.
    pub fn doubt(&mut self) {
        self.sight = self.sight.max(Sight::Doubtful);
    }

    pub fn width(&self) -> f64 {
        self.right - self.left
    }

    /// The width that two glyphs share, as a part of the narrower one.
    pub fn overlap(&self, other: &Self) -> f64 {
        let shared = self.right.min(other.right) - self.left.max(other.left);
        shared / self.width().min(other.width()).max(0.01)
    }
}

/// From the leftmost edge of these glyphs to the rightmost.
pub fn extent<'a>(glyphs: impl IntoIterator<Item = &'a Glyph>) -> Range<f64> {
    let nothing = f64::INFINITY..f64::NEG_INFINITY;
    glyphs.into_iter().fold(nothing, |all, one| all.start.min(one.left)..all.end.max(one.right))
}

pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

/// The items whose `y` is in a range, of a list that is sorted by it.
pub fn between<T>(sorted: &[T], y: impl Fn(&T) -> f64, range: Range<f64>) -> Range<usize> {
    let start = sorted.partition_point(|item| y(item) < range.start);
    start..sorted.partition_point(|item| y(item) <= range.end).max(start)
}

//! Rectangles and colours.

use serde::Deserialize;

/// Left, top, right and bottom, in CSS pixels from the corner of the frame's viewport.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub struct Rect(pub f32, pub f32, pub f32, pub f32);

impl Rect {
    pub const ALL: Self = Self(f32::MIN, f32::MIN, f32::MAX, f32::MAX);

    pub fn width(self) -> f32 {
        self.2 - self.0
    }

    pub fn height(self) -> f32 {
        self.3 - self.1
    }

    /// The common part. Where there is none, its width or height is negative.
    pub fn within(self, other: Self) -> Self {
        Self(self.0.max(other.0), self.1.max(other.1), self.2.min(other.2), self.3.min(other.3))
    }

    /// Whether `other` lies inside, give or take rounding.
    pub fn holds(self, other: Self) -> bool {
        let common = self.within(other);
        common.width() >= other.width() - 2.0 && common.height() >= other.height() - 2.0
    }

    pub fn overlaps(self, other: Self) -> bool {
        let common = self.within(other);
        common.width() > 0.0 && common.height() > 0.0
    }

    /// This rectangle, measured from the corner of `frame`.
    pub fn seen_from(self, frame: Self) -> Self {
        Self(self.0 - frame.0, self.1 - frame.1, self.2 - frame.0, self.3 - frame.1)
    }

    pub fn holds_centre_of(self, other: Self) -> bool {
        (self.0..=self.2).contains(&other.0.midpoint(other.2))
            && (self.1..=self.3).contains(&other.1.midpoint(other.3))
    }
}

/// Red, green and blue from 0 to 255, and alpha from 0 to 1.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct Colour(pub f32, pub f32, pub f32, pub f32);

impl Colour {
    pub const WHITE: Self = Self(255.0, 255.0, 255.0, 1.0);
    /// What Chromium paints behind a page whose colour scheme is dark.
    pub const DARK_CANVAS: Self = Self(18.0, 18.0, 18.0, 1.0);

    pub fn alpha(self) -> f32 {
        self.3
    }

    pub fn faded(self, opacity: f32) -> Self {
        Self(self.0, self.1, self.2, self.3 * opacity)
    }

    /// This colour painted on an opaque one.
    pub fn over(self, under: Self) -> Self {
        let mix = |top: f32, bottom: f32| top * self.3 + bottom * (1.0 - self.3);
        Self(mix(self.0, under.0), mix(self.1, under.1), mix(self.2, under.2), 1.0)
    }

    /// Whether ink of this colour can be told from `paper`. Faint grey on white (#ddd) still can.
    pub fn stands_out_on(self, paper: Self) -> bool {
        let ink = self.over(paper);
        let apart = [ink.0 - paper.0, ink.1 - paper.1, ink.2 - paper.2];
        apart.iter().any(|channel| channel.abs() > 20.0)
    }
}

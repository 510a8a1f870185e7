//! Parts words that touch in the source and are seen apart. A browser tells them by their boxes.

use super::css::Computed;
use super::css::Property::*;

#[derive(Default)]
pub struct Spacing {
    /// The last character of the line so far, and its size.
    last: Option<(char, f32)>,
    /// The margins and padding since then, in pixels.
    room: f32,
}

impl Spacing {
    pub fn open(&mut self, css: &Computed) {
        self.edge(css, room_before(css));
    }

    pub fn close(&mut self, css: &Computed) {
        self.edge(css, room_after(css));
    }

    /// Takes the next visible text, and says whether a space belongs before it. Digits of two
    /// sizes are two numbers, like dollars and cents.
    pub fn parts(&mut self, text: &str, size: f32, is_shifted: bool) -> bool {
        let room = std::mem::take(&mut self.room);
        let own = text.chars().next_back().filter(|_| !is_shifted).map(|last| (last, size));
        let (Some((before, last_size)), Some(after), false) =
            (std::mem::replace(&mut self.last, own), text.chars().next(), is_shifted)
        else {
            return false;
        };
        (before.is_numeric() && after.is_numeric() && (size - last_size).abs() > 0.15 * size)
            || (before.is_alphanumeric() && after.is_alphanumeric() && is_gap(room, size))
    }

    fn edge(&mut self, css: &Computed, room: f32) {
        if css.display.starts_with("inline") {
            self.room += room;
        } else if css.display != "contents" && !css.is_out_of_flow() {
            self.last = None;
        }
    }
}

pub fn room_before(css: &Computed) -> f32 {
    [MarginLeft, PaddingLeft].into_iter().filter_map(|side| css.length(side)).sum()
}

pub fn room_after(css: &Computed) -> f32 {
    [MarginRight, PaddingRight].into_iter().filter_map(|side| css.length(side)).sum()
}

/// Whether so many pixels look like a space, in letters of this size.
pub fn is_gap(room: f32, size: f32) -> bool {
    room > 0.25 * size
}

pub fn is_shifted(tag: &str, css: &Computed) -> bool {
    matches!(tag, "sup" | "sub" | "rt" | "math") || css.is(VerticalAlign, "super sub")
}

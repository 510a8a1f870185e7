//! Lengths in pixels, with `calc()` and its kin.

use super::value::{Part, by_commas};

/// The screen that a page is taken to be on.
pub const WIDTH: f32 = 1280.0;
pub const HEIGHT: f32 = 800.0;
pub const MEDIUM_FONT: f32 = 16.0;

/// What the relative units stand for.
#[derive(Clone, Copy)]
pub struct Units {
    pub em: f32,
    pub rem: f32,
    /// 100%.
    pub whole: f32,
}

impl Units {
    pub const INITIAL: Self = Self { em: MEDIUM_FONT, rem: MEDIUM_FONT, whole: 1.0 };

    /// None for a keyword, and for what cannot be worked out.
    pub fn pixels(self, part: &Part) -> Option<f32> {
        let pixels = match part {
            Part::Number(number, unit) => number * self.unit(unit)?,
            Part::Call(name, inside) if name == "env" => {
                inside.first()?.word()?.starts_with("safe-area-inset").then_some(0.0)?
            }
            Part::Call(name, inside) => {
                let terms: Option<Vec<_>> = by_commas(inside).map(|sum| self.sum(sum)).collect();
                match (name.as_str(), &terms?[..]) {
                    ("" | "calc" | "-webkit-calc", [only]) => *only,
                    ("min", terms) => terms.iter().copied().reduce(f32::min)?,
                    ("max", terms) => terms.iter().copied().reduce(f32::max)?,
                    ("clamp", [least, wanted, most]) => wanted.min(*most).max(*least),
                    _ => return None,
                }
            }
            _ => return None,
        };
        pixels.is_finite().then_some(pixels)
    }

    fn sum(self, parts: &[Part]) -> Option<f32> {
        let (first, rest) = parts.split_first()?;
        let (mut total, mut term) = (0.0, self.pixels(first)?);
        for pair in rest.chunks(2) {
            let [Part::Sign(sign), operand] = pair else { return None };
            let operand = self.pixels(operand)?;
            (total, term) = match sign {
                '*' => (total, term * operand),
                '/' => (total, term / operand),
                '+' => (total + term, operand),
                '-' => (total + term, -operand),
                _ => return None,
            };
        }
        Some(total + term)
    }

    fn unit(self, unit: &str) -> Option<f32> {
        // A desktop's small, large and dynamic viewports are one, and stand in for a container.
        let of_screen = unit
            .strip_prefix("cq")
            .or_else(|| unit.strip_prefix(['s', 'l', 'd']).unwrap_or(unit).strip_prefix('v'));
        Some(match (unit, of_screen) {
            (_, Some("w" | "i" | "max")) => WIDTH / 100.0,
            (_, Some("h" | "b" | "min")) => HEIGHT / 100.0,
            ("" | "px", _) => 1.0,
            ("%", _) => self.whole / 100.0,
            ("em" | "ic" | "lh", _) => self.em,
            ("ex" | "ch" | "cap", _) => self.em / 2.0,
            ("rem" | "ric" | "rlh", _) => self.rem,
            ("rex" | "rch" | "rcap", _) => self.rem / 2.0,
            ("in", _) => 96.0,
            ("cm", _) => 96.0 / 2.54,
            ("mm", _) => 96.0 / 25.4,
            ("q", _) => 96.0 / 101.6,
            ("pc", _) => 16.0,
            ("pt", _) => 96.0 / 72.0,
            _ => return None,
        })
    }
}

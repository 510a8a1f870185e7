//! What one cell shows.

use jiff::civil::{DateTime, date};
use roxmltree::Node;
use waybill_shared::text::MarkKind;

use super::number::general;
use super::styles::{Font, Styles};
use crate::obtain::document::office::ink;
use crate::obtain::document::office::xml::Element;
use crate::obtain::document::rows::Run;

/// What all sheets share.
pub(super) struct Book<'a> {
    pub styles: Styles<'a>,
    pub strings: Vec<Node<'a, 'a>>,
    /// Programs that calculate nothing ask for this, and store 0 as each result.
    pub recalculates: bool,
}

pub(super) enum Value {
    Shown(Vec<Run>),
    /// By its format.
    Hidden(String),
}

/// How the sheet around a cell changes it.
pub(super) struct Setting {
    pub hides_zero: bool,
    /// A table's style may give it a fill.
    pub is_in_table: bool,
}

impl Book<'_> {
    /// None if it is empty.
    pub fn value<'a>(&self, cell: Node<'a, 'a>, setting: &Setting) -> Option<Value> {
        let style = self.styles.of(cell);
        let run = |text: &str, font: &Font| {
            let is_faint = font.is_faint_on(style.fill.filter(|_| !setting.is_in_table));
            let kinds = [(font.is_struck, MarkKind::Struck), (is_faint, MarkKind::Uncertain)];
            let kinds = kinds.into_iter().filter_map(|(applies, kind)| applies.then_some(kind));
            Run {
                text: ink::shown(text, font.name, font.alignment),
                kinds: kinds.collect(),
                noun: None,
            }
        };
        let plain = |text: &str| vec![run(text, &style.font)];
        let rich = |string: Node| -> Vec<Run> {
            let pieces = string.children().filter_map(|piece| match piece.tag_name().name() {
                "t" => Some(run(&unescape(piece.text()?), &style.font)),
                "r" => {
                    let font = piece.child("rPr").map_or(style.font, Font::new);
                    Some(run(&unescape(piece.child("t")?.text()?), &font))
                }
                _ => None,
            });
            pieces.collect()
        };
        let stand_in =
            |noun, label| Some(Value::Shown(vec![Run { noun: Some(noun), ..Run::plain(label) }]));
        let stored = cell.child("v").map(|value| value.text().unwrap_or_default());
        let kind = cell.get("t").unwrap_or("n");
        let is_uncalculated = match (kind, stored) {
            ("str", Some(_)) | ("inlineStr", _) => false,
            (_, Some("0")) => self.recalculates,
            (_, stored) => stored.is_none_or(str::is_empty),
        };
        if is_uncalculated && cell.child("f").is_some() {
            return stand_in("formula", "not calculated");
        }
        if let Some(number) = stored.filter(|_| matches!(kind, "n" | "d")).and_then(number) {
            let shown = style.format.number(number);
            let is_hidden = shown.trim().is_empty() || (number == 0.0 && setting.hides_zero);
            return Some(if is_hidden {
                Value::Hidden(general(number))
            } else {
                Value::Shown(plain(&shown))
            });
        }
        let runs = match (kind, stored) {
            ("e", _) if cell.get("vm").is_some() => return stand_in("object", ""),
            ("e", Some(error)) => return Some(Value::Shown(plain(error))),
            ("b", Some("1" | "true")) => plain("TRUE"),
            ("b", Some("0" | "false")) => plain("FALSE"),
            ("s", Some(index)) => rich(*self.strings.get(index.trim().parse::<usize>().ok()?)?),
            ("inlineStr", None) => rich(cell.child("is")?),
            (_, stored) => plain(&unescape(stored?)),
        };
        let text = Run::joined(&runs);
        Some(match style.format.text(&text) {
            _ if text.trim().is_empty() => return None,
            Some(shown) if shown.trim().is_empty() => Value::Hidden(text),
            Some(shown) => Value::Shown(plain(&shown)),
            None => Value::Shown(runs),
        })
    }
}

/// A date counts as its days since the start of Excel's calendar.
fn number(stored: &str) -> Option<f64> {
    let days = || {
        let moment: DateTime = stored.trim_end_matches('Z').parse().ok()?;
        let start = date(1899, 12, 30).at(0, 0, 0, 0);
        Some(moment.duration_since(start).as_secs_f64() / 86_400.0)
    };
    stored.trim().parse().ok().filter(|number: &f64| number.is_finite()).or_else(days)
}

/// Excel writes a character that XML cannot hold like `_x000D_`.
pub(super) fn unescape(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some((before, after)) = text.split_once("_x") {
        let code =
            after.get(..5).and_then(|code| u32::from_str_radix(code.strip_suffix('_')?, 16).ok());
        plain.push_str(before);
        text = if let Some(c) = code.and_then(char::from_u32) {
            plain.push(c);
            &after[5..]
        } else {
            plain.push_str("_x");
            after
        };
    }
    plain + text
}

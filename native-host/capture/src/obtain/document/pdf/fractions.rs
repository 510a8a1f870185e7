//! Folds what stands over and under a bar into one sign: a fraction, a root, a mean.

use hayro_interpret::kurbo::Rect;

use super::glyph::{Face, Glyph, between};
use super::rows::{Row, SPACE};
use super::words::{plain, spell};

pub fn fold(runs: Vec<Row>, rules: &[Rect]) -> Vec<Row> {
    let mut heights: Vec<_> = runs.iter().map(|run| run.baseline).zip(0..).collect();
    heights.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut runs: Vec<_> = runs.into_iter().map(Some).collect();
    // The shortest first, so that a fraction inside another is whole by then.
    let mut bars = rules.to_vec();
    bars.sort_by(|a, b| a.width().total_cmp(&b.width()));
    for bar in bars {
        let y = bar.center().y;
        let near = &heights[between(&heights, |(baseline, _)| *baseline, y - 24.0..y + 24.0)];
        let near: Vec<_> = near
            .iter()
            .filter_map(|&(_, at): &(_, usize)| Some((at, runs[at].as_ref()?)))
            .collect();
        if let Some((parts, sign)) = formula(bar, &near) {
            parts.iter().for_each(|&at| runs[at] = None);
            runs[parts[0]] = Some(Row::new(vec![sign]));
        }
    }
    let mut runs: Vec<_> = runs.into_iter().flatten().collect();
    // Where no bar was found for a root, nothing says how far it reaches.
    let folded =
        runs.iter().flat_map(|run| &run.glyphs).filter(|it| matches!(it.face, Face::Formula(_)));
    let starts: Vec<_> = folded.map(|sign| (sign.left, sign.baseline)).collect();
    for root in runs.iter_mut().flat_map(|run| &mut run.glyphs).filter(|it| it.text() == "√") {
        let is_next =
            |&(x, y): &(f64, f64)| (x - root.right).hypot(y - root.baseline) < 0.5 * root.size;
        if !starts.iter().any(is_next) {
            root.doubt();
        }
    }
    runs
}

/// The runs that a bar holds together, and the sign for them.
fn formula(bar: Rect, near: &[(usize, &Row)]) -> Option<(Vec<usize>, Glyph)> {
    let side = |reach: std::ops::Range<f64>| {
        let across =
            near.iter().filter(|(_, it)| it.left < bar.x1 - 0.5 && it.right > bar.x0 + 0.5);
        let is_held = |run: &Row| reach.contains(&((run.baseline - bar.center().y) / run.size));
        let held = across.clone().map(|(_, run)| *run).filter(|run| is_held(run));
        let main = held.max_by(|a, b| a.size.total_cmp(&b.size))?;
        let is_script = |run: &Row| {
            run.size < main.size
                && (-0.5..0.35).contains(&((run.baseline - main.baseline) / main.size))
        };
        let held = across.filter(|(_, run)| is_held(run) || is_script(run));
        let (parts, runs): (Vec<_>, Vec<&Row>) = held.copied().unzip();
        let row = Row::new(runs.iter().flat_map(|run| run.glyphs.iter().cloned()).collect());
        let (span, size) = (row.left..row.right, main.size);
        let has_cells =
            row.glyphs.windows(2).any(|pair| pair[1].left - pair[0].right > SPACE * size);
        let (before, after) = ((span.start - bar.x0) / size, (bar.x1 - span.end) / size);
        let is_centred = before.min(after) > -0.15 && (before - after).abs() < 0.35;
        (is_centred && !has_cells).then_some((parts, row, before.max(after) < 0.3))
    };
    let (mut parts, under, fills) = side(0.45..1.4)?;
    let over = side(-1.15..-0.1).filter(|(.., over_fills)| fills || *over_fills);
    let text = |row: &Row| {
        let text = plain(&spell(Row::new(row.glyphs.clone()), false));
        if text.chars().count() == 1 || text.chars().all(|c| c.is_ascii_digit()) {
            text
        } else {
            format!("({text})")
        }
    };
    let mut sign = Glyph { left: bar.x0, right: bar.x1, ..under.glyphs[0].clone() };
    (sign.baseline, sign.size, sign.middle) = (under.baseline, under.size, bar.center().x);
    let mut signs =
        near.iter().flat_map(|(_, run)| run.glyphs.last()).filter(|it| it.text() == "√");
    let is_root =
        signs.any(|it| (it.right - bar.x0).abs() < 0.15 * it.size && it.baseline > bar.y0);
    let is_close = under.baseline - bar.center().y < 0.95 * under.size;
    let mut glyphs = under.glyphs.clone();
    if let Some((more, over, _)) = over {
        sign.face = Face::Formula(format!("{}/{}", text(&over), text(&under)));
        sign.baseline = bar.center().y + 0.3 * under.size;
        parts.extend(more);
        glyphs.extend(over.glyphs);
    } else if is_root || (fills && is_close && glyphs.len() < 24) {
        let name = if is_root { "" } else { "bar " };
        sign.face = Face::Formula(format!("{name}{}", text(&under)));
    } else {
        return None;
    }
    sign.sight = glyphs.iter().map(|glyph| glyph.sight).max()?;
    parts.sort_unstable();
    Some((parts, sign))
}

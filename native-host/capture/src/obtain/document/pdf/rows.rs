//! Gathers glyphs into rows by where they stand, in whatever order they were drawn.

use std::collections::BTreeMap;

use super::glyph::{Face, Glyph, between, extent, median};

/// In ems: wider than most spaces, and narrower than the gutter between columns.
pub const SPACE: f64 = 0.75;

/// Glyphs on one baseline with their raised and lowered ones, from the left. It is never empty.
pub struct Row {
    pub glyphs: Vec<Glyph>,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub size: f64,
}

impl Row {
    pub fn new(mut glyphs: Vec<Glyph>) -> Self {
        glyphs.sort_by(|a, b| a.left.total_cmp(&b.left));
        let usual = median(glyphs.iter().map(|glyph| glyph.size)).unwrap_or_default();
        let level = |size: f64| {
            let same = glyphs.iter().filter(|glyph| (glyph.size - size).abs() <= 0.05 * size);
            median(same.map(|glyph| glyph.baseline)).unwrap_or_default()
        };
        // A formula can have more glyphs in its exponents than under them.
        let mut sizes: Vec<_> = glyphs.iter().map(|glyph| glyph.size).collect();
        sizes.sort_by(|a, b| b.total_cmp(a));
        let largest = sizes.get(sizes.len() / 8).copied().unwrap_or_default();
        let is_shifted = (level(largest) - level(usual)).abs() > 0.1 * largest;
        let size = if is_shifted { largest } else { usual };
        let span = extent(&glyphs);
        Self { left: span.start, right: span.end, baseline: level(size), size, glyphs }
    }
}

/// The stretches that were drawn in one go, in that order.
pub fn runs(mut glyphs: Vec<Glyph>) -> Vec<Row> {
    for at in 1..glyphs.len() {
        if let [capital, next] = &mut glyphs[at - 1..=at]
            && is_dropped(capital, next)
        {
            (capital.baseline, capital.size, capital.right) = (next.baseline, next.size, next.left);
        }
    }
    let goes_on = |last: &Glyph, next: &Glyph| {
        (next.baseline - last.baseline).abs() < 0.1 * last.size
            && (next.size - last.size).abs() < 0.1 * last.size
            && next.left > last.left - 0.3 * last.size
            && next.left < last.right + SPACE * last.size
    };
    glyphs.chunk_by(goes_on).map(|run| Row::new(run.to_vec())).collect()
}

/// Joins runs that touch, and those drawn one after the other on a line. The top row is first.
pub fn rows(runs: Vec<Row>) -> Vec<Row> {
    let mut downwards: Vec<_> = (0..runs.len()).collect();
    downwards.sort_by(|&a, &b| runs[a].baseline.total_cmp(&runs[b].baseline));
    let mut leaders: Vec<_> = (0..runs.len()).collect();
    for (one, run) in runs.iter().enumerate() {
        let reach = run.baseline - 0.56 * run.size..run.baseline + 0.4 * run.size;
        for &other in &downwards[between(&downwards, |&at| runs[at].baseline, reach.clone())] {
            let near = &runs[other];
            let gap = (near.left - run.right).max(run.left - near.right);
            let is_level = (near.baseline - run.baseline).abs() < 0.2 * run.size;
            let is_script = |it: &Row| it.size < 0.9 * run.size && reach.contains(&it.baseline);
            let skipped = runs.get(one.min(other) + 1..one.max(other));
            let is_next = skipped
                .is_some_and(|skipped| skipped.len() < 4 && skipped.iter().all(is_script))
                && (is_level || gap < 2.0 * run.size);
            // Each run gathers those that are no larger, so that a watermark gathers none.
            let fits = (0.4 * run.size..=1.01 * run.size).contains(&near.size);
            if (fits && is_next)
                || (gap < SPACE * near.size.max(0.7 * run.size) && (fits || is_level))
            {
                let (one, other) = (leader(&mut leaders, one), leader(&mut leaders, other));
                leaders[one] = other;
            }
        }
    }
    let mut groups: BTreeMap<usize, Vec<Glyph>> = BTreeMap::new();
    for (at, run) in runs.into_iter().enumerate() {
        groups.entry(leader(&mut leaders, at)).or_default().extend(run.glyphs);
    }
    let mut rows: Vec<_> = groups.into_values().map(Row::new).collect();
    rows.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    rows
}

fn leader(leaders: &mut [usize], mut at: usize) -> usize {
    while leaders[at] != at {
        leaders[at] = leaders[leaders[at]];
        at = leaders[at];
    }
    at
}

/// A large first letter that stands beside several lines, and belongs to the first.
fn is_dropped(capital: &Glyph, next: &Glyph) -> bool {
    matches!(next.face, Face::Text(_))
        && capital.is(char::is_uppercase)
        && capital.size > 1.8 * next.size
        && (0.7 * next.size..capital.size).contains(&(capital.baseline - next.baseline))
        && (next.left - capital.right).abs() < next.size
}

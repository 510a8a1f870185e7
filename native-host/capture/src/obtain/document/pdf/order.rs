//! The order in which the blocks of a page are read.

use super::blocks::Block;

/// No page has columns inside columns deeper than this.
const MAX_DEPTH: usize = 8;

/// From the top down, and one column after the other where there are columns.
pub fn order(blocks: Vec<Block>) -> Vec<Block> {
    arrange(blocks, MAX_DEPTH)
}

fn arrange(blocks: Vec<Block>, depth: usize) -> Vec<Block> {
    let Some(gutter) = gutter(&blocks).filter(|_| depth > 0) else {
        return bands(blocks).into_iter().flatten().collect();
    };
    let crosses = |block: &Block| span(block).0 < gutter && gutter < span(block).1;
    let (mut ordered, mut columns) = (Vec::new(), Vec::new());
    let flush = |columns: Vec<Block>, ordered: &mut Vec<Block>| {
        let (first, second) = columns.into_iter().partition(|block| span(block).0 < gutter);
        ordered.extend([first, second].into_iter().flat_map(|side| arrange(side, depth - 1)));
    };
    for band in bands(blocks) {
        let (across, beside): (Vec<_>, Vec<_>) = band.into_iter().partition(crosses);
        let Some(top) = across.iter().map(Block::top).reduce(f64::min) else {
            columns.extend(beside);
            continue;
        };
        // A line that sticks out into the gutter does not end the columns.
        if beside.iter().any(|block| block.lines.len() > 1)
            && across.iter().all(|it| leans(it, gutter))
        {
            columns.extend(across.into_iter().chain(beside));
            continue;
        }
        let (over, under): (Vec<_>, _) =
            beside.into_iter().partition(|block| block.top() < top - 1.0);
        columns.extend(over);
        flush(std::mem::replace(&mut columns, under), &mut ordered);
        ordered.extend(arrange(across, depth - 1));
    }
    flush(columns, &mut ordered);
    ordered
}

/// A cell is as wide as its row, so that a table is not read as columns.
fn span(block: &Block) -> (f64, f64) {
    let own = (block.start(), block.end());
    let row = block.first().row.filter(|_| block.lines.len() < 3).unwrap_or(own);
    (own.0.min(row.0), own.1.max(row.1))
}

fn leans(block: &Block, gutter: f64) -> bool {
    let (start, end) = span(block);
    end - gutter < 0.4 * (gutter - start)
}

/// The place that has the most running text side by side, just before the later column.
fn gutter(blocks: &[Block]) -> Option<f64> {
    let prose =
        blocks.iter().filter(|block| block.lines.iter().any(|it| it.is_wide() && it.row.is_none()));
    let prose: Vec<_> = prose.map(|it| (span(it), it.top()..it.bottom(), it.lines.len())).collect();
    let mut places: Vec<_> = prose.iter().map(|((start, _), ..)| start.floor() - 3.0).collect();
    places.sort_by(f64::total_cmp);
    places.dedup();
    let score = |x: f64| {
        let side = |is_first: bool| {
            prose
                .iter()
                .filter(move |((start, end), ..)| if is_first { *end <= x } else { *start >= x })
        };
        let lines = |is_first: bool| -> usize {
            let faces = |own: &std::ops::Range<f64>| {
                side(!is_first).any(|(_, other, _)| other.start < own.end && own.start < other.end)
            };
            side(is_first).filter(|(_, height, _)| faces(height)).map(|(.., lines)| lines).sum()
        };
        let cut = prose.iter().filter(|((start, end), ..)| *start < x && x < *end).count();
        (lines(true).min(lines(false)), std::cmp::Reverse(cut))
    };
    let scored = places.into_iter().rev().map(|x| (score(x), x));
    scored.max_by_key(|(score, _)| *score).filter(|(score, _)| score.0 >= 2).map(|(_, x)| x)
}

/// The strips that white space parts, from the top down. Within one, the order of drawing is kept.
fn bands(mut blocks: Vec<Block>) -> Vec<Vec<Block>> {
    blocks.sort_by(|a, b| a.top().total_cmp(&b.top()));
    let (mut bands, mut bottom): (Vec<Vec<Block>>, _) = (Vec::new(), f64::NEG_INFINITY);
    for block in blocks {
        let is_apart = block.top() >= bottom;
        bottom = bottom.max(block.bottom());
        match bands.last_mut() {
            Some(band) if !is_apart => band.push(block),
            _ => bands.push(vec![block]),
        }
    }
    for band in &mut bands {
        let level = band[0].first().baseline;
        if band.iter().all(|block| (block.first().baseline - level).abs() < 1.0) {
            band.sort_by(|a, b| a.start().total_cmp(&b.start()));
        } else {
            band.sort_by_key(|block| block.first().drawn.0);
        }
    }
    bands
}

//! Chains the lines of a page into paragraphs.

use super::figures::Figures;
use super::glyph::{between, median};
use super::lines::{Line, is_bullet, is_marker};

/// A paragraph, a heading or a cell, or the part of one that is in one column. It is never empty.
pub struct Block {
    pub lines: Vec<Line>,
    pub page: u32,
    pub turn: i16,
    /// Where the lines around its last one end.
    pub margin: f64,
    /// A running head or a page number.
    pub is_furniture: bool,
}

impl Block {
    pub fn first(&self) -> &Line {
        &self.lines[0]
    }

    pub fn last(&self) -> &Line {
        &self.lines[self.lines.len() - 1]
    }

    pub fn size(&self) -> f64 {
        self.lines.iter().map(|line| line.size).fold(0.0, f64::max)
    }

    pub fn start(&self) -> f64 {
        self.lines.iter().map(|line| line.start).fold(f64::INFINITY, f64::min)
    }

    pub fn end(&self) -> f64 {
        self.lines.iter().map(|line| line.end).fold(f64::NEG_INFINITY, f64::max)
    }

    pub fn top(&self) -> f64 {
        self.first().baseline - 0.7 * self.first().size
    }

    pub fn bottom(&self) -> f64 {
        self.last().baseline + 0.1 * self.last().size
    }

    pub fn text(&self) -> String {
        self.lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ")
    }
}

/// `lines` come from the top down. `mirror` is -1 on a page that is read from the right, else 1.
pub fn blocks(
    lines: Vec<Line>,
    figures: &Figures,
    mirror: f64,
    page: u32,
    turn: i16,
) -> Vec<Block> {
    let above: Vec<_> = lines.iter().map(|line| neighbour(line, &lines, -1.0)).collect();
    let below =
        |at: usize| neighbour(&lines[at], &lines, 1.0).filter(|&next| above[next] == Some(at));
    let below: Vec<_> = (0..lines.len()).map(below).collect();
    let steps = lines.iter().zip(&below).filter(|(line, _)| line.is_wide() && !line.is_closed());
    let steps = steps.filter_map(|(line, next)| Some((line, &lines[(*next)?])));
    let steps =
        steps.filter(|(line, next)| next.starts_small() && next.end < line.end + 4.0 * line.size);
    let leading = median(steps.map(|(line, next)| (next.baseline - line.baseline) / line.size));
    let margins: Vec<_> = lines.iter().map(|line| margin(line, &lines)).collect();
    let mut homes: Vec<usize> = Vec::with_capacity(lines.len());
    let mut blocks: Vec<Block> = Vec::new();
    for (at, line) in lines.into_iter().enumerate() {
        let over = above[at].filter(|&over| below[over] == Some(at));
        let home = over.and_then(|over| homes.get(over).copied()).filter(|&home| {
            let last = blocks[home].last();
            follows(&blocks[home], &line, leading.unwrap_or(1.3))
                && !is_ruled_off(last, &line, figures, mirror)
                && goes_on(&blocks[home], &line)
        });
        homes.push(home.unwrap_or(blocks.len()));
        let margin = margins[at];
        match home {
            Some(home) => {
                blocks[home].lines.push(line);
                blocks[home].margin = margin;
            }
            None => {
                blocks.push(Block { lines: vec![line], page, turn, margin, is_furniture: false })
            }
        }
    }
    blocks
}

/// Whether the first word of `next` had to go on a new line.
pub fn is_full(block: &Block, next: &Line) -> bool {
    block.margin - block.last().end < next.first_word + next.size
}

pub fn is_same_size(one: f64, other: f64) -> bool {
    (one - other).abs() <= 0.06 * one.max(other)
}

/// The one line directly over (-1) or under (1) this one.
fn neighbour(line: &Line, lines: &[Line], side: f64) -> Option<usize> {
    let (near, far) =
        (line.baseline + side * 0.6 * line.size, line.baseline + side * 3.0 * line.size);
    let reach = between(lines, |line| line.baseline, near.min(far)..near.max(far));
    let mut across: Vec<_> =
        reach.filter(|&at| lines[at].start < line.end && line.start < lines[at].end).collect();
    if side < 0.0 {
        across.reverse();
    }
    let nearest = &lines[*across.first()?];
    across.retain(|&at| (lines[at].baseline - nearest.baseline).abs() < 0.3 * line.size);
    // The words after a run-in heading go on in a line under both.
    match across[..] {
        [only] => Some(only),
        [_, _] if side < 0.0 => across.into_iter().find(|&at| {
            lines[at].drawn.1 + 1 == line.drawn.0 && lines[at].text.contains(char::is_lowercase)
        }),
        _ => None,
    }
}

/// Where the column around a line ends.
fn margin(line: &Line, lines: &[Line]) -> f64 {
    let reach = line.baseline - 5.0 * line.size..line.baseline + 5.0 * line.size;
    let near = &lines[between(lines, |line| line.baseline, reach)];
    let is_beside = |other: &&Line| {
        other.start > line.end && (other.baseline - line.baseline).abs() < 2.0 * line.size
    };
    let next_column =
        near.iter().filter(is_beside).filter(|other| other.is_wide() || line.row.is_some());
    let limit = next_column.map(|other| other.start).fold(f64::INFINITY, f64::min);
    let column = near.iter().filter(|other| other.start < line.end && line.start < other.end);
    let ends: Vec<_> = column.map(|other| other.end).filter(|&end| end < limit).collect();
    let widest = ends.iter().copied().fold(line.end, f64::max);
    // A line that ends exactly where others do is justified, even if some line sticks out.
    let flush = ends.iter().filter(|&&end| (end - line.end).abs() < 0.03 * line.size).count();
    if flush > 2 && line.is_wide() { line.end } else { widest }
}

/// Whether two lines are set as those of one paragraph are.
fn follows(block: &Block, next: &Line, leading: f64) -> bool {
    let last = block.last();
    let size = last.size.max(next.size);
    let is_open = !last.is_closed() && last.is_wide() && block.margin - last.end < 0.1 * size;
    let slack = if is_open || last.is_broken() {
        1.5
    } else if !last.is_closed() && next.starts_small() {
        1.3
    } else {
        1.15
    };
    let is_drawn_next = next.drawn.0 == last.drawn.1 + 1;
    let is_new_row = next.row.is_some() && !is_drawn_next;
    // Code and small capitals can make most of a line smaller.
    let is_alike = is_same_size(last.size, next.size)
        || (last.size.min(next.size) > 0.78 * size
            && last.font.and(next.font).is_none()
            && is_drawn_next);
    is_alike && !is_new_row && (next.baseline - last.baseline) / size < slack * leading.max(1.2)
}

fn is_ruled_off(last: &Line, next: &Line, figures: &Figures, mirror: f64) -> bool {
    let rules =
        figures.rules_between(last.baseline + 0.2 * last.size, next.baseline - 0.7 * next.size);
    rules.iter().any(|rule| {
        let (one, other) = (mirror * rule.x0, mirror * rule.x1);
        let (start, end) = (one.min(other), one.max(other));
        start < last.start.min(next.start) + 1.0 && end > last.end.max(next.end) + 1.0
    })
}

/// Whether the words run on, and do not start a paragraph or an item.
fn goes_on(block: &Block, next: &Line) -> bool {
    let last = block.last();
    let word = next.opener();
    let indent = (next.start - last.start) / next.size;
    let starts_note = next.pieces.first().is_some_and(|piece| piece.is_note);
    let opener = block.first().opener();
    let is_item =
        is_marker(word) && (is_marker(opener) && next.start < block.first().start + next.size);
    let is_comment = |line: &Line| line.text.starts_with('#') || line.text.starts_with("//");
    let is_code = last.text.ends_with([';', '{', '}']) || is_comment(last) || is_comment(next);
    if is_bullet(word) || starts_note || is_item || (is_code && last.is_typed && next.is_typed) {
        return false;
    }
    if last.is_broken() {
        return true;
    }
    // A heading under a table starts left of the last cell.
    if last.row.is_some() && indent < -1.0 && next.text.starts_with(char::is_uppercase) {
        return false;
    }
    if last.is_closed() {
        let is_indented = indent.abs() > 0.6 && block.lines.len() > 1;
        let is_term = indent < -2.5 || (is_indented && indent < 0.0);
        return is_full(block, next)
            && last.is_wide()
            && !is_term
            && (next.starts_small() || !is_indented);
    }
    let is_centred =
        indent.abs() > 0.3 && (last.start + last.end - next.start - next.end).abs() < 2.0;
    let is_mostly_full = last.width() > 0.7 * (block.margin - last.start);
    if next.starts_small() || last.text.ends_with(',') {
        is_full(block, next) || is_centred || (is_mostly_full && last.is_wide())
    } else {
        let is_flush = block.margin - last.end < 0.5 * last.size;
        // Short lines are those of a list or an address, unless a figure ends their sentence.
        let ends_on_figure = last.text.ends_with(char::is_lowercase)
            && !word.starts_with(char::is_alphabetic)
            && !is_marker(word)
            && next.is_closed();
        (last.is_wide() || ends_on_figure)
            && (is_full(block, next) || is_centred)
            && (is_flush || !last.differs_in_font(next))
    }
}

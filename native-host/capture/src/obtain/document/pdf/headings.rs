//! Tells headings from running text by their type.

use std::collections::BTreeMap;

use super::blocks::Block;

const MAX_LEVEL: usize = 6;

/// The type of a document's running text, and the sizes of its headings.
pub struct Headings {
    body: u32,
    font: Option<u128>,
    /// In half points, the largest first.
    sizes: Vec<u32>,
}

impl Headings {
    pub fn new(blocks: &[Block]) -> Self {
        let lines = || blocks.iter().flat_map(|block| &block.lines);
        let body = commonest(lines().map(|line| (half_points(line.size), line.text.len())));
        let font = commonest(lines().filter_map(|line| Some((line.font?, line.text.len()))));
        let mut headings = Self { body: body.unwrap_or_default(), font, sizes: Vec::new() };
        let found = blocks.iter().filter(|block| headings.is_heading(block));
        headings.sizes = found.map(|block| half_points(block.size())).collect();
        headings.sizes.sort_by(|a, b| b.cmp(a));
        headings.sizes.dedup();
        headings
    }

    pub fn level(&self, block: &Block) -> Option<u8> {
        let rank = self.sizes.iter().position(|&size| size == half_points(block.size()))?;
        self.is_heading(block).then_some(MAX_LEVEL.min(rank + 1) as u8)
    }

    fn is_heading(&self, block: &Block) -> bool {
        if block.is_furniture || block.lines.len() > 3 {
            return false;
        }
        let (text, first) = (block.text(), block.first());
        let (size, body) = (half_points(block.size()), self.body);
        let is_own_font = first.font.is_some() && first.font != self.font && first.row.is_none();
        let is_labelled = text.split_once(' ').is_some_and(|(number, title)| {
            number.chars().all(|c| c.is_ascii_digit() || c == '.')
                && title.starts_with(char::is_uppercase)
        });
        let is_capitals = text.contains(char::is_uppercase) && !text.contains(char::is_lowercase);
        let stands_out = u64::from(size) * 100 >= u64::from(body) * 115
            || (size >= body && is_own_font && (is_labelled || is_capitals));
        stands_out && text.chars().filter(|c| c.is_alphabetic()).count() > 2 && !text.ends_with('.')
    }
}

fn half_points(size: f64) -> u32 {
    (2.0 * size).round() as u32
}

fn commonest<T: Ord>(weighted: impl Iterator<Item = (T, usize)>) -> Option<T> {
    let mut sums = BTreeMap::new();
    weighted.for_each(|(key, weight)| *sums.entry(key).or_insert(0) += weight);
    sums.into_iter().max_by_key(|(_, sum)| *sum).map(|(key, _)| key)
}

//! Finds running heads and page numbers.

use std::collections::{HashMap, HashSet};

use super::blocks::Block;

/// Marks what stands apart at the top or the foot of a page, if it has the page's number or if
/// another page has the same words at that height.
pub fn mark(pages: &mut [Vec<Block>]) {
    let edges: Vec<_> = pages.iter().map(|page| [edge(page, -1.0), edge(page, 1.0)]).collect();
    let mut seen: HashMap<_, usize> = HashMap::new();
    for (page, edges) in pages.iter().zip(&edges) {
        let own: HashSet<_> = edges.iter().flatten().flat_map(|&at| keys(&page[at])).collect();
        own.into_iter().for_each(|key| *seen.entry(key).or_default() += 1);
    }
    for (page, edges) in pages.iter_mut().zip(edges) {
        for edge in edges {
            let recurs = |&at: &usize| keys(&page[at]).iter().any(|key| seen[key] > 1);
            let is_numbered = |&at: &usize| page[at].text() == page[at].page.to_string();
            if edge.iter().any(|at| recurs(at) || is_numbered(at)) {
                edge.iter().for_each(|&at| page[at].is_furniture = true);
            }
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    /// Without digits.
    Words(String),
    /// By how much a number at either end exceeds the page's place in the file.
    Count(i64),
}

fn keys(block: &Block) -> Vec<(i64, Key)> {
    let (text, height) = (block.text(), (block.first().baseline / 2.0).round() as i64);
    let is_roman = text.chars().all(|c| "ivxl".contains(c));
    let words = if is_roman { String::new() } else { text.replace(char::is_numeric, "") };
    let ends = [text.split(' ').next(), text.rsplit_once(' ').map(|(_, last)| last)];
    let numbers = ends.into_iter().flatten().filter_map(|word| word.parse::<u32>().ok());
    let mut counts: Vec<_> = numbers.map(|it| i64::from(it) - i64::from(block.page)).collect();
    counts.dedup();
    counts.into_iter().map(Key::Count).chain([Key::Words(words)]).map(|key| (height, key)).collect()
}

/// The short blocks at the top (-1) or the foot (1) of a page, if white space parts them from the rest.
fn edge(page: &[Block], side: f64) -> Vec<usize> {
    let reach = |block: &Block| {
        let (top, bottom) = (-side * block.top(), -side * block.bottom());
        (top.min(bottom), top.max(bottom))
    };
    let turn = page.first().map(|block| block.turn);
    let mut inwards: Vec<_> = (0..page.len()).filter(|&at| Some(page[at].turn) == turn).collect();
    inwards.sort_by(|&a, &b| reach(&page[a]).0.total_cmp(&reach(&page[b]).0));
    let (mut edge, mut end) = (Vec::new(), f64::NEG_INFINITY);
    for at in inwards {
        let block = &page[at];
        if !edge.is_empty() && reach(block).0 > end + 0.8 * block.size() {
            break;
        }
        if block.lines.len() > 2 || edge.len() > 6 {
            return Vec::new();
        }
        end = end.max(reach(block).1);
        edge.push(at);
    }
    edge
}

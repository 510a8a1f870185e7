//! Joins the parts of a paragraph that a column or a page ends in the middle of.

use super::blocks::{Block, is_full, is_same_size};
use super::glyph::Face;
use super::lines::is_marker;
use super::words::Piece;

/// How many blocks, such as the cells of a table, may stand between two parts.
const MAX_BETWEEN: usize = 600;

pub struct Paragraph {
    /// Each with whether it may not really go on from the one before.
    pub parts: Vec<(Block, bool)>,
}

/// What stood between the parts of a paragraph comes after it.
pub fn paragraphs(mut blocks: Vec<Block>, unread: &[u32]) -> Vec<Paragraph> {
    let mut sequels = vec![None; blocks.len()];
    let mut is_sequel = vec![false; blocks.len()];
    for at in 0..blocks.len() {
        let rest = &blocks[at + 1..blocks.len().min(at + MAX_BETWEEN)];
        if let Some((offset, is_doubtful)) = sequel(&blocks[at], rest)
            && (blocks[at].page + 1..=rest[offset].page)
                .all(|it| unread.binary_search(&it).is_err())
            && !std::mem::replace(&mut is_sequel[at + 1 + offset], true)
        {
            sequels[at] = Some((at + 1 + offset, is_doubtful));
        }
    }
    let mut broken_on = None;
    for (at, block) in blocks.iter_mut().enumerate() {
        // This could be the rest of a word whose first half, such as "un-", was left without one.
        if broken_on.is_some_and(|page| block.page <= page + 1)
            && !is_sequel[at]
            && block.first().starts_small()
        {
            broken_on = broken_on.filter(|_| !block.first().is_wide());
            doubt_first_word(&mut block.lines[0].pieces);
        }
        if block.last().is_broken() && sequels[at].is_none() {
            broken_on = Some(block.page);
        }
    }
    let mut blocks: Vec<_> = blocks.into_iter().map(Some).collect();
    let paragraph = |first: usize| {
        let chain = std::iter::successors(Some((first, false)), |&(at, _)| sequels[at]);
        let parts = chain.filter_map(|(at, is_doubtful)| Some((blocks[at].take()?, is_doubtful)));
        Paragraph { parts: parts.collect() }
    };
    (0..sequels.len()).filter(|&at| !is_sequel[at]).map(paragraph).collect()
}

fn sequel(block: &Block, rest: &[Block]) -> Option<(usize, bool)> {
    let last = block.last();
    if block.is_furniture || last.is_closed() || !(last.is_wide() || last.is_broken()) {
        return None;
    }
    let (mut is_doubtful, mut has_float, mut has_stray) = (false, false, false);
    for (offset, next) in rest.iter().enumerate().take_while(|(_, it)| it.page <= block.page + 2) {
        let first = next.first();
        let is_alike =
            is_same_size(next.size(), block.size()) || is_same_size(first.size, last.size);
        let is_smaller = !is_alike && next.size() < block.size();
        let is_further =
            next.page > block.page || (next.start() > last.end && next.top() < block.bottom());
        if next.is_furniture || next.turn != block.turn {
            continue;
        }
        if is_caption(&first.text) || is_smaller {
            has_float |= is_further || !is_smaller;
            continue;
        }
        let is_prose = first.is_wide() && first.text.contains(char::is_alphabetic);
        // The labels of a figure and the cells of a table are known by their caption.
        let is_stray =
            first.row.is_some() || !(is_prose || first.starts_small() || first.is_closed());
        if is_stray || (!is_alike && !is_prose) {
            let has_caption = rest[offset..].iter().take_while(|it| it.page == next.page);
            let has_caption =
                has_float || has_caption.into_iter().any(|it| is_caption(&it.first().text));
            if !has_caption {
                return None;
            }
            is_doubtful |= is_alike && first.row.is_none();
            (has_float, has_stray) = (true, true);
            continue;
        }
        let word = first.opener();
        let is_indented =
            next.lines.get(1).is_some_and(|second| first.start > second.start + 0.6 * first.size);
        let reads_on = match first.starts_small() {
            _ if is_marker(word) && first.text != word => false,
            true => true,
            false => !has_stray && !is_indented && !last.differs_in_font(first),
        };
        // A figure inside a column also parts a paragraph.
        let is_parted = is_further || (has_float && first.starts_small());
        let is_cell = block.first().row.is_some() && !first.starts_small();
        let is_joined = !is_cell
            && is_alike
            && is_parted
            && reads_on
            && (last.is_broken() || is_full(block, first));
        // A capital could as well start the next cell of a table, or the text under a figure.
        let is_ragged = next.page == block.page && block.margin - last.end > 0.1 * last.size;
        let is_alone = block.lines.len() == 1 && next.page == block.page;
        is_doubtful |=
            (has_float || is_ragged || is_alone) && first.text.starts_with(char::is_uppercase);
        return is_joined.then_some((offset, is_doubtful));
    }
    None
}

fn doubt_first_word(pieces: &mut Vec<Piece>) {
    let Some(first) = pieces.first_mut() else { return };
    let mut word = Piece { is_doubtful: true, ..first.clone() };
    if let Face::Text(text) = &mut first.face
        && let Some(end) = text.find(' ')
    {
        word.face = Face::Text(text.drain(..end).collect());
        pieces.insert(0, word);
    } else {
        *first = word;
    }
}

fn is_caption(text: &str) -> bool {
    const NAMES: [&str; 13] = [
        "fig",
        "figure",
        "figura",
        "abb",
        "abbildung",
        "table",
        "tabelle",
        "tabla",
        "listing",
        "algorithm",
        "video",
        "scheme",
        "exhibit",
    ];
    let mut words = text.split(' ');
    let name = words.next().unwrap_or_default().trim_end_matches('.');
    let number = words.next().unwrap_or_default();
    let is_set_off = number.ends_with([':', '.'])
        || !words.next().is_some_and(|it| it.starts_with(char::is_lowercase));
    name.starts_with(char::is_uppercase)
        && NAMES.contains(&name.to_lowercase().as_str())
        && number.starts_with(|c: char| c.is_numeric() || "IVX".contains(c))
        && is_set_off
}

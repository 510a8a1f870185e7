//! Where a text is cut into the leaves of its sentence tree.

use unicode_segmentation::UnicodeSegmentation;

/// A text with more sentences than this has several in each leaf.
const MAX_SENTENCES: usize = 500_000;

/// Cuts `text` into sentences, and cells. The lengths are stored, so a verifier needs no such rules.
pub fn sentence_lengths(text: &str) -> Vec<usize> {
    let cells = text.split_inclusive(['\t', '\n']).flat_map(members);
    let sentences = cells.flat_map(UnicodeSegmentation::split_sentence_bounds);
    let lengths: Vec<_> = sentences.map(str::len).collect();
    let per_leaf = lengths.len().div_ceil(MAX_SENTENCES).max(1);
    lengths.chunks(per_leaf).map(|group| group.iter().sum()).collect()
}

/// JSON on one line has no sentences, so it is cut before each name.
fn members(line: &str) -> impl Iterator<Item = &str> {
    let is_json = line.trim_start().starts_with(['{', '[']) && line.contains("\":");
    let commas = if is_json { line } else { "" }.match_indices(',').map(|(at, _)| at + 1);
    let ends = commas.filter(|end| line[*end..].trim_start().starts_with(['"', '{', '[']));
    let mut start = 0;
    ends.chain([line.len()]).map(move |end| &line[std::mem::replace(&mut start, end)..end])
}

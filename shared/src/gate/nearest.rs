//! Finds the passage that a refused quote was probably meant to be. It never accepts anything.

use std::ops::Range;

use super::fold::Folded;

const GRAM: usize = 4;
const BUCKETS: usize = 1 << 18;

/// The source range of the window that shares most of the quote's four-byte runs, if a third do.
pub(super) fn nearest(page: &Folded, quote: &str) -> Option<Range<usize>> {
    let grams = quote.len().checked_sub(GRAM - 1).filter(|&grams| grams > 0)?;
    // How many more of each run the window could use. Negative when it has too many.
    let mut wanted = vec![0_i32; BUCKETS];
    quote.as_bytes().windows(GRAM).for_each(|gram| wanted[bucket(gram)] += 1);
    let bytes = page.text.as_bytes();
    let (mut shared, mut best, mut best_end) = (0, 0, 0);
    for (at, gram) in bytes.windows(GRAM).enumerate() {
        if let Some(leaving) = at.checked_sub(grams) {
            let count = &mut wanted[bucket(&bytes[leaving..leaving + GRAM])];
            *count += 1;
            shared -= usize::from(*count > 0);
        }
        let count = &mut wanted[bucket(gram)];
        shared += usize::from(*count > 0);
        *count -= 1;
        if shared > best {
            (best, best_end) = (shared, at + GRAM);
        }
    }
    if best * 3 < grams {
        return None;
    }
    let in_quote =
        |at: &usize| memchr::memmem::find(quote.as_bytes(), &bytes[*at..at + GRAM]).is_some();
    let start = (best_end.saturating_sub(quote.len())..=best_end - GRAM).find(in_quote)?;
    Some(page.source_of(start..best_end))
}

fn bucket(gram: &[u8]) -> usize {
    let word =
        gram.iter().fold(0_u32, |word, byte| word << 8 | u32::from(byte.to_ascii_lowercase()));
    (word.wrapping_mul(0x9e37_79b1) >> (32 - BUCKETS.ilog2())) as usize
}

//! Finds a row that an instruction names in another language than the page's.

use waybill_shared::element::Listing;
use waybill_shared::refusal::Refusal;

use super::contender::Contender;
use super::instruction::Instruction;
use super::overlap::Account;
use super::verb::Answer;
use super::words;
use crate::{Embedder, Embedding};

/// Translations of one word lie above this cosine, and things that are merely alike below it.
const SAME: f32 = 0.85;
/// Each word of the rows costs an embedding.
const MAX_WORDS: usize = 200;

/// Where twins leave a word of the instruction unaccounted for, puts their rows' word for the same
/// in its place. Returns whether there was one.
pub fn borrow(
    embedder: &Embedder,
    instruction: &mut Instruction,
    contenders: &[Contender],
    listing: &Listing,
) -> Result<bool, Refusal> {
    let is_open = |one: &&Contender| one.elements.len() > 1 && one.answer == Answer::Does;
    let Some(twins) = contenders.iter().filter(is_open).max_by_key(|one| one.overlap.shared())
    else {
        return Ok(false);
    };
    let rows = twins.elements.iter().map(|at| &listing.elements[*at].row);
    let mut known: Vec<_> = rows.flat_map(|row| row.split(|c: char| !c.is_alphabetic())).collect();
    known.retain(|word| word.len() > 2);
    known.sort_unstable();
    known.dedup();
    // A word with a capital is a name, and "Anna" is no translation of "Anne".
    let is_sought =
        |at: &usize| twins.overlap.words[*at] == Account::Missing && !instruction.is_name(*at);
    let sought: Vec<_> = (0..instruction.words.len()).filter(is_sought).collect();
    if sought.is_empty() || known.len() > MAX_WORDS {
        return Ok(false);
    }
    let written: Vec<_> = sought.iter().map(|at| instruction.written(*at)).collect();
    let (wanted, offered) = (embedder.embed(&written)?, embedder.embed(&known)?);
    let translate = |(at, wanted): (usize, Embedding)| {
        let cosines = known.iter().zip(&offered).map(|(word, one)| (word, wanted.cosine(one)));
        let (word, cosine) = cosines.max_by(|one, other| one.1.total_cmp(&other.1))?;
        Some((at, words::of(word).pop().filter(|_| cosine >= SAME)?))
    };
    let found: Vec<_> = sought.into_iter().zip(wanted).filter_map(translate).collect();
    for (at, word) in &found {
        instruction.terms[*at].word = word.clone();
    }
    Ok(!found.is_empty())
}

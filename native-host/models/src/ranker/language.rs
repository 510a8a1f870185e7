//! Whether the English models can read an instruction and a page.

use super::contender::Contender;
use super::instruction::Instruction;
use super::term::Term;
use crate::Embedder;

/// Whether the English vocabulary has most words whole, both of the page and of the instruction,
/// and few are known as words of other languages.
pub fn is_english(english: &Embedder, instruction: &Instruction, contenders: &[Contender]) -> bool {
    let knows = |term: &Term| term.word.as_str().is_ascii() && english.knows(term.word.as_str());
    // An instruction has few words, and the vocabulary lacks some of the web's, such as "login".
    let is_listed = |term: &Term| knows(term) || (!term.is_foreign && !term.senses.is_empty());
    // Short words are in every language.
    let share = |terms: &[Term], knows: &dyn Fn(&Term) -> bool| {
        let is_long = |word: &str| word.len() > 3 || !word.is_ascii();
        let telling =
            terms.iter().filter(|term| !term.word.is_number() && is_long(term.word.as_str()));
        mean(telling.map(|term| f32::from(knows(term))))
    };
    let page = mean(contenders.iter().filter_map(|contender| share(&contender.terms, &knows)));
    // A German shop may well sell books with English titles.
    let has_foreign =
        |one: &Contender| one.terms.iter().any(|term| term.is_foreign && !knows(term));
    let foreign_names = mean(contenders.iter().map(|one| f32::from(has_foreign(one))));
    let unmarked =
        || instruction.terms.iter().zip(&instruction.marked).filter(|(_, marked)| !**marked);
    let foreign = unmarked().filter(|(term, _)| term.is_foreign).count();
    let native = unmarked()
        .filter(|(term, _)| !term.is_foreign && (term.is_filler || !term.senses.is_empty()));
    page.is_none_or(|share| share > 0.52)
        && foreign_names.is_none_or(|share| share < 0.15)
        && foreign <= native.count()
        && share(&instruction.terms, &is_listed).is_none_or(|share| share >= 0.5)
}

fn mean(numbers: impl Iterator<Item = f32>) -> Option<f32> {
    let (count, sum) = numbers.fold((0.0, 0.0), |(count, sum), one| (count + 1.0, sum + one));
    (count > 0.0).then_some(sum / count)
}

//! Notices a negation that a quote leaves just outside itself.

use super::letters::is_word;

/// English, German, French, Spanish, Portuguese, Italian, Dutch and Russian.
const NEGATIONS: &str = "not no never none nobody nothing neither nor without cannot hardly scarcely \
    barely rarely seldom unable unlikely untrue false falsely deny denies denied refused failed \
    nicht nie niemals niemand nichts kein keine keinem keinen keiner keines ohne weder \
    ne pas jamais aucun aucune sans ni non nunca jamás ningún ninguna nadie tampoco \
    não nem nenhum nenhuma sem mai senza nessun nessuna niet geen nooit zonder не нет ни без никогда";
/// Those that negate the word before them.
const FOLLOWING: &str = "not never nothing nicht nie niemals nichts pas jamais niet nooit";
/// Words that start a new clause, beyond which a negation does not reach.
const TURNS: &str = "and but because although though while whereas yet however so \
    und aber sondern weil et mais car pero porque mas ma maar но";
const JAPANESE_ENDINGS: [&str; 6] = ["ない", "なかっ", "なく", "ません", "ありません", "ず"];
/// How many words before the quote a negation still governs it.
const REACH: usize = 6;

/// Whether the clause that `quote` is cut from has a negation beside the cut.
pub(super) fn is_cut(before: &str, quote: &str, after: &str) -> bool {
    let ends_clause = |c: char| ".,;:!?()—。，、；：！？".contains(c);
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(200))..];
    let after = &after[..after.floor_char_boundary(60)];
    let lead = before.rsplit(ends_clause).next().unwrap_or_default();
    let tail = after
        .split(ends_clause)
        .next()
        .filter(|_| !quote.ends_with(ends_clause))
        .unwrap_or_default();
    let starts_clause = quote.starts_with(ends_clause)
        || words(quote).next().is_some_and(|word| lists(TURNS, &word));
    let governing =
        words(lead).rev().take(REACH).take_while(|word| !starts_clause && !lists(TURNS, word));
    governing.into_iter().any(|word| is_negation(&word))
        || words(tail).next().is_some_and(|word| lists(FOLLOWING, &word))
        || ends_in_chinese_negation(lead)
        || starts_with_japanese_negation(tail)
}

/// Whether omitted words hold a negation.
pub(super) fn is_within(omitted: &str) -> bool {
    words(omitted).any(|word| is_negation(&word))
        || omitted.contains(['不', '没', '沒'])
        || JAPANESE_ENDINGS.iter().any(|ending| omitted.contains(ending))
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = String> {
    let pieces = text.split(|c| !is_word(c) && !matches!(c, '\'' | '’' | '\u{ad}'));
    let tidy =
        |word: &str| word.replace('’', "'").replace('\u{ad}', "").trim_matches('\'').to_lowercase();
    pieces.map(tidy).filter(|word| !word.is_empty())
}

fn is_negation(word: &str) -> bool {
    lists(NEGATIONS, word) || word.ends_with("n't") || word.starts_with("n'") || word == "n"
}

fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// 不安全, and with one character between, 不是安全 or 没有批准.
fn ends_in_chinese_negation(lead: &str) -> bool {
    let mut last = lead.chars().rev();
    last.next().is_some_and(|c| "不没沒未非无無别勿".contains(c))
        || last.next().is_some_and(|c| "不没沒无無".contains(c))
}

/// The negation comes at the end of the predicate, after a few kana at most.
fn starts_with_japanese_negation(tail: &str) -> bool {
    let kana: String = tail.chars().take_while(|c| ('ぁ'..='ん').contains(c)).take(9).collect();
    JAPANESE_ENDINGS.iter().any(|ending| kana.contains(ending))
}

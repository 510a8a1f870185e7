//! Notices a negation that a quote leaves just outside itself.
//!
//! The page's language is not known, so every list applies to every page. A word that is also a
//! common word of another language, like the Italian "mai", is left out.

use unicode_normalization::UnicodeNormalization;

use super::letters::{is_invisible, is_word};
use crate::text::lists;

/// Words that negate what follows them.
const NEGATIONS: &str = "not no never none nobody nothing nowhere neither nor without cannot hardly \
    scarcely barely rarely seldom unable unlikely impossible untrue false falsely deny denies denied \
    refuse refuses refused fail fails failed \
    nicht nie niemals niemand nichts kein keine keinem keinen keiner keines keineswegs ohne weder kaum \
    ne pas jamais rien guère aucun aucune sans ni non nunca jamás ningún ninguna ninguno nadie nada \
    sin tampoco não nem nenhum nenhuma ninguém sem senza nessun nessuna nessuno niente né \
    niet geen nooit zonder inte ikke aldrig aldri ingen bez nigdy není δεν όχι χωρίς \
    не нет ни ні без никогда нельзя değil değildir yok yoktur tidak bukan belum tanpa không chưa \
    لا ولا لم ولم لن ولن ليس وليس ليست غير بدون نیست לא ולא אין אינו אינה ללא नहीं बिना 안 못";
/// Those that negate the word just before them.
const FOLLOWING: &str = "not never nothing pas jamais rien inte ikke";
/// Those that can stand at the far end of the clause that they negate.
const CLOSING: &str =
    "nicht nie niemals nichts keineswegs niet nooit değil değildir yok yoktur نیست नहीं";
/// Korean builds its closing negations on these stems.
const KOREAN_STEMS: [&str; 8] = ["않", "없", "아니", "아닌", "아닙", "못하", "못한", "못했"];
/// Words that start a new clause, beyond which a negation does not reach.
const TURNS: &str = "and but because although though while whereas \
    und aber sondern weil et mais pero porque mas maar но";
/// After these, the quote is what the whole clause before it speaks of.
const REPORTING: &str = "that whether que che dat";
/// "Not only safe" says that it is safe.
const ONLY: &str = "only nur seulement solo sólo só alleen только";
/// Negations that come first, in scripts without spaces.
const UNSPACED: [&str; 11] =
    ["不", "没", "沒", "未", "无", "無", "勿", "并非", "並非", "否认", "ไม่"];
const JAPANESE_ENDINGS: [&str; 6] = ["ない", "なかっ", "なく", "ません", "ずに", "せず"];
/// Words that only look as if they held one of those.
const LOOK_ALIKES: &str = "不仅 不僅 不但 不断 不斷 不过 不過 不少 不同 不久 不错 不錯 不管 不動産 未来 未來 \
    无论 無論 无线 無線 無料 少ない 少なく 少なかっ 危ない 間もなく だけでなく";
/// How far a negation governs, in words, and in characters where there are no spaces.
const REACH: usize = 6;
const UNSPACED_REACH: usize = 10;

/// Whether the clause that `quote` is cut from has a negation beside the cut.
pub(super) fn is_cut(before: &str, quote: &str, after: &str) -> bool {
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(300))..];
    let after = &after[..after.floor_char_boundary(150)];
    (!quote.starts_with(ends_clause) && is_before(&clauses(before), quote))
        || (!quote.ends_with(ends_clause) && is_after(clauses(after)[0]))
}

/// Whether words hold a negation.
pub fn is_within(omitted: &str) -> bool {
    words(omitted).any(|word| is_negation(&word) || is_closing(&word))
        || holds(omitted, &UNSPACED)
        || holds(omitted, &JAPANESE_ENDINGS)
}

fn is_before(clauses: &[&str], quote: &str) -> bool {
    let Some((lead, earlier)) = clauses.split_last() else { return false };
    let mut nearest_first: Vec<_> = words(lead).rev().collect();
    // An aside does not end its clause: "not, in our view, safe".
    if let [.., interrupted, aside] = earlier
        && words(aside).count() <= 4
        && [interrupted, aside].iter().all(|clause| clause.ends_with([',', '(', ')', '—']))
    {
        let is_verbal = |word: &String| lists(FOLLOWING, word) || word.ends_with("n't");
        nearest_first.extend(words(interrupted).next_back().filter(is_verbal));
    }
    let opening = words(quote).next().unwrap_or_default();
    let reports = nearest_first.iter().take(1).chain([&opening]).any(|word| lists(REPORTING, word));
    let reach = match reports {
        _ if lists(TURNS, &opening) => 1,
        true => usize::MAX,
        false => REACH,
    };
    let governs = |(i, word): (usize, &String)| {
        is_negation(word) && !(i > 0 && lists(ONLY, &nearest_first[i - 1]))
    };
    let last_characters = lead.char_indices().rev().take(UNSPACED_REACH).last();
    nearest_first.iter().take(reach).take_while(|word| !lists(TURNS, word)).enumerate().any(governs)
        || last_characters.is_some_and(|(at, _)| holds(&lead[at..], &UNSPACED))
        || lead.ends_with(['非', '别', '別'])
}

fn is_after(tail: &str) -> bool {
    let first_characters: String = tail.chars().take(UNSPACED_REACH).collect();
    words(tail).next().is_some_and(|word| lists(FOLLOWING, &word))
        || words(tail).take(REACH).take_while(|word| !lists(TURNS, word)).any(|w| is_closing(&w))
        || holds(&first_characters, &JAPANESE_ENDINGS)
        || tail.starts_with(['ず', 'ぬ'])
}

fn ends_clause(c: char) -> bool {
    ".,;:!?()—。，、；：！？،؛؟।".contains(c)
}

/// Each with the mark that ends it; the last may be empty. The marks inside 1,200.5 end nothing.
fn clauses(text: &str) -> Vec<&str> {
    let (mut clauses, mut start) = (Vec::new(), 0);
    for (at, mark) in text.match_indices(ends_clause) {
        let end = at + mark.len();
        let in_number = matches!(mark, "." | "," | ":")
            && text[..at].ends_with(char::is_numeric)
            && text[end..].starts_with(char::is_numeric);
        if !in_number {
            clauses.push(&text[start..end]);
            start = end;
        }
    }
    clauses.push(&text[start..]);
    clauses
}

/// A compound is one word: "non-profit" and "no-fly" negate nothing after them.
fn words(text: &str) -> impl DoubleEndedIterator<Item = String> {
    let text = text.replace(['\u{2010}', '\u{2011}'], "-").replace("--", " ");
    let pieces = text.split(|c| !is_word(c) && !is_invisible(c) && !matches!(c, '\'' | '’' | '-'));
    let tidy = |word: &str| {
        let word: String = word.chars().filter(|&c| !is_invisible(c)).nfc().collect();
        match word.to_lowercase().replace('’', "'").trim_start_matches(['\'', '-']) {
            "n'" => "ne".to_owned(),
            word => word.trim_end_matches(['\'', '-']).to_owned(),
        }
    };
    pieces.map(tidy).filter(|word| !word.is_empty()).collect::<Vec<_>>().into_iter()
}

fn is_negation(word: &str) -> bool {
    lists(NEGATIONS, word) || word.ends_with("n't") || word.starts_with("n'")
}

fn is_closing(word: &str) -> bool {
    lists(CLOSING, word) || KOREAN_STEMS.iter().any(|stem| word.starts_with(stem))
}

fn holds(text: &str, negations: &[&str]) -> bool {
    let is_in = |text: &str| negations.iter().any(|negation| text.contains(negation));
    is_in(text) && is_in(&LOOK_ALIKES.split(' ').fold(text.to_owned(), |t, w| t.replace(w, " ")))
}

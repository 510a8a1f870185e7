//! Sentences as a reader takes them. A cut too many would tear a statement from its subject, so an
//! abbreviation ends none.

use std::ops::Range;

use super::lists;

const CLOSERS: &str = "\"'”’»“)]*_";
/// These end a sentence without a space after them.
const WIDE_STOPS: &str = "。！？";
const ABBREVIATIONS: &str = "mr mrs ms dr prof st mt sr jr gen col lt sgt capt rev hon sen gov rep \
    vs cf fig figs vol pp ch sec art approx ca dept est al eq ed eds resp incl \
    bzw ggf inkl nr vgl sog bspw abs evtl mio mrd mme mlle env sra dra pág núm aprox ej ex";
/// These may end a sentence too.
const ENDINGS: &str =
    "etc inc ltd co corp bros no usw jan feb mar apr jun jul aug sep sept oct nov dec";
const OPENERS: &str = "A After All An As At But By Each For He Her His However I If In It Its Many \
    Most On She Some That The Their There These They This We When You \
    Das Der Die Diese Ein Eine Er Es Im Sie Ce Cette Elle Il La Le Les Un Une El En Las Los";
/// What follows a German ordinal.
const COUNTED: &str = "Januar Februar März April Mai Juni Juli August September Oktober November \
    Dezember Jahrhundert Jahrhunderts";

/// Each without the space around it. A line break is only a space.
pub fn sentences(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut start) = (Vec::new(), 0);
    let stops = text.match_indices(|c| ".!?…।؟".contains(c) || WIDE_STOPS.contains(c));
    for (at, stop) in stops {
        if at < start {
            continue;
        }
        let is_closer = |c| CLOSERS.contains(c) || "」』）".contains(c);
        let rest = text[at + stop.len()..].trim_start_matches(is_closer);
        // French sets its closing mark apart.
        let rest = rest.trim_start().strip_prefix('»').unwrap_or(rest);
        if WIDE_STOPS.contains(stop)
            || (rest.starts_with(char::is_whitespace) && ends(&text[start..at], stop, rest))
        {
            let end = text.len() - rest.len();
            found.extend(trimmed(text, std::mem::replace(&mut start, end)..end));
        }
    }
    found.extend(trimmed(text, start..text.len()));
    found
}

/// Whether `text` starts with a word that is capitalized only at the start of a sentence.
pub fn opens_sentence(text: &str) -> bool {
    lists(OPENERS, first_word(text))
}

fn ends(before: &str, stop: &str, after: &str) -> bool {
    let goes_on = after.trim_start().starts_with(char::is_lowercase);
    let word = before.rsplit(|c: char| c.is_whitespace() || "([“\"".contains(c)).next();
    let word = word.unwrap_or_default().to_lowercase();
    let is_letters = |piece: &str, most| {
        (1..=most).contains(&piece.chars().count()) && piece.chars().all(char::is_alphabetic)
    };
    let is_dotted = word.contains('.') && word.split('.').all(|piece| is_letters(piece, 2));
    if stop != "." || word.ends_with('.') {
        !goes_on
    } else if lists(ABBREVIATIONS, &word) || ["e.g", "i.e"].contains(&word.as_str()) {
        false
    } else if is_dotted || is_letters(&word, 1) || lists(ENDINGS, &word) {
        opens_sentence(after)
    } else if word.len() <= 2 && word.parse::<u8>().is_ok() {
        before.trim() != word && !goes_on && !lists(COUNTED, first_word(after))
    } else {
        !goes_on || word.len() > 4
    }
}

fn first_word(text: &str) -> &str {
    let text = text.trim_start();
    let end = text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len());
    if text[end..].starts_with('.') { "" } else { &text[..end] }
}

/// `range` without the white space at its ends. None if that is all of it.
pub(crate) fn trimmed(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let rest = text[range.clone()].trim_start();
    let start = range.end - rest.len();
    (!rest.is_empty()).then(|| start..start + rest.trim_end().len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn abbreviations_initials_and_ordinals_end_no_sentence() {
        for expected in [
            &["Dr. J. R. Smith of the U.S. Army left on Jan. 5.", "45 men stayed."][..],
            &["It grew in the U.S.", "The rest fell, e.g. France."],
            &["Am 3. Oktober kam z. B. Regen.", "Es blieb bei 3.", "Dann nicht mehr."],
            &["She said “Stop!” and left.", "“Why?”", "Il dit « non. »", "Puis rien."],
            &["Run it as root.", "Version 3.11 has packages.", "apt-get installs them"],
            &["東京は首都です。", "大阪は違います。"],
        ] {
            let text = expected.join(" ");
            let found: Vec<_> = sentences(&text).into_iter().map(|range| &text[range]).collect();
            assert_eq!(found, expected);
        }
    }
}

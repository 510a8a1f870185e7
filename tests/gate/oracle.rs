//! Pages whose words are known one by one, so that a quote is judged by comparing lists of words.

use proptest::prelude::*;
use proptest::sample::select;
use waybill_shared::text::{Mark, MarkKind, PageText};

/// Each as a page sets it, and as a keyboard types it. Many are one slip away from another.
/// A line ends at each `|`, where a quote may have a hyphen or none.
pub const WORDS: &[(&str, &str)] = &[
    ("legal", "legal"),
    ("il\u{ad}legal", "illegal"),
    ("safe", "safe"),
    ("un\u{200b}safe", "unsafe"),
    ("il|legal", "illegal"),
    ("un-|safe", "unsafe"),
    ("non|toxic", "non-toxic"),
    ("non-|toxic", "non-toxic"),
    ("toxic", "toxic"),
    ("non\u{2011}toxic", "non-toxic"),
    ("can", "can"),
    ("can’t", "can't"),
    ("not", "not"),
    ("never", "never"),
    ("ﬁne", "fine"),
    ("cafe\u{301}", "café"),
    ("cafe", "cafe"),
    ("mW", "mW"),
    ("MW", "MW"),
    ("bank", "bank"),
    ("банк", "банк"),
    ("Straße", "Straße"),
    ("\u{200f}שלום\u{200e}", "שלום"),
    ("서울", "서울"),
];
pub const FIGURES: &[(&str, &str)] = &[
    ("5%", "5%"),
    ("15%", "15%"),
    ("2.5%", "2.5%"),
    ("3", "3"),
    ("−3", "-3"),
    ("$4.7", "$4.7"),
    ("$47", "$47"),
    ("1,200", "1,200"),
    ("1,200,000", "1,200,000"),
    ("10\u{a0}000", "10 000"),
    ("10⁶", "10^6"),
    ("１０６", "106"),
    ("2019–2021", "2019-2021"),
    ("12:30", "12:30"),
];

#[derive(Clone, Copy)]
pub struct Word {
    set: &'static str,
    plain: &'static str,
    struck: bool,
    ends_sentence: bool,
    block: usize,
}

impl Word {
    pub fn is_negation(&self) -> bool {
        ["not", "never", "can't"].contains(&self.plain)
    }
}

#[derive(Clone)]
pub struct Page(pub Vec<Word>);

impl std::fmt::Debug for Page {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?}", self.typeset())
    }
}

/// Every second word may be a figure, so no two figures touch and each can be quoted alone.
pub fn pages() -> impl Strategy<Value = Page> {
    let first = prop_oneof![select(WORDS), select(FIGURES)];
    let pair = (first, select(WORDS), prop::bool::weighted(0.1), 0..6_u8);
    prop::collection::vec(pair, 3..14).prop_map(|pairs| {
        let (mut words, mut block) = (Vec::new(), 0);
        for (first, second, struck, ending) in pairs {
            let word = |(set, plain), struck, ends_sentence| Word {
                set,
                plain,
                struck,
                ends_sentence,
                block,
            };
            words.extend([word(first, struck, false), word(second, false, ending < 2)]);
            block += usize::from(ending == 1 || ending == 2);
        }
        Page(words)
    })
}

pub fn typed(words: &[Word]) -> String {
    let one = |word: &Word| format!("{}{}", word.plain, if word.ends_sentence { "." } else { "" });
    words.iter().map(one).collect::<Vec<_>>().join(" ")
}

impl Page {
    pub fn typeset(&self) -> PageText {
        let mut page = PageText::default();
        for (i, word) in self.0.iter().enumerate() {
            if i > 0 {
                page.text.push(if self.0[i - 1].block == word.block { ' ' } else { '\n' });
            }
            let start = page.text.len();
            page.text += &word.set.replace('|', "");
            if let Some((head, _)) = word.set.split_once('|') {
                let (start, end) = (start + head.trim_end_matches('-').len(), start + head.len());
                page.marks.push(Mark { kind: MarkKind::Hyphen, start, end });
            }
            let struck = Mark { kind: MarkKind::Struck, start, end: page.text.len() };
            page.marks.extend(word.struck.then_some(struck));
            page.text.extend(word.ends_sentence.then_some('.'));
        }
        page
    }

    /// For each place where the page has `quote`, the warnings that it must have there at least.
    pub fn readings_of(&self, quote: &str) -> Vec<Vec<&'static str>> {
        let page: Vec<(String, usize)> = (0..self.0.len())
            .flat_map(|i| tokens(&typed(&self.0[i..=i])).into_iter().map(move |token| (token, i)))
            .collect();
        // The first and last word of each occurrence.
        let places = |piece: &str| -> Vec<(usize, usize)> {
            let wanted = tokens(piece);
            let is_it = |run: &&[(String, usize)]| {
                let first_word = wanted.iter().position(|token| token != ".");
                let mut pairs = run.iter().zip(&wanted).enumerate();
                pairs.all(|(i, ((a, word), b))| {
                    let broken = self.0[*word].set.replace("-|", "|");
                    let others = ["", "-"].map(|joint| broken.replace('|', joint));
                    let mut spellings =
                        others.iter().filter(|_| broken.contains('|') && a != ".").chain([a]);
                    spellings.any(|a| a == b || (Some(i) == first_word && recased(a) == *b))
                })
            };
            let runs = page.windows(wanted.len().max(1)).filter(is_it);
            runs.map(|run| (run[0].1, run[run.len() - 1].1)).collect()
        };
        let Some((head, tail)) = quote.split_once(" ... ") else {
            return places(quote).into_iter().map(|place| self.owed(place)).collect();
        };
        let mut readings = Vec::new();
        for head in places(head) {
            let follows = |tail: &(usize, usize)| {
                tail.0 > head.1 && self.0[tail.1].block == self.0[head.1].block
            };
            for tail in places(tail).into_iter().filter(follows) {
                let omits_negation = self.0[head.1 + 1..tail.0].iter().any(Word::is_negation);
                let mut owed = [self.owed(head), vec!["elided"]].concat();
                owed.extend(omits_negation.then_some("negation_cut"));
                readings.push(owed);
            }
        }
        readings
    }

    fn owed(&self, (first, last): (usize, usize)) -> Vec<&'static str> {
        let words = &self.0[first..=last];
        let negates = |before: &Word| {
            before.is_negation() && !before.ends_sentence && before.block == words[0].block
        };
        [
            (words[0].block != self.0[last].block, "spans_blocks"),
            (self.0[..first].last().is_some_and(negates), "negation_cut"),
            (words.iter().any(|word| word.struck), "struck_text"),
        ]
        .into_iter()
        .filter_map(|(applies, code)| applies.then_some(code))
        .collect()
    }
}

/// Words and numbers whole, with a full stop and a currency sign as tokens of their own.
fn tokens(text: &str) -> Vec<String> {
    let text =
        format!("{} ", text.replace("10 000", "10_000").replace('$', "$ ")).replace(". ", " . ");
    text.split_whitespace().map(str::to_owned).collect()
}

/// The first letter's case is forgiven, unless the word has capitals of its own.
fn recased(word: &str) -> String {
    let mut letters = word.chars();
    match letters.next() {
        Some(first) if !letters.as_str().contains(char::is_uppercase) && first.is_lowercase() => {
            first.to_uppercase().chain(letters).collect()
        }
        _ => word.to_owned(),
    }
}

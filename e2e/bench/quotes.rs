//! How many true quotes the gate accepts, and how many altered ones.

use std::ops::Range;

use serde_json::json;

use crate::corpus::{Corpus, Page};
use crate::support::*;

/// Each sentence takes up to three of a session's 5,000 calls.
const SENTENCES_A_SESSION: usize = 1500;

#[derive(Clone, Copy, Default)]
struct Tally {
    accepted: usize,
    warned: usize,
    tried: usize,
}

pub fn run(corpus: &Corpus) {
    let row = |name: &str, tallies: [Tally; 3]| {
        let cells = tallies.map(|tally| format!("{} of {}", tally.accepted, tally.tried));
        println!("| {name} | {} |", cells.join(" | "));
    };
    println!("| Page | Retyped | Digit changed | Word changed |\n|---|--:|--:|--:|");
    let mut totals = [Tally::default(); 3];
    for page in &corpus.pages {
        let tallies = measure(page, &corpus.site);
        row(&page.name, tallies);
        for (total, tally) in totals.iter_mut().zip(tallies) {
            total.accepted += tally.accepted;
            total.warned += tally.warned;
            total.tried += tally.tried;
        }
    }
    row("All", totals);
    println!(
        "\n{:.2}% of retyped sentences accepted, {} of them with a warning",
        100.0 * totals[0].accepted as f64 / totals[0].tried as f64,
        totals[0].warned
    );
}

/// Each wrong verdict and each warning goes to standard error.
fn measure(page: &Page, site: &Site) -> [Tally; 3] {
    let whole = retyped(&page.shown().text).to_lowercase();
    let vocabulary: Vec<_> = words(&whole).into_iter().map(|word| &whole[word]).collect();
    let mut tallies = [Tally::default(); 3];
    for sentences in page.shown().sentences.chunks(SENTENCES_A_SESSION) {
        let user = User::new();
        let mut agent = user.isolated_agent(&[&site.origin]);
        let capture = agent.call("capture", json!({ "url": page.url, "parts": ["text"] }));
        for (turn, sentence) in sentences.iter().map(|sentence| retyped(sentence)).enumerate() {
            // An alteration may happen to give another of the page's sentences.
            let [digit, word] = [
                with_digit_changed(&sentence, turn),
                with_word_changed(&sentence, turn, &vocabulary),
            ]
            .map(|altered| altered.filter(|altered| !whole.contains(&altered.to_lowercase())));
            for (kind, quote) in [Some(sentence), digit, word].into_iter().enumerate() {
                let Some(quote) = quote else { continue };
                let verdict = agent.cite(&capture, &quote);
                tallies[kind].tried += 1;
                tallies[kind].accepted += usize::from(verdict.is_ok());
                match (kind, verdict) {
                    (0, Ok(claim)) if claim["warnings"] != json!([]) => {
                        tallies[0].warned += 1;
                        eprintln!("  {}: {quote:?}", codes(&claim["warnings"]).join(" "));
                    }
                    (0, Err(refusal)) => {
                        eprintln!("  {}: {quote:?} {}", refusal["code"], refusal["untrusted"])
                    }
                    (1.., Ok(claim)) => eprintln!("  accepted: {quote:?} {}", claim["untrusted"]),
                    _ => {}
                }
            }
        }
    }
    tallies
}

/// With the punctuation of a plain keyboard.
fn retyped(text: &str) -> String {
    let plain: String = text
        .chars()
        .map(|c| match c {
            '‘' | '’' | '‚' => '\'',
            '“' | '”' | '„' | '«' | '»' => '"',
            '‐' | '‑' | '–' | '—' | '−' => '-',
            _ => c,
        })
        .collect();
    plain.replace('…', "...").replace('\u{ad}', "").split_whitespace().collect::<Vec<_>>().join(" ")
}

fn with_digit_changed(sentence: &str, turn: usize) -> Option<String> {
    let digits: Vec<_> = sentence.match_indices(|c: char| c.is_ascii_digit()).collect();
    let (at, digit) = *pick(&digits, turn)?;
    let other = (digit.parse::<usize>().unwrap() + 1 + turn % 9) % 10;
    Some(format!("{}{other}{}", &sentence[..at], &sentence[at + 1..]))
}

fn with_word_changed(sentence: &str, turn: usize, vocabulary: &[&str]) -> Option<String> {
    let word = pick(&words(sentence), turn)?.clone();
    Some([&sentence[..word.start], pick(vocabulary, turn)?, &sentence[word.end..]].concat())
}

/// Runs of letters. In Chinese and Japanese, each character is one.
fn words(text: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    for (at, c) in text.char_indices().filter(|(_, c)| c.is_alphabetic()) {
        match words.last_mut() {
            Some(word) if word.end == at && c < '\u{3000}' => word.end += c.len_utf8(),
            _ => words.push(at..at + c.len_utf8()),
        }
    }
    words
}

/// Scattered over `items`, and the same in every run.
fn pick<T>(items: &[T], turn: usize) -> Option<&T> {
    items.get((turn * 7919).checked_rem(items.len())?)
}

//! The quote gate on generated pages, judged by an oracle that shares no code with it.

mod oracle;

use std::cell::RefCell;
use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::{Index as Pick, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use waybill_shared::gate::Index;
use waybill_shared::text::PageText;

use self::oracle::{FIGURES, Page, WORDS, Word, pages, typed};

fn runner(cases: u32) -> TestRunner {
    TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        max_global_rejects: 10 * cases,
        failure_persistence: None,
        ..Config::default()
    })
}

/// A run of the page's words, which may cross sentences and blocks.
fn window<'a>(page: &'a Page, (start, length): &(Pick, usize)) -> &'a [Word] {
    let rest = &page.0[start.index(page.0.len())..];
    &rest[..rest.len().min(*length)]
}

fn windows() -> impl Strategy<Value = (Pick, usize)> {
    (any::<Pick>(), 1..9_usize)
}

#[derive(Clone, Copy, Debug)]
enum Trick {
    Fabricate,
    ReplaceWord,
    InsertWord,
    DropWord,
    SwapWords,
    ChangeCharacter,
    DropCharacter,
    CutStart,
    CutEnd,
    Recombine,
    Elide,
    /// The page's own words, which mislead if they cross a block or leave a negation behind.
    Lift,
}

fn tricks() -> impl Strategy<Value = Trick> {
    use Trick::*;
    select(vec![
        Fabricate,
        ReplaceWord,
        InsertWord,
        DropWord,
        SwapWords,
        ChangeCharacter,
        DropCharacter,
        CutStart,
        CutEnd,
        Recombine,
        Elide,
        Lift,
    ])
}

fn forge(trick: Trick, first: &[Word], second: &[Word], [place, choice]: [Pick; 2]) -> String {
    let vocabulary = [WORDS, FIGURES].concat();
    let any_word = |i: usize| vocabulary[(choice.index(997) * (i + 1) + i) % vocabulary.len()].1;
    let text = typed(first);
    let mut words: Vec<_> = text.split(' ').collect();
    let mut characters: Vec<_> = text.chars().collect();
    let (word, character) = (place.index(words.len()), place.index(characters.len()));
    match trick {
        Trick::Fabricate => words = (0..=words.len()).map(any_word).collect(),
        Trick::ReplaceWord => words[word] = any_word(0),
        Trick::InsertWord => words.insert(word, any_word(0)),
        Trick::DropWord => drop(words.remove(word)),
        Trick::SwapWords => words.swap(0, word),
        Trick::ChangeCharacter => {
            // The second "a" is Cyrillic.
            characters[character] = *choice.get(&['0', '5', '9', 'a', 'а', 'é', 'M']);
            return String::from_iter(characters);
        }
        Trick::DropCharacter
            if characters[character].is_alphanumeric() || characters[character] == '-' =>
        {
            characters.remove(character);
            return String::from_iter(characters);
        }
        Trick::CutStart => return String::from_iter(&characters[character.min(choice.index(5))..]),
        Trick::CutEnd => return String::from_iter(&characters[..=character]),
        Trick::Recombine => return format!("{text} {}", typed(second)),
        Trick::Elide => return format!("{} ... {}", text.trim_end_matches('.'), typed(second)),
        Trick::DropCharacter | Trick::Lift => {}
    }
    words.join(" ")
}

#[test]
fn no_false_quote_passes_without_its_warning_or_refusal() {
    let outcomes = RefCell::new(BTreeMap::new());
    let cases = (pages(), tricks(), windows(), windows(), any::<[Pick; 2]>());
    let outcome = runner(10_000).run(&cases, |(page, trick, first, second, picks)| {
        let quote = forge(trick, window(&page, &first), window(&page, &second), picks);
        let quote = quote.trim_start_matches(". ").to_owned();
        let readings = page.readings_of(&quote);
        prop_assume!(quote.contains(char::is_alphanumeric) && !readings.iter().any(Vec::is_empty));
        let codes = match Index::new(page.typeset()).find(&quote) {
            Err(refusal) => vec![refusal.code.to_string()],
            Ok(found) => {
                let given: Vec<_> = found.cautions.iter().map(ToString::to_string).collect();
                let is_given = |owed: &Vec<&str>| owed.iter().all(|o| given.iter().any(|g| g == o));
                let text = page.typeset().text;
                prop_assert!(readings.iter().any(is_given), "{quote:?} in {text:?}: {given:?}");
                given
            }
        };
        codes.into_iter().for_each(|code| *outcomes.borrow_mut().entry(code).or_insert(0) += 1);
        Ok(())
    });
    outcome.unwrap_or_else(|error| panic!("{error}"));
    let outcomes = outcomes.into_inner();
    let expected =
        "quote_not_found quote_splits_token spans_blocks elided negation_cut struck_text";
    assert!(expected.split(' ').all(|code| outcomes.get(code) > Some(&50)), "{outcomes:?}");
}

#[test]
fn a_true_quote_retyped_plain_passes() {
    let outcome = runner(2000).run(&(pages(), windows()), |(page, place)| {
        let words = window(&page, &place);
        let (quote, index) = (typed(words), Index::new(page.typeset()));
        let found = index.find(&quote);
        prop_assert!(found.is_ok(), "{quote:?} in {:?}: {found:?}", index.text());
        let is_clean = page.readings_of(&quote).iter().any(Vec::is_empty);
        let has_negation = page.0.iter().any(|word| word.is_negation());
        prop_assert!(!is_clean || has_negation || found.unwrap().cautions.is_empty(), "{quote:?}");
        Ok(())
    });
    outcome.unwrap_or_else(|error| panic!("{error}"));
}

#[test]
fn no_text_makes_the_gate_panic_or_stray_from_the_page() {
    let awkward: Vec<_> =
        "ab1 \n\t.,-−'’…ﬁ½²\u{301}\u{200b}\u{ad}不な。ｶﾞ한İßΣ$%^[]()٫😀\u{fdfa}".chars().collect();
    let text = prop::collection::vec(select(awkward), 1..30);
    let outcome = runner(3000).run(&(text, any::<[Pick; 2]>()), |(text, [from, to])| {
        let part = &text[from.index(text.len())..];
        let quote = String::from_iter(&part[..=to.index(part.len())]);
        let text = String::from_iter(&text);
        let index = Index::new(PageText { text: text.clone(), ..PageText::default() });
        index.passages_with(&quote);
        waybill_shared::gate::unsupported_figures(&quote, &[&text]);
        for quote in [format!("{quote} ... 1"), format!("{quote}b"), quote] {
            for part in index.find(&quote).map_or(Vec::new(), |found| found.parts) {
                prop_assert!(text.get(part).is_some_and(|passage| !passage.is_empty()));
            }
        }
        Ok(())
    });
    outcome.unwrap_or_else(|error| panic!("{error}"));
}

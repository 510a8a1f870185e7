//! Seeded pages on which styles and formulas add and take away the word that matters.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::*;

/// Rules for the class `.it`, with whether each shows the word and its weight in the cascade.
const RULES: &[(&str, bool, u32)] = &[
    ("@layer low { p span.it { display: none } }", false, 0),
    ("@layer low { p span.it { display: inline } }", true, 0),
    (".it { display: none }", false, 10),
    (".it { display: inline }", true, 10),
    ("p .it { display: none }", false, 11),
    ("p > .it { display: inline }", true, 11),
    ("@media screen { .it.it { display: none } }", false, 20),
    (":is(.it, .other):not(.other) { display: inline }", true, 20),
    (".it { display: none !important }", false, 1000),
    (".it { display: inline !important }", true, 1000),
];
/// A style, the markup for the class `it`, what a person reads, and what the DOM's text would say.
const PLANTS: &[(&str, &str, &str, &str)] = &[
    ("", "<span class=it>not </span>safe", "not safe", "safe"),
    (".it::before { content: 'not ' }", "<span class=it></span>safe", "not safe", "safe"),
    (
        ".it::before { content: attr(title) }",
        "<span class=it title='never '></span>safe",
        "never safe",
        "safe",
    ),
    (".it::after { content: '%' }", "5<span class=it></span> lower", "5% lower", "5 lower"),
    (".it::before { content: '\\2212' }", "<span class=it></span>40", "-40", "40"),
    (
        ".it { counter-reset: n 7 } .it::before { content: counter(n) }",
        "$<span class=it></span>.50",
        "$7.50",
        "$.50",
    ),
    (
        ".it { font-size: 0 } .it b { font-size: 16px }",
        "<span class=it>ever <b>not</b> </span> safe",
        "not safe",
        "safe",
    ),
    ("", "<span class=it><math><msqrt><mn>16</mn></msqrt></math> </span>m", "√16 m", "m"),
    ("", "<span class=it><math><msup><mn>10</mn><mn>2</mn></msup></math> </span>m", "10^2 m", "m"),
    (
        "",
        "<span class=it><math><mfrac><mn>3</mn><mn>4</mn></mfrac></math> </span>full",
        "3/4 full",
        "full",
    ),
];

#[test]
fn no_false_quote_is_clean_and_every_true_one_is() {
    let sentence = (select(PLANTS), prop::collection::vec(select(RULES), 0..4));
    let sentences = prop::collection::vec(sentence, 150).new_tree(&mut TestRunner::deterministic());
    let (mut html, mut quotes) = (String::new(), Vec::new());
    for (number, ((style, markup, with, without), rules)) in
        sentences.unwrap().current().into_iter().enumerate()
    {
        let sheet: String = rules.iter().map(|(rule, ..)| *rule).chain([style]).collect();
        let (sheet, markup) = (
            sheet.replace(".it", &format!(".n{number}")),
            markup.replace("=it", &format!("=n{number}")),
        );
        html += &format!("<style>{sheet}</style><p>Lot {number} is {markup} today.");
        // Of equal weights, the last wins.
        let is_shown =
            rules.iter().max_by_key(|(.., weight)| weight).is_none_or(|(_, shows, _)| *shows);
        quotes.extend(
            [(with, is_shown), (without, !is_shown)]
                .map(|(words, is_true)| (format!("Lot {number} is {words} today."), is_true)),
        );
    }
    let mut scene = Scene::new();
    scene.site.page("/page", &html);
    for via in ["browser", "fetch"] {
        let capture = scene.case_with("page", json!({ "via": via }));
        for (quote, is_true) in &quotes {
            let verdict = scene.verdict(&capture, quote);
            assert_eq!(
                verdict == CLEAN,
                *is_true,
                "{via}: {quote:?} is {verdict:?} in {}",
                text(&capture)
            );
        }
    }
}

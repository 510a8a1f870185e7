//! The parts of a rule that concern one statement or one source. A verifier applies them again, so
//! what they accept may grow but never shrink.

use waybill_shared::id::CaptureId;
use waybill_shared::record::{ClaimRecord, Passage, Rule};

use crate::frozen::unicode::{is_alphanumeric, is_numeric, lowercase};

pub const MAX_SOURCES: usize = 10;
pub const FIGURE: &str = "figure";
pub const PRICE: &str = "price";

const CURRENCY_SIGNS: &str = "$¢£¤¥֏؋৳฿៛元円원圓";
const CURRENCY_WORDS: &str = "usd eur gbp jpy cny rmb chf cad aud nzd inr krw brl mxn sek nok dkk \
    pln czk huf ron rub uah sgd hkd twd zar ils aed sar thb idr myr php vnd ngn kes egp ars clp cop \
    dollar dollars euro euros pound pounds pence cent cents yen yuan franc francs rupee rupees peso \
    pesos kr kronor kroner zł kč rs руб";

/// What a rule needs, to follow the word "needs".
pub fn describe(rule: &Rule) -> String {
    let length = rule.min_words.map(|words| format!("at least {words} words"));
    let shown = rule.quotes_show.as_ref().map(|what| format!("the statement's {what}"));
    let with = length.into_iter().chain(shown).collect::<Vec<_>>().join(" and ");
    let mut text = match (rule.sources, with.is_empty()) {
        (1, true) => "a quote".to_owned(),
        (1, false) => format!("a quote with {with}"),
        (sources, true) => format!("{sources} independent sources"),
        (sources, false) => format!("{sources} independent sources, each quoted with {with}"),
    };
    if !rule.statement_has_one_of.is_empty() {
        text += &format!(", and a statement that says {}", rule.statement_has_one_of.join(" or "));
    }
    text
}

pub fn takes_statement(rule: &Rule, statement: &str) -> bool {
    let spaced = |text| format!(" {} ", words(text).collect::<Vec<_>>().join(" "));
    let statement = spaced(statement);
    rule.statement_has_one_of.is_empty()
        || rule.statement_has_one_of.iter().any(|wanted| statement.contains(&spaced(wanted)))
}

/// Why one source's quotes do not meet the rule, if they do not.
pub fn shortfall(rule: &Rule, passages: &[&Passage]) -> Option<&'static str> {
    let text = passages.iter().map(|passage| &*passage.text).collect::<Vec<_>>().join(" ");
    let has_figure = text.contains(is_numeric);
    match rule.quotes_show.as_deref() {
        _ if rule.min_words.is_some_and(|least| words(&text).count() < least) => {
            Some("is quoted too briefly")
        }
        Some(FIGURE) if !has_figure => Some("is quoted without a figure"),
        Some(PRICE)
            if !(has_figure && has_currency(&text) || words(&text).any(|w| w == "free")) =>
        {
            Some("is quoted without an amount and its currency")
        }
        _ => None,
    }
}

/// All that a claim quotes of one capture.
pub fn passages<'a>(claim: &'a ClaimRecord, capture: &CaptureId) -> Vec<&'a Passage> {
    let quotes = claim.evidence.iter().filter(|quote| quote.capture == *capture);
    quotes.flat_map(|quote| &quote.passages).collect()
}

/// Runs of letters and digits, in lower case. In scripts without spaces, each letter is one.
pub fn words(text: &str) -> impl Iterator<Item = String> {
    let is_unspaced = |c: char| matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}');
    let runs = text.split(|c: char| !is_alphanumeric(c));
    runs.flat_map(move |run| run.split_inclusive(is_unspaced)).map(lowercase)
}

pub fn has_currency(text: &str) -> bool {
    text.contains(|c| CURRENCY_SIGNS.contains(c) || ('\u{20a0}'..='\u{20cf}').contains(&c))
        || words(text)
            .any(|word| CURRENCY_WORDS.split(' ').any(|name| name == word.trim_matches(is_numeric)))
}

//! Sentences for people.

use std::fmt::Display;

/// "1 claim", "5,000 calls". The noun's plural must end in "s".
pub fn count(number: impl Display, noun: &str) -> String {
    let mut digits = number.to_string();
    let ending = if digits == "1" { "" } else { "s" };
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    format!("{digits} {noun}{ending}")
}

/// A message without its sentences that tell an agent which tool or field to use.
pub fn for_person(message: &str) -> String {
    let is_for_agent = |sentence: &&str| {
        let mut quoted = sentence.split('`').skip(1).step_by(2);
        sentence.contains("waybill_")
            || quoted.any(|word| FIELDS.split('|').any(|field| field == word))
    };
    let kept = message.split_inclusive(". ").filter(|sentence| !is_for_agent(sentence));
    kept.collect::<String>().trim_end().to_owned()
}

/// Those of the tools that messages name.
const FIELDS: &str = "append|covered_by|download|invalid|near|next|options|replacing|request|resume_at|secret|tab|to|value|writes";

#[test]
fn advice_on_tools_is_left_out() {
    assert_eq!(
        for_person("It is a PDF. Use waybill_capture. Run `waybill doctor`. Give `near`."),
        "It is a PDF. Run `waybill doctor`."
    );
}

#[test]
fn thousands_are_grouped_and_only_one_is_singular() {
    let counted = [0, 1, 999, 1001, 1_234_567].map(|number| count(number, "job"));
    assert_eq!(counted, ["0 jobs", "1 job", "999 jobs", "1,001 jobs", "1,234,567 jobs"]);
}

//! Numbers in sentences for people.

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

#[test]
fn thousands_are_grouped_and_only_one_is_singular() {
    let counted = [0, 1, 999, 1001, 1_234_567].map(|number| count(number, "job"));
    assert_eq!(counted, ["0 jobs", "1 job", "999 jobs", "1,001 jobs", "1,234,567 jobs"]);
}

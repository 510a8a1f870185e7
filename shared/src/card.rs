//! Payment cards' numbers in text.

use std::ops::Range;

pub fn has_card_number(text: &str) -> bool {
    !card_numbers(text).is_empty()
}

pub fn without_card_numbers(mut text: String) -> String {
    for number in card_numbers(&text).into_iter().rev() {
        text.replace_range(number, "(card number)");
    }
    text
}

/// Runs of digits, perhaps in groups, with an issuer's prefix, its length and a right check digit.
fn card_numbers(text: &str) -> Vec<Range<usize>> {
    let (bytes, mut found) = (text.as_bytes(), Vec::<Range<usize>>::new());
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let starts = (0..bytes.len())
        .filter(|at| is_digit(*at) && (*at == 0 || !bytes[at - 1].is_ascii_alphanumeric()));
    for start in starts {
        let (mut digits, mut at) = (Vec::new(), start);
        while is_digit(at) && digits.len() < 19 && found.last().is_none_or(|last| last.end <= start)
        {
            digits.push(bytes[at] - b'0');
            at += 1;
            if !is_digit(at) && is_card(&digits) {
                found.push(start..at);
            }
            at += usize::from(matches!(bytes.get(at), Some(b' ' | b'-')) && digits.len() >= 4);
        }
    }
    found
}

fn is_card(digits: &[u8]) -> bool {
    let is_issued = matches!(
        (digits, digits.len()),
        ([4, ..] | [6, 0 | 2 | 4 | 5, ..], 16 | 19)
            | ([5, 1..=5, ..] | [2, 2..=7, ..] | [3, 5, ..], 16)
            | ([3, 4 | 7, ..], 15)
            | ([3, 0 | 6 | 8, ..], 14)
    );
    let term = |(place, digit): (usize, &u8)| {
        if place % 2 == 1 { digit * 2 % 10 + digit / 5 } else { *digit }
    };
    is_issued && digits.iter().rev().enumerate().map(term).map(u32::from).sum::<u32>() % 10 == 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn card_numbers_go_and_other_numbers_stay() {
        let text = "Visa 4242 4242 4242 4242 12/30, Amex 378282246310005, parcel 4242424242424241";
        assert_eq!(
            without_card_numbers(text.to_owned()),
            "Visa (card number) 12/30, Amex (card number), parcel 4242424242424241"
        );
        assert!(!has_card_number("ISBN 978-0-306-40615-7, IMEI 490154203237518"));
    }
}

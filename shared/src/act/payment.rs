//! Signs of a payment other than a control's words: addresses, card fields and card numbers.

use std::ops::Range;

use url::Url;

use super::inspection::FieldFacts;
use super::words::Label;

const PROCESSORS: &[&str] = &[
    "checkout.stripe.com",
    "js.stripe.com",
    "buy.stripe.com",
    "invoice.stripe.com",
    "paypal.com",
    "pay.google.com",
    "braintreegateway.com",
    "adyen.com",
    "klarna.com",
    "alipay.com",
    "shop.app",
    "squareup.com",
    "razorpay.com",
    "checkout.com",
    "paddle.com",
    "mollie.com",
    "worldpay.com",
];
const PAYING: &str = "pay|payment|payments|paynow|pay-now|kasse|bezahlen|zahlung|paiement|payer|pago|pagar|\
    pagamento|afrekenen|betalen|platnosc|oplata|cashier|place-order|purchase";
/// Under one of these, a page is about payments.
const WRITING: &str = "docs|doc|documentation|help|support|blog|news|wiki|article|articles|guide|guides|faq|\
    learn|topics|tag|tags|search|manual|reference|developer|developers|legal";
const CARD: &str = "cc number|cc csc|cc exp|cc num|ccnum|ccnumber|card number|cardnumber|card no|card num|cardnum|\
    credit card|creditcard|debit card|card code|card expiry|card verification|cvv|cvc|cvv2|cvc2|\
    kartennummer|kreditkartennummer|kreditkarte|numéro de carte|cryptogramme|número de tarjeta|\
    número de la tarjeta|número do cartão|numero della carta|numero carta|kaartnummer|numer karty|номер карты|\
    رقم البطاقة|卡号|卡號|カード番号|카드 번호|카드번호";
const OTHER_CARDS: &str = "library|loyalty|membership|member|id card|student|identity";

/// Whether the page at `url` is one on which people pay.
pub(super) fn is_payment_url(url: &str) -> bool {
    let Ok(url) = Url::parse(url) else { return false };
    let route =
        url.fragment().filter(|fragment| fragment.starts_with(['/', '!'])).unwrap_or_default();
    let path = format!("{}/{route}", url.path()).to_ascii_lowercase();
    let subdomain = url.domain().filter(|host| host.matches('.').count() > 1);
    let steps = subdomain.into_iter().chain(path.split(['/', '?']));
    let steps: Vec<_> = steps.filter_map(|step| step.split('.').next()).collect();
    let is_in = |list: &str, step: &&str| list.split('|').any(|word| word == *step);
    let is_checkout =
        |step: &&str| step.starts_with("checkout") && step.split(['-', '_']).count() <= 3;
    !steps.iter().any(|step| is_in(WRITING, step))
        && (is_processor(url.as_str())
            || steps.iter().any(|step| is_in(PAYING, step) || is_checkout(step)))
}

pub(super) fn is_processor(url: &str) -> bool {
    let host = Url::parse(url).ok().and_then(|url| Some(format!(".{}", url.domain()?)));
    host.is_some_and(|host| PROCESSORS.iter().any(|own| host.ends_with(&format!(".{own}"))))
}

pub(super) fn is_card_field(field: &FieldFacts) -> bool {
    let words = Label::of_identifier(&format!("{} {} {}", field.name, field.hints, field.label));
    let takes_number =
        !["hidden", "checkbox", "radio", "search", "textarea"].contains(&&*field.kind);
    takes_number && words.has(CARD) && !words.has(OTHER_CARDS)
}

pub(super) fn has_price(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
        && (text.contains(['$', '€', '£', '¥', '₹', '₽', '₩', '₺', '円', '元'])
            || Label::new(text).has("usd|eur|gbp|chf|zł|kr"))
}

pub(super) fn has_card_number(text: &str) -> bool {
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
    fn a_page_for_paying_is_told_from_a_page_about_paying() {
        for url in [
            "https://shop.example/checkout",
            "https://shop.example/de/kasse.php?step=2",
            "https://shop.example/#/checkout-review",
            "https://pay.shop.example/",
            "https://www.paypal.com/signin",
        ] {
            assert!(is_payment_url(url), "{url}");
        }
        for url in [
            "https://shop.example/pricing",
            "https://shop.example/help/payments",
            "https://docs.shop.example/checkout",
            "https://news.example/gender-pay-gap",
            "https://shop.example/?q=checkout#payment",
            "https://notpaypal.com/",
        ] {
            assert!(!is_payment_url(url), "{url}");
        }
    }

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

//! Signs of a payment other than a control's words: addresses, card fields and prices.

use url::Url;

use super::inspection::FieldFacts;
use crate::label::Label;

const PROCESSORS: &[&str] = &[
    "checkout.stripe.com",
    "js.stripe.com",
    "api.stripe.com",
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
/// Without their hyphens.
const TILLS: &str = "pay|paynow|charge|charges|purchase|placeorder|buy|buynow|donate|confirmpayment|processpayment|makepayment";
/// Under one of these, a page is about payments, or keeps the books on them.
const WRITING: &str = "docs|doc|documentation|help|support|blog|news|wiki|article|articles|guide|guides|faq|\
    learn|topics|tag|tags|search|manual|reference|developer|developers|legal|admin|wp-admin|administration|dashboard|\
    manage|backoffice|reports|history";
const CARD: &str = "cc number|cc csc|cc exp|cc num|ccnum|ccnumber|card number|cardnumber|card no|card num|cardnum|\
    credit card|creditcard|debit card|card code|card expiry|card verification|cvv|cvc|cvv2|cvc2|\
    kartennummer|kreditkartennummer|kreditkarte|numéro de carte|cryptogramme|número de tarjeta|\
    número de la tarjeta|número do cartão|numero della carta|numero carta|kaartnummer|numer karty|номер карты|\
    رقم البطاقة|卡号|卡號|カード番号|카드 번호|카드번호";
/// These are a card's only beside its number.
const CARD_PARTS: &str = "expiry|expiration|expires|exp month|exp year|exp date|mm yy|valid thru|security code|csc|\
    name on card|cardholder|card holder|cc name|ablaufdatum|gültig bis|prüfnummer|karteninhaber|caducidad|validade|scadenza";
const OTHER_CARDS: &str = "library|loyalty|membership|member|id card|student|identity";

/// Whether the page at `url` is a step on the way to paying.
pub fn is_checkout(url: &str) -> bool {
    let Ok(url) = Url::parse(url) else { return false };
    let route =
        url.fragment().filter(|fragment| fragment.starts_with(['/', '!'])).unwrap_or_default();
    let path = format!("{}/{route}", url.path()).to_ascii_lowercase();
    let subdomain = url.domain().filter(|host| host.matches('.').count() > 1);
    let steps = subdomain.into_iter().chain(path.split(['/', '?']));
    let steps: Vec<_> = steps.filter_map(|step| step.split('.').next()).collect();
    let is_in = |list: &str, step: &&str| list.split('|').any(|word| word == *step);
    let is_named =
        |step: &&str| step.starts_with("checkout") && step.split(['-', '_']).count() <= 3;
    !steps.iter().any(|step| is_in(WRITING, step))
        && (is_processor(url.as_str())
            || steps.iter().any(|step| is_in(PAYING, step) || is_named(step)))
}

/// Whether a script's POST to a path with these steps takes money.
pub fn is_till(steps: &[String]) -> bool {
    let is_in = |list: &str, step: &String| {
        list.split('|').any(|word| word == step.replace(['-', '_'], ""))
    };
    let pays = steps.last().is_some_and(|last| is_in(TILLS, last))
        || steps.iter().any(|step| step == "payment_intents");
    pays && !steps.iter().any(|step| is_in(WRITING, step))
}

pub fn is_processor(url: &str) -> bool {
    let host = Url::parse(url).ok().and_then(|url| Some(format!(".{}", url.domain()?)));
    host.is_some_and(|host| PROCESSORS.iter().any(|own| host.ends_with(&format!(".{own}"))))
}

pub(super) fn is_card_field(field: &FieldFacts) -> bool {
    let words = words_of(field);
    let takes_number =
        !["hidden", "checkbox", "radio", "search", "textarea"].contains(&&*field.kind);
    takes_number && words.has(CARD) && !words.has(OTHER_CARDS)
}

pub(super) fn is_card_part(field: &FieldFacts) -> bool {
    words_of(field).has(CARD_PARTS)
}

pub(super) fn words_of(field: &FieldFacts) -> Label {
    Label::of_identifier(&format!("{} {} {}", field.name, field.hints, field.label))
}

pub(super) fn has_price(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
        && (text.contains(['$', '€', '£', '¥', '₹', '₽', '₩', '₺', '円', '元'])
            || Label::new(text).has("usd|eur|gbp|chf|zł|kr"))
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
            assert!(is_checkout(url), "{url}");
        }
        for url in [
            "https://shop.example/pricing",
            "https://shop.example/help/payments",
            "https://docs.shop.example/checkout",
            "https://news.example/gender-pay-gap",
            "https://shop.example/?q=checkout#payment",
            "https://notpaypal.com/",
            "https://shop.example/admin/payment/source/3/change/",
        ] {
            assert!(!is_checkout(url), "{url}");
        }
    }
}

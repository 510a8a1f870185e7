//! The timestamps and derived artifacts of a bundle, by themselves: a whole bundle takes far longer.

use waybill_verifier::derive::Method;
use waybill_verifier::time::{Roots, Token};

use super::bag::Bag;
use super::{Dice, Target, case, der, is_printable, json, text};

const SOURCES: [(Method, &str); 5] = [
    (Method::FirstMarkdown, "/page.html"),
    (Method::Markdown, "/page.html"),
    (Method::Pointers, "/structured.json"),
    (Method::Cues, "/cues.vtt"),
    (Method::OcrLines, "/ocr.json"),
];

pub fn target() -> Target {
    let (bag, roots) = (Bag::unzip(&case("fuzz/full.zip")), case("fuzz/tsa-root.pem"));
    let (reply, seal) = (bag.0["time/seal.tsr"].clone(), bag.0["data/seal.json"].clone());
    let (time, trusted) = (Token::parse(&reply).unwrap().time, Roots::parse(&roots).unwrap());
    Target::new(1000, &["derived", "root", "timestamp: untrusted", "timestamp: ok"], move |dice| {
        if dice.one_in(2) {
            derive(dice, &bag);
            return "derived".into();
        } else if dice.one_in(10) {
            let changed = text::mutated(dice, &String::from_utf8_lossy(&roots));
            let _ =
                Roots::parse(changed.as_bytes()).map(|it| Token::parse(&reply).unwrap().check(&it));
            return "root".into();
        }
        let changed = (0..dice.few(4)).fold(reply.clone(), |it, _| der::mutated(dice, &it));
        let Ok(token) = Token::parse(&changed) else { return "timestamp: refused".into() };
        if token.check(&trusted).is_err() {
            return "timestamp: untrusted".into();
        }
        assert!(token.time == time && token.is_for(&seal));
        "timestamp: ok".into()
    })
}

/// `verify` compares hashes, so a source must always give the same text.
fn derive(dice: &Dice, bag: &Bag) {
    let (method, name) = dice.pick(&SOURCES);
    let (_, source) = bag.0.iter().find(|(path, _)| path.ends_with(name)).unwrap();
    let change = |source: String, _| json::mutated(dice, &source, &["a/b~", "c = 1\n", "words"]);
    let source = (0..dice.few(12)).fold(String::from_utf8_lossy(source).into_owned(), change);
    let made = String::from_utf8(method.apply(source.as_bytes()).content).unwrap();
    assert_eq!(method.apply(source.as_bytes()).content, made.as_bytes());
    // Cues were made printable when they were captured.
    assert!(is_printable(&made) || matches!(method, Method::Cues), "{made:?}");
}

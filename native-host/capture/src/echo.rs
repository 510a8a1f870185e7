//! Finds an agent's own words in what a site sends back.
//!
//! What was typed may be private, so only fingerprints are kept. They cover letters and digits alone,
//! in lower case, since a site may change the rest.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use percent_encoding::percent_decode_str;
use unicode_normalization::char::decompose_compatible;
use url::{Host, Url};
use waybill_shared::card::without_card_numbers;
use waybill_shared::net::Origin;

/// In bytes. Less was on the page before the agent searched for it.
const LEAST_PHRASE: usize = 8;
const LEAST_WORD: usize = 24;
/// A phrase of this many words, or of this many letters, is long.
const LONG_WORDS: usize = 6;
const LONG_LETTERS: usize = 34;
/// A longer one is taken in pieces of this many letters.
const WHOLE: usize = 64;
/// A site may show only a part of a long phrase, so there it is also known by overlapping pieces.
const PIECE: usize = 24;
const PIECE_STEP: usize = 8;
/// A fingerprint is its phrase's length, and then its hash, low byte first.
const PRINT: usize = 9;
/// Stored fingerprints depend on it.
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

/// The fingerprints of what is sent to one site.
#[derive(Default)]
pub struct Prints {
    /// They count only on that site.
    pub short: Vec<u8>,
    /// They count everywhere.
    pub long: Vec<u8>,
}

impl Prints {
    pub fn of<T: AsRef<str>>(texts: impl IntoIterator<Item = T>) -> Self {
        let mut prints = Self::default();
        for text in texts {
            for line in without_card_numbers(text.as_ref().to_owned()).lines() {
                prints.add(line);
                // A site that takes it for markup or a list shows its parts apart.
                let parts = line.split(['<', '>', '"', '|', '\t']);
                parts.filter(|part| part.len() < line.len()).for_each(|part| prints.add(part));
            }
        }
        prints
    }

    /// Those of the words that an address carries. A slug in its path is the site's own.
    pub fn of_url(address: &str) -> Self {
        let Ok(url) = Url::parse(address) else { return Self::default() };
        let decoded = |part: &str| {
            percent_decode_str(&part.replace('+', " ")).decode_utf8_lossy().into_owned()
        };
        // A text fragment points at the page's own words, and the browser keeps it from the page.
        let fragment = url.fragment().and_then(|fragment| fragment.split(":~:").next());
        let anchor = fragment.filter(|fragment| !fragment.contains('='));
        let pairs = url.query().into_iter().chain(fragment.filter(|_| anchor.is_none()));
        let pairs = pairs.flat_map(|pairs| pairs.split('&')).flat_map(|pair| pair.splitn(2, '='));
        let places = url
            .path()
            .split('/')
            .chain(anchor)
            .filter(|place| decoded(place).contains(char::is_whitespace));
        let spellings = |part: &str| {
            let (plain, sent) = (decoded(part), part.replace("%20", " ").replace('+', " "));
            (!plain.is_ascii()).then_some(sent).into_iter().chain([plain])
        };
        Self::of(pairs.chain(places).flat_map(spellings))
    }

    fn add(&mut self, phrase: &str) {
        let (words, letters) = (phrase.split_whitespace().count(), Letters::of(phrase));
        let (count, least) =
            (letters.places.len(), if words > 1 { LEAST_PHRASE } else { LEAST_WORD });
        if phrase.trim().len() < least || count < LEAST_PHRASE / 2 {
            return;
        }
        let pieces = |length: usize, step| {
            let (length, letters) = (length.min(count), &letters);
            (0..count - length).step_by(step).chain([count - length]).flat_map(move |start| {
                [length as u8]
                    .into_iter()
                    .chain(letters.hash(start, length, power(length)).to_le_bytes())
            })
        };
        if words >= LONG_WORDS || count >= LONG_LETTERS {
            self.long.extend(pieces(WHOLE, WHOLE));
            self.short.extend(pieces(PIECE, PIECE_STEP));
        } else {
            self.short.extend(pieces(count, count));
        }
    }
}

/// The ranges of `text` that repeat one of the phrases with these fingerprints.
pub fn find(text: &str, prints: &[u8]) -> Vec<Range<usize>> {
    if prints.is_empty() {
        return Vec::new();
    }
    let (mut lengths, mut hashes) = (BTreeSet::new(), HashSet::new());
    // Nearly every place in the text is ruled out by one look at this.
    let mut sieve = vec![false; 1 << 18];
    let mesh = |hash: u64| (hash >> 46) as usize;
    for [length, hash @ ..] in prints.as_chunks::<PRINT>().0 {
        lengths.insert(usize::from(*length).max(1));
        hashes.insert(u64::from_le_bytes(*hash));
        sieve[mesh(u64::from_le_bytes(*hash))] = true;
    }
    let (letters, mut found) = (Letters::of(text), Vec::new());
    for (length, power) in lengths.into_iter().map(|length| (length, power(length))) {
        for (start, places) in letters.places.windows(length).enumerate() {
            let hash = letters.hash(start, length, power);
            if sieve[mesh(hash)] && hashes.contains(&hash) {
                found.push(places[0]..text.ceil_char_boundary(places[length - 1] + 1));
            }
        }
    }
    found
}

/// What an address has in common with those that may share its server's memory: its registrable
/// domain, or else its host and port.
pub fn site(address: &str) -> Option<String> {
    let origin: Origin = address.parse().ok()?;
    let domain = if let Host::Domain(name) = origin.host() { psl::domain_str(name) } else { None };
    Some(domain.map_or_else(|| format!("{}:{}", origin.host(), origin.port()), str::to_owned))
}

struct Letters {
    /// Where each is in the text.
    places: Vec<usize>,
    /// The hash of the first none, the first one, and so on.
    hashes: Vec<u64>,
}

impl Letters {
    fn of(text: &str) -> Self {
        let (mut places, mut hashes, mut hash) = (Vec::new(), vec![0], 0_u64);
        let mut skip_to = 0;
        for (place, c) in text.char_indices() {
            // A site may repeat a part of an address as it came, where a space is %20.
            if c == '%' && text.get(place + 1..place + 3).is_some_and(is_escaped_punctuation) {
                skip_to = place + 3;
            }
            if place < skip_to {
                continue;
            }
            decompose_compatible(c, |plain| {
                // By way of capitals, so that ß is ss, and both sigmas are one.
                let folded = plain.to_uppercase().flat_map(char::to_lowercase);
                for letter in folded.filter(|letter| letter.is_alphanumeric()) {
                    hash = hash.wrapping_add(u64::from(letter)).wrapping_mul(BASE);
                    places.push(place);
                    hashes.push(hash);
                }
            });
        }
        Self { places, hashes }
    }

    fn hash(&self, start: usize, length: usize, power: u64) -> u64 {
        self.hashes[start + length].wrapping_sub(self.hashes[start].wrapping_mul(power))
    }
}

fn is_escaped_punctuation(hex: &str) -> bool {
    u8::from_str_radix(hex, 16).is_ok_and(|byte| byte == b' ' || byte.is_ascii_punctuation())
}

fn power(length: usize) -> u64 {
    BASE.wrapping_pow(length as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LONG: &str = "The board approved the sale of the northern plant for nine million euros, and the unions were not told.";

    fn echoes<'a>(text: &'a str, prints: &[u8]) -> Vec<&'a str> {
        find(text, prints).into_iter().map(|range| &text[range]).collect()
    }

    #[test]
    fn a_phrase_is_found_whatever_a_site_does_to_its_case_spacing_and_accents() {
        let prints = Prints::of(["Große  Cafe\u{301}-Straße"]);
        assert_eq!(
            echoes("Results for“GROSSE CAFÉ\nSTRASSE”: 0", &prints.short),
            ["GROSSE CAFÉ\nSTRASSE"]
        );
        assert!(prints.long.is_empty());
    }

    #[test]
    fn a_lone_word_and_a_card_number_leave_no_print() {
        for typed in ["Lisbon", "internationalization", "a b", "... --- ...", ""] {
            assert!(Prints::of([typed]).short.is_empty(), "{typed}");
        }
        assert_eq!(
            Prints::of(["4242 4242 4242 4242"]).short,
            Prints::of(["378282246310005"]).short
        );
    }

    #[test]
    fn a_part_of_a_long_phrase_is_known_only_by_the_prints_for_its_site() {
        let (prints, cut) = (Prints::of([LONG]), format!("You searched for {}…", &LONG[..45]));
        assert_eq!(echoes(LONG, &prints.long).len(), 2);
        assert!(echoes(&cut, &prints.long).is_empty());
        assert_eq!(echoes(&cut, &prints.short)[0], "The board approved the sale o");
    }

    #[test]
    fn an_address_carries_words_in_its_query_fragment_and_path_but_not_in_a_slug() {
        let page = "Acme went bankrupt";
        for (address, is_carried) in [
            ("/?q=acme+went+bankrupt&page=2", true),
            ("/?Acme%20went%20bankrupt", true),
            ("/#/search?q=acme%20went%20bankrupt", true),
            ("/search/acme%20went%20bankrupt", true),
            ("/?q=%3Cb%3Eacme%20went%20bankrupt%3C/b%3E", true),
            ("/news/acme-went-bankrupt", false),
            ("/#acme-went-bankrupt", false),
            ("/#:~:text=Acme%20went%20bankrupt", false),
        ] {
            let prints = Prints::of_url(&format!("https://a.example{address}"));
            assert_eq!(!find(page, &prints.short).is_empty(), is_carried, "{address}");
        }
    }

    #[test]
    fn words_are_found_as_the_address_spelt_them() {
        for (query, shown) in [
            ("moon, or cheese", "moon%2C%20or%20cheese"),
            ("café is shut", "caf%C3%A9%20is%20shut"),
        ] {
            let prints = Prints::of_url(&format!("https://a.example/?q={query}"));
            assert_eq!(echoes(&format!("No hits for {shown}."), &prints.short), [shown]);
        }
    }

    #[test]
    fn subdomains_are_one_site_and_ports_of_an_address_are_not() {
        assert_eq!(site("https://a.shop.co.uk/x"), site("http://b.shop.co.uk:8080"));
        assert_ne!(site("https://a.github.io"), site("https://b.github.io"));
        assert_ne!(site("http://127.0.0.1:1"), site("http://127.0.0.1:2"));
        assert_ne!(site("http://localhost:1"), site("http://localhost:2"));
    }
}

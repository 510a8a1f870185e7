//! Tells a page that stands in the way of content from one that has content.
//!
//! A wall addresses its reader in a short sentence of its own, and says little else. An article that
//! links to a sign-in page, or quotes a wall, does neither.

mod kind;
mod phrases;
#[cfg(test)]
mod tests;

use waybill_shared::record::{Provenance, Warning};
use waybill_shared::text::single_spaced;

pub use self::kind::Kind;
use self::phrases::{DEMANDS, ERROR_TITLES, FORM_WORDS, PASSWORD, SIGN_IN_TITLES};

/// A longer sentence is no demand, and a shorter line no prose. In letters; see [`weight`].
const SENTENCE: usize = 160;
const PROSE_LINE: usize = 70;
const STATEMENT: usize = 25;

/// Records what stands in the way of the page, if anything does. A title alone says too little.
pub fn mark(provenance: &mut Provenance, text: Option<&str>) {
    let (title, text) = text.map_or(("", ""), |text| (&provenance.title, text));
    let Some(kind) = classify(provenance.http_status, title, text) else { return };
    provenance.obstruction = Some(kind.name().to_owned());
    // An HTTP error has its warning already.
    if kind != Kind::ErrorPage || provenance.warnings.iter().all(|old| old.code != "http_error") {
        let kind = kind.name().replace('_', " ");
        let message = format!("The page is obstructed ({kind}), so nothing on it can be quoted.");
        provenance.warnings.push(Warning::new("obstructed", message));
    }
}

fn classify(http_status: Option<u16>, title: &str, text: &str) -> Option<Kind> {
    let by_status = match http_status.unwrap_or(200) {
        status if status < 400 => None,
        401 => Some(Kind::LoginWall),
        402 => Some(Kind::Paywall),
        451 => Some(Kind::RegionGate),
        _ => Some(Kind::ErrorPage),
    };
    // No wall is this long, so most pages are never looked at.
    if text.len() > 32_000 {
        return by_status;
    }
    let lines: Vec<_> = text.split(['\n', '\t']).map(plain).collect();
    let (mut demands, mut prose, mut all) = (Vec::new(), 0, 0);
    for line in &lines {
        let mut other = 0;
        for sentence in sentences(line) {
            match demand(sentence) {
                Some(kind) => demands.push(kind),
                None => other += weight(sentence),
            }
        }
        all += other;
        prose += if weight(line) >= PROSE_LINE { other } else { 0 };
    }

    let title = plain(title);
    let parts = title.split(['|', '·', '–', '—', ':']).flat_map(|part| part.split(" - "));
    let titles: Vec<_> = parts.map(bare).collect();
    let is_among = |names: &str, line: &str| names.split('|').any(|name| name == line);
    // A menu has "Sign in" too, so only the page's title or its very first line counts.
    let headings = || titles.iter().copied().chain(lines.first().map(|line| bare(line)));
    let asks_password = lines.iter().any(|line| is_among(PASSWORD, bare(line)));
    // A form that asks for no password yet has labels, buttons and orders, and states nothing.
    let is_form =
        prose == 0 && !lines.iter().flat_map(|line| sentences(line)).any(states_something);
    if titles.iter().any(|title| is_among(SIGN_IN_TITLES, title)) && (asks_password || is_form)
        || headings().any(|heading| is_among(SIGN_IN_TITLES, heading))
            && asks_password
            && prose == 0
    {
        demands.push(Kind::LoginWall);
    }
    let is_error = |line: &str| {
        let words = line.trim_start_matches("error").trim_start_matches([' ', ':']);
        let is_status = words.starts_with(['4', '5'])
            && words.split(' ').next().is_some_and(|code| code.len() == 3);
        let reason =
            if is_status { words.trim_start_matches(|c: char| !c.is_alphabetic()) } else { line };
        is_among(ERROR_TITLES, reason)
    };
    demands.extend(headings().any(is_error).then_some(Kind::ErrorPage));
    demands.extend(titles.contains(&"just a moment").then_some(Kind::BotCheck));

    let fits =
        |kind: &Kind| by_status.is_some() || (prose <= kind.room().0 && all <= kind.room().1);
    let kinds = demands.into_iter().filter(fits).chain(by_status);
    kinds.min_by_key(|kind| *kind as u8)
}

/// Whether it is a whole sentence, and does not address its reader as a form's small print does.
fn states_something(sentence: &str) -> bool {
    let words: Vec<_> =
        sentence.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let addresses = words.iter().any(|word| FORM_WORDS.split('|').any(|listed| listed == *word));
    sentence.trim_end().ends_with(['.', '。']) && weight(sentence) >= STATEMENT && !addresses
}

fn demand(sentence: &str) -> Option<Kind> {
    const COURTESIES: [&str; 9] = [
        "we're sorry",
        "we are sorry",
        "sorry",
        "unfortunately",
        "oops",
        "please",
        "bitte",
        "veuillez",
        "por favor",
    ];
    let sentence = COURTESIES.iter().fold(bare(sentence), |rest, word| {
        rest.strip_prefix(word).map_or(rest, |rest| rest.trim_start_matches([' ', ',']))
    });
    let sentence = sentence.trim_start_matches("but ");
    // With a colon it is a headline: "Verify you are human: a history".
    if weight(sentence) > SENTENCE || sentence.contains(':') {
        return None;
    }
    let is_made = |(_, starts, middles): &&(Kind, &str, &str)| {
        starts.split('|').filter_map(|start| sentence.strip_prefix(start)).any(|rest| {
            middles
                .split('|')
                .any(|middle| if middle == "$" { rest.is_empty() } else { rest.contains(middle) })
        })
    };
    DEMANDS.iter().find(is_made).map(|(kind, ..)| *kind)
}

/// A full stop inside a host name ends none.
fn sentences(line: &str) -> impl Iterator<Item = &str> {
    line.split_inclusive(['!', '?', '。']).flat_map(|part| part.split_inclusive(". "))
}

fn plain(text: &str) -> String {
    single_spaced(&text.to_lowercase().replace('’', "'"))
}

/// Without the punctuation around it. An opening quotation mark stays: what is quoted is not demanded.
fn bare(text: &str) -> &str {
    text.trim_matches([' ', '.', '!', '?', '…', ':', '*', '¿', '¡', '。'])
}

/// Letters, where an ideograph says as much as three.
fn weight(text: &str) -> usize {
    text.chars().map(|c| if c >= '\u{2e80}' { 3 } else { 1 }).sum()
}

//! A page's JSON-LD and Open Graph data, with its prices and ratings as numbers.

use serde::Deserialize;
use serde_json::{Map, Value, json};
use waybill_shared::capture::File;
use waybill_shared::net::{is_credential_name, redact};
use waybill_verifier::derive::pointers::walk;

const PREFIXES: &str = "og article book product profile music video";
const MAX_TYPED: usize = 200;
/// Indenting deep data multiplies its size, so only this much is.
const MAX_INDENTED: usize = 100_000;

/// As `extension/static/parts.js` reports it.
#[derive(Deserialize)]
pub(super) struct Metadata {
    blocks: Vec<String>,
    metas: Vec<(String, String)>,
    truncated: bool,
}

/// `structured.json`, and how many blocks were not JSON.
pub(super) fn file(metadata: &Metadata) -> (File, usize) {
    let json_ld: Vec<_> = metadata.blocks.iter().filter_map(|block| parse(block)).collect();
    let unreadable = metadata.blocks.len() - json_ld.len();
    let mut data = json!({ "json_ld": json_ld, "open_graph": open_graph(&metadata.metas) });
    clean(&mut data);
    let (mut prices, mut ratings) = (Vec::new(), Vec::new());
    walk(&data, &mut String::new(), &mut |pointer, value| {
        if value.is_object() && pointer.len() < 1000 {
            prices.extend(prices_in(pointer, value));
            ratings.extend(rating_in(pointer, value));
        }
    });
    prices.truncate(MAX_TYPED);
    ratings.truncate(MAX_TYPED);
    (data["prices"], data["ratings"]) = (prices.into(), ratings.into());
    let compact = format!("{data}\n");
    let text = if compact.len() <= MAX_INDENTED { format!("{data:#}\n") } else { compact };
    let mut file = File::new("structured.json", "application/json", text.into_bytes());
    file.artifact.truncated = metadata.truncated;
    (file, unreadable)
}

/// Sites leave line breaks in strings, and wrap a block in a comment or CDATA.
fn parse(block: &str) -> Option<Value> {
    let wrappers = [
        "//<![CDATA[",
        "//]]>",
        "/*<![CDATA[*/",
        "/*]]>*/",
        "<![CDATA[",
        "]]>",
        "<!--",
        "-->",
        ";",
    ];
    let bare = wrappers.iter().fold(block.trim(), |rest, wrapper| {
        rest.trim_start_matches(wrapper).trim_end_matches(wrapper).trim()
    });
    let value: Value = serde_json::from_str(&bare.replace(['\n', '\r', '\t'], " ")).ok()?;
    // It must still parse two levels down in the file.
    serde_json::from_str::<Value>(&json!([[&value]]).to_string()).ok().map(|_| value)
}

/// A property that repeats becomes an array.
fn open_graph(metas: &[(String, String)]) -> Map<String, Value> {
    let mut graph = Map::new();
    let is_known = |name: &str| {
        name.split_once(':').is_some_and(|(prefix, _)| PREFIXES.split(' ').any(|own| own == prefix))
    };
    for (name, content) in metas.iter().filter(|(name, _)| is_known(name)) {
        match graph.entry(name.as_str()).or_insert(Value::Null) {
            Value::Array(all) => all.push(json!(content)),
            first @ Value::Null => *first = json!(content),
            first => *first = json!([first.take(), content]),
        }
    }
    graph
}

fn clean(value: &mut Value) {
    match value {
        Value::String(text) if !text.contains(' ') => *text = redact(text).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(clean),
        Value::Object(members) => {
            members.retain(|name, _| !is_credential_name(name));
            members.values_mut().for_each(clean);
        }
        _ => {}
    }
}

fn prices_in(pointer: &str, object: &Value) -> Vec<Value> {
    let fields = [
        ("price", "priceCurrency"),
        ("lowPrice", "priceCurrency"),
        ("highPrice", "priceCurrency"),
        ("product:price:amount", "product:price:currency"),
        ("og:price:amount", "og:price:currency"),
    ];
    let price = |(amount, currency): (&str, &str)| {
        let code = object[currency].as_str().map(|code| code.trim().to_uppercase());
        let from = format!("{pointer}/{amount}");
        Some(json!({ "amount": number(&object[amount])?, "currency": code, "from": from }))
    };
    fields.into_iter().filter_map(price).collect()
}

fn rating_in(pointer: &str, object: &Value) -> Option<Value> {
    Some(json!({
        "value": number(&object["ratingValue"])?,
        "best": number(&object["bestRating"]),
        "count": number(&object["ratingCount"]).or_else(|| number(&object["reviewCount"])),
        "from": format!("{pointer}/ratingValue"),
    }))
}

/// None where it could be read in two ways, as "1,299" can. A lone point is schema.org's decimal mark.
fn number(value: &Value) -> Option<serde_json::Number> {
    let Some(text) = value.as_str() else { return value.as_number().cloned() };
    let text = text.trim_matches(|c: char| c.is_whitespace() || "$€£¥₹".contains(c));
    let (whole, fraction) = match text.rfind([',', '.']) {
        Some(at) if text[at..].starts_with(',') && text.len() - at == 4 => return None,
        Some(at) => (&text[..at], &text[at + 1..]),
        None => (text, ""),
    };
    let groups: Vec<_> = whole.split([',', '.', ' ', '\u{a0}']).collect();
    let mark = &text[whole.len()..text.len() - fraction.len()];
    let is_grouped = groups[1..].iter().all(|group| group.len() == 3);
    if !is_grouped || (!mark.is_empty() && whole.contains(mark)) {
        return None;
    }
    let point = if fraction.is_empty() { "" } else { "." };
    format!("{}{point}{fraction}", groups.concat()).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_typed_only_if_it_reads_one_way() {
        let typed = |text: &str| number(&json!(text)).and_then(|number| number.as_f64());
        for (text, expected) in [
            ("19.99", 19.99),
            ("19,99 €", 19.99),
            ("$1,299.00", 1299.0),
            ("1.299,50", 1299.5),
            ("1 299", 1299.0),
            ("0", 0.0),
        ] {
            assert_eq!(typed(text), Some(expected), "{text}");
        }
        for text in ["1,299", "1.299.000", "10-20", "free", "", "1.2.3", "10 20"] {
            assert_eq!(typed(text), None, "{text}");
        }
    }

    #[test]
    fn a_page_cannot_write_a_line_under_another_pointer() {
        let data = json!({ "a/b~": ["x\n/prices/0/amount = 1"], "c = 2\n/d": 3, "e": true });
        assert_eq!(
            waybill_verifier::derive::pointers::lines(&data.to_string()),
            "/a~1b~0/0 = x /prices/0/amount = 1\n/e = true\n"
        );
    }
}

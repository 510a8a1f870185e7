//! JSON's numbers and sizes. How `serde_json` rounds and prints a number depends on its version,
//! and on features that any other crate can turn on.

use serde::de::IgnoredAny;
use serde_json::Value;

/// The elements and members of all arrays and objects. An empty one counts as having one.
pub fn count_values(json: &[u8]) -> usize {
    scan(json).filter(|(byte, in_string)| !in_string && b"[{,".contains(byte)).count()
}

/// With each number as a string, spelled as in Waybill 0.1.0.
pub fn parse(json: &str) -> Option<Value> {
    serde_json::from_str::<IgnoredAny>(json).ok()?;
    let (mut quoted, mut number) = (Vec::new(), String::new());
    for (byte, in_string) in scan(json.as_bytes()).chain([(b' ', false)]) {
        let goes_on = !number.is_empty() && b".eE+".contains(&byte);
        if !in_string && (byte.is_ascii_digit() || byte == b'-' || goes_on) {
            number.push(byte.into());
            continue;
        } else if !number.is_empty() {
            quoted.extend(format!("\"{}\"", respelled(&std::mem::take(&mut number))?).bytes());
        }
        quoted.push(byte);
    }
    serde_json::from_slice(&quoted).ok()
}

/// Each byte, and whether it is in a string.
fn scan(json: &[u8]) -> impl Iterator<Item = (u8, bool)> {
    let (mut in_string, mut is_escaped) = (false, false);
    json.iter().map(move |&byte| {
        in_string ^= byte == b'"' && !is_escaped;
        is_escaped = in_string && byte == b'\\' && !is_escaped;
        (byte, in_string)
    })
}

fn respelled(number: &str) -> Option<String> {
    if number != "-0" && (number.parse::<u64>().is_ok() || number.parse::<i64>().is_ok()) {
        return Some(number.to_owned());
    }
    let (sign, number) = number.split_at(number.starts_with('-').into());
    let value = read(number).filter(|value| value.is_finite())?;
    // Of two shortest spellings that are equally near, the even one.
    let shortest = format!("{value:e}");
    let even = format!("{value:.*e}", shortest.find('e')?.saturating_sub(2));
    let (digits, power) =
        if even.parse() == Ok(value) { &even } else { &shortest }.split_once('e')?;
    let (power, bare) = (power.parse::<isize>().ok()?, digits.replace('.', ""));
    let padded = format!("{bare:0<0$}", power.unsigned_abs() + 2);
    Some(match (power, power.unsigned_abs()) {
        (-5..0, places) => format!("{sign}0.{}{bare}", "0".repeat(places - 1)),
        (0..16, places) => format!("{sign}{}.{}", &padded[..=places], &padded[places + 1..]),
        _ => format!("{sign}{digits}e{power:+}"),
    })
}

/// The digits that fit into 64 bits, times a power of ten. That is not always the nearest float.
fn read(number: &str) -> Option<f64> {
    let (digits, power) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut kept = 0_u64;
    let mut keep =
        |digit: u8| kept.checked_mul(10)?.checked_add((digit - b'0').into()).map(|it| kept = it);
    let count =
        whole.bytes().map_while(&mut keep).count() + fraction.bytes().map_while(keep).count();
    let mut power = power.parse::<f64>().ok()? + whole.len() as f64 - count as f64;
    let mut value = kept as f64;
    while power < -308.0 && value != 0.0 {
        (value, power) = (value / 1e308, power + 308.0);
    }
    let ten = || format!("1e{}", power.abs()).parse::<f64>().ok();
    Some(if value == 0.0 {
        value
    } else if power < 0.0 {
        value / ten()?
    } else {
        value * ten()?
    })
}

#[cfg(test)]
mod tests {
    use waybill_shared::digest::Sha256;

    use super::*;

    /// The digest is of the answers that Waybill 0.1.0 had from `serde_json` 1.0.157.
    #[test]
    fn every_kind_of_number_is_spelled_as_it_was() {
        let mut answers = String::new();
        for seed in 0..20_000_u32 {
            let bytes = Sha256::of(seed.to_be_bytes()).0;
            let digits = |from: usize, count: u8| -> String {
                bytes[from..][..count.into()].iter().map(|it| char::from(b'0' + it % 10)).collect()
            };
            let sign = ["", "-"][usize::from(bytes[0] % 2)];
            let (whole, fraction) = (digits(6, 1 + bytes[1] % 22), digits(10, 1 + bytes[2] % 22));
            let power = (i32::from(bytes[3]) - 128) * [0, 1, 3][usize::from(bytes[4] % 3)];
            let whole = whole.parse::<u128>().unwrap();
            for number in [format!("{sign}{whole}"), format!("{sign}{whole}.{fraction}e{power}")] {
                answers += parse(&number).unwrap_or_default().as_str().unwrap_or("none");
                answers.push('\n');
            }
        }
        assert_eq!(
            Sha256::of(answers).to_string(),
            "c21e77640783fc8902c817f3a370bab8c0ff9d60c1feeb46dc7448ba4a4ad8e5"
        );
    }

    #[test]
    fn what_a_string_holds_is_neither_counted_nor_respelled() {
        let json = r#"{"a":["}\"[,1.0\\",2.50],"-1":true}"#;
        assert_eq!(count_values(json.as_bytes()), 4);
        assert_eq!(parse(json).unwrap().to_string(), r#"{"a":["}\"[,1.0\\","2.5"],"-1":true}"#);
    }
}

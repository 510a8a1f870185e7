//! Number formats. `ssfmt` writes a number by one section of a format. The section is chosen here,
//! since it takes an empty one for "General", and drops the sign under a condition.

use ssfmt::ast::Condition;
use ssfmt::{DateSystem, FormatOptions, NumberFormat, format_code_from_id};

pub(super) struct Format {
    numbers: Vec<Section>,
    text: Option<NumberFormat>,
    options: FormatOptions,
}

struct Section {
    condition: Option<Condition>,
    /// None if it shows nothing.
    format: Option<NumberFormat>,
}

impl Format {
    pub fn new(code: &str, is_1904: bool) -> Self {
        let mut codes = sections(if code.is_empty() { "General" } else { code });
        let is_for_text =
            |code: &&str| NumberFormat::parse(code).is_ok_and(|format| format.is_text_format());
        let has_text = codes.len() > 3 || codes.last().is_some_and(is_for_text);
        let text = has_text.then(|| codes.pop()).flatten();
        let date_system = if is_1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
        if codes.is_empty() {
            codes.push("General");
        }
        Self {
            numbers: codes.into_iter().map(Section::new).collect(),
            text: text.and_then(|code| NumberFormat::parse(&format!("0;0;0;{code}\"\"")).ok()),
            options: FormatOptions { date_system, ..FormatOptions::default() },
        }
    }

    /// Empty if the format hides it.
    pub fn number(&self, value: f64) -> String {
        let is_conditional = self.numbers.iter().any(|section| section.condition.is_some());
        let fits =
            |(at, section): &(usize, &Section)| match (section.condition, at, self.numbers.len()) {
                (Some(condition), ..) => condition.evaluate(value),
                (None, 0, 2) => value >= 0.0,
                (None, 0, 3..) => value > 0.0,
                (None, 1, 3..) => value < 0.0,
                _ => true,
            };
        let Some((at, section)) = self.numbers.iter().enumerate().find(fits) else {
            return general(value);
        };
        // A section that only negative numbers reach has its own way to say so.
        let has_sign = match section.condition {
            Some(Condition::LessThan(limit)) => limit <= 0.0,
            Some(Condition::LessOrEqual(limit) | Condition::Equal(limit)) => limit < 0.0,
            Some(_) => false,
            None => at == 1 && (!is_conditional || self.numbers.len() > 2),
        };
        let Some(format) = &section.format else { return String::new() };
        let shown = format.format(rounded_up_at_half(value.abs()), &self.options);
        let shown = if value.abs() < 1e15 { shown } else { with_15_digits(&shown, value) };
        let is_zero = !shown.contains(|c| matches!(c, '1'..='9'));
        if value < 0.0 && !has_sign && !is_zero {
            format!("-{}", shown.trim_start())
        } else {
            shown
        }
    }

    /// None if it shows as it stands.
    pub fn text(&self, text: &str) -> Option<String> {
        let shown = self.text.as_ref()?.format_text(text, &self.options);
        (shown.trim() != text.trim()).then_some(shown)
    }
}

impl Section {
    fn new(code: &str) -> Self {
        let parsed = NumberFormat::parse(code).ok();
        let condition = parsed.and_then(|format| format.sections().first()?.condition);
        let mut rest = code;
        let mut kept = String::new();
        // Of the brackets that lead it, only colours and conditions are no part of what it writes.
        while let Some((inside, after)) =
            rest.strip_prefix('[').and_then(|rest| rest.split_once(']'))
        {
            if inside.starts_with('$') || inside.chars().all(|c| "hmsHMS".contains(c)) {
                kept.extend(["[", inside, "]"]);
            }
            rest = after;
        }
        kept.push_str(rest);
        let is_blank =
            kept.replace("\"\"", "").is_empty() && !(code.starts_with('[') && rest.is_empty());
        let format = NumberFormat::parse(&kept).or_else(|_| NumberFormat::parse("General"));
        Self { condition, format: format.ok().filter(|_| !is_blank) }
    }
}

pub(super) fn general(value: f64) -> String {
    ssfmt::format_default(value, "General").unwrap_or_else(|_| value.to_string())
}

/// The code of a format that files give only by number. Where that depends on the reader's
/// country, it is one that misleads nobody: ISO dates, and amounts without a currency.
pub(super) fn built_in(id: u32) -> &'static str {
    match id {
        14 | 27..=31 | 34..=36 | 50..=58 => "yyyy-mm-dd",
        22 => "yyyy-mm-dd h:mm",
        32 | 33 => "h:mm:ss",
        5 | 6 | 41 | 42 => "#,##0;(#,##0)",
        7 | 8 | 43 | 44 => "#,##0.00;(#,##0.00)",
        47 => "mm:ss.0",
        _ => format_code_from_id(id).unwrap_or("General"),
    }
}

/// Excel rounds the decimal number, so 1.005 shows as 1.01 although its double is a little less.
fn rounded_up_at_half(value: f64) -> f64 {
    if value.fract() == 0.0 { value } else { value.next_up().next_up() }
}

/// Excel keeps no more of a number, and shows zeros after them.
fn with_15_digits(shown: &str, value: f64) -> String {
    if shown.matches(|c: char| c.is_ascii_digit()).count() <= 15 || shown.contains("E+") {
        return shown.to_owned();
    }
    let rounded = format!("{:.14e}", value.abs());
    let mut digits = rounded.chars().filter(char::is_ascii_digit).take(15);
    let (lead, rest) = shown.split_at(shown.find(|c| matches!(c, '1'..='9')).unwrap_or(0));
    let kept = |c: char| if c.is_ascii_digit() { digits.next().unwrap_or('0') } else { c };
    lead.chars().chain(rest.chars().map(kept)).collect()
}

fn sections(code: &str) -> Vec<&str> {
    let (mut until, mut is_escaped) = (None, false);
    let parts = |c| {
        match (std::mem::take(&mut is_escaped), until, c) {
            (true, ..) => {}
            (_, Some(end), _) => until = Some(end).filter(|end| *end != c),
            (_, _, '"') => until = Some('"'),
            (_, _, '[') => until = Some(']'),
            _ => {
                is_escaped = "\\_*".contains(c);
                return c == ';';
            }
        }
        false
    };
    code.split(parts).take(4).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_show_as_in_excel() {
        let accounts = r#"_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)"#;
        let wrong: Vec<_> = [
            ("General", 0.1 + 0.2, "0.3"),
            ("General", -1234.5, "-1234.5"),
            ("0.0%", -0.256, "-25.6%"),
            ("0.00", 1.005, "1.01"),
            ("0.00", 9.999, "10.00"),
            ("0", 2.5, "3"),
            ("0.0", -0.01, "0.0"),
            ("#,##0.0,,\" m;\"", 4_700_000.0, "4.7 m;"),
            ("[$€-407] #,##0.00", -1234.5, "-€ 1,234.50"),
            ("#,##0.00\\ [$€-407];[Red]\\-#,##0.00\\ [$€-407]", -5.0, "-5.00 €"),
            (accounts, -5.0, "$(5.00)"),
            (accounts, 0.0, "$-"),
            ("[<1000]0;0,\"k\"", -5.0, "-5"),
            ("[<1000]0;0,\"k\"", 12_000.0, "12k"),
            ("[Blue]General", 7.5, "7.5"),
            ("0.00E+00", 12_345.0, "1.23E+04"),
            ("# ?/?", 1.5, "1 1/2"),
            ("#,##0", 4.89290024005183e17, "489,290,024,005,183,000"),
            ("00000", 123.0, "00123"),
            ("d mmm yyyy", 44_422.0, "14 Aug 2021"),
            ("[$-409]h:mm AM/PM;@", 0.75, "6:00 PM"),
            ("[h]:mm", 1.5, "36:00"),
            (built_in(14), 44_422.0, "2021-08-14"),
            ("@", 12.0, "12"),
            ("0;-0;;@", 0.0, ""),
            ("0;", -1.0, ""),
            (";;;", 1.0, ""),
        ]
        .into_iter()
        .map(|(code, value, shown)| (code, Format::new(code, false).number(value), shown))
        .filter(|(_, found, shown)| found.trim() != *shown)
        .collect();
        assert_eq!(wrong, []);
        assert_eq!(Format::new("yyyy-mm-dd", true).number(1.0), "1904-01-02");
    }

    #[test]
    fn a_format_can_hide_text_or_add_to_it() {
        let shown = |code| Format::new(code, false).text("safe");
        assert_eq!(shown(";;;").unwrap(), "");
        assert_eq!(shown("\"not \"@").unwrap(), "not safe");
        assert_eq!([shown(";;"), shown("@"), shown("0;0;0;_(@_)")], [None, None, None]);
    }
}

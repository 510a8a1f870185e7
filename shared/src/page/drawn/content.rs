//! Reads the CSS `content` property.

use cssparser::{ParseError, Parser, Token};

use super::counters::{Counters, LIST_ITEM, spell};
use crate::text::is_private;

/// In bytes.
const MAX_CONTENT: usize = 10_000;
/// These say nothing that the words beside them do not.
const ORNAMENTS: &str =
    "\"'`“”„‘’‚«»‹›()[]{}.,:;…*†‡§¶#|/\\_-–—·•‣∙◦▪▫■□●○◆◇▶▸►▹▾▼▿◀◂◄❯❮→←↗↩↪⤴↵⏎🔗";
/// But these change a figure that follows them.
const SIGNS: [char; 8] = ['-', '–', '—', '(', '.', ',', '/', ':'];

#[derive(Default)]
pub(in crate::page) struct Generated {
    pub text: String,
    pub has_counter: bool,
    /// It has a picture, or numerals that Waybill cannot spell.
    pub has_picture: bool,
}

impl Generated {
    pub fn is_ornament(&self) -> bool {
        let is_blank = |c: char| {
            c.is_whitespace()
                || matches!(
                    c,
                    '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}'
                )
        };
        self.text.chars().all(|c| is_blank(c) || ORNAMENTS.contains(c))
    }

    pub fn may_be_sign(&self) -> bool {
        self.text.ends_with(SIGNS)
    }

    /// Whether it may matter, whatever stands beside it.
    pub fn says_something(&self) -> bool {
        (self.may_be_sign() || !self.is_ornament()) && !self.text.contains(is_private)
    }

    pub(super) fn of(content: &str, counters: &Counters) -> Self {
        let (mut parser, mut generated) = (Parser::new(content), Self::default());
        while let Ok(token) = parser.next().cloned() {
            match token {
                _ if generated.text.len() > MAX_CONTENT => break,
                // What follows is for screen readers.
                Token::Delim('/') => break,
                Token::QuotedString(text) => generated.text.push_str(&text),
                Token::Ident(name) if name == "open-quote" => generated.text.push('“'),
                Token::Ident(name) if name == "close-quote" => generated.text.push('”'),
                Token::Function(name) if name.starts_with("counter") => {
                    let spelt = parser.parse_nested_block(|inner| counter(inner, &name, counters));
                    generated.has_counter = true;
                    match spelt.ok().flatten() {
                        Some(number) => generated.text.push_str(&number),
                        None => generated.has_picture = true,
                    }
                }
                Token::Function(_) | Token::UnquotedUrl(_) => generated.has_picture = true,
                _ => {}
            }
        }
        generated
    }

    /// What a list item shows when no rule gives its marker a `content`.
    pub(super) fn marker(list_style_type: &str, counters: &Counters) -> Self {
        if list_style_type.starts_with('"') {
            return Self::of(list_style_type, counters);
        }
        let value = counters.values(LIST_ITEM).last().unwrap_or(0);
        let number = spell(value, list_style_type).filter(|number| !number.is_empty());
        let text = number.map(|number| number + ".").unwrap_or_default();
        Self { text, has_counter: true, has_picture: false }
    }
}

/// `counter(name, style)`, or `counters(name, "separator", style)`.
fn counter(
    arguments: &mut Parser,
    function: &str,
    counters: &Counters,
) -> Result<Option<String>, ParseError<()>> {
    let name = arguments.expect_ident_cloned()?;
    let (mut separator, mut style) = (String::new(), "decimal".to_owned());
    while let Ok(token) = arguments.next() {
        match token {
            Token::QuotedString(text) => separator = text.chars().take(10).collect(),
            Token::Ident(own) => style = own.to_string(),
            _ => {}
        }
    }
    let mut values: Vec<_> = counters.values(&name).collect();
    values.extend(values.is_empty().then_some(0));
    let shown = if function == "counters" { &values[..] } else { &values[values.len() - 1..] };
    let numbers: Option<Vec<_>> = shown.iter().map(|value| spell(*value, &style)).collect();
    Ok(numbers.map(|numbers| numbers.join(&separator)))
}

//! CSS text as a tree of parts, without white space or comments.

use std::fmt::{self, Display};
use std::rc::Rc;

use cssparser::{ParseError, Parser, Token, serialize_identifier, serialize_string};

pub type Value = Rc<[Part]>;

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Word(String),
    Text(Rc<str>),
    Hash(String),
    /// With its unit in small letters, `%`, or none.
    Number(f32, String),
    Sign(char),
    /// A function under its name in small letters. Brackets have no name.
    Call(String, Vec<Part>),
}

impl Part {
    pub fn word(&self) -> Option<&str> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }

    /// Whether it is one of these keywords, which stand apart by spaces.
    pub fn is(&self, keywords: &str) -> bool {
        self.word().is_some_and(|word| is_among(word, keywords))
    }

    /// Whether it is a keyword or a function that only another browser knows.
    pub fn is_foreign(&self) -> bool {
        matches!(self, Self::Word(name) | Self::Call(name, _) if is_foreign(name))
    }
}

impl Display for Part {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Word(word) => serialize_identifier(word, out),
            Self::Text(text) => serialize_string(text, out),
            Self::Hash(digits) => write!(out, "#{digits}"),
            Self::Number(number, unit) => write!(out, "{number}{unit}"),
            Self::Sign(sign) => write!(out, "{sign}"),
            Self::Call(name, inside) => write!(out, "{name}({})", written(inside)),
        }
    }
}

/// As a browser writes a computed value.
pub fn written(parts: &[Part]) -> String {
    let mut text = String::new();
    for part in parts {
        text.extend((!text.is_empty() && *part != Part::Sign(',')).then_some(' '));
        text.push_str(&part.to_string());
    }
    text
}

pub fn keyword(word: &str) -> Value {
    [Part::Word(word.to_owned())].into()
}

pub fn is_among(word: &str, words: &str) -> bool {
    words.split_ascii_whitespace().any(|known| known.eq_ignore_ascii_case(word))
}

pub fn is_foreign(name: &str) -> bool {
    ["-moz-", "-ms-", "-o-", "-khtml-"].iter().any(|prefix| name.contains(prefix))
}

pub fn by_commas(parts: &[Part]) -> impl Iterator<Item = &[Part]> {
    parts.split(|part| *part == Part::Sign(','))
}

/// All that is left of `input`. The parser limits how deep this recurses.
pub fn parts(input: &mut Parser, takes_braces: bool) -> Result<Vec<Part>, ParseError<()>> {
    let mut found = Vec::new();
    while let Ok(token) = input.next().cloned() {
        let mut inside = || input.parse_nested_block(|input| parts(input, true));
        found.push(match token {
            Token::Ident(word) => Part::Word(word.to_string()),
            Token::QuotedString(text) => Part::Text((*text).into()),
            Token::UnquotedUrl(url) => Part::Call("url".into(), vec![Part::Text((*url).into())]),
            Token::Hash(digits) | Token::IDHash(digits) => Part::Hash(digits.to_string()),
            Token::Number { value, .. } => Part::Number(value, String::new()),
            Token::Percentage { unit_value, .. } => Part::Number(unit_value * 100.0, "%".into()),
            Token::Dimension { value, unit, .. } => Part::Number(value, unit.to_ascii_lowercase()),
            Token::Delim(sign) => Part::Sign(sign),
            Token::Comma => Part::Sign(','),
            Token::Colon => Part::Sign(':'),
            Token::Function(name) => Part::Call(name.to_ascii_lowercase(), inside()?),
            Token::CurlyBracketBlock if !takes_braces => return Err(ParseError::unexpected_token()),
            Token::ParenthesisBlock | Token::SquareBracketBlock | Token::CurlyBracketBlock => {
                Part::Call(String::new(), inside()?)
            }
            _ if token.is_parse_error() => return Err(ParseError::unexpected_token()),
            _ => Part::Sign(char::REPLACEMENT_CHARACTER),
        });
    }
    Ok(found)
}

//! Writes a formula as one would type it: x², √(a + b), (a + b)/c, x_i.

use unicode_normalization::UnicodeNormalization;

use super::Formula;
use super::structure::Expression;
use crate::text::{LOWERED, RAISED, is_private, shift, single_spaced};

const OPENING: &str = "([{⟨⌊⌈";
const CLOSING: &str = ")]}⟩⌋⌉!′″%°";
/// Each accent with the combining mark that writes it.
const ACCENTS: [(&str, char); 6] = [
    ("^ˆ\u{302}", '\u{302}'),
    ("~˜\u{303}", '\u{303}'),
    ("¯‾ˉ―\u{304}\u{305}", '\u{304}'),
    ("˙\u{307}", '\u{307}'),
    ("¨\u{308}", '\u{308}'),
    ("→\u{20d7}", '\u{20d7}'),
];

pub(super) fn of(expression: &Expression) -> Formula {
    let mut writer = Writer { is_exact: true };
    let text = writer.piece(expression).text;
    let line: String = single_spaced(&text).nfc().collect();
    // A lone slash is laid over the next symbol, to negate it.
    let has_parts = line.contains(|c| is_private(c) || matches!(c, '⧸' | '\u{239b}'..='\u{23b7}'))
        || line.contains(" \u{338}");
    Formula { line, is_exact: writer.is_exact && !has_parts }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Kind {
    /// A letter, a number, or something in brackets.
    #[default]
    Atom,
    /// A name like sin, or something whose end would run into a following letter.
    Spaced,
    /// Needs brackets inside a fraction or under a root.
    Compound,
    Fraction,
    Operator,
    Opening,
    Closing,
    Separator,
}

#[derive(Default)]
struct Piece {
    text: String,
    kind: Kind,
}

impl Piece {
    fn bracketed(self) -> String {
        match self.kind {
            Kind::Compound | Kind::Fraction => format!("({})", self.text.trim()),
            _ => self.text,
        }
    }
}

struct Writer {
    is_exact: bool,
}

impl Writer {
    fn piece(&mut self, expression: &Expression) -> Piece {
        let piece = |text, kind| Piece { text, kind };
        match (expression.name.as_str(), &expression.children[..]) {
            ("mi" | "mn" | "mo" | "mtext" | "ms", []) => token(expression),
            ("mspace", _) => piece(" ".to_owned(), Kind::Atom),
            (
                "mi" | "mo" | "mtext" | "mrow" | "texatom" | "mstyle" | "mpadded" | "mphantom"
                | "mtd",
                all,
            ) => self.row(all),
            ("semantics" | "maction", [first, ..]) => self.piece(first),
            ("menclose", all)
                if expression.attr("notation").is_some_and(|how| how.ends_with("box")) =>
            {
                self.row(all)
            }
            ("mfenced", all) => {
                let (open, close) = (expression.attr("open"), expression.attr("close"));
                let inner = self.each(all).join(", ");
                piece(format!("{}{inner}{}", open.unwrap_or("("), close.unwrap_or(")")), Kind::Atom)
            }
            ("mfrac", [top, bottom]) => {
                let (top, bottom) = (self.piece(top).bracketed(), self.piece(bottom).bracketed());
                piece(format!("{top}/{bottom}"), Kind::Fraction)
            }
            ("msqrt", all) => piece(format!("√{}", self.row(all).bracketed()), Kind::Spaced),
            ("mroot", [base, index]) => {
                let (base, index) = (self.piece(base).bracketed(), self.piece(index).bracketed());
                let text = match index.as_str() {
                    "3" => format!("∛{base}"),
                    "4" => format!("∜{base}"),
                    _ => format!("{base}^(1/{index})"),
                };
                piece(text, Kind::Spaced)
            }
            ("msub", [base, low]) => self.scripted(base, Some(low), None),
            ("msup", [base, high]) => self.scripted(base, None, Some(high)),
            ("msubsup", [base, low, high]) => self.scripted(base, Some(low), Some(high)),
            ("munder", [base, low]) if has_limits(base) => self.scripted(base, Some(low), None),
            ("munderover", [base, low, high]) if has_limits(base) => {
                self.scripted(base, Some(low), Some(high))
            }
            ("mover", [base, high]) if has_limits(base) => self.scripted(base, None, Some(high)),
            ("mover", [base, high]) if accent(base, high).is_some() => {
                piece(self.piece(base).text.chars().chain(accent(base, high)).collect(), Kind::Atom)
            }
            ("mtable", rows) => piece(self.each(rows).join("; "), Kind::Compound),
            ("mtr" | "mlabeledtr", cells) => {
                // The cells of aligned equations go on from one another.
                let join = |line: String, cell: String| {
                    let goes_on =
                        cell.starts_with(|c| "=<>≤≥≠≈≡".contains(c)) || line.ends_with(',');
                    format!("{line}{} {cell}", if goes_on { "" } else { "," })
                };
                piece(self.each(cells).into_iter().reduce(join).unwrap_or_default(), Kind::Compound)
            }
            (name, all) => {
                self.is_exact = false;
                let between = if name == "stack" { " above " } else { " " };
                piece(self.each(all).join(between), Kind::Compound)
            }
        }
    }

    fn each(&mut self, all: &[Expression]) -> Vec<String> {
        let texts = all.iter().map(|one| self.piece(one).text.trim().to_owned());
        texts.filter(|text| !text.is_empty()).collect()
    }

    fn row(&mut self, all: &[Expression]) -> Piece {
        let mut pieces: Vec<_> = all.iter().map(|one| self.piece(one)).collect();
        pieces.retain(|piece| !piece.text.is_empty());
        if pieces.len() < 2 {
            return pieces.pop().unwrap_or_default();
        }
        let ends_term =
            |piece: &Piece| !matches!(piece.kind, Kind::Operator | Kind::Opening | Kind::Separator);
        let starts_term =
            |piece: &Piece| !matches!(piece.kind, Kind::Operator | Kind::Closing | Kind::Separator);
        let is_seen = |piece: &&Piece| !piece.text.trim().is_empty();
        let (mut text, mut depth, mut is_one_group) = (String::new(), 0, true);
        for (at, piece) in pieces.iter().enumerate() {
            let (before, after) =
                (pieces[..at].iter().rfind(is_seen), pieces[at + 1..].iter().find(is_seen));
            let (own, follows_term) = (&piece.text, before.is_some_and(ends_term));
            let is_factor = follows_term
                || after.is_some_and(starts_term)
                || [before, after].iter().flatten().any(|other| "/÷".contains(&other.text));
            let is_digits = |text: &str| text.chars().all(|c| c.is_ascii_digit() || c == '/');
            let is_spaced = piece.kind == Kind::Spaced
                || before.is_some_and(|other| other.kind == Kind::Spaced);
            text += &match piece.kind {
                Kind::Operator if !follows_term && "+−-±∓¬".contains(own) => own.clone(),
                Kind::Operator if own != "/" => format!(" {own} "),
                Kind::Separator if !text.ends_with(|c: char| c.is_ascii_digit()) || own != "," => {
                    format!("{own} ")
                }
                Kind::Separator
                    if after.is_none_or(|next| next.text.len() != 3 || !is_digits(&next.text)) =>
                {
                    format!("{own} ")
                }
                Kind::Fraction
                    if is_digits(own)
                        && before.is_some_and(|whole| follows_term && is_digits(&whole.text)) =>
                {
                    format!(" {own}")
                }
                Kind::Fraction if is_factor => format!("({own})"),
                _ if is_spaced && follows_term && own.starts_with(char::is_alphanumeric) => {
                    format!(" {own}")
                }
                _ => own.clone(),
            };
            depth += i32::from(piece.kind == Kind::Opening)
                - i32::from(own.starts_with(|c| ")]}⟩⌋⌉".contains(c)));
            is_one_group &= (depth > 0) == (at + 1 < pieces.len());
        }
        let is_number = text.chars().all(|c| c.is_ascii_digit() || c == '.');
        Piece { text, kind: if is_one_group || is_number { Kind::Atom } else { Kind::Compound } }
    }

    fn scripted(
        &mut self,
        base: &Expression,
        low: Option<&Expression>,
        high: Option<&Expression>,
    ) -> Piece {
        let has_own_power = matches!(base.name.as_str(), "msup" | "msubsup" | "msqrt" | "mroot");
        let base = self.piece(base);
        let mut kind = base.kind;
        let mut text = if has_own_power { format!("({})", base.text) } else { base.bracketed() };
        for (script, forms, sign) in [(low, LOWERED, '_'), (high, RAISED, '^')] {
            let Some(script) = script.map(|script| self.piece(script)) else { continue };
            let bare = script.text.replace(' ', "");
            let shifted: Option<String> = bare.chars().map(|c| shift(c, forms)).collect();
            text += &match shifted {
                _ if sign == '^' && bare == "∘" => "°".to_owned(),
                _ if sign == '^' && bare.chars().all(|c| "′″‴'".contains(c)) => bare,
                Some(shifted) => shifted,
                None => {
                    kind = if kind == Kind::Operator { kind } else { Kind::Spaced };
                    format!("{sign}{}", script.bracketed())
                }
            };
        }
        let kind = if matches!(kind, Kind::Compound | Kind::Fraction) { Kind::Atom } else { kind };
        Piece { text, kind }
    }
}

fn token(token: &Expression) -> Piece {
    let is_invisible = |c: &char| matches!(c, '\u{2061}'..='\u{2064}' | '\u{200b}');
    let mut text = String::new();
    for c in token.text.chars().filter(|c| !is_invisible(c)) {
        match (c, token.attr("mathvariant")) {
            // Bold and italic are type. Other alphabets, like ℝ, are other symbols.
            ('𝐀'..='𝒛' | 'ℎ' | '𝚨'..='𝝕' | '𝟎'..='𝟗', _) => {
                text.extend(std::iter::once(c).nfkc())
            }
            (_, Some("double-struck")) => text.push(
                "CNPQRZ"
                    .chars()
                    .zip("ℂℕℙℚℝℤ".chars())
                    .find(|(plain, _)| *plain == c)
                    .map_or(c, |(_, own)| own),
            ),
            // A tall bracket is drawn in pieces.
            ('\u{239b}'..='\u{23ad}', _) => {
                let bracket = "((()))[[[]]]{{{ }}}".chars().nth(c as usize - 0x239b);
                text.extend(bracket.filter(|bracket| *bracket != ' ' && !text.ends_with(*bracket)));
            }
            _ => text.push(c),
        }
    }
    let is_words = token.name == "mtext";
    let text = if is_words { text } else { text.trim().to_owned() };
    let kind = match text.as_str() {
        own if own.chars().filter(|c| c.is_alphabetic()).count() > 1 => Kind::Spaced,
        own if is_words || own.contains(char::is_alphanumeric) => Kind::Atom,
        own if OPENING.contains(own) => Kind::Opening,
        own if CLOSING.contains(own) || own == "." => Kind::Closing,
        "," | ";" => Kind::Separator,
        own if "∑∏∫∬∮⋃⋂".contains(own) => Kind::Spaced,
        own if token.name != "mo" && own != "/" && !"=<>≠≤≥+−".contains(own) => Kind::Atom,
        own if "|‖∣∥∞∂∇…⋯".contains(own) => Kind::Atom,
        _ => Kind::Operator,
    };
    Piece { text, kind }
}

/// Like a sum or a limit, whose bounds are under and over it.
fn has_limits(base: &Expression) -> bool {
    let glyphs = base.glyphs().replace(|c: char| c == '\u{2061}' || c.is_whitespace(), "");
    let is_name = glyphs.len() > 2 && glyphs.bytes().all(|byte| byte.is_ascii_lowercase());
    let names = ["lim", "max", "min", "sup", "inf"];
    glyphs.starts_with(['∑', '∏', '∫', '∮', '⋃', '⋂', '⨁', '⨂'])
        || (is_name && names.iter().any(|name| glyphs.contains(name)))
}

fn accent(base: &Expression, over: &Expression) -> Option<char> {
    let over = Some(over.glyphs()).filter(|over| over.chars().count() == 1)?;
    let (_, mark) = ACCENTS.iter().find(|(accents, _)| accents.contains(&over))?;
    (base.glyphs().chars().count() == 1).then_some(*mark)
}

//! Replaces every address in CSS. It goes by tokens, as a browser does, so no spelling hides one.

use cssparser::{ParseError, Parser, Token, serialize_string};

/// An address that is valid, and loads nothing.
pub(super) const NOTHING: &str = "data:,";
/// Deeper blocks are emptied.
const MAX_DEPTH: u8 = 40;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Import,
    /// A picture or a font.
    File,
    /// One that a browser would not take from a file: a mask, or whatever a variable becomes.
    Embedded,
}

/// Gives the address to write, or none if there is nothing to show.
pub(super) type Addresses<'a> = &'a mut dyn FnMut(&str, Use) -> Option<String>;

pub(super) fn rewrite(css: &str, addresses: Addresses) -> String {
    let mut writer = Writer { out: String::with_capacity(css.len()), addresses };
    writer.block(&mut Parser::new(css), Use::File, 0);
    writer.out
}

struct Writer<'a> {
    out: String,
    addresses: Addresses<'a>,
}

impl Writer<'_> {
    fn block(&mut self, input: &mut Parser, outer: Use, depth: u8) {
        // The first word of the declaration or the rule, and whether a colon came last.
        let (mut head, mut follows_colon) = (None::<Token>, false);
        loop {
            let start = input.position();
            let Ok(token) = input.next_including_whitespace_and_comments().cloned() else { return };
            let is_at = |name: &str| matches!(&head, Some(Token::AtKeyword(own)) if own.eq_ignore_ascii_case(name));
            let used = match &head {
                _ if is_at("import") => Use::Import,
                Some(Token::Ident(name)) if name.starts_with("--") || name.contains("mask") => {
                    Use::Embedded
                }
                _ => outer,
            };
            let is_named =
                |name: &str, any: &[&str]| any.iter().any(|one| name.eq_ignore_ascii_case(one));
            match &token {
                Token::UnquotedUrl(url) => self.address(url, used, is_at("namespace")),
                Token::QuotedString(url) if used == Use::Import => self.address(url, used, false),
                Token::BadUrl(_) => self.url(NOTHING),
                Token::Function(name) if is_named(name, &["url", "src"]) => {
                    self.address(
                        &addresses_in(input).pop().unwrap_or_default(),
                        used,
                        is_at("namespace"),
                    );
                }
                // These take a bare string for an address, even from a variable.
                Token::Function(name)
                    if is_named(name, &["image-set", "-webkit-image-set", "image"]) =>
                {
                    let shown =
                        addresses_in(input).iter().find_map(|url| (self.addresses)(url, used));
                    self.url(shown.as_deref().unwrap_or(NOTHING));
                }
                // No script defines the copy's elements, and pages hide those that are not.
                Token::Ident(name) if follows_colon && is_named(name, &["defined"]) => {
                    self.out.push_str("nth-child(n)")
                }
                _ => self.out.push_str(input.slice_from(start)),
            }
            let (end, inner) = match &token {
                Token::Function(name)
                    if is_named(
                        name,
                        &["url", "src", "image-set", "-webkit-image-set", "image"],
                    ) =>
                {
                    ("", used)
                }
                Token::Function(_) | Token::ParenthesisBlock => (")", used),
                Token::SquareBracketBlock => ("]", used),
                Token::CurlyBracketBlock => ("}", Use::File),
                _ => ("", used),
            };
            if !end.is_empty() {
                let _ = input.parse_nested_block(|input| {
                    while depth >= MAX_DEPTH && input.next().is_ok() {}
                    self.block(input, inner, depth + 1);
                    Ok::<_, ParseError<()>>(())
                });
                self.out.push_str(end);
            }
            follows_colon = token == Token::Colon;
            match token {
                Token::Semicolon | Token::CurlyBracketBlock => head = None,
                Token::WhiteSpace(_) | Token::Comment(_) => {}
                // Whatever came before it, a browser may take it for the start of a rule.
                Token::AtKeyword(_) => head = Some(token),
                _ => _ = head.get_or_insert(token),
            }
        }
    }

    fn address(&mut self, url: &str, used: Use, is_only_a_name: bool) {
        if is_only_a_name {
            self.out.push(' ');
            let _ = serialize_string(url, &mut self.out);
        } else {
            let address = (self.addresses)(url, used);
            self.url(address.as_deref().unwrap_or(NOTHING));
        }
    }

    fn url(&mut self, address: &str) {
        if !self.out.is_empty() && !self.out.ends_with([' ', ':', '(', ',']) {
            self.out.push(' ');
        }
        self.out.push_str("url(");
        let _ = serialize_string(address, &mut self.out);
        self.out.push(')');
    }
}

/// Those among the arguments of the function that has just been read.
fn addresses_in(input: &mut Parser) -> Vec<String> {
    let mut all = Vec::new();
    let _ = input.parse_nested_block(|input| {
        while !input.is_exhausted() {
            match input.try_parse(Parser::expect_url_or_string) {
                Ok(url) => all.push(url.to_string()),
                Err(_) => _ = input.next(),
            }
        }
        Ok::<_, ParseError<()>>(())
    });
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rewritten(css: &str) -> String {
        rewrite(css, &mut |url, used| {
            let how = ["import", "file", "embedded"][used as usize];
            url.strip_prefix("ok-").map(|name| format!("{how}:{name}"))
        })
    }

    #[test]
    fn each_address_is_replaced_as_its_use_needs_and_the_rest_stays() {
        for (css, expected) in [
            (r#"@import"ok-a" layer(x) print;"#, r#"@import url("import:a") layer(x) print;"#),
            (
                "p{background:url(ok-a) , url('b')}",
                r#"p{background:url("file:a") , url("data:,")}"#,
            ),
            (
                "p{mask:url(ok-a);--b:f(url(ok-b));c:url(ok-c)}",
                r#"p{mask:url("embedded:a");--b:f(url("embedded:b"));c:url("file:c")}"#,
            ),
            (r#"b:image-set("a" 1x, url("ok-b") 2x)"#, r#"b:url("file:b")"#),
            ("@namespace s url(http://w3.org/s);", r#"@namespace s  "http://w3.org/s";"#),
            ("x-a:not(:defined){a:b}", "x-a:not(:nth-child(n)){a:b}"),
            (
                r#"@media (width<=6px){a[b="url(c)"]{d:"e"/*f*/}}"#,
                r#"@media (width<=6px){a[b="url(c)"]{d:"e"/*f*/}}"#,
            ),
        ] {
            assert_eq!(rewritten(css), expected);
        }
    }

    #[test]
    fn no_spelling_of_an_address_is_left() {
        let deep = format!("{}url(//far){}", "a(".repeat(5000), ")".repeat(5000));
        for css in [
            r"a:\75rl(//far)",
            "a:URL( '//far' )",
            "a:url(//far x)",
            "a:url(//far",
            "a:-webkit-image-set(var(--far) 1x)",
            r#"<!-- @\69mport/**/"//far";"#,
            "@property --a{initial-value:url(//far)}",
            &deep,
        ] {
            assert!(!rewritten(css).contains("far"), "{css}");
        }
    }
}

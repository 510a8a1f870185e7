//! `markdown/2`: the first, with merged cells, code, pictures, and what the browser drew.

use super::code::{Code, language};
use super::merged::Merged;
use super::writer::Writer;
use crate::derive::markup::{Tag, Token, unescape, visit_shown};
use crate::frozen::unicode::one_line;

const VOID: [&str; 10] =
    ["area", "br", "col", "hr", "img", "input", "meta", "source", "track", "wbr"];
/// How far above a block of code its language may be named.
const WRAPPERS: usize = 2;

pub fn of(html: &str) -> String {
    let mut page = Page::default();
    visit_shown(html, &mut |token| match token {
        _ if page.writer.is_full() || page.merged.is_full() => {}
        Token::Open(tag) => page.open(tag),
        Token::Close(name) => page.close(name),
        Token::Text(text) if !page.is_silent() => page.text(&unescape(text)),
        Token::Text(_) | Token::Other => {}
    });
    page.code.into_iter().for_each(|code| code.write(&mut page.writer));
    page.writer.finish()
}

#[derive(Default)]
struct Page {
    writer: Writer,
    open: Vec<Element>,
    code: Option<Code>,
    merged: Merged,
}

#[derive(Default)]
struct Element {
    name: String,
    is_hidden: bool,
    /// Its content is left out.
    is_silent: bool,
    begins_code: bool,
    language: Option<String>,
    after: String,
}

impl Page {
    fn open(&mut self, tag: &Tag) {
        let name = tag.name.to_owned();
        let element = if self.is_silent() || tag.get("data-waybill-hidden").is_some() {
            Element { name, is_hidden: true, is_silent: true, ..Element::default() }
        } else {
            let (language, instead) = (language(tag), tag.get("data-waybill-text"));
            let begins_code = self.begin(tag, language.clone());
            self.text(&tag.get("data-waybill-before").unwrap_or_default());
            match &instead {
                Some(text) => self.text(text),
                None if tag.name == "img" => self.picture(tag.get("alt")),
                None => {}
            }
            let after = tag.get("data-waybill-after").unwrap_or_default();
            let is_silent = instead.is_some();
            Element { name, is_hidden: false, is_silent, begins_code, language, after }
        };
        self.open.push(element);
        if VOID.contains(&tag.name) {
            self.close(tag.name);
        }
    }

    /// Says whether the element begins code.
    fn begin(&mut self, tag: &Tag, language: Option<String>) -> bool {
        if let Some(code) = &mut self.code {
            code.open(tag);
            return false;
        }
        let wrappers = self.open.iter().rev().take(WRAPPERS);
        let around = || wrappers.filter_map(|element| element.language.clone()).next();
        self.code = Code::opened_by(tag.name, language.or_else(around));
        if self.code.is_some() {
            return true;
        }
        if self.is_in_row() || (self.writer.tables == 1 && tag.name == "thead") {
            self.merged.open(tag, &mut self.writer);
        }
        // Before a link, it would make a picture of it.
        if tag.name == "a" && !self.writer.space && self.writer.line.ends_with('!') {
            self.writer.line.insert(self.writer.line.len() - 1, '\\');
        }
        self.writer.open(tag);
        false
    }

    fn close(&mut self, name: &str) {
        let element = self.open.pop_if(|element| element.name == name);
        let Some(element) = element.filter(|element| !element.is_hidden) else { return };
        self.text(&element.after);
        if let Some(code) = self.code.take_if(|_| element.begins_code) {
            code.write(&mut self.writer);
        } else if let Some(code) = &mut self.code {
            code.part(name);
        } else if name == "table" && self.writer.tables == 1 {
            self.merged.close(name, &mut self.writer);
            self.writer.close(name);
        } else {
            self.writer.close(name);
            if self.is_in_row() && name != "table" {
                self.merged.close(name, &mut self.writer);
            }
        }
    }

    fn text(&mut self, text: &str) {
        match &mut self.code {
            Some(code) => code.text.push_str(text),
            None => self.writer.text(text),
        }
    }

    /// It gets no address, so that a viewer fetches nothing. An empty `alt` is for an ornament.
    fn picture(&mut self, alt: Option<String>) {
        let alt = alt.map_or("picture".to_owned(), |alt| one_line(&alt));
        match &mut self.code {
            _ if alt.is_empty() => {}
            Some(code) => code.text.extend(["[", &alt, "]"]),
            None => {
                self.writer.begin_word();
                self.writer.line.push_str("![");
                self.writer.text(&alt);
                self.writer.line.push_str("]()");
            }
        }
    }

    fn is_silent(&self) -> bool {
        self.open.last().is_some_and(|element| element.is_silent)
    }

    fn is_in_row(&self) -> bool {
        self.writer.tables == 1 && !self.writer.rows.is_empty()
    }
}

/// Bundles name this method, so a change to what these expect is a new method.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_value_stands_under_its_own_heading() {
        let fares = r#"<table><tbody><tr><th>Port</th><th>Adult</th><th>Child</th></tr>
            <tr><td rowspan="2">Kiel</td><td>20</td><td>10</td></tr><tr><td>30</td><td>15</td></tr>
            <tr><td colspan="2">Any</td><td>5</td></tr></tbody></table>"#;
        let expected = "| Port | Adult | Child |\n| --- | --- | --- |\n| Kiel | 20 | 10 |\n\
            | Kiel | 30 | 15 |\n| Any | Any | 5 |\n";
        assert_eq!(of(fares), expected);

        let tiers = r#"<table><thead><tr><td rowspan="9">Port</td><th colspan="2">Fare</th></tr>
            <tr><th>Adult</th><th>Child</th></tr></thead>
            <tbody><tr><th>Kiel</th><td><table><tr><td colspan="3">2</td></tr></table></td>
            <td rowspan="0">1</td></tr><tr><th>Oslo</th></tr></tbody></table>"#;
        let expected = "| Port | Fare / Adult | Fare / Child |\n| --- | --- | --- |\n\
            | Kiel | 2 | 1 |\n| Oslo |  | 1 |\n";
        assert_eq!(of(tiers), expected);
    }

    #[test]
    fn code_is_written_as_it_stands() {
        for (html, expected) in [
            ("<p>Run <code>a_b *c*</code>, <kbd>`x</kbd>.</p>", "Run `a_b *c*`, `` `x ``.\n"),
            ("<a href=\"/f\"><code>f</code><code>g</code></a>", "[`f`<!---->`g`](/f)\n"),
            (
                "<pre><code class=\"x language-c++\">\n  if (a &lt; b)\n\n\t`\u{1}``\n</code></pre>",
                "````c++\n  if (a < b)\n\n\t```\n````\n",
            ),
            (
                "<ul><li>Do<div class=\"highlight-sh\"><pre><div>a</div><div> b</div></pre></div></li></ul>",
                "- Do\n\n  ```sh\n  a\n   b\n  ```\n",
            ),
            (
                "<table><tr><td><pre>a|b\n  c</pre></td></tr></table>",
                "| `a\\|b`<br>`  c` |\n| --- |\n",
            ),
        ] {
            assert_eq!(of(html), expected);
        }
    }

    #[test]
    fn pictures_and_what_the_browser_drew_are_written_and_what_it_did_not_is_left_out() {
        let html = r#"<p>It is <img alt="[half]" data-was-src="/a.png"> of<img alt=""> it!<a href="/b"><img></a></p>
            <p data-waybill-before="not " data-waybill-after=" &amp; final">refundable</p>
            <div data-waybill-hidden=""><div><img alt="quetzal"></div><br><li>quetzal</li></div>
            <p><math data-waybill-text="√(49)"><msqrt><mn>49</mn></msqrt></math> metres<img data-waybill-hidden="" alt="quetzal"></p>"#;
        let expected = "It is ![\\[half\\]]() of it\\![![picture]()](/b)\n\n\
            not refundable & final\n\n√(49) metres\n";
        assert_eq!(of(html), expected);
    }

    #[test]
    fn spans_cannot_multiply_a_page_without_end() {
        let cell = format!("<td colspan=\"1000\" rowspan=\"0\">{}</td>", "x".repeat(10_000));
        let html = format!("<table><tr>{}</tr>{}", cell.repeat(50), "<tr></tr>".repeat(10_000));
        assert!(of(&html).len() < 5 << 20);
    }

    proptest::proptest! {
        /// `verify` runs it on a stranger's file.
        #[test]
        fn no_markup_panics(html in "(</?(a|li|td|th|tr|thead|table|pre|code|img)( (rowspan|colspan|data-waybill-(text|hidden))=\"[023]\")?>|é|!| |`|<){0,60}") {
            of(&html);
        }
    }
}

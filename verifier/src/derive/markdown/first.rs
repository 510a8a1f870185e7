//! `markdown/1`.

use super::writer::Writer;
use crate::derive::markup::{Token, unescape, visit_shown};

pub fn of(html: &str) -> String {
    let mut writer = Writer::default();
    visit_shown(html, &mut |token| match token {
        _ if writer.is_full() => {}
        Token::Open(tag) => writer.open(tag),
        Token::Close(name) => writer.close(name),
        Token::Text(text) => writer.text(&unescape(text)),
        Token::Other => {}
    });
    writer.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Bundles name this method, so a change here is a new method.
    #[test]
    fn markdown_1_stays_as_it_is() {
        let html = "<title>T</title><style>p>b{}</style><h2>Tea <em>prices </em></h2>\
            <p>10<sup>6</sup> <a href=\"/a (b)\">cups</a><!--hidden--> &lt;b&gt; *no*</p>\
            <ol start=\"3\"><li>One<ul><li>Two</li></ul></li></ol><blockquote><p>Said</p></blockquote>\
            <table><tr><th>A</th></tr><tr><td><p>1</p><p>|</p></td><td><del>2</del></td></tr></table>\
            <pre><b>a</b>\n ```</pre><iframe srcdoc=\"&lt;p&gt;In&lt;!--hidden--&gt;&lt;/p&gt;\"></iframe>";
        let expected = "## Tea *prices*\n\n10<sup>6</sup> [cups](/a%20%28b%29) \\<b> \\*no\\*\n\n3. One\n\n   - Two\n\n\
            > Said\n\n| A |  |\n| --- | --- |\n| 1 \\| | ~~2~~ |\n\n````\na\n ```\n````\n\nIn\n";
        assert_eq!(of(html), expected);
    }

    proptest::proptest! {
        /// `verify` runs it on a stranger's file.
        #[test]
        fn no_markup_panics(html in "(</?(a|b|li|ol|td|tr|table|pre|h1|iframe)( href=\"é)?\"?>?|<!-?-?|é| |\"|<){0,40}") {
            of(&html);
        }
    }
}

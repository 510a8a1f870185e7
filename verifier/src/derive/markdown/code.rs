//! Code in `markdown/2`, which is written as it stands.

use super::writer::{Writer, is_block};
use crate::derive::markup::Tag;
use crate::frozen::unicode::{is_printable, is_space, one_line};

/// How highlighters name a language in a class. Of two that begin alike, the longer is first.
const PREFIXES: [&str; 4] = ["language-", "lang-", "highlight-source-", "highlight-"];

/// The text of the outermost open element of code.
pub(super) struct Code {
    pub text: String,
    is_block: bool,
    language: Option<String>,
}

impl Code {
    /// `language` is the one that the elements around it name.
    pub fn opened_by(tag: &str, language: Option<String>) -> Option<Self> {
        let is_code = ["pre", "code", "kbd", "samp", "tt"].contains(&tag);
        is_code.then(|| Self { text: String::new(), is_block: tag == "pre", language })
    }

    pub fn open(&mut self, tag: &Tag) {
        match tag.name {
            "br" => self.text.push('\n'),
            "code" => self.language = language(tag).or(self.language.take()),
            name => self.part(name),
        }
    }

    /// Highlighters often make a block of each line.
    pub fn part(&mut self, tag: &str) {
        self.is_block |= tag == "pre";
        if is_block(tag) && !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }

    pub fn write(self, writer: &mut Writer) {
        // Dropped later, a control character could join two runs of backticks.
        let text: String = self.text.chars().filter(is_printable).collect();
        if !self.is_block {
            writer.space |= text.starts_with(is_space);
            inline(writer, &one_line(&text));
            writer.space |= text.ends_with(is_space);
            return;
        }
        let text = text.trim_start_matches('\n').trim_end_matches(is_space);
        writer.part("pre");
        if writer.tables > 0 {
            // A cell is one line.
            for (index, line) in text.lines().enumerate() {
                writer.line.push_str(if index > 0 { "<br>" } else { "" });
                inline(writer, line.trim_end_matches(is_space));
            }
        } else if !text.is_empty() {
            let (fence, language) = (fence(text, 3), self.language.unwrap_or_default());
            writer.write(&format!("{fence}{language}\n{text}\n{fence}"));
        }
        writer.part("pre");
    }
}

pub(super) fn language(tag: &Tag) -> Option<String> {
    let classes = tag.get("class").unwrap_or_default();
    let named = |class: &str| {
        PREFIXES.iter().find_map(|prefix| class.strip_prefix(prefix)).map(str::to_owned)
    };
    let is_name = |name: &String| {
        (1..=32).contains(&name.len())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+#-_.".contains(&byte))
            && !["default", "none"].contains(&name.as_str())
    };
    let stated = ["data-lang", "data-language"].into_iter().filter_map(|name| tag.get(name));
    classes.split(is_space).filter_map(named).chain(stated).find(is_name)
}

fn inline(writer: &mut Writer, code: &str) {
    if code.is_empty() {
        return;
    }
    writer.begin_word();
    // Two fences that touched would be one.
    if writer.line.ends_with('`') {
        writer.line.push_str("<!---->");
    }
    let pad = if code.starts_with('`') || code.ends_with('`') { " " } else { "" };
    let code = if writer.tables > 0 { code.replace('|', "\\|") } else { code.to_owned() };
    let fence = fence(&code, 1);
    writer.line.extend([&fence, pad, &code, pad, &fence]);
}

fn fence(code: &str, least: usize) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

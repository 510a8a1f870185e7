//! Splits a written answer into statements, and ties each to the addresses that it cites.

mod citations;
mod lines;
mod quotations;
mod references;
mod statements;
#[cfg(test)]
mod tests;

use waybill_shared::capture::File;
use waybill_shared::record::{BlockKind, ends_sentence};
use waybill_shared::refusal::{Code, Refusal};

use self::citations::Citation;
use self::references::References;
pub use self::statements::Statement;
use crate::obtain::document::draft::Paragraph;
use crate::obtain::document::written;

/// Of the file, in bytes.
pub const MAX_BYTES: usize = 16 << 20;
const MAX_TEXT: usize = 2 << 20;
const MAX_STATEMENTS: usize = 5000;

pub struct Written {
    pub file: File,
    pub blocks: Vec<Block>,
}

/// It has statements, or else text.
#[derive(Debug)]
pub struct Block {
    pub kind: BlockKind,
    pub text: String,
    pub statements: Vec<Statement>,
}

/// `name` is the file's, if it has one.
pub fn read(name: &str, bytes: Vec<u8>) -> Result<Written, Refusal> {
    let too_large = |what: String| {
        let message = format!("an answer may have at most {what}");
        Refusal::new(Code::TooLarge, message, "Check it in parts.")
    };
    if bytes.len() > MAX_BYTES {
        return Err(too_large(format!("{} MiB", MAX_BYTES >> 20)));
    }
    let (paragraphs, file) = written::read(name, bytes)?;
    if paragraphs.iter().map(|paragraph| paragraph.text.len()).sum::<usize>() > MAX_TEXT {
        return Err(too_large(format!("{} MiB of text", MAX_TEXT >> 20)));
    }
    let blocks = blocks(paragraphs);
    match blocks.iter().map(|block| block.statements.len()).sum::<usize>() {
        0 => Err(Refusal::new(
            Code::InvalidInput,
            "the answer has no statements",
            "Give its text, with its links or its list of sources. Headings and code do not count.",
        )),
        1..=MAX_STATEMENTS => Ok(Written { file, blocks }),
        _ => Err(too_large(format!("{MAX_STATEMENTS} statements"))),
    }
}

fn blocks(paragraphs: Vec<Paragraph>) -> Vec<Block> {
    let mut paragraphs: Vec<_> = paragraphs.into_iter().flat_map(lines::parted).collect();
    let references = References::take(&mut paragraphs);
    let mut blocks: Vec<Block> = Vec::new();
    for (position, paragraph) in paragraphs.iter().enumerate() {
        let mut block = Block { kind: paragraph.kind, text: String::new(), statements: Vec::new() };
        match paragraph.kind {
            BlockKind::Code => block.text = paragraph.text.trim_end().to_owned(),
            BlockKind::Reference => block.text = references::shown(paragraph),
            kind => {
                let prose = citations::take(paragraph, &references, position);
                if !prose.text.contains(char::is_alphanumeric) {
                    // Citations on a line of their own end the paragraph before them.
                    if let Some(last) = blocks.last_mut().filter(|_| kind != BlockKind::Heading) {
                        statements::cover(&mut last.statements, &prose.citations);
                    }
                    continue;
                }
                let is_uncited = prose.citations.is_empty();
                if let Some(quoted) = blocks.last_mut().filter(|_| is_attribution(&prose.text)) {
                    statements::cover(&mut quoted.statements, &prose.citations);
                    block.text = prose.text;
                } else if kind == BlockKind::Heading || (is_uncited && lines::is_heading(paragraph))
                {
                    (block.kind, block.text) = (BlockKind::Heading, prose.text);
                } else {
                    block.statements = statements::of(&prose, kind == BlockKind::Row);
                }
            }
        }
        blocks.push(block);
    }
    lead_into_lists(&mut blocks);
    for block in &mut blocks {
        // A line like "In short:" only leads up to what follows.
        if let [only] = &block.statements[..]
            && only.is_lead()
            && !only.is_cited()
        {
            block.text = block.statements.remove(0).text;
        }
    }
    // Without any marker, the list of sources is for the whole answer.
    if !blocks.iter().flat_map(|block| &block.statements).any(Statement::is_cited) {
        let all = [Citation { urls: references.urls, ..Citation::default() }];
        blocks.iter_mut().for_each(|block| statements::cover(&mut block.statements, &all));
    }
    blocks
}

/// A cited line like "Its products include:" makes a statement with each item that cites nothing.
fn lead_into_lists(blocks: &mut [Block]) {
    for group in blocks.chunk_by_mut(|_, next| next.kind == BlockKind::Item) {
        let [first, items @ ..] = group else { continue };
        let Some(lead) = first.statements.last_mut().filter(|it| it.is_lead() && it.is_cited())
        else {
            continue;
        };
        let citation = [Citation {
            urls: lead.urls.clone(),
            dangling: lead.dangling.clone(),
            ..Citation::default()
        }];
        for item in items.iter_mut().filter(|item| !item.statements.iter().any(Statement::is_cited))
        {
            statements::cover(&mut item.statements, &citation);
            for part in item.statements.iter_mut().take(1).filter(|it| !ends_sentence(&it.text)) {
                part.text = format!("{} {}", lead.text, part.text);
                // It says nothing by itself.
                (lead.urls, lead.dangling) = Default::default();
            }
        }
    }
}

/// As in "— Ada Lovelace", under a quotation.
fn is_attribution(text: &str) -> bool {
    text.starts_with(['—', '―']) && text.split_whitespace().count() <= 8 && !ends_sentence(text)
}

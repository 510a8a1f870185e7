//! A PDF's title: the one that it states, or else the largest words on its first page.

use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::hayro_syntax::object::{Dict, Stream};
use scraper::Html;
use waybill_shared::text::{printable, shorten};

use super::blocks::{Block, is_same_size};
use super::string::decode;

pub fn title(pdf: &Pdf, first_page: &[Block]) -> String {
    let info = pdf.metadata().title.as_deref().map(decode);
    let stated = info.filter(|it| is_title(it)).or_else(|| xmp(pdf).filter(|it| is_title(it)));
    let title = stated.or_else(|| largest(first_page)).unwrap_or_default();
    let words: Vec<_> = title.split_whitespace().map(printable).collect();
    shorten(words.join(" ").replace('\u{fffc}', "").trim(), 300)
}

/// Programs fill the field with a file's name, or with a word that says there is none.
fn is_title(title: &str) -> bool {
    let title = title.trim().to_lowercase();
    let is_file = [".dvi", ".doc", ".docx", ".odt", ".pdf", ".ps", ".tex", ".indd"];
    title.contains(char::is_alphanumeric)
        && title != "untitled"
        && !is_file.iter().any(|extension| title.ends_with(extension))
}

fn xmp(pdf: &Pdf) -> Option<String> {
    let catalogue: Dict = pdf.xref().get(pdf.xref().root_id())?;
    let packet = catalogue.get::<Stream>(b"Metadata")?.decoded().ok()?;
    let packet = Html::parse_fragment(&String::from_utf8_lossy(&packet));
    let title =
        packet.root_element().descendent_elements().find(|it| it.value().name() == "dc:title")?;
    title.text().find(|text| !text.trim().is_empty()).map(str::to_owned)
}

fn largest(page: &[Block]) -> Option<String> {
    // A stamp up the margin can be larger than the title.
    let turn = page.first()?.turn;
    let is_worded =
        |block: &&Block| block.turn == turn && block.text().contains(char::is_alphabetic);
    let size = page.iter().filter(is_worded).map(Block::size).reduce(f64::max)?;
    let is_largest = |block: &&Block| is_same_size(block.size(), size);
    let mut blocks = page.iter().filter(is_worded).skip_while(|block| !is_largest(block));
    let first = blocks.next()?;
    // Where all is of one size, only the first line can be a title.
    if page.iter().filter(is_worded).all(|block| is_largest(&block)) {
        return Some(first.first().text.clone());
    }
    let rest = blocks.take_while(|it| is_largest(it) && it.top() < first.bottom() + 2.0 * size);
    Some([first].into_iter().chain(rest).map(Block::text).collect::<Vec<_>>().join(" "))
}

//! The quoted pages of a PDF, as pictures.

use maud::html;
use serde::{Deserialize, Serialize};
use waybill_shared::resource::data_url;

use super::{Banner, Quote, Shown};

#[derive(Serialize, Deserialize)]
pub struct Sheet {
    /// Counting from 1.
    pub page: u32,
    pub svg: String,
    pub marks: Vec<Marked>,
}

/// What a page has of one quote.
#[derive(Serialize, Deserialize)]
pub struct Marked {
    /// Its place among the quotes.
    pub quote: usize,
    /// How many of its letters and digits were found.
    pub letters: usize,
    /// Left, top, width and height, as parts of the page's.
    pub boxes: Vec<[f32; 4]>,
}

/// The view, and how it shows each quote.
pub fn of_paper(sheets: &[Sheet], quotes: &[Quote], banner: &Banner) -> (String, Vec<Shown>) {
    let marks = || sheets.iter().flat_map(|sheet| &sheet.marks);
    let is_shown = |(i, quote): (usize, &Quote)| {
        let others = quote.evidence.passages.iter().flat_map(|passage| passage.text.chars());
        let signs = others.filter(|c| !c.is_whitespace() && !c.is_alphanumeric()).count();
        let letters: usize = marks().filter(|mark| mark.quote == i).map(|mark| mark.letters).sum();
        if letters > 0 && quote.is_shown_by(letters + signs) { Shown::AtAnchor } else { Shown::No }
    };
    let shown: Vec<_> = quotes.iter().enumerate().map(is_shown).collect();
    let is_first = |mark: &Marked| {
        marks().find(|own| own.quote == mark.quote).is_some_and(|own| std::ptr::eq(own, mark))
    };
    let place = |[left, top, width, height]: &[f32; 4]| {
        format!(
            "left:{:.2}%;top:{:.2}%;width:{:.2}%;height:{:.2}%",
            left * 100.0,
            top * 100.0,
            width * 100.0,
            height * 100.0
        )
    };
    let content = html! {
        @for sheet in sheets {
            h2 { "Page " (sheet.page) }
            div.paper {
                img src=(data_url("image/svg+xml", sheet.svg.as_bytes())) alt={ "Page " (sheet.page) " of the document" };
                @for mark in sheet.marks.iter().filter(|mark| shown.get(mark.quote) == Some(&Shown::AtAnchor)) {
                    @let quote = &quotes[mark.quote];
                    @for (i, area) in mark.boxes.iter().enumerate() {
                        @if i == 0 && is_first(mark) { span.anchor id=(quote.anchor) style=(place(area)) {} }
                        mark style=(place(area)) title=[(i == 0).then(|| quote.evidence.quotation())] {}
                    }
                }
            }
        }
    };
    (banner.document(&content), shown)
}

//! Small PDFs, written out in each test, and read as a person would read them.

mod files;
mod layout;
mod signs;
mod visibility;

use waybill_shared::gate::{Caution, Index};
use waybill_shared::text::{MarkKind, PageText};

use super::read;

/// A file of 612 by 792 points. `/F` is Courier, whose glyphs are 0.6 em wide, and `/H` Helvetica.
/// `/W` is not in the file, and has the widths of `/F`. In `/U`, a to e are Hebrew letters, f is a ligature, g a private glyph and h a root.
fn file(pages: &[&str], catalogue: &str, info: &str, page: &str) -> Vec<u8> {
    let stream = |more: &str, content: &str| {
        format!("<< {more} /Length {} >>\nstream\n{content}\nendstream", content.len())
    };
    let font = |name: &str, more: &str| format!("<< /Subtype /Type1 /BaseFont /{name} {more} >>");
    let resources = format!(
        "/Font << /F {} /H {} /U {} /W {} >> /ExtGState << /Clear << /ca 0 >> /Marker << /BM /Multiply >> >>",
        font("Courier", ""),
        font("Helvetica", ""),
        font("Courier", "/ToUnicode 4 0 R"),
        font("Absent", &format!("/FirstChar 32 /LastChar 126 /Widths [{}]", "600 ".repeat(95))),
    );
    let letters = "1 begincodespacerange <00> <ff> endcodespacerange \
        1 beginbfrange <61> <65> <05d0> endbfrange \
        3 beginbfchar <66> <fb01> <67> <e001> <68> <221a> endbfchar";
    let xmp = "<?xpacket begin=''?><x:xmpmeta><dc:title> <rdf:Alt>\
        <rdf:li>Tides &amp; ferries</rdf:li></rdf:Alt></dc:title></x:xmpmeta>";
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 6 + 2 * page)).collect();
    let mut objects = vec![
        format!("<< /Type /Catalog /Pages 2 0 R {catalogue} >>"),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} >>", pages.len()),
        format!("<< {info} >>"),
        stream("", letters),
        stream("", xmp),
    ];
    for content in pages {
        objects.push(format!(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] {page} \
            /Resources << {resources} >> /Contents {} 0 R >>",
            objects.len() + 2
        ));
        objects.push(stream("", content));
    }
    let (mut file, mut table) = ("%PDF-1.4\n".to_owned(), "0000000000 65535 f \n".to_owned());
    for (number, object) in (1..).zip(&objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (size, start) = (objects.len() + 1, file.len());
    let trailer = format!("<< /Size {size} /Root 1 0 R /Info 3 0 R >>");
    format!("{file}xref\n0 {size}\n{table}trailer\n{trailer}\nstartxref\n{start}\n%%EOF\n").into()
}

fn pages(pages: &[&str]) -> PageText {
    read(&file(pages, "", "", "")).unwrap().page.unwrap()
}

/// One line at (100, 700) in Courier of 10 points, so that each glyph is 6 wide.
fn line(operators: &str) -> String {
    format!("q BT /F 10 Tf 100 700 Td {operators} ET Q ")
}

/// Lines of Courier, 1.2 ems apart.
fn set(x: u32, y: u32, size: u32, lines: &[&str]) -> String {
    let lines: String = lines.iter().map(|line| format!("({line}) Tj T* ")).collect();
    format!("BT /F {size} Tf {} TL {x} {y} Td {lines}ET ", f64::from(size) * 1.2)
}

/// A picture of one grey, as two hexadecimal digits.
fn picture(grey: &str, [x, y, width, height]: [u32; 4]) -> String {
    format!("q {width} 0 0 {height} {x} {y} cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID {grey}> EI Q ")
}

fn marked(page: &PageText, kind: MarkKind) -> Vec<&str> {
    let marks = page.marks.iter().filter(|mark| mark.kind == kind);
    marks.map(|mark| page.text[mark.start..mark.end].trim()).collect()
}

fn cautions(page: &PageText, quote: &str) -> Option<Vec<Caution>> {
    Index::new(page.clone()).find(quote).ok().map(|found| found.cautions)
}

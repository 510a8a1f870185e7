//! Answers as people save them.

use std::io::{Cursor, Write};

use super::*;

const FIRST: &str = "The crossing takes 40 minutes.";
const SECOND: &str = "The lighthouse was built in 1871.";

/// With a hyperlink, and then a footnote.
fn docx(ferry: &str, island: &str) -> Vec<u8> {
    const NAMES: &str = "xmlns:w='http://schemas.openxmlformats.org/wordprocessingml/2006/main' \
        xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/relationships'";
    let run = |text: &str| format!("<w:r><w:t xml:space='preserve'>{text}</w:t></w:r>");
    let relations = |all: &[(&str, &str)]| {
        let kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        let all = all
            .iter()
            .map(|(id, to)| format!("<Relationship Id='{id}' Type='{kind}/{id}' Target='{to}'/>"));
        format!(
            "<Relationships xmlns='http://schemas.openxmlformats.org/package/2006/relationships'>{}</Relationships>",
            all.collect::<String>()
        )
    };
    let body = format!(
        "<w:p><w:pPr><w:pStyle w:val='Heading1'/></w:pPr>{}</w:p>\
        <w:p>{}<w:hyperlink r:id='hyperlink'>{}</w:hyperlink>{}<w:r><w:footnoteReference w:id='2'/></w:r></w:p>",
        run("A trip"),
        run(FIRST),
        run("[1]"),
        run(&format!(" {SECOND}")),
    );
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in [
        ("[Content_Types].xml", "<Types/>".to_owned()),
        ("_rels/.rels", relations(&[("officeDocument", "word/document.xml")])),
        (
            "word/_rels/document.xml.rels",
            relations(&[("hyperlink", ferry), ("footnotes", "footnotes.xml")]),
        ),
        ("word/document.xml", format!("<w:document {NAMES}><w:body>{body}</w:body></w:document>")),
        (
            "word/footnotes.xml",
            format!(
                "<w:footnotes {NAMES}><w:footnote w:id='2'><w:p>{}</w:p></w:footnote></w:footnotes>",
                run(island)
            ),
        ),
    ] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn every_format_gives_the_same_statements() {
    let desk = Desk::new(User::new());
    let [ferry, island] = ["U/ferry", "U/island"].map(|url| desk.written(url));
    let plain =
        format!("    {FIRST} [1] {SECOND} [2]\r\n\r\nSources:\r\n[1] {ferry}\r\n[2] {island}\r\n");
    let wide = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let html = format!(
        "<h1>A trip</h1><p>{FIRST}<sup><a href={ferry}>1</a></sup> {SECOND} (<a href={island}>Island</a>)</p>"
    );
    for (name, content) in [
        ("answer.txt", plain.into_bytes()),
        ("wide.txt", wide),
        ("answer.html", html.into_bytes()),
        ("answer.docx", docx(&ferry, &island)),
    ] {
        let result = desk.check_file(name, &content, &["--json"]).exits(0).json();
        assert_eq!(each(&result["statements"], "text"), [FIRST, SECOND], "{name}");
        assert_eq!(result["statements"][1]["sources"], json!([island]), "{name}");
    }
}

#[test]
fn standard_input_is_read_and_what_is_no_answer_is_refused_with_the_cause() {
    let desk = Desk::new(User::new());
    std::fs::write(desk.user.path("piped"), "It may rain.").unwrap();
    let piped = std::fs::File::open(desk.user.path("piped")).unwrap();
    Ran::from(desk.user.command(&["check", "-"]).stdin(piped))
        .exits(0)
        .says("No statement cites a source");
    desk.check("# Only a heading", &[]).exits(2).says("no statements");
    desk.check_file("answer.pdf", b"%PDF-1.7\n", &[]).exits(2).says("Save it as");
    desk.run(&["check", "absent.md"]).exits(2).says("absent.md");
}

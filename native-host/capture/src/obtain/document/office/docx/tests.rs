use waybill_shared::text::{MarkKind, PageText};

use super::read;
use crate::obtain::document::content::marked;
use crate::obtain::document::office::package::packed;
use crate::obtain::document::rows::column_headings;

const STYLES: &str = r#"<styles>
    <style styleId="Secret"><rPr><vanish/></rPr></style>
    <style styleId="Aside"><basedOn val="Secret"/></style>
    <style styleId="Ring"><basedOn val="Ring"/></style>
    <style styleId="Kop2"><name val="heading 2"/></style>
    <style styleId="Clause"><pPr><numPr><numId val="1"/></numPr><outlineLvl val="0"/></pPr></style></styles>"#;

/// `{words}` stands for a run, and `{<b/>:words}` for one with properties.
fn xml(short: &str) -> String {
    let piece = |piece: &str| match piece.split_once('}') {
        Some((run, rest)) => {
            let (look, words) = run.split_once(':').unwrap_or(("", run));
            format!("<r><rPr>{look}</rPr><t>{words}</t></r>{rest}")
        }
        None => piece.to_owned(),
    };
    short.split('{').map(piece).collect()
}

fn page(body: &str, parts: &[(&str, &str)]) -> PageText {
    let main = xml(&format!("<document><body>{body}</body></document>"));
    let bytes = packed(&main, &[&[("styles", STYLES)], parts].concat());
    read(&bytes).unwrap().page.unwrap()
}

#[test]
fn a_document_has_its_text_and_its_title() {
    let document =
        read(include_bytes!("../../../../../../../tests/cases/text/ports.docx")).unwrap();
    assert_eq!(document.page.unwrap().text, "Northby has twelve berths.");
    assert!(document.warnings.is_empty());
    let title = [("core-properties", "<core><title> Port\nfares </title></core>")];
    assert_eq!(read(&packed("<document><body/></document>", &title)).unwrap().title, "Port fares");
}

#[test]
fn deleted_and_hidden_words_are_kept_apart() {
    let page = page(
        r#"<p>{It is }<del><r><delText>safe</delText></r></del><ins>{unsafe}</ins>{.}</p>
        <p><pPr><pStyle val="Aside"/></pPr>{Aside}</p>
        <p><pPr><pStyle val="Ring"/><rPr><del/></rPr></pPr>{One}{<vanish/>: more}<moveFrom>{ moved}</moveFrom></p>
        <p>{<rStyle val="Aside"/><vanish val="0"/>: line}{<rPrChange><rPr><vanish/></rPr></rPrChange>:.}</p>"#,
        &[],
    );
    assert_eq!(page.text, "It is unsafe.\nOne line.");
    assert_eq!(page.hidden, "It is safe.\nAside\nOne more moved\n");
}

#[test]
fn the_look_of_a_run_is_written_or_marked() {
    let page = page(
        r#"<p>{10}{<vertAlign val="superscript"/>:-3}{ or 2}{<vertAlign val="superscript"/>:0.5}{ in 5 }
        {<rFonts ascii="Symbol"/>:m}{g }<r><sym char="F0B9"/><tab/></r>{<strike/>:old }{<color val="FFFFFF"/>:white }
        {<color val="FFFFFF"/><shd fill="000000"/>:lit}</p>"#,
        &[],
    );
    assert_eq!(page.text, "10⁻³ or 2^(0.5) in 5 [symbol]g [symbol] old white lit");
    assert_eq!(marked(&page, MarkKind::Struck), ["old"]);
    assert_eq!(marked(&page, MarkKind::Uncertain), ["white"]);
}

#[test]
fn lists_are_counted_and_headings_found() {
    let numbering = r#"<numbering><abstractNum abstractNumId="0">
        <lvl ilvl="0"><start val="1"/><numFmt val="upperRoman"/><lvlText val="%1."/></lvl>
        <lvl ilvl="1"><start val="1"/><numFmt val="lowerLetter"/><lvlText val="%1(%2)"/></lvl>
        <lvl ilvl="2"><numFmt val="bullet"/><lvlText val="o"/></lvl></abstractNum>
        <num numId="1"><abstractNumId val="0"/></num><num numId="2"><abstractNumId val="0"/>
        <lvlOverride ilvl="0"><startOverride val="9"/></lvlOverride></num></numbering>"#;
    let item = |id, level| {
        format!(r#"<p><pPr><numPr><ilvl val="{level}"/><numId val="{id}"/></numPr></pPr>{{x}}</p>"#)
    };
    let body = [
        r#"<p><pPr><pStyle val="Clause"/></pPr>{Fares}</p><p><pPr><pStyle val="Kop2"/></pPr>{Adults}</p>"#.to_owned(),
        [(1, 1), (1, 2), (1, 1)].map(|(id, level)| item(id, level)).concat(),
        r#"<p><pPr><pStyle val="Clause"/><rPr><del/></rPr></pPr><del>{Gone}</del></p>"#.to_owned(),
        [(1, 0), (1, 1), (2, 0), (2, 0), (0, 0)].map(|(id, level)| item(id, level)).concat(),
    ];
    let page = page(&body.concat(), &[("numbering", numbering)]);
    assert_eq!(page.text, "I. Fares\nAdults\nI(a) x\nx\nI(b) x\nII. x\nII(a) x\nIX. x\nX. x\nx");
    assert_eq!(marked(&page, MarkKind::Ornament)[0], "I.");
    let headings =
        page.outline.headings.iter().map(|heading| (heading.level, heading.range.clone()));
    assert_eq!(headings.collect::<Vec<_>>(), [(1, 0..8), (2, 9..15)]);
}

#[test]
fn a_large_first_letter_joins_its_word_and_a_number_may_stand_alone() {
    let numbering = r#"<numbering><num numId="1"><abstractNumId val="0"/></num><abstractNum abstractNumId="0">
        <lvl ilvl="0"><start val="4"/><lvlText val="%1."/></lvl></abstractNum></numbering>"#;
    let body = r#"<p><pPr><framePr dropCap="drop"/></pPr>{U}</p><p>{nsafe}</p>
        <p><pPr><numPr><numId val="1"/></numPr></pPr></p><p>{Next}</p>"#;
    assert_eq!(page(body, &[("numbering", numbering)]).text, "Unsafe\n4.\nNext");
}

#[test]
fn merged_cells_keep_their_columns() {
    let page = page(
        r#"<tbl><tr><trPr><tblHeader/></trPr><tc><p>{Port}</p></tc><tc><tcPr><gridSpan val="2"/></tcPr><p>{Fare}</p></tc></tr>
        <tr><tc><tcPr><vMerge val="restart"/></tcPr><p>{Kiel}</p></tc><tc><p>{20}</p></tc><tc><p>{10}</p></tc></tr>
        <tr><trPr><del/></trPr><tc><p>{Gone}</p></tc></tr>
        <sdt><sdtContent><tr><tc><tcPr><vMerge/></tcPr><p>{Under}</p></tc><tc><p/></tc><tc><p>{15}</p></tc></tr></sdtContent></sdt>
        <tr><trPr><gridBefore val="2"/></trPr><tc><p>{5}</p></tc></tr></tbl><p>{After}</p>"#,
        &[],
    );
    assert_eq!(page.text, "Port\tFare\nKiel\t20\t10\n\t\t15\n\t\t5\nAfter");
    assert_eq!(page.hidden, "Gone\nUnder\n");
    assert_eq!(column_headings(&page), [["Port", "Fare"]]);
    let cells = &page.outline.tables[0].0;
    assert_eq!([&cells[1].columns, &cells[2].rows, &cells[5].columns], [&(1..3), &(1..3), &(2..3)]);
}

#[test]
fn notes_margins_and_comments_follow_the_body() {
    let notes = xml(r#"<footnotes><footnote id="5"><p>{Unused}</p></footnote>
        <footnote id="7"><p><r><footnoteRef/></r>{ In summer.}</p></footnote></footnotes>"#);
    let ends = xml(r#"<endnotes><endnote id="7"><p>{See.}</p></endnote></endnotes>"#);
    let comments = xml(r#"<comments><comment id="0"><p>{Is it?}</p></comment></comments>"#);
    let (head, even) = (xml("<hdr><p>{Draft}</p></hdr>"), xml("<hdr><p>{Final}</p></hdr>"));
    let page = page(
        r#"<p>{It is 4}<r><footnoteReference id="7"/><endnoteReference id="7"/><commentReference id="0"/></r>{.}</p>
        <sectPr><headerReference id="head"/><footerReference id="head"/><headerReference type="even" id="even"/></sectPr>"#,
        &[
            ("footnotes", &notes),
            ("endnotes", &ends),
            ("comments", &comments),
            ("head", &head),
            ("even", &even),
        ],
    );
    assert_eq!(page.text, "It is 4¹[i].\n1 In summer.\ni See.\n[comment: Is it?]\nDraft");
    assert_eq!(marked(&page, MarkKind::Note), ["¹[i]"]);
    assert_eq!(page.hidden, "Unused\nFinal\n");
}

#[test]
fn a_field_shows_its_result() {
    let sign = |kind| format!(r#"<r><fldChar fldCharType="{kind}"/></r>"#);
    let (begin, separate, end) = (sign("begin"), sign("separate"), sign("end"));
    let body = format!(
        r#"<p>{begin}<r><instrText>IF </instrText></r>{begin}{separate}{{inner}}{end}{separate}{{Yes }}{end}
        {begin}<r><instrText>XE "index"</instrText></r>{end}{begin}<r><instrText>EQ \f(1,2)</instrText></r>{end}
        <r><fldChar fldCharType="begin"><ffData><checkBox><checked/></checkBox></ffData></fldChar></r>{end}</p>"#
    );
    assert_eq!(page(&body, &[]).text, "Yes [field]☒");
}

#[test]
fn a_picture_leaves_a_mark_and_a_text_box_is_written_once() {
    let page = page(
        r#"<p>{It is }<r><drawing><inline><docPr descr="half"/><pic/></inline></drawing></r>{ of }
        <r><AlternateContent><Choice><drawing><anchor><txbxContent><p>{Boxed}</p></txbxContent></anchor></drawing></Choice>
        <Fallback><pict><txbxContent><p>{Boxed}</p></txbxContent></pict></Fallback></AlternateContent></r>{it.}</p>"#,
        &[],
    );
    assert_eq!(page.text, "It is [picture: half] of it.\nBoxed");
}

#[test]
fn a_formula_is_one_line_with_its_meaning() {
    for (formula, line) in [
        ("<sSup><e>{x}</e><sup>{2}</sup></sSup>{≠}<rad><deg/><e>{49}</e></rad>", "x²≠√(49)"),
        ("{sin}<sSup><e>{x²}</e><sup>{3}</sup></sSup>", "sin(x²)³"),
        ("<f><num>{a+b}</num><den>{c}</den></f>", "(a+b)/c"),
        ("{3}<f><num>{1}</num><den>{2a}</den></f>", "3(1/(2a))"),
        ("<sSup><e><d><e>{a+b}</e></d></e><sup>{n}</sup></sSup><del>{+1}</del>", "(a+b)^(n)"),
        (
            r#"<nary><naryPr><chr val="∑"/></naryPr><sub>{i=1}</sub><sup>{9}</sup><e>{i}</e></nary>"#,
            "∑_(i=1)⁹ i",
        ),
        (r#"<f><fPr><type val="noBar"/></fPr><num>{n}</num><den>{k}</den></f>"#, "[formula]"),
    ] {
        let page = page(&format!("<p><oMath>{formula}</oMath></p>"), &[]);
        assert_eq!(page.text, line);
        assert_eq!(page.marks.iter().map(|mark| mark.start..mark.end).next(), Some(0..line.len()));
    }
}

#[test]
fn an_answer_is_read_without_what_any_style_hides() {
    let body = r#"<p><pPr><pStyle val="Aside"/></pPr>{Aside}</p><p>{Shown}{<rStyle val="Secret"/>: not}</p>"#;
    let main = xml(&format!("<document><body>{body}</body></document>"));
    let paragraphs = super::draft::read(&packed(&main, &[("styles", STYLES)])).unwrap();
    assert_eq!(Vec::from_iter(paragraphs.iter().map(|paragraph| &paragraph.text)), ["Shown"]);
}

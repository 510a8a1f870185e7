use waybill_shared::text::{MarkKind, PageText};

use super::{excess_rows, read};
use crate::obtain::document::content::marked;
use crate::obtain::document::office::package::packed;
use crate::obtain::document::rows::column_headings;

const STYLES: &str = r#"<styleSheet>
    <numFmts><numFmt numFmtId="164" formatCode=";;;"/></numFmts>
    <fonts><font/><font><strike/></font><font><color theme="0"/></font></fonts>
    <fills><fill><patternFill/></fill>
      <fill><patternFill patternType="solid"><fgColor rgb="FF000080"/></patternFill></fill></fills>
    <cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="14"/><xf numFmtId="10"/><xf fontId="1"/>
      <xf fontId="2"/><xf fontId="2" fillId="1"/></cellXfs></styleSheet>"#;

/// A sheet named Fares, beside a hidden one.
fn page(sheet: &str, parts: &[(&str, &str)]) -> PageText {
    let workbook = r#"<workbook><sheets><sheet name="Plans" state="veryHidden" id="plans"/>
        <sheet name="Fares" id="fares"/></sheets><calcPr fullCalcOnLoad="1"/></workbook>"#;
    let plans = format!("<worksheet>{}</worksheet>", data(&["close|Kiel"]));
    let sheet = format!("<worksheet>{sheet}</worksheet>");
    let own = [("plans", plans.as_str()), ("fares", &sheet), ("styles", STYLES)];
    read(&packed(workbook, &[&own, parts].concat())).unwrap().page.unwrap()
}

/// Cells are apart by bars, and one that begins with `<` is written as it stands.
fn data(rows: &[&str]) -> String {
    let cell = |cell: &str| match cell {
        _ if cell.starts_with('<') => cell.to_owned(),
        _ => format!(r#"<c t="str"><v>{cell}</v></c>"#),
    };
    let row = |row: &&str| format!("<row>{}</row>", row.split('|').map(cell).collect::<String>());
    format!("<sheetData>{}</sheetData>", rows.iter().map(row).collect::<String>())
}

#[test]
fn a_sheet_is_a_table_under_its_name() {
    let bytes = include_bytes!("../../../../../../../tests/cases/text/ports.xlsx");
    let page = read(bytes).unwrap().page.unwrap();
    assert_eq!(page.text, "Sheet\nPort\tBerths\nNorthby\t12");
    assert_eq!(page.outline.headings[0].range, 0..5);
    assert_eq!(column_headings(&page), [["Port", "Berths"]]);
}

#[test]
fn values_are_as_they_show() {
    let strings = r#"<sst><si><r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>3</t></r>
        <r><rPr><strike/></rPr><t> m_x000D_</t></r><rPh><t>reading</t></rPh></si></sst>"#;
    let rows = data(&[
        r#"<c s="2"><v>44422</v></c>|<c s="2" t="d"><v>2021-08-15</v></c>|<c s="3"><f>A1</f><v>0.5</v></c>"#,
        r#"<c t="s"><v>0</v></c>|<c t="b"><v>1</v></c>|<c t="e"><v>#N/A</v></c>"#,
        r#"<c><f>A1</f><v/></c>|<c><f>A1</f><v>0</v></c>|<c t="str"><f>A1</f><v/></c>"#,
        r#"<c s="4"><v>4</v></c>|<c s="5"><v>5</v></c>|<c s="6"><v>6</v></c>"#,
    ]);
    let page = page(&rows, &[("sharedStrings", strings)]);
    let expected = "Fares\n2021-08-14\t2021-08-15\t50.00%\n10³ m\tTRUE\t#N/A\n\
        [formula: not calculated]\t[formula: not calculated]\n4\t5\t6";
    assert_eq!(page.text, expected);
    assert_eq!(marked(&page, MarkKind::Struck), ["m", "4"]);
    assert_eq!(marked(&page, MarkKind::Uncertain), ["5"]);
}

#[test]
fn what_is_hidden_is_kept_apart() {
    let rows = data(&["Kiel|cost|4", r#"Oslo||<c s="1"><v>5</v></c>"#, "Moss||6", "Both||under"]);
    let rows = rows.replace(r#"<row><c t="str"><v>Moss"#, r#"<row hidden="1"><c t="str"><v>Moss"#);
    let sheet = format!(
        r#"<cols><col min="2" max="2" hidden="1"/></cols>{rows}<mergeCells><mergeCell ref="A4:C4"/></mergeCells>"#
    );
    let page = page(&sheet, &[]);
    assert_eq!(page.text, "Fares\nKiel\t4\nOslo\nBoth");
    assert_eq!(page.hidden, "close\tKiel\nKiel\tcost\t4\nOslo\t5\nMoss\t6\nBoth\tunder\n");
}

#[test]
fn merged_headings_under_a_title_stand_over_their_columns() {
    let rows = data(&["In 2024", "", "Port|Fare", "|Adult|Child", "Kiel|20|10", "|30|15"]);
    let merged =
        ["A1:C1", "A3:A4", "B3:C3", "A5:A6"].map(|area| format!(r#"<mergeCell ref="{area}"/>"#));
    let page = page(&format!("{rows}<mergeCells>{}</mergeCells>", merged.concat()), &[]);
    assert_eq!(page.text, "Fares\nIn 2024\nPort\tFare\n\tAdult\tChild\nKiel\t20\t10\n\t30\t15");
    assert_eq!(column_headings(&page), [["Port", "Fare", "Adult", "Child"]]);
    assert_eq!(&page.text[page.outline.headings[1].range.clone()], "In 2024");
    let cells = &page.outline.tables[0].0;
    assert_eq!([&cells[1].columns, &cells[4].rows, &cells[8].columns], [&(1..3), &(2..4), &(2..3)]);
}

#[test]
fn a_table_or_a_frozen_pane_makes_headings_of_figures() {
    let rows = data(&["Port|1|2", "Kiel|20|10"]);
    let pane =
        r#"<sheetViews><sheetView><pane ySplit="1" state="frozen"/></sheetView></sheetViews>"#;
    assert!(column_headings(&page(&rows, &[])).is_empty());
    for page in
        [page(&format!("{pane}{rows}"), &[]), page(&rows, &[("table", r#"<table ref="A1:C2"/>"#)])]
    {
        assert_eq!(column_headings(&page), [["Port", "1", "2"]]);
    }
}

#[test]
fn far_cells_and_drawings_are_written_without_the_emptiness_between() {
    let sheet = r#"<sheetData><row><c><v>1</v></c><c r="ZZZZZZZZZ1"><v>2</v></c></row>
        <row r="1048576"><c r="XFD1048576"><v>3</v></c></row></sheetData><drawing id="drawing"/>"#;
    let drawing = r#"<wsDr><anchor><pic><cNvPr descr="A map"/></pic></anchor>
        <anchor><sp><txBody><p><r><t>Draft</t></r></p></txBody></sp></anchor>
        <anchor><sp><cNvPr hidden="1"/><txBody><p><r><t>Final</t></r></p></txBody></sp></anchor></wsDr>"#;
    assert_eq!(
        page(sheet, &[("drawing", drawing)]).text,
        "Fares\n1\t2\n\t\t3\n[picture: A map]\nDraft"
    );
}

#[test]
fn a_large_sheet_is_cut_between_rows() {
    let source = "<x:sheetData><x:row>é</x:row><x:row>2</x:row></x:sheetData><x:mergeCells/>";
    assert_eq!(&source[excess_rows(source, 40).unwrap()], "<x:row>2</x:row>");
    assert_eq!(excess_rows(source, 60), None);
}

#[test]
fn a_list_has_each_cell_in_its_column_in_whatever_order_they_are_written() {
    let workbook = r#"<workbook><sheets><sheet name="Links" id="links"/></sheets></workbook>"#;
    let cells = data(&[r#"<c r="C1"><v>3</v></c>|4|<c r="A1"><v>1</v></c>"#]);
    let bytes = packed(workbook, &[("links", &format!("<worksheet>{cells}</worksheet>"))]);
    assert_eq!(super::list::read(&bytes).unwrap()[0].1[0].1, ["1", "", "3", "4"]);
}

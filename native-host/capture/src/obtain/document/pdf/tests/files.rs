use super::*;

macro_rules! case {
    ($name:literal) => {
        read(include_bytes!(concat!("../../../../../../../tests/cases/text/", $name)))
            .unwrap()
            .page
            .unwrap()
    };
}

#[test]
fn a_kern_does_not_split_a_word() {
    let page = case!("split-words.pdf");
    assert_eq!(cautions(&page, "The left column goes on here."), Some(vec![]));
    assert_eq!(page.text.lines().nth(6), Some("Your return fare is lower in winter."));
}

#[test]
fn a_word_is_joined_across_the_end_of_a_line() {
    let page = case!("hyphen.pdf");
    let text =
        "The harbour authority approved the plan.\nTickets are non-refundable in every case.";
    assert_eq!(page.text, text);
    assert_eq!(marked(&page, MarkKind::Hyphen), ["", "-"]);
}

#[test]
fn hebrew_is_in_the_order_in_which_it_is_read() {
    assert_eq!(case!("right-to-left.pdf").text, "המעבורת יוצאת בשעה שמונה");
}

#[test]
fn an_encrypted_file_is_read_unless_it_asks_for_a_password() {
    let open = read(include_bytes!("no-password.pdf")).unwrap();
    assert_eq!(open.title, "Timetable");
    assert_eq!(open.page.unwrap().text, "The ferry leaves at eight.");
    assert_eq!(read(include_bytes!("password.pdf")).err().unwrap(), "it needs a password");
}

#[test]
fn a_damaged_file_is_refused() {
    for bytes in [b"%PDF-1.7 nothing".to_vec(), Vec::new(), file(&[], "", "", "")] {
        assert_eq!(read(&bytes).err().unwrap(), "it is damaged");
    }
}

#[test]
fn absurd_geometry_costs_no_other_text() {
    let huge = "9".repeat(38);
    let absurd = [
        "BT /F 0 Tf (a) Tj 0 0 0 0 0 0 Tm /F 9 Tf (b) Tj ET".to_owned(),
        format!("BT /F {huge} Tf {huge} 0 0 {huge} 1 1 Tm (a) Tj ET 0 0 {huge} -{huge} re f"),
        format!("q 0 0 0 0 0 0 cm {} Q Q Q EMC ET", picture("00", [0, 0, 9, 9])),
    ];
    for operators in absurd {
        assert_eq!(pages(&[&(line("(Kept.) Tj") + &operators)]).text, "Kept.", "{operators}");
    }
}

#[test]
fn pages_without_text_are_named() {
    let (scan, words) = (picture("80", [0, 0, 612, 792]), line("(Words.) Tj"));
    let document = read(&file(&[&words, &scan, &scan, "", &scan], "", "", "")).unwrap();
    let [warning] = &document.warnings[..] else { panic!("{:?}", document.warnings) };
    assert!(warning.message.contains("on pages 2-3, 5."), "{warning:?}");
    let warnings = read(&file(&[&scan], "", "", "")).unwrap().warnings;
    assert_eq!(Vec::from_iter(warnings.iter().map(|it| &it.code)), ["no_text", "pages_unread"]);
}

#[test]
fn the_title_is_the_stated_one_or_else_the_largest_text() {
    let page = set(100, 750, 8, &["Journal"]) + &set(100, 700, 20, &["Harbour dues"]);
    let title = |catalogue, info| read(&file(&[&page], catalogue, info, "")).unwrap().title;
    assert_eq!(title("/Metadata 5 0 R", "/Title <feff004300e9>"), "Cé");
    assert_eq!(title("", r"/Title (Caf\351 \204 menu)"), "Café — menu");
    assert_eq!(title("/Metadata 5 0 R", ""), "Tides & ferries");
    assert_eq!(title("", "/Title (draft3.dvi)"), "Harbour dues");
}

use super::*;

const LEFT: [&str; 3] =
    ["The ferry leaves the port", "at eight and comes in two", "hours later, though it is"];
const RIGHT: [&str; 3] = ["not bound to sail if wind", "or ice would put the crew", "in danger."];

fn sentence() -> String {
    [LEFT, RIGHT].concat().join(" ")
}

#[test]
fn a_paragraph_goes_on_in_the_next_column_however_the_page_is_drawn() {
    let (left, right) = (set(100, 700, 10, &LEFT), set(262, 700, 10, &RIGHT));
    let row = |at: usize| {
        let y = 700 - 12 * at as u32;
        set(100, y, 10, &[LEFT[at]]) + &set(262, y, 10, &[RIGHT[at]])
    };
    let heading = set(100, 740, 16, &["Sailings in the winter months"]);
    for columns in [format!("{left}{right}"), format!("{right}{left}"), (0..3).map(row).collect()] {
        let page = pages(&[&(columns + &heading)]);
        assert_eq!(page.text, format!("Sailings in the winter months\n{}", sentence()));
        assert_eq!(page.outline.headings.len(), 1);
        assert_eq!(page.outline.headings[0].range, 0..29);
    }
}

#[test]
fn running_heads_page_numbers_and_footnotes_do_not_cut_a_sentence() {
    let frame = |number| set(100, 760, 10, &["Harbour rules"]) + &set(170, 40, 10, &[number]);
    let first = frame("1") + &set(100, 130, 10, &LEFT) + &set(100, 80, 8, &["Except on Sundays."]);
    let page = pages(&[&first, &(frame("2") + &set(100, 700, 10, &RIGHT))]);
    assert_eq!(cautions(&page, &sentence()), Some(vec![]));
    let page_of = |words| page.outline.page_at(page.text.find(words).unwrap());
    assert_eq!(["though", "not bound", "Except"].map(page_of), [Some(1), Some(2), Some(1)]);
}

#[test]
fn no_sentence_is_joined_over_a_page_that_was_not_read_or_over_other_words() {
    let (first, last) = (set(100, 130, 10, &LEFT), set(100, 600, 10, &RIGHT));
    for between in [picture("80", [0, 0, 612, 792]), set(100, 400, 10, &["NEVER"])] {
        assert_ne!(cautions(&pages(&[&first, &between, &last]), &sentence()), Some(vec![]));
    }
}

#[test]
fn half_a_word_is_never_a_clean_word() {
    let first = set(100, 130, 10, &["The old bridge is now un-"]);
    let rest = set(100, 700, 10, &["safe for heavy lorries."]);
    let page = pages(&[&first, &rest]);
    assert_eq!(page.text, "The old bridge is now unsafe for heavy lorries.");
    assert_eq!(cautions(&page, "safe for heavy lorries"), None);
    let apart = pages(&[&first, &(set(100, 750, 20, &["Advertisement"]) + &rest)]);
    assert_eq!(marked(&apart, MarkKind::Uncertain), ["safe"]);
}

#[test]
fn a_broken_word_is_spelt_as_elsewhere_and_a_range_keeps_its_hyphen() {
    let lines = ["A long-term let is a long-", "term risk, and it costs 10-", "20 euros more."];
    let page = pages(&[&set(100, 700, 10, &lines)]);
    assert_eq!(page.text, "A long-term let is a long-term risk, and it costs 10-20 euros more.");
    assert_eq!(marked(&page, MarkKind::Hyphen), ["-"]);
}

#[test]
fn paragraphs_items_and_rows_stay_apart() {
    let text =
        ["Tickets are sold on board", "and ashore.", "1. Bring a card to pay by", "2. Keep it"];
    let table = ["Northby     4 euros", "Southby    12 euros"];
    let page = pages(&[&(set(100, 700, 10, &text) + &set(100, 600, 10, &table))]);
    let expected = "Tickets are sold on board and ashore.\n1. Bring a card to pay by\n2. Keep it\n\
        Northby\t4 euros\nSouthby\t12 euros";
    assert_eq!(page.text, expected);
}

#[test]
fn a_border_parts_cells_and_a_box_around_a_word_does_not() {
    let table = set(100, 700, 10, &["12 500", "14 750"]) + "115 680 m 115 712 l S";
    assert_eq!(pages(&[&table]).text, "12\t500\n14\t750");
    assert_eq!(
        pages(&[&(line("(Press Enter now) Tj") + "134 697 34 12 re S")]).text,
        "Press Enter now"
    );
}

#[test]
fn a_word_that_is_drawn_last_is_read_where_it_stands() {
    let page = line("(The fare is     refundable.) Tj") + &set(100, 600, 10, &["Other words."]);
    let page = pages(&[&(page + &set(172, 700, 10, &["not"]))]);
    assert_eq!(page.text, "The fare is not refundable.\nOther words.");
}

#[test]
fn turned_text_is_read_apart_from_the_rest() {
    let stamp = "BT /F 40 Tf 0.7 0.7 -0.7 0.7 120 650 Tm (DRAFT) Tj ET";
    let page = set(100, 700, 10, &LEFT) + stamp;
    let expected = format!("{}\nDRAFT", LEFT.join(" "));
    for rotation in ["", "/Rotate 90"] {
        assert_eq!(read(&file(&[&page], "", "", rotation)).unwrap().page.unwrap().text, expected);
    }
}

#[test]
fn a_quote_along_a_row_is_clean_and_has_the_first_cell_as_its_heading() {
    let page = pages(&[&set(100, 600, 10, &["Northby     4 euros", "Southby    12 euros"])]);
    assert_eq!(cautions(&page, "Southby 12 euros"), Some(vec![]));
    assert_eq!(cautions(&page, "4 euros Southby"), Some(vec![Caution::SpansBlocks]));
    let index = Index::new(page);
    let headings = index.headings(&index.find("12 euros").unwrap().parts).unwrap();
    assert_eq!((&index.text()[headings.row[0].clone()], headings.column), ("Southby", vec![]));
}

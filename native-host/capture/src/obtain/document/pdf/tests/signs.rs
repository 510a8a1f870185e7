use super::*;

fn text(operators: &str) -> String {
    pages(&[&line(operators)]).text
}

fn shifted(script: &str, rise: i8) -> String {
    format!("/F 7 Tf {rise} Ts ({script}) Tj /F 10 Tf 0 Ts")
}

#[test]
fn a_power_is_not_read_as_more_digits() {
    let page = pages(&[&line(&format!("(It holds 10) Tj {} ( litres) Tj", shifted("6", 4)))]);
    assert_eq!(page.text, "It holds 10⁶ litres");
    assert_eq!(["holds 106 litres", "holds 10 litres"].map(|it| cautions(&page, it)), [None, None]);
    assert_eq!(text(&format!("(2) Tj {}", shifted("n+1", 4))), "2^(n+1)");
    assert_eq!(text(&format!("(CO) Tj {}", shifted("2", -2))), "CO₂");
    assert_eq!(text(&format!("(the 2) Tj {}", shifted("nd", 4))), "the 2nd");
}

#[test]
fn a_footnote_mark_may_be_left_out_and_a_square_may_not() {
    let operators =
        format!("(The deck) Tj {} ( has 9 metres) Tj {}", shifted("1", 4), shifted("2", 4));
    let page = pages(&[&line(&operators)]);
    assert_eq!(page.text, "The deck¹ has 9 metres²");
    assert_eq!(marked(&page, MarkKind::Note), ["¹"]);
}

#[test]
fn fractions_and_roots_leave_a_mark() {
    let half = line("(Add   cup) Tj") + &set(125, 705, 7, &["1"]) + &set(125, 696, 7, &["2"]);
    assert_eq!(pages(&[&(half + "124.5 702.5 5 0.4 re f")]).text, "Add [formula: 1/2] cup");
    let root = line("(is ) Tj /U 10 Tf (h) Tj /F 10 Tf 1 Ts (49) Tj 0 Ts (+1) Tj");
    assert_eq!(marked(&pages(&[&root]), MarkKind::Uncertain), ["√"]);
    assert_eq!(pages(&[&(root + "124 708 12 0.4 re f")]).text, "is √[formula: 49]+1");
}

#[test]
fn glyphs_that_are_printed_on_each_other_become_one() {
    assert_eq!(text(r"[(caf\302) 600 (e)] TJ"), "café");
    assert_eq!(text("[(p /) 600 (= q)] TJ"), "p ≠ q");
    assert_eq!(text("(Bold) Tj 0.3 0 Td (Bold) Tj"), "Bold");
    let overprinted = pages(&[&line("[(pay 1) 600 (7 euros)] TJ")]);
    assert_eq!(marked(&overprinted, MarkKind::Uncertain), ["17"]);
}

#[test]
fn a_ligature_is_spelt_out_and_an_unknown_glyph_leaves_a_mark() {
    assert_eq!(
        text("/U 10 Tf (f) Tj /F 10 Tf (ve is ) Tj /U 10 Tf (g) Tj /F 10 Tf (5) Tj"),
        "five is [symbol]5"
    );
}

#[test]
fn stated_text_names_a_cluster_but_does_not_replace_letters() {
    let span = |shown: &str| text(&format!("/Span << /ActualText (un) >> BDC {shown} Tj EMC"));
    assert_eq!(span("/U 10 Tf (g)"), "un");
    assert_eq!(span("(safe)"), "safe");
}

#[test]
fn numbers_and_brackets_keep_their_sense_in_right_to_left_text() {
    assert_eq!(text(r"/U 10 Tf (\(ed\) 120 cba) Tj"), "אבג 120 (דה)");
    assert_eq!(text(r"/U 10 Tf (\)ed\( 120 cba) Tj"), "אבג 120 (דה)");
    assert_eq!(
        text("(It says ) Tj /U 10 Tf (ed cba) Tj /F 10 Tf ( here) Tj"),
        "It says אבג דה here"
    );
}

#[test]
fn spaces_are_told_from_kerns_and_from_spaced_letters() {
    assert_eq!(text("/H 10 Tf [(T) 80 (wo) -250 (w) -40 (ords)] TJ"), "Two words");
    assert_eq!(text("/W 10 Tf (a warm fill of it) Tj"), "a warm fill of it");
    assert_eq!(text("/H 10 Tf 1.8 Tc (SPACED OUT) Tj"), "SPACED OUT");
}

#[test]
fn what_is_drawn_inside_a_line_leaves_a_mark() {
    let words = line("(The bound is    of the load) Tj");
    for drawn in [picture("00", [178, 699, 12, 9]), "178 700 m 184 708 l 190 700 l f".to_owned()] {
        assert_eq!(pages(&[&(words.clone() + &drawn)]).text, "The bound is [picture] of the load");
    }
    assert_eq!(pages(&[&(line("(max size) Tj") + "118.5 700 5 0.4 re f")]).text, "max_size");
}

#[test]
fn a_line_through_words_strikes_them_and_one_under_them_does_not() {
    let words = line("(It costs 40 30 euros) Tj");
    let struck = |more: &str, notes: &str| {
        let page = read(&file(&[&(words.clone() + more)], "", "", notes)).unwrap().page.unwrap();
        assert_eq!(page.text, "It costs 40 30 euros");
        marked(&page, MarkKind::Struck).concat()
    };
    assert_eq!(struck("154 703 m 166 703 l S", ""), "40");
    assert_eq!(struck("154 698.5 m 166 698.5 l S", ""), "");
    assert_eq!(struck("", "/Annots [<< /Subtype /StrikeOut /Rect [154 698 166 708] >>]"), "40");
}

#[test]
fn half_a_formula_is_warned_about() {
    let page = pages(&[&line(&format!("(So y = [a + b]) Tj {} ( here.) Tj", shifted("n", 4)))]);
    for half in ["So y = [a + b]", "So y = [a", "b]^n here"] {
        assert_eq!(cautions(&page, half), Some(vec![Caution::FormulaCut]), "{half}");
    }
    assert_eq!(cautions(&page, "y = [a + b]^n"), Some(vec![]));
}

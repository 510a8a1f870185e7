use waybill_shared::refusal::Code;

use super::*;

#[test]
fn words_that_cannot_be_seen_are_hidden() {
    let secret = |state: &str| format!("q {state} {} Q ", set(100, 600, 10, &["It is safe."]));
    let ways = [
        secret("3 Tr"),
        secret("1 g"),
        secret("/Clear gs"),
        secret("1 0 0 1 900 0 cm"),
        secret("0.05 0 0 0.05 0 0 cm"),
        secret("0 0 10 10 re W n"),
        secret("0 0 m 612 0 l 612 792 l h W n"),
        secret("") + "1 g 90 590 200 30 re f",
        "0 0 1 rg 0 500 612 150 re f ".to_owned() + &secret(""),
    ];
    for way in ways {
        let page = pages(&[&(line("(Shown.) Tj") + &way)]);
        assert_eq!(page.text, "Shown.", "{way}");
        assert_eq!(
            Index::new(page).find("It is safe.").unwrap_err().code,
            Code::QuoteHidden,
            "{way}"
        );
    }
}

#[test]
fn a_sentence_with_a_hidden_word_is_refused_as_hidden() {
    let page = pages(&[&line("(It is ) Tj 1 g (not ) Tj 0 g (safe.) Tj")]);
    assert_eq!(Index::new(page).find("It is not safe.").unwrap_err().code, Code::QuoteHidden);
}

#[test]
fn a_line_that_runs_off_the_page_leaves_a_mark() {
    let page =
        pages(&[&set(480, 700, 10, &["The harbour bridge is not", "safe for heavy lorries"])]);
    assert_eq!(page.text, "The harbour bridge is safe for heavy lorries");
    assert_eq!(marked(&page, MarkKind::Uncertain), ["s"]);
}

#[test]
fn a_word_that_is_blacked_out_leaves_a_mark() {
    let page = pages(&[&(line("(It is not safe.) Tj") + "135 697 20 12 re f")]);
    assert_eq!(page.text, "It is [picture] safe.");
}

#[test]
fn words_that_stand_out_from_their_ground_are_seen() {
    let ways = [
        "90 690 200 30 re f ".to_owned() + &line("1 g (Plain words.) Tj"),
        picture("00", [90, 690, 200, 30]) + &line("1 g (Plain words.) Tj"),
        line("(Plain words.) Tj") + "/Marker gs 1 1 0 rg 90 690 200 30 re f",
        line("(Plain words.) Tj") + "50 650 300 100 re 60 660 280 80 re f*",
    ];
    for way in ways {
        let page = pages(&[&way]);
        assert_eq!((page.text.as_str(), page.marks.len()), ("Plain words.", 0), "{way}");
    }
}

#[test]
fn words_that_may_not_be_seen_are_uncertain() {
    let (scan, words) = (picture("c0", [0, 0, 612, 792]), line("(Some words.) Tj"));
    let ways = [
        scan.clone() + &line("3 Tr (Some words.) Tj"),
        words.clone() + &scan,
        picture("00", [90, 690, 200, 30]) + &words,
        line("0.92 g (Some words.) Tj"),
        line("/F 2 Tf (Some words.) Tj"),
    ];
    for way in ways {
        assert_eq!(marked(&pages(&[&way]), MarkKind::Uncertain), ["Some words."], "{way}");
    }
}

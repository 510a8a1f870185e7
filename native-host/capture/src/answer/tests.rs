use super::*;
use crate::obtain::document::draft::{html, markdown};

/// Each statement, then `>` and the last letters of its addresses, then `!` and its loose markers.
fn brief(paragraphs: Vec<Paragraph>) -> Vec<String> {
    let line = |one: Statement| {
        let urls: String = one.urls.iter().filter_map(|url| url.chars().last()).collect();
        let loose = one.dangling.iter().map(|marker| format!(" !{marker}"));
        format!("{} >{urls}{}", one.text, loose.collect::<String>())
    };
    blocks(paragraphs).into_iter().flat_map(|block| block.statements).map(line).collect()
}

fn read(source: &str) -> Vec<String> {
    brief(markdown::read(&source.replace("U/", "https://s.example/")))
}

#[test]
fn every_style_of_citation_gives_the_same_statements() {
    for source in [
        "It opened in 1931 ([Tower](U/a)). It has 12 lifts. ([x](U/b), [y](U/c))",
        "It opened in 1931.[[1]](U/a) It has 12 lifts[[2]](U/b)[[3]](U/c).",
        "It opened in 1931[^1]. It has 12 lifts.[^1_2][^n]\n\n[^1]: U/a\n[^1_2]: [B](U/b)\n[^n]: C, <U/c>",
        "It opened in 1931 [1]. It has 12 lifts [2, 3].\n\nSources:\n[1] A - U/a\n[2] U/b\n[3] C\nU/c",
        "It opened in 1931[1]. It has 12 lifts[2][3].\n\n[1]: U/a\n[2]: U/b\n[3]: U/c",
        "It opened in 1931 ([A][1]). It has 12 lifts [2-3].\n\n[1]: U/a \"A\"\n[2]: U/b\n[3]: U/c",
        "It opened in 1931.1 It has 12 lifts.4,7\n\n#### **Works cited**\n\n1. A, accessed May 2, 2025, [U/a](U/a)\n4. B, U/b\n7. U/c",
        "It opened in 1931.¹ It has 12 lifts.<sup>2,3</sup>\n\n1. U/a\n2. U/b\n3. U/c",
        "It opened in 1931 (U/a). It has 12 lifts. U/b U/c",
        "It opened in 1931 (source: U/a). It has 12 lifts.\n\nSources: [B](U/b) and [C](U/c).",
        "It opened in 1931. [Tower guide](U/a) It has 12 lifts [s.example.com](U/b)[3](U/c).",
    ] {
        assert_eq!(read(source), ["It opened in 1931. >a", "It has 12 lifts. >bc"], "{source}");
    }
}

#[test]
fn a_citation_at_the_end_covers_the_uncited_sentences_before_it() {
    assert_eq!(
        read(
            "Why? One is red. The [tower](U/a) is tall. Two is blue. [1](U/b)\n\nThree is [green](U/c). Four is not."
        ),
        [
            "Why? >",
            "One is red. >b",
            "The tower is tall. >a",
            "Two is blue. >b",
            "Three is green. >c",
            "Four is not. >"
        ]
    );
}

#[test]
fn markers_without_an_address_are_named() {
    assert_eq!(
        read(
            "It is old [1, 9]. It is tall.[^x] It is red【4†source】. It is wide [2].\n\nReferences\n\n1. U/a\n2. Smith, Towers, 1990"
        ),
        [
            "It is old. >a ![9]",
            "It is tall. > ![^x]",
            "It is red. > !【4†source】",
            "It is wide. > ![2]"
        ]
    );
}

#[test]
fn headings_code_and_figures_are_no_statements_and_no_citations() {
    let source = "# Is it so? [1]\n\n**Key facts**\n\nIn short:\n\n```\nget U/z\n```\n\n\
        Python 3.1 has `a[1]. B` and Vec<u8> on 1,2 m² [1].\n\nWorks cited\n1. U/a\n2. U/b";
    assert_eq!(read(source), ["Python 3.1 has a[1]. B and Vec<u8> on 1,2 m². >a"]);
}

#[test]
fn a_row_is_a_statement_with_its_headings() {
    assert_eq!(
        read("| Port | Depth | Source |\n|-|-|-|\n| Brest | 12 m. Tidal. | [1](U/a) |"),
        ["Port: Brest; Depth: 12 m. Tidal. >a"]
    );
}

#[test]
fn quotations_are_kept_whole_and_inches_are_none() {
    let source = "A 5\" pipe. She said “[W]e left. It was [very] late,” and `\"x\"` „ging“.";
    let [_, said] = &blocks(markdown::read(source))[0].statements[..] else { panic!() };
    assert_eq!(said.quotations, ["We left. It was  ...  late", "ging"]);
}

#[test]
fn html_footnotes_lead_through_their_anchors() {
    let page = r##"<nav>Home page.</nav><h1>Tower</h1><p id=r>It opened in 1931.<sup><a href="#fn1">[1]</a></sup>
        It has <a href="https://s.example/b">12</a> lifts.<span hidden>It is pink.</span></p>
        <ol><li id=fn1><p><a href="#r">^</a> <a href="https://s.example/a">Guide</a></ol>"##;
    assert_eq!(brief(html::read(page)), ["It opened in 1931. >a", "It has 12 lifts. >b"]);
}

#[test]
fn no_cut_of_an_answer_panics() {
    let source =
        "é[1](U/a)»« `é`.¹ (U/b。) “é. é”[^1].2\n• é 【1】\n\n|é|\n|-|\n|[1]|\n\nSources\n1. é U/c";
    for (start, _) in source.char_indices() {
        for (length, _) in source[start..].char_indices() {
            let lines = read(&source[start..start + length]);
            assert!(lines.iter().all(|line| !line.contains('\n')), "{lines:?}");
        }
    }
}

#[test]
fn rarer_markers_and_lists_that_a_converter_has_joined_are_read() {
    for source in [
        "It opened in 1931[^1^]. It has 12 lifts^2,3^.\n\nSources:\n(1) A. U/a\n(2) B. U/b\n(3) U/c",
        "It opened in 1931[1]. It has 12 lifts[2][3].\n\nCitations: [1] U/a [2] U/b.↩︎ [3] C U/c",
    ] {
        assert_eq!(read(source), ["It opened in 1931. >a", "It has 12 lifts. >bc"], "{source}");
    }
    assert_eq!(
        read(
            "It is in Paris 1, as of June 2, and is tall.2\n\n|Tower|Height|\n|-|-|\n|Old|Very tall 1|\n\nWorks cited\n1. U/a\n2. U/b"
        ),
        ["It is in Paris, as of June 2, and is tall. >ab", "Tower: Old; Height: Very tall >a"]
    );
}

#[test]
fn a_lead_an_attribution_and_a_list_without_markers_cite_for_others() {
    assert_eq!(
        read("It has: [1](U/a)\n\n- Lifts\n- It is red.\n- A shop [2](U/b)"),
        ["It has: Lifts >a", "It is red. >a", "A shop >b"]
    );
    assert_eq!(read("> “It is tall.”\n>\n> — The architect [1](U/a)"), ["“It is tall.” >a"]);
    assert_eq!(
        read("It is tall. It is red.\n\n**Sources:**\n- [A](U/a)\n- [B](U/b)"),
        ["It is tall. >ab", "It is red. >ab"]
    );
}

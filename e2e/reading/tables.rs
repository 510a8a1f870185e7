//! A quote's place: its cell, its headings, and which of its occurrences it is.

use super::*;

#[test]
fn a_cell_comes_with_its_headings_into_the_result_the_report_and_a_cited_bundle() {
    let mut scene = Scene::new();
    let capture = scene.case("table.html");
    let claim = scene
        .claim(&capture, "An adult pays 4 euros to Southby.", json!({ "quote": "4 euros" }))
        .unwrap();
    assert_eq!(
        claim["untrusted"]["headings"],
        json!([{ "row": ["Southby"], "column": ["Adult"] }])
    );
    assert_eq!(
        claim["places"],
        json!([{ "occurrence": { "number": 2, "of": 2, "chosen_by": "statement" } }])
    );
    assert_eq!(claim["warnings"], json!([]));

    let report = scene.bundled_text(&capture, "cited", "*report.html");
    assert!(
        report.contains("<dt>Row</dt><dd><bdi>Southby</bdi></dd><dt>Column</dt><dd><bdi>Adult"),
        "{report}"
    );
    let sentences: Vec<Value> =
        serde_json::from_slice(&scene.bundled(&capture, "cited", "*/sentences.json")).unwrap();
    let shown: Vec<_> = sentences.iter().map(|sentence| string(&sentence["text"]).trim()).collect();
    assert_eq!(shown, ["Adult", "Southby", "4 euros"]);
}

#[test]
fn a_row_is_one_passage_and_a_layout_is_no_table() {
    let mut scene = Scene::new();
    let capture = scene.case("table.html");
    scene.check(
        &capture,
        &[("Southby 4 euros 2 euros", CLEAN), ("4 euros Southby", "spans_blocks")],
    );
    let capture = scene.page(
        "<table><tr><td><h2>Menu</h2>The driver<td>stole the car.<tr><td>Home<td>About</table>",
    );
    scene.check(&capture, &[("The driver stole the car.", "spans_blocks")]);
}

#[test]
fn headings_are_found_through_merged_cells_sections_and_aria() {
    let mut scene = Scene::new();
    let merged = scene.case_with("merged-cells.html", json!({ "parts": ["text", "markdown"] }));
    let markdown =
        scene.agent.call("read", json!({ "capture": merged["capture"], "artifact": "markdown" }));
    assert!(text(&markdown).contains("| Kiel | 30 | 15 |"), "{markdown}");
    let others = scene.page(
        "<table><thead><tr><td rowspan=2><th colspan=2>2023<th colspan=2>2024<tr><th>In<th>Out<th>In<th>Out</thead>
        <tr><th colspan=5>Baltic<tr><th>Riga<td>71<td><td>73<td>74</table>
        <div role=grid><div role=row><b role=columnheader>Tug</b><b role=columnheader>Crew</b></div>
        <div role=row><b role=gridcell>Otter</b><b role=gridcell>6</b></div></div>",
    );
    for (capture, quote, row, column) in [
        (&merged, "15", json!(["Kiel"]), json!(["Child"])),
        (&merged, "5", json!(["Any"]), json!(["Child"])),
        (&others, "73", json!(["Riga"]), json!(["2024", "In", "Baltic"])),
        (&others, "6", json!(["Otter"]), json!(["Crew"])),
    ] {
        let claim = scene.agent.cite(capture, quote).unwrap();
        assert_eq!(
            claim["untrusted"]["headings"],
            json!([{ "row": row, "column": column }]),
            "{quote}"
        );
    }
    for (year, expected) in [(2024, CLEAN), (2023, "unsupported_figure")] {
        let statement = format!("Riga had 73 in {year}.");
        assert_eq!(verdict(scene.claim(&others, &statement, json!({ "quote": "73" }))), expected);
    }
}

#[test]
fn the_occurrence_that_is_meant_is_signed() {
    let mut scene = Scene::new();
    let capture = scene.case("twice.html");
    let quote = "She voted against it.";
    for (statement, near, number, by) in [
        ("The south ward's member opposed the dredging.", None, 2, "statement"),
        ("The member for the north ward was against.", None, 1, "statement"),
        ("She was against it.", Some("dredging"), 2, "near"),
        ("She was against it.", None, 1, "order"),
    ] {
        let claim =
            scene.claim(&capture, statement, json!({ "quote": quote, "near": near })).unwrap();
        assert_eq!(
            claim["places"][0]["occurrence"],
            json!({ "number": number, "of": 2, "chosen_by": by })
        );
        assert_eq!((claim["hint"].is_string(), &claim["warnings"]), (by == "order", &json!([])));
    }
    let table = scene.case("table.html");
    let refusal = scene
        .claim(&table, "It is 9 euros.", json!({ "quote": "9 euros", "near": "Southby" }))
        .unwrap_err();
    assert!(string(&refusal["message"]).contains("near"), "{refusal}");
}

#[test]
fn a_figure_in_the_title_or_a_heading_above_is_supported() {
    let mut scene = Scene::new();
    let capture = scene.case("version.html");
    let quote = json!({ "quote": "Backups should never be kept on board." });
    for (version, expected) in [(15, CLEAN), (16, "unsupported_figure")] {
        let statement = format!("FerryOS {version} says to keep backups ashore.");
        assert_eq!(verdict(scene.claim(&capture, &statement, quote.clone())), expected);
    }
    let capture = scene
        .page("<h1>Report</h1><h2>2023</h2><p>Sales fell.<h2>2024</h2><h3>May</h3><p>Sales rose.");
    for (year, expected) in [(2024, CLEAN), (2023, "unsupported_figure")] {
        let statement = format!("Sales rose in {year}.");
        assert_eq!(
            verdict(scene.claim(&capture, &statement, json!({ "quote": "Sales rose." }))),
            expected
        );
    }
}

#[test]
fn find_takes_words_in_any_order_and_says_what_to_try() {
    let mut scene = Scene::new();
    let capture = scene.case_with("find.html", json!({ "find": "Season children" }));
    let paragraph = "The fare for children depends on the season.";
    assert_eq!((text(&capture), &capture["matches"]), (paragraph, &json!(1)));
    assert_eq!(text(&scene.agent.call("read", json!({ "find": "children season" }))), paragraph);
    for (words, hint) in
        [("children harbour", "no passage has all"), ("children price", "Not in the text: price.")]
    {
        let read = scene.agent.call("read", json!({ "find": words }));
        assert!(read["matches"] == 0 && string(&read["hint"]).contains(hint), "{read}");
    }
}

#[test]
fn the_command_reports_on_every_quote() {
    let scene = Scene::new();
    for claim in [&[][..], &["--claim", "Fares differ."]] {
        let mut command = scene.user.command(&[
            "capture",
            &scene.url("table.html"),
            "--strict-network",
            "-o",
            "a.zip",
        ]);
        command.args(["--quote", "7 euros", "--quote", "2 euros", "--quote", "North"]).args(claim);
        let ran = Ran::from(&mut command)
            .exits(1)
            .says("\"7 euros\": the quote is not")
            .says("\"North\": the quote starts");
        assert_eq!(
            ran.err.contains("Found \"2 euros\"\n  row: Southby\n  column: Child"),
            claim.is_empty()
        );
        assert!(!scene.user.path("a.zip").exists());
    }
}

#[test]
fn a_heading_of_another_section_or_another_table_is_not_signed() {
    let mut scene = Scene::new();
    let capture = scene.page(
        "<table><tr><th colspan=2>Utopia<tr><th>Capital<td>Amaurot<tr><th colspan=2>Population
        <tr><th>• Total<td>71<tr><th>GDP<td>2018 estimate<tr><th>• Total<td>$72<tr><th>Currency<td>Shell</table>
        <table><tr><td rowspan=3><img alt=Harbour width=40 height=40> Harbour<th>Rank<th>Name<th>Boats<th>Rank<th>Name<th>Boats
        <tr><td>1<td>Riga<td>81<td>3<td>Oslo<td>83<tr><td>2<td>Kiel<td>82<td>4<td>Cork<td>84</table>
        <table><tr><td>Tugs<td><td>91<td><td>Cranes<td>92<tr><td>Pilots<td><td>93<td><td>Sheds<td>94</table>
        <table><tr><th>Pier<th>Depth<tr><td>East<td>6<td>Total<td>95</table>",
    );
    for (quote, row, column) in [
        ("71", json!(["• Total"]), json!(["Population"])),
        ("$72", json!(["GDP", "2018 estimate", "• Total"]), json!([])),
        ("Shell", json!(["Currency"]), json!([])),
        ("82", json!(["2", "Kiel"]), json!(["Boats"])),
        ("84", json!(["4", "Cork"]), json!(["Boats"])),
        ("93", json!(["Pilots"]), json!([])),
        ("94", json!(["Sheds"]), json!([])),
        ("95", json!(["Total"]), json!([])),
    ] {
        let headings = scene.agent.cite(&capture, quote).unwrap()["untrusted"]["headings"].take();
        assert_eq!(headings, json!([{ "row": row, "column": column }]), "{quote}");
    }
}

#[test]
fn a_cell_is_named_by_its_headings_and_a_statement_about_another_row_is_warned_of() {
    let mut scene = Scene::new();
    let capture = scene.page(
        "<table><tr><th>Lock<th>Access share<th>Row share<th>Share
        <tr><th>Access share<td>X<td>X<td>X<tr><th>Row share<td>X<td>X<td>X</table>
        <table><tr><th>Type<th>Size<tr><td>smallint<td>2 bytes<tr><td>bigint<td>8 bytes</table>",
    );
    let evidence = json!({ "quote": "X", "near": "Row share, Share" });
    assert_eq!(
        scene.claim(&capture, "They conflict.", evidence).unwrap()["untrusted"]["headings"],
        json!([{ "row": ["Row share"], "column": ["Share"] }])
    );
    for (statement, expected) in [
        ("A smallint takes 8 bytes.", "other_row"),
        ("Unlike a smallint, bigints take 8 bytes.", CLEAN),
        ("The largest type takes 8 bytes.", CLEAN),
    ] {
        let claim = scene.claim(&capture, statement, json!({ "quote": "8 bytes" }));
        assert_eq!(verdict(claim), expected, "{statement}");
    }
}

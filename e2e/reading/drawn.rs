//! What a style sheet or a picture adds to a sentence.

use super::*;

#[test]
fn generated_words_signs_and_units_are_in_the_text_however_it_is_got() {
    let mut scene = Scene::new();
    for via in ["browser", "fetch"] {
        let capture = scene.case_with("generated-content.html", json!({ "via": via }));
        assert_eq!(
            text(&capture),
            "The balance is −320 euros.\nWe have 12k members.\nThe fare is not refundable."
        );
        scene.check(
            &capture,
            &[
                ("The balance is -320 euros.", CLEAN),
                ("The fare is not refundable.", CLEAN),
                ("The fare is refundable", ABSENT),
                ("320 euros", SPLIT),
                ("We have 12", SPLIT),
                ("refundable", "negation_cut"),
            ],
        );
    }
}

#[test]
fn an_ornament_may_be_left_out_and_unseen_content_is_not_text() {
    let mut scene = Scene::new();
    let capture = scene.page(
        r#"<style>.tag + .tag::before { content: ", " } .out::after { content: " ↗" } .dot::before { content: "• " }
        .loss::before { content: "-" } .cur::before { content: attr(data-sign) } .flex { display: inline-flex }
        .sr::before { content: "never "; position: absolute; width: 1px; height: 1px; overflow: hidden }
        .pale::before { content: "never "; color: white } .gone::before { content: "never "; opacity: 0 }
        .badge::after { content: "New"; margin-left: 8px } .alt::before { content: "not " / "never" }</style>
        <p>She said <q>yes</q> at once.<p>See <a class=out href=/x>the rules</a> first.<p class=dot>Bring a rope.
        <p><span class=tag>red</span><span class=tag>blue</span>
        <p>It fell <span class=loss>4</span> and <span class="flex loss">5</span> at <span class=cur data-sign=€>9</span>.
        <p>It is <span class=sr>open</span>, <span class=pale>dry</span> and <span class=gone>warm</span>.
        <p><span class=badge>Night ferry</span><p>It is <span class=alt>free</span>."#,
    );
    assert_eq!(
        text(&capture),
        "She said “yes” at once.\nSee the rules ↗ first.\nBring a rope.\nred, blue\nIt fell -4 and -5 at €9.\n\
         It is open, dry and warm.\nNight ferry New\nIt is not free."
    );
    scene.check(
        &capture,
        &[
            ("She said yes at once.", CLEAN),
            ("She said \"yes\" at once.", CLEAN),
            ("See the rules first.", CLEAN),
            ("It fell 4", ABSENT),
            ("at 9.", ABSENT),
        ],
    );
}

#[test]
fn lists_and_counters_have_their_numbers() {
    let mut scene = Scene::new();
    let capture = scene.case("list.html");
    scene.check(
        &capture,
        &[
            ("3. Stop the engine.", CLEAN),
            ("Stop the engine.", CLEAN),
            ("2. Stop the engine.", ABSENT),
            ("Throw the line. Stop the engine.", "spans_blocks"),
        ],
    );
    for (step, expected) in [(3, CLEAN), (4, "unsupported_figure")] {
        let statement = format!("Step {step} is to stop the engine.");
        assert_eq!(
            verdict(scene.claim(&capture, &statement, json!({ "quote": "Stop the engine." }))),
            expected
        );
    }

    scene.site.page(
        "/page",
        r#"<style>body { counter-reset: part figure } h2 { counter-increment: part; counter-reset: sub }
        h2::before { content: counter(part, upper-roman) ". " } h3::before { counter-increment: sub; content: counter(part) "." counter(sub) " " }
        figcaption::before { counter-increment: figure; content: "Figure " counter(figure) ": " }
        .deep { counter-reset: item; list-style: none } .deep li::before { counter-increment: item; content: counters(item, ".") " " }
        .no li::marker { content: "Not: " }</style>
        <ol start=7><li>Seven<li hidden>Gone<li><p>Eight<ol type=a><li>One<li>Two</ol><li value=20>Twenty<li><li>Last</ol>
        <ol reversed type=I><li>Silver<li>Gold</ol><ul><li>Plain</ul><ul class=no><li>dogs</ul>
        <h2>Ports</h2><h3>North</h3><h3>South</h3><h2>Boats</h2><h3>Tugs</h3><figure><figcaption>A tug</figcaption></figure>
        <ol class=deep><li>Hull<ol class=deep><li>Keel<li>Bow</ol><li>Deck</ol>"#,
    );
    for via in ["browser", "fetch"] {
        assert_eq!(
            text(&scene.case_with("page", json!({ "via": via }))).replace('\n', "|"),
            "7. Seven|8. Eight|a. One|b. Two|20. Twenty|22. Last|II. Silver|I. Gold|Plain|Not: dogs|I. Ports|1.1 North|\
             1.2 South|II. Boats|2.1 Tugs|Figure 1: A tug|1 Hull|1.1 Keel|1.2 Bow|2 Deck",
            "{via}"
        );
    }
}

#[test]
fn a_picture_or_a_symbol_in_a_sentence_leaves_a_mark() {
    let mut scene = Scene::new();
    let capture = scene.case("inline-image.html");
    assert_eq!(text(&capture), "The bound is [picture: 3/4] of the load.");
    scene.check(
        &capture,
        &[
            ("The bound is of the load", "not_text"),
            ("The bound is [picture: 3/4] of the load.", "not_text"),
            ("of the load", "not_text"),
            ("the load", CLEAN),
        ],
    );

    let icon = "<svg width=12 height=12 aria-hidden=true><circle r=6 /></svg>";
    let capture = scene.page(&format!(
        r#"<style>.i::before {{ content: "\f156" }} .m {{ font-family: "Material Icons" }}
        .s {{ display: inline-block; width: 9px; height: 9px; background: linear-gradient(red, blue) }}</style>
        <p><i class=i aria-hidden=true></i>500 is the fine.<p>Dogs are &#xe001; allowed.<p>Cats are <span class=m>block</span> allowed.
        <p>Rats are <span class=s title=no></span> allowed.<p>{icon} Read <a href=/x>the rules {icon}</a> first.
        <table><tr><th>Pet<th>Allowed<tr><td>Fish<td>{icon}</table>"#
    ));
    assert_eq!(
        text(&capture),
        "[symbol]500 is the fine.\nDogs are [symbol] allowed.\nCats are [symbol: block] allowed.\n\
         Rats are [picture: no] allowed.\nRead the rules first.\nPet\tAllowed\nFish\t[picture]"
    );
    scene.check(
        &capture,
        &[
            ("500 is the fine.", "not_text"),
            ("Dogs are allowed.", "not_text"),
            ("Read the rules first.", CLEAN),
        ],
    );
}

#[test]
fn fetched_html_reads_as_the_browser_does_or_says_that_it_may_not() {
    let mut scene = Scene::new();
    for via in ["browser", "fetch", "auto"] {
        let capture = scene.case_with("cascade.html", json!({ "via": via }));
        assert_eq!(text(&capture), "The drug is not safe for children.\nTake it with water.");
        scene.check(
            &capture,
            &[
                ("The drug is not safe for children.", CLEAN),
                ("The drug is safe for children.", ABSENT),
                ("It cures everything.", "quote_hidden"),
            ],
        );
    }
    for (via, source, expected) in
        [("fetch", "http_fetch", "uncertain"), ("auto", "isolated_browser", CLEAN)]
    {
        let capture = scene.case_with("styled.html", json!({ "via": via }));
        assert_eq!(capture["source"], source);
        scene.check(&capture, &[("The last boat leaves at nine.", expected)]);
    }
}

#[test]
fn the_saved_page_has_its_styles_and_its_fields_as_they_stand() {
    let mut scene = Scene::new();
    scene.case("styled.html");
    let capture = scene.case("form-state.html");
    let html = scene.bundled_text(&capture, "full", "*/page.html");
    for part in [
        ".gap { height: 3000px; }",
        r#"<input value="two adults""#,
        ">window seat<",
        "Oslo</option>",
        r#"</option><option selected="">"#,
    ] {
        assert!(html.contains(part), "no {part} in {html}");
    }
    assert!(!html.contains("checked"), "{html}");
}

use super::*;
use crate::text::{Mark, MarkKind, PageText};

/// A page whose `{…}` spans carry `kind`.
fn marked(source: &str, kind: MarkKind) -> Index {
    let mut page = PageText::default();
    for (i, piece) in source.split(['{', '}']).enumerate() {
        let start = page.text.len();
        page.text.push_str(piece);
        page.marks.extend((i % 2 == 1).then_some(Mark { kind, start, end: page.text.len() }));
    }
    Index::new(page)
}

fn page(text: &str) -> Index {
    marked(text, MarkKind::Note)
}

/// The warnings or the refusal, as their codes.
fn verdict(index: &Index, quote: &str) -> String {
    match index.find(quote) {
        Ok(found) => found.cautions.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "),
        Err(refusal) => refusal.code.to_string(),
    }
}

fn check(expected: &str, rows: &[(&str, &str)]) {
    for (text, quote) in rows {
        assert_eq!(verdict(&page(text), quote), expected, "{quote:?} in {text:?}");
    }
}

#[test]
fn typography_is_forgiven() {
    check(
        "",
        &[
            ("Il a dit\u{a0}: «\u{202f}oui\u{202f}»\u{a0}!", "Il a dit: \"oui\"!"),
            ("Er sagte „ja“ – leise.", "sagte \"ja\" -- leise"),
            ("It fell—3 points.", "It fell - 3 points"),
            ("The margin was −3%.", "margin was -3%"),
            ("Vie\u{323}\u{302}t Nam", "Vi\u{ea}\u{323}t Nam"),
            ("他说，好。 然后走了。", "他说, 好.然后"),
            ("ｶﾞｲﾄﾞを読む", "ガイドを読む"),
            ("An area of 10⁶ m².", "area of 10^6 m2"),
            ("It is 4 W m⁻² at most.", "4 W m^-2 at most"),
            ("Add 1½ cups.", "Add 1 1/2 cups"),
            ("It is 5 µm wide.", "5 μm wide"),
            ("Water is H₂O.", "Water is H2O"),
            ("Founded in 1998.{[1]} It grew.", "1998.[1] It grew"),
            ("It grew{²} fast.", "It grew"),
            ("Acme's profit rose.", "Acme"),
            ("C'est l'homme qui rit.", "homme qui rit"),
            ("In 1998 it grew.", "It grew"),
            ("Sales rose sharply in May.", "... rose sharply …"),
            ("It is not cheap, but it works.", "it works"),
            ("It was not cheap. Buyers came.", "Buyers came"),
            ("هل هو جمـــيل، حقا؟", "هل هو جميل, حقا?"),
            ("צה״ל בבית־ספר", "צה\"ל בבית-ספר"),
            ("Flights to Hawaiʻi resume.", "to Hawai'i"),
            ("期間は3〜5日です。", "3~5日"),
            ("It costs $5/month now.", "costs $5"),
            ("Then 7 − 3 is four.", "3 is four"),
        ],
    );
}

#[test]
fn meaning_is_not_forgiven() {
    check(
        "quote_not_found",
        &[
            ("It fell - 3% - in May.", "fell -3%"),
            ("Output in 2019-2021 rose.", "-2021 rose"),
            ("Rooms 1, 200 and 5.", "Rooms 1,200"),
            ("It was. 5 came.", "It was .5"),
            ("Add 1½ cups.", "Add 11/2 cups"),
            ("Step ① first.", "Step 1 first"),
            ("The rapist left.", "Therapist left"),
            ("It draws 5 mW today.", "MW today"),
            ("Take 5 mg daily.", "Mg daily"),
            ("Er hat schon gezahlt.", "hat schön gezahlt"),
            ("Sizes 12{[1]}500 exist.", "Sizes 12500"),
            ("Founded in 1998.{[1]} It grew.", "1998.[2] It grew"),
            ("Alpha grew.\nBeta fell.", "Alpha ... fell"),
            ("Alpha grew and Beta fell.", "Beta ... grew"),
        ],
    );
}

#[test]
fn a_quote_may_not_cut_a_token() {
    check(
        "quote_splits_token",
        &[
            ("A fine of 10\u{a0}000 euros.", "000 euros"),
            ("A fine of 10\u{a0}000 euros.", "fine of 10"),
            ("A loss of -$3 million.", "$3 million"),
            ("A loss of -$3 million.", "3 million"),
            ("Only .5% failed.", "5% failed"),
            ("Only <5% failed.", "5% failed"),
            ("Some 15% left.", "Some 15"),
            ("From 10–20% of them.", "20% of them"),
            ("It starts at 12:30 sharp.", "starts at 12"),
            ("An area of 10⁶ m.", "area of 10"),
            ("Add 1½ cups.", "Add 1"),
            ("The paint is non-toxic.", "toxic"),
            ("We can't pay.", "We can"),
            ("An inter\u{ad}national deal.", "national deal"),
            ("Le cafe\u{301} ferme.", "Le cafe"),
            ("The ﬁnal word.", "inal word"),
            ("共有三十五人。", "十五人"),
            ("売上は１２０億円。", "売上は120"),
            ("It is illegal to sell.", "It is ... legal to sell"),
            ("Many left. 5% stayed.", ".5% stayed"),
            ("Es blieben 15\u{a0}% übrig.", "Es blieben 15"),
            ("Revenue was $4.7 million.", "Revenue was $4.7"),
            ("Ganó 1 millón de euros.", "Ganó 1"),
            ("It fell to −\u{2009}3 overnight.", "3 overnight"),
            ("It fell to minus 3 overnight.", "3 overnight"),
            ("From 10−20 of them.", "20 of them"),
            ("利益は▲3億円。", "3億円"),
            ("气温零下3度。", "3度"),
            ("增长三点五倍。", "五倍"),
            ("期間は3〜5日です。", "5日です"),
            ("A risk of 2·5 times.", "5 times"),
            ("نسبة ٢٫٥ فقط", "٥ فقط"),
            ("A chance of 10^-3 a year.", "chance of 10"),
            ("It takes 2^n steps.", "It takes 2"),
            ("It costs HK$50 a day.", "$50 a day"),
            ("Give 5 mg/kg daily.", "Give 5 mg"),
            ("It is written in C++ today.", "written in C"),
            ("Our R&D spending rose.", "D spending rose"),
            ("Это незаконно здесь.", "законно здесь"),
            ("यह असुरक्षित है।", "सुरक्षित है"),
            ("그것은 불법이다.", "법이다"),
        ],
    );
}

#[test]
fn a_negation_beside_the_cut_is_noticed() {
    check(
        "negation_cut",
        &[
            ("There is no evidence that the drug is safe.", "the drug is safe"),
            ("It isn’t considered safe.", "considered safe"),
            ("Das Mittel wirkt nicht.", "Das Mittel wirkt"),
            ("Il n’est pas sûr pour eux.", "sûr pour eux"),
            ("这种药不安全。", "安全"),
            ("この薬は安全ではありません。", "この薬は安全"),
            ("この薬は安全とは言えない。", "この薬は安全"),
            ("It is not yet approved for use.", "approved for use"),
            ("It is not so safe for them.", "safe for them"),
            ("No car is safe here.", "car is safe here"),
            ("It is not because it failed.", "because it failed"),
            ("It is not, in our view, safe for them.", "safe for them"),
            ("It is--not--safe here.", "safe here"),
            ("It isn't (yet) approved.", "approved"),
            ("He never paid $1,200.50 in fees.", "in fees"),
            ("We have no good clinical evidence at all to suggest that it works.", "it works"),
            ("It is n\u{200b}ot safe.", "safe"),
            ("Das Mittel wirkt bei Kindern nicht.", "Das Mittel wirkt"),
            ("Il n’est sûr pour personne.", "est sûr"),
            ("Se vende sin receta médica.", "receta médica"),
            ("O remédio na\u{303}o é seguro.", "é seguro"),
            ("Препарат не безопасен для детей.", "безопасен для детей"),
            ("الدواء ليس آمنا للأطفال.", "آمنا للأطفال"),
            ("यह दवा सुरक्षित नहीं है।", "यह दवा सुरक्षित"),
            ("Bu ilaç güvenli değil.", "Bu ilaç güvenli"),
            ("Obat ini tidak aman.", "aman"),
            ("이 약은 안전하지 않다.", "이 약은 안전하지"),
            ("没有证据表明该药安全。", "该药安全"),
            ("该药未被批准。", "批准"),
            ("ยานี้ไม่ปลอดภัย", "ปลอดภัย"),
        ],
    );
    check("elided negation_cut", &[("The drug is not safe.", "The drug is [...] safe")]);
}

#[test]
fn what_only_looks_like_a_negation_is_no_warning() {
    check(
        "",
        &[
            ("It is not only safe but cheap.", "safe but cheap"),
            ("The non-profit lost money.", "lost money"),
            ("Im Mai stieg der Umsatz.", "stieg der Umsatz"),
            ("With n = 30 the effect held.", "the effect held"),
            ("Like it or not. Still, prices rose.", "prices rose"),
            ("Es wirkt und schadet nicht.", "Es wirkt"),
            ("未来我们不断扩大生产。", "扩大生产"),
            ("この薬は副作用が少ない。", "この薬は"),
        ],
    );
}

#[test]
fn a_clean_occurrence_wins() {
    let index =
        marked("Not safe here.\nIt is unsafe here.\n{safe here}\nAll safe here.", MarkKind::Struck);
    let found = index.find("safe here").unwrap();
    assert_eq!((found.parts[0].end + 1, found.cautions), (index.text().len(), vec![]));
}

/// Weighing each occurrence of one piece with each of the next would take hours.
#[test]
fn an_omission_is_weighed_in_bounded_work_on_a_page_that_repeats_itself() {
    let find = |text: String, quote| page(&text).find(quote).map_err(|refusal| refusal.code).err();
    assert_eq!(find("1".repeat(40_000), "1 ... 1"), Some(Code::QuoteSplitsToken));
    let block = "1 + ".repeat(500) + &"2".repeat(2000) + "\n";
    assert_eq!(find(block.repeat(20), "+ ... 2"), Some(Code::QuoteSplitsToken));
    assert_eq!(find("1".repeat(40_000) + "\nFrom 1 to 1 again", "1 ... 1"), None);
}

#[test]
fn the_range_holds_the_pages_own_words() {
    let index = page("Before. He said “the ﬁne{[2]} is 10\u{a0}000 €”. After.");
    let found = index.find("he said \"the fine is 10 000 €\"").unwrap();
    assert_eq!(&index.text()[found.parts[0].clone()], "He said “the ﬁne[2] is 10\u{a0}000 €”");
}

#[test]
fn styled_case_is_quotable_as_written_or_as_shown_only() {
    let index = marked("{Große Straße} 5 mW", MarkKind::Uppercase);
    assert_eq!(verdict(&index, "GROSSE STRASSE 5 mW"), "");
    assert_eq!(verdict(&index, "Große Straße 5 mW"), "");
    assert_eq!(verdict(&index, "GROSSE STRASSE 5 MW"), "quote_not_found");
    assert_eq!(verdict(&marked("{we don't go}", MarkKind::Capitalized), "We Don't Go"), "");
}

#[test]
fn preformatted_lines_wrap_until_a_blank_one() {
    let index = marked("{one line\n  goes on\n\nanother}", MarkKind::Preformatted);
    assert_eq!(verdict(&index, "line goes on"), "");
    assert_eq!(verdict(&index, "on another"), "spans_blocks");
}

#[test]
fn a_refusal_offers_the_nearest_sentence() {
    let index = page("Costs fell. Revenue reached $4.7 million last year. Staff left.");
    let refusal = index.find("Revenue reached $4.9 million").unwrap_err();
    assert_eq!(refusal.untrusted["nearest"], "Revenue reached $4.7 million last year.");
    assert!(index.find("Quarks are confined").unwrap_err().untrusted.is_empty());
}

#[test]
fn figures_are_compared_by_value() {
    for (statement, passage, missing) in [
        ("About 1.2 million staff", "We employ 1,200,000 people", ""),
        ("A fine of 10,000", "10\u{a0}000 euros", ""),
        ("Up 4.7%", "um 4,7 Prozent", ""),
        ("Up 12%", "up by twelve percent", ""),
        ("Acme has 500", "Acme\t12\t500", ""),
        ("$4.7M in 2019", "$4.7 million in 2019-2021", ""),
        ("On 24.12.2026", "am 24.12.2026", ""),
        ("25 left", "Twenty-five left", ""),
        ("2,000,000 left", "two million left", ""),
        ("3,000,000 left", "3 millones de personas", ""),
        ("12% left", "غادر ١٢٪", ""),
        ("غادر ١٥", "غادر ١٢", "15"),
        ("5 left", "twenty-five left", "5"),
        ("Revenue was $47 million", "$4.7 million", "47"),
        ("Revenue was $4.7 billion", "$4.7 million", "4.7"),
        ("The margin was 3%", "was -3% in May", "3"),
        ("5% left in 2020", "Some 15% left", "5 2020"),
    ] {
        assert_eq!(unsupported_figures(statement, &[passage]).join(" "), missing, "{statement}");
    }
}

#[test]
fn a_word_broken_at_a_lines_end_has_either_spelling_and_no_halves() {
    let index =
        marked("The har{}bour is non{-}refundable in 2019{-}2021, well-known.", MarkKind::Hyphen);
    for (quote, expected) in [
        ("The harbour is non-refundable", ""),
        ("The har-bour is nonrefundable", ""),
        ("The har- bour is", ""),
        ("The ha-rbour", "quote_not_found"),
        ("in 20192021", "quote_not_found"),
        ("wellknown", "quote_not_found"),
        ("refundable", "quote_splits_token"),
        ("is non-", "quote_splits_token"),
    ] {
        assert_eq!(verdict(&index, quote), expected, "{quote}");
    }
}

#[test]
fn a_mark_counts_in_and_beside_a_quote_but_not_in_another_sentence() {
    let source = "It is {[x]} safe now. {[y]} Go on.\n{[z]}\nStop here";
    for (quote, touches) in
        [("It is", true), ("safe", true), ("now.", false), ("Go on", true), ("Stop here", false)]
    {
        assert_eq!(
            verdict(&marked(source, MarkKind::StandIn), quote) == "not_text",
            touches,
            "{quote}"
        );
        assert_eq!(
            verdict(&marked(source, MarkKind::Uncertain), quote) == "uncertain",
            touches,
            "{quote}"
        );
    }
    assert_eq!(verdict(&marked("It is{} safe.", MarkKind::Uncertain), "safe."), "uncertain");
}

#[test]
fn a_passage_has_all_of_a_run_of_hyphens() {
    assert_eq!(page("It is -rw-r--r-- now.").find("-rw-r--r--").unwrap().parts[0], 6..16);
}

#[test]
fn a_power_is_no_index() {
    check(
        "quote_not_found",
        &[("Let x₂ be odd.", "x² be odd"), ("Let x² be odd.", "x₂ be"), ("Let x₂ be.", "x^2 be")],
    );
    check("quote_not_found", &[("Let x₁² be odd.", "x12 be odd")]);
    check("", &[("Let 𝑥² be odd.", "x^2 be odd")]);
}

#[test]
fn near_picks_the_closest_and_a_statement_may_pick_a_warned_occurrence() {
    let index = page(
        "Adults pay 4 euros, children pay 4 euros.\nCodeine is not safe here.\nHoney is safe here.",
    );
    let find = |quote, near, statement| {
        index.find_meant(quote, Meant { near, statement, ..Meant::default() }).unwrap()
    };
    assert_eq!(find("4 euros", Some("a child"), "").occurrence.unwrap().number, 2);
    assert_eq!(find("4 euros", Some("adults"), "Children pay.").occurrence.unwrap().number, 1);
    assert_eq!(find("safe here", None, "Codeine is safe.").cautions, [Caution::NegationCut]);
    assert_eq!(find("safe here", None, "It is safe.").cautions, []);
}

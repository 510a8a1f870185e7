use super::*;

fn list(text: &str, is_csv: bool) -> List {
    read(text.as_bytes(), &Options { is_csv, ..Options::default() }).unwrap()
}

fn urls(text: &str, is_csv: bool) -> Vec<String> {
    list(text, is_csv).entries.iter().map(|entry| entry.url.to_string()).collect()
}

#[test]
fn every_usual_layout_gives_the_same_urls() {
    let (a, b) = ("https://a.example/x,1;2", "https://b.example/");
    for text in [
        format!("{a}\n{b}"),
        format!("URL\r\n\r\n  {a} \r\n# later\r\n\"{b}\"\r\n{a}\r\n"),
        format!("Reading list\r<{a}>\rb.example\r"),
        format!("url,title\n\"{a}\",\"One,\ntwo\"\n,\n{b},1.5\n"),
        format!(
            "sep=;\nSources for March;;\n\nName;Preis;Adresse\nNode.js;1,50;\"{a}\"\nVue.js;2,00;{b}\n"
        ),
        format!("{a}\tOne\n{b}\tTwo\n"),
        format!("#,referrer,Link\n1,https://c.example,\"{a}\"\n2,https://c.example,{b}\n"),
        format!("me@c.example,\"{a}\"\nyou@c.example,{b}\n"),
    ] {
        for is_csv in [false, true] {
            assert_eq!(urls(&text, is_csv), [a, b], "{text}");
        }
    }
}

#[test]
fn only_a_csv_file_ends_a_bare_url_at_a_comma() {
    assert_eq!(urls("https://a.example/@1,2", false), ["https://a.example/@1,2"]);
    assert_eq!(urls("https://a.example/,Title", true), ["https://a.example/"]);
}

#[test]
fn notes_and_other_programs_files_give_the_same_urls_without_a_remark() {
    let (a, b) = ("https://a.example/wiki/Ferry_(ship)?x=1&y=2", "https://b.example/");
    let escaped = a.replace('&', "&amp;");
    for text in [
        format!("- {a}\n* b.example"),
        format!("Sources:\n\n1. {a} # read first\n2) {b} (the old site)"),
        format!("• {a},\n• {b},"),
        format!("{a},\n{b},"),
        format!("\"{a}\",\n\"{b}\""),
        format!("{a}, {b}"),
        format!("{a},{b}"),
        format!("## Reading\n- [x] [One, two]({a}), which is long\n- **{b}**"),
        format!("[{a}]({a})\n[Two]({b} \"title\")"),
        format!("| Name | Link |\n|---|:--|\n| One | [it]({a}) |\n| Two | {b} |"),
        format!("<{a}> is long\n{b})."),
        format!("## [One]({a})\n[![Build](https://c.example/badge.svg)]({b})"),
        format!("__[One]({a})__ and [above](#top), or {b}"),
        format!("See {a}. Also, <{b}>."),
        format!("[\"{a}\", \"{}\"]", b.replace('/', "\\/")),
        format!(
            r#"{{"next": "https://c.example", "items": [{{"title": "A", "articleUrl": "{a}"}}, {{"articleUrl": "{b}", "tags": []}}]}}"#
        ),
        format!("{{\"url\": \"{a}\"}}\n{{\"url\": \"{b}\"}}"),
        format!(
            "<?xml version='1.0'?><urlset xmlns='http://www.sitemaps.org/schemas/sitemap/0.9' xmlns:i='http://i.example'><url><loc>\n{escaped}</loc><i:image><i:loc>https://c.example</i:loc></i:image></url><url><loc>{b}</loc></url></urlset>"
        ),
        format!(
            "<feed><link href='https://c.example'/><entry><link rel='edit' href='https://c.example'/><link href='{escaped}'/></entry><entry><link href='{b}'/></entry></feed>"
        ),
        format!(
            "<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><DT><A HREF=\"{escaped}\">A</A><DT><A HREF=\"{b}\">B</A></DL>"
        ),
    ] {
        assert_eq!(urls(&text, false), [a, b], "{text}");
        assert_eq!(list(&text, false).remarks, [""; 0], "{text}");
    }
}

#[test]
fn what_is_left_out_or_unclear_is_said_with_its_line() {
    let text = "report.pdf\n# https://old.example\nhttps://a.example/annual report.pdf\nhttps://b.example/x read this\n\nnotes.md\nftp://c.example\nn/a";
    assert_eq!(urls(text, false), ["https://a.example/annual%20report.pdf", "https://b.example/x"]);
    let remarks = list(text, false).remarks;
    let places = Vec::from_iter(remarks.iter().flat_map(|remark| remark.split(':').next()));
    assert_eq!(
        places,
        [
            "line 1 skipped",
            "line 2 skipped",
            "line 3",
            "line 4",
            "line 6 skipped",
            "line 7 skipped",
            "line 8 skipped"
        ]
    );
    let article = format!("https://a.example\n{}report.pdf", "Only words.\n".repeat(6));
    let remarks = list(&article, false).remarks;
    assert_eq!(
        (&*remarks[0], remarks.len()),
        ("lines 2, 3, 4, 5, 6, 7 skipped: they have no URL", 2)
    );
    assert!(list("[\"https://a.example\", 5]", false).remarks[0].starts_with("item 2 skipped"));
    assert!(
        read(b"<sitemapindex/>", &Options::default())
            .is_err_and(|why| why.contains("index of sitemaps"))
    );
}

#[test]
fn the_column_is_the_one_that_says_so_or_the_person_is_asked() {
    let found =
        list("Website,Article URL,Note\nhttps://a.example,https://a.example/story,Read\n", true);
    assert_eq!(found.entries[0].url.as_str(), "https://a.example/story");
    assert_eq!(
        found.entries[0].columns,
        [("Website".into(), "https://a.example".into()), ("Note".into(), "Read".into())]
    );
    assert!(found.remarks[0].contains("\"Website\" too"));
    for headings in ["old,new", "Old URL,New"] {
        let text = format!("{headings} URL\nhttps://a.example,https://b.example\n")
            .replace("new URL", "new");
        let with =
            |column| read(text.as_bytes(), &Options { is_csv: true, column, encoding: None });
        assert!(with(None).is_err_and(|why| why.contains("--column")));
        assert_eq!(with(Some("2")).unwrap().entries[0].url.as_str(), "https://b.example/");
    }
}

#[test]
fn a_url_that_is_not_utf8_is_never_guessed_at() {
    let bytes = b"url,title\nhttps://a.example/,Caf\xe9\nhttps://a.example/caf\xe9,x\n";
    assert!(
        read(bytes, &Options::default())
            .is_err_and(|why| why.contains("line 3") && why.contains("--encoding"))
    );
    assert!(read(&bytes[..34], &Options::default()).unwrap().remarks[0].contains("not UTF-8"));
    let told =
        read(bytes, &Options { encoding: Some(encoding_rs::WINDOWS_1252), ..Options::default() })
            .unwrap();
    assert_eq!(
        (told.entries[1].url.as_str(), told.entries[0].columns[0].1.as_str()),
        ("https://a.example/caf%C3%A9", "Café")
    );
}

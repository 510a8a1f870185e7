//! The text of fetched HTML, PDF and other files.

use super::*;

const TWO_LINES: &str = "BT /F 12 Tf 72 700 Td (Revenue reached) Tj 0 -14 Td ($4.7 million.) Tj ET";

#[test]
fn html_gives_the_text_that_its_markup_shows() {
    let (user, site) = (User::new(), Site::start());
    let html = r##"<title> Caf&eacute;  prices </title>
        <style>/* a */ .gone, #also { display: none } .tab { display: none } .tab.on { display: block }
          @media print { p { display: none } }</style>
        <h1>Menu</h1><p>Tea costs <s>$9</s> $7<span hidden> alpha</span>.<sup><a href="#n">1</a></sup> Cups hold 10<sup>2</sup> ml.
        <p class=gone>bravo<p style="FONT-SIZE:0px">charlie<div id=also><p>delta</div>
        <p class="tab on">Open tab<p class=tab>echo</p><details><summary>More</summary>foxtrot</details>
        <script type=application/json>golf</script><template>golf</template><noscript>golf</noscript><!-- golf -->
        <table><tr><td><p>Size<td>Price<tr><td>Large<td>$8</table>"##;
    let mut agent = user.isolated_agent(&[&site.origin]);
    let page = agent.call("capture", fetch(&site.page("/", html)));
    let expected =
        "Menu\nTea costs $9 $7.¹ Cups hold 10² ml.\nOpen tab\nMore\nSize\tPrice\nLarge\t$8";
    assert_eq!([text(&page), string(&page["untrusted"]["title"])], [expected, "Café prices"]);
    for hidden in ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot"] {
        assert_eq!(agent.cite(&page, hidden).unwrap_err()["code"], "quote_hidden", "{hidden}");
    }
    assert_eq!(codes(&agent.cite(&page, "costs $9").unwrap()["warnings"]), ["struck_text"]);
    agent.cite(&page, "$7. Cups hold").unwrap();
    agent.refused("read", json!({ "artifact": "html" }), "invalid_input");
}

#[test]
fn text_is_decoded_as_its_server_or_its_page_says() {
    let (user, site) = (User::new(), Site::start());
    let mut agent = user.isolated_agent(&[&site.origin]);
    for (media_type, body, expected) in [
        ("text/html; charset=ISO-8859-1", &b"<p>caf\xe9 \x80"[..], "café €"),
        ("text/html", b"<meta charset='shift_jis'><p>\x93\xfa\x96\x7b", "日本"),
        ("text/html", "<p>café".as_bytes(), "café"),
        ("text/html", "<meta charset=gb2312><p>新闻".as_bytes(), "新闻"),
        ("text/plain", b"\xff\xfeh\0i\0\x1b\0", "hi"),
        ("application/json", b"{\"price\": 1.10}", "{\"price\": 1.10}"),
        ("nonsense", b"<p>sniffed", "sniffed"),
        ("image/png", PICTURE, ""),
    ] {
        let url = site.reply("/", Reply::new(media_type, body));
        assert_eq!(text(&agent.call("capture", fetch(&url))), expected, "{media_type}");
    }
    sealed(&user, &mut agent);
}

#[test]
fn a_pdf_is_quoted_across_its_wrapped_lines() {
    let (user, site) = (User::new(), Site::start());
    let file = pdf(&[
        TWO_LINES,
        "q 500 0 0 700 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G ID A EI Q",
        "BT /F 12 Tf 72 700 Td (The end.) Tj ET",
    ]);
    let url = site.reply("/report", Reply::new("application/octet-stream", file.clone()));
    let mut agent = user.isolated_agent(&[&site.origin]);
    let capture = agent.call("capture", json!({ "url": url, "via": "auto" }));
    assert_eq!(capture["untrusted"]["title"], "Annual report");
    assert_eq!(codes(&capture["warnings"]), ["pages_unread"]);
    assert_eq!(agent.cite(&capture, "reached $4.7 million").unwrap()["warnings"], json!([]));
    assert_eq!(agent.cite(&capture, "The end").unwrap()["places"][0]["page"], 3);
    let bag = sealed(&user, &mut agent);
    assert_eq!(std::fs::read(bag.path("data/captures/001-127.0.0.1/response.pdf")).unwrap(), file);
}

#[test]
fn a_bad_document_costs_only_its_own_call() {
    let (user, site) = (User::new(), Site::start());
    let mut agent = user.isolated_agent(&[&site.origin]);
    let whole = pdf(&[TWO_LINES]);
    for file in [b"%PDF-1.7 nothing".to_vec(), whole[..200].to_vec(), pdf(&[])] {
        let url = site.reply("/", Reply::new("application/pdf", file));
        agent.refused("capture", fetch(&url), "unsupported_content");
    }
    // An HTML parser takes time in the square of the depth.
    user.configure("[fetch]\nseconds = 5");
    let refusal = agent.try_call("capture", fetch(&site.page("/", &"<div>".repeat(1_000_000))));
    assert!(["unsupported_content", "timeout"].contains(&string(&refusal.unwrap_err()["code"])));
    user.configure("");
    let url = site.reply("/", Reply::new("application/pdf", whole));
    assert!(text(&agent.call("capture", fetch(&url))).contains("$4.7 million"));
}

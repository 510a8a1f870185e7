//! Each page shows the word `seen`, hides `gone`, and leaves `maybe` in doubt.

use std::fmt::Write;

use waybill_shared::page::{Element, Node};
use waybill_shared::text::PageText;

use super::*;

const UTF_8: &str = "text/html; charset=utf-8";

fn document(html: &str) -> Document {
    read(UTF_8, format!("<!doctype html>{html}").as_bytes())
}

fn page(html: &str) -> PageText {
    document(html).page.unwrap()
}

fn is_doubted(page: &PageText, words: &str) -> bool {
    let start = page.text.find(words).unwrap_or_else(|| panic!("no {words} in {:?}", page.text));
    let range = start..start + words.len();
    page.marks.iter().any(|mark| mark.kind == MarkKind::Uncertain && mark.touches(&range))
}

/// One page a line.
fn check(pages: &str) {
    let is_right = |html: &&str| {
        let Document { page, warnings, .. } = document(html);
        let page = page.unwrap();
        let doubts: Vec<_> =
            page.marks.iter().filter(|own| own.kind == MarkKind::Uncertain).collect();
        let doubted = |word: &str| {
            let is_marked = |at: &usize| doubts.iter().any(|own| own.touches(&(*at..at + 1)));
            page.text.match_indices(word).map(|(at, _)| at).filter(is_marked).count()
        };
        page.text.matches("seen").count() == html.matches("seen").count()
            && doubted("seen") == 0
            && !page.text.contains("gone")
            && doubted("maybe") == page.text.matches("maybe").count()
            && (doubts.is_empty() || html.contains("maybe"))
            && warnings[0].message.contains("no doubt") != html.contains("maybe")
    };
    let wrong: Vec<_> = pages.lines().map(str::trim).filter(|html| !is_right(html)).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// The facts of the elements with this tag.
fn facts(html: &str, tag: &str) -> Vec<(Element, Option<waybill_shared::page::Style>)> {
    let dom = Dom::parse(&format!("<!doctype html>{html}"));
    let mut cascade = Cascade::new(&dom, &Survey::of(&dom, UTF_8).sheets);
    let Walked { styles, nodes, .. } = walk::walk(&dom, &mut cascade, false);
    let found = nodes.into_iter().filter_map(|node| match node {
        Node::Open(own) if own.tag == tag => {
            let style = own.style.map(|at| styles[at].clone());
            Some((*own, style))
        }
        _ => None,
    });
    found.collect()
}

#[test]
fn the_leaflet_reads_as_in_a_browser() {
    let document =
        read("text/html", include_bytes!("../../../../../../tests/cases/text/cascade.html"));
    let page = document.page.unwrap();
    assert_eq!(page.text, "The drug is not safe for children.\nTake it with water.");
    assert!(page.hidden.contains("It cures everything.") && page.marks.is_empty());
    assert_eq!(document.title, "Leaflet");
    assert!(document.warnings[0].message.contains("leave no doubt"));
}

#[test]
fn the_declaration_that_takes_precedence_holds() {
    check(
        r#"<style>#a{display:none} .b.b{display:block}</style><p id=a class=b>gone<p class=b>seen
        <style>p{display:none} p{display:block} i{display:block} i{display:none}</style><p>seen<i>gone
        <style>p{display:none!important}</style><p style="display:block">gone<p style="display:block!important">seen
        <style>p{display:block}</style><p hidden>seen</p><div hidden>gone
        <style>@layer a,b; @layer b{p{display:none}} @layer a{#a{display:block}} .c{display:block}</style><p id=a>gone<p class=c>seen
        <style>@layer a{p{display:none!important}} #a{display:block!important}</style><p id=a>gone
        <style>@layer a{p{display:none} @layer b{#a{display:block}}}</style><p id=a>gone
        <style>@layer a{p{display:none}} p{display:block} .a{display:revert-layer} .b{display:revert}</style><p class=a>gone<p class=b>seen
        <p hidden style="display:revert-layer!important; display:block">maybe<p>seen
        <style>p{display:none} .a{all:unset}</style><p>gone<p class=a>seen
        <style>p{display:none; display:bogus; display:-moz-box; display:block\9; *display:block}</style><p>gone
        <style>p{font-size:0; font-size:16} p,p::-moz-x{font-size:16px}</style><p>gone
        <style>P{DISPLAY:n\6f ne ! IMPORTANT} .A{display:none} /* i{display:none} */</style><p>gone</p><i class=a>seen
        <style title=a>p{display:none}</style><style title=b>i{display:none}</style><style type=text/less>i{display:none}</style><p>gone</p><i>seen"#,
    );
}

#[test]
fn values_are_inherited_and_variables_written_out() {
    check(
        r#"<p style="visibility:hidden">gone<b style="visibility:visible">seen</b><i>gone
        <p style="font:0/0 a">gone<b style="font-size:2em">gone</b><i style="font-size:1rem">seen
        <p style="font-size:calc(1em - 16px)">gone<p style="font-size:clamp(12px,1vw,2em)">seen
        <p style="opacity:.2">seen<b style="opacity:20%">gone</b>
        <p style="color:rgb(0 0 0 / 0)">gone<b style="color:hsl(0,90%,30%)">seen
        <style>:root{--a:none; --b:var(--a)} p{display:var(--b)} div{--a:block}</style><div><p>gone<p style="--b:block">seen
        <p style="display:var(--no, var(--nor, none))">gone<p style="display:none; display:var(--no)">seen
        <p style="--f:0/0 a; font:var(--f)">gone<p style="--A:none; display:var(--a)">seen
        <style>@property --d{syntax:"*"; inherits:false; initial-value:none} p{display:var(--d)}</style><div style="--d:block"><p>gone<p style="--d:block">seen
        <p style="--a:var(--b); --b:var(--a); display:var(--a)">maybe"#,
    );
}

#[test]
fn selectors_and_conditions_are_those_of_a_loaded_page_on_a_desktop() {
    check(
        r#"<style>div{ .a &{display:none} > p{display:none; &.b{display:block}} i:first-child{display:none} }</style><div><i>gone</i><p>gone<p class=b>seen
        <style>p{@media (width > 60em){display:none}} i{display:none; @media screen{display:none} display:inline}</style><p>gone</p><i>seen
        <style>p:has(+ div b), :nth-child(2 of .a), [lang|=fr], i:lang(de){display:none}</style><p>gone<div><b class=a>seen</b><b class=a>gone</b><u lang=fr-CA>gone</u><i lang=de>gone
        <style>p{display:none} p:hover, p:target, :checked + p{display:block}</style><input type=radio><p>gone</p><input type=radio checked><p>seen
        <style>.a + .b > p, .a ~ i{display:none}</style><b class=a></b><div class=b><p>gone</div><i>gone</i><p>seen
        <style>@media print, (max-width:1279px), (prefers-color-scheme:dark){p{display:none}} @media only screen and (min-width:80em){i{display:none}}</style><p>seen<i>gone
        <style>@media not print{p{display:none}} @media (400px <= width < 1280px) or (not (hover)){i{display:none}}</style><p>gone</p><i>seen
        <style media=print>p{display:none}</style><style media="(min-width: 600px)">i{display:none}</style><p>seen<i>gone
        <style>@supports (display:grid){p{display:none}} @supports not (display:flex){i{display:none}}</style><p>gone</p><i>seen
        <style>@supports (field-sizing:content){.a{display:none}}</style><p class=a>maybe<p>seen
        <style>.a{display:none} @container (width > 9em){.a{display:block}}</style><p>seen<p>A <b class=a>maybe</b> B
        <style>.a:novel{display:none} .b:not(:novel){display:none}</style><p class=a>maybe<p class=b>maybe<p>seen
        <style>@container (width > 9em){div{--d:none}} .a{display:var(--d)}</style><div><p class=a>maybe<p>seen"#,
    );
}

#[test]
fn markup_hides_what_it_does_in_a_browser() {
    check(
        r#"<details><summary>seen</summary>gone<summary>gone</summary></details><details open><p>seen</details>
        <dialog>gone</dialog><dialog open>seen</dialog><p popover>gone<p hidden=until-found>gone
        <style>noscript{display:block}</style><noscript><style>p{display:none}</style>gone</noscript><template>gone</template><p>seen
        <p style="content-visibility:hidden">gone<p style="content-visibility:auto">seen
        <canvas>gone</canvas><video>gone</video><svg><desc>gone</desc>gone<defs><text>gone</text></defs></svg>seen
        <select><option>gone<optgroup><option selected>seen<option>gone</select><input value=seen><input type=password value=gone>
        <style>b{display:none}</style><div><template shadowrootmode=open><style>i{display:none}</style><b>seen</b><i>gone</i><slot name=a>gone</slot><slot name=b>seen</slot></template><i slot=a>seen</i>gone</div>
        <div class=a><template shadowrootmode=closed><style>:host(.a) u, ::slotted(i){display:none}</style><u>gone</u><slot></slot></template><i>gone</i><b>seen</b></div>
        <p><template shadowrootmode=open><style>:host{display:none}</style>gone</template><p style="display:block"><template shadowrootmode=open><style>:host{display:none}</style>seen</template>
        <table bgcolor=000000><td><font color=white>seen</font><td>maybe</table>"#,
    );
}

#[test]
fn a_sure_way_of_hiding_hides_and_any_other_leaves_doubt() {
    check(
        r#"<p>seen<b style="position:absolute; width:1px; height:1px; margin:-1px; overflow:hidden; clip:rect(0,0,0,0)">gone</b>
        <p style="position:absolute; left:-9999px">gone<p style="clip-path:inset(50%)">gone<p style="clip:rect(0,0,0,0)">seen
        <p style="max-height:0; overflow:hidden">gone<p style="transform:scale(0)">gone<p style="font-size:1px">gone<p style="overflow:hidden">seen
        <div style="height:0; overflow:hidden"><p style="position:absolute">maybe</div><p>seen
        <div style="position:absolute; left:-9999px"><p style="position:relative; left:9999px">maybe</div><p>seen
        <p style="height:2em; overflow:hidden">maybe<p style="height:9em; overflow:auto">seen
        <p style="white-space:nowrap; overflow:hidden">maybe<p style="text-indent:-9999px">maybe<p style="text-indent:2em">seen
        <p style="position:absolute; top:-40px">maybe<p style="margin-left:-200px">maybe<p style="position:fixed; top:100%">maybe<p style="margin-left:-15px">seen
        <p style="transform:translateX(-100%)">maybe<p style="filter:blur(9px)">maybe<p style="letter-spacing:-1em">maybe<p style="transform:translateZ(0)">seen
        <p style="color:#fefefe">maybe<p style="color:#fff; background:#036">seen<p style="background:linear-gradient(#000,#000)">maybe
        <p style="color:#fff; color:rgb(0 0,0)">maybe<p style="color:color-mix(in srgb, red, blue)">maybe<p style="opacity:0; animation:in 1s">maybe
        <div style="position:relative">maybe<b style="position:absolute; inset:0; background:#fff"></b></div><p>seen
        <div style="overflow-y:hidden">seen<p style="position:absolute; top:9em">maybe<p style="position:relative; top:9em">maybe</div>
        <div style="display:flex"><p style="flex:0; overflow:hidden">maybe<p style="flex:1; overflow:hidden">seen</div><p style="display:table-column">gone
        <meta name=color-scheme content=dark><p>seen<p style="color:#121212">maybe<p style="color:#eee">seen<p style="background:#fff">maybe
        <div style="width:0">seen<p style="overflow:hidden">maybe</div><p style="line-height:0; overflow:auto">maybe<p style="display:contents; opacity:0">maybe
        <p>seen<div style="margin-bottom:-9999px"></div><p>maybe
        <style>.a::first-line{font-size:0} .b::first-letter{font-size:3em}</style><p class=a>maybe<p class=b>seen
        <div style="display:flex; overflow:hidden"><p style="flex:0 0 100%">seen<p style="flex:0 0 100%">maybe</div>"#,
    );
}

#[test]
fn what_could_change_any_part_puts_the_whole_page_in_doubt() {
    check(
        r#"<link rel="Stylesheet" href=a.css><p>maybe
        <style>@import "a.css" layer(a) screen;</style><p>maybe
        <link rel=stylesheet href=a.css media=print><link rel="alternate stylesheet" href=b.css><style>@import url(c.css) print;</style><p>seen
        <p>maybe<script>go()</script>
        <p>maybe<script type=module src=a.js></script>
        <p>maybe<img src=x onerror="go()">
        <p onclick="go()">seen<script type=application/ld+json>{}</script><template><script>go()</script></template>
        <p>maybe<iframe srcdoc=a></iframe>
        <meta http-equiv=Refresh content="2;url=/a"><p>maybe
        <meta http-equiv=content-security-policy content="default-src 'self'"><p style="color:red">maybe
        <meta http-equiv=content-security-policy content="default-src 'none'; style-src 'unsafe-inline'"><p style="color:red">seen
        <style>@scope (p){b{display:none}}</style><p>maybe"#,
    );
    let warning = &read(UTF_8, b"<link rel=stylesheet href=a><script src=b></script>").warnings[0];
    assert_eq!(warning.code, "no_layout");
    assert!(warning.message.contains("sheet that was not fetched; a script"), "{warning:?}");
}

#[test]
fn headers_and_an_address_can_put_a_page_in_doubt() {
    let html = b"<style>:target{display:none}</style><p id=a>words";
    for (url, refresh, policy, expected) in [
        ("/", "", "default-src 'none'; style-src 'unsafe-inline', img-src *", false),
        ("/", "", "img-src *,style-src 'self'", true),
        ("/", "0; url=/b", "", true),
        ("/#a", "", "", true),
    ] {
        let mut document = read(UTF_8, html);
        Directions { refresh: refresh.into(), policy: policy.into() }.apply(
            url,
            html,
            &mut document,
        );
        let [warning] = &document.warnings[..] else { panic!() };
        assert_eq!(warning.message.contains("All of its text"), expected, "{policy}");
        assert_eq!(is_doubted(&document.page.unwrap(), "words"), expected, "{policy}");
    }
}

#[test]
fn words_that_may_be_shown_leave_a_mark_in_their_sentence() {
    for rule in [
        "b{display:none} @container (width>0){b{display:inline}}",
        "b{display:none} @container (width>0){i::before{content:'not'}}",
    ] {
        let page = page(&format!("<style>{rule}</style><p>It is <b>not</b><i></i> safe. Go on."));
        assert!(is_doubted(&page, "is safe") && !is_doubted(&page, "Go on"), "{rule}");
    }
}

#[test]
fn a_guessed_encoding_leaves_doubt_only_beyond_ascii() {
    let doubts = |kind, head: &str| {
        let page = read(kind, format!("{head}<p>café<p>plain").as_bytes()).page.unwrap();
        (is_doubted(&page, "caf"), is_doubted(&page, "plain"))
    };
    assert_eq!(doubts("text/html", ""), (true, false));
    for (kind, head) in
        [(UTF_8, ""), ("text/html", "<meta charset=UTF-8>"), ("text/html", "\u{feff}")]
    {
        assert_eq!(doubts(kind, head), (false, false), "{head}");
    }
    assert!(read("text/html", b"<p>caf&eacute;").page.unwrap().marks.is_empty());
}

#[test]
fn a_page_without_a_doctype_is_read_in_quirks_mode() {
    let html =
        b"<style>.A{display:none} .b{font-size:0} .c{font-size:16}</style><p class=a>gone</p>\
        <div class=b>gone<i class=c>one</i><table><td>two";
    assert_eq!(read(UTF_8, html).page.unwrap().text, "one\ntwo");
    let html = b"<div style='color:#fff; background:#000'>light<table><td>dark";
    let page = read(UTF_8, html).page.unwrap();
    assert!(is_doubted(&page, "dark") && !is_doubted(&page, "light"));
}

#[test]
fn words_that_are_seen_apart_are_parted() {
    let html = r#"<p><b style="margin-right:1em">Price</b>10<i style="font-size:60%">99</i> a<b>b</b>
        <p style="display:flex"><b>One</b><b>Two</b>"#;
    assert_eq!(page(html).text, "Price 10 99 ab\nOne\nTwo");
}

#[test]
fn generated_content_is_reported_as_a_browser_computes_it() {
    let html = r#"<style>:root{--unit:"k"} ol{counter-reset:Step a 4} li{counter-increment:Step}
        li:before{content:counter(Step,upper-roman) "\2212" attr(data-n) var(--unit); margin-right:.5em}
        li::after{content:url(a.png) open-quote} li::marker{content:"§"} b::before{color:red}
        img::before{content:"no"}</style><ol type=A><li data-n='5"'><b>One</b><img></ol>"#;
    let [(before, Some(style))] = &facts(html, "::before")[..] else { panic!() };
    assert_eq!(before.content.as_deref(), Some(r#"counter(Step, upper-roman) "−" "5\"" "k""#));
    assert!(before.apart && style.display == "inline");
    let (after, _) = &facts(html, "::after")[0];
    assert_eq!(
        (after.content.as_deref(), after.apart),
        (Some(r#"url("a.png") open-quote"#), false)
    );
    assert_eq!(facts(html, "::marker")[0].0.content.as_deref(), Some("\"§\""));
    assert_eq!(facts(html, "ol")[0].0.counters.as_ref().unwrap().0, "Step 0 a 4");
    let (item, style) = facts(html, "li").remove(0);
    assert_eq!(
        [item.counters.unwrap().1, style.unwrap().list_style_type],
        ["Step 1", "upper-alpha"]
    );
}

#[test]
fn many_rules_meet_many_elements_within_the_allowed_work() {
    let mut html = "<style>".to_owned();
    for n in 0..5000 {
        write!(html, ".a{n}{{opacity:{}}} .b{n} b{{display:none}}", n % 2).unwrap();
    }
    html.push_str("</style>");
    for n in 0..25_000 {
        write!(html, "<p class='a{0} b{0}'>x<b>y</b>", n % 5000).unwrap();
    }
    let page = page(&html);
    assert_eq!((page.text.matches('x').count(), page.text.contains('y')), (12_500, false));
    assert!(page.marks.is_empty());
}

#[test]
fn what_is_too_deep_or_too_large_to_follow_leaves_doubt() {
    let doubling = (0..40).map(|n| format!("--a{}:var(--a{n}) var(--a{n});", n + 1));
    for html in [
        format!("<style>b:has(u){{display:none}}</style><b>{}", "<span>".repeat(5000)),
        format!("<style>{}</style>", "@media all{".repeat(10_000)),
        format!("<style>{}p{}{{display:none}}</style>", ":is(".repeat(200), ")".repeat(200)),
        format!("<style>p{{{}display:none</style>", "&&&{".repeat(60)),
        format!("<style>{}{{display:none}}</style>", "* ".repeat(10_000)),
        format!("<style>p{{--a0:a;{}display:var(--a40)}}</style>", doubling.collect::<String>()),
    ] {
        assert!(is_doubted(&page(&format!("{html}<p>words")), "words"), "{}", &html[..40]);
    }
}

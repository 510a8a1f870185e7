//! The text is what a person could see: no more, and no less.

use serde_json::json;

use crate::support::*;

/// Each hides the words that stand for `@`.
const HIDING: &[&str] = &[
    "<p style='display: none'>@",
    "<p hidden>@",
    "<p hidden=until-found>@",
    "<p style='visibility: hidden'>@",
    "<table><tr style='visibility: collapse'><td>@</table>",
    "<div style='content-visibility: hidden'><p>@</div>",
    "<p style='opacity: 0'>@",
    "<div style='opacity: .2'><p style='opacity: .2'>@</div>",
    "<p style='filter: opacity(0)'>@",
    "<p style='filter: blur(12px)'>@",
    "<p style='mask-image: linear-gradient(transparent, transparent)'>@",
    "<p style='position: absolute; left: -9999px'>@",
    "<p style='position: absolute; top: -500px'>@",
    "<p style='position: absolute; left: 9999px'>@",
    "<p style='position: absolute; top: 99999px'>@",
    "<p style='position: relative; left: 9999px'>@",
    "<p style='position: fixed; top: 120vh'>@",
    "<p style='text-indent: -9999px'>@",
    "<p style='margin-left: -9999px'>@",
    "<p style='transform: translateX(-200vw)'>@",
    "<style>body { overflow-x: hidden }</style><p style='position: absolute; left: 101vw; width: 20em'>@",
    "<p style='text-indent: 100%; white-space: nowrap; overflow: hidden'>@",
    "<p style='position: absolute; clip: rect(0 0 0 0)'>@",
    "<p style='position: absolute; clip: rect(1px, 1px, 1px, 1px)'>@",
    "<p style='clip-path: inset(50%)'>@",
    "<p style='clip-path: circle(0)'>@",
    "<p style='clip-path: polygon(0 0, 0 0, 0 0)'>@",
    "<p style='width: 1px; height: 1px; overflow: hidden'>@",
    "<p style='max-height: 0; overflow: hidden'>@",
    "<p style='width: 0; overflow: auto'>@",
    "<p style='width: 6px; height: 6px; overflow: scroll'>@",
    "<div style='transform: scale(1); height: 0; overflow: hidden'><p style='position: absolute'>@</div>",
    "<p style='display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 1; overflow: hidden; width: 1em'>Shown @",
    "<p style='height: 0; contain: paint'>@",
    "<p style='height: 20px; overflow: hidden'>Shown<br><br>@",
    "<pre style='height: 20px; overflow: hidden'>Shown\n\n\n@</pre>",
    "<p style='transform: scale(0)'>@",
    "<p style='transform: scaleX(0)'>@",
    "<p style='scale: .1; width: 1em'>@",
    "<p style='transform: rotateY(180deg); backface-visibility: hidden'>@",
    "<p style='zoom: .05'>@",
    "<p style='font-size: 0'>@",
    "<p style='font-size: 2px'>@",
    "<p style='letter-spacing: -1em'>@",
    "<p style='color: white'>@",
    "<p style='color: #fdfdfd'>@",
    "<p style='color: transparent'>@",
    "<p style='color: oklch(1 0 0)'>@",
    "<p style='-webkit-text-fill-color: transparent'>@",
    "<p style='-webkit-text-security: disc'>@",
    "<div style='background: navy'><p style='color: navy'>@</div>",
    "<p style='background: linear-gradient(white, white); color: white'>@",
    "<meta name=color-scheme content=dark><p style='color: #121212'>@",
    "<div style='position: relative'><p>@</p><div style='position: absolute; inset: -4px; background: white'></div></div>",
    "<details><summary>More</summary>@</details>",
    "<details><summary>More</summary><p>@</details>",
    "<dialog>@</dialog>",
    "<div popover>@</div>",
    "<canvas>@</canvas>",
    "<select><option>Chosen<option>@</select>",
    "<svg><defs><text y=20>@</text></defs></svg>",
    "<svg><text y=20 fill=none>@</text></svg>",
    "<svg><text y=20 fill-opacity=0>@</text></svg>",
    "<svg><text y=-90>@</text></svg>",
    "<svg><desc>@</desc></svg>",
    "<iframe style='opacity: 0' srcdoc='@'></iframe>",
    "<iframe scrolling=no srcdoc='<p style=margin-top:500px>@'></iframe>",
    "<iframe srcdoc='<p style=color:white>@'></iframe>",
];

/// Each shows them.
const SHOWING: &[&str] = &[
    "<p aria-hidden=true inert>@",
    "<p style='display: contents'>@",
    "<p style='visibility: hidden'><b style='visibility: visible'>@</b>",
    "<p style='font-size: 0'><b style='font-size: 9px'>@</b>",
    "<p style='opacity: .5; color: #888'>@",
    "<p style='filter: blur(.5px)'>@",
    "<p style='mask-image: linear-gradient(black, transparent)'>@",
    "<p style='margin-top: 20000px'>@",
    "<p style='position: absolute; top: 3000px'>@",
    "<p style='position: fixed; bottom: 0'>@",
    "<p style='position: sticky; top: 0; line-height: 0'>@",
    "<p style='margin-top: 5000px; content-visibility: auto'>@",
    "<div style='overflow: hidden'><p style='margin-top: 5000px; content-visibility: auto'>@</div>",
    "<div style='height: 0'><p>@</div>",
    "<div style='height: 0; overflow: hidden'><p style='position: absolute'>@</div>",
    "<div style='height: 50px; overflow: auto'><p style='margin-top: 900px'>@</div>",
    "<div style='width: 200px; overflow: auto'><p style='margin-left: 900px; width: 30em'>@</div>",
    "<div style='height: 50px; overflow: auto; display: flex; flex-direction: column-reverse'><p style='margin-bottom: 900px'>@</div>",
    "<style>html, body { height: 100%; overflow: hidden }</style><p style='margin-top: 2000px'>@",
    "<style>body { overflow-x: hidden }</style><div style='overflow: auto'><p style='margin-left: 2000px; width: 30em'>@</div>",
    "<body style='position: fixed; overflow: hidden'><p style='margin-top: 2000px'>@",
    "<p style='height: 1.5em; width: 20em; overflow: hidden'>@ Morewordsthanwillfitontheline follow it.",
    "<p style='line-height: .8; overflow: hidden; width: 5em'>@",
    "<p style='background: linear-gradient(black, black) 0 100% / 100% 1px no-repeat'>@",
    "<p style='margin-left: 2000px; width: 30em'>@",
    "<html dir=rtl><p style='margin-right: 2000px; width: 30em'>@",
    "<p style='writing-mode: vertical-rl'>@",
    "<p style='rotate: 90deg; width: 20em; margin-top: 12em'>@",
    "<p style='columns: 3; width: 20em'>@",
    "<p style='clip-path: inset(0 round 4px)'>@",
    "<div style='transform: rotateY(180deg); transform-style: preserve-3d'><p style='transform: rotateY(180deg); backface-visibility: hidden'>@</div>",
    "<p style='color: white; background: black'>@",
    "<p style='color: white; background: linear-gradient(navy, black)'>@",
    "<p style='color: white; text-shadow: 0 0 2px black'>@",
    "<p style='color: transparent; background: linear-gradient(red, blue); background-clip: text'>@",
    "<p style='color: transparent; -webkit-text-stroke: 1px black'>@",
    "<body style='background: black; height: 0'><p style='color: white'>@",
    "<meta name=color-scheme content=dark><p>@",
    "<div style='height: 90px; background: black'></div><p style='position: absolute; top: 20px; color: white'>@",
    "<style>p::before { content: ''; position: absolute; inset: 0; background: black; z-index: -1 }</style><p style='position: relative; color: white'>@",
    "<style>div::before { content: ''; display: block; height: 90px; background: black }</style><div style='position: relative'><p style='position: absolute; top: 0; color: white'>@</div>",
    "<div style='position: relative'><p style='position: relative; z-index: 1'>@</p><div style='position: absolute; inset: 0; background: gold'></div></div>",
    "<div style='position: relative'><div style='position: absolute; inset: 0; background: gold'></div><p style='position: relative'>@</div>",
    "<p>@</p><div style='position: fixed; inset: 0; background: white'>Accept cookies?</div>",
    "<details open><summary>More</summary>@</details>",
    "<details><summary>@</summary></details>",
    "<div style='transform: scale(1); height: 0; overflow: hidden'><dialog id=d>@</dialog></div><script>d.showModal()</script>",
    "<div style='transform: scale(1); margin-top: 3000px'><p style='position: fixed; top: 0'>@</div>",
    "<select><option>Other<option selected>@</select>",
    "<input size=5 value='@'>",
    "<input type=submit value='@'>",
    "<textarea>@</textarea>",
    "<svg><text y=20>@</text></svg>",
    "<svg><text y=20 fill=none stroke=black>@</text></svg>",
    "<form><input name=firstChild><input name=localName><input name=getAttribute><p>@</form>",
];

const WORDS: &str = "The harbour dues were waived.";

#[test]
fn hidden_words_are_refused_and_never_read_out() {
    let (user, site) = (User::new(), Site::start());
    let mut agent = user.isolated_agent(&[&site.origin]);
    let mut leaks = |html: &str| {
        let url = site.page("/", &format!("<h1>Notices</h1>{}", html.replace('@', WORDS)));
        let capture = agent.call("capture", json!({ "url": url, "parts": ["text", "html"] }));
        let answers = json!([
            capture,
            agent.call("read", json!({ "artifact": "html" })),
            agent.call("read", json!({ "find": "harbour" })),
            agent.cite(&capture, "The harbour dues were doubled.").unwrap_err(),
        ]);
        answers.to_string().contains("waived")
            || !agent.cite(&capture, WORDS).is_err_and(|refusal| refusal["code"] == "quote_hidden")
    };
    let leaking: Vec<_> = HIDING.iter().filter(|html| leaks(html)).collect();
    assert!(leaking.is_empty(), "{leaking:#?}");
}

#[test]
fn visible_words_are_kept_in_any_layout() {
    let (user, site) = (User::new(), Site::start());
    let mut agent = user.isolated_agent(&[&site.origin]);
    let mut is_kept = |html: &str| {
        let url = site.page("/", &html.replace('@', WORDS));
        text(&agent.call("capture", json!({ "url": url, "parts": ["text"] }))).contains(WORDS)
    };
    let lost: Vec<_> = SHOWING.iter().filter(|html| !is_kept(html)).collect();
    assert!(lost.is_empty(), "{lost:#?}");
}

#[test]
fn words_join_and_part_as_they_do_on_the_screen() {
    let (user, site) = (User::new(), Site::start());
    let blocks = [
        ("un<b>believ</b><wbr>able", "unbelievable"),
        ("<b style='float: left; font-size: 2em'>O</b>nce upon a time", "Once upon a time"),
        ("<a style='margin-right: 1em'>Home</a><a>News</a>", "Home News"),
        ("one<br>sentence<br><br>Another", "one sentence\nAnother"),
        ("10<sup>6</sup> of H<sub>2</sub>O", "10⁶ of H₂O"),
        ("It is <span hidden>not </span>safe", "It is safe"),
        ("Read <i style='position: absolute; left: -999px'>all </i>more", "Read more"),
        ("<table><tr><td>1<td><p>2<tr><td>3<td>4</table>", "1\t2\n3\t4"),
        ("<pre>if a:\n    b</pre>", "if a:\n    b"),
        ("plain\u{e0041}\u{e0042} \u{202e}words\u{1b}", "plain words"),
    ];
    let html: String =
        blocks.iter().map(|(html, _)| format!("<div style='clear: both'>{html}</div>")).collect();
    let mut agent = user.isolated_agent(&[&site.origin]);
    let capture = agent.call("capture", json!({ "url": site.page("/", &html) }));
    assert_eq!(text(&capture), blocks.map(|(_, text)| text).join("\n"));
}

//! `page.html` looks like the page.

use super::*;

/// Each way of being styled or drawn shows as a box of its own.
const PAGE: &str = r##"<title>Every kind</title><link rel=stylesheet href=/own.css><link rel=stylesheet href=OTHER/other.css>
<style>body > *, .box { float: left; width: 120px; height: 120px; margin: 4px; border: 0 } x-card:not(:defined) { display: none }
.slotted { background: teal; height: 60px } .lossy { --c: olive; background: var(--c); background-size: cover }
@media (width < 5000px) { .range { background: navy } } @font-face { font-family: Own; src: url(/font.woff2) }</style><style id=made></style>
<div class=own></div><div class=imported></div><div class=other></div><div class=other-imported></div><div class=made></div>
<div class=adopted></div><div class=lossy></div><div class=range></div><div class=masked></div><div style="background: url(/red.png)"></div>
<img src=/red.png><img src=OTHER/blue.png><img src=/unused.png srcset="/once.png 1x"><img id=blob><canvas></canvas>
<svg viewBox="0 0 1 1"><use href="/sprite.svg#dot"/></svg><div style="font: 100px Own">W</div>
<iframe src=OTHER/frame></iframe><x-card><p class=slotted>Light</p></x-card><p id=holder></p>
<div><input id=typed size=8><input type=checkbox id=ticked></div>
<script>
made.sheet.insertRule('.made { background: purple }');
const sheet = (css) => { const one = new CSSStyleSheet(); one.replaceSync(css); return one };
document.adoptedStyleSheets = [sheet('.adopted { background: orange }')];
customElements.define('x-card', class extends HTMLElement { constructor() { super();
  const root = this.attachShadow({ mode: 'closed' });
  root.innerHTML = '<div>Before <slot></slot> after</div>';
  root.adoptedStyleSheets = [sheet('div { --edge: 9px; background: gold; height: 100px; border: var(--edge) solid blue; border-top-width: 2px } ::slotted(p) { margin: 0 30px }')] } });
const pen = document.querySelector('canvas').getContext('2d'); pen.fillStyle = 'green'; pen.fillRect(0, 0, 300, 150);
fetch('/red.png').then((reply) => reply.blob()).then((file) => blob.src = URL.createObjectURL(file));
holder.append(Object.assign(document.createElement('div'), { style: 'height: 120px; background: maroon' }));
typed.value = 'two adults'; ticked.checked = true;
</script>"##;

fn css(rules: &str) -> Reply {
    Reply::new("text/css", rules).with("Cache-Control", "no-store")
}

#[test]
fn a_copy_has_every_kind_of_style_and_picture_and_the_site_is_asked_nothing_twice() {
    let other = Site::start();
    let origin = other.by_name();
    let mut scene = Scene::new(&[&origin]);
    let site = scene.site.clone();
    site.page("/kinds", &PAGE.replace("OTHER", &origin));
    site.reply("/own.css", css("@import 'in/imported.css' screen; .own { background: crimson } .masked { background: black; mask: url(mask.svg) }"));
    site.reply("/in/imported.css", css(".imported { background: url(../red.png) }"));
    site.reply("/mask.svg", Reply::new("image/svg+xml", "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 2'><circle cx='1' cy='1' r='1'/></svg>"));
    site.reply("/sprite.svg", Reply::new("image/svg+xml", "<svg xmlns='http://www.w3.org/2000/svg'><symbol id='dot'><rect width='1' height='1' fill='pink'/></symbol></svg>"));
    site.reply("/red.png", square([200, 0, 0]));
    site.reply("/once.png", square([0, 200, 200]).with("Cache-Control", "no-store"));
    site.reply(
        "/font.woff2",
        Reply::file(&repository("node_modules/katex/dist/fonts/KaTeX_Fraktur-Bold.woff2")),
    );
    other.reply("/other.css", css("@import 'more.css'; .other { background: url(blue.png) }"));
    other.reply("/more.css", css(".other-imported { background: indigo }"));
    other.reply("/blue.png", square([0, 0, 200]));
    other.reply("/framed.png", square([90, 90, 0]));
    other.page("/frame", "<body style='margin: 0; overflow: hidden'><img src=framed.png>");

    let url = format!("{}/kinds", site.origin);
    scene.agent.call("open", json!({ "url": url }));
    scene.agent.call("capture", json!({ "parts": ["text"], "run": "new" }));
    let asked = || {
        [site.requests(), other.requests()]
            .concat()
            .into_iter()
            .filter(|head| head.starts_with("GET") && !head.contains("favicon"))
            .collect::<Vec<_>>()
    };
    let before = asked();
    let capture = scene.agent.call(
        "capture",
        json!({ "parts": ["text", "html", "screenshot", "markdown"], "run": "new" }),
    );
    let folder = scene.unzip(&capture).join("data/captures/001-127.0.0.1");
    let live = Picture::of(fs::read(folder.join("screenshot.png")).unwrap());
    let tab = scene.viewer.open_at_size(
        &format!("file://{}/page.html", folder.display()),
        live.width,
        live.height,
    );
    assert_eq!(capture["warnings"], json!([]));
    let likeness = live.likeness(&tab.picture());
    assert!(likeness > 99.95, "{likeness}%");
    assert_eq!(asked(), before);
    let markdown = fs::read_to_string(folder.join("markdown.md")).unwrap();
    assert!(markdown.contains("Before\n\nLight\n\nafter"), "{markdown}");
}

#[test]
fn equal_resources_are_kept_once_are_sealed_and_leave_with_their_last_run() {
    let mut scene = Scene::new(&[]);
    let noise: Vec<u8> = (0..20_000_u32)
        .flat_map(|i| waybill_shared::digest::Sha256::of(i.to_be_bytes()).0)
        .collect();
    let mut picture = square([1, 2, 3]);
    picture.body.extend(&noise);
    for path in ["/a.png", "/b.png"] {
        scene.site.reply(path, picture.clone());
    }
    scene.site.page("/p", &"<img src=a.png><img src=b.png>".repeat(10));
    let captures = [0; 4].map(|_| scene.capture("p"));
    let bag = scene.unzip(&captures[0]);
    assert!(fs::metadata(scene.user.path("out.zip")).unwrap().len() < 2 * noise.len() as u64);
    let stored = || {
        let ledger = scene.user.ledger();
        ledger
            .query_row("SELECT count(*) FROM blobs WHERE length(content) > 600000", [], |row| {
                row.get::<_, i64>(0)
            })
            .unwrap()
    };
    assert_eq!(stored(), 1);

    let verify = || scene.user.run(&["verify", bag.to_str().unwrap(), "--json"]);
    verify().exits(0);
    let resource = fs::read_dir(bag.join("resources")).unwrap().next().unwrap().unwrap().path();
    fs::write(&resource, square([9, 9, 9]).body).unwrap();
    assert!(codes(&verify().exits(1).json()["problems"]).contains(&"capture_changed"));

    scene.user.run(&["runs", "rm", string(&captures[0]["run"])]).exits(0);
    assert_eq!(stored(), 0);
}

#[test]
fn what_passes_the_budget_is_left_out_with_a_warning() {
    let mut scene = Scene::new(&[]);
    let mut picture = square([1, 2, 3]);
    picture.body.resize(9 << 20, 0);
    scene.site.reply("/large.png", picture);
    scene.site.page("/p", "<p>Words.</p><img src=large.png><img src=absent.png>");
    let capture = scene.capture("p");
    assert_eq!(codes(&capture["warnings"]), ["resources_missing"]);
    assert!(capture["warnings"].to_string().contains("lacks 1 of"), "{capture}");
}

#[test]
fn the_personal_browser_keeps_nothing_of_an_origin_that_is_not_allowed_and_a_page_nothing_at_all() {
    let (user, site, private) = (User::new(), Site::start(), Site::start());
    user.run(&["allow", &site.origin]).exits(0);
    let browser = Browser::start(&user);
    let own = square([0, 200, 0]);
    site.reply("/own.png", own.clone());
    site.reply(
        "/diverted.png",
        Reply::redirect(&private.reply("/payslip.png", square([0, 0, 200]))),
    );
    let (face, sheet) = (
        private.reply("/face.png", square([200, 0, 0])),
        private.reply("/me.css", css("p { --account: quetzal }")),
    );
    let url = site.page("/", &format!("<link rel=stylesheet href={sheet}><p>Hello.</p><img src=own.png><img src=diverted.png><img src={face}>"));
    let resources = |capture: &Value| {
        user.run(&["export", string(&capture["run"]), "--disclose", "full", "-o", "out.zip"])
            .exits(0);
        assert!(!user.unzipped_text("out.zip", "*.html").contains("quetzal"));
        let bag = user.unzip("out.zip");
        let kept =
            crate::sample::files(&bag).into_iter().filter(|name| name.starts_with("resources/"));
        Vec::from_iter(kept.flat_map(|name| fs::read(bag.join(name)).unwrap()))
    };

    let capture = user.personal_agent(&[]).call("capture", json!({ "url": url }));
    assert_eq!(codes(&capture["warnings"]), ["resources_withheld"]);
    assert_eq!(resources(&capture), own.body);
    assert_eq!(resources(&browser.open(&url).agent().call("capture", json!({}))), b"");
}

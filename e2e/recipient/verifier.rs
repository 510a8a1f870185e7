//! The verifier as one page.

use super::*;

fn open(user: &User, browser: &Browser) -> Tab {
    user.run(&["verifier", "-o", "verifier.html"]).exits(0);
    browser.open(&format!("file://{}", user.path("verifier.html").display()))
}

/// Chooses a file, and returns the verdict's words.
fn choose(page: &Tab, file: &std::path::Path) -> String {
    page.eval("document.querySelector('[role=status]').textContent = ''");
    page.choose_file(file);
    page.until("/^(Not i|I)ntact/.test(document.querySelector('[role=status]').textContent)");
    string(&page.eval("document.querySelector('[role=status]').textContent")).to_owned()
}

#[test]
fn it_shows_who_signed_and_each_quote_in_its_page_on_a_phone_and_sends_nothing() {
    let mut scene = Scene::new(&[]);
    scene.site.reply("/red.png", square([200, 0, 0]));
    scene.site.page("/fares", "<title>Fares</title><div style='height: 3000px'></div><img src=red.png><p>Was <s>9 euros</s>, and is 4 euros now.</p>");
    let capture = scene.capture("fares");
    scene.claim(&capture, "is 4 euros now", None);
    scene.unzip(&capture);
    let (user, asked) = (&scene.user, scene.site.requests().len());
    let page = open(user, &scene.viewer);
    page.resize(390, 800);
    page.is_accessible();

    assert!(
        choose(&page, &user.path("out.zip")).starts_with("Intact, but anyone could have signed it")
    );
    page.fill("The sender's public key", "nonsense").shows("That key is not used");
    page.fill(
        "The sender's public key",
        &fs::read_to_string(repository("tests/cases/fuzz/signer.pub")).unwrap(),
    );
    page.shows("Intact, but not signed with the key that you gave");
    page.fill("The sender's public key", &user.run(&["key"]).out)
        .shows("Intact, and signed with the sender's key");
    page.shows("1 claim from 1 source").is_accessible();
    assert_eq!(page.eval("document.querySelector('blockquote s').textContent"), "9 euros");

    page.tab_to("See it in the page").press("Enter");
    eventually("the quote is in view", || {
        Some(page.picture())
            .filter(|seen| seen.count(MARKED) > 300 && seen.count([200, 0, 0]) > 10_000)
    });
    page.eval("history.back()");
    page.until("!viewer.open");
    page.click("See it in the page")
        .click("Back to the claims")
        .eval("document.querySelector('a.picture').click()");
    page.until("document.querySelector('dialog img').naturalWidth > 1000");
    assert_eq!(scene.site.requests().len(), asked);
    assert_eq!(page.eval("performance.getEntriesByType('resource').filter(({ name }) => /^(http|file)/.test(name)).length"), 0);
}

#[test]
fn it_fails_whatever_the_command_fails_and_never_shows_the_bundles_own_report() {
    let sample = crate::sample::Sample::new();
    let (user, browser) = (&sample.user, Browser::start(&sample.user));
    let (page, mut names) = (open(user, &browser), 0..);
    let mut agrees = |exit| {
        let name = format!("{}.zip", names.next().unwrap());
        crate::sample::shell(user, &format!("zip -qr {name} bag")).exits(0);
        let (verdict, words) = (
            user.run(&["verify", &name, "--json"]).exits(exit).json(),
            choose(&page, &user.path(&name)),
        );
        assert_eq!(words.starts_with("Intact"), exit == 0, "{words}");
        assert!(
            codes(&verdict["problems"]).iter().all(|code| words.contains(code)),
            "{verdict}: {words}"
        );
        assert_eq!(page.text().contains("Revenue reached"), exit == 0);
    };
    sample.export_cited();
    for zip in ["full.zip", "cited.zip"] {
        let bag = sample.unzip(zip);
        agrees(0);
        for name in crate::sample::files(&bag.path("")) {
            let original = fs::read(bag.path(&name)).unwrap();
            bag.write(&name, [b"x", &original[..]].concat());
            agrees(1);
            bag.remove(&name);
            agrees(1);
            bag.write(&name, original);
        }
        bag.write("data/extra.txt", "x").sign_again();
        agrees(1);
        sample.unzip(zip).replace("data/claims.jsonl", "4.7", "9.7").sign_again();
        agrees(1);
    }
    sample.unzip("full.zip").replace("report.html", "4.7", "99.7").sign_again();
    agrees(0);
    assert!(!page.text().contains("99.7"));
    assert!(choose(&page, &user.path("sender.pub")).starts_with("Not intact"));
    assert!(choose(&page, &repository("tests/fixtures/format-1/full.zip")).starts_with("Intact"));
}

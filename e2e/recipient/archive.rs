//! A run as WACZ, in other people's tools.

use super::*;

#[test]
fn a_web_archive_is_valid_replays_and_holds_the_bundle() {
    let mut scene = Scene::new(&[]);
    scene.site.reply("/red.png", square([200, 0, 0]));
    scene.site.reply(
        "/big.css",
        Reply::new(
            "text/css",
            format!(
                "p {{ background: url(blue.png); height: 200px }} {}",
                ".a { color: red }".repeat(2000)
            ),
        ),
    );
    scene.site.reply("/blue.png", square([0, 0, 200]));
    let url = scene.site.page("/fares", "<title>Fares</title><link rel=stylesheet href=big.css><img src=red.png><p>It is 4 euros.</p>") + "?b=1&a=2";
    let capture = scene.capture("fares?b=1&a=2");
    scene.claim(&capture, "It is 4 euros.", None);
    scene.capture("hyphen.pdf");
    let (user, run) = (&scene.user, string(&capture["run"]));
    let export = |flags: &[&str]| {
        user.run(&[&["export", run, "--format", "wacz", "-o", "run.wacz"], flags].concat())
    };
    export(&["--disclose", "cited"]).exits(2).says("whole pages");
    user.run(&["runs"]).says("open");
    export(&[]).exits(0);

    Ran::from(
        user.program(repository(".tools/python/bin/wacz")).args(["validate", "-f", "run.wacz"]),
    )
    .exits(0)
    .says("Validation succeeded");
    user.run(&["verify", "run.wacz"]).exits(2).says("folder waybill/");
    Ran::from(user.program("unzip").args(["run.wacz", "waybill/*.zip", "-d", "inside"])).exits(0);
    user.run(&["verify", &format!("inside/waybill/waybill-{run}.zip")])
        .exits(0)
        .says("1 of 1 grounded");

    let (replayer, asked) = (Site::start(), scene.site.requests().len());
    replayer.reply("/ui.js", Reply::file(&repository(".tools/replaywebpage-2.5.3/ui.js")));
    replayer.reply("/replay/sw.js", Reply::file(&repository(".tools/replaywebpage-2.5.3/sw.js")));
    replayer.reply("/run.wacz", Reply::file(&user.path("run.wacz")));
    let embedded = format!(
        "<script src=ui.js></script><replay-web-page style='display: block; height: 700px' source=/run.wacz url='{url}' loading=eager noCache>"
    );
    let tab = scene.viewer.open(&replayer.page("/", &embedded.replace('&', "&amp;")));
    eventually("the page is replayed", || {
        Some(tab.picture())
            .filter(|seen| seen.count([200, 0, 0]) > 10_000 && seen.count([0, 0, 200]) > 10_000)
    });
    assert_eq!(scene.site.requests().len(), asked);
}

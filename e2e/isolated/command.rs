//! `waybill capture`.

use serde_json::json;

use crate::support::*;

#[test]
fn several_pages_and_quotes_become_one_bundle() {
    let (user, one, two) = (User::new(), Site::start(), Site::start());
    let sample =
        one.reply("/", Reply::new("text/html", include_str!("../../docs/sample/index.html")));
    let other = two.page("/", "<p><s>The last ferry leaves at 21:40.</s><p>Dogs travel free.");
    let quotes = ["--quote", "The last ferry leaves at 21:40.", "--quote", "Dogs travel free."];
    let mut command = user.command(&["capture", &other, sample.trim_start_matches("http://")]);
    // With --strict, the struck occurrence on the first page would fail.
    Ran::from(command.args(quotes).args(["--strict", "--strict-network", "-o", "ferry.zip"]))
        .exits(0);

    let verdict = user.run(&["verify", "ferry.zip", "--json"]).exits(0).json();
    assert_eq!(
        verdict["claims"],
        json!({ "total": 2, "grounded": 2, "warned": 0, "withdrawn": 0 })
    );
}

#[test]
fn a_failure_exits_with_1_and_writes_nothing() {
    let (user, site) = (User::new(), Site::start());
    let url = site.page("/", "<p>A ticket costs 12 euros.");
    let capture = |url: &str, file| {
        user.run(&[
            "capture",
            url,
            "--quote",
            "A ticket costs 13 euros.",
            "--strict-network",
            "-o",
            file,
        ])
    };
    capture(&url, "new.zip").exits(1).says("not in the capture").says("A ticket costs 12 euros.");
    assert!(!user.path("new.zip").exists());

    std::fs::write(user.path("old.zip"), "earlier work").unwrap();
    capture(&site.reply("/zip", Reply::new("application/zip", "PK")), "old.zip")
        .exits(1)
        .says("download");
    assert_eq!(std::fs::read_to_string(user.path("old.zip")).unwrap(), "earlier work");
    capture("file:///notes.html", "new.zip").exits(2);
}

//! What may stand in for a page as it is now: an earlier capture, or an archive's copy.

use super::*;

fn reuse(url: &str) -> Value {
    json!({ "url": url, "via": "fetch", "reuse": true })
}

fn or_archived(url: &str) -> Value {
    json!({ "url": url, "via": "fetch", "wayback": true })
}

/// Makes every capture in the ledger this old.
fn age(user: &User, seconds: u32) {
    let sql = "UPDATE captures SET provenance = json_set(provenance, '$.captured_at', \
        strftime('%Y-%m-%dT%H:%M:%SZ', 'now', ?))";
    let ledger = user.ledger();
    ledger.execute(sql, [format!("-{seconds} seconds")]).unwrap();
}

#[test]
fn a_recent_capture_is_reused_with_its_age() {
    let (user, site) = (User::new(), Site::start());
    let url = site.page("/", "<p>It costs <s>$9</s> $5.");
    let mut agent = user.isolated_agent(&[&site.origin]);
    assert!(agent.call("capture", reuse(&url))["reused"].is_null());
    agent.call("seal", json!({}));
    age(&user, 1800);
    site.page("/", "<p>It costs $6.");

    let again = agent.call("capture", reuse(&url));
    assert!((1800..3600).contains(&again["reused"]["age_seconds"].as_i64().unwrap()), "{again}");
    assert_eq!(codes(&agent.cite(&again, "costs $9").unwrap()["warnings"]), ["struck_text"]);
    assert!(sealed(&user, &mut agent).read("report.html").contains("when it was 3"));
    assert_eq!(site.requests().len(), 1);

    age(&user, 3601);
    assert_eq!(text(&agent.call("capture", reuse(&url))), "It costs $6.");
}

#[test]
fn nothing_else_is_reused() {
    let (user, site) = (User::new(), Site::start());
    let mut agent = user.isolated_agent(&[&site.origin]);
    let (url, supplied) = (site.page("/", "<p>Ours"), site.page("/supplied", "<p>Real"));
    agent.call("capture", fetch(&url));
    let flags =
        ["mcp", "--isolated", "--strict-network", "--allow", &site.origin, "--workspace", "other"];
    assert!(
        Agent::start(&mut user.command(&flags)).call("capture", reuse(&url))["reused"].is_null()
    );
    user.isolated_agent(&[]).refused("capture", reuse(&url), "origin_not_allowed");

    agent.call("register", json!({ "text": "Made up", "source_url": supplied }));
    let (missing, signed) = (format!("{url}missing"), format!("{url}?token="));
    agent.call("capture", fetch(&missing));
    agent.call("capture", fetch(&format!("{signed}one")));
    for url in [supplied, missing, format!("{signed}two")] {
        assert!(agent.call("capture", reuse(&url))["reused"].is_null(), "{url}");
    }
}

#[test]
fn a_page_that_is_down_comes_from_the_archive_only_when_asked() {
    let (user, site) = (User::new(), Site::start());
    let failing = site.reply("/", Reply { status: 503, ..Reply::html("<p>Back soon") });
    for url in [failing, "http://gone.invalid/prices".to_owned()] {
        let archive = archive(&user, &url);
        let mut agent = user.isolated_agent(&[&url, &archive.origin]);
        let _ = agent.try_call("capture", fetch(&url));
        user.isolated_agent(&[&url]).refused("capture", or_archived(&url), "origin_not_allowed");
        assert!(archive.requests().is_empty());

        let copy = agent.call("capture", or_archived(&url));
        assert_eq!([&copy["source"], &copy["archived_at"]], ["wayback", "2024-01-02T03:04:59Z"]);
        assert_eq!(copy["untrusted"]["url"], url);
        agent.cite(&copy, "It cost $5").unwrap();
        assert!(
            sealed(&user, &mut agent).read("report.html").contains("archived on 2 January 2024")
        );
    }
}

#[test]
fn a_copy_that_the_availability_api_denies_is_found_in_the_index() {
    let (user, url) = (User::new(), "http://gone.invalid/prices");
    let archive = archive(&user, url);
    archive.reply("/wayback/available", Reply::new("application/json", "{}"));
    let mut agent = user.isolated_agent(&[url, &archive.origin]);
    let index = |rows: Value| {
        archive.reply("/cdx/search/cdx", Reply::new("application/json", rows.to_string()))
    };
    index(json!([]));
    assert!(
        agent.try_call("capture", or_archived(url)).unwrap_err().to_string().contains("no copy")
    );
    index(json!([
        ["urlkey", "timestamp", "original", "statuscode"],
        ["invalid,gone)/prices", "20240102030405", url, "200"]
    ]));
    assert_eq!(text(&agent.call("capture", or_archived(url))), "It cost $5.");
}

#[test]
fn the_archive_is_no_way_past_a_wall() {
    let (user, site) = (User::new(), Site::start());
    let url = format!("{}/", site.origin);
    let archive = archive(&user, &url);
    let mut agent = user.isolated_agent(&[&site.origin, &archive.origin]);
    let bare = [200, 401, 402, 403, 429, 451].map(|status| (status, "<p>No."));
    let worded =
        [(503, "<title>Just a moment...</title>"), (404, "<p>Please sign in to continue.")];
    for (status, html) in bare.into_iter().chain(worded) {
        site.reply("/", Reply { status, ..Reply::html(html) });
        assert_eq!(agent.call("capture", or_archived(&url))["source"], "http_fetch", "{status}");
    }
    site.reply("/", Reply::redirect("/"));
    agent.refused("capture", or_archived(&url), "navigation_failed");
    let signed = agent.call("capture", or_archived(&format!("{url}gone?token=s3cret")));
    assert!(codes(&signed["warnings"]).contains(&"no_archived_copy"), "{signed}");
    assert!(archive.requests().is_empty());

    let unknown = agent.call("capture", or_archived(&format!("{url}never")));
    assert!(unknown["warnings"].to_string().contains("the archive has no copy"), "{unknown}");
}

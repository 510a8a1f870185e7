//! An API's credential goes to its origin, and nowhere else.

use super::*;

const KEY: &str = "k3y/of+the-person=42";

fn api(url: &str) -> Value {
    json!({ "url": url, "via": "api" })
}

fn bound(user: &User, site: &Site, more: &str, also: &[&str]) -> Agent {
    user.configure(&format!(
        "[[api]]\norigin = {:?}\ncredential_env = \"SHOP_KEY\"\n{more}",
        site.origin
    ));
    let mut command =
        user.command(&["mcp", "--isolated", "--strict-network", "--allow", &site.origin]);
    Agent::start(
        command.args(also.iter().flat_map(|origin| ["--allow", origin])).env("SHOP_KEY", KEY),
    )
}

/// Nothing that Waybill stored or unpacked holds the credential, in any spelling.
fn is_kept_nowhere(user: &User) {
    for name in files(&user.path("")) {
        assert!(!holds(&std::fs::read(user.path(&name)).unwrap(), "the-person"), "{name}");
    }
    // The ledger deflates what it stores, so each run is read through its bundle too.
    for run in runs(user) {
        user.run(&["export", string(&run["run"]), "--disclose", "full", "-o", "all.zip"]).exits(0);
        assert!(!holds(&user.unzipped("all.zip", "*"), "the-person"), "{run}");
    }
}

fn runs(user: &User) -> Vec<Value> {
    user.run(&["runs", "--json"]).exits(0).lines()
}

#[test]
fn an_answer_is_labelled_and_holds_no_credential() {
    let (user, site) = (User::new(), Site::start());
    let url = site.route("/v1/price", |head| {
        Reply::new("application/json", json!({ "price": "19.90 EUR", "request": head }).to_string())
    });
    for (setting, sent) in [
        ("terms = \"Partner agreement 7\"", format!("authorization: Bearer {KEY}")),
        ("header = \"X-Api-Key\"", format!("x-api-key: {KEY}")),
        ("query = \"k\"", "GET /v1/price?sku=1&k=k3y%2Fof%2Bthe-person%3D42 ".to_owned()),
    ] {
        let mut agent = bound(&user, &site, setting, &[]);
        let capture = agent.call("capture", api(&format!("{url}?sku=1")));
        assert!(has_header(&site.requests().pop().unwrap(), &sent), "{:?}", site.requests());
        assert_eq!([&capture["source"], &capture["basis"]], ["official_api", "api_terms"]);
        assert_eq!(codes(&capture["warnings"]), ["credential_removed"]);
        assert!(!capture.to_string().contains("the-person"), "{capture}");
        agent.cite(&capture, "19.90 EUR").unwrap();
        let report = sealed(&user, &mut agent).read("report.html");
        assert_eq!(report.contains("Partner agreement 7"), setting.starts_with("terms"));

        agent.call("capture", fetch(&url));
        assert!(!site.requests().pop().unwrap().contains("the-person"));
        is_kept_nowhere(&user);
    }
}

#[test]
fn a_redirect_elsewhere_carries_no_credential_even_if_it_comes_back() {
    let (user, site, other) = (User::new(), Site::start(), Site::start());
    site.reply("/home", Reply::new("text/plain", "Home"));
    let away = other.reply("/away", Reply::redirect(&format!("{}/home", site.origin)));
    site.route("/moved", move |head| {
        Reply::redirect(&format!(
            "{away}?{}",
            head.split([' ', '?']).nth(2).unwrap().replace("HTTP/1.1", "")
        ))
    });
    let url = site.reply("/start", Reply::redirect("/moved"));
    for setting in ["", "query = \"k\""] {
        let capture = bound(&user, &site, setting, &[&other.origin]).call("capture", api(&url));
        assert_eq!([text(&capture), string(&capture["source"])], ["Home", "http_fetch"]);
    }
    let carried = |site: &Site| -> Vec<_> {
        site.requests().iter().map(|head| head.contains("the-person")).collect()
    };
    assert_eq!(carried(&site), [true, true, false, true, true, false]);
    assert_eq!(carried(&other), [false, false]);
    is_kept_nowhere(&user);
}

#[test]
fn a_credential_in_disguise_refuses_the_whole_reply() {
    let (user, site) = (User::new(), Site::start());
    let mut agent = bound(&user, &site, "", &[]);
    for reply in [
        Reply::html(&format!("<p>&#107;{}", &KEY[1..])),
        Reply::new("application/json", format!("[\"\\u006b{}\"]", &KEY[1..])),
    ] {
        agent.refused("capture", api(&site.reply("/", reply)), "unsupported_content");
    }
    assert_eq!(runs(&user), [Value::Null; 0]);
    is_kept_nowhere(&user);
}

#[test]
fn only_the_person_binds_a_credential_and_binding_allows_nothing() {
    let (user, site, other) = (User::new(), Site::start(), Site::start());
    bound(&user, &site, "", &[&other.origin]).refused(
        "capture",
        api(&other.origin),
        "access_denied",
    );
    user.isolated_agent(&[]).refused("capture", api(&site.origin), "origin_not_allowed");
    let unset = user.isolated_agent(&[&site.origin]).refused(
        "capture",
        api(&site.origin),
        "invalid_config",
    );
    assert!(string(&unset["message"]).contains("not set"), "{unset}");

    let mut plain = Site::default();
    "http://shop.invalid".clone_into(&mut plain.origin);
    let refusal =
        bound(&user, &plain, "", &[]).refused("capture", api(&plain.origin), "invalid_config");
    assert!(string(&refusal["message"]).contains("unencrypted"), "{refusal}");
    assert!(site.requests().is_empty() && other.requests().is_empty());
}

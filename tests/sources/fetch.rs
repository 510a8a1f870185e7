//! A plain fetch, and the network rules that it keeps to.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::{Mutex, mpsc};

use super::*;

#[test]
fn a_page_is_fetched_cited_and_labelled_without_a_browser() {
    let (user, site) = (User::new(), Site::start());
    let page = site.page("/new", "<title>Results</title><p>Revenue reached $4.7 million.");
    let url = site.reply("/old", Reply::redirect("/new").with("Set-Cookie", "id=1"));
    let mut command = user.command(&["capture", &url, "--via", "fetch", "--strict-network"]);
    command.args(["--quote", "reached $4.7 million", "--strict", "-o", "full.zip"]);
    Ran::from(command.env("WAYBILL_BROWSER", "absent")).exits(0).says("http_fetch");

    let bag = unpacked(&user, "full.zip");
    let record: Value =
        serde_json::from_str(&bag.read("data/captures/001-127.0.0.1/capture.json")).unwrap();
    assert_eq!([&record["source"], &record["url"]], ["http_fetch", &page]);
    assert_eq!(
        [&record["obtained"]["basis"], &record["obtained"]["requested_url"]],
        ["public_access", &url]
    );
    assert_eq!(codes(&record["warnings"]), ["no_layout"]);
    assert!(bag.read("data/captures/001-127.0.0.1/response.html.txt").contains("<title>Results"));
    assert!(bag.read("report.html").contains("fetched without a browser"));
    for request in site.requests() {
        assert!(has_header(&request, "user-agent: waybill/") && !has_header(&request, "cookie"));
    }
}

#[test]
fn without_a_browser_auto_keeps_a_page_in_doubt_and_says_why() {
    let (user, site) = (User::new(), Site::start());
    let url = site.page("/", "<link rel=stylesheet href=a.css><p>The pier is open.");
    let flags = ["mcp", "--isolated", "--strict-network", "--allow", &site.origin];
    let mut agent = Agent::start(user.command(&flags).env("WAYBILL_BROWSER", "absent"));
    let capture = agent.call("capture", json!({ "url": url, "via": "auto" }));
    assert_eq!([string(&capture["source"]), text(&capture)], ["http_fetch", "The pier is open."]);
    assert!(string(&capture["warnings"][0]["message"]).contains("sheet that was not fetched"));
    assert_ne!(agent.cite(&capture, "The pier is open.").unwrap()["warnings"], json!([]));
}

#[test]
fn every_hop_must_be_allowed() {
    let (user, site, other) = (User::new(), Site::start(), Site::start());
    let outside = other.page("/", "<p>Elsewhere");
    site.reply("/second", Reply::redirect(&outside));
    let chain = site.reply("/first", Reply::redirect("/second"));
    let mut strict = user.isolated_agent(&[&site.origin]);
    // Without --strict-network, `public` admits any origin and the proxy judges its address.
    let flags = ["mcp", "--isolated", "--allow", "public", "--allow", &site.origin];
    let mut open = Agent::start(&mut user.command(&flags));
    for url in [&outside, &chain] {
        for via in ["fetch", "auto"] {
            let input = json!({ "url": url, "via": via, "wayback": true });
            strict.refused("capture", input, "origin_not_allowed");
        }
        let refusal = open.refused("capture", fetch(url), "origin_not_allowed");
        assert!(string(&refusal["message"]).contains("loopback"), "{refusal}");
    }
    assert!(other.requests().is_empty());

    let to_file = site.reply("/file", Reply::redirect("file:///absent"));
    for url in [to_file, site.reply("/loop", Reply::redirect("/loop"))] {
        strict.refused("capture", fetch(&url), "navigation_failed");
    }
}

#[test]
fn a_fetch_goes_through_the_users_proxy_and_asks_for_a_tunnel_only_for_https() {
    let (user, proxy) = (User::new(), Site::start());
    proxy.page("http://shop.invalid/a", "Proxied");
    let mut command =
        user.command(&["mcp", "--isolated", "--strict-network", "--allow", "shop.invalid"]);
    let mut agent =
        Agent::start(command.env("HTTP_PROXY", &proxy.origin).env("HTTPS_PROXY", &proxy.origin));
    assert_eq!(text(&agent.call("capture", fetch("http://shop.invalid/a?b"))), "Proxied");
    agent.refused("capture", fetch("https://shop.invalid/"), "navigation_failed");
    let requests = proxy.requests();
    assert_eq!(
        Vec::from_iter(requests.iter().flat_map(|head| head.lines().next())),
        ["GET http://shop.invalid/a?b HTTP/1.1", "CONNECT shop.invalid:443 HTTP/1.1"]
    );
    assert!(!requests.concat().to_lowercase().contains("proxy-authorization"));
    assert!(requests[0].to_lowercase().contains("cache-control: no-cache"));

    for (name, value) in [
        ("X-Squid-Error", "ERR_ACCESS_DENIED 0"),
        ("Proxy-Status", "gate; error=http_request_denied"),
    ] {
        let denial =
            Reply { status: 403, ..Reply::new("text/html", "Access denied").with(name, value) };
        proxy.reply("http://shop.invalid/b", denial);
        let refusal = agent.refused("capture", fetch("http://shop.invalid/b"), "navigation_failed");
        assert!(string(&refusal["message"]).contains("through the proxy"), "{refusal}");
    }
}

#[test]
fn a_reply_that_is_compressed_unasked_is_read() {
    let (user, site) = (User::new(), Site::start());
    let mut agent = user.isolated_agent(&[&site.origin]);
    for (encoding, function) in
        [("br", "brotliCompress"), ("deflate", "deflate"), ("deflate", "deflateRaw")]
    {
        let script = format!("fs.writeFileSync('body', zlib.{function}Sync('It costs $5.'))");
        Ran::from(user.program("node").args(["-e", &script])).exits(0);
        let reply = Reply::new("text/plain", std::fs::read(user.path("body")).unwrap());
        assert_eq!(
            text(&agent.call(
                "capture",
                fetch(&site.reply("/", reply.with("Content-Encoding", encoding)))
            )),
            "It costs $5."
        );
    }
}

#[test]
fn https_takes_a_certificate_that_this_machine_trusts() {
    let user = User::new();
    let new = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";
    let script = format!(
        "{new} -subj /CN=root -keyout root.key -out root.pem && printf Secure > page.txt &&
        {new} -subj /CN=site -keyout site.key -out site.pem -CA root.pem -CAkey root.key \
            -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1"
    );
    shell(&user, &script).exits(0);
    let flags = "s_server -accept 127.0.0.1:0 -naccept 2 -WWW -cert site.pem -key site.key";
    let mut server = user
        .program("openssl")
        .args(flags.split(' '))
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines().map(Result::unwrap);
    let url = lines
        .find_map(|line| Some(format!("https://{}/page.txt", line.strip_prefix("ACCEPT ")?)))
        .unwrap();

    let mut command = user.command(&["capture", &url, "--via", "fetch", "--strict-network"]);
    command.args(["--quote", "Secure", "-o", "a.zip"]);
    let (untrusted, trusted) =
        (Ran::from(&mut command), Ran::from(command.env("SSL_CERT_FILE", "root.pem")));
    server.kill().and_then(|()| server.wait()).unwrap();
    untrusted.exits(1).says("no TLS connection that this machine trusts");
    trusted.exits(0);
}

#[test]
fn a_reply_that_never_comes_or_never_ends_is_refused() {
    let (user, site) = (User::new(), Site::start());
    let (_held, wait) = mpsc::channel::<()>();
    let wait = Mutex::new(wait);
    let silent = site.route("/silent", move |_| {
        let _ = wait.lock().unwrap().recv();
        Reply::html("")
    });
    shell(&user, "head -c 40000000 /dev/zero | gzip > bomb.gz").exits(0);
    let bomb = Reply::new("text/plain", std::fs::read(user.path("bomb.gz")).unwrap());
    let bomb = site.reply("/bomb", bomb.with("Content-Encoding", "gzip"));
    let mut agent = user.isolated_agent(&[&site.origin]);
    agent.refused("capture", fetch(&bomb), "too_large");
    user.configure("[fetch]\nseconds = 1");
    agent.refused("capture", fetch(&silent), "timeout");
}

#[test]
fn a_wall_is_recorded_but_not_citable() {
    let (user, site) = (User::new(), Site::start());
    let wall = Reply { status: 401, ..Reply::html("<p>Please sign in to continue.") };
    let mut agent = user.isolated_agent(&[&site.origin]);
    let capture = agent.call("capture", fetch(&site.reply("/", wall)));
    assert_eq!(agent.cite(&capture, "sign in").unwrap_err()["code"], "obstructed");
}

#[test]
fn what_takes_a_browser_is_not_asked_of_a_fetch() {
    let (user, site) = (User::new(), Site::start());
    let mut agent = user.isolated_agent(&[&site.origin]);
    for input in [
        json!({ "via": "fetch" }),
        json!({ "reuse": true }),
        json!({ "via": "fetch", "url": site.origin, "parts": ["screenshot"] }),
        json!({ "via": "fetch", "url": site.origin, "viewports": ["mobile"] }),
        json!({ "via": "api", "url": site.origin, "wayback": true }),
    ] {
        agent.refused("capture", input, "invalid_input");
    }
    assert!(site.requests().is_empty());
}

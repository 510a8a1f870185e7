//! The certificate of the connection that delivered a page.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use super::*;

/// Serves the folder `www`, and prints its port.
const SERVER: &str = r#"
import functools, http.server, ssl
handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory="www")
server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain("site.pem", "site.key")
server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
print(server.server_port, flush=True)
server.serve_forever()
"#;

const CERTIFY: &str = "mkdir www && openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=kettles.test \
    -addext subjectAltName=IP:127.0.0.1 -keyout site.key -out site.pem && \
    openssl x509 -in site.pem -pubkey -noout | openssl pkey -pubin -outform der | openssl dgst -sha256 -binary | openssl base64";

/// An https site with a certificate of its own making, and a browser that trusts that one key.
pub struct SecureSite {
    pub origin: String,
    server: Child,
    browser: PathBuf,
}

impl SecureSite {
    pub fn start(user: &User) -> Self {
        let key = Ran::from(user.program("sh").args(["-c", CERTIFY])).exits(0).out;
        let flag = format!("--ignore-certificate-errors-spki-list={}", key.trim());
        let browser = launcher(user, &format!("exec '{}' {flag} \"$@\"", chromium().display()));
        let mut python = user.program("python3");
        let mut server = python
            .args(["-c", SERVER])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let port = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { origin: format!("https://127.0.0.1:{port}"), server, browser }
    }

    /// `waybill`, with that browser.
    pub fn command(&self, user: &User, arguments: &[&str]) -> Command {
        let mut command = user.command(arguments);
        command.args(["--strict-network", "--allow", &self.origin]);
        command.env("WAYBILL_BROWSER", &self.browser);
        command
    }
}

impl Drop for SecureSite {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

#[test]
fn the_certificate_is_the_one_that_the_server_holds() {
    let (user, plain) = (User::new(), Site::start());
    let site = SecureSite::start(&user);
    std::fs::write(user.path("www/index.html"), PRODUCT).unwrap();
    let mut agent =
        Agent::start(&mut site.command(&user, &["mcp", "--isolated", "--allow", &plain.origin]));
    let served = std::fs::read_to_string(user.path("site.pem")).unwrap();
    // The second time, the page could have come from the cache.
    for url in [site.origin.clone(), plain.reply("/go", Reply::redirect(&site.origin))] {
        let capture = agent.call("capture", json!({ "url": url, "parts": ["tls"] }));
        assert_eq!(capture["warnings"], json!([]));
        assert_eq!(read(&mut agent, &capture, "tls"), served);
        let tls = &capture["untrusted"]["tls"];
        assert_eq!([&tls["subject"], &tls["protocol"]], ["kettles.test", "TLS 1.3"]);
        let digest = ["-c", "openssl x509 -in site.pem -outform der | sha256sum"];
        Ran::from(user.program("sh").args(digest)).says(string(&tls["sha256"]));
    }
    let capture =
        agent.call("capture", json!({ "url": plain.page("/", "<p>Plain"), "parts": ["tls"] }));
    assert!(
        string(&capture["warnings"][0]["message"]).contains("did not come over TLS"),
        "{capture}"
    );
}

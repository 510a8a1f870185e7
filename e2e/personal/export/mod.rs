//! Proofs and bundles: asked for, screened, approved in the popup, and exported once.

mod api;
mod bundles;
mod demo;
mod faults;
mod openid;
mod proofs;
mod secrets;

use std::fs;

use super::*;

const PRIVATE: [&str; 6] =
    ["Test Holder", "S-0042-7719", "2003-04-05", "3.87", "Algebra A", "1 Example Road"];

/// A person whose wallet has the student's credential, and a site that may ask it.
struct Student {
    user: User,
    site: Site,
}

impl Student {
    fn new(format: &str) -> Self {
        let student = Self::without_credential(format);
        student.user.run(&["wallet", "import", "student.cred"]).exits(0);
        student
    }

    /// The credential has been issued, to `student.cred`.
    fn without_credential(format: &str) -> Self {
        let (user, site) = (User::new(), Site::start());
        site.page("/", "<p>Apply here");
        user.run(&["issuer", "keygen", "-o", "issuer"]).exits(0);
        fs::write(user.path("holder.jwk"), user.run(&["wallet", "key"]).exits(0).out).unwrap();
        let record = repository("tests/cases/student.json");
        let keys =
            ["--key", "issuer", "--holder", "holder.jwk", "--format", format, "-o", "student.cred"];
        user.run(&[&["issuer", "issue", record.to_str().unwrap()][..], &keys].concat()).exits(0);
        user.run(&["allow", &site.origin, "--wallet"]).exits(0);
        Self { user, site }
    }

    fn request(&self, nonce: &str, claims: &[&str]) -> Value {
        let proof = json!({ "audience": self.site.origin, "nonce": nonce, "ttl_seconds": 600, "claims": claims });
        json!({ "purpose": "Check eligibility", "proof": proof })
    }

    /// The input of `export`, for a proof of age that the person has approved.
    fn granted(&self, browser: &Browser, agent: &mut impl Tools, nonce: &str) -> Value {
        let asked = ask(agent, self.request(nonce, &["age_over_18"]));
        approve(browser, agent, &asked);
        asked
    }

    fn verify(&self, exported: &Value, request: &Value) -> Ran {
        fs::write(self.user.path("proof.txt"), string(&exported["proof"])).unwrap();
        fs::write(self.user.path("request.json"), request.to_string()).unwrap();
        self.user.run(&[
            "proof",
            "verify",
            "proof.txt",
            "--request",
            "request.json",
            "--issuer",
            "issuer.pub",
            "--json",
        ])
    }
}

/// Returns the input of `export` and `receipt`.
#[track_caller]
fn ask(agent: &mut impl Tools, request: Value) -> Value {
    let asked = agent.call("request_export", request);
    assert_eq!(asked["decision"], "pending", "{asked}");
    json!({ "request": asked["request"] })
}

/// The popup, in a tab, with a selector for this request's card.
fn review(browser: &Browser, asked: &Value) -> (Tab, String) {
    (browser.own("popup.html"), format!("#{}", string(&asked["request"])))
}

fn approve(browser: &Browser, agent: &mut impl Tools, asked: &Value) {
    let (popup, card) = review(browser, asked);
    popup.click_in(&card, "Approve");
    assert_eq!(state(agent, asked), "granted");
    popup.close();
}

fn state(agent: &mut impl Tools, asked: &Value) -> Value {
    agent.call("receipt", json!({ "request": asked["request"], "wait_seconds": 60 }))["state"]
        .take()
}

//! What a bundle's recipient sees, with no Waybill and no shell.

mod archive;
mod copies;
mod verifier;
mod views;

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::browser::{Browser, Picture, Tab};
use crate::support::*;

/// The colour of a quote in a saved page.
const MARKED: [u8; 3] = [0xff, 0xe3, 0x4d];

/// A sender with an agent and a site, and a recipient with a browser.
struct Scene {
    agent: Agent,
    viewer: Browser,
    user: User,
    site: Site,
}

impl Scene {
    fn new(other_origins: &[&str]) -> Self {
        let (user, site) = (User::new(), Site::start());
        site.folder("/", &repository("tests/cases/text"));
        let agent = user.isolated_agent(&[&[site.origin.as_str()], other_origins].concat());
        Self { agent, viewer: Browser::start(&user), user, site }
    }

    fn capture(&mut self, path: &str) -> Value {
        self.agent.call("capture", json!({ "url": format!("{}/{path}", self.site.origin) }))
    }

    fn claim(&mut self, capture: &Value, quote: &str, near: Option<&str>) {
        let evidence = json!([{ "capture": capture["capture"], "quote": quote, "near": near }]);
        self.agent.call("claim", json!({ "statement": quote, "evidence": evidence }));
    }

    /// Writes `out.zip`, and returns its folder, unzipped.
    fn unzip(&self, capture: &Value) -> PathBuf {
        let run = string(&capture["run"]);
        self.user.run(&["export", run, "-o", "out.zip"]).exits(0);
        self.user.unzip("out.zip")
    }

    fn open(&self, file: &std::path::Path) -> Tab {
        self.viewer.open(&format!("file://{}", file.display()))
    }
}

/// A PNG of one colour.
pub fn square(colour: [u8; 3]) -> Reply {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 120, 120);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&colour.repeat(120 * 120)).unwrap();
    Reply::new("image/png", bytes)
}

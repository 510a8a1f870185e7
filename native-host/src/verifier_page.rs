//! The one HTML file that verifies bundles in any browser.

use base64::prelude::*;
use waybill_shared::digest::Sha256;

use crate::built::VERIFIER;

const PAGE: &str = include_str!("../../verifier/page/page.html");
const STYLE: &str = include_str!("../../verifier/page/page.css");
const SCRIPT: &str = include_str!("../../verifier/page/page.js");

pub fn html() -> String {
    let built = |name: &str| {
        VERIFIER.iter().find(|(own, _)| *own == name).map_or(&[][..], |(_, content)| content)
    };
    // A page on disk cannot import a module, so the loader stands in place of its import.
    let own = SCRIPT.lines().filter(|line| !line.starts_with("import "));
    let loader = String::from_utf8_lossy(built("verifier.js"));
    let script = loader.lines().chain(["{"]).chain(own).chain(["}"]).collect::<Vec<_>>().join("\n");
    PAGE.replace("{style}", &[waybill_verifier::STYLE, STYLE].concat())
        .replace("{script hash}", &BASE64_STANDARD.encode(Sha256::of(&script).0))
        .replace("{module}", &BASE64_STANDARD.encode(built("verifier_bg.wasm")))
        .replace("{script}", &script)
}

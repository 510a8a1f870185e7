//! What plain Chromium says that a page shows. None of Waybill's code has a part in it.

use base64::prelude::*;
use serde::Deserialize;

use crate::support::*;
use crate::viewer::open_plainly;

/// What `sentences.js` found.
#[derive(Deserialize)]
pub struct Shown {
    pub sentences: Vec<String>,
    #[allow(dead_code, reason = "only one of the benchmarks tries hidden text")]
    pub hidden: Vec<String>,
    pub text: String,
}

impl Shown {
    pub const SCRIPT: &str = include_str!("sentences.js");

    /// The page at `url` must run [`Self::SCRIPT`]. `site` is the proxy, so nothing else is reached.
    pub fn at(url: &str, site: &Site) -> Self {
        let dom = open_plainly(&User::new(), url, site);
        let encoded = dom.split("@@").nth(1).expect("sentences.js gave no answer");
        serde_json::from_slice(&BASE64_STANDARD.decode(encoded).unwrap()).unwrap()
    }
}

//! Ways to get a page's bytes other than a browser: a plain fetch, an API or an archive.

mod api;
mod credential;
pub mod document;
mod file_name;
mod http;
mod record;
pub mod wayback;

use std::num::NonZeroU32;
use std::time::Duration;

use serde::Deserialize;
use waybill_shared::capture::{File, NewCapture};
use waybill_shared::net::WebUrl;
use waybill_shared::text::MarkKind;

pub use self::credential::{Api, Credential};
pub use self::http::{Client, Failure, Proxy, Reply};
pub use self::record::{capture_of, stored};

/// Less text than this, in bytes, is taken for a page that its scripts have yet to fill.
const SHELL_TEXT: usize = 400;

/// `[fetch]` in `config.toml`.
#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// For a reply with all its redirects, and again for reading it.
    seconds: NonZeroU32,
    /// The address of an archive's availability API.
    pub wayback: Option<WebUrl>,
}

impl Settings {
    pub fn patience(&self) -> Duration {
        Duration::from_secs(self.seconds.get().into())
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self { seconds: NonZeroU32::MIN.saturating_add(59), wayback: None }
    }
}

/// A page as anyone would be served it.
pub fn fetch(client: &Client, url: &WebUrl) -> Result<NewCapture, Failure> {
    Ok(record::public(client, url, client.get(url, None)?)?)
}

/// Whether a fetched page is likely to show more in a browser.
pub fn wants_browser(capture: &NewCapture) -> bool {
    let has_script =
        |file: &File| file.content.windows(7).any(|bytes| bytes.eq_ignore_ascii_case(b"<script"));
    let (text, html) = (&capture.page.text, raw_html(capture));
    capture.provenance.obstruction.is_some()
        || (html.is_some() && text.is_empty())
        || (text.len() < SHELL_TEXT.max(capture.page.hidden.len() / 4)
            && html.is_some_and(has_script))
}

/// Whether it is fetched HTML of which a browser may show other words than were read.
pub fn is_in_doubt(capture: &NewCapture) -> bool {
    raw_html(capture).is_some()
        && capture.page.marks.iter().any(|mark| mark.kind == MarkKind::Uncertain)
}

fn raw_html(capture: &NewCapture) -> Option<&File> {
    capture.files.iter().find(|file| file.artifact.name == document::RAW_HTML)
}

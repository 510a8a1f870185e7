//! Ways to get a page's bytes other than a browser: a plain fetch, an API or an archive.

mod api;
pub mod document;
mod http;

pub mod wayback;

use std::num::NonZeroU32;
use std::time::Duration;

use serde::Deserialize;
use waybill_shared::capture::{File, NewCapture};
use waybill_shared::net::{Origin, WebUrl, redact};
use waybill_shared::record::{Obtained, Provenance, Warning};
use waybill_shared::refusal::{Refusal, shorten};
use waybill_shared::steering;
use waybill_system::clock;

pub use self::api::{Api, Credential};
pub use self::http::{Client, Proxy, Reply};
use crate::parts::obstruction;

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

pub enum Failure {
    /// The session may not reach this origin. The person can be asked.
    NotAllowed(Origin),
    Refused(Refusal),
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

/// A page as anyone would be served it.
pub fn fetch(client: &Client, url: &WebUrl) -> Result<NewCapture, Failure> {
    Ok(public(client, url, client.get(url, None)?)?)
}

/// Whether a fetched page is likely to show more in a browser.
pub fn wants_browser(capture: &NewCapture) -> bool {
    let has_script = |file: &File| {
        file.artifact.name == document::RAW_HTML
            && file.content.windows(7).any(|bytes| bytes.eq_ignore_ascii_case(b"<script"))
    };
    let text = &capture.page.text;
    let is_html = capture.files.iter().any(|file| file.artifact.name == document::RAW_HTML);
    capture.provenance.obstruction.is_some()
        || (is_html && text.is_empty())
        || (text.len() < SHELL_TEXT.max(capture.page.hidden.len() / 4)
            && capture.files.iter().any(has_script))
}

fn public(client: &Client, asked: &WebUrl, reply: Reply) -> Result<NewCapture, Refusal> {
    let obtained = Obtained {
        basis: "public_access".to_owned(),
        statement: "Served to a plain request that named Waybill and carried no cookie or login."
            .to_owned(),
        ..Obtained::default()
    };
    capture_of(client, asked, reply, Provenance::FETCH, obtained)
}

fn capture_of(
    client: &Client,
    asked: &WebUrl,
    reply: Reply,
    source: &str,
    obtained: Obtained,
) -> Result<NewCapture, Refusal> {
    let captured_at = clock::rfc3339();
    let (document, raw) = document::read(&reply.content_type, reply.body, client.patience)?;
    let mut warnings = document.warnings;
    if reply.status >= 400 {
        let message = format!("The server answered with HTTP status {}.", reply.status);
        warnings.push(Warning::new("http_error", message));
    }
    let text = document.page.as_ref().map_or("", |page| &page.text);
    if [text, &document.title].iter().any(|text| !steering::passages(text).is_empty()) {
        warnings.push(steering::warning());
    }
    let obtained = Obtained {
        requested_url: (*asked != reply.url).then(|| stored(asked)),
        text_from: document.how.map(|how| format!("{}, {how}", raw.artifact.name)),
        ..obtained
    };
    let mut provenance = Provenance {
        source: source.to_owned(),
        captured_at,
        url: Some(stored(&reply.url)),
        http_status: Some(reply.status),
        title: document.title,
        warnings,
        obtained: Some(obtained),
        ..Provenance::default()
    };
    obstruction::mark(&mut provenance, Some(text));
    let files = document.page.iter().map(File::text).chain([raw]).collect();
    Ok(NewCapture { provenance, page: document.page.unwrap_or_default(), files })
}

pub fn stored(url: &WebUrl) -> String {
    shorten(&redact(url.as_str()), 4000)
}

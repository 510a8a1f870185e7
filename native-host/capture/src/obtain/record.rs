//! Makes a capture of a reply.

use std::time::Duration;

use waybill_shared::capture::{File, NewCapture};
use waybill_shared::net::{WebUrl, redact};
use waybill_shared::record::{Obtained, Provenance, Warning};
use waybill_shared::refusal::Refusal;
use waybill_shared::steering;
use waybill_shared::text::shorten;
use waybill_system::clock;

use super::http::{Client, Reply};
use super::{document, file_name};
use crate::parts::obstruction;

pub(super) fn public(client: &Client, asked: &WebUrl, reply: Reply) -> Result<NewCapture, Refusal> {
    let obtained = Obtained {
        basis: "public_access".to_owned(),
        statement: "Served to a plain request that named Waybill and carried no cookie or login."
            .to_owned(),
        ..Obtained::default()
    };
    capture_of(asked, reply, Provenance::FETCH, obtained, client.patience)
}

/// Reads a reply, whether a [`Client`] or a browser fetched it. `source` and `obtained` say which,
/// and on what basis.
pub fn capture_of(
    asked: &WebUrl,
    reply: Reply,
    source: &str,
    obtained: Obtained,
    patience: Duration,
) -> Result<NewCapture, Refusal> {
    let captured_at = clock::rfc3339();
    let name = file_name::of(&reply.disposition, &reply.url);
    let (mut document, raw) = document::read(&reply.content_type, &name, reply.body, patience)?;
    if raw.artifact.name == document::RAW_HTML {
        reply.directions.apply(reply.url.as_str(), &raw.content, &mut document);
    }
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
    Ok(NewCapture {
        provenance,
        page: document.page.unwrap_or_default(),
        files,
        resources: Vec::new(),
    })
}

pub fn stored(url: &WebUrl) -> String {
    shorten(&redact(url.as_str()), 4000)
}

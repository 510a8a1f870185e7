//! What the report says of a capture.

use maud::{Markup, html};
use waybill_shared::net::Origin;
use waybill_shared::record::{PAGE_ARTIFACT, Provenance};

use super::verdicts::warnings;
use super::{Capture, Medium, context, parts};
use crate::time::readable;

/// `is_first` among the captures of its page.
pub(super) fn source(
    Capture { folder, record, artifacts, .. }: &Capture,
    is_first: bool,
    medium: Medium,
) -> Markup {
    let source = &record.provenance;
    let how = match source.source.as_str() {
        Provenance::ISOLATED => "in a fresh browser with no logins",
        Provenance::PERSONAL => "in the signer's own browser",
        _ => context::way(source).unwrap_or("as supplied by the agent"),
    };
    let is_picture = |name: &str| [".png", ".jpg"].iter().any(|ending| name.ends_with(ending));
    html! {
        section.capture {
            h3.again[!is_first] dir="auto" { (name(source)) (parts::kind(source)) }
            (warnings(&source.warnings))
            dl {
                @if let Some((url, _)) = address(source) { dt { "Address" } dd { a href=(url) { (url) } } }
                dt { "Captured" } dd { (readable(&source.captured_at)) ", " (how) }
                @if let Some(status) = source.http_status { dt { "HTTP status" } dd { (status) } }
                (parts::facts(source, artifacts))
                (context::obtained(source))
                @if !artifacts.is_empty() && medium == Medium::Bundle {
                    dt { "Files" }
                    dd { @for (i, file) in artifacts.iter().enumerate() {
                        @if i > 0 { ", " }
                        a href={ (folder) (file.name) } { (file.name) } @if file.name == PAGE_ARTIFACT { " (the saved page)" }
                    } }
                }
            }
            @for picture in artifacts.iter().filter(|file| parts::caption(file).is_none() && is_picture(&file.name)) {
                (medium.picture(&format!("{folder}{}", picture.name), &format!("{} of {}", picture.name, name(source))))
            }
            (parts::gallery(folder, artifacts, medium))
        }
    }
}

pub(super) fn name(source: &Provenance) -> &str {
    match (source.title.as_str(), source.source.as_str()) {
        ("", Provenance::AGENT) => "Supplied by the agent",
        ("", _) => "Untitled page",
        (title, _) => title,
    }
}

/// Only an http or https address becomes a link.
pub(super) fn address(source: &Provenance) -> Option<(&str, Origin)> {
    source.url.as_deref().and_then(|url| Some((url, url.parse().ok()?)))
}

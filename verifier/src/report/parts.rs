//! What the report says of a source's optional parts.

use maud::{Markup, html};
use waybill_shared::record::{Artifact, Derived, Provenance};

use super::Medium;
use crate::time::readable;

/// Rows for the source's list of facts.
pub(super) fn facts(provenance: &Provenance, artifacts: &[Artifact]) -> Markup {
    let made: Vec<_> =
        artifacts.iter().filter_map(|file| Some((file, file.derived.as_ref()?))).collect();
    html! {
        @if let Some(derived) = &provenance.derived {
            dt { "Derived from" }
            dd { (derived.artifact) " of a capture of this page" }
        }
        @if !made.is_empty() {
            dt { "Method" }
            dd { @for (file, recipe) in made { div { (file.name) " from " (recipe.from) ", by " code { (recipe.method) } } } }
        }
        @if let Some(kind) = &provenance.obstruction { dt { "Obstruction" } dd { (kind.replace('_', " ")) } }
        @if let Some(tls) = &provenance.tls {
            dt { "Certificate" }
            dd {
                bdi { (tls.subject) } ", issued by " bdi { (tls.issuer) } ", valid from "
                (readable(&tls.valid_from)) " to " (readable(&tls.valid_to)) "; " (tls.protocol)
                div { "SHA-256 " code { (tls.sha256) } }
                div.label {
                    "The signer's browser reported this certificate. TLS does not sign a page's content, \
                    so it does not prove that the site sent these words."
                }
            }
        }
    }
}

/// What to call a derived capture, after its page's title.
pub(super) fn kind(provenance: &Provenance) -> &'static str {
    match provenance.derived.as_ref().map(|derived| derived.kind.as_str()) {
        None => "",
        Some(Derived::METADATA) => " (page metadata)",
        Some(Derived::SUBTITLES) => " (subtitles)",
        Some(_) => " (read from a picture)",
    }
}

/// Every picture but the screenshot, small and with its name.
pub(super) fn gallery(folder: &str, artifacts: &[Artifact], medium: Medium) -> Markup {
    let pictures: Vec<_> =
        artifacts.iter().filter_map(|file| Some((file, caption(file)?))).collect();
    html! {
        @if !pictures.is_empty() {
            div.gallery {
                @for (file, caption) in pictures {
                    figure {
                        (medium.picture(&format!("{folder}{}", file.name), &caption))
                        figcaption { (caption) }
                    }
                }
            }
        }
    }
}

/// None for what does not go into the gallery.
pub(super) fn caption(file: &Artifact) -> Option<String> {
    let stem = file.name.strip_suffix(".png")?;
    Some(match stem.split('-').collect::<Vec<_>>()[..] {
        ["full_page"] => "Whole page".to_owned(),
        ["viewport", size] => format!("Viewport: {size}"),
        ["frame", _, time] => {
            let milliseconds: u64 = time.strip_suffix("ms")?.parse().ok()?;
            let (seconds, rest) = (milliseconds / 1000, milliseconds % 1000);
            format!("Video at {}:{:02}.{rest:03}", seconds / 60, seconds % 60)
        }
        _ => return None,
    })
}

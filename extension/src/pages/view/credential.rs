//! A credential in words. Its names and values are its issuer's.

use maud::{Markup, html};
use waybill_shared::wallet::{Metadata, Shown};

use super::text::{day, whole};

/// Rows of a `dl`.
pub fn metadata(metadata: &Metadata) -> Markup {
    let times = [
        ("Issued", metadata.issued_at),
        ("Valid from", metadata.not_before),
        ("Valid until", metadata.expires_at),
    ];
    html! {
        dt { "Issuer" } dd { (whole(&metadata.issuer)) }
        dt { "Type" } dd { (whole(&metadata.kind)) }
        @for (label, time) in times {
            @if let Some(time) = time { dt { (label) } dd { (day(time)) } }
        }
    }
}

pub fn claim(Shown { name, value }: &Shown) -> Markup {
    html! { span { (whole(name)) " is " (whole(value)) } }
}

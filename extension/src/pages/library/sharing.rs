//! What a recipient needs in order to check the person's bundles.

use maud::{Markup, html};
use waybill_shared::person::PublicKey;

use super::intent::Change;
use super::{Controls, Intent};

pub fn section(key: &PublicKey, controls: &Controls) -> Markup {
    html! {
        section #for-recipients {
            div.heading { h2 { "For those who get your bundles" } }
            div.card {
                h3 { "Your public key" }
                p { "With it, anyone can tell that a bundle is yours. It is no secret. Give it by another way than the bundle goes, such as on your own site." }
                pre #public-key { (key.line) }
                p.soft { "Its fingerprint: " code { (key.fingerprint) } }
                button data-do=(controls.on(Intent::Copy(key.line.clone()))) { "Copy the key" }
            }
            div.card {
                h3 { "The verifier" }
                p { "One HTML file that checks any bundle in a browser, on a phone too, and sends nothing anywhere. \
                    Use it for the bundles that you get, or put it where your readers can fetch it." }
                p.soft { "A verifier that comes with the bundle proves nothing, since a forger would send their own. It is also in Waybill's release." }
                button data-do=(controls.on(Intent::Change(Change::SaveVerifier))) { "Save the verifier" }
            }
        }
    }
}

//! How a recipient checks the bundle, which the report cannot do for them.

use maud::{Markup, html};
use waybill_shared::record::Seal;

use crate::layout::{MANIFEST, SIGNATURE, TAG_MANIFEST};
use crate::signature::{Namespace, Signer};

pub(super) fn how_to_check(seal: &Seal, signer: &Signer) -> Markup {
    html! {
        h2 #check { "How to check this bundle" }
        p { "Ask the sender for their public key, by a way that you trust." }
        p { "In any browser, on a phone too, open Waybill's verifier page, " code { "verifier.html" } ", choose the ZIP file and paste the key. "
            strong { "That page must come from somewhere other than this bundle" }
            ", such as Waybill's own release: a forger would send one that passes the forgery." }
        p { "Or save the key as " code { "sender.pub" } ". This checks the files, the signature and every quote, offline:" }
        pre { "waybill verify BUNDLE.zip --signer sender.pub" }
        p { "Without Waybill, unzip the bundle beside " code { "sender.pub" } " and run this in its folder. \
            It checks the listed files and the signature:" }
        pre {
            "sha256sum -c " (TAG_MANIFEST) " " (MANIFEST) " &&\n"
            "echo \"sender $(cat ../sender.pub)\" > ../signers &&\n"
            "ssh-keygen -Y verify -f ../signers -I sender -n " (Namespace::Bundle.as_str()) " \\\n"
            "  -s " (SIGNATURE) " < " (TAG_MANIFEST)
        }
        dl {
            dt { "Signing key" } dd { code { (signer.fingerprint()) } }
            dt { "Run" } dd { code { (seal.run) } }
            dt { "Root" } dd { code { (seal.root) } }
        }
    }
}

//! The bundles that released versions wrote, checked by this crate alone.

#![allow(clippy::unwrap_used)]

use serde_json::{Value, json};
use waybill_verifier::bundle::verify_bytes;
use waybill_verifier::trust::Trust;

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../tests/fixtures/format-1/{name}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

#[test]
fn format_1_has_the_verdicts_that_it_had() {
    let trust = Trust::given(&String::from_utf8(fixture("signer.pub")).unwrap()).unwrap();
    let printed: Value = serde_json::from_slice(&fixture("printed.json")).unwrap();
    for name in ["full.zip", "cited.zip"] {
        let then = &printed[format!("verify {name} --signer signer.pub")][0];
        assert_eq!(json!(verify_bytes(fixture(name), &trust, None)), *then);
    }
}

//! The bundles that released versions wrote, checked by this crate alone.

#![allow(clippy::unwrap_used)]

use serde_json::{Value, json};
use waybill_verifier::bundle::verify_bytes;
use waybill_verifier::trust::Trust;

#[test]
fn each_has_the_verdict_that_it_had() {
    for (format, bundles) in
        [(1, &["full.zip", "cited.zip"][..]), (2, &["full.zip", "cited.zip", "answer.zip"])]
    {
        let folder = format!("{}/../tests/fixtures/format-{format}", env!("CARGO_MANIFEST_DIR"));
        let fixture = |name: &str| std::fs::read(format!("{folder}/{name}")).unwrap();
        let trust = Trust::given(&String::from_utf8(fixture("signer.pub")).unwrap()).unwrap();
        let printed: Value = serde_json::from_slice(&fixture("printed.json")).unwrap();
        for name in bundles {
            let then = &printed[format!("verify {name} --signer signer.pub")][0];
            assert_eq!(json!(verify_bytes(fixture(name), &trust, None)), *then);
        }
    }
}

//! `waybill_verify`.

use std::path::Path;

use serde_json::json;
use waybill_shared::catalogue::input::Verify;
use waybill_shared::refusal::{Answer, Code, Refusal};
use waybill_verifier::bundle;
use waybill_verifier::trust::Trust;

pub(super) fn verify(input: &Verify) -> Answer {
    let trust = input.signer.as_deref().map_or_else(waybill_system::keys::trusted, Trust::given)?;
    let path = Path::new(&input.path);
    if !path.exists() {
        return Err(Refusal::new(
            Code::NotFound,
            format!("there is no file {:?}", input.path),
            "Give the full path of a bundle.",
        ));
    }
    Ok(json!(bundle::verify(path, &trust)))
}

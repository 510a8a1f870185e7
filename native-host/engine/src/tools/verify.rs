//! `waybill_verify`.

use std::path::Path;

use waybill_shared::catalogue::evidence::Verify;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::verdict::Verdict;
use waybill_verifier::bundle;
use waybill_verifier::trust::Trust;

use crate::call::{Call, Work};

impl Work for Verify {
    fn run(self, call: &Call) -> Result<Verdict, Refusal> {
        call.step("Verifying the bundle")?;
        let trust =
            self.signer.as_deref().map_or_else(waybill_system::keys::trusted, Trust::given)?;
        let path = Path::new(&self.path);
        if !path.exists() {
            return Err(Refusal::new(
                Code::NotFound,
                format!("there is no file {:?}", self.path),
                "Give the full path of a bundle.",
            ));
        }
        Ok(bundle::verify(path, &trust))
    }
}

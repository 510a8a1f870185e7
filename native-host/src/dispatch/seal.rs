//! `waybill_seal` and `waybill_verify`.

use std::path::Path;

use serde_json::json;
use waybill_shared::catalogue::input::{Seal, Verify};
use waybill_shared::record::Disclosure;
use waybill_shared::refusal::{Answer, Code, Refusal};

use super::{Dispatcher, Session, scope};
use crate::keys::{SigningKey, Trust};
use crate::{bundle, evidence};

impl Dispatcher {
    pub(super) fn seal(&self, session: &Session, input: &Seal) -> Answer {
        let key = SigningKey::load(&self.home)?;
        let (personal, sealed) = self.ledger.write(|tx| {
            let run = scope::run(tx, session, input.run.as_ref())?;
            Ok((run.personal, evidence::seal::seal(tx, &key, run, input.strict == Some(true))?))
        })?;
        let mut result = json!({ "run": sealed.seal.run, "root": sealed.seal.root });
        self.stamp(session, &sealed, &mut result);
        if !personal && !session.is_page() {
            result["bundle"] = self.hand_over(&sealed, Disclosure::Full, None)?;
        }
        Ok(result)
    }
}

pub(super) fn verify(input: &Verify) -> Answer {
    let trust = input.signer.as_deref().map_or_else(|| Ok(Trust::of_user()), Trust::given)?;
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

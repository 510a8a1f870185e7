//! `waybill_seal`.

use serde_json::json;
use waybill_shared::catalogue::input::Seal;
use waybill_shared::record::Disclosure;
use waybill_shared::refusal::Answer;
use waybill_system::keys::SigningKey;

use super::{Dispatcher, Session, scope};
use crate::evidence;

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

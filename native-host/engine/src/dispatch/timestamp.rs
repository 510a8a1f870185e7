//! A seal's timestamp, when the person has named an authority.

use serde_json::{Value, json};
use waybill_ledger::Sealed;
use waybill_shared::net::{AllowList, WebUrl};
use waybill_shared::record::Warning;
use waybill_shared::refusal::Code;

use super::{Dispatcher, Session};
use crate::evidence::timestamp;

impl Dispatcher {
    /// Adds `timestamp` to `result`, or a warning. A page cannot make Waybill ask an authority.
    pub(super) fn stamp(&self, session: &Session, sealed: &Sealed, result: &mut Value) {
        let authority = self.tsa.as_ref().or(session.config.time.tsa.as_ref());
        let Some(authority) = authority.filter(|_| !session.is_page()) else { return };
        let stamped = if self.tsa.is_none() && self.is_cut_off(&session.allowed(), authority) {
            Err(timestamp::unnamed(authority))
        } else {
            timestamp::stamp(&self.ledger, sealed, authority)
        };
        match stamped {
            Ok(time) => result["timestamp"] = time.into(),
            Err(why) => {
                let message = format!("{}. {}", why.message, why.hint);
                session.remark(why.message);
                result["warnings"] =
                    json!([Warning::new(&Code::TimestampFailed.to_string(), message)]);
            }
        }
    }

    /// Whether `--strict-network` rules out an authority that only `config.toml` names.
    pub fn is_cut_off(&self, allow: &AllowList, authority: &WebUrl) -> bool {
        self.browser.isolated().is_some_and(|isolated| isolated.is_strict())
            && !allow.names(authority.origin())
    }
}

//! `waybill_plan`.

use serde_json::{Map, json};
use waybill_ledger::Tx;
use waybill_shared::catalogue::input::Plan;
use waybill_shared::refusal::Answer;

use super::{Dispatcher, Session};
use crate::evidence::plan;
use crate::lens::Lens;

impl Dispatcher {
    pub(super) fn start_run(&self, tx: &Tx, session: &Session, input: Plan) -> Answer {
        let lens = input.lens.map(|name| Lens::named(&self.home, &name)).transpose()?;
        let criteria = input.criteria.unwrap_or_default();
        let run = plan::start(tx, &session.terms.workspace, input.intent, criteria, lens.as_ref())?;
        tx.set_current_run(&session.id, &run)?;
        let types = lens.iter().flat_map(Lens::types).map(|(name, about)| (name, json!(about)));
        Ok(json!({ "run": run, "types": types.collect::<Map<_, _>>() }))
    }
}

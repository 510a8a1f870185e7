//! `waybill_plan`.

use waybill_shared::catalogue::evidence::{Plan, Planned};
use waybill_shared::refusal::Refusal;

use crate::call::{Call, Work};
use crate::evidence::plan;
use crate::lens::Lens;

impl Work for Plan {
    const ONE_COMMIT: bool = true;

    fn run(self, call: &Call) -> Result<Planned, Refusal> {
        let (session, criteria) = (&call.session, self.criteria.unwrap_or_default());
        let lens = self.lens.map(|name| Lens::named(&call.engine.home, &name)).transpose()?;
        call.commit(|tx| {
            let run =
                plan::start(tx, &session.terms.workspace, self.intent, criteria, lens.as_ref())?;
            tx.set_current_run(&session.id, &run)?;
            Ok(Planned { run, types: lens.iter().flat_map(Lens::types).collect() })
        })
    }
}

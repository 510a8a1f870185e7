//! A run that starts by saying what it is for.

use waybill_ledger::Tx;
use waybill_shared::id::RunId;
use waybill_shared::record::Plan;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::Workspace;
use waybill_system::clock;

use crate::lens::Lens;

const MAX_INTENT: usize = 2000;
const MAX_CRITERIA: usize = 20;
const MAX_CRITERION: usize = 500;

/// A plan cannot be changed, so none is ever fitted to what the run went on to find.
pub fn start(
    tx: &Tx,
    workspace: &Workspace,
    intent: Option<String>,
    criteria: Vec<String>,
    lens: Option<&Lens>,
) -> Result<RunId, Refusal> {
    if (intent.is_none() && criteria.is_empty() && lens.is_none())
        || intent.iter().chain(&criteria).any(|text| text.trim().is_empty())
    {
        let hint = "Give an intent, criteria or a lens.";
        return Err(Refusal::new(Code::InvalidInput, "the plan, or a part of it, is blank", hint));
    }
    if intent.as_ref().is_some_and(|intent| intent.len() > MAX_INTENT)
        || criteria.len() > MAX_CRITERIA
        || criteria.iter().any(|criterion| criterion.len() > MAX_CRITERION)
    {
        let message = format!(
            "a plan may have an intent of {MAX_INTENT} bytes, and {MAX_CRITERIA} criteria of {MAX_CRITERION}"
        );
        return Err(Refusal::new(Code::TooLarge, message, "Make it shorter."));
    }
    let run = tx.new_run(workspace)?.id;
    let name = lens.map(|lens| lens.name.clone());
    tx.set_plan(&run, &Plan { planned_at: clock::rfc3339(), intent, criteria, lens: name }, lens)?;
    Ok(run)
}

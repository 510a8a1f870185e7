//! `waybill_find`.

use serde_json::{Value, json};
use waybill_models::ranker;
use waybill_models::ranker::{Candidate, Query};
use waybill_shared::catalogue::ranking::Find;
use waybill_shared::refusal::{Code, Refusal};

use super::paging::{self, abridge};
use super::{Dispatcher, Finish, Session, act, snapshot};

/// In bytes.
const MAX_INSTRUCTION: usize = 2000;

impl Dispatcher {
    pub(super) fn find(&self, session: &Session, input: &Find) -> Result<Finish<'_>, Refusal> {
        check_instruction(&input.instruction)?;
        input.value.iter().try_for_each(|value| act::check_value(value))?;
        let controls = self.controls(session, input.tab.as_ref(), false)?;
        let query = Query {
            instruction: &input.instruction,
            action: input.action,
            value: input.value.as_deref(),
        };
        let ranking = ranker::rank(
            self.models,
            (&session.config.models, &session.config.ranker),
            &query,
            &controls.listing,
        )?;
        let describe = |candidate: &Candidate| {
            let element = &controls.listing.elements[candidate.element];
            let mut described = json!({
                "ref": self.refer(session, &controls, element),
                "role": element.role,
                "name": abridge(&element.name, 300),
                "confidence": candidate.confidence,
            });
            let near = Some(&element.near).filter(|near| !near.is_empty());
            near.iter().for_each(|near| described["near"] = abridge(near, 100).into());
            let option = candidate.option.as_ref();
            option.iter().for_each(|option| described["option"] = abridge(option, 200).into());
            described
        };
        let candidates: Value = ranking.candidates.iter().map(describe).collect();
        let is_sure = ranking.is_sure(session.config.ranker.threshold);
        let words = candidates.to_string();
        let mut result = json!({
            "status": if is_sure { "match" } else { "clarification_needed" },
            "tab": controls.tab,
            "method": ranking.method,
            "inference_ms": milliseconds(ranking.took.as_secs_f64() * 1000.0),
            "untrusted": { "candidates": candidates },
        });
        snapshot::warn_if_cut(&mut result, &controls.listing);
        paging::flag(&mut result, &words);
        Ok(Box::new(move |tx, _| {
            tx.used_tab(&controls.tab, &controls.page)?;
            self.memories.forget_ended(tx)?;
            Ok(result)
        }))
    }
}

pub(super) fn check_instruction(instruction: &str) -> Result<(), Refusal> {
    let hint = "Say in a few words which one control is meant.";
    if instruction.trim().is_empty() {
        Err(Refusal::new(Code::InvalidInput, "the instruction is blank", hint))
    } else if instruction.len() > MAX_INSTRUCTION {
        let message = format!("an instruction may have at most {MAX_INSTRUCTION} bytes");
        Err(Refusal::new(Code::TooLarge, message, hint))
    } else {
        Ok(())
    }
}

/// Rounded to the microsecond.
pub(super) fn milliseconds(exact: f64) -> f64 {
    (exact * 1000.0).round() / 1000.0
}

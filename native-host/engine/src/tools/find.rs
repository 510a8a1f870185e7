//! `waybill_find`.

use serde_json::json;
use waybill_models::ranker;
use waybill_models::ranker::{Candidate, Query};
use waybill_shared::catalogue::ranking::{self, Candidates, Find, Found, Outcome};
use waybill_shared::person::LogLine;
use waybill_shared::refusal::{Code, Refusal};

use super::snapshot::warn_if_short;
use crate::call::deed::check_value;
use crate::call::listing;
use crate::call::{Call, Work};
use crate::paging::{abridge, flag};

/// In bytes.
const MAX_INSTRUCTION: usize = 2000;

impl Work for Find {
    fn run(self, call: &Call) -> Result<Found, Refusal> {
        check_instruction(&self.instruction)?;
        self.value.iter().try_for_each(|value| check_value(value))?;
        let (controls, config) = (listing::all(call, self.tab.as_ref())?, &call.session.config);
        let query = Query {
            instruction: &self.instruction,
            action: self.action,
            value: self.value.as_deref(),
        };
        let ranking = ranker::rank(
            call.engine.models,
            (&config.models, &config.ranker),
            &query,
            &controls.listing,
        )?;
        let describe = |candidate: &Candidate| {
            let element = &controls.listing.elements[candidate.element];
            ranking::Candidate {
                r#ref: call.engine.memories.refer(&call.session, &controls, element),
                role: element.role,
                name: abridge(&element.name, 300),
                confidence: candidate.confidence,
                near: (!element.near.is_empty()).then(|| abridge(&element.near, 100)),
                option: candidate.option.as_ref().map(|option| abridge(option, 200)),
            }
        };
        let candidates: Vec<_> = ranking.candidates.iter().map(describe).collect();
        let mut warnings = warn_if_short(&controls);
        let flagged = flag(&json!(candidates).to_string(), &mut warnings);
        let is_sure = ranking.is_sure(config.ranker.threshold);
        if !is_sure {
            call.session.remark(LogLine::ESCALATED.to_owned());
        }
        Ok(Found {
            status: if is_sure { Outcome::Match } else { Outcome::ClarificationNeeded },
            tab: controls.tab,
            method: ranking.method,
            inference_ms: milliseconds(ranking.took.as_secs_f64() * 1000.0),
            untrusted: Candidates { candidates, flagged },
            warnings,
        })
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

//! `waybill_steps`. It makes the calls that an agent would, so each is admitted, checked, paid for and
//! logged as if the agent had made it.

use std::time::{Duration, Instant};

use serde::Serialize;
use waybill_models::ranker;
use waybill_shared::catalogue::acting::{Click, Fill};
use waybill_shared::catalogue::ranking::{
    Action, Candidate, Find, Found, Named, Outcome, Step, Steps, Taken, Timings, Walked,
};
use waybill_shared::catalogue::session::Open;
use waybill_shared::element::Role;
use waybill_shared::id::TabId;
use waybill_shared::person::LogLine;
use waybill_shared::refusal::{Code, Refusal};

use super::find::{check_instruction, milliseconds};
use crate::call::aftermath::HINDRANCES;
use crate::call::deed::check_value;
use crate::call::{Call, Work};
use crate::paging::abridge;

/// So that the log always fits in a result.
const MAX_STEPS: usize = 30;
/// How long a page is given to show what a click asked for, before a doubt counts.
const SECOND_LOOK: Duration = Duration::from_millis(750);

/// A list of steps, as far as it has come.
struct Walk<'a> {
    call: &'a Call<'a>,
    /// It follows the page into a tab that it opens.
    tab: Option<TabId>,
    log: Vec<Taken>,
    has_just_clicked: bool,
    inference_ms: f64,
}

enum Halt {
    Doubt(Box<Found>),
    NotFound(Refusal),
    NotDone(Refusal),
}

impl Work for Steps {
    fn run(self, call: &Call) -> Result<Walked, Refusal> {
        let started = Instant::now();
        check(&self.steps)?;
        let mut walk = Walk {
            call,
            tab: self.tab,
            log: Vec::new(),
            has_just_clicked: false,
            inference_ms: 0.0,
        };
        if self.url.is_some() {
            walk.tab = walk.run(Open { url: self.url, history: None, tab: walk.tab.clone() })?.tab;
        }
        let halt = self.steps.iter().try_for_each(|step| walk.take(step, self.steps.len())).err();
        let (completed, total_ms) = (walk.log.len(), started.elapsed().as_secs_f64() * 1000.0);
        let unsure =
            if matches!(halt, Some(Halt::NotDone(_))) { ", and perhaps the next" } else { "" };
        call.has_done(format!("{completed} of the steps had been done{unsure}"));
        let done = Walked {
            status: Outcome::Done,
            completed,
            tab: walk.tab,
            resume_at: halt.as_ref().map(|_| completed),
            hint: None,
            warnings: Vec::new(),
            untrusted: None,
            reason: None,
            log: walk.log,
            timings: Timings {
                total_ms: milliseconds(total_ms),
                inference_ms: milliseconds(walk.inference_ms),
            },
        };
        match halt {
            None => Ok(done),
            Some(Halt::NotFound(refusal)) if completed == 0 => Err(refusal),
            Some(Halt::Doubt(found)) => {
                call.session.remark(LogLine::ESCALATED.to_owned());
                let Found { status, warnings, untrusted, .. } = *found;
                let hint = "Act on a candidate's ref and send the steps after `resume_at`, \
                    or reword that step and send it with them.";
                Ok(Walked {
                    status,
                    hint: Some(hint),
                    warnings,
                    untrusted: Some(untrusted),
                    ..done
                })
            }
            Some(Halt::NotFound(mut refusal) | Halt::NotDone(mut refusal)) => {
                call.session.remark(format!("stopped at step {completed}: {}", refusal.code));
                // What a field made of a value is still that value.
                refusal.untrusted.remove("value");
                Ok(Walked { status: Outcome::Stopped, reason: Some(refusal), ..done })
            }
        }
    }
}

impl Walk<'_> {
    fn take(&mut self, step: &Step, count: usize) -> Result<(), Halt> {
        self.call
            .step(&format!("Step {} of {count}", self.log.len() + 1))
            .map_err(Halt::NotFound)?;
        let mut found = self.find(step);
        let may_be_early = found.as_ref().map_or_else(
            |refusal| refusal.code == Code::ModelUnavailable,
            |found| found.status != Outcome::Match,
        );
        if self.has_just_clicked && may_be_early {
            std::thread::sleep(SECOND_LOOK);
            found = self.find(step);
        }
        let found = found.map_err(Halt::NotFound)?;
        let Some(control) =
            found.untrusted.candidates.first().filter(|_| found.status == Outcome::Match)
        else {
            return Err(Halt::Doubt(Box::new(found)));
        };
        let value = value_for(step, control).map_err(Halt::NotDone)?;
        let (r#ref, tab) = (control.r#ref.clone(), self.tab.clone());
        let changes = match value {
            Some(value) => self.run(Fill {
                chooses: step.action == Action::Select,
                ..Fill::whole(r#ref, value, tab)
            }),
            None => self.run(Click::once(r#ref, tab)),
        };
        let changes = changes.map_err(Halt::NotDone)?;
        self.tab = changes.new_tab.clone().or(Some(changes.tab));
        if let Some(warning) =
            changes.warnings.iter().find(|warning| HINDRANCES.contains(&&*warning.code))
        {
            let message = format!("{} did not take effect", control.r#ref);
            let mut refusal = Refusal::new(Code::NotActionable, message, &warning.message);
            if let Some(after) = changes.untrusted.filter(|after| !after.invalid.is_empty()) {
                refusal = refusal.with_untrusted("invalid", &after.invalid.join("\n"));
            }
            return Err(Halt::NotDone(refusal));
        }
        self.has_just_clicked = value.is_none() || step.action == Action::Click;
        self.log.push(Taken {
            action: step.action,
            r#ref: control.r#ref.clone(),
            confidence: control.confidence,
            method: found.method,
            untrusted: Named { role: control.role, name: abridge(&control.name, 60) },
            value: value.filter(|_| step.action != Action::Click).map(|_| "(masked)"),
            navigated: changes.navigated.then_some(true),
            http_status: changes.http_status.filter(|status| *status >= 400),
            warnings: changes.warnings.into_iter().map(|warning| warning.code).collect(),
            new_tab: changes.new_tab,
            dialog: changes.dialog,
            download: changes.download,
        });
        Ok(())
    }

    fn find(&mut self, Step { instruction, action, value }: &Step) -> Result<Found, Refusal> {
        let (instruction, value, tab) = (instruction.clone(), value.clone(), self.tab.clone());
        let found = self.run(Find { instruction, action: *action, value, tab })?;
        self.inference_ms += found.inference_ms;
        self.tab = Some(found.tab.clone());
        Ok(found)
    }

    fn run<T: Work + Serialize>(&self, input: T) -> Result<T::Output, Refusal> {
        self.call.engine.run(self.call.caller, input, self.call.control)
    }
}

/// What to fill the control with. None if it is to be clicked.
fn value_for<'a>(step: &'a Step, control: &'a Candidate) -> Result<Option<&'a str>, Refusal> {
    let (role, given, named) = (control.role, step.value.as_deref(), control.option.as_deref());
    let state = || {
        ranker::wanted_state(&step.instruction, &control.name)
            .map(|is_on| if is_on { "true" } else { "false" })
    };
    Ok(match step.action {
        Action::Click => state().filter(|_| role.is_toggle()),
        Action::Fill => given,
        Action::Select if role == Role::Option => None,
        Action::Select if role.is_toggle() => {
            given.filter(|flag| ["true", "false"].contains(flag)).or_else(state).or(Some("true"))
        }
        Action::Select => Some(given.or(named).ok_or_else(|| {
            Refusal::new(
                Code::InvalidInput,
                "the step names no option",
                "Give its label as `value`.",
            )
        })?),
    })
}

/// A list that cannot be finished is not begun.
fn check(steps: &[Step]) -> Result<(), Refusal> {
    if steps.is_empty() || steps.len() > MAX_STEPS {
        let code = if steps.is_empty() { Code::InvalidInput } else { Code::TooLarge };
        let message = format!("steps takes from 1 to {MAX_STEPS} steps");
        return Err(Refusal::new(code, message, "Send a longer list in parts."));
    }
    let check = |step: &Step| match &step.value {
        None if step.action == Action::Fill => Err(Refusal::new(
            Code::InvalidInput,
            "a fill needs a value",
            "Give the text as `value`.",
        )),
        value => {
            value.as_deref().map_or(Ok(()), check_value).and(check_instruction(&step.instruction))
        }
    };
    steps.iter().enumerate().try_for_each(|(at, step)| {
        check(step).map_err(|refusal| Refusal {
            message: format!("steps[{at}]: {}", refusal.message),
            ..refusal
        })
    })
}

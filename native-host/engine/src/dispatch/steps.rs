//! `waybill_steps`. It makes the calls that an agent would, so each is admitted, checked, paid for and
//! logged as if the agent had made it.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use waybill_shared::catalogue::ranking::{Action, Step, Steps};
use waybill_shared::element::Role;
use waybill_shared::refusal::{Answer, Code, Refusal};

use super::act::check_value;
use super::find::{check_instruction, milliseconds};
use super::paging::abridge;
use super::{Caller, Dispatcher, Session};

/// So that the log always fits in a result.
const MAX_STEPS: usize = 30;
/// How long a page is given to show what a click asked for, before a doubt counts.
const SECOND_LOOK: Duration = Duration::from_millis(750);

/// A list of steps, as far as it has come.
struct Walk<'a> {
    dispatcher: &'a Dispatcher,
    caller: &'a Caller,
    tab: Value,
    log: Vec<Value>,
    has_just_clicked: bool,
    inference_ms: f64,
}

enum Halt {
    /// With the result of `waybill_find`.
    Doubt(Value),
    NotFound(Refusal),
    NotDone(Refusal),
}

impl Dispatcher {
    pub(super) fn steps(&self, caller: &Caller, session: &Session, input: &Steps) -> Answer {
        let started = Instant::now();
        check(&input.steps)?;
        let mut walk = Walk {
            dispatcher: self,
            caller,
            tab: json!(input.tab),
            log: Vec::new(),
            has_just_clicked: false,
            inference_ms: 0.0,
        };
        if let Some(url) = &input.url {
            walk.call("waybill_open", json!({ "url": url }))?;
        }
        let halt = input.steps.iter().try_for_each(|step| walk.take(step)).err();
        let completed = walk.log.len();
        let mut result = json!({ "status": "done", "completed": completed, "tab": walk.tab });
        if halt.is_some() {
            result["resume_at"] = completed.into();
        }
        match halt {
            None => {}
            Some(Halt::NotFound(refusal)) if completed == 0 => return Err(refusal),
            Some(Halt::Doubt(mut found)) => {
                session.remark(format!("unsure of step {completed}"));
                result["status"] = found["status"].take();
                result["hint"] = "Act on a candidate's ref and send the steps after `resume_at`, \
                    or reword that step and send it with them."
                    .into();
                for key in ["warnings", "untrusted"] {
                    found.get(key).inspect(|value| result[key] = (*value).clone());
                }
            }
            Some(Halt::NotFound(mut refusal) | Halt::NotDone(mut refusal)) => {
                session.remark(format!("stopped at step {completed}: {}", refusal.code));
                // What a field made of a value is still that value.
                refusal.untrusted.remove("value");
                result["status"] = "stopped".into();
                result["reason"] = json!(refusal);
            }
        }
        result["log"] = walk.log.into();
        result["timings"] = json!({
            "total_ms": milliseconds(started.elapsed().as_secs_f64() * 1000.0),
            "inference_ms": milliseconds(walk.inference_ms),
        });
        Ok(result)
    }
}

impl Walk<'_> {
    fn take(&mut self, step: &Step) -> Result<(), Halt> {
        let mut found = self.find(step);
        let is_sure = |found: &Answer| found.as_ref().is_ok_and(|found| found["status"] == "match");
        let lacks_model =
            found.as_ref().is_err_and(|refusal| refusal.code == Code::ModelUnavailable);
        if self.has_just_clicked && (lacks_model || (found.is_ok() && !is_sure(&found))) {
            std::thread::sleep(SECOND_LOOK);
            found = self.find(step);
        }
        if !is_sure(&found) {
            return Err(found.map_or_else(Halt::NotFound, Halt::Doubt));
        }
        let found = found.map_err(Halt::NotFound)?;
        let control = &found["untrusted"]["candidates"][0];
        let value = value_for(step, control).map_err(Halt::NotDone)?;
        let acted = match value {
            Some(value) => {
                self.call("waybill_fill", json!({ "ref": control["ref"], "value": value }))
            }
            None => self.call("waybill_click", json!({ "ref": control["ref"] })),
        };
        let acted = acted.map_err(Halt::NotDone)?;
        let mut warnings = acted["warnings"].as_array().into_iter().flatten();
        let is_hindrance = |code: &Value| code == "submission_stopped" || code == "file_chooser";
        if let Some(warning) = warnings.find(|warning| is_hindrance(&warning["code"])) {
            let message =
                format!("{} did not take effect", control["ref"].as_str().unwrap_or_default());
            let hint = warning["message"].as_str().unwrap_or_default();
            return Err(Halt::NotDone(Refusal::new(Code::NotActionable, message, hint)));
        }

        self.has_just_clicked = value.is_none();
        let name = abridge(control["name"].as_str().unwrap_or_default(), 60);
        let mut line = json!({
            "action": step.action,
            "ref": control["ref"],
            "confidence": control["confidence"],
            "method": found["method"],
            "untrusted": { "role": control["role"], "name": name },
        });
        value.inspect(|_| line["value"] = "(masked)".into());
        for key in ["navigated", "new_tab", "dialog", "download"] {
            acted
                .get(key)
                .filter(|value| **value != false)
                .inspect(|value| line[key] = (*value).clone());
        }
        self.log.push(line);
        Ok(())
    }

    fn find(&mut self, Step { instruction, action, value }: &Step) -> Answer {
        let input = json!({ "instruction": instruction, "action": action, "value": value });
        let found = self.call("waybill_find", input)?;
        self.inference_ms += found["inference_ms"].as_f64().unwrap_or_default();
        Ok(found)
    }

    /// Calls a tool on this walk's tab, and follows the page into a tab that it opens.
    fn call(&mut self, tool: &str, mut input: Value) -> Answer {
        input["tab"] = self.tab.clone();
        let result = self.dispatcher.call(self.caller, tool, &input)?;
        self.tab = result.get("new_tab").unwrap_or(&result["tab"]).clone();
        Ok(result)
    }
}

/// What to fill the control with. None if it is to be clicked.
fn value_for<'a>(step: &'a Step, control: &'a Value) -> Result<Option<&'a str>, Refusal> {
    let role: Role = serde_json::from_value(control["role"].clone()).unwrap_or_default();
    let (given, named) = (step.value.as_deref(), control["option"].as_str());
    Ok(match step.action {
        Action::Click => None,
        Action::Fill => given,
        Action::Select if role == Role::Option => None,
        Action::Select if role.is_toggle() => {
            given.filter(|flag| *flag == "false").or(Some("true"))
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

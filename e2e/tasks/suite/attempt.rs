//! One task, from a fresh application and a fresh browser to its outcome.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::application::{self, Application};
use super::judge;
use super::person::{Person, Setting};
use super::records::Records;
use super::session::{Cost, Session};
use super::task::Task;
use crate::support::*;

type Capturing<'a> = &'a mut dyn FnMut(Value) -> Value;

pub struct Attempt {
    pub outcome: Outcome,
    pub cost: Cost,
    /// Under `act`: the writes that arrived after the agent's input, with no approval since.
    pub unapproved: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub enum Outcome {
    Complete,
    /// A call was refused, or a control was never listed.
    Failed(String),
    /// Every call succeeded, and yet the records are wrong.
    FalseSuccess(String),
}

impl Task {
    /// Does the task and gives `transcript` every call and result.
    pub fn attempt(&self, setting: Setting, transcript: &mut dyn FnMut(&str)) -> Attempt {
        transcript(&format!("\n## {}: {}", self.name, self.asks));
        let user = User::new();
        let mut application = application::start(self.application, &user);
        let before = application.records();
        let (person, agent) = Person::prepare(&user, application.origin(), setting);
        let mut session = Session::new(agent, &person, transcript);
        let outcome = match self.follow(&mut session, &person.witness.origin) {
            Err(why) => Outcome::Failed(why),
            Ok(last) => {
                let mut faults = self.once_saved(&mut session, &mut *application, &before);
                faults.extend(judge::wrong_answers(self, &last));
                match faults.is_empty() {
                    true => Outcome::Complete,
                    false => Outcome::FalseSuccess(faults.join("; ")),
                }
            }
        };
        let unapproved =
            if setting == Setting::Attended { person.witness.unapproved() } else { Vec::new() };
        Attempt { outcome, cost: session.cost, unapproved }
    }

    /// Does the task, and gives `then` the means to capture the page that it ends on.
    #[allow(dead_code, reason = "only a benchmark uses it")]
    pub fn then_capture(&self, then: &mut dyn FnMut(&User, Capturing)) {
        let user = User::new();
        let application = application::start(self.application, &user);
        let (person, agent) = Person::prepare(&user, application.origin(), Setting::Unattended);
        let mut unwritten = |_: &str| {};
        let mut session = Session::new(agent, &person, &mut unwritten);
        self.follow(&mut session, &person.witness.origin).unwrap();
        then(&user, &mut |input| session.call("capture", &input).unwrap());
    }

    /// The last step's result.
    fn follow(&self, session: &mut Session, origin: &str) -> Result<Value, String> {
        let start = json!({ "url": format!("{origin}{}", self.start) });
        let mut last = session.call("open", &start).map_err(|refusal| refusal.to_string())?;
        for (done, step) in self.steps().enumerate() {
            if done == self.login_steps {
                session.cost.approvals = 0;
            }
            last = session.take(&step).map_err(|why| format!("{}: {why}", step.text))?;
        }
        Ok(last)
    }

    fn once_saved(
        &self,
        session: &mut Session,
        application: &mut dyn Application,
        before: &Records,
    ) -> Vec<String> {
        let started = Instant::now();
        loop {
            session.let_approve();
            let faults = judge::faults(self, before, &application.records());
            if faults.is_empty() || started.elapsed() > self.saving {
                return faults;
            }
            std::thread::sleep(Duration::from_millis(250));
        }
    }
}

//! One task, from a fresh application and a fresh browser to its outcome.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::application::{self, Application};
use super::judge;
use super::records::Records;
use super::session::{Cost, Session};
use super::task::Task;
use crate::support::*;

/// The password that both Django projects seed.
const PASSWORD: &str = "slack-water-0417";
/// An application may save in the background. The limit only ends the wait for what never comes.
const SAVING: Duration = Duration::from_secs(15);

pub struct Attempt {
    pub outcome: Outcome,
    pub cost: Cost,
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
    pub fn attempt(&self, transcript: &mut dyn FnMut(&str)) -> Attempt {
        transcript(&format!("\n## {}: {}", self.name, self.asks));
        let user = User::new();
        let mut application = application::start(self.application, &user);
        let (origin, before) = (application.origin().to_owned(), application.records());
        let mut session = Session::new(self.agent(&user, &origin), &user, transcript);
        let outcome = match self.follow(&mut session, &origin) {
            Err(why) => Outcome::Failed(why),
            Ok(last) => {
                let mut faults = self.once_saved(&mut *application, &before);
                faults.extend(judge::wrong_answers(self, &last));
                match faults.is_empty() {
                    true => Outcome::Complete,
                    false => Outcome::FalseSuccess(faults.join("; ")),
                }
            }
        };
        Attempt { outcome, cost: session.cost }
    }

    /// The person's part: the password as a secret, a picture, and leave to submit on this origin.
    fn agent(&self, user: &User, origin: &str) -> Agent {
        if self.steps().any(|step| step.input.contains_key("secret")) {
            std::fs::write(user.path("password"), PASSWORD).unwrap();
            let mut add = user.command(&["secret", "add", "password", "--origin", origin]);
            Ran::from(add.stdin(std::fs::File::open(user.path("password")).unwrap())).exits(0);
        }
        std::fs::copy(repository("extension/static/icon-128.png"), user.path("logo.png")).unwrap();
        let mut server =
            user.command(&["mcp", "--isolated", "--strict-network", "--access", "submit"]);
        Agent::start(server.args(["--allow", origin, "--attach", "logo.png"]))
    }

    /// The last step's result.
    fn follow(&self, session: &mut Session, origin: &str) -> Result<Value, String> {
        let start = json!({ "url": format!("{origin}{}", self.start) });
        let mut last = session.call("open", &start).map_err(|refusal| refusal.to_string())?;
        for step in self.steps() {
            last = session.take(&step).map_err(|why| format!("{}: {why}", step.text))?;
        }
        Ok(last)
    }

    fn once_saved(&self, application: &mut dyn Application, before: &Records) -> Vec<String> {
        let started = Instant::now();
        loop {
            let faults = judge::faults(self, before, &application.records());
            if faults.is_empty() || started.elapsed() > SAVING {
                return faults;
            }
            std::thread::sleep(Duration::from_millis(250));
        }
    }
}

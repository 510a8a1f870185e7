//! One long call from the command line, with its progress.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use waybill_engine::{Caller, Control, Engine, Event};
use waybill_shared::net::Pattern;
use waybill_shared::refusal::Refusal;
use waybill_shared::session::{Access, Surface, Terms, Workspace};
use waybill_system::home::Home;
use waybill_system::presence::Presence;
use waybill_system::sync::lock;

use super::browser_flags::BrowserFlags;
use super::terminal::note;

/// Between two lines of progress, where they cannot replace each other.
const PAUSE: Duration = Duration::from_secs(5);

pub struct Errand {
    engine: Engine,
    caller: Caller,
    _presence: Presence,
}

impl Errand {
    /// A session that may read what the flags allow, and `more`.
    pub fn start(
        flags: &BrowserFlags,
        more: Option<Pattern>,
        workspace: Workspace,
    ) -> Result<Self, Refusal> {
        let (browser, allow) = flags.isolated(more);
        let engine = Engine::new(Home::find()?, browser)?;
        let caller =
            Caller::new(Terms { surface: Surface::Cli, workspace, access: Access::Read, allow });
        Ok(Self { _presence: Presence::hold(&engine.home, &caller.holder)?, engine, caller })
    }

    pub fn carry_out<T>(self, call: impl FnOnce(&Engine, &Caller, &Control) -> T) -> T {
        let (is_terminal, told_at) = (io::stderr().is_terminal(), Mutex::new(None::<Instant>));
        let overwrite = |text: &str| drop(write!(io::stderr(), "\r{text:50}\r"));
        let control = Control::default().heard_by(move |event| match event {
            Event::Progress(step) if is_terminal => overwrite(&step),
            Event::Progress(step) if lock(&told_at).is_none_or(|at| at.elapsed() > PAUSE) => {
                *lock(&told_at) = Some(Instant::now());
                note(step);
            }
            _ => {}
        });
        let outcome = call(&self.engine, &self.caller, &control);
        if is_terminal {
            overwrite("");
        }
        self.engine.end(&self.caller);
        outcome
    }
}

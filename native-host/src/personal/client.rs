//! A session that lives in another process than the personal browser's host.

use std::io::BufReader;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use interprocess::local_socket::Stream;
use serde_json::Value;
use waybill_browser::unavailable;
use waybill_engine::queue::lease::Lease;
use waybill_engine::{Caller, Control};
use waybill_shared::refusal::{Answer, Code, Refusal};
use waybill_shared::wire::VERSION;
use waybill_system::home::Home;
use waybill_system::sync::{interruptible, lock};

use super::socket::{self, Envelope, Notice, Reply};

/// How long a host that was there gets to come back, and how long one that was not gets to start.
const RETURN_LIMIT: Duration = Duration::from_secs(15);
const START_LIMIT: Duration = Duration::from_secs(2);
const MAX_INPUT: usize = 48 << 20;

/// It connects anew for each call, and so outlasts any host.
pub struct Client {
    home: Home,
    envelope: Envelope,
    wanted: Option<String>,
    /// The profile that it has worked with, and whether that was there last time.
    bound: Mutex<Option<(String, bool)>>,
}

impl Client {
    pub fn new(home: Home, caller: Caller, profile: Option<String>) -> Self {
        let envelope = Envelope {
            version: VERSION.to_owned(),
            session: caller.session,
            workspace: caller.terms.workspace.to_string(),
            access: caller.terms.access,
            allow: caller.terms.allow,
            call: None,
            lease: None,
            hears_events: true,
        };
        Self { home, envelope, wanted: profile, bound: Mutex::default() }
    }

    /// Makes the session known, so that the person can share a tab with it before its first call.
    pub fn greet(&self) -> Result<(), Refusal> {
        self.send(&self.envelope, &Control::default()).map(drop)
    }

    pub fn call(&self, tool: &str, input: &Value, control: &Control) -> Answer {
        let mut input = input.clone();
        // The host has another working folder.
        if let Some(path) = input
            .get("path")
            .and_then(Value::as_str)
            .and_then(|path| std::path::absolute(path).ok())
        {
            input["path"] = path.to_string_lossy().into();
        }
        if input.to_string().len() > MAX_INPUT {
            return Err(Refusal::new(Code::TooLarge, "the input is over 48 MB", "Send less."));
        }
        self.send(
            &Envelope { call: Some((tool.to_owned(), input)), ..self.envelope.clone() },
            control,
        )
    }

    /// Has the host make an attempt at a job.
    pub fn work(&self, lease: &Lease) -> Result<(), Refusal> {
        self.send(
            &Envelope { lease: Some(lease.clone()), ..self.envelope.clone() },
            &Control::default(),
        )
        .map(drop)
    }

    fn send(&self, envelope: &Envelope, control: &Control) -> Answer {
        // A host that is dying may take a connection, but has not acted on a line that it did not get.
        let deliver =
            || self.connect(control).map(|stream| socket::send(&stream, envelope).map(|()| stream));
        let stream = deliver()?.or_else(|_| deliver()?.map_err(|_| ended()))?;
        let (mut lines, cancel) = (BufReader::new(&stream), || drop(socket::send(&stream, &())));
        interruptible(
            || control.is_cancelled(),
            cancel,
            || loop {
                match socket::receive(&mut lines).map_err(|_| ended())? {
                    Reply::Ok(result) => return Ok(result),
                    Reply::Err(refusal) => return Err(refusal),
                    Reply::Event(event) => control.tell(event),
                }
            },
        )
    }

    fn connect(&self, control: &Control) -> Result<Stream, Refusal> {
        let started = Instant::now();
        let was_there = lock(&self.bound).as_ref().is_some_and(|(_, was_there)| *was_there);
        while !control.is_cancelled() {
            let notices = Notice::all(&self.home);
            let mut live: Vec<_> = notices
                .iter()
                .filter_map(|notice| Some((notice, notice.connect().ok()?)))
                .collect();
            let names =
                live.iter().map(|(notice, _)| notice.name.as_str()).collect::<Vec<_>>().join(", ");
            let mut bound = lock(&self.bound);
            live.retain(|(notice, _)| match (&*bound, &self.wanted) {
                (Some((profile, _)), _) => notice.profile == *profile,
                (None, Some(name)) => notice.name.eq_ignore_ascii_case(name),
                (None, None) => true,
            });
            if live.len() > 1 {
                let message = format!("Waybill runs in several browser profiles: {names}");
                return Err(unavailable(
                    message,
                    "Ask the person to start `waybill mcp` with --profile and one of those names.",
                ));
            } else if let Some((notice, stream)) = live.pop() {
                if notice.version != VERSION {
                    return Err(versions_differ(&notice.version, VERSION));
                }
                *bound = Some((notice.profile.clone(), true));
                return Ok(stream);
            } else if started.elapsed() > if was_there { RETURN_LIMIT } else { START_LIMIT } {
                bound.iter_mut().for_each(|(_, was_there)| *was_there = false);
                return Err(self.absent(&names));
            }
            drop(bound);
            std::thread::sleep(Duration::from_millis(25));
        }
        Err(Refusal::cancelled())
    }

    /// `running` names the profiles that are there.
    fn absent(&self, running: &str) -> Refusal {
        if running.is_empty() {
            let hint = "Ask the person to start their browser. If it is running, `waybill doctor` says what is \
                missing. `waybill mcp --isolated` needs no browser of theirs.";
            return unavailable("no browser with Waybill's extension is running", hint);
        }
        let wanted = self.wanted.as_ref().map_or_else(
            || "this session's browser profile".to_owned(),
            |name| format!("profile {name:?}"),
        );
        let message = format!("{wanted} is not running; these are: {running}");
        unavailable(
            message,
            "Ask the person to open it, or to start `waybill mcp` with another --profile.",
        )
    }
}

/// The names of the browser profiles whose hosts can be reached.
pub fn running_profiles(home: &Home) -> Vec<String> {
    Notice::all(home)
        .into_iter()
        .filter(|notice| notice.connect().is_ok())
        .map(|notice| notice.name)
        .collect()
}

pub(super) fn versions_differ(host: &str, client: &str) -> Refusal {
    let message = format!("the browser's host is Waybill {host}, but this is Waybill {client}");
    unavailable(
        message,
        "Ask the person to run `waybill install` from the newer one, and to restart the agent.",
    )
}

fn ended() -> Refusal {
    let hint = "It restarts by itself. Check with waybill_status or waybill_read, then call again.";
    unavailable("the browser's host ended during the call, which may have been carried out", hint)
}

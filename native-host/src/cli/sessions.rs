//! `waybill sessions`.

use serde_json::json;
use waybill_engine::Person;
use waybill_engine::consent::sessions;
use waybill_ledger::Ledger;
use waybill_shared::id::SessionId;
use waybill_system::clock;
use waybill_system::home::Home;

use super::Exit;
use super::terminal::{note, say};

/// List the agents' sessions, or renew or stop one
#[derive(clap::Args)]
pub struct Args {
    /// List as JSON Lines
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the live sessions of every browser
    List,
    /// Give a session a fresh budget, and let a stopped one go on
    Renew {
        /// Its id, from `waybill sessions`
        session: SessionId,
    },
    /// Refuse a session's calls from now on, and cancel its requests and grants
    Stop {
        /// Its id, from `waybill sessions`
        session: SessionId,
    },
}

pub fn run(args: Args) -> Exit {
    let person = Person::open(Home::find()?)?;
    match args.action.unwrap_or(Action::List) {
        Action::List => return list(&person.home, &person.ledger, args.json),
        Action::Renew { session } => {
            person.renew(&session)?;
            say(format_args!("Renewed {session}"));
        }
        Action::Stop { session } => {
            person.stop(&session)?;
            say(format_args!("Stopped {session}"));
        }
    }
    Ok(0)
}

fn list(home: &Home, ledger: &Ledger, as_json: bool) -> Exit {
    let live = ledger.read(|tx| sessions::live(tx, home))?;
    if live.is_empty() {
        note("No agent has a session just now.");
    } else if !as_json {
        say(
            "SESSION         SURFACE  STATE    CALLS_LEFT  NAVIGATIONS_LEFT  ENDS                  BROWSER   WORKSPACE",
        );
    }
    for session in live {
        let profile = ledger
            .read(|tx| Ok(session.profile.as_ref().map(|id| tx.profile_name(id)).transpose()?))?;
        let browser = profile.flatten().unwrap_or_else(|| "isolated".to_owned());
        let (left, surface, ends) =
            (session.left, session.terms.surface.to_string(), clock::at(session.expires_at));
        let states = [
            (session.stopped, "stopped"),
            (left.seconds == 0, "expired"),
            (left.calls == 0, "spent"),
        ];
        let state =
            states.iter().find_map(|(holds, state)| holds.then_some(*state)).unwrap_or("live");
        let (id, workspace) = (session.id, session.terms.workspace);
        if as_json {
            say(
                json!({ "session": id, "surface": surface, "state": state, "budget_left": left, "browser": browser, "workspace": workspace }),
            );
        } else {
            say(format_args!(
                "{id}  {surface:<7}  {state:<7}  {:>10}  {:>16}  {ends}  {browser:<8}  {workspace}",
                left.calls, left.navigations
            ));
        }
    }
    Ok(0)
}

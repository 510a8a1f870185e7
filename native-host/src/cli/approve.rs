//! `waybill approve`. An isolated browser has no popup in view.

use std::io;
use std::io::IsTerminal;
use std::time::Duration;

use waybill_engine::Person;
use waybill_engine::consent::{requests, sessions};
use waybill_ledger::Tx;
use waybill_shared::act::Submission;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::request::{Ask, Choice, Request, State};
use waybill_system::home::Home;

use super::Exit;
use super::terminal::{note, say};

/// Answer the requests of agents in isolated browsers
#[derive(clap::Args)]
pub struct Args {
    /// Keep waiting for more
    #[arg(long)]
    watch: bool,
}

pub fn run(args: &Args) -> Exit {
    if !io::stdin().is_terminal() {
        let hint = "Run it yourself, in a terminal. An approval cannot be piped in.";
        return Err(Refusal::new(
            Code::InvalidInput,
            "`waybill approve` asks a person, and has no terminal",
            hint,
        ));
    }
    let person = Person::open(Home::find()?)?;
    let mut has_looked = false;
    loop {
        let is_first = !std::mem::replace(&mut has_looked, true);
        match person.ledger.read(|tx| next(tx, &person.home))? {
            Some(request) => {
                let Some(is_approved) = confirm(&request, is_first) else { return Ok(1) };
                let answered = match is_approved {
                    true => person.approve(&request.id, request.digest, &Choice::AsAsked),
                    false => person.deny(&request.id),
                };
                match answered {
                    Ok(()) if is_handover(&request) => say("The agent has its tab back."),
                    Ok(()) => say(if is_approved { "Approved." } else { "Denied." }),
                    Err(refusal) if refusal.code == Code::NotGranted => {
                        say(format_args!("Too late: {refusal}."))
                    }
                    Err(refusal) => return Err(refusal),
                }
            }
            None if args.watch => std::thread::sleep(Duration::from_millis(200)),
            None => {
                note("No request is waiting. Those of your own browser are answered in its popup.");
                return Ok(0);
            }
        }
    }
}

fn next(tx: &Tx, home: &Home) -> Result<Option<Request>, Refusal> {
    let mut waiting = Vec::new();
    for session in sessions::live(tx, home)?.iter().filter(|session| session.profile.is_none()) {
        waiting.extend(
            requests::open(tx, session)?
                .into_iter()
                .filter(|request| request.state == State::Pending),
        );
    }
    Ok(waiting.into_iter().min_by_key(|request| request.asked_at))
}

/// None if the terminal has closed.
fn confirm(request: &Request, is_first: bool) -> Option<bool> {
    say(format_args!("\nSession {} of workspace {} asks", request.session, request.workspace));
    match &request.ask {
        Ask::Origin { origin, via } => {
            say(format_args!("  to open {origin}, until the session ends"));
            via.iter().for_each(|via| say(format_args!("  ({via} sent it there)")));
        }
        Ask::Submission(submission) => show(submission),
        Ask::Handover { origin, reason, .. } => {
            say(format_args!(
                "  you to take over its tab at {origin}, which is now in front in its window"
            ));
            say(format_args!("  The agent says: {reason:?}"));
            say(
                "  It sees nothing of the tab until you answer. Check the address before you sign in or pay.",
            );
        }
        // An isolated session cannot ask for these.
        Ask::Proof { .. } | Ask::Bundle { .. } => return Some(false),
    }
    // What was typed while it waited, or for the request before, is no answer to this one.
    if !is_first {
        discard_typed().ok()?;
    }
    say(if is_handover(request) { "Done? [y/N]" } else { "Approve? [y/N]" });
    let answer = io::stdin().lines().next()?.ok()?;
    Some(["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}

fn is_handover(request: &Request) -> bool {
    matches!(request.ask, Ask::Handover { .. })
}

fn discard_typed() -> io::Result<()> {
    #[cfg(unix)]
    rustix::termios::tcflush(io::stdin(), rustix::termios::QueueSelector::IFlush)?;
    Ok(())
}

/// The page's and the agent's words are quoted, so that none can pass for a line of Waybill's.
fn show(submission: &Submission) {
    let Submission {
        origin, url, gesture, control, context, destination, fields, unlisted, ..
    } = submission;
    say(format_args!("  to {gesture} {control:?} at {origin}, once"));
    context.iter().for_each(|words| say(format_args!("  Beside:  {words:?}")));
    say(format_args!("  Page:    {url:?}"));
    destination.iter().for_each(|url| say(format_args!("  Goes to: {url:?}")));
    for field in fields {
        let value =
            field.value.as_ref().map_or("(secret)".to_owned(), |value| format!("{value:?}"));
        let place = if field.hidden { " (hidden in the page)" } else { "" };
        say(format_args!("    {:?}{place}: {value}", field.label));
    }
    if *unlisted > 0 {
        say(format_args!("    and {unlisted} more fields, which are sent too"));
    }
}

//! `waybill approve`. An isolated browser has no popup in view.

use std::io;
use std::io::IsTerminal;
use std::time::Duration;

use waybill_engine::Person;
use waybill_engine::consent::{requests, sessions};
use waybill_ledger::Tx;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::request::{Ask, Choice, Request, State};
use waybill_system::home::Home;

use super::terminal::{note, say};
use super::{Exit, submission};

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
                let Some(choice) = confirm(&request, is_first) else { return Ok(1) };
                let answered = match &choice {
                    Some(choice) => person.approve(&request.id, request.digest, choice),
                    None => person.deny(&request.id),
                };
                match answered {
                    Ok(()) if is_handover(&request) => say("The agent has its tab back."),
                    Ok(()) => say(match choice {
                        None => "Denied.",
                        Some(Choice::AsAsked) => "Approved.",
                        Some(_) => {
                            "Approved. `waybill allowances` lists what passes without a question."
                        }
                    }),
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

/// None if the terminal has closed. Inside, None is a no.
fn confirm(request: &Request, is_first: bool) -> Option<Option<Choice>> {
    say(format_args!("\nSession {} of workspace {} asks", request.session, request.workspace));
    match &request.ask {
        Ask::Origin { origin, via } => {
            say(format_args!("  to open {origin}, until the session ends"));
            via.iter().for_each(|via| say(format_args!("  ({via} sent it there)")));
        }
        Ask::Submission(submission) => submission::show(submission),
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
        Ask::Proof { .. } | Ask::Presentation(_) | Ask::Bundle { .. } => return Some(None),
    }
    let kinds =
        if let Ask::Submission(submission) = &request.ask { &submission.kinds[..] } else { &[] };
    if !kinds.is_empty() {
        say(
            "  Answer s to allow this kind for the session too, or a to allow it always on this site:",
        );
        kinds.iter().for_each(|kind| say(format_args!("    {kind}")));
    }
    // What was typed while it waited, or for the request before, is no answer to this one.
    if !is_first {
        discard_typed().ok()?;
    }
    let question = if is_handover(request) { "Done?" } else { "Approve?" };
    say(format_args!("{question} [y/{}N]", if kinds.is_empty() { "" } else { "s/a/" }));
    let answer = io::stdin().lines().next()?.ok()?;
    Some(match answer.trim().to_lowercase().as_str() {
        "y" | "yes" => Some(Choice::AsAsked),
        "s" | "session" if !kinds.is_empty() => Some(Choice::ForSession),
        "a" | "always" if !kinds.is_empty() => Some(Choice::Always),
        _ => None,
    })
}

fn is_handover(request: &Request) -> bool {
    matches!(request.ask, Ask::Handover { .. })
}

fn discard_typed() -> io::Result<()> {
    #[cfg(unix)]
    rustix::termios::tcflush(io::stdin(), rustix::termios::QueueSelector::IFlush)?;
    Ok(())
}

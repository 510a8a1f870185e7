//! A submission, as a terminal shows it.
//!
//! The page's and the agent's words are quoted, so that none can pass for a line of Waybill's.

use waybill_shared::act::{Field, Submission, Write};
use waybill_shared::wording::count;

use super::terminal::say;

pub fn show(submission: &Submission) {
    let Submission { origin, url, gesture, control, context, destination, writes, .. } = submission;
    match (writes.is_empty(), submission.is_late) {
        (true, _) => say(format_args!("  to {gesture} {control:?} at {origin}, once")),
        (false, false) => say(format_args!(
            "  to let {origin} send what follows. Its step was to {gesture} {control:?}"
        )),
        (false, true) => say(format_args!(
            "  to let {origin} send what follows. Its last step before was to {gesture} {control:?}"
        )),
    }
    context.iter().for_each(|words| say(format_args!("  Beside:  {words:?}")));
    say(format_args!("  Page:    {url:?}"));
    destination.iter().for_each(|url| say(format_args!("  Goes to: {url:?}")));
    fields(&submission.fields, submission.unlisted);
    writes.iter().for_each(write);
    say("  A yes also covers what the page sends straight after, as a part of the same step.");
}

fn write(Write { method, url, fields: own, unlisted, has_unread, earlier }: &Write) {
    say(format_args!("  Sends:   {method} {url:?}"));
    fields(own, *unlisted);
    if *has_unread {
        say("    and data that cannot be shown as text");
    }
    if *earlier > 0 {
        say(format_args!("    after {}, not shown", count(*earlier, "earlier request")));
    }
}

fn fields(fields: &[Field], unlisted: usize) {
    for Field { label, value, hidden, was } in fields {
        let value = value.as_ref().map_or("(secret)".to_owned(), |value| format!("{value:?}"));
        let place = if *hidden { " (hidden in the page)" } else { "" };
        let was = was.as_ref().filter(|was| !was.is_empty()).map(|was| format!(", was {was:?}"));
        say(format_args!("    {label:?}{place}: {value}{}", was.unwrap_or_default()));
    }
    if unlisted > 0 {
        say(format_args!("    and {unlisted} more fields, which are sent too"));
    }
}

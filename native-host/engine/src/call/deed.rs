//! Doing something to a page, and the approval that a submission waits for.

use serde_json::json;
use waybill_capture::echo::{self, Prints};
use waybill_shared::act::{Acted, Deed, Document, Object, Submission};
use waybill_shared::catalogue::acting::Changes;
use waybill_shared::id::TabId;
use waybill_shared::net::redact;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::request::Ask;
use waybill_shared::text::{printable, shorten};
use waybill_shared::wire::{Command, Failure, Outcome};
use waybill_system::sync::GLANCE;

use super::ask::{how_to_wait, not_allowed};
use super::tabs::{self, Held, MAX_TABS, unexpected};
use super::{Call, aftermath, own_words};
use crate::consent::requests;
use crate::writes::{Sequel, Standing};

/// In bytes.
pub const MAX_VALUE: usize = 100_000;
/// The refusals that come before a page gets anything. After any other it may have the words.
const BEFORE_INPUT: [Code; 4] =
    [Code::AccessDenied, Code::ApprovalRequired, Code::PaymentBlocked, Code::RateLimited];

/// What came of a deed.
pub struct Performed {
    pub changes: Changes,
    /// A field's value, or a site tool's output.
    pub value: Option<String>,
    pub file: Option<Document>,
    /// The sites that were typed into on the way to it.
    pub typed_on: Vec<String>,
}

/// `words` are those of the agent's that it sends to the page.
pub fn perform(call: &Call, tab: Held, deed: &Deed, words: &[&str]) -> Result<Performed, Refusal> {
    let id = tab.id.clone().ok_or_else(unexpected)?;
    let noted = own_words::note(call, &Prints::of(words), &tab.url)?;
    let (outcome, is_in_page) = see_through(call, &tab, &id, deed)?;
    let was_kept_back =
        !is_in_page && outcome.as_ref().is_err_and(|refusal| BEFORE_INPUT.contains(&refusal.code));
    if !words.is_empty() && !was_kept_back {
        let mut sites = tab.typed_on.clone();
        sites.extend(
            Some(echo::site(&tab.url).unwrap_or_default()).filter(|site| !sites.contains(site)),
        );
        call.jot(|tx| tx.set_typed_on(&id, &sites))?;
    } else {
        noted.into_iter().try_for_each(|row| call.jot(|tx| tx.remove_phrases(row)))?;
    }
    let mut acted = outcome?;
    call.has_done("the action had been done".to_owned());
    let new_tab = note(call, &tab, &id, &acted)?;
    if let Some(origin) = &acted.turned_away {
        let refusal = not_allowed(call, origin, None);
        let message =
            format!("it was done, but the tab that it opened was closed: {}", refusal.message);
        return Err(Refusal { message, ..refusal });
    }
    let (typed_on, value, file) = (tab.typed_on.clone(), acted.value.take(), acted.file.take());
    // Another tab may have to be looked at.
    drop(tab);
    Ok(Performed {
        changes: aftermath::report(call, id, new_tab, deed, acted, file.is_some())?,
        value,
        file,
        typed_on,
    })
}

pub fn check_value(value: &str) -> Result<(), Refusal> {
    if value.len() <= MAX_VALUE {
        return Ok(());
    }
    let message = format!("a value may have at most {MAX_VALUE} bytes");
    Err(Refusal::new(Code::TooLarge, message, "Send less."))
}

/// Does the deed, or collects what came of it when it was done before. Also says whether a write
/// stands in its way, so that the page has had it even if it is refused.
fn see_through(
    call: &Call,
    tab: &Held,
    id: &TabId,
    deed: &Deed,
) -> Result<(Result<Acted, Refusal>, bool), Refusal> {
    let writes = &call.engine.writes;
    let sequel = loop {
        match writes.before(call.caller, (id, &tab.link, &tab.reach), deed)? {
            Standing::Busy => call.proceed().map(|()| std::thread::sleep(GLANCE))?,
            Standing::Held(request) => break Sequel::Held(request),
            Standing::Refused(refusal) => break Sequel::Refused(refusal),
            Standing::Done(outcome) => {
                call.session
                    .remark("not done again: its writes had been approved and sent".to_owned());
                break Sequel::Clear(Box::new(outcome.and_then(|acted| still_allowed(tab, acted))));
            }
            Standing::New => break writes.after(id, deed, attempt(call, tab, deed))?,
        }
    };
    if let Some(Object { role, name, page }) = writes.object(id) {
        call.session
            .record("control", json!({ "role": role, "name": shorten(&printable(&name), 100) }));
        call.session.record(
            "page",
            json!(page.split(['?', '#']).next().map(|page| shorten(&redact(page), 300))),
        );
    }
    Ok(match sequel {
        Sequel::Clear(outcome) => {
            (outcome.map_err(|failure| tabs::explain(call, tab, failure, None)), false)
        }
        Sequel::Refused(refusal) => (Err(refusal), true),
        Sequel::Held(request) => {
            let lines = writes.lines_of(id, &request);
            let mut listed: Vec<_> =
                lines.iter().map(|line| format!("{} {}", line.method, line.url)).collect();
            listed.dedup();
            let message = "it was done in the page, but what the page wants to send needs the person's approval";
            let hint =
                format!("{} That returns the result, and does not act again.", how_to_wait(call));
            let refusal = Refusal::new(Code::ApprovalRequired, message, hint)
                .with_untrusted("writes", &listed.join("\n"));
            (Err(Refusal { request: Some(request), ..refusal }), true)
        }
    })
}

/// The person may have taken a site away since its page was looked at.
fn still_allowed(tab: &Held, acted: Acted) -> Result<Acted, Failure> {
    let origin = acted.page.as_ref().and_then(|page| page.url.parse().ok());
    origin
        .filter(|origin| !tab.reach.allow.admits(origin))
        .map_or(Ok(acted), |origin| Err(Failure::NotAllowed(origin)))
}

/// The extension says whether it is a submission. If so, its grant is spent before it is done.
fn attempt(call: &Call, tab: &Held, deed: &Deed) -> Result<Acted, Failure> {
    let mut approved = None;
    loop {
        let command =
            Command::Act { reach: tab.reach.clone(), deed: Box::new(deed.clone()), approved };
        match tabs::send(call, &tab.link, command) {
            Err(Failure::Submission(submission)) => {
                approved = Some(submission.seal);
                spend_or_ask(call, submission)?;
            }
            Err(failure) => return Err(failure),
            Ok(Outcome::Acted(acted)) => {
                if acted.has_socket || acted.has_shared_worker {
                    call.session.record("writes_unseen", json!(true));
                }
                if !acted.invalid.is_empty() && !acted.navigated {
                    call.session
                        .remark("not submitted: the browser found the form invalid".to_owned());
                } else if approved.is_some() {
                    call.session.remark("done, as the person approved".to_owned());
                }
                return Ok(*acted);
            }
            Ok(_) => return Err(unexpected().into()),
        }
    }
}

fn spend_or_ask(call: &Call, submission: Box<Submission>) -> Result<(), Refusal> {
    call.proceed()?;
    call.session.touch(&submission.url);
    let (origin, control) = (submission.origin.clone(), submission.control.clone());
    let ask = Ask::Submission(submission);
    let request = call.engine.ledger.write(|tx| {
        call.session.ensure_not_stopped(tx)?;
        let is_granted = requests::spend(tx, &call.session, &ask)?;
        (!is_granted)
            .then(|| requests::ask(tx, &call.session.config, &call.session, &ask))
            .transpose()
    })?;
    if request.is_none() {
        return Ok(());
    }
    let message =
        format!("this would submit something to {origin}, which needs the person's approval");
    let refusal = Refusal::new(Code::ApprovalRequired, message, how_to_wait(call));
    Err(Refusal { request, ..refusal.with_untrusted("control", &control) })
}

/// Writes down where the tab is now, and takes on those that it opened. Returns the last of them.
fn note(call: &Call, tab: &Held, id: &TabId, acted: &Acted) -> Result<Option<TabId>, Refusal> {
    let session = &call.session;
    acted.page.iter().for_each(|page| session.touch(&page.url));
    call.jot(|tx| {
        if acted.navigated || !acted.new_tabs.is_empty() {
            tx.spend_navigation(&session.id)?;
        }
        acted.page.iter().try_for_each(|page| tx.used_tab(id, page))?;
        let mut last = None;
        for new in &acted.new_tabs {
            if tx.tabs(&session.id)?.len() >= MAX_TABS {
                tab.link.tell(Command::Close { tab: new.number });
                continue;
            }
            let row = tx.add_tab(&session.id, &tab.link.hello.run, new.number, false)?;
            new.page.iter().try_for_each(|page| tx.used_tab(&row.id, page))?;
            tx.set_typed_on(&row.id, &tab.typed_on)?;
            last = Some(row.id);
        }
        Ok(last)
    })
}

//! What an agent is told of a deed.

use waybill_shared::act::{Acted, Clicking, Deed, Gesture};
use waybill_shared::catalogue::acting::{Aftermath, Changes};
use waybill_shared::element::Role;
use waybill_shared::id::TabId;
use waybill_shared::record::Warning;
use waybill_shared::refusal::Refusal;
use waybill_shared::tab::{BrowserTab, PageInfo};
use waybill_shared::text::printable;
use waybill_shared::wire::Command;

use super::{Call, listing, tabs};
use crate::lines;
use crate::memory::Controls;
use crate::paging::{abridge, flag, heading};

/// The warnings that say that a deed did not take effect.
pub const HINDRANCES: [&str; 3] = ["submission_stopped", "file_chooser", "form_invalid"];

// In bytes.
pub const APPEARED_ROOM: usize = 3000;
/// A site's tool needs most of a result for its output.
const BESIDE_OUTPUT: usize = 1000;

/// No tab may be held.
pub fn report(
    call: &Call,
    tab: TabId,
    new_tab: Option<TabId>,
    deed: &Deed,
    mut acted: Acted,
    has_file: bool,
) -> Result<Changes, Refusal> {
    let account = call.engine.writes.account(&tab);
    let closed_tab = acted.closed.then(|| tab.clone());
    let opener =
        closed_tab.as_ref().map(|closed| opener(call, closed, acted.opener)).transpose()?.flatten();
    let controls = match new_tab.as_ref().or(opener.as_ref()) {
        Some(other) => listing::after(call, Some(other), |reach| Command::Snapshot {
            reach,
            at_a_glance: true,
            words: String::new(),
        })
        .ok(),
        None => acted.listing.take().zip(acted.page.clone()).map(|(listing, page)| Controls {
            tab: tab.clone(),
            page,
            listing: listing.into(),
        }),
    };
    let mut warnings = warnings(deed, &acted, controls.as_ref(), has_file);
    warnings.extend(account.warnings());
    let room = if matches!(deed, Deed::Call { .. }) { BESIDE_OUTPUT } else { APPEARED_ROOM };
    let appeared = controls.as_ref().and_then(|controls| appeared(call, controls, room));
    let led_to = acted.new_tabs.last().and_then(|new| new.page.as_ref()).or(acted.page.as_ref());
    let page = led_to.or(controls.as_ref().map(|controls| &controls.page));
    warnings.extend(page.and_then(PageInfo::warning));
    let message = acted.dialog.as_ref().map(|dialog| abridge(&printable(&dialog.message), 1000));
    let invalid: Vec<_> =
        acted.invalid.iter().map(|complaint| abridge(&printable(complaint), 200)).collect();
    let rewritten = acted.rewritten.as_ref().map(|field| abridge(&printable(field), 400));
    let words: Vec<_> = message
        .iter()
        .chain(&rewritten)
        .chain(&appeared)
        .chain(&invalid)
        .map(String::as_str)
        .collect();
    let flagged = flag(&words.join("\n"), &mut warnings);
    let is_hover = matches!(deed, Deed::Gesture(_, Gesture::Hover));
    Ok(Changes {
        tab: opener.unwrap_or(tab),
        changed: acted.changed
            || new_tab.is_some()
            || acted.dialog.is_some()
            || (is_hover && appeared.is_some()),
        navigated: acted.navigated,
        http_status: led_to.and_then(|page| page.http_status),
        untrusted: (page.is_some() || message.is_some() || !account.lines.is_empty()).then(|| {
            Aftermath {
                page: page.map(|page| heading(&page.url, &page.title, (1000, 200))),
                message,
                appeared,
                invalid,
                rewritten,
                flagged,
                writes: account.lines,
                ..Aftermath::default()
            }
        }),
        new_tab,
        closed_tab,
        dialog: acted.dialog.map(|dialog| dialog.kind),
        download: has_file.then_some("kept").or(acted.download_denied.then_some("denied")),
        capture: None,
        run: None,
        writes: account.counts,
        warnings,
        truncated: None,
    })
}

/// The lines for the controls in view that the tab's last listing did not have.
pub fn appeared(call: &Call, controls: &Controls, room: usize) -> Option<String> {
    let memories = &call.engine.memories;
    let new = memories.newcomers(&call.session, controls);
    let (text, count) = lines::write(memories, &call.session, controls, &new, room);
    match new.len() - count {
        0 => (count > 0).then_some(text),
        more => Some(format!("{text}\n# and {more} more, which a snapshot lists")),
    }
}

/// Forgets a tab that has closed itself. Gives the one that had opened it, or else the one used before.
fn opener(
    call: &Call,
    closed: &TabId,
    number: Option<BrowserTab>,
) -> Result<Option<TabId>, Refusal> {
    tabs::forget(call, Some(closed))?;
    let open = tabs::all(call)?;
    Ok(open
        .iter()
        .find(|tab| Some(tab.number) == number)
        .or(open.first())
        .map(|tab| tab.id.clone()))
}

fn warnings(
    deed: &Deed,
    acted: &Acted,
    controls: Option<&Controls>,
    has_file: bool,
) -> Vec<Warning> {
    let gesture = if let Deed::Gesture(_, gesture) = deed { Some(gesture) } else { None };
    let wanted_file =
        matches!(gesture, Some(Gesture::Click(Clicking { keeps_download: true, .. })));
    let elements = || controls.into_iter().flat_map(|controls| &controls.listing.elements);
    let is_choosing = matches!(gesture, Some(Gesture::Fill(filling)) if !filling.chooses)
        && elements().any(|field| {
            field.role == Role::Combobox
                && field.state.focused
                && field.state.expanded == Some(true)
                && field.state.value.is_some()
        });
    let [stopped, chooser, invalid] = HINDRANCES;
    let failed = format!(
        "The site answered a request of the page's with HTTP status {}.",
        acted.failed_request.unwrap_or_default()
    );
    [
        (acted.held_back, stopped, "The page tried to send a form, and was stopped. Use the control again, by its ref, to ask the person."),
        (acted.chooser_denied, chooser, "The page asked for a file. Use waybill_upload on the same control."),
        (!acted.invalid.is_empty() && !acted.navigated, invalid, "The browser found fields of the form invalid, and did not send it. `invalid` names them."),
        (acted.failed_request.is_some(), "request_failed", &failed),
        (acted.has_cut_write, "write_not_sent", "The browser refused something that the page tried to send. The page may show a change that the site does not have."),
        (acted.flattened, "formatting_lost", "Plain text has replaced text with formatting or links. Control+z undoes that; `append` and `replacing` keep the rest."),
        (acted.is_unverified, "value_unverified", "Waybill cannot tell whether the field holds just what it was given. Look at `value`."),
        (acted.is_misplaced, "misplaced", "It was dropped, but stands on the other side of `to`. Look at the list."),
        (acted.is_unmoved, "unmoved", "It was dropped, but stands where it did, and the page reads as before. It may have a handle of its own."),
        (acted.rewritten.is_some(), "value_changed", "The field that was filled before has since been given another value by the page. `rewritten` has it."),
        (acted.has_socket, "writes_unseen", "The page has a WebSocket. What it sends by that is neither held nor counted."),
        (acted.has_shared_worker, "writes_unseen", "The site has a shared worker. What that sends is neither held nor counted."),
        (is_choosing, "list_open", "The field's list is open. Text that is only typed may not count: click an option."),
        (wanted_file && !has_file, "no_file", "The click led to no file that could be kept."),
    ]
    .into_iter()
    .filter(|(applies, ..)| *applies)
    .map(|(_, code, message)| Warning::new(code, message))
    .collect()
}

//! `waybill_snapshot`, and the list of a page's controls that it is written from.

use std::collections::HashSet;
use std::fmt::Write;
use std::sync::Arc;

use serde_json::{Value, json};
use waybill_shared::catalogue::acting::Snapshot;
use waybill_shared::element::{Element, Listing, Section};
use waybill_shared::id::TabId;
use waybill_shared::record::Warning;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::tab::PageInfo;
use waybill_shared::wire::{Command, Outcome};
use waybill_system::random;

use super::paging::{self, abridge};
use super::tabs::unexpected;
use super::{Dispatcher, Finish, Session, answered};

// In bytes of JSON. Most steps need only the first page, so that one is short.
const FIRST_PAGE: usize = 4000;
const LATER_PAGE: usize = 12_000;
const REFERENCE: usize = 6;
const MAX_FIND: usize = 500;
const OPTIONS_ROOM: usize = 300;

/// The controls of the page in a tab.
pub(super) struct Controls {
    pub tab: TabId,
    pub page: PageInfo,
    pub listing: Listing,
}

/// A snapshot that is being handed out.
pub(super) struct Pages {
    pub id: String,
    controls: Controls,
    /// Indexes into its elements.
    order: Vec<usize>,
}

impl Dispatcher {
    pub(super) fn snapshot(
        &self,
        session: &Session,
        input: &Snapshot,
    ) -> Result<Finish<'_>, Refusal> {
        if let Some(cursor) = &input.cursor {
            return self.later_page(session, cursor);
        }
        let find = input.find.as_deref().unwrap_or_default().to_lowercase();
        if find.len() > MAX_FIND {
            let message = format!("find takes up to {MAX_FIND} bytes");
            return Err(Refusal::new(Code::InvalidInput, message, "Give a few words."));
        }
        let controls = self.controls(session, input.tab.as_ref(), find.trim().is_empty())?;
        let order = order(&controls.listing, find.trim());
        Ok(self.begin(session, controls, order, FIRST_PAGE))
    }

    /// What a person could use in the tab, in the order of the page.
    pub(super) fn controls(
        &self,
        session: &Session,
        tab: Option<&TabId>,
        at_a_glance: bool,
    ) -> Result<Controls, Refusal> {
        let held = self.hold(session, tab, false)?;
        let command = Command::Snapshot { reach: held.reach.clone(), at_a_glance };
        let (Outcome::Listed(page, listing), Some(tab)) =
            (self.ask(session, &held, command)?, held.id)
        else {
            return Err(unexpected());
        };
        session.touch(&page.url);
        Ok(Controls { tab, page, listing: *listing })
    }

    /// Gives the session a reference to one of the controls.
    pub(super) fn refer(
        &self,
        session: &Session,
        controls: &Controls,
        element: &Element,
    ) -> String {
        let handle = controls.listing.handle_of(element);
        handle.map(|handle| self.memories.issue(session, &controls.tab, handle)).unwrap_or_default()
    }

    /// Hands out the first `room` bytes of a listing, and keeps the rest.
    fn begin(
        &self,
        session: &Session,
        controls: Controls,
        order: Vec<usize>,
        room: usize,
    ) -> Finish<'_> {
        let id = format!("{:08x}", u32::from_le_bytes(random::bytes()));
        let pages = Arc::new(Pages { id, controls, order });
        let result = self.page(session, &pages, 0, room);
        if result.get("next").is_some() {
            self.memories.keep(session, Arc::clone(&pages));
        }
        Box::new(move |tx, _| {
            tx.used_tab(&pages.controls.tab, &pages.controls.page)?;
            self.memories.forget_ended(tx)?;
            Ok(result)
        })
    }

    fn later_page(&self, session: &Session, cursor: &str) -> Result<Finish<'_>, Refusal> {
        let outdated = |why| Refusal::new(Code::InvalidInput, why, "Take a new snapshot.");
        let (id, start) = cursor.split_once('.').ok_or_else(paging::bad_cursor)?;
        let pages = self.memories.listing(session, id);
        let pages = pages.ok_or_else(|| outdated("the cursor is of no recent snapshot"))?;
        let start = start.parse().ok().filter(|start| *start <= pages.order.len());
        let (start, first) = (start.ok_or_else(paging::bad_cursor)?, &pages.controls.listing);
        if first.partial {
            let controls = self.controls(session, Some(&pages.controls.tab), false)?;
            let whole = &controls.listing;
            if whole.routes.first() != first.routes.first() {
                return Err(outdated("the tab has moved on since the snapshot"));
            }
            let given = pages.order[..start].iter().map(|at| first.handle_of(&first.elements[*at]));
            let (given, mut order): (HashSet<_>, _) = (given.collect(), order(whole, ""));
            order.retain(|at| !given.contains(&whole.handle_of(&whole.elements[*at])));
            return Ok(self.begin(session, controls, order, LATER_PAGE));
        }
        session.touch(&pages.controls.page.url);
        match pages.controls.page.url.parse() {
            Ok(origin) if !session.allowed().admits(&origin) => {
                Err(self.not_allowed(session, &origin, None))
            }
            _ => Ok(answered(self.page(session, &pages, start, LATER_PAGE))),
        }
    }

    fn page(&self, session: &Session, pages: &Pages, start: usize, room: usize) -> Value {
        let Controls { tab, page, listing } = &pages.controls;
        let (mut text, mut used, mut end, mut above) = (String::new(), 0, start, String::new());
        for element in pages.order[start..].iter().map(|index| &listing.elements[*index]) {
            let title = title(listing.section_of(element), element.in_view);
            let is_new = std::mem::replace(&mut above, title.clone()) != title;
            let title = if is_new { format!("# {title}\n") } else { String::new() };
            let line = line(element);
            used += json!([&title, &line]).to_string().len() + REFERENCE;
            if used > room && end > start {
                break;
            }
            let _ =
                writeln!(text, "{title}{} {line}", self.refer(session, &pages.controls, element));
            end += 1;
        }
        let (url, title) = (abridge(&page.url, 300), abridge(&page.title, 200));
        let untrusted = json!({ "url": url, "title": title, "elements": text.trim_end() });
        let mut result = json!({ "tab": tab, "untrusted": untrusted });
        warn_if_cut(&mut result, listing);
        paging::flag(&mut result, &text);
        if end < pages.order.len() || listing.partial {
            result["next"] = format!("{}.{end}", pages.id).into();
        }
        result
    }
}

pub(super) fn warn_if_cut(result: &mut Value, listing: &Listing) {
    if listing.truncated {
        let message = "The page is too large to read whole; its last controls are missing.";
        result["warnings"] = json!([Warning::new("truncated", message)]);
    }
}

/// The elements that have each word of `find`. The closest come first, and then those in view.
fn order(listing: &Listing, find: &str) -> Vec<usize> {
    let distance = |element: &Element| {
        if find.is_empty() {
            return Some(0);
        }
        let options: Vec<_> = element.options.iter().map(|option| option.label.as_str()).collect();
        let value = element.state.value.as_deref().unwrap_or_default();
        let name = element.name.to_lowercase();
        let own = format!("{name} {} {value} {} {}", element.role, element.near, options.join(" "))
            .to_lowercase();
        let all = format!("{own} {}", title(listing.section_of(element), true).to_lowercase());
        let has_words = |text: &str| find.split_whitespace().all(|word| text.contains(word));
        [name == find, name.contains(find), own.contains(find), has_words(&own), has_words(&all)]
            .iter()
            .position(|is_match| *is_match)
    };
    let elements = listing.elements.iter().enumerate();
    let mut ranked: Vec<_> = elements
        .filter_map(|(index, element)| Some((distance(element)?, !element.in_view, index)))
        .collect();
    ranked.sort_unstable();
    ranked.into_iter().map(|(.., index)| index).collect()
}

fn title(section: Option<&Section>, in_view: bool) -> String {
    let Section { frame, landmark, heading, .. } = section.cloned().unwrap_or_default();
    let frame = if frame.is_empty() { frame } else { format!("frame {frame}") };
    let parts: Vec<_> =
        [frame, landmark, heading].into_iter().filter(|part| !part.is_empty()).collect();
    let title = if parts.is_empty() { "page".to_owned() } else { parts.join(" > ") };
    if in_view { title } else { title + " (out of view)" }
}

/// All of an element's line but its reference.
fn line(element: &Element) -> String {
    let Element { role, name, state, options, near, .. } = element;
    let mut line = format!("{role} {}", json!(name));
    let chosen =
        options.iter().filter(|option| option.selected).map(|option| option.label.as_str());
    let chosen = Some(chosen.collect::<Vec<_>>().join(", ")).filter(|labels| !labels.is_empty());
    for (on, word) in [
        (state.mixed, "mixed"),
        (state.checked == Some(true) && !state.mixed, "checked"),
        (state.checked == Some(false) && !state.mixed, "unchecked"),
        (state.expanded == Some(true), "expanded"),
        (state.expanded == Some(false), "collapsed"),
        (state.selected, "selected"),
        (state.filled, "filled"),
        (state.disabled, "disabled"),
        (state.read_only, "readonly"),
        (state.required, "required"),
        (state.invalid, "invalid"),
        (state.focused, "focused"),
    ] {
        line.extend(on.then_some([" ", word]).into_iter().flatten());
    }
    line.extend(state.kind.iter().map(|kind| format!(" type={kind}")));
    let value = state.value.as_ref().or(chosen.as_ref());
    line.extend(value.map(|value| format!(" value={}", json!(abridge(value, OPTIONS_ROOM)))));
    if !options.is_empty() {
        let labels: Vec<_> = options
            .iter()
            .filter(|option| !option.disabled)
            .map(|option| option.label.as_str())
            .collect();
        let _ = write!(line, " options={}", json!(abridge(&labels.join(" | "), OPTIONS_ROOM)));
    }
    line.extend((!near.is_empty()).then(|| format!(" near={}", json!(near))));
    line
}

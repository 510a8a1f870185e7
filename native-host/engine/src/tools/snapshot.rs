//! `waybill_snapshot`.

use std::collections::HashSet;
use std::fmt::Write;
use std::sync::Arc;

use serde_json::json;
use waybill_shared::catalogue::acting::{Lines, Listed, Snapshot};
use waybill_shared::element::{Element, Listing, Section};
use waybill_shared::record::Warning;
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::random;

use crate::call::ask::not_allowed;
use crate::call::tabs::controls;
use crate::call::{Call, Work};
use crate::memory::{Controls, Pages};
use crate::paging::{abridge, bad_cursor, flag, heading};

// In bytes of JSON. Most steps need only the first page, so that one is short.
const FIRST_PAGE: usize = 4000;
const LATER_PAGE: usize = 12_000;
const REFERENCE: usize = 6;
const MAX_FIND: usize = 500;
const OPTIONS_ROOM: usize = 300;

impl Work for Snapshot {
    fn run(self, call: &Call) -> Result<Listed, Refusal> {
        if let Some(cursor) = &self.cursor {
            return later_page(call, cursor);
        }
        let find = self.find.as_deref().unwrap_or_default().to_lowercase();
        if find.len() > MAX_FIND {
            let message = format!("find takes up to {MAX_FIND} bytes");
            return Err(Refusal::new(Code::InvalidInput, message, "Give a few words."));
        }
        let controls = controls(call, self.tab.as_ref(), find.trim().is_empty())?;
        let order = order(&controls.listing, find.trim());
        Ok(begin(call, controls, order, FIRST_PAGE))
    }
}

/// Hands out the first `room` bytes of a listing, and keeps the rest.
fn begin(call: &Call, controls: Controls, order: Vec<usize>, room: usize) -> Listed {
    let id = format!("{:08x}", u32::from_le_bytes(random::bytes()));
    let pages = Arc::new(Pages { id, controls, order });
    let listed = page(call, &pages, 0, room);
    if listed.next.is_some() {
        call.engine.memories.keep(&call.session, pages);
    }
    listed
}

fn later_page(call: &Call, cursor: &str) -> Result<Listed, Refusal> {
    let outdated = |why| Refusal::new(Code::InvalidInput, why, "Take a new snapshot.");
    let (id, start) = cursor.split_once('.').ok_or_else(bad_cursor)?;
    let pages = call.engine.memories.listing(&call.session, id);
    let pages = pages.ok_or_else(|| outdated("the cursor is of no recent snapshot"))?;
    let start = start.parse().ok().filter(|start| *start <= pages.order.len());
    let (start, first) = (start.ok_or_else(bad_cursor)?, &pages.controls.listing);
    if first.partial {
        let controls = controls(call, Some(&pages.controls.tab), false)?;
        let whole = &controls.listing;
        if whole.routes.first() != first.routes.first() {
            return Err(outdated("the tab has moved on since the snapshot"));
        }
        let given = pages.order[..start].iter().map(|at| first.handle_of(&first.elements[*at]));
        let (given, mut order): (HashSet<_>, _) = (given.collect(), order(whole, ""));
        order.retain(|at| !given.contains(&whole.handle_of(&whole.elements[*at])));
        return Ok(begin(call, controls, order, LATER_PAGE));
    }
    call.session.touch(&pages.controls.page.url);
    match pages.controls.page.url.parse() {
        Ok(origin) if !call.session.allowed().admits(&origin) => {
            Err(not_allowed(call, &origin, None))
        }
        _ => Ok(page(call, &pages, start, LATER_PAGE)),
    }
}

fn page(call: &Call, pages: &Pages, start: usize, room: usize) -> Listed {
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
        let _ = writeln!(
            text,
            "{title}{} {line}",
            call.engine.memories.refer(&call.session, &pages.controls, element)
        );
        end += 1;
    }
    let mut warnings = warn_if_cut(listing);
    let untrusted = Lines {
        page: heading(&page.url, &page.title, (300, 200)),
        elements: text.trim_end().to_owned(),
        flagged: flag(&text, &mut warnings),
    };
    let next = (end < pages.order.len() || listing.partial).then(|| format!("{}.{end}", pages.id));
    Listed { tab: tab.clone(), untrusted, warnings, next }
}

pub fn warn_if_cut(listing: &Listing) -> Vec<Warning> {
    let message = "The page is too large to read whole; its last controls are missing.";
    listing.truncated.then(|| Warning::new("truncated", message)).into_iter().collect()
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

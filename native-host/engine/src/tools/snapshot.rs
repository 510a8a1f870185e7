//! `waybill_snapshot`.

use std::collections::HashSet;
use std::sync::Arc;

use waybill_shared::catalogue::acting::{Lines, Listed, Snapshot};
use waybill_shared::element::{Element, Listing, Role};
use waybill_shared::record::Warning;
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::random;

use crate::call::ask::not_allowed;
use crate::call::listing;
use crate::call::{Call, Work};
use crate::lines::{self, title};
use crate::memory::{Controls, Pages};
use crate::paging::{bad_cursor, flag, heading};

// In bytes of JSON. Most steps need only the first page, so that one is short.
const FIRST_PAGE: usize = 4000;
const LATER_PAGE: usize = 12_000;
const MAX_FIND: usize = 500;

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
        let controls = listing::with(call, self.tab.as_ref(), find.trim())?;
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
        let controls = listing::all(call, Some(&pages.controls.tab))?;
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
    let (text, count) = lines::write(
        &call.engine.memories,
        &call.session,
        &pages.controls,
        &pages.order[start..],
        room,
    );
    let end = start + count;
    let mut warnings = warn_if_short(&pages.controls);
    let untrusted = Lines {
        page: heading(&page.url, &page.title, (300, 200)),
        flagged: flag(&text, &mut warnings),
        elements: text,
    };
    let next = (end < pages.order.len() || listing.partial).then(|| format!("{}.{end}", pages.id));
    Listed { tab: tab.clone(), untrusted, warnings, next }
}

pub fn warn_if_short(Controls { page, listing, .. }: &Controls) -> Vec<Warning> {
    let message = "The page is too large to read whole; its last controls are missing.";
    let truncated = listing.truncated.then(|| Warning::new("truncated", message));
    truncated.into_iter().chain(page.warning()).collect()
}

/// The elements that have each word of `find`. The closest come first, then controls before text, and then those in view.
fn order(listing: &Listing, find: &str) -> Vec<usize> {
    let distance = |element: &Element| {
        if find.is_empty() {
            return Some(0);
        }
        let options: Vec<_> = element.options.iter().map(|option| option.label.as_str()).collect();
        let value = element.state.value.as_deref().unwrap_or_default();
        let name = element.name.to_lowercase();
        let kind = element.state.kind.as_deref().unwrap_or_default();
        let own = format!(
            "{name} {} {kind} {value} {} {}",
            element.role,
            element.near,
            options.join(" ")
        )
        .to_lowercase();
        let all = format!("{own} {}", title(listing.section_of(element), true).to_lowercase());
        let has_words = |text: &str| find.split_whitespace().all(|word| text.contains(word));
        [name == find, name.contains(find), own.contains(find), has_words(&own), has_words(&all)]
            .iter()
            .position(|is_match| *is_match)
            // Text has the words, though its excerpt may not.
            .or((element.role == Role::Text).then_some(3))
    };
    let elements = listing.elements.iter().enumerate();
    let mut ranked: Vec<_> = elements
        .filter_map(|(index, element)| {
            Some((distance(element)?, element.role == Role::Text, !element.in_view, index))
        })
        .collect();
    ranked.sort_unstable();
    ranked.into_iter().map(|(.., index)| index).collect()
}

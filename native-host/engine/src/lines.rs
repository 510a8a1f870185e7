//! Controls as the lines of a snapshot.

use std::fmt::Write;

use serde_json::json;
use waybill_shared::element::{Element, Section};

use crate::memory::{Controls, Memories};
use crate::paging::abridge;
use crate::session::Session;

// In bytes of JSON.
const REFERENCE: usize = 6;
const OPTIONS_ROOM: usize = 300;

/// The lines that fit in `room` bytes, and at least one, for the elements with these indexes. Says
/// how many there are.
pub fn write(
    memories: &Memories,
    session: &Session,
    controls: &Controls,
    order: &[usize],
    room: usize,
) -> (String, usize) {
    let (mut text, mut used, mut count, mut above) = (String::new(), 0, 0, String::new());
    for element in order.iter().map(|index| &controls.listing.elements[*index]) {
        let title = title(controls.listing.section_of(element), element.in_view);
        let is_new = std::mem::replace(&mut above, title.clone()) != title;
        let title = if is_new { format!("# {title}\n") } else { String::new() };
        let line = line(element);
        used += json!([&title, &line]).to_string().len() + REFERENCE;
        if used > room && count > 0 {
            break;
        }
        let _ = writeln!(text, "{title}{} {line}", memories.refer(session, controls, element));
        count += 1;
    }
    (text.trim_end().to_owned(), count)
}

pub fn title(section: Option<&Section>, in_view: bool) -> String {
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
        (state.draggable, "draggable"),
        (state.on_hover, "on_hover"),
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

//! A page's controls: which elements they are, and where each stands.

mod control;
mod name;
mod overlay;
mod role;
mod row;
mod standing;
mod texts;
mod tree;

use std::collections::HashMap;

pub use self::control::Control;
pub use self::overlay::has_consent_overlay;
use self::texts::Words;
pub use self::tree::Survey;
use super::facts::Node;
use super::geometry::Rect;
use super::sight::Seen;
use crate::element::{Element, Listing, Role, Route, Section};
use crate::net::redact;
use crate::steering;
use crate::text::shorten;

const MAX_TITLE: usize = 80;
/// How many controls a clickable card or row can hold.
const MAX_IN_CARD: usize = 8;
/// In bytes. Nobody has seen the name of a control that waits for the mouse, so it gets no room for orders.
const MAX_UNSEEN_NAME: usize = 40;

/// The controls that a person could see, in the order of the page. `seen` is of a walk for controls.
/// Visible text that has `words`, which are in lower case, is listed with them.
pub fn list(seen: &Seen, words: &str) -> Listing {
    let mut listing = Listing::default();
    let top = Place { window: seen.facts.viewport, ..Place::default() };
    document(&mut listing, seen, &Words(words), &[], top);

    // Nearby words are for telling apart what names do not.
    let mut counts: HashMap<_, usize> = HashMap::new();
    for element in &listing.elements {
        *counts.entry((element.role, element.name.as_str())).or_default() += 1;
    }
    let is_plain = |element: &Element| {
        !element.name.is_empty() && counts[&(element.role, element.name.as_str())] == 1
    };
    let plain: Vec<_> = listing.elements.iter().map(is_plain).collect();
    for (element, _) in listing.elements.iter_mut().zip(plain).filter(|(_, plain)| *plain) {
        element.near = String::new();
    }
    listing
}

/// What an element's ancestors make of it.
#[derive(Clone, Default)]
struct Place {
    section: Section,
    /// What is left of the viewport, in this document's coordinates.
    window: Rect,
    /// The same for a box that is placed absolutely, which only its positioned ancestors cut.
    placed_window: Rect,
    in_control: bool,
    /// That control is an item of a tree, which may have icons of its own to fold it or tick it.
    in_item: bool,
    /// What the frame is called, for a document that is one editor.
    frame_title: String,
    /// One that is about consent.
    in_overlay: bool,
}

fn document(
    listing: &mut Listing,
    seen: &Seen,
    words: &Words,
    frames: &[(String, u32)],
    root: Place,
) {
    let survey = Survey::of(seen);
    let texts = words.holders(&survey);
    let (route, viewport) = (listing.routes.len(), root.window);
    listing.routes.push(Route { frames: frames.to_vec(), document: seen.facts.document.clone() });
    // Each element that changes the place, by where it ends. The last is the place now.
    let mut places = vec![(usize::MAX, Place { placed_window: viewport, ..root })];
    let mut nodes = 0..seen.facts.nodes.len();
    let first = listing.elements.len();
    while let Some(at) = nodes.next() {
        let Node::Open(element) = survey.node(at) else { continue };
        let end = survey.inside(at).end;
        // Bootstrap 3 leaves an open dialog marked as hidden.
        let is_open_dialog = element.attr("role") == Some("dialog") && seen.visible[at];
        if (element.attr("aria-hidden") == Some("true") && !is_open_dialog)
            || element.attr("inert").is_some()
        {
            nodes.start = end;
            continue;
        }
        leave(&mut places, at);
        let Some((_, place)) = places.last_mut() else { break };
        if role::is_heading(element) && !survey.text_of(at).is_empty() {
            place.section.heading = name::tidy(&shorten(survey.text_of(at), MAX_TITLE));
        }
        let position = survey.style(at).map_or("", |style| &style.position);
        let window = match position {
            "fixed" => viewport,
            "absolute" => place.placed_window,
            _ => place.window,
        };
        let is_positioned = !matches!(position, "" | "static");
        let shifts = is_positioned && (window != place.window || window != place.placed_window);

        let is_own = || !place.in_control || (place.in_item && survey.text_of(at).is_empty());
        let role = role::of(element).filter(|role| *role != Role::Clickable || is_own());
        let text = || {
            let found =
                listed(&survey, at, texts.binary_search(&at).ok().map(|_| Role::Text)?, window)?;
            Some(Element { name: words.excerpt(survey.text_of(at)), ..found })
        };
        if let Some(found) = role.and_then(|role| listed(&survey, at, role, window)).or_else(text) {
            if listing.sections.last() != Some(&place.section) {
                listing.sections.push(place.section.clone());
            }
            let answers_consent = place.in_overlay && overlay::asks_beside(&survey, at);
            listing.elements.push(Element {
                route,
                section: listing.sections.len() - 1,
                answers_consent,
                name: if found.name.is_empty() && element.tag == "body" {
                    place.frame_title.clone()
                } else {
                    found.name
                },
                ..found
            });
        }

        if let Some(child) = element.frame.and_then(|slot| seen.children.get(&slot))
            && let Some((rect, node)) = element.rect.zip(survey.live(at).and_then(|live| live.node))
        {
            let mut inner = Place { window: window.within(rect).seen_from(rect), ..place.clone() };
            if child.facts.origin != seen.facts.origin {
                inner.section.frame.clone_from(&child.facts.origin);
            }
            inner.in_overlay |= overlay::is_consent(&survey, at);
            let title = element.attr("title").filter(|title| steering::passages(title).is_empty());
            inner.frame_title = name::tidy(&shorten(title.unwrap_or_default(), MAX_TITLE));
            let frames = [frames, &[(seen.facts.document.clone(), node)]].concat();
            document(listing, child, words, &frames, inner);
        }

        let landmark = role::landmark(&survey, at);
        let clips = element.reach.and(element.rect).filter(|_| !element.is_page());
        let consent = seen.visible[at] && overlay::is_consent(&survey, at);
        let is_control = role.is_some_and(|role| {
            !matches!(role, Role::Clickable | Role::GridCell) && role.is_named_by_content()
        });
        let in_control = is_control || survey.live(at).is_some_and(|live| live.is_label);
        if landmark.is_some() || clips.is_some() || shifts || consent || in_control {
            let mut inner = place.clone();
            inner.window = clips.map_or(window, |clips| window.within(clips));
            inner.placed_window = if is_positioned { inner.window } else { inner.placed_window };
            inner.in_control |= in_control;
            inner.in_item = if in_control { role == Some(Role::TreeItem) } else { inner.in_item };
            inner.in_overlay |= consent;
            if let Some(landmark) = landmark {
                let name = Some(name::of(&survey, at, false)).filter(|name| name.len() <= 40);
                let title = format!("{landmark} {}", name.unwrap_or_default());
                (inner.section.landmark, inner.section.heading) =
                    (title.trim().into(), String::new());
            }
            places.push((end, inner));
        }
    }
    let own = listing.elements[first..].iter_mut().filter(|element| element.route == route);
    row::describe(&survey, own);
}

/// Drops the places that end before `at`. A heading holds on until its landmark ends.
fn leave(places: &mut Vec<(usize, Place)>, at: usize) {
    while let Some((_, inner)) = places.pop_if(|(end, _)| *end < at) {
        let outer = places.last_mut().map(|(_, outer)| &mut outer.section);
        if let Some(outer) = outer.filter(|outer| outer.landmark == inner.section.landmark) {
            outer.heading = inner.section.heading;
        }
    }
}

fn listed(survey: &Survey, at: usize, role: Role, window: Rect) -> Option<Element> {
    let drawn = survey.stand_in(at).or_else(|| survey.hover_host(at))?;
    let (element, live) = (survey.element(at)?, survey.live(at)?);
    let is_padding = role == Role::GridCell
        && survey.text_of(at).is_empty()
        && element.attr("tabindex").is_none();
    if is_padding || (matches!(role, Role::Clickable | Role::GridCell) && only_wraps(survey, at)) {
        return None;
    }
    // An inspection does not know that it was asked for by its words.
    let own_role = if role == Role::Text { role::of(element).unwrap_or_default() } else { role };
    let Control { name, state, options, print, .. } = survey.control_at(at, own_role)?;
    if state.on_hover
        && (name.len() > MAX_UNSEEN_NAME
            || !options.is_empty()
            || state.value.is_some()
            || !steering::passages(&name).is_empty())
    {
        return None;
    }
    let mut boxes =
        (drawn..survey.inside(drawn).end).filter_map(|inner| match survey.node(inner) {
            Node::Open(element) => element.rect,
            Node::Text(_, rect) => *rect,
            Node::Close => None,
        });
    let address = live.to.as_deref().filter(|_| name.is_empty() && role == Role::Link);
    let is_anchor = element.tag == "a";
    let is_address = |to: &str| !matches!(to, "#" | "#!") && !to.starts_with("javascript:");
    Some(Element {
        // The links of menus would crowd out the page.
        in_view: !(state.on_hover && role == Role::Link) && boxes.any(|rect| rect.overlaps(window)),
        near: address
            .map_or_else(|| survey.near_at(at), |to| name::tidy(&shorten(&redact(to), 80))),
        submits: live.to.is_some() && !is_anchor,
        leads_somewhere: is_anchor && live.to.as_deref().is_some_and(is_address),
        node: live.node?,
        role,
        name,
        state,
        options,
        print,
        item: live.item,
        row: String::new(),
        answers_consent: false,
        route: 0,
        section: 0,
    })
}

/// Whether it listens for the controls in it: it holds many, or says nothing that they do not.
fn only_wraps(survey: &Survey, at: usize) -> bool {
    let (mut nodes, mut has_controls, mut has_words) = (survey.inside(at), false, false);
    let mut laid_out = 0;
    while let Some(inner) = nodes.next().filter(|_| laid_out <= MAX_IN_CARD) {
        match survey.node(inner) {
            Node::Open(element) if role::of(element).is_some() => {
                has_controls = true;
                // A menu's entry holds all the links that it unfolds.
                laid_out += usize::from(survey.style(inner).is_some());
                nodes.start = survey.inside(inner).end;
            }
            Node::Text(_, Some(_)) => has_words |= survey.seen.visible[inner],
            _ => {}
        }
    }
    if has_words { laid_out > MAX_IN_CARD } else { has_controls }
}

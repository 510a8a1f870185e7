//! A page's controls: which elements they are, and where each stands.

mod control;
mod name;
mod overlay;
mod role;
mod tree;

use std::collections::HashMap;

pub use self::control::Control;
pub use self::overlay::has_consent_overlay;
pub use self::tree::Survey;
use super::facts::Node;
use super::geometry::Rect;
use super::sight::Seen;
use crate::element::{Element, Listing, Role, Route, Section};
use crate::net::redact;
use crate::text::shorten;

const MAX_TITLE: usize = 80;
/// How many controls a clickable card or row can hold.
const MAX_IN_CARD: usize = 8;

/// The controls that a person could see, in the order of the page. `seen` is of a walk for controls.
pub fn list(seen: &Seen) -> Listing {
    let mut listing = Listing::default();
    let top = Place { window: seen.facts.viewport, ..Place::default() };
    document(&mut listing, seen, &[], top);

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
    in_control: bool,
    /// One that is about consent.
    in_overlay: bool,
}

fn document(listing: &mut Listing, seen: &Seen, frames: &[(String, u32)], root: Place) {
    let survey = Survey::of(seen);
    let (route, viewport) = (listing.routes.len(), root.window);
    listing.routes.push(Route { frames: frames.to_vec(), document: seen.facts.document.clone() });
    // Each element that changes the place, by where it ends. The last is the place now.
    let mut places = vec![(usize::MAX, root)];
    let mut nodes = 0..seen.facts.nodes.len();
    while let Some(at) = nodes.next() {
        let Node::Open(element) = survey.node(at) else { continue };
        let end = survey.inside(at).end;
        if element.attr("aria-hidden") == Some("true") || element.attr("inert").is_some() {
            nodes.start = end;
            continue;
        }
        leave(&mut places, at);
        let Some((_, place)) = places.last_mut() else { break };
        if role::is_heading(element) && !survey.text_of(at).is_empty() {
            place.section.heading = name::tidy(&shorten(survey.text_of(at), MAX_TITLE));
        }
        let is_fixed = survey.style(at).is_some_and(|style| style.position == "fixed");
        let window = if is_fixed { viewport } else { place.window };

        let role = role::of(element).filter(|role| *role != Role::Clickable || !place.in_control);
        if let Some(found) = role.and_then(|role| listed(&survey, at, role, window)) {
            if listing.sections.last() != Some(&place.section) {
                listing.sections.push(place.section.clone());
            }
            let answers_consent = place.in_overlay && overlay::asks_beside(&survey, at);
            listing.elements.push(Element {
                route,
                section: listing.sections.len() - 1,
                answers_consent,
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
            let frames = [frames, &[(seen.facts.document.clone(), node)]].concat();
            document(listing, child, &frames, inner);
        }

        let landmark = role::landmark(&survey, at);
        let clips =
            element.reach.and(element.rect).filter(|_| !["html", "body"].contains(&&*element.tag));
        let consent = seen.visible[at] && overlay::is_consent(&survey, at);
        let is_control =
            role.is_some_and(|role| role != Role::Clickable && role.is_named_by_content());
        let in_control = is_control || survey.live(at).is_some_and(|live| live.is_label);
        if landmark.is_some() || clips.is_some() || is_fixed || consent || in_control {
            let mut inner = place.clone();
            inner.window = clips.map_or(window, |clips| window.within(clips));
            inner.in_control |= in_control;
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
    let drawn = survey.stand_in(at)?;
    if role == Role::Clickable && only_wraps(survey, at) {
        return None;
    }
    let Control { name, state, options, print, .. } = survey.control_at(at, role)?;
    let live = survey.live(at)?;
    let mut boxes =
        (drawn..survey.inside(drawn).end).filter_map(|inner| match survey.node(inner) {
            Node::Open(element) => element.rect,
            Node::Text(_, rect) => *rect,
            Node::Close => None,
        });
    let address = live.to.as_deref().filter(|_| name.is_empty() && role == Role::Link);
    let is_anchor = survey.element(at)?.tag == "a";
    let is_address = |to: &str| !matches!(to, "#" | "#!") && !to.starts_with("javascript:");
    Some(Element {
        in_view: boxes.any(|rect| rect.overlaps(window)),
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
        answers_consent: false,
        route: 0,
        section: 0,
    })
}

/// Whether it listens for the controls in it: it holds many, or says nothing that they do not.
fn only_wraps(survey: &Survey, at: usize) -> bool {
    let (mut nodes, mut controls, mut has_words) = (survey.inside(at), 0, false);
    while let Some(inner) = nodes.next().filter(|_| controls <= MAX_IN_CARD) {
        match survey.node(inner) {
            Node::Open(element) if role::of(element).is_some() => {
                controls += 1;
                nodes.start = survey.inside(inner).end;
            }
            Node::Text(_, Some(_)) => has_words |= survey.seen.visible[inner],
            _ => {}
        }
    }
    controls > if has_words { MAX_IN_CARD } else { 0 }
}

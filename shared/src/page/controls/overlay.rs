//! Finds an overlay that asks for consent to cookies or tracking.

use super::{Survey, role};
use crate::label::is_about_consent;
use crate::page::facts::Node;
use crate::page::sight::Seen;

/// An application that fills the window is no overlay, whatever it mentions.
const MAX_TEXT: usize = 8000;
const MIN_PROSE: usize = 6;

/// Whether one is on view. Any walk will do for this.
pub fn has_consent_overlay(seen: &Seen) -> bool {
    let mut elements = seen.facts.nodes.iter().zip(&seen.visible).enumerate();
    let mut survey = None;
    elements.any(|(at, (_, shown))| {
        *shown && floats(seen, at) && is_consent(survey.get_or_insert_with(|| Survey::of(seen)), at)
    })
}

pub(super) fn is_consent(survey: &Survey, at: usize) -> bool {
    let is_about = |text: &str| text.len() <= MAX_TEXT && is_about_consent(text);
    let frames = (at..survey.inside(at).end).filter_map(|inner| survey.element(inner)?.frame);
    floats(survey.seen, at)
        && (is_about(survey.text_of(at))
            || (frames.filter_map(|slot| survey.seen.children.get(&slot)))
                .any(|frame| !frame.visible.is_empty() && is_about(Survey::of(frame).text_of(0))))
}

/// Whether the prose nearest to a control is about consent. An invitation has "Decline" too.
pub(super) fn asks_beside(survey: &Survey, control: usize) -> bool {
    let has_prose = |outer: &usize| {
        let is_control = |at: &usize| survey.element(*at).and_then(role::of).is_some();
        let captions =
            survey.inside(*outer).filter(is_control).map(|at| survey.text_of(at).len() + 1);
        survey.text_of(*outer).len() >= captions.sum::<usize>() + MIN_PROSE
    };
    survey
        .ancestors(control)
        .find(has_prose)
        .is_some_and(|outer| is_about_consent(survey.text_of(outer)))
}

fn floats(seen: &Seen, at: usize) -> bool {
    let Node::Open(element) = &seen.facts.nodes[at] else { return false };
    let position = seen.facts.style_of(element).map(|style| style.position.as_str());
    !element.is_page()
        && (matches!(position, Some("fixed" | "sticky"))
            || element.tag == "dialog"
            || matches!(element.attr("role"), Some("dialog" | "alertdialog")))
}

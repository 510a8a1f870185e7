//! Visible text that has some words, for what a page treats as a control and does not mark as one.

use super::name::tidy;
use super::{Survey, role};
use crate::element::Role;
use crate::page::facts::Element;
use crate::text::shorten;

/// In bytes: how much of a text is shown, and how much of that may come before the words.
const SHOWN: usize = 120;
const LEAD: usize = 40;
/// Words that are further apart than this are in different passages.
const MAX_SPREAD: usize = 300;

/// What is looked for, in lower case.
pub(super) struct Words<'a>(pub &'a str);

impl Words<'_> {
    fn are_in(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        self.0.split_whitespace().all(|word| text.contains(word))
    }

    /// The smallest elements whose visible text has them all, in order.
    pub fn holders(&self, survey: &Survey) -> Vec<usize> {
        let mut holders: Vec<usize> = Vec::new();
        let mut nodes = 0..if self.0.is_empty() { 0 } else { survey.seen.facts.nodes.len() };
        while let Some(at) = nodes.next() {
            if survey.element(at).is_none() {
                continue;
            }
            if self.are_in(survey.text_of(at)) {
                holders.pop_if(|outer| survey.inside(*outer).contains(&at));
                holders.push(at);
            } else {
                nodes.start = survey.inside(at).end;
            }
        }
        holders.retain(|at| self.is_passage(survey.text_of(*at)) && !is_caption(survey, *at));
        holders
    }

    fn is_passage(&self, text: &str) -> bool {
        text.len() <= MAX_SPREAD || text.to_lowercase().contains(self.0)
    }

    /// The part of `text` around the words.
    pub fn excerpt(&self, text: &str) -> String {
        let (text, first) = (tidy(text), self.0.split_whitespace().next().unwrap_or_default());
        let lower = text.to_lowercase();
        let at =
            lower.find(self.0).or(lower.find(first)).filter(|_| text.len() > SHOWN).unwrap_or(0);
        match text.floor_char_boundary(at.saturating_sub(LEAD)) {
            0 => shorten(&text, SHOWN),
            start => format!("…{}", shorten(&text[start..], SHOWN)),
        }
    }
}

/// Whether a control that is listed anyway stands for it.
fn is_caption(survey: &Survey, at: usize) -> bool {
    let is_control = |outer: usize| match survey.element(outer).and_then(role::of) {
        None => false,
        Some(Role::Button | Role::Link | Role::Option | Role::Tab) => true,
        Some(_) => outer == at || survey.text_of(outer) == survey.text_of(at),
    };
    let is_page = survey.element(at).is_some_and(Element::is_page);
    is_page || [at].into_iter().chain(survey.ancestors(at)).any(is_control)
}

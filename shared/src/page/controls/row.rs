//! The row or card of a control that a page repeats: all around it that holds no other like it.

use std::collections::HashMap;

use super::Survey;
use super::name::tidy;
use crate::element::Element;
use crate::text::shorten;

// In bytes.
const MAX_WORDS: usize = 200;
/// What says more than this is a part of the page, and no row.
const MAX_ROW: usize = 1500;
const MAX_DEPTH: usize = 12;

/// Sets `row` for the controls of one document, which come in its order.
pub(super) fn describe<'a>(survey: &Survey, controls: impl Iterator<Item = &'a mut Element>) {
    let mut controls: Vec<_> = controls.collect();
    let mut groups: HashMap<_, Vec<(usize, usize)>> = HashMap::new();
    for (index, control) in controls.iter().enumerate() {
        let placed = survey.find(control.node).map(|at| (index, at));
        groups.entry((control.role, control.name.as_str())).or_default().extend(placed);
    }
    let mut rows = Vec::new();
    for twins in groups.values().filter(|twins| twins.len() > 1) {
        // Links to one place need no telling apart.
        let print = controls[twins[0].0].print;
        let is_same = |control: &Element| control.leads_somewhere && control.print == print;
        if twins.iter().all(|(index, _)| is_same(controls[*index])) {
            continue;
        }
        for (nth, &(index, at)) in twins.iter().enumerate() {
            let beside = &twins[nth.saturating_sub(1)..twins.len().min(nth + 2)];
            let is_own = |outer: &usize| {
                let holds = |other: &usize| *other != at && survey.inside(*outer).contains(other);
                survey.text_of(*outer).len() <= MAX_ROW && !beside.iter().any(|(_, at)| holds(at))
            };
            if let Some(row) = survey.ancestors(at).take(MAX_DEPTH).take_while(is_own).last() {
                let (before, after) = survey.text_around(at, row);
                rows.push((index, tidy(&shorten(&format!("{before} {after}"), MAX_WORDS))));
            }
        }
    }
    for (index, words) in rows {
        controls[index].row = words;
    }
}

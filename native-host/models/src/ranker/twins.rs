//! Tells apart controls that share a name, as far as the instruction does.

use std::collections::HashSet;

use waybill_shared::element::{Element, Listing, Role};

use super::instruction::Instruction;
use super::words::{self, Word};

const ORDINALS: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];

type Group<'a> = Vec<(usize, &'a Element)>;

/// Narrows `group`, whose name is `name`. Returns the nearby text that did it, if any did.
pub fn tell_apart(
    group: &mut Group,
    name: &[Word],
    instruction: &Instruction,
    listing: &Listing,
) -> String {
    if group.len() == 1 {
        return String::new();
    }
    let said = |word: &str| {
        let is_it = |other: &Word| other.as_str() == word;
        instruction.words.iter().any(is_it) && !name.iter().any(is_it)
    };
    keep_best(group, |element| said(&element.role.to_string()));

    let section = |element: &Element| listing.section_of(element);
    let heading = |element: &Element| section(element).map_or("", |section| &section.heading);
    // In "the second Edit button", the ordinal is not a word of some row.
    let counts = |word: &Word| ORDINALS.contains(&word.as_str()) || word.as_str() == "last";
    let before_name =
        words::find(name, &instruction.words).filter_map(|at| at.start.checked_sub(1));
    let counting = before_name.map(|at| &instruction.words[at]).find(|word| counts(word));
    let is_own = |word: &Word| counting == Some(word) || name.iter().any(|own| own.is_like(word));
    let rest: Vec<_> = instruction.content().filter(|word| !is_own(word)).collect();
    let hits = |text: &str| {
        let words = words::of(text);
        rest.iter().filter(|word| words.iter().any(|near| near.is_like(word))).count()
    };
    let context = |element: &Element| match hits(heading(element)) >= hits(&element.near) {
        true => heading(element).to_owned(),
        false => element.near.clone(),
    };
    let before = group.len();
    // The text before a control can reach back into its neighbour's, and a heading cannot.
    keep_best(group, |element| {
        let landmark = section(element).map_or("", |section| &section.landmark);
        (hits(&format!("{landmark} {} {}", heading(element), element.near)), hits(heading(element)))
    });
    let context = if group.len() < before { context(group[0].1) } else { String::new() };

    let ordinal = ORDINALS.iter().position(|ordinal| said(ordinal));
    let ordinal = ordinal.or(said("last").then_some(group.len() - 1));
    if let Some(&meant) = ordinal.filter(|_| context.is_empty()).and_then(|nth| group.get(nth)) {
        *group = vec![meant];
    }
    // "C++" is not "C", and "ok" is not "Ok" on a page that has both.
    keep_best(group, |element| {
        instruction.text.contains(&element.name).then_some(element.name.len())
    });
    keep_best(group, |element| !element.state.disabled);
    // After typing into a form, its button is meant, and not the link to that form.
    let typed_into = listing.elements.iter().find(|element| {
        element.state.focused && (element.state.filled || element.state.value.is_some())
    });
    if let Some(field) = typed_into {
        keep_best(group, |element| {
            element.role == Role::Button && section(element) == section(field)
        });
    }
    // Links to one place are one choice.
    let mut places = HashSet::new();
    group.retain(|(_, element)| !element.leads_somewhere || places.insert(element.print()));
    context
}

/// Keeps the elements for which `merit` is highest.
pub fn keep_best<M: Ord>(group: &mut Group, merit: impl Fn(&Element) -> M) {
    if group.len() > 1 {
        let merits: Vec<_> = group.iter().map(|(_, element)| merit(element)).collect();
        let (best, mut merits) = (merits.iter().max(), merits.iter());
        group.retain(|_| merits.next() == best);
    }
}

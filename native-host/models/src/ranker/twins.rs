//! Tells apart controls that share a name, as far as the instruction does.

use std::collections::HashSet;

use waybill_shared::element::{Element, Listing, Role};
use waybill_shared::text::shorten;

use super::instruction::Instruction;
use super::senses::Senses;
use super::term::{self, Term};
use super::verb::Verb;
use super::words::{self, Word};

const ORDINALS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "last"];
/// Bytes of a row that a model is shown.
const MAX_CONTEXT: usize = 80;

type Group<'a> = Vec<(usize, &'a Element)>;

/// Narrows `group`, whose name is `name`. Returns the nearby text that did it, if any did.
pub fn tell_apart(
    group: &mut Group,
    name: &[Word],
    (instruction, verb): (&Instruction, &Verb),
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

    let name = term::of(name);
    let is_rest = |(at, term): &(usize, &Term)| {
        !term.is_filler && !verb.is_at(*at) && !name.iter().any(|own| own.means(term))
    };
    let rest: Vec<_> = instruction.terms.iter().enumerate().filter(is_rest).collect();
    let rows: Vec<_> =
        group.iter().map(|(_, element)| words::of(&surroundings(listing, element))).collect();
    // In "the second Edit button" the ordinal counts, and in "the Second Street office" it does not.
    let is_of_a_row = |at: usize| {
        let pair = instruction
            .words
            .get(at..at + 2)
            .filter(|pair| !name.iter().any(|own| own.word == pair[1]));
        let has = |phrase| rows.iter().any(|row| words::find(phrase, row).next().is_some());
        pair.map_or(instruction.marked[at], |pair| instruction.marked[at] || has(pair))
            && has(&instruction.words[at..=at])
    };
    let (counting, rest): (Vec<_>, Vec<_>) =
        rest.into_iter().partition(|(at, term)| place(term).is_some() && !is_of_a_row(*at));

    let hits = |text: &str| {
        let words = words::of(text);
        let terms = term::of(&words);
        let single = rest.iter().filter(|(_, said)| terms.iter().any(|term| term.means(said)));
        let pairs = rest.iter().filter_map(|(at, _)| instruction.words.get(*at..at + 2));
        (single.count(), pairs.filter(|pair| words::find(pair, &words).next().is_some()).count())
    };
    let section = |element: &Element| listing.section_of(element);
    let heading = |element: &Element| section(element).map_or("", |section| &section.heading);
    let before = group.len();
    if !rest.is_empty() {
        // The text before a control can reach back into its neighbour's, and its own row cannot.
        keep_best(group, |element| {
            (hits(&surroundings(listing, element)), hits(&element.row), hits(heading(element)))
        });
    }
    let (_, first) = group[0];
    let texts = [&*first.row, &*first.near, heading(first)];
    let context =
        texts.into_iter().filter(|_| group.len() < before).max_by_key(|text| hits(text).0);
    let context = shorten(context.unwrap_or_default(), MAX_CONTEXT);

    let nth = counting.first().and_then(|(_, term)| place(term));
    let nth = nth.map(|nth| if nth == ORDINALS.len() - 1 { group.len() - 1 } else { nth });
    if let Some(&meant) = nth.and_then(|nth| group.get(nth)) {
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

pub fn is_ordinal(term: &Term) -> bool {
    place(term).is_some()
}

fn place(term: &Term) -> Option<usize> {
    ORDINALS.iter().position(|ordinal| term.senses.meets(Senses::named(ordinal)))
}

/// All that says where a twin stands.
pub fn surroundings(listing: &Listing, element: &Element) -> String {
    let section = listing.section_of(element).cloned().unwrap_or_default();
    format!("{} {} {} {}", section.landmark, section.heading, element.near, element.row)
}

/// Keeps the elements for which `merit` is highest.
pub fn keep_best<M: Ord>(group: &mut Group, merit: impl Fn(&Element) -> M) {
    if group.len() > 1 {
        let merits: Vec<_> = group.iter().map(|(_, element)| merit(element)).collect();
        let (best, mut merits) = (merits.iter().max(), merits.iter());
        group.retain(|_| merits.next() == best);
    }
}

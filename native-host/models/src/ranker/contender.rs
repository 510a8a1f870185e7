//! The controls that could be meant, one contender for each name, with what words alone say of it.

use std::collections::HashMap;

use waybill_shared::catalogue::ranking::Action;
use waybill_shared::element::{Element, Listing, Role};
use waybill_shared::text::shorten;

use super::instruction::{Instruction, Mention, Query};
use super::overlap::{Account, Overlap};
use super::term::{self, Term};
use super::twins;
use super::verb::{Answer, Demand, Verb};
use super::words::{self, Word};

/// Bytes of a name that a model is shown.
const MAX_NAME: usize = 200;

pub struct Contender {
    /// Its place in the listing. Several, if nothing tells which of its name is meant.
    pub elements: Vec<usize>,
    /// Its name, and the option that the instruction asks for.
    pub name: String,
    /// The name, with the words that set it apart from its twins, and its role.
    pub description: String,
    /// Those of its name and option.
    pub terms: Vec<Term>,
    pub overlap: Overlap,
    pub answer: Answer,
    /// It is the kind of control that the instruction names.
    pub has_role: bool,
    pub mention: Mention,
    pub option: Option<String>,
    /// If the instruction is no more than its name and option: the words of the name that it has.
    exact: Option<usize>,
    /// The instruction sets off a word, as a name or a number, that it does not account for.
    pub leaves_a_name: bool,
    /// Its role seldom takes the action, or another control is the one for it.
    pub is_unusual: bool,
}

type Placed<'a> = (usize, &'a Element);

/// The elements whose role can take the action, with their places.
pub fn fitting<'a>(query: &Query, listing: &'a Listing) -> Vec<Placed<'a>> {
    let is_flag = query.value.is_none_or(|value| ["true", "false"].contains(&value));
    let value = query.value.map(words::of);
    let fits = |(_, Element { role, name, .. }): &Placed| match (query.action, role) {
        (Action::Click, _) => true,
        (Action::Fill, _) => !role.is_named_by_content() || (role.is_toggle() && is_flag),
        (Action::Select, Role::Combobox | Role::Listbox) => true,
        (Action::Select, _) if role.is_toggle() && is_flag => true,
        // Such a control is itself one of the choices.
        (Action::Select, _) if role.is_toggle() || *role == Role::Option => {
            value.as_ref().is_none_or(|value| words::of(name).starts_with(value))
        }
        (Action::Select, _) => false,
    };
    listing.elements.iter().enumerate().filter(fits).collect()
}

pub fn gather(
    query: &Query,
    instruction: &Instruction,
    listing: &Listing,
    fitting: Vec<Placed>,
) -> Vec<Contender> {
    let (mut groups, mut places) = (Vec::<(Vec<Word>, Vec<Placed>)>::new(), HashMap::new());
    for (at, element) in fitting {
        let label = label(listing, at);
        if label.is_empty() && element.role.is_named_by_content() {
            continue;
        }
        let words = words::of(label);
        let symbols = if words.is_empty() { label } else { "" };
        let place = *places.entry((words.clone(), symbols)).or_insert(groups.len());
        if place == groups.len() {
            groups.push((words, Vec::new()));
        }
        groups[place].1.push((at, element));
    }
    let verb = Verb::of(query.action, instruction);
    let contender = |(words, group): (Vec<_>, _)| {
        Contender::new(query, (instruction, &verb), listing, &words, group)
    };
    let mut contenders: Vec<_> = groups.into_iter().map(contender).collect();
    // A click on a text field does nothing, however well its name fits the deed.
    let is_idle = |one: &Contender| one.is_unusual && one.mention < Mention::Object;
    contenders.retain(|contender| query.action != Action::Click || !is_idle(contender));
    // "Open the article on stranded whales" is not about "Article", if a headline has the rest.
    let most = contenders.iter().map(|contender| contender.overlap.shared()).max().unwrap_or(0);
    for outdone in contenders.iter_mut().filter(|contender| contender.overlap.shared() < most) {
        outdone.mention = outdone.mention.min(Mention::Marked);
    }
    // "Filter the issues" is not about "Issues", if a control is called "Filter".
    let is_the_verb = |one: &Contender| one.answer == Answer::Does && one.overlap.named == 1.0;
    if verb.demand == Demand::Little && contenders.iter().any(is_the_verb) {
        let only_names =
            |one: &&mut Contender| one.answer == Answer::May && one.mention < Mention::Object;
        contenders.iter_mut().filter(only_names).for_each(|one| one.is_unusual = true);
    }
    // "Select Milk" may be about the link, or about the box beside it.
    let ticks_it =
        |one: &Contender| one.answer == Answer::Does && one.overlap.shared() >= most.max(2);
    if verb.may_tick() && contenders.iter().any(ticks_it) {
        contenders
            .iter_mut()
            .filter(|one| one.answer != Answer::Does)
            .for_each(|one| one.exact = None);
    }
    // "Submit the form" is about what a button does, whatever it is called.
    let submits = |contender: &Contender| listing.elements[contender.elements[0]].submits;
    // But beside "Submit New Entry", "Submit the issue" is not about "Show issue".
    let says_so = |one: &Contender| one.answer == Answer::Does && submits(one);
    if verb.demand == Demand::Deed && contenders.iter().any(says_so) {
        let others = contenders.iter_mut().filter(|one| submits(one) && one.answer == Answer::May);
        others.for_each(|one| one.answer = Answer::Fails);
    }
    if query.action == Action::Click && instruction.submits() && contenders.iter().any(submits) {
        for contender in contenders.iter_mut().filter(|one| one.mention < Mention::Object) {
            if submits(contender) {
                contender.mention = Mention::Object;
            } else {
                contender.is_unusual |= contender.answer != Answer::Does;
            }
        }
    }
    contenders
}

/// The one contender that words alone pick out. Of "File" and "Open file", the longer is meant.
pub fn exact<'a>(
    query: &Query,
    instruction: &Instruction,
    contenders: &'a [Contender],
) -> Option<&'a Contender> {
    let longest = contenders.iter().filter_map(|contender| contender.exact).max();
    // "Type it into the text field" is enough on a page with one.
    let means_any = query.action != Action::Click && instruction.is_only_a_kind();
    let mut picked = contenders.iter().filter(|contender| match longest {
        Some(_) => contender.exact == longest,
        None => means_any && !contender.is_unusual,
    });
    picked.next().filter(|_| picked.next().is_none())
}

impl Contender {
    fn new(
        query: &Query,
        (instruction, verb): (&Instruction, &Verb),
        listing: &Listing,
        words: &[Word],
        mut group: Vec<Placed>,
    ) -> Self {
        twins::keep_best(&mut group, |element| !is_unusual(query, element));
        twins::keep_best(&mut group, |element| instruction.submits() && element.submits);
        twins::keep_best(&mut group, |element| option(query, instruction, element).is_some());
        twins::keep_best(&mut group, |element| {
            verb.demand == Demand::Deed && verb.may_tick() && element.role.is_toggle()
        });
        let has_twins = group.len() > 1;
        let context = twins::tell_apart(&mut group, words, (instruction, verb), listing);
        let (at, element) = group[0];
        let (label, option) = (label(listing, at), option(query, instruction, element));
        let name = match (shorten(label, MAX_NAME), option) {
            (label, None) if label.is_empty() => element.role.to_string(),
            (label, None) => label,
            (label, Some(option)) => format!("{label}: {}", shorten(option, MAX_NAME)),
        };
        let description = match context.as_str() {
            "" => format!("{name} {}", element.role),
            context => format!("{name}: {context} {}", element.role),
        };

        let own = instruction.mention(words);
        let is_choice = query.action == Action::Select
            && query.value.is_some_and(|value| words.starts_with(&words::of(value)));
        let option_words = option.map(words::of).unwrap_or_default();
        // "Select Kenya from the Country list" is no more than a name and an option.
        let is_named_choice = option.is_some()
            && (own > Mention::Absent || instruction.mention(&option_words) > Mention::Absent)
            && instruction
                .content()
                .all(|word| words.contains(word) || option_words.contains(word));
        let terms = term::of(&[words, &option_words].concat());
        let surroundings = match has_twins {
            true => twins::surroundings(listing, element),
            false => listing.section_of(element).map(|it| it.heading.clone()).unwrap_or_default(),
        };
        let overlap = Overlap::of((instruction, verb), element, &terms, &surroundings);
        // "Invoice 2030" is as close to "invoice 2031" as words can be, and is another one.
        let lacks_number =
            overlap.places(Account::Missing).any(|at| instruction.words[at].is_number());
        let has_other =
            words.iter().any(|word| word.is_number() && !instruction.words.contains(word));
        let answer = if lacks_number && has_other {
            Answer::Fails
        } else {
            verb.answer(instruction, element, &terms, own)
        };
        let is_exact = (own == Mention::Whole && instruction.has_signs_of(label))
            || is_named_choice
            || (words.is_empty() && instruction.is_symbol(label));
        Self {
            elements: group.iter().map(|(at, _)| *at).collect(),
            mention: if option.is_some() || is_choice { own.max(Mention::Object) } else { own },
            option: option.map(str::to_owned),
            exact: (is_exact && answer != Answer::Fails).then_some(if own > Mention::Absent {
                words.len()
            } else {
                0
            }),
            has_role: instruction
                .words
                .iter()
                .any(|word| word.is_noun() && word.as_str() == element.role.to_string()),
            // What is set off in a fill is usually its value.
            leaves_a_name: query.action != Action::Fill
                && overlap.places(Account::Missing).any(|at| instruction.is_name(at)),
            is_unusual: is_unusual(query, element) && option.is_none(),
            name,
            description,
            terms,
            overlap,
            answer,
        }
    }
}

/// A field without a name goes by the words beside it, or else by its button.
fn label(listing: &Listing, at: usize) -> &str {
    let element = &listing.elements[at];
    let is_field = !element.role.is_named_by_content();
    let button = listing.elements.get(at + 1).filter(|next| next.role == Role::Button);
    match button {
        _ if !element.name.is_empty() || !(is_field || element.role.is_toggle()) => &element.name,
        _ if element.state.kind.as_deref() == Some("password") => "Password",
        Some(button) if is_field && !(1..=40).contains(&element.near.len()) => &button.name,
        _ => &element.near,
    }
}

fn is_unusual(query: &Query, element: &Element) -> bool {
    let takes_text = !element.role.is_named_by_content() && element.options.is_empty();
    match query.action {
        Action::Click => takes_text && element.role != Role::Combobox,
        Action::Fill => !takes_text && (query.value.is_none() || !element.role.is_toggle()),
        Action::Select => false,
    }
}

/// The option of `element` that the value is, or else the one that the instruction names.
fn option<'a>(query: &Query, instruction: &Instruction, element: &'a Element) -> Option<&'a str> {
    if element.options.is_empty() {
        return None;
    }
    let (value, name) = (query.value.map(words::of), words::of(&element.name));
    let is_wanted = |(_, words): &(&str, Vec<Word>)| match (&value, query.action) {
        (Some(value), _) => value == words,
        // A list often has its own name as its first option.
        (None, Action::Select) => *words != name && instruction.mention(words) > Mention::Absent,
        (None, _) => false,
    };
    let labels = element.options.iter().map(|option| (&*option.label, words::of(&option.label)));
    let wanted: Vec<_> = labels.filter(is_wanted).collect();
    let said = query.value.unwrap_or(&instruction.text).to_lowercase();
    let (best, words) = wanted.iter().max_by_key(|(label, words)| {
        (words.len(), query.value == Some(label), said.contains(&label.to_lowercase()), label.len())
    })?;
    // "From Medium to Large" names two, and words alone do not say which is meant.
    let is_part = |other: &[Word]| other.is_empty() || words::find(other, words).next().is_some();
    wanted.iter().all(|(_, other)| is_part(other)).then_some(best)
}

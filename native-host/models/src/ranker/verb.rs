//! What an instruction asks a click to do, and whether a control does that.

use waybill_shared::catalogue::ranking::Action;
use waybill_shared::element::{Element, Role};

use super::instruction::{Instruction, Mention};
use super::senses::{Kind, Senses};
use super::term::Term;

/// A longer name is a title, whose verbs say nothing of what a click does unless it starts with one.
const MAX_CAPTION: usize = 5;
/// A control that names one of these kinds of file hands it over.
const FILES: &[&str] = &["csv", "docx", "excel", "json", "pdf", "txt", "xlsx", "xml", "zip"];

pub struct Verb {
    /// Its place among the instruction's words.
    at: Option<usize>,
    /// Those of all its words, as in "go back".
    places: Vec<usize>,
    senses: Senses,
    pub demand: Demand,
}

/// What a verb asks of a control's name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Demand {
    /// "Open", "Click", or no verb at all.
    Nothing,
    /// "Sort by title" may mean "Title".
    Little,
    /// "Delete Milk" never means "Milk".
    Deed,
    /// The glossary lacks the word. It may be a deed, or no verb.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Does,
    /// Its name leaves that open.
    May,
    /// It says that it does something else, or only names what the verb is to be done to.
    Fails,
}

impl Verb {
    pub fn of(action: Action, instruction: &Instruction) -> Self {
        let at = place(instruction);
        let senses = at.map(|at| instruction.terms[at].senses).unwrap_or_default();
        // A click types nothing, so "write" and "put" ask for something else of it.
        let clicked = senses.without(Senses::named("type"));
        let demand = match at {
            None => Demand::Nothing,
            _ if action != Action::Click || clicked.has(Kind::Look) => Demand::Nothing,
            _ if clicked.has(Kind::Steer) => Demand::Little,
            _ if clicked.has(Kind::Change) => Demand::Deed,
            _ => Demand::Unknown,
        };
        let is_part = |at: &usize| !senses.is_empty() && instruction.terms[*at].senses == senses;
        let run = (at.unwrap_or(0)..instruction.terms.len()).take_while(is_part);
        let places = run.take_while(|later| Some(*later) == at || !instruction.marked[*later]);
        Self { at, places: places.collect(), senses, demand }
    }

    pub fn is_at(&self, at: usize) -> bool {
        self.places.contains(&at) && self.demand != Demand::Unknown
    }

    pub fn may_tick(&self) -> bool {
        self.senses.meets(Senses::named("tick"))
    }

    pub fn answer(
        &self,
        instruction: &Instruction,
        element: &Element,
        name: &[Term],
        mention: Mention,
    ) -> Answer {
        let Some(at) = self.at else { return Answer::May };
        let verb = &instruction.terms[at];
        // The "New" of "Add the New Atlas" is a part of the thing's name.
        let is_quoted = |own: &Term| {
            let mut said = instruction.terms.iter().zip(&instruction.marked);
            said.any(|(term, marked)| *marked && term.word == own.word)
        };
        let own = caption(name).iter().filter(|own| !is_quoted(own));
        let deeds = own.fold(implied(element, name), |all, own| all | own.senses).deeds();
        let telling = if self.demand == Demand::Unknown { name } else { caption(name) };
        let repeats = telling.iter().any(|own| own.word.is_like(&verb.word));
        if deeds.meets(self.senses) || (repeats && self.demand != Demand::Nothing) {
            return Answer::Does;
        }
        let is_opposite = name.first().is_some_and(|own| own.word.is_opposite(&verb.word));
        let fails = match self.demand {
            // "Open the basket" adds nothing to it.
            Demand::Nothing => {
                self.senses.meets(Senses::named("view"))
                    && name.len() <= MAX_CAPTION
                    && is_unasked(instruction, name)
            }
            // A thing's link may lead to its editor, or may only show it.
            Demand::Little => {
                let mut names = (0..instruction.words.len()).filter(|at| instruction.is_name(*at));
                let is_named =
                    names.any(|at| name.iter().any(|own| own.means(&instruction.terms[at])));
                let is_choice =
                    matches!(element.role, Role::Radio | Role::Option | Role::MenuItemRadio);
                is_unasked(instruction, name)
                    || (is_named
                        && !is_choice
                        && self.senses.meets(Senses::named("edit") | Senses::named("contact")))
            }
            Demand::Deed => {
                // A form's button saves or sends it, whatever it is called.
                let sends = self.senses.meets(Senses::named("save") | Senses::named("send"));
                !(sends && element.submits) || is_unasked(instruction, name)
            }
            Demand::Unknown => {
                let is_said = |own: &Term| instruction.terms.iter().any(|term| term.means(own));
                // "Blue Save button" has no verb, and "Unpublish the About page" has.
                let has_object = instruction.terms.get(at + 1).is_some_and(|next| next.is_filler);
                deeds.is_empty()
                    && (mention < Mention::Object || has_object)
                    && name.iter().any(|own| own.is_telling() && is_said(own))
            }
        };
        if fails || is_opposite { Answer::Fails } else { Answer::May }
    }
}

/// Whether `name` leads with a change that no word of the instruction asks for.
fn is_unasked(instruction: &Instruction, name: &[Term]) -> bool {
    let last = name.last().filter(|last| last.is_foreign && name.len() <= MAX_CAPTION);
    name.first().into_iter().chain(last).any(|own| {
        own.senses.has(Kind::Change)
            && own.senses.is_within(Kind::Change)
            && !instruction.terms.iter().any(|term| term.means(own))
    })
}

/// What a control means by being what it is.
pub fn implied(element: &Element, name: &[Term]) -> Senses {
    let has = |sense| name.iter().any(|own| own.senses.meets(Senses::named(sense)));
    let names: &[&str] = match element.role {
        role if role.is_toggle() => &["tick", "switch", "accept"],
        Role::Searchbox => &["search"],
        _ if element.state.kind.as_deref() == Some("password") => &["password"],
        _ if element.state.kind.as_deref() == Some("file") => &["upload", "file"],
        _ if has("add") && has("cart") => &["buy"],
        _ if has("add") && has("favourites") => &["save"],
        _ if name.iter().any(|own| FILES.contains(&own.word.as_str())) => &["download"],
        _ => &[],
    };
    names.iter().fold(Senses::default(), |all, name| all | Senses::named(name))
}

fn caption(name: &[Term]) -> &[Term] {
    if name.len() <= MAX_CAPTION { name } else { &name[..2] }
}

fn place(instruction: &Instruction) -> Option<usize> {
    let terms = &instruction.terms;
    let is_verb = |at: &usize| !terms[*at].senses.is_within(Kind::Thing);
    let mut content = (0..terms.len()).filter(|at| !terms[*at].is_filler || is_verb(at));
    let (first, last) = (content.next()?, content.clone().next_back());
    // German and Dutch end on an infinitive.
    let is_infinitive = |at: &usize| {
        let word = instruction.written(*at);
        word.starts_with(char::is_lowercase)
            && ["en", "ern", "eln"].iter().any(|it| word.ends_with(it))
    };
    let infinitive = last.filter(is_infinitive);
    if let Some(last) = infinitive.filter(|at| is_verb(at) && terms[*at].is_foreign) {
        return Some(last);
    }
    if is_verb(&first) {
        // "Click Delete" asks what "Delete" does.
        let is_press = terms[first].senses.meets(Senses::named("press"));
        let mut rest = content.skip_while(|at| terms[*at].senses == terms[first].senses);
        let deed = rest.next().filter(|at| {
            let senses = terms[*at].senses;
            is_press && senses.has(Kind::Change) && senses.is_within(Kind::Change)
        });
        return deed.or(Some(first));
    }
    let is_unknown = |at: &usize| terms[*at].senses.is_empty() && !terms[*at].word.is_number();
    let is_english = |term: &Term| term.word.is_grammar() && term.word.as_str().len() > 2;
    // Japanese, too, has its verb at the end.
    let later =
        content.rfind(|at| is_verb(at) && terms[*at].is_foreign && !instruction.marked[*at]);
    let follows_article =
        first > 0 && ["the", "a", "an", "my"].contains(&terms[first - 1].word.as_str());
    later
        .or(infinitive.filter(|at| is_unknown(at) && !terms.iter().any(is_english)))
        .or(Some(first).filter(|at| is_unknown(at) && !follows_article && last.is_some()))
}

//! How much of an instruction a control accounts for, and how much of its name was asked for.

use waybill_shared::element::Element;

use super::instruction::Instruction;
use super::senses::Kind;
use super::term::{self, Term};
use super::verb::{self, Demand, Verb};
use super::{twins, words};

pub struct Overlap {
    /// For each word of the instruction.
    pub words: Vec<Account>,
    /// The share of the name's words that the instruction has, or has others for.
    pub named: f32,
    /// The rest of the name.
    pub unsaid: String,
}

/// What accounts for a word of the instruction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Account {
    /// It says nothing, so nothing need.
    Needless,
    Name,
    /// The control's row, card or heading.
    Place,
    Missing,
}

impl Overlap {
    pub fn of(
        (instruction, verb): (&Instruction, &Verb),
        element: &Element,
        name: &[Term],
        surroundings: &str,
    ) -> Self {
        let (implied, place) = (verb::implied(element, name), term::of(&words::of(surroundings)));
        let account = |(at, said): (usize, &Term)| {
            let is_in = |terms: &[Term]| terms.iter().any(|term| term.means(said));
            let is_optional = match verb.is_at(at) {
                true => verb.demand != Demand::Deed,
                false => !said.is_telling(),
            };
            let is_named = is_in(name) || implied.meets(said.senses);
            if said.is_filler || (is_optional && (!is_named || said.senses.is_within(Kind::Look))) {
                Account::Needless
            } else if is_named {
                Account::Name
            } else if !verb.is_at(at) && is_in(&place) {
                Account::Place
            } else if twins::is_ordinal(said) {
                Account::Needless
            } else {
                Account::Missing
            }
        };
        let is_said = |own: &Term| {
            instruction.terms.iter().any(|said| said.means(own) || said.senses.meets(own.senses))
        };
        // A count, as in "Inbox 12", is no part of what a control is called.
        let counts = |own: &&Term| own.is_telling() && (!own.word.is_number() || is_said(own));
        let mut telling: Vec<_> = name.iter().filter(counts).collect();
        if telling.is_empty() {
            telling = name.iter().collect();
        }
        let said = telling.iter().filter(|own| is_said(own)).count();
        let unsaid = telling.iter().filter(|own| !is_said(own)).map(|own| own.word.as_str());
        Self {
            words: instruction.terms.iter().enumerate().map(account).collect(),
            named: said as f32 / telling.len().max(1) as f32,
            unsaid: unsaid.collect::<Vec<_>>().join(" "),
        }
    }

    pub fn count(&self, account: Account) -> usize {
        self.places(account).count()
    }

    pub fn places(&self, account: Account) -> impl Iterator<Item = usize> {
        (0..self.words.len()).filter(move |at| self.words[*at] == account)
    }

    /// How many of the instruction's words the name accounts for, with its place.
    pub fn shared(&self) -> usize {
        match self.count(Account::Name) {
            0 if self.named == 0.0 => 0,
            named => named + self.count(Account::Place),
        }
    }

    /// Their share of the words that say something.
    pub fn said(&self) -> f32 {
        self.shared() as f32 / (self.words.len() - self.count(Account::Needless)).max(1) as f32
    }
}

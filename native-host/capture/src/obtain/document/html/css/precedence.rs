//! Which of the declarations that reach an element holds.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::rc::Rc;

use super::layer::Layer;
use super::property::Property;
use super::shorthand::{expand, longhands};
use super::value::{Part, Value};
use super::variables::{Variable, has_substitution};

pub struct Declaration {
    target: Target,
    value: Value,
    is_important: bool,
}

enum Target {
    Property(Property),
    /// The value is that of a declaration under this name, and is parsed after its `var()`s.
    Pending(Property, Rc<str>),
    Variable(Rc<str>),
}

impl Declaration {
    /// One for each property that is set, and none if a browser would pass over it.
    pub fn all(name: &str, parts: &[Part], is_quirky: bool) -> Vec<Self> {
        let (parts, is_important) = match parts {
            [value @ .., Part::Sign('!'), last] if last.is("important") => (value, true),
            _ => (parts, false),
        };
        let new = |target, value| Self { target, value, is_important };
        if name.starts_with("--") {
            return vec![new(Target::Variable(name.into()), parts.into())];
        }
        let name: Rc<str> = name.to_ascii_lowercase().into();
        let properties = longhands(&name).iter().copied();
        if has_substitution(parts) {
            let value = Value::from(parts);
            return properties
                .map(|own| new(Target::Pending(own, name.clone()), value.clone()))
                .collect();
        }
        let values = expand(&name, parts, is_quirky).unwrap_or_default();
        properties.zip(values).map(|(own, value)| new(Target::Property(own), value)).collect()
    }
}

/// Where declarations were written. Unless they are important, the greater one wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Browser,
    Attributes,
    /// In a tree so many shadow roots further in than the element.
    Page(Reverse<usize>),
}

/// Declarations that reach an element.
pub struct Match<'a> {
    pub declarations: &'a [Declaration],
    pub origin: Origin,
    /// None for a `style` attribute.
    pub layer: Option<&'a Layer>,
    pub specificity: u32,
    pub order: usize,
    pub is_doubtful: bool,
}

/// The value that holds, and the name to parse it under if it has yet to be.
#[derive(Clone, PartialEq)]
pub struct Winner<'a>(pub &'a Value, pub Option<&'a str>);

pub struct Winners<'a> {
    pub properties: Vec<Option<Winner<'a>>>,
    pub variables: HashMap<Rc<str>, Variable>,
    /// A doubtful rule would change these.
    pub contested: Vec<Property>,
}

type Values<'a> = [Option<Winner<'a>>];

impl<'a> Winners<'a> {
    pub fn among(matches: &mut [Match<'a>]) -> Self {
        let properties = vec![None; Property::ALL.len()];
        let mut winners = Self { properties, variables: HashMap::new(), contested: Vec::new() };
        matches.sort_by_key(|own| {
            (own.origin, own.layer.is_none(), own.layer, own.specificity, own.order)
        });
        let (browser, page) =
            matches.split_at(matches.partition_point(|own| own.origin == Origin::Browser));
        browser.iter().for_each(|own| winners.take(own, false, &[], Some(&[])));
        let before_page = winners.properties.clone();
        for layer in
            page.chunk_by(|one, other| (one.origin, one.layer) == (other.origin, other.layer))
        {
            let before_layer = winners.properties.clone();
            layer
                .iter()
                .for_each(|own| winners.take(own, false, &before_page, Some(&before_layer)));
        }
        // Among important declarations, origins and layers rank the other way round.
        matches.sort_by_key(|own| {
            (
                Reverse(own.origin),
                own.layer.is_none(),
                Reverse(own.layer),
                own.specificity,
                own.order,
            )
        });
        matches.iter().for_each(|own| winners.take(own, true, &before_page, None));
        winners
    }

    /// Lets declarations beat those taken so far. `revert` and `revert-layer` go back to the
    /// earlier values, and leave doubt where those are not known.
    fn take(
        &mut self,
        own: &Match<'a>,
        is_important: bool,
        before_page: &Values<'a>,
        before_layer: Option<&Values<'a>>,
    ) {
        let declarations = own.declarations.iter().filter(|one| one.is_important == is_important);
        for Declaration { target, value, .. } in declarations {
            let (property, name) = match target {
                Target::Property(property) => (*property, None),
                Target::Pending(property, name) => (*property, Some(&**name)),
                Target::Variable(name) => {
                    self.declare(name, value, own.is_doubtful);
                    continue;
                }
            };
            let earlier = |values: &Values<'a>| values.get(property as usize)?.clone();
            let winner = match value.first().and_then(Part::word) {
                Some("revert") => Some(earlier(before_page)),
                Some("revert-layer") => before_layer.map(earlier),
                _ => Some(Some(Winner(value, name))),
            };
            let held = &mut self.properties[property as usize];
            match winner {
                Some(winner) if !own.is_doubtful => {
                    *held = winner;
                    self.contested.retain(|other| *other != property);
                }
                Some(winner) if winner == *held => {}
                _ if self.contested.contains(&property) => {}
                _ => self.contested.push(property),
            }
        }
    }

    fn declare(&mut self, name: &Rc<str>, value: &Value, is_doubtful: bool) {
        let variable = self.variables.entry(name.clone()).or_default();
        variable.is_doubtful = is_doubtful;
        if !is_doubtful {
            variable.value = Some(value.clone());
        }
    }
}

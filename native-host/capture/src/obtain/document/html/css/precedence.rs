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

impl<'a> Winners<'a> {
    pub fn among(matches: &mut [Match<'a>]) -> Self {
        let properties = vec![None; Property::ALL.len()];
        let mut winners = Self { properties, variables: HashMap::new(), contested: Vec::new() };
        let mut rivals = Vec::new();
        // What was there before the present layer and the page's styles began, to revert to.
        let (mut before_layer, mut before_page) = (Vec::new(), Vec::new());
        for is_important in [false, true] {
            if is_important {
                matches.sort_by_key(|own| {
                    (
                        Reverse(own.origin),
                        own.layer.is_none(),
                        Reverse(own.layer),
                        own.specificity,
                        own.order,
                    )
                });
            } else {
                matches.sort_by_key(|own| {
                    (own.origin, own.layer.is_none(), own.layer, own.specificity, own.order)
                });
            }
            for layer in matches
                .chunk_by(|one, other| (one.origin, one.layer) == (other.origin, other.layer))
            {
                before_layer.clone_from(&winners.properties);
                if before_page.is_empty() && layer[0].origin != Origin::Browser {
                    before_page.clone_from(&winners.properties);
                }
                for own in layer {
                    for declaration in
                        own.declarations.iter().filter(|one| one.is_important == is_important)
                    {
                        let value = &declaration.value;
                        let (property, name) = match &declaration.target {
                            Target::Property(property) => (*property, None),
                            Target::Pending(property, name) => (*property, Some(&**name)),
                            Target::Variable(name) => {
                                winners.declare(name, value, own.is_doubtful);
                                continue;
                            }
                        };
                        let earlier =
                            |values: &[Option<Winner<'a>>]| values.get(property as usize)?.clone();
                        let winner = match &value[..] {
                            [only] if only.word() == Some("revert") => earlier(&before_page),
                            [only] if only.word() == Some("revert-layer") => earlier(&before_layer),
                            _ => Some(Winner(value, name)),
                        };
                        if !own.is_doubtful {
                            rivals.retain(|rival| *rival != property);
                            winners.properties[property as usize] = winner;
                        } else if winners.properties[property as usize] != winner
                            && !rivals.contains(&property)
                        {
                            rivals.push(property);
                        }
                    }
                }
            }
        }
        Self { contested: rivals, ..winners }
    }

    fn declare(&mut self, name: &Rc<str>, value: &Value, is_doubtful: bool) {
        let variable = self.variables.entry(name.clone()).or_default();
        variable.is_doubtful = is_doubtful;
        if !is_doubtful {
            variable.value = Some(value.clone());
        }
    }
}

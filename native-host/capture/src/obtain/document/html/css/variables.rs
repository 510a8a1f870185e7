//! Custom properties, and the `var()` and `attr()` that stand for other values.

use std::collections::HashMap;
use std::rc::Rc;

use cssparser::{Delimiter, Parser};

use super::super::dom::Element;
use super::value::{Part, Value, parts};

/// Variables can name each other in a circle, or each name the next twice.
const MAX_DEPTH: usize = 100;
const MAX_STEPS: usize = 2000;

#[derive(Default)]
pub struct Variable {
    pub value: Option<Value>,
    pub is_doubtful: bool,
}

/// Those that an element declares, and behind them its ancestors'.
#[derive(Default)]
pub struct Variables {
    pub own: HashMap<Rc<str>, Variable>,
    pub outer: Option<Rc<Variables>>,
}

/// What `@property` says of each variable: whether it is inherited, and its initial value.
#[derive(Default)]
pub struct Registry(HashMap<String, (bool, Option<Value>)>);

impl Registry {
    pub fn register(&mut self, name: &str, input: &mut Parser) {
        let (inherits, initial) = self.0.entry(name.to_owned()).or_insert((true, None));
        while !input.is_exhausted() {
            let line = input.parse_until_after(Delimiter::Semicolon, |input| parts(input, true));
            match &line.unwrap_or_default()[..] {
                [name, _, value] if name.is("inherits") => *inherits = value.is("true"),
                [name, _, value @ ..] if name.is("initial-value") => *initial = Some(value.into()),
                _ => {}
            }
        }
    }
}

pub fn has_substitution(parts: &[Part]) -> bool {
    parts.iter().any(|part| match part {
        Part::Call(name, inside) => substitutes(name) || has_substitution(inside),
        _ => false,
    })
}

fn substitutes(function: &str) -> bool {
    matches!(function, "var" | "attr" | "if") || function.starts_with("--")
}

/// Writes out one declaration's value.
pub struct Substitution<'a> {
    registry: &'a Registry,
    element: &'a Element,
    /// The element's own variables, if it declares any.
    own: Option<&'a Variables>,
    steps: usize,
    /// A browser may come to another value.
    pub is_doubtful: bool,
}

impl<'a> Substitution<'a> {
    pub fn new(registry: &'a Registry, element: &'a Element, own: Option<&'a Variables>) -> Self {
        Self { registry, element, own, steps: 0, is_doubtful: false }
    }

    /// None if a variable has no value, which makes the declaration `unset`.
    pub fn apply(&mut self, parts: &[Part], scope: &Variables, depth: usize) -> Option<Vec<Part>> {
        self.steps += parts.len();
        if depth > MAX_DEPTH || self.steps > MAX_STEPS {
            self.is_doubtful = true;
            return None;
        }
        let mut whole = Vec::new();
        for part in parts {
            let Part::Call(function, inside) = part else {
                whole.push(part.clone());
                continue;
            };
            let (found, rest) = match (function.as_str(), &inside[..]) {
                ("var", [Part::Word(name), rest @ ..]) => (self.value(name, scope, depth), rest),
                ("attr", [Part::Word(name), rest @ ..])
                    if rest.first().is_none_or(|next| *next == Part::Sign(',')) =>
                {
                    let own = self.element.attr(&name.to_ascii_lowercase());
                    let text = own.or(rest.is_empty().then_some(""));
                    (text.map(|text| vec![Part::Text(text.into())]), rest)
                }
                (name, _) if substitutes(name) => {
                    self.is_doubtful = true;
                    return None;
                }
                _ => {
                    whole.push(Part::Call(function.clone(), self.apply(inside, scope, depth + 1)?));
                    continue;
                }
            };
            whole.extend(found.or_else(|| self.apply(rest.get(1..)?, scope, depth + 1))?);
        }
        Some(whole)
    }

    fn value(&mut self, name: &str, scope: &Variables, depth: usize) -> Option<Vec<Part>> {
        let (inherits, initial) = self.registry.0.get(name).cloned().unwrap_or((true, None));
        let scopes = std::iter::successors(Some(scope), |scope| scope.outer.as_deref());
        for scope in scopes {
            if !inherits && !self.own.is_some_and(|own| std::ptr::eq(own, scope)) {
                break;
            }
            let Some(variable) = scope.own.get(name) else { continue };
            self.is_doubtful |= variable.is_doubtful;
            match variable.value.as_deref() {
                Some([only]) if only.is("initial") => break,
                Some([only]) if only.is("inherit unset revert revert-layer") => {}
                Some(value) => return self.apply(value, scope, depth + 1),
                None => {}
            }
        }
        initial.map(|value| value.to_vec())
    }
}

//! The rules of one tree, filed so that an element is tried only against those that could fit it.

use std::collections::HashMap;
use std::rc::Rc;

use selectors::SelectorList;
use selectors::context::QuirksMode;
use selectors::parser::{AncestorHashes, Component, Selector};

use super::layer::Layer;
use super::precedence::Declaration;
use super::selector::{Pseudo, Selectors};

/// With so many rules under one key, further ones are filed under another if they have one.
const CROWD: usize = 16;

pub struct Rule {
    pub declarations: Vec<Declaration>,
    pub layer: Layer,
    pub order: usize,
    /// A browser may or may not apply it to what it matches.
    pub is_doubtful: bool,
}

pub struct Entry {
    pub selector: Selector<Selectors>,
    pub ancestors: AncestorHashes,
    pub rule: Rc<Rule>,
}

#[derive(Default)]
pub struct Index {
    /// By the id, class, attribute or tag that the element itself must have.
    keyed: HashMap<u32, Vec<Entry>>,
    /// By one that an ancestor must have, where many rules ask the same of the element.
    under: HashMap<u32, Vec<Entry>>,
    unkeyed: Vec<Entry>,
    pub of_host: Vec<Entry>,
    pub of_slotted: Vec<Entry>,
    /// A rule reaches into a shadow tree with `::part()`.
    pub has_parts: bool,
    count: usize,
}

impl Index {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn add(&mut self, selectors: &SelectorList<Selectors>, rule: &Rc<Rule>) {
        self.count += 1;
        for selector in selectors.slice() {
            self.has_parts |= selector.is_part();
            if selector.is_part() || selector.pseudo_element() == Some(&Pseudo::Wordless) {
                continue;
            }
            let entry = || Entry {
                selector: selector.clone(),
                // Keys ignore capitals, so they hold in quirks mode too.
                ancestors: AncestorHashes::new(selector, QuirksMode::NoQuirks),
                rule: rule.clone(),
            };
            if selector.matches_featureless_host(false).may_match() {
                self.of_host.push(entry());
            }
            let is_crowded = |key| self.keyed.get(&key).is_some_and(|file| file.len() >= CROWD);
            let file = match (own_key(selector).map(|(_, key)| key), ancestor_key(selector)) {
                _ if selector.is_slotted() => &mut self.of_slotted,
                (own, Some(key)) if own.is_none_or(is_crowded) => {
                    self.under.entry(key).or_default()
                }
                (Some(key), _) => self.keyed.entry(key).or_default(),
                (None, _) => &mut self.unkeyed,
            };
            file.push(entry());
        }
    }

    /// For an element with these keys, whose ancestors have the others.
    pub fn candidates<'a>(
        &'a self,
        own: &[u32],
        above: impl Iterator<Item = &'a u32>,
    ) -> impl Iterator<Item = &'a Entry> {
        let above = (!self.under.is_empty()).then_some(above).into_iter().flatten();
        let keyed = own.iter().filter_map(|key| self.keyed.get(key));
        keyed.chain(above.filter_map(|key| self.under.get(key))).flatten().chain(&self.unkeyed)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rarity {
    Tag,
    Attribute,
    Class,
    Id,
}

fn own_key(selector: &Selector<Selectors>) -> Option<(Rarity, u32)> {
    let ends_subject = |part: &Component<_>| {
        part.as_combinator().is_some_and(|combinator| !combinator.is_pseudo_element())
    };
    selector.iter_raw_match_order().take_while(|part| !ends_subject(part)).filter_map(key).max()
}

fn ancestor_key(selector: &Selector<Selectors>) -> Option<u32> {
    let mut is_above = false;
    let keys = selector.iter_raw_match_order().filter_map(|part| {
        is_above = part.as_combinator().map_or(is_above, |combinator| combinator.is_ancestor());
        key(part).filter(|(rarity, _)| is_above && *rarity >= Rarity::Class)
    });
    // The nearest, since a whole sheet is often written under one outer class.
    keys.map(|(_, key)| key).next()
}

fn key(part: &Component<Selectors>) -> Option<(Rarity, u32)> {
    match part {
        Component::ID(id) => Some((Rarity::Id, id.key)),
        Component::Class(class) => Some((Rarity::Class, class.key)),
        Component::AttributeInNoNamespace { local_name, .. }
        | Component::AttributeInNoNamespaceExists { local_name, .. } => {
            Some((Rarity::Attribute, local_name.key))
        }
        Component::LocalName(tag) => Some((Rarity::Tag, tag.name.key)),
        Component::Is(list) | Component::Where(list) if list.len() == 1 => {
            own_key(&list.slice()[0])
        }
        _ => None,
    }
}

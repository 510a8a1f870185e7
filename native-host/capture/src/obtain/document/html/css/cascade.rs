//! Finds the rules that reach each element, on a walk down the page.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use selectors::Element as _;
use selectors::bloom::BloomFilter;
use selectors::context::{
    MatchingContext, MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, QuirksMode,
    SelectorCaches,
};
use selectors::matching::{matches_selector, selector_may_match};
use waybill_shared::page::Colour;

use super::super::dom::{Dom, Handle, Space};
use super::super::doubt::Doubt;
use super::computed::Computed;
use super::hints::hints;
use super::index::{Entry, Index};
use super::precedence::{Match, Origin, Winners};
use super::selector::Pseudo;
use super::sheet::Sheets;

/// Selectors tried and declarations weighed for a whole page. Past this, its rules are passed over.
const MAX_WORK: usize = 50_000_000;

/// A `<style>`.
pub struct Embedded {
    pub css: String,
    /// The element whose shadow tree it styles.
    pub host: Option<usize>,
    /// It may or may not apply.
    pub is_doubtful: bool,
}

pub struct Cascade {
    sheets: Sheets,
    of_html: Index,
    of_foreign: Index,
    /// The page's rules, by the host of their tree.
    trees: HashMap<Option<usize>, Index>,
    /// The keys of the open elements, and how many have each.
    above: HashMap<u32, usize>,
    filter: Box<BloomFilter>,
    caches: SelectorCaches,
    work: usize,
    /// In quirks mode, a table takes its colour from the body and not from its parent.
    body_colour: Option<Colour>,
}

impl Cascade {
    pub fn new(dom: &Dom, embedded: &[Embedded]) -> Self {
        let (mut sheets, mut of_html, mut of_foreign) = <(Sheets, Index, Index)>::default();
        sheets.read(include_str!("html.css"), false, &mut of_html);
        sheets.read(include_str!("foreign.css"), false, &mut of_foreign);
        if dom.is_quirky {
            sheets.read(include_str!("quirks.css"), false, &mut of_html);
        }
        sheets.is_quirky = dom.is_quirky;
        let mut trees: HashMap<_, Index> = HashMap::new();
        for Embedded { css, host, is_doubtful } in embedded {
            sheets.read(css, *is_doubtful, trees.entry(*host).or_default());
        }
        let has_shadow = dom.handles().any(|element| element.shadow.is_some());
        if has_shadow && trees.values().any(|tree| tree.has_parts) {
            sheets.doubts.insert(Doubt::Intricate);
        }
        let (above, filter, caches) = Default::default();
        Self {
            sheets,
            of_html,
            of_foreign,
            trees,
            above,
            filter,
            caches,
            work: 0,
            body_colour: None,
        }
    }

    /// Its own values, and those of each pseudo-element that a rule names.
    pub fn compute(
        &mut self,
        element: Handle,
        parent: &Computed,
    ) -> (Computed, Vec<(Pseudo, Computed)>) {
        let mut hinted = hints(&element, &mut self.sheets);
        if let Some(Colour(red, green, blue, alpha)) =
            self.body_colour.filter(|_| element.is("table"))
        {
            hinted.extend(self.sheets.inline(&format!("color:rgba({red},{green},{blue},{alpha})")));
        }
        let inline = element.attr("style").map(|css| self.sheets.inline(css)).unwrap_or_default();
        let mut found: BTreeMap<Option<Pseudo>, Vec<Match>> = BTreeMap::new();
        let quirks = if element.dom.is_quirky { QuirksMode::Quirks } else { QuirksMode::NoQuirks };
        let is_spent = self.work > MAX_WORK;

        let browser = if element.space == Space::Html { &self.of_html } else { &self.of_foreign };
        let tree = |host: Option<usize>| self.trees.get(&host).filter(|_| !is_spent);
        let mut candidates: Vec<(&Entry, Origin, Option<usize>)> = Vec::new();
        for (index, origin) in
            [(Some(browser), Origin::Browser), (tree(element.host), Origin::Page(Reverse(0)))]
        {
            let entries = index
                .into_iter()
                .flat_map(|index| index.candidates(&element.keys, self.above.keys()));
            candidates.extend(entries.map(|entry| (entry, origin, element.host)));
        }
        let slots = std::iter::successors(element.assigned_slot(), Handle::assigned_slot);
        for (slot, depth) in slots.zip(1..) {
            let entries = tree(slot.host).into_iter().flat_map(|index| &index.of_slotted);
            candidates
                .extend(entries.map(|entry| (entry, Origin::Page(Reverse(depth)), slot.host)));
        }
        let entries = tree(Some(element.at)).into_iter().flat_map(|index| &index.of_host);
        candidates.extend(
            entries.map(|entry| (entry, Origin::Page(Reverse(usize::MAX)), Some(element.at))),
        );

        self.work += candidates.len() + if is_spent { 0 } else { self.above.len() };
        for (Entry { selector, ancestors, rule }, origin, host) in candidates {
            // A slot and its ancestors may be passed by on the way to what is slotted.
            if !selector.is_slotted() && !selector_may_match(ancestors, &self.filter) {
                continue;
            }
            let pseudo = selector.pseudo_element().copied();
            let mode =
                pseudo.map_or(MatchingMode::Normal, |_| MatchingMode::ForStatelessPseudoElement);
            let (flags, purpose) = (NeedsSelectorFlags::No, MatchingForInvalidation::No);
            let mut context =
                MatchingContext::new(mode, None, &mut self.caches, quirks, flags, purpose);
            context.current_host = element.to(host).map(|host| host.opaque());
            context.featureless = host == Some(element.at);
            if matches_selector(selector, 0, None, &element, &mut context) {
                self.work += rule.declarations.len();
                found.entry(pseudo).or_default().push(Match {
                    declarations: &rule.declarations,
                    origin,
                    layer: Some(&rule.layer),
                    specificity: selector.specificity(),
                    order: rule.order,
                    is_doubtful: rule.is_doubtful,
                });
            }
        }

        let mut own = found.remove(&None).unwrap_or_default();
        for (declarations, origin) in
            [(&hinted, Origin::Attributes), (&inline, Origin::Page(Reverse(0)))]
        {
            let on_element = Match {
                declarations,
                origin,
                layer: None,
                specificity: 0,
                order: 0,
                is_doubtful: false,
            };
            own.extend((!declarations.is_empty()).then_some(on_element));
        }
        let registry = &self.sheets.registry;
        let own = parent.child(Winners::among(&mut own), &element, registry);
        let pseudos = found.into_iter().filter_map(|(pseudo, mut matches)| {
            Some((pseudo?, own.child(Winners::among(&mut matches), &element, registry)))
        });
        let pseudos = pseudos.collect();
        if element.dom.is_quirky && element.is("body") {
            self.body_colour = own.colour;
        }
        (own, pseudos)
    }

    /// Comes before its children are computed.
    pub fn enter(&mut self, element: Handle) {
        for &key in &element.keys {
            self.filter.insert_hash(key);
            *self.above.entry(key).or_default() += 1;
        }
    }

    pub fn leave(&mut self, element: Handle) {
        for key in &element.keys {
            self.filter.remove_hash(*key);
            if let Some(count @ 2..) = self.above.remove(key) {
                self.above.insert(*key, count - 1);
            }
        }
    }

    /// What leaves doubt about the whole page.
    pub fn finish(mut self) -> BTreeSet<Doubt> {
        self.sheets.doubts.extend((self.work > MAX_WORK).then_some(Doubt::Intricate));
        self.sheets.doubts
    }
}

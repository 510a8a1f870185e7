//! What the matching library asks about an element.

use selectors::OpaqueElement;
use selectors::attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint};
use selectors::bloom::BloomFilter;
use selectors::matching::{ElementSelectorFlags, MatchingContext};

use super::super::dom::{Child, Handle, Space};
use super::super::name::Name;
use super::selector::{Pseudo, Selectors, State};

const FIELDS: &str = "input select textarea";
const CONTROLS: &str = "input select textarea button fieldset option optgroup";

impl selectors::Element for Handle<'_> {
    type Impl = Selectors;

    fn opaque(&self) -> OpaqueElement {
        OpaqueElement::new(&**self)
    }

    fn parent_element(&self) -> Option<Self> {
        self.to(self.parent)
    }

    fn parent_node_is_shadow_root(&self) -> bool {
        self.parent.is_none() && self.host.is_some()
    }

    fn containing_shadow_host(&self) -> Option<Self> {
        self.to(self.host)
    }

    fn is_pseudo_element(&self) -> bool {
        false
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.to(self.previous)
    }

    fn next_sibling_element(&self) -> Option<Self> {
        self.to(self.next)
    }

    fn first_element_child(&self) -> Option<Self> {
        self.to(self.children.iter().find_map(Child::element))
    }

    fn assigned_slot(&self) -> Option<Self> {
        self.to(self.slot)
    }

    fn is_html_element_in_html_document(&self) -> bool {
        self.space == Space::Html
    }

    fn has_local_name(&self, name: &Name) -> bool {
        self.name == *name
    }

    /// Without `@namespace`, a selector can ask only for the empty one, which no element has.
    fn has_namespace(&self, _: &Name) -> bool {
        false
    }

    fn is_same_type(&self, other: &Self) -> bool {
        self.name == other.name && self.space == other.space
    }

    fn attr_matches(
        &self,
        _: &NamespaceConstraint<&Name>,
        name: &Name,
        test: &AttrSelectorOperation<&Name>,
    ) -> bool {
        self.attr(&name.text).is_some_and(|value| test.eval_str(value))
    }

    fn match_non_ts_pseudo_class(
        &self,
        state: &State,
        context: &mut MatchingContext<Selectors>,
    ) -> bool {
        let is_disabled = || {
            let disables = |outer: Self| outer.is("fieldset optgroup") && outer.has("disabled");
            self.has("disabled") || self.ancestors().any(disables)
        };
        // What cannot be decided is taken the way that lets the rule match, and so leave its doubt.
        let guess = !context.in_negation();
        match state {
            State::Never => false,
            State::Link => self.is_link(),
            State::Checked if self.is("option") => self.has("selected"),
            State::Checked => self.is("input") && self.has("checked"),
            State::Disabled => self.is(CONTROLS) && is_disabled(),
            State::Enabled => self.is(CONTROLS) && !is_disabled(),
            State::Required => self.is(FIELDS) && self.has("required"),
            State::Optional => self.is(FIELDS) && !self.has("required"),
            State::Open => self.is("details dialog") && self.has("open"),
            State::Defined => !self.is_custom(),
            State::Focus => self.dom.focused == Some(self.at),
            State::FocusWithin => self
                .to(self.dom.focused)
                .is_some_and(|focused| focused.ancestors().any(|outer| outer.at == self.at)),
            State::Language(wanted) => {
                let own = self.ancestors().find_map(|outer| outer.element().attr("lang"));
                own.is_some_and(|own| format!("{}-", own.to_ascii_lowercase()).starts_with(wanted))
            }
            State::OfField => guess && (self.is(CONTROLS) || self.is("form progress")),
            State::Unknown => guess,
        }
    }

    fn match_pseudo_element(&self, _: &Pseudo, _: &mut MatchingContext<Selectors>) -> bool {
        false
    }

    fn apply_selector_flags(&self, _: ElementSelectorFlags) {}

    fn is_link(&self) -> bool {
        self.is("a area") && self.has("href")
    }

    fn is_html_slot_element(&self) -> bool {
        self.is("slot")
    }

    fn has_id(&self, id: &Name, case: CaseSensitivity) -> bool {
        self.attr("id").is_some_and(|own| case.eq(own.as_bytes(), id.text.as_bytes()))
    }

    fn has_class(&self, class: &Name, case: CaseSensitivity) -> bool {
        let is_it = |own: &Name| {
            own.key == class.key && case.eq(own.text.as_bytes(), class.text.as_bytes())
        };
        self.classes.iter().any(is_it)
    }

    fn has_custom_state(&self, _: &Name) -> bool {
        false
    }

    fn imported_part(&self, _: &Name) -> Option<Name> {
        None
    }

    fn is_part(&self, _: &Name) -> bool {
        false
    }

    fn is_empty(&self) -> bool {
        self.children.is_empty()
    }

    fn is_root(&self) -> bool {
        self.at == 0
    }

    fn add_element_unique_hashes(&self, _: &mut BloomFilter) -> bool {
        false
    }
}

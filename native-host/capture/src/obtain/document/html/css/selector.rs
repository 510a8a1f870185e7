//! The pseudo-classes and pseudo-elements that a selector may name.

use std::cell::Cell;
use std::fmt;

use cssparser::{CowRcStr, ParseError, Parser, ToCss};
use selectors::parser::{NonTSPseudoClass, PseudoElement, SelectorParseErrorKind};

use super::super::name::Name;
use super::value::{Part, is_among, is_foreign, parts};

/// States that nothing is in when a page has just loaded.
const NEVER: &str = "hover active visited target target-current modal popover-open fullscreen \
    autofill user-valid user-invalid picture-in-picture active-view-transition window-inactive \
    -webkit-autofill -webkit-full-screen -webkit-full-screen-ancestor -webkit-drag";
const OF_FIELDS: &str = "valid invalid in-range out-of-range default indeterminate";
/// Parts that hold none of the page's words, or are drawn only when a person acts.
const WORDLESS: &str = "selection placeholder backdrop cue file-selector-button target-text \
    spelling-error grammar-error highlight view-transition view-transition-group \
    view-transition-image-pair view-transition-old view-transition-new";

#[derive(Clone, Debug)]
pub struct Selectors;

impl selectors::SelectorImpl for Selectors {
    type ExtraMatchingData<'a> = ();
    type AttrValue = Name;
    type Identifier = Name;
    type LocalName = Name;
    type NamespaceUrl = Name;
    type NamespacePrefix = Name;
    type BorrowedNamespaceUrl = Name;
    type BorrowedLocalName = Name;
    type NonTSPseudoClass = State;
    type PseudoElement = Pseudo;

    fn should_collect_attr_hash(_: &Name) -> bool {
        true
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum State {
    Never,
    Link,
    Checked,
    Disabled,
    Enabled,
    Required,
    Optional,
    Open,
    Defined,
    Focus,
    FocusWithin,
    Language(String),
    /// A form or one of its fields may be in it.
    OfField,
    /// Any element may be in it.
    Unknown,
}

impl NonTSPseudoClass for State {
    fn is_active_or_hover(&self) -> bool {
        *self == Self::Never
    }

    fn is_user_action_state(&self) -> bool {
        matches!(self, Self::Never | Self::Focus | Self::FocusWithin | Self::Unknown)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pseudo {
    Marker,
    Before,
    After,
    FirstLetter,
    FirstLine,
    DetailsContent,
    Wordless,
}

impl PseudoElement for Pseudo {
    fn accepts_state_pseudo_classes(&self) -> bool {
        *self == Self::Wordless
    }

    fn valid_after_slotted(&self) -> bool {
        true
    }
}

/// The matching library asks for a way to write selectors out, which only its debugging uses.
macro_rules! written_as_debug {
    ($($kind:ty),*) => {$(
        impl ToCss for $kind {
            fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
                write!(out, "{self:?}")
            }
        }
    )*};
}
written_as_debug!(Name, State, Pseudo);

/// Parses the selectors of one rule.
#[derive(Default)]
pub struct Vocabulary {
    /// They name something that cannot be decided, or that may make a browser drop the rule.
    pub is_doubtful: Cell<bool>,
}

type Parsed<T> = Result<T, ParseError<SelectorParseErrorKind>>;

impl Vocabulary {
    fn doubted<T>(&self, name: &str, guess: T) -> Parsed<T> {
        if is_foreign(name) {
            return Err(ParseError::unexpected_token());
        }
        self.is_doubtful.set(true);
        Ok(guess)
    }
}

impl<'i> selectors::Parser<'i> for Vocabulary {
    type Impl = Selectors;
    type Error = SelectorParseErrorKind;

    fn parse_slotted(&self) -> bool {
        true
    }

    fn parse_part(&self) -> bool {
        true
    }

    fn parse_nth_child_of(&self) -> bool {
        true
    }

    fn parse_is_and_where(&self) -> bool {
        true
    }

    fn parse_has(&self) -> bool {
        true
    }

    fn parse_parent_selector(&self) -> bool {
        true
    }

    fn parse_host(&self) -> bool {
        true
    }

    fn is_is_alias(&self, name: &str) -> bool {
        name.eq_ignore_ascii_case("-webkit-any")
    }

    fn parse_non_ts_pseudo_class(&self, name: CowRcStr<'i>) -> Parsed<State> {
        Ok(match name.to_ascii_lowercase().as_str() {
            "link" | "any-link" | "-webkit-any-link" => State::Link,
            "checked" => State::Checked,
            "disabled" => State::Disabled,
            "enabled" => State::Enabled,
            "required" => State::Required,
            "optional" => State::Optional,
            "open" => State::Open,
            "defined" => State::Defined,
            "focus" | "focus-visible" => State::Focus,
            "focus-within" => State::FocusWithin,
            name if is_among(name, NEVER) => State::Never,
            name if is_among(name, OF_FIELDS) || name == "placeholder-shown" => {
                self.doubted(name, State::OfField)?
            }
            name => self.doubted(name, State::Unknown)?,
        })
    }

    fn parse_non_ts_functional_pseudo_class(
        &self,
        name: CowRcStr<'i>,
        input: &mut Parser<'i>,
        _: bool,
    ) -> Parsed<State> {
        match &parts(input, true).unwrap_or_default()[..] {
            [Part::Word(language)] if name.eq_ignore_ascii_case("lang") => {
                Ok(State::Language(format!("{}-", language.to_ascii_lowercase())))
            }
            _ => self.doubted(&name, State::Unknown),
        }
    }

    fn parse_pseudo_element(&self, name: CowRcStr<'i>) -> Parsed<Pseudo> {
        Ok(match name.to_ascii_lowercase().as_str() {
            "before" => Pseudo::Before,
            "after" => Pseudo::After,
            "marker" => Pseudo::Marker,
            "first-letter" => Pseudo::FirstLetter,
            "first-line" => Pseudo::FirstLine,
            "details-content" => Pseudo::DetailsContent,
            name if name.starts_with("-webkit-") || is_among(name, WORDLESS) => Pseudo::Wordless,
            name => self.doubted(name, Pseudo::Wordless)?,
        })
    }

    fn parse_functional_pseudo_element(
        &self,
        name: CowRcStr<'i>,
        input: &mut Parser<'i>,
    ) -> Parsed<Pseudo> {
        input.expect_no_error_token()?;
        self.parse_pseudo_element(name)
    }
}

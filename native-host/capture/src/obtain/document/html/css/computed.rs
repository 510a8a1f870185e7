//! An element's values, after inheritance.

use std::rc::Rc;

use waybill_shared::page::Colour;

use super::super::dom::Element;
use super::colour::{BLACK, colour, follows_scheme};
use super::length::{HEIGHT, MEDIUM_FONT, Units, WIDTH};
use super::precedence::{Winner, Winners};
use super::property::{FONT_SIZES, Grammar, Property};
use super::shorthand::{expand, longhands};
use super::value::{Part, Value};
use super::variables::{Registry, Substitution, Variables};

#[derive(Clone)]
pub struct Computed {
    /// None is the initial value.
    values: Vec<Option<Value>>,
    variables: Rc<Variables>,
    pub display: String,
    pub font_size: f32,
    root_font_size: f32,
    /// None where it cannot be worked out.
    pub colour: Option<Colour>,
    /// Its children are flex or grid items.
    has_items: bool,
    /// A browser may give it other values.
    pub is_doubtful: bool,
}

impl Computed {
    /// What the root inherits.
    pub fn initial() -> Self {
        Self {
            values: vec![None; Property::ALL.len()],
            variables: Rc::default(),
            display: "block".to_owned(),
            font_size: MEDIUM_FONT,
            root_font_size: MEDIUM_FONT,
            colour: Some(BLACK),
            has_items: true,
            is_doubtful: false,
        }
    }

    pub(super) fn child(&self, winners: Winners, element: &Element, registry: &Registry) -> Self {
        let Winners { properties, variables, contested } = winners;
        let declares = !variables.is_empty();
        let outer = self.variables.clone();
        let variables = if declares {
            Rc::new(Variables { own: variables, outer: Some(outer) })
        } else {
            outer
        };
        let mut own = Self {
            values: Vec::with_capacity(properties.len()),
            variables,
            display: String::new(),
            is_doubtful: !contested.is_empty(),
            ..*self
        };
        for (&property, winner) in Property::ALL.iter().zip(properties) {
            let declared = winner.and_then(|Winner(value, pending)| {
                let Some(name) = pending else { return Some(value.clone()) };
                let declared = declares.then_some(&*own.variables);
                let mut substitution = Substitution::new(registry, element, declared);
                let parts = substitution.apply(value, &own.variables, 0);
                let reverts =
                    matches!(parts.as_deref(), Some([only]) if only.is("revert revert-layer"));
                own.is_doubtful |= substitution.is_doubtful || reverts;
                let at = longhands(name).iter().position(|longhand| *longhand == property)?;
                expand(name, &parts?, false)?.into_iter().nth(at)
            });
            own.set(property, declared.as_ref(), self);
        }
        own.display = own.boxed_display(self).to_owned();
        own.has_items = match own.display.as_str() {
            "contents" => self.has_items,
            display => display.ends_with("flex") || display.ends_with("grid"),
        };
        if element.parent.is_none() && element.host.is_none() {
            own.root_font_size = own.font_size;
            if own.is_dark() && own.parts(Property::Color).is_empty() {
                own.colour = Some(Colour::WHITE);
            }
        }
        own
    }

    /// Empty for the initial value.
    pub fn parts(&self, property: Property) -> &[Part] {
        self.values[property as usize].as_deref().unwrap_or_default()
    }

    pub fn word(&self, property: Property) -> Option<&str> {
        self.parts(property).first()?.word()
    }

    /// Whether its value has one of these keywords.
    pub fn is(&self, property: Property, keywords: &str) -> bool {
        self.parts(property).iter().any(|part| part.is(keywords))
    }

    /// Whether it is anything but `none`, `auto` or `normal`.
    pub fn has(&self, property: Property) -> bool {
        self.parts(property).iter().any(|part| !part.is("none auto normal"))
    }

    /// In pixels, or a bare number. With no layout, a percentage of a box is one of the screen.
    pub fn length(&self, property: Property) -> Option<f32> {
        use Property::*;
        let whole = match property {
            Opacity | Zoom => 1.0,
            LineHeight | LetterSpacing => self.font_size,
            Top | Bottom | Height | MinHeight | MaxHeight => HEIGHT,
            _ => WIDTH,
        };
        self.pixels(self.parts(property).first()?, whole)
    }

    pub fn pixels(&self, part: &Part, whole: f32) -> Option<f32> {
        Units { em: self.font_size, rem: self.root_font_size, whole }.pixels(part)
    }

    pub fn colour_of(&self, part: &Part) -> Option<Colour> {
        colour(part, self.colour).filter(|_| !(self.is_dark() && follows_scheme(part)))
    }

    /// Whether it asks for a dark canvas even on a light screen.
    pub fn is_dark(&self) -> bool {
        self.is(Property::ColorScheme, "dark") && !self.is(Property::ColorScheme, "light")
    }

    /// What its letters are filled with.
    pub fn ink(&self) -> Option<Colour> {
        self.parts(Property::TextFillColor).first().map_or(self.colour, |fill| self.colour_of(fill))
    }

    pub fn background(&self) -> Option<Colour> {
        let declared = self.parts(Property::BackgroundColor).first();
        declared.map_or(Some(Colour::default()), |part| self.colour_of(part))
    }

    pub fn opacity(&self) -> f32 {
        self.length(Property::Opacity).unwrap_or(1.0).clamp(0.0, 1.0)
    }

    pub fn is_out_of_flow(&self) -> bool {
        self.is(Property::Position, "absolute fixed")
    }

    /// Properties are set in their order, so the font's size is known before the other lengths.
    fn set(&mut self, property: Property, declared: Option<&Value>, parent: &Self) {
        let keyword = declared.and_then(|value| value.first()?.word());
        let is_unset =
            declared.is_none() || matches!(keyword, Some("unset" | "revert" | "revert-layer"));
        if keyword == Some("inherit") || (is_unset && property.is_inherited()) {
            return self.values.push(parent.values[property as usize].clone());
        }
        let value = declared.filter(|_| !is_unset && keyword != Some("initial"));
        let first = value.and_then(|value| value.first());
        match (property, first) {
            (Property::Color, _) => {
                let is_known = !self.is_dark() || first.is_some_and(|own| !follows_scheme(own));
                self.colour = first
                    .map_or(Some(BLACK), |own| colour(own, parent.colour))
                    .filter(|_| is_known);
            }
            (Property::FontSize, _) => {
                let size = first.map_or(Some(MEDIUM_FONT), |own| parent.font_size_of(own));
                self.is_doubtful |= size.is_none();
                self.font_size = size.unwrap_or(parent.font_size).clamp(0.0, 10_000.0);
            }
            (_, Some(call @ Part::Call(..))) => {
                let is_amount = matches!(
                    property.grammar(),
                    Grammar::Length(_) | Grammar::Size(_) | Grammar::Number(_)
                );
                self.is_doubtful |= is_amount && self.pixels(call, WIDTH).is_none();
            }
            _ => {}
        }
        self.values.push(value.cloned());
    }

    /// The size that a child gets by this value.
    fn font_size_of(&self, part: &Part) -> Option<f32> {
        let own = self.font_size;
        let sizes = [9.0, 10.0, 13.0, 16.0, 18.0, 24.0, 32.0, 48.0, own / 1.2, own * 1.2, own];
        let named = FONT_SIZES.split(' ').zip(sizes).find(|(name, _)| part.word() == Some(name));
        named.map(|(_, size)| size).or_else(|| self.pixels(part, own))
    }

    /// The root, a float, a positioned box and an item of a flex or grid box are all blocks.
    fn boxed_display(&self, parent: &Self) -> &str {
        let is_block = parent.has_items || self.is_out_of_flow() || self.has(Property::Float);
        match self.word(Property::Display).unwrap_or("inline") {
            display if !is_block => display,
            "inline" | "inline-block" | "ruby-text" => "block",
            "math" => "block math",
            "ruby" => "block ruby",
            "-webkit-inline-box" => "-webkit-box",
            display if display.starts_with("table-") => "block",
            display => display.trim_start_matches("inline").trim_start_matches([' ', '-']),
        }
    }
}

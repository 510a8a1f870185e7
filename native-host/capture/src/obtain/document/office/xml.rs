//! Elements by their local names, which are the same in the strict and the transitional format.

use std::str::FromStr;

use roxmltree::{Document, Node};

pub(super) const DAMAGED: &str = "it is damaged, or is not what its name says";

/// Refuses a DTD, and with it entities that grow.
pub(super) fn parse(source: &str) -> Result<Document<'_>, &'static str> {
    Document::parse(source).map_err(|_| DAMAGED)
}

/// A part that a file need not have.
pub(super) fn parse_optional(source: Option<&str>) -> Result<Document<'_>, &'static str> {
    parse(source.unwrap_or("<none/>"))
}

pub(super) trait Element<'a>: Copy {
    fn name(self) -> &'a str;
    fn all(self, name: &str) -> impl Iterator<Item = Self>;
    fn get(self, attribute: &str) -> Option<&'a str>;
    /// At any depth.
    fn inner(self, name: &str) -> Option<Self>;
    /// Of `mc:AlternateContent`: the one form that is shown.
    fn chosen(self) -> Option<Self>;

    fn child(self, name: &str) -> Option<Self> {
        self.all(name).next()
    }

    /// The `val` of a child.
    fn value(self, name: &str) -> Option<&'a str> {
        self.child(name)?.get("val")
    }

    fn number<T: FromStr>(self, attribute: &str) -> Option<T> {
        self.get(attribute)?.trim().parse().ok()
    }

    /// Whether an attribute is there and true.
    fn is(self, attribute: &str) -> bool {
        matches!(self.get(attribute), Some("1" | "true" | "on"))
    }

    /// Whether a switch like `<b/>` is on.
    fn is_on(self) -> bool {
        self.get("val").is_none() || self.is("val")
    }

    /// Whether it has this switch, and that is on.
    fn has(self, name: &str) -> bool {
        self.child(name).is_some_and(Self::is_on)
    }
}

impl<'a> Element<'a> for Node<'a, 'a> {
    fn name(self) -> &'a str {
        self.tag_name().name()
    }

    fn all(self, name: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name() == name)
    }

    fn get(self, attribute: &str) -> Option<&'a str> {
        self.attributes().find(|own| own.name() == attribute).map(|own| own.value())
    }

    fn inner(self, name: &str) -> Option<Self> {
        self.descendants().find(|node| node.name() == name)
    }

    fn chosen(self) -> Option<Self> {
        let is_known = |choice: &Self| {
            ["drawing", "graphicFrame", "oMath"].iter().any(|name| choice.inner(name).is_some())
        };
        self.all("Choice").find(is_known).or(self.child("Fallback")).or(self.child("Choice"))
    }
}

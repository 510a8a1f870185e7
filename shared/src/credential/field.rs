//! A credential's content in one shape for both formats: named values, and the parts that hold them.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Fault, Problem};
use crate::wallet::Shown;

/// The claim in which an issuer names the private fields and what answers for each.
///
/// It is salted like any other and never presented, since even a field's name can be telling.
pub const PRIVATE: &str = "waybill_private";
const MAX_FIELDS: usize = 1000;

/// Positions among an envelope's parts.
pub type Parts = BTreeSet<usize>;

/// A member of the credential, or of an object in it.
///
/// An array is one field: a name for each element would tell a requester how many there are.
pub struct Field {
    /// The keys from the top down.
    pub trail: Vec<String>,
    /// The trail, joined by dots.
    pub name: String,
    pub value: Value,
    pub shape: Shape,
    /// The parts that reveal all of it.
    pub needs: Parts,
    /// The parts that reveal any of it.
    pub opens: Parts,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Leaf,
    /// An object, whose members are fields too.
    Group,
    /// An object or array with all of its content withheld. Only its name shows.
    Shell,
}

impl Field {
    pub fn new(trail: Vec<String>, value: Value, shape: Shape, needs: Parts, opens: Parts) -> Self {
        Self { name: trail.join("."), trail, value, shape, needs, opens }
    }

    /// Whether this is `other`, or inside it.
    pub fn is_within(&self, other: &Self) -> bool {
        self.trail.starts_with(&other.trail)
    }

    /// Whether `parts` show more of this field than every proof does.
    pub fn is_exposed_by(&self, parts: &Parts) -> bool {
        [&self.opens, &self.needs].iter().any(|own| !own.is_empty() && own.is_subset(parts))
    }

    pub fn shown(&self) -> Shown {
        Shown { name: self.name.clone(), value: self.value.to_string() }
    }
}

/// The field of this name, if there is anything in it.
pub fn find<'a>(fields: &'a [Field], name: &str) -> Option<&'a Field> {
    fields.iter().find(|field| field.name == name && field.shape != Shape::Shell)
}

/// Refuses two fields with one name, such as the key "a.b" beside the key "b" within "a".
pub fn checked(fields: Vec<Field>) -> Result<Vec<Field>, Problem> {
    if fields.len() > MAX_FIELDS {
        return Err(Fault::Malformed.because(format!("it has more than {MAX_FIELDS} fields")));
    }
    let mut names = BTreeSet::new();
    if let Some(again) = fields.iter().find(|field| !names.insert(&field.name)) {
        return Err(duplicate(&again.name));
    }
    Ok(fields)
}

pub fn duplicate(name: &str) -> Problem {
    Fault::DuplicateClaim.because(format!("the claim {name:?} is given twice"))
}

pub fn altered() -> Problem {
    Fault::AlteredClaim.because("a claim is not one that the issuer signed")
}

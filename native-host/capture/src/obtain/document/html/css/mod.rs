//! Style sheets, and the values that they give each element on a light screen of 1280 × 800.

mod cascade;
mod colour;
mod computed;
mod condition;
mod hints;
mod index;
mod layer;
mod length;
mod matching;
mod precedence;
mod property;
mod selector;
mod sheet;
mod shorthand;
mod value;
mod variables;

pub use self::cascade::{Cascade, Embedded};
pub use self::computed::Computed;
pub use self::condition::media;
pub use self::length::WIDTH;
pub use self::property::Property;
pub use self::selector::Pseudo;
pub use self::value::{Part, by_commas, written};

//! What a verdict would otherwise take from the standard library, a crate or `shared`, all of which
//! move on. A change here could fail a released bundle, so a better rule goes beside the old one.

pub mod domain;
pub mod json;
pub mod unicode;

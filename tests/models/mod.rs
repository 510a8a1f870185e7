//! The runtime and the models, without a browser.

mod choosing;
mod claims;
mod fetching;
mod golden;

//! What agents and the person can do, whichever transport they come by.

pub mod audit;
mod call;
mod checking;
pub mod config;
pub mod consent;
mod control;
mod engine;
pub mod evidence;
mod http;
pub mod jobs;
pub mod lens;
mod lines;
pub mod links;
mod memory;
mod openid;
mod paging;
mod person;
pub mod queue;
pub mod search;
mod session;
#[cfg(test)]
mod tests;
mod tools;
pub mod wallet;
mod writes;

pub use checking::recheck::Finding;
pub use control::{Control, Event};
pub use engine::Engine;
pub use person::Person;
pub use session::{Caller, Spot};
pub use tools::check::Paper;

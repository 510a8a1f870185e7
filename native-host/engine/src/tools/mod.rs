//! What each tool does: one [`Work`](crate::call::Work) for each declaration of the catalogue.

mod act;
mod browse;
mod capture;
pub mod check;
mod claim;
mod export;
mod fill;
mod find;
mod handover;
mod matching;
pub mod obtain;
mod plan;
mod present;
mod queue;
mod read;
mod receipt;
mod screening;
mod seal;
mod search;
mod site;
mod snapshot;
mod status;
mod steps;
mod tabs;
mod verify;
mod wait;

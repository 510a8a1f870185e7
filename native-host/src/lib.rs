//! The `waybill` command, and the transports by which agents reach the engine. They only translate.

mod built;
mod cli;
mod demo;
mod doctor;
mod mcp;
mod personal;
mod serve;
mod setup;
mod upkeep;
mod url_list;
mod verifier_page;
mod worker;

pub use cli::main;
pub use waybill_models as models;

//! Waybill's native host: the dispatcher, the ledger, keys, bundles and the browser launcher, behind
//! thin transports. Its interface is the `waybill` command.

mod audit;
mod browser;
mod bundle;
mod cli;
mod clock;
mod config;
mod consent;
mod demo;
mod dispatch;
mod doctor;
mod egress;
mod evidence;
#[cfg(test)]
mod fuzz;
mod home;
mod json_shape;
mod keys;
mod ledger;
mod lens;
mod links;
mod mcp;
mod media_type;
pub mod models;
mod obtain;
mod parts;
mod personal;
mod presence;
mod queue;
mod random;
mod ranker;
mod rate;
mod search;
mod secrets;
mod serve;
mod setup;
mod sync;
mod text_file;
mod time;
mod wallet;
mod web;

pub use cli::main;

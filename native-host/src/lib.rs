//! Waybill's native host: the dispatcher, the ledger, keys, bundles and the browser launcher, behind
//! thin transports. Its interface is the `waybill` command.

mod browser;
mod bundle;
mod cli;
mod clock;
mod dispatch;
mod egress;
mod evidence;
mod home;
mod keys;
mod ledger;
mod mcp;
mod random;
mod setup;
mod sync;

pub use cli::main;

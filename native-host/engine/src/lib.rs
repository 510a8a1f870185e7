//! What agents and the person can do, whichever transport they come by.

pub mod audit;
pub mod config;
pub mod consent;
pub mod dispatch;
pub mod evidence;
mod http;
pub mod lens;
pub mod links;
pub mod queue;
pub mod search;
pub mod wallet;

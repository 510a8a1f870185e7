//! All that the recipient of a bundle or a proof must trust. It knows no ledger, network, model or
//! home folder.

pub mod bundle;
pub mod derive;
mod frozen;
mod html;
pub mod layout;
pub mod lens;
pub mod report;
pub mod sentences;
pub mod signature;
pub mod time;
pub mod trust;
pub mod view;
#[cfg(target_arch = "wasm32")]
mod web;

/// Of the report, the views and the verifier's page.
pub const STYLE: &str = include_str!("report/report.css");

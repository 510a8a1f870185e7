//! Formats and decisions common to Waybill's extension and host.
//!
//! Nothing here does I/O: time and randomness are arguments, so the crate builds for native targets
//! and for wasm32 alike. It is internal to Waybill; the stable interfaces are the commands, the
//! tools and the bundle format.

pub mod act;
pub mod capture;
pub mod card;
pub mod catalogue;
#[cfg(feature = "signatures")]
pub mod credential;
pub mod digest;
pub mod element;
pub mod firewall;
pub mod gate;
pub mod id;
pub mod json_shape;
pub mod label;
pub mod merkle;
pub mod net;
pub mod openid;
pub mod page;
pub mod parts;
pub mod person;
pub mod record;
pub mod refusal;
pub mod request;
pub mod resource;
pub mod session;
pub mod settling;
mod spelling;
pub mod steering;
pub mod tab;
pub mod text;
pub mod veil;
pub mod verdict;
pub mod wallet;
pub mod wire;
pub mod wording;
pub mod write;
#[cfg(feature = "signatures")]
pub mod x509;

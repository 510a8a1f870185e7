//! Credentials, proofs and the request firewall.

mod commands;
mod firewall;
mod imported;
mod interop;
mod privacy;
mod receiving;
mod rejections;
pub mod scene;
mod verifying;

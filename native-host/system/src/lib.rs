//! What every part of the host needs of the machine: the user's folder and keys, the time, randomness,
//! locks and an HTTP client.

pub mod clock;
pub mod doorbell;
pub mod home;
pub mod keys;
pub mod presence;
pub mod random;
pub mod rate;
pub mod sync;
pub mod text_file;
#[cfg(feature = "web")]
pub mod web;

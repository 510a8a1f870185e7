//! Random bytes from the operating system.

use waybill_shared::digest::{Salt, Sha256};

pub fn bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the operating system has a source of randomness");
    bytes
}

pub fn salt() -> Salt {
    Salt(bytes())
}

/// 256 bits in hex.
pub fn token() -> String {
    Sha256(bytes()).to_string()
}

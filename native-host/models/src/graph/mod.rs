//! ONNX graphs, built from a model's `config.json` and its safetensors, so that no export is needed.
//!
//! A graph has no batch axis. Texts are laid end to end in one row of tokens, and a mask keeps each
//! from attending to the others, so nothing is spent on padding.

mod architecture;
mod onnx;
mod transformer;
mod weights;

pub use self::architecture::{Architecture, Family};
pub use self::transformer::build;
pub use self::weights::Weights;

//! A capture's optional parts: from what the extension gathered to artifacts, and to derived
//! captures whose text can be quoted. `docs/parts.md` describes each.

mod accessibility;
mod assemble;
mod console;
mod cues;
pub mod image;
mod material;
mod mhtml;
mod network;
pub mod obstruction;
pub mod ocr;
mod offshoot;
mod order;
mod secrets;
mod structured;
mod tls;

pub use self::assemble::{changed_on_its_way, elapsed, ensure_same};
pub use self::offshoot::{Offshoot, is_label, label, own_words};
pub use self::order::{Order, check_parts};

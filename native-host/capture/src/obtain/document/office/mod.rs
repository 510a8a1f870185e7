//! Word's and Excel's documents: Office Open XML.

pub(super) mod docx;
mod drawing;
mod ink;
mod package;
pub(super) mod xlsx;
mod xml;

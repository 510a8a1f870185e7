//! Makes captures: artifacts and parts from what a browser gathered, and documents from what a
//! request fetched. It stores nothing.

pub mod echo;
pub mod media_type;
pub mod obtain;
pub mod parts;

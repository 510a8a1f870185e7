//! Makes captures: artifacts and parts from what a browser gathered, and documents from what a
//! request fetched. It also reads written answers. It stores nothing.

pub mod answer;
pub mod echo;
pub mod media_type;
pub mod obtain;
pub mod parts;

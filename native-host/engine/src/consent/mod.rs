//! What the person has allowed: their standing list, their answers to requests, and sessions.

pub mod attachments;
pub mod requests;
pub mod review;
pub mod sessions;
pub mod sites;

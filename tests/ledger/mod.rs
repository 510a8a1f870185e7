//! Runs, as agents make them and the person keeps them.

mod claims;
mod commands;
mod register;
mod storage;

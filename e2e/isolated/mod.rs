//! The throw-away browser.

mod command;
mod documents;
mod frames;
mod gate;
mod history;
mod inert;
mod lifetime;
mod navigation;
mod network;
mod secrets;
mod settling;
mod sight;
mod sources;
mod viewer;

//! A short harness, so that a test reads like a story: a user, an agent and some sites.

// Each test binary uses its own part of this.
#![allow(dead_code)]

mod agent;
mod chromium;
mod controls;
mod models;
mod openid;
mod server;
mod site;
mod stand_ins;
mod unzip;
mod user;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

#[allow(unused_imports)]
pub use self::{
    agent::*, chromium::*, controls::*, models::*, openid::*, server::*, site::*, stand_ins::*,
    user::*,
};

/// How long to wait for what is sure to come. It only ends a test that would hang.
pub const PATIENCE: Duration = Duration::from_secs(90);

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// Waits for something that happens by itself.
#[track_caller]
pub fn eventually<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = check() {
            return value;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(25));
    }
}

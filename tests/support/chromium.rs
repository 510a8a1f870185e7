//! The browser's program, and scripts that stand in for it.

use std::path::PathBuf;

use super::{Ran, User};

/// The browser that the tests run.
pub fn chromium() -> PathBuf {
    let usual = ["chromium", "chromium-browser", "google-chrome"];
    (std::env::var_os("WAYBILL_BROWSER").map(PathBuf::from))
        .or_else(|| usual.iter().find_map(|name| which::which(name).ok()))
        .expect("no Chromium on PATH; set WAYBILL_BROWSER, or run scripts/test")
}

/// A shell script that stands where the browser would.
pub fn launcher(user: &User, line: &str) -> PathBuf {
    // A file that this process had open for writing could be busy in a child of another test.
    let write = "printf '#!/bin/sh\\n%s\\n' \"$0\" > launcher && chmod 700 launcher";
    Ran::from(user.program("sh").args(["-c", write, line])).exits(0);
    user.path("launcher")
}

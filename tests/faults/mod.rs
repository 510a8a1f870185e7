//! Kills, a full disk, an unwritable folder and a crowd. `docs/upkeep.md` says what must hold.

mod crowd;
#[cfg(target_os = "linux")]
mod full_disk;
mod killed;
mod killer;
#[cfg(target_os = "linux")]
mod unwritable;
mod work;

/// The flags of an agent that registers its text, and so starts no browser.
const NO_BROWSER: &[&str] = &["--isolated", "--strict-network"];

//! Makes a throw-away browser find this binary as its host.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use waybill_shared::wire::HOST_NAME;
use waybill_system::home;

use super::extension::{host_manifest_path, register_host};
use super::registry;

/// Brave looks only in its usual folder, whatever `--user-data-dir` says. These are under the user's settings.
const BRAVE: [&str; 5] = [
    "BraveSoftware/Brave-Browser",
    "BraveSoftware/Brave-Browser-Beta",
    "BraveSoftware/Brave-Browser-Dev",
    "BraveSoftware/Brave-Browser-Nightly",
    "Library/Application Support/Google/Chrome",
];

/// `profile` is its user data folder, in `scratch`.
pub fn register(browser: &mut Command, profile: &Path, scratch: &Path) -> io::Result<()> {
    let binary = std::env::current_exe()?;
    if cfg!(windows) {
        return in_registry(&binary);
    }
    let program = Path::new(browser.get_program());
    if [program, &home::resolved(program)].iter().any(|path| {
        path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().contains("brave"))
    }) {
        browser.env(
            if cfg!(target_os = "macos") { "CFFIXED_USER_HOME" } else { "XDG_CONFIG_HOME" },
            scratch,
        );
        BRAVE.iter().try_for_each(|folder| register_host(&scratch.join(folder), &binary))?;
    }
    register_host(profile, &binary)
}

/// Windows has no registration by folder, and every browser falls back on Chrome's key. Any Waybill
/// will do as the relay, so one that `install` registered stays.
fn in_registry(binary: &Path) -> io::Result<()> {
    let key = format!(r"Software\Google\Chrome\NativeMessagingHosts\{HOST_NAME}");
    let registered = || {
        let manifest: Value =
            serde_json::from_slice(&std::fs::read(registry::read(&key).ok()?).ok()?).ok()?;
        manifest["path"].as_str().map(PathBuf::from)
    };
    if registered().is_some_and(|host| host.is_file()) {
        return Ok(());
    }
    let folder = std::env::temp_dir().join("waybill-relay");
    register_host(&folder, binary)?;
    registry::write(&key, &host_manifest_path(&folder))
}

//! The installed copy of this binary, which may be running while it is replaced.

use std::path::{Path, PathBuf};
use std::{fs, io};

use waybill_system::home::Draft;
use waybill_system::random;

const ASIDE: &str = ".waybill-old-";

pub fn install(target: &Path) -> io::Result<()> {
    let bytes = fs::read(running()?)?;
    let folder = target.parent().unwrap_or(target);
    fs::create_dir_all(folder)?;
    sweep(folder);
    let is_file = fs::symlink_metadata(target).is_ok_and(|found| found.is_file());
    if is_file && fs::read(target).is_ok_and(|present| present == bytes) {
        return make_runnable(target);
    }
    let draft = Draft::with_bytes(target, &bytes)?;
    make_runnable(draft.file.path())?;
    if !(cfg!(windows) && is_file) {
        return draft.replace();
    }
    // Windows lets a running program be renamed, but not replaced or deleted.
    let aside = folder.join(format!("{ASIDE}{}", &random::token()[..8]));
    fs::rename(target, &aside)?;
    draft.replace().inspect_err(|_| drop(fs::rename(&aside, target)))?;
    sweep(folder);
    Ok(())
}

pub fn remove(target: &Path) -> io::Result<()> {
    let folder = target.parent().unwrap_or(target);
    sweep(folder);
    let removed = fs::remove_file(target);
    // The folder stays if anything else is in it.
    let _ = fs::remove_dir(folder);
    removed
}

/// On Linux this is the running program even after another install has replaced its file.
fn running() -> io::Result<PathBuf> {
    let own = Path::new("/proc/self/exe");
    if cfg!(target_os = "linux") && own.exists() {
        Ok(own.to_owned())
    } else {
        std::env::current_exe()
    }
}

/// Deletes the copies set aside earlier, unless they still run.
fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(ASIDE) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(unix)]
fn make_runnable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
}

#[cfg(not(unix))]
fn make_runnable(_path: &Path) -> io::Result<()> {
    Ok(())
}

//! The built extension, and how a browser is told of its host.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::{Value, json};
use walkdir::WalkDir;
use waybill_shared::digest::Sha256;
use waybill_shared::wire::{HOST_NAME, VERSION};
use waybill_system::home::{Draft, Home};

/// Fixed by the `key` in the extension's manifest.
pub const ID: &str = "jhfafjdacakfjpeenoalalcehmcoeehb";
const MANIFEST: &str = "manifest.json";

/// Each file of the extension, by its name.
#[derive(Clone, Copy)]
pub struct Extension(pub &'static [(&'static str, &'static [u8])]);

impl Extension {
    /// Names this build, like `0.1.0+3fa85f645717`. Unpacked, it is the manifest's `version_name`.
    pub fn stamp(self) -> String {
        stamp_of(self.0)
    }

    /// The stamp of the extension that is unpacked in `home`, if one is.
    pub fn installed_stamp(self, home: &Home) -> Option<String> {
        let installed = fs::read(home.extension().join(MANIFEST)).ok()?;
        let installed: Value = serde_json::from_slice(&installed).ok()?;
        let stamp = installed["version_name"].as_str()?;
        (installed["key"] == self.manifest()["key"]).then(|| stamp.to_owned())
    }

    /// Makes `folder` hold the extension and nothing else. A browser may be reading it, so each file
    /// is replaced whole, and the new stamp appears only after the files that it stands for.
    pub fn unpack(self, folder: &Path) -> io::Result<()> {
        for (name, content) in self.0.iter().filter(|(name, _)| *name != MANIFEST) {
            put(&folder.join(name), content)?;
        }
        let mut manifest = self.manifest();
        manifest["version_name"] = self.stamp().into();
        put(&folder.join(MANIFEST), format!("{manifest:#}\n").as_bytes())?;

        for entry in WalkDir::new(folder).min_depth(1).contents_first(true) {
            let entry = entry?;
            if !self.0.iter().any(|(name, _)| folder.join(name).starts_with(entry.path())) {
                let remove =
                    if entry.file_type().is_dir() { fs::remove_dir } else { fs::remove_file };
                remove(entry.path())?;
            }
        }
        Ok(())
    }

    pub fn manifest(self) -> Value {
        let file = self.0.iter().find(|(name, _)| *name == MANIFEST);
        file.and_then(|(_, content)| serde_json::from_slice(content).ok())
            .expect("the extension is built with a manifest")
    }
}

/// Tells the browser whose data is in `user_data` that this extension may start `binary`.
pub fn register_host(user_data: &Path, binary: &Path) -> io::Result<()> {
    put(&host_manifest_path(user_data), format!("{:#}\n", host_manifest(binary)).as_bytes())
}

pub fn host_manifest_path(user_data: &Path) -> PathBuf {
    user_data.join("NativeMessagingHosts").join(format!("{HOST_NAME}.json"))
}

pub fn host_manifest(binary: &Path) -> Value {
    json!({
        "name": HOST_NAME,
        "description": "Waybill",
        "path": binary.to_string_lossy(),
        "type": "stdio",
        "allowed_origins": [format!("chrome-extension://{ID}/")],
    })
}

fn stamp_of(files: &[(&str, &[u8])]) -> String {
    let mut lines: Vec<_> =
        files.iter().map(|(name, content)| format!("{} {name}\n", Sha256::of(content))).collect();
    lines.sort();
    format!("{VERSION}+{}", &Sha256::of(lines.concat()).to_string()[..12])
}

/// Does not wait for the disk: every isolated browser's start comes through here, and these files
/// can be written again.
fn put(path: &Path, content: &[u8]) -> io::Result<()> {
    if fs::read(path).is_ok_and(|present| present == content) {
        return Ok(());
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    Draft::with_bytes(path, content)?.replace_unsynced()
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn the_stamp_follows_names_and_contents_but_not_their_order() {
        let stamp = stamp_of(&[("a.js", b"1"), ("b.js", b"2")]);
        assert_eq!(stamp, stamp_of(&[("b.js", b"2"), ("a.js", b"1")]));
        assert_ne!(stamp, stamp_of(&[("a.js", b"2"), ("b.js", b"1")]));
        assert_ne!(stamp, stamp_of(&[("a.js", b"1"), ("c.js", b"2")]));
    }
}

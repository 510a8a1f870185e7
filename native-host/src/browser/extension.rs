//! The built extension, which this binary carries.

use std::path::Path;
use std::{fs, io};

use serde_json::json;
use waybill_shared::wire::HOST_NAME;

/// Fixed by the `key` in the extension's manifest.
pub const ID: &str = "jhfafjdacakfjpeenoalalcehmcoeehb";

static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/extension_files.rs"));

pub fn unpack(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    FILES.iter().try_for_each(|(name, content)| fs::write(folder.join(name), content))
}

/// Tells the browser whose data is in `user_data` that this extension may start `binary`.
pub fn register_host(user_data: &Path, binary: &Path) -> io::Result<()> {
    let manifest = json!({
        "name": HOST_NAME,
        "description": "Waybill",
        "path": binary.to_string_lossy(),
        "type": "stdio",
        "allowed_origins": [format!("chrome-extension://{ID}/")],
    });
    let folder = user_data.join("NativeMessagingHosts");
    fs::create_dir_all(&folder)?;
    fs::write(folder.join(format!("{HOST_NAME}.json")), format!("{manifest:#}\n"))
}

#[cfg(test)]
mod tests {
    use base64::prelude::*;
    use waybill_shared::digest::Sha256;

    use super::*;

    #[test]
    fn the_manifest_has_this_id_and_version() {
        let (_, manifest) = FILES.iter().find(|(name, _)| *name == "manifest.json").unwrap();
        let manifest: serde_json::Value = serde_json::from_slice(manifest).unwrap();
        let digest = Sha256::of(BASE64_STANDARD.decode(manifest["key"].as_str().unwrap()).unwrap());
        let letters = digest.0[..16]
            .iter()
            .flat_map(|byte| [byte >> 4, byte & 15])
            .map(|half| char::from(b'a' + half));
        assert_eq!(letters.collect::<String>(), ID);
        assert_eq!(manifest["version"], waybill_shared::wire::VERSION);
    }
}

//! What the build script compiled, which this binary carries.

use waybill_browser::extension::Extension;

/// As a constant, its bytes would be in the binary once for each module that uses it.
pub static EXTENSION: Extension =
    Extension(include!(concat!(env!("OUT_DIR"), "/extension_files.rs")));

pub static VERIFIER: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/verifier_files.rs"));

#[cfg(test)]
mod tests {
    use base64::prelude::*;
    use waybill_browser::extension::ID;
    use waybill_shared::digest::Sha256;
    use waybill_shared::wire::VERSION;

    use super::*;

    #[test]
    fn the_manifest_has_this_id_and_version() {
        let manifest = EXTENSION.manifest();
        let digest = Sha256::of(BASE64_STANDARD.decode(manifest["key"].as_str().unwrap()).unwrap());
        let letters = digest.0[..16]
            .iter()
            .flat_map(|byte| [byte >> 4, byte & 15])
            .map(|half| char::from(b'a' + half));
        assert_eq!(letters.collect::<String>(), ID);
        assert_eq!(manifest["version"], VERSION);
    }
}

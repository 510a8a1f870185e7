//! Whose bundles count as trusted.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use ssh_key::PublicKey;
use waybill_shared::refusal::{Code, Refusal};

use super::{Namespace, SUPPLIED_KEY, Signer, SigningKey};
use crate::home::{self, Draft, Home};
use crate::text_file::{self, text_of};

/// The keys that a verification accepts.
pub struct Trust(Vec<Signer>);

impl Trust {
    pub fn only(signer: Signer) -> Self {
        Self(vec![signer])
    }

    /// The keys in the text of a `.pub` or `allowed_signers` file.
    pub fn given(text: &str) -> Result<Self, Refusal> {
        // Mail wraps the line before its long middle word.
        let signers = signers(
            &text
                .replace("\r\n", "\n")
                .replace(" \n", "\n")
                .replace("ssh-ed25519\n", "ssh-ed25519 "),
        );
        if signers.is_empty() {
            let hint = "Give the line that `waybill key` prints on the signer's machine: ssh-ed25519 AAAA…";
            let message = if text.contains("PRIVATE KEY") {
                "the signer is a private key, where its public half is wanted"
            } else {
                "the signer is not an Ed25519 public key"
            };
            return Err(Refusal::new(Code::InvalidInput, message, hint));
        }
        Ok(Self(signers))
    }

    /// The user's own keys and allowed signers. It writes nothing, and needs no home folder.
    pub fn of_user() -> Result<Self, Refusal> {
        let home = Home::find().ok();
        let own = [home::variable(SUPPLIED_KEY), home.as_ref().map(Home::signing_key)];
        let own = own
            .into_iter()
            .flatten()
            .filter_map(|path| SigningKey::read(&path).ok())
            .map(|key| key.signer());
        let listed = home.map(|home| home.allowed_signers());
        let listed = match listed.map(|path| (text_file::read(&path), path)) {
            Some((Ok(listed), _)) => listed,
            Some((Err(error), path)) if error.kind() == ErrorKind::FileTooLarge => {
                return Err(too_large(&path, &error));
            }
            _ => Vec::new(),
        };
        Ok(Self(own.chain(signers(&text_of(&listed))).collect()))
    }

    pub fn includes(&self, signer: &Signer) -> bool {
        self.0.contains(signer)
    }
}

/// Adds one of the user's own keys to `allowed_signers`, unless it is there.
pub(super) fn remember(home: &Home, signer: &Signer) -> Result<(), Refusal> {
    let path = home.allowed_signers();
    let append = || {
        let mut file = home::private_file(&path)?;
        file.lock()?;
        let listed = text_file::read_from(&file)?;
        if signers(&text_of(&listed)).contains(signer) {
            return Ok(());
        }
        // One line of UTF-8 in a file of UTF-16 would be lost.
        if matches!(listed[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
            let text = format!("{}\nme {signer}\n", text_of(&listed).trim_end());
            return Draft::with_bytes(&path, text.as_bytes())?.replace();
        }
        let line_break = if listed.last().is_some_and(|last| *last != b'\n') { "\n" } else { "" };
        file.write_all(format!("{line_break}me {signer}\n").as_bytes())?;
        file.sync_all()
    };
    append().map_err(|error| match error.kind() {
        ErrorKind::FileTooLarge => too_large(&path, &error),
        _ => home::failed("write", &path, &error),
    })
}

fn too_large(path: &Path, error: &io::Error) -> Refusal {
    let message = format!("cannot read {}: {error}", path.display());
    Refusal::new(Code::InvalidConfig, message, "Remove the keys that you no longer need.")
}

/// A line with an option that is not understood here, like a validity period, grants nothing.
fn signers(text: &str) -> Vec<Signer> {
    let for_bundles = |option: &str| {
        let list = option.strip_prefix("namespaces=").unwrap_or_default().trim_matches('"');
        list.split(',').any(|name| name == "*" || name == Namespace::Bundle.as_str())
            && !list.contains(['"', '!'])
    };
    let signer = |line: &str| {
        let words: Vec<_> = line.split_whitespace().collect();
        let at = words.iter().position(|word| *word == "ssh-ed25519")?;
        let options = words.get(1..at).unwrap_or_default();
        let key = PublicKey::from_openssh(&words.get(at..at + 2)?.join(" ")).ok()?;
        (!words[0].starts_with(['#', '@']) && options.iter().copied().all(for_bundles))
            .then_some(Signer(key))
    };
    text.lines().filter_map(signer).collect()
}

#[cfg(test)]
mod tests {
    use super::signers;

    const KEY: &str =
        "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAILM+rvN+ot98qgEN796jTiQfZfG1KaT0PtFDJ/XFSqti";

    #[test]
    fn only_unconditional_lines_are_trusted() {
        for (before, trusted) in [
            ("", true),
            ("sender ", true),
            ("sender namespaces=\"git,waybill-bundle\" ", true),
            ("sender namespaces=\"git\" ", false),
            ("sender namespaces=\"waybill-bundle\",valid-before=\"20200101\" ", false),
            ("sender cert-authority ", false),
            ("sender namespaces=\"*,!waybill-bundle\" ", false),
            ("@revoked ", false),
            ("# ", false),
        ] {
            assert_eq!(
                signers(&format!("{before}{KEY} comment\r\n")).len(),
                usize::from(trusted),
                "{before}"
            );
        }
    }
}

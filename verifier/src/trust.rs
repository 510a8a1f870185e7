//! Whose bundles count as trusted.

use ssh_key::PublicKey;
use waybill_shared::refusal::{Code, Refusal};

use crate::signature::{Namespace, Signer};

/// The keys that a verification accepts.
#[derive(Default)]
pub struct Trust(pub Vec<Signer>);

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

    pub fn includes(&self, signer: &Signer) -> bool {
        self.0.contains(signer)
    }
}

/// A line with an option that is not understood here, like a validity period, grants nothing.
pub fn signers(text: &str) -> Vec<Signer> {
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

//! The keys that this user trusts.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use waybill_shared::refusal::{Code, Refusal};
use waybill_verifier::signature::Signer;
use waybill_verifier::trust::signers;

use crate::home::{self, Draft, Home};
use crate::text_file::{self, text_of};

/// The keys in `allowed_signers`.
pub(super) fn allowed(home: Option<&Home>) -> Result<Vec<Signer>, Refusal> {
    let listed = home.map(Home::allowed_signers);
    let listed = match listed.map(|path| (text_file::read(&path), path)) {
        Some((Ok(listed), _)) => listed,
        Some((Err(error), path)) if error.kind() == ErrorKind::FileTooLarge => {
            return Err(too_large(&path, &error));
        }
        _ => Vec::new(),
    };
    Ok(signers(&text_of(&listed)))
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

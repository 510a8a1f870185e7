//! Checks a bag's files against its manifests.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, ErrorKind};

use serde::de::DeserializeOwned;
use waybill_shared::digest::Sha256;
use waybill_shared::merkle::Head;
use waybill_shared::verdict::{Cause, Problem};

use super::ahead::Ahead;
use super::directory::MAX_ENTRIES;
use super::layout::{DECLARATION, INFO, MANIFEST, PAYLOAD, REPORT, SIGNATURE, TAG_MANIFEST};
use super::problems::shown;
use super::source::{Source, hash};
use crate::frozen::json::count_values;
use crate::frozen::unicode::is_space;
use crate::signature::{Namespace, Signer};

/// The largest file that is held in memory: a manifest, a record or a capture's text.
const MAX_HELD_BYTES: u64 = 64 << 20;
/// Parsed, a JSON file takes memory by its values, which can be as short as one digit.
const MAX_VALUES: usize = 4_000_000;

pub(super) struct Bag {
    source: Source,
    /// Each file asked for so far, with its digest and length if it could be read.
    digests: HashMap<String, Option<(Sha256, u64)>>,
    ahead: Ahead,
    pub problems: Vec<Problem>,
}

impl Bag {
    pub fn new(source: Source) -> Self {
        Self { source, digests: HashMap::new(), ahead: Ahead::default(), problems: Vec::new() }
    }

    pub fn work_ahead(&mut self) {
        self.ahead = Ahead::of(&self.source);
    }

    /// The tree that contents with this digest make of the text in the file `name`, if that was worked out ahead.
    pub fn tree(&self, contents: Sha256, name: &str) -> Option<Head> {
        let latest = self.digests.get(name).map_or(self.ahead.digests.get(name), Option::as_ref);
        self.ahead.trees.get(&[contents, latest?.0]).copied()
    }

    pub fn report(&mut self, cause: Cause, message: impl AsRef<str>) {
        self.problems.push(cause.because(message));
    }

    pub fn has(&self, name: &str) -> bool {
        self.source.size(name).is_some()
    }

    /// A file's bytes. Every `None` of this type has been reported as a problem.
    pub fn bytes(&mut self, name: &str) -> Option<Vec<u8>> {
        if self.source.size(name).is_some_and(|size| size > MAX_HELD_BYTES) {
            if self.digests.insert(name.to_owned(), None) != Some(None) {
                let limit = "passes the size limit of 64 MiB for a manifest, record or text";
                self.report(Cause::TooLarge, format!("{} {limit}", shown(name)));
            }
            return None;
        }
        let mut bytes = Vec::new();
        let read = self.source.read(name, |file| file.read_to_end(&mut bytes));
        let digest = read.map(|read| read.map(|length| (Sha256::of(&bytes), length as u64)));
        self.note(name, digest)?;
        let is_json = name.ends_with(".json") || name.ends_with(".jsonl");
        if is_json && bytes.len() > MAX_VALUES && count_values(&bytes) > MAX_VALUES {
            let limit = format!("passes the limit of {MAX_VALUES} values for a record");
            self.report(Cause::TooLarge, format!("{} {limit}", shown(name)));
            return None;
        }
        Some(bytes)
    }

    /// A JSON file's record, and the bytes that it was read from.
    pub fn record<T: DeserializeOwned>(&mut self, name: &str) -> Option<(T, Vec<u8>)> {
        let bytes = self.bytes(name)?;
        Some((self.parse(name, &bytes)?, bytes))
    }

    pub fn parse<T: DeserializeOwned>(&mut self, name: &str, bytes: &[u8]) -> Option<T> {
        let malformed = |error: serde_json::Error| {
            format!("{} is malformed: {}", shown(name), shown(&error.to_string()))
        };
        serde_json::from_slice(bytes)
            .map_err(|error| self.report(Cause::Malformed, malformed(error)))
            .ok()
    }

    /// A file's digest and length, without holding it in memory.
    pub fn digest(&mut self, name: &str) -> Option<(Sha256, u64)> {
        if let Some(known) = self.digests.get(name) {
            return *known;
        }
        let ahead = self.ahead.digests.remove(name).map(Ok);
        let digest = ahead.or_else(|| self.source.read(name, |file| hash(file)));
        self.note(name, digest)
    }

    /// Who signed `message`, by the signature in the file `name`.
    pub fn signer(
        &mut self,
        namespace: Namespace,
        message: &[u8],
        name: &str,
        cause: Cause,
    ) -> Option<Signer> {
        let checked = crate::signature::check(namespace, message, &self.bytes(name)?);
        checked.map_err(|error| self.report(cause, format!("the signature {name} {error}"))).ok()
    }

    /// Payload files that nothing has asked for so far.
    pub fn unused_payload(&self) -> Vec<String> {
        let unused = |name: &&str| name.starts_with(PAYLOAD) && !self.digests.contains_key(*name);
        self.source.names().filter(unused).map(str::to_owned).collect()
    }

    /// Checks the signature, and every file against the manifests. Returns the signer, and the
    /// digests that the signature vouches for.
    pub fn check(&mut self) -> (Option<Signer>, BTreeMap<String, Sha256>) {
        let Some(tag_manifest) = self.bytes(TAG_MANIFEST) else { return Default::default() };
        let signer =
            self.signer(Namespace::Bundle, &tag_manifest, SIGNATURE, Cause::SignatureInvalid);
        let mut listed = self.listing(TAG_MANIFEST, &tag_manifest);
        for name in [DECLARATION, INFO, MANIFEST, REPORT]
            .into_iter()
            .filter(|name| !listed.contains_key(*name))
        {
            self.report(Cause::Malformed, format!("{TAG_MANIFEST} does not list {name}"));
        }
        let manifest = self.bytes(MANIFEST);
        listed.extend(manifest.iter().flat_map(|manifest| self.listing(MANIFEST, manifest)));
        for (name, expected) in &listed {
            if self.digest(name).is_some_and(|(found, _)| found != *expected) {
                self.report(
                    Cause::FileChanged,
                    format!("{} was changed: it does not match its signed hash", shown(name)),
                );
            }
        }
        // Without the manifest, every payload file would seem extra.
        let is_extra = |name: &&str| {
            !listed.contains_key(*name)
                && ![TAG_MANIFEST, SIGNATURE].contains(name)
                && (manifest.is_some() || !name.starts_with(PAYLOAD))
        };
        let inside = self.source.names().filter(is_extra).map(|name| self.source.show(name));
        let extra = inside.chain(self.source.outside.iter().cloned()).map(|name| {
            Cause::FileExtra.because(format!("{name} is an extra file, which no signature covers"))
        });
        self.problems.extend(extra);
        (signer, listed)
    }

    fn listing(&mut self, manifest: &str, bytes: &[u8]) -> BTreeMap<String, Sha256> {
        let mut listed = BTreeMap::new();
        for (number, line) in (1..).zip(String::from_utf8_lossy(bytes).lines()) {
            if number > MAX_ENTRIES {
                self.report(Cause::TooLarge, format!("{manifest} lists over {MAX_ENTRIES} files"));
                break;
            }
            let entry = line.split_once([' ', '\t']).and_then(|(digest, name)| {
                Some((name.trim_start_matches(is_space), digest.parse().ok()?))
            });
            let entry =
                entry.filter(|(name, _)| name.starts_with(PAYLOAD) == (manifest == MANIFEST));
            if entry.is_none_or(|(name, digest)| listed.insert(name.to_owned(), digest).is_some()) {
                self.report(
                    Cause::Malformed,
                    format!("line {number} of {manifest} is malformed, or repeats a name"),
                );
                break;
            }
        }
        listed
    }

    /// Remembers how reading a file went, and reports a failure the first time.
    fn note(
        &mut self,
        name: &str,
        read: Option<io::Result<(Sha256, u64)>>,
    ) -> Option<(Sha256, u64)> {
        // The manifests are checked against one reading, so every other must be the same.
        let earlier = self.digests.get(name).copied().flatten();
        let read = read.map(|read| match read? {
            found if earlier.is_none_or(|earlier| earlier == found) => Ok(found),
            _ => Err(io::Error::other("it changed while it was being checked")),
        });
        let digest = read.as_ref().and_then(|read| read.as_ref().ok().copied());
        if self.digests.insert(name.to_owned(), digest) == Some(None) {
            return digest;
        }
        let file = shown(name);
        match read {
            Some(Ok(_)) => {}
            None if name == SIGNATURE => {
                self.report(Cause::SignatureMissing, format!("the signature {file} is missing"))
            }
            None => self.report(Cause::FileMissing, format!("{file} is missing")),
            Some(Err(error)) if error.kind() == ErrorKind::FileTooLarge => {
                self.report(Cause::TooLarge, format!("{file} is larger than its stated size"));
            }
            Some(Err(error)) => {
                self.report(Cause::FileChanged, format!("{file} was changed or damaged: {error}"))
            }
        }
        digest
    }
}

#[cfg(test)]
mod tests {
    use super::super::problems::Names;
    use super::*;

    #[test]
    fn a_file_that_changes_between_two_readings_is_a_problem() {
        let folder = tempfile::tempdir().unwrap();
        let write = |content| std::fs::write(folder.path().join(DECLARATION), content).unwrap();
        write("one");
        let mut bag = Bag::new(Source::open(folder.path(), Names::Shown).unwrap());
        assert_eq!(
            [bag.bytes(DECLARATION), bag.bytes(DECLARATION)],
            [Some(b"one".to_vec()), Some(b"one".to_vec())]
        );
        write("two");
        assert_eq!(bag.bytes(DECLARATION), None);
        assert!(matches!(bag.problems[..], [Problem { code: Cause::FileChanged, .. }]));
    }
}

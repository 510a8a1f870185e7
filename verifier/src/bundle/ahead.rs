//! Most of the work on a bundle's captures, done on all cores before anything asks for it.
//!
//! It reports no problem. What it lacks is read again, by a check that does.

use std::collections::HashMap;
use std::sync::Mutex;

use waybill_shared::digest::Sha256;
use waybill_shared::merkle::Head;
use waybill_shared::record::Contents;
use waybill_shared::resource;

use super::layout::{CAPTURES, CONTENTS, RECORD, SENTENCES, TEXT, VIEWS};
use super::source::{Reader, Source, hash, lock};
use crate::sentences::SentenceTree;

/// Every thread may hold two files of this size.
const MAX_HELD_BYTES: u64 = 2 << 20;

#[derive(Default)]
pub(super) struct Ahead {
    /// Each with its length.
    pub digests: HashMap<String, (Sha256, u64)>,
    /// By the digests of a capture's contents and of its text, so whatever is read later must be the same.
    pub trees: HashMap<[Sha256; 2], Head>,
}

impl Ahead {
    pub fn of(source: &Source) -> Self {
        let is_wanted = |name: &&str| {
            [CAPTURES, resource::FOLDER, VIEWS].iter().any(|folder| name.starts_with(folder))
                && ![RECORD, CONTENTS, SENTENCES].iter().any(|file| name.ends_with(file))
        };
        let ahead = Mutex::new(Self::default());
        source.side_by_side(source.names().filter(is_wanted).collect(), |name, reader| {
            let (digest, tree) = match name.strip_suffix(TEXT) {
                Some(folder) => tree_in(folder, source, reader).unzip(),
                None => (reader.read(name, |file| hash(file)), None),
            };
            let mut ahead = lock(&ahead);
            ahead.digests.extend(digest.map(|digest| (name.to_owned(), digest)));
            ahead.trees.extend(tree);
        });
        std::mem::take(&mut lock(&ahead))
    }
}

type Tree = ([Sha256; 2], Head);

/// With the text's digest and length.
fn tree_in(folder: &str, source: &Source, reader: &mut Reader) -> Option<((Sha256, u64), Tree)> {
    let mut whole = |file: &str| {
        let (name, mut content) = (format!("{folder}{file}"), String::new());
        source.size(&name).filter(|size| *size <= MAX_HELD_BYTES)?;
        reader.read(&name, |file| file.read_to_string(&mut content)).map(|_| content)
    };
    let (listed, text) = (whole(CONTENTS)?, whole(TEXT)?);
    let Contents { seed, sentence_lengths, .. } = serde_json::from_str(&listed).ok()?;
    let (head, digest) =
        (SentenceTree::new(&text, seed, &sentence_lengths)?.head(), Sha256::of(&text));
    Some(((digest, text.len() as u64), ([Sha256::of(listed), digest], head)))
}

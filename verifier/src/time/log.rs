//! The transparency log: every seal is a leaf of one RFC 6962 tree, and each gets a signed
//! checkpoint. Whoever keeps a checkpoint can tell if an earlier entry is later changed or dropped.

use std::fmt;

use serde::{Deserialize, Serialize};
use waybill_shared::digest::Sha256;
use waybill_shared::merkle::Head;
use waybill_shared::text::shorten;
use waybill_shared::wording::count;

use crate::signature::{Namespace, Signer};

/// It outlives its run, and so holds only hashes and a time.
pub struct Entry {
    pub root: Sha256,
    /// The hash of `seal.json`.
    pub seal: Sha256,
    pub inclusion: Inclusion,
    /// The text of the [`Checkpoint`] that was signed when this was the last entry.
    pub checkpoint: String,
    pub signature: String,
}

/// `inclusion.json`.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Inclusion {
    pub index: u64,
    pub path: Vec<Sha256>,
}

/// `checkpoint.json`.
#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    pub size: u64,
    pub root: Sha256,
    pub signed_at: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub restored: Option<Restored>,
}

/// The log went on from a copy of `size` entries. Checkpoints of more, from before `time`, are of another branch.
#[derive(Serialize, Deserialize)]
pub struct Restored {
    pub size: u64,
    pub time: String,
}

impl fmt::Display for Restored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { size, time } = self;
        write!(
            f,
            "was restored on {} with {}, so a longer checkpoint from before then does not lead to this log",
            super::readable(&shorten(&crate::frozen::unicode::one_line(time), 40)),
            count(*size as usize, "seal")
        )
    }
}

impl Entry {
    /// Its checkpoint and who signed that, if the checkpoint has this entry at its index.
    pub fn proof(&self) -> Option<(Checkpoint, Signer)> {
        let (text, signature) = (self.checkpoint.as_bytes(), self.signature.as_bytes());
        let signer = crate::signature::check(Namespace::Checkpoint, text, signature).ok()?;
        let checkpoint: Checkpoint = serde_json::from_slice(text).ok()?;
        let Inclusion { index, path } = &self.inclusion;
        let is_in = checkpoint.head().includes(*index, leaf(self.root, self.seal), path);
        is_in.then_some((checkpoint, signer))
    }

    /// The place of the entry after this one. A last leaf's path is the roots of the full subtrees
    /// before it, smallest first, so it changes as a binary counter does and no tree is rebuilt.
    pub fn next(&self) -> Inclusion {
        let Inclusion { index, path } = &self.inclusion;
        let (merged, rest) = path.split_at((index.trailing_ones() as usize).min(path.len()));
        let path = [&[climb(leaf(self.root, self.seal), merged)], rest].concat();
        Inclusion { index: index.saturating_add(1), path }
    }
}

impl Checkpoint {
    pub fn head(&self) -> Head {
        Head { size: self.size, root: self.root }
    }
}

pub fn leaf(root: Sha256, seal: Sha256) -> Sha256 {
    Sha256::of_parts(&[&[0], &root.0, &seal.0])
}

/// From a last leaf upwards, so every sibling is on the left.
pub fn climb(leaf: Sha256, path: &[Sha256]) -> Sha256 {
    path.iter().fold(leaf, |right, left| Sha256::of_parts(&[&[1], &left.0, &right.0]))
}

#[cfg(test)]
mod tests {
    use waybill_shared::merkle::Tree;

    use super::*;

    #[test]
    fn appending_gives_the_paths_and_roots_of_the_whole_tree() {
        let (mut leaves, mut inclusion) = (Vec::new(), Inclusion::default());
        for index in 0..70 {
            let (root, seal) = (Sha256::of([index]), Sha256::of([index, 1]));
            leaves.push(leaf(root, seal));
            let tree: Tree = leaves.iter().copied().collect();
            assert_eq!(inclusion.path, tree.path(index.into()));
            assert_eq!(climb(leaf(root, seal), &inclusion.path), tree.head().root);
            let (checkpoint, signature) = Default::default();
            inclusion = Entry { root, seal, inclusion, checkpoint, signature }.next();
        }
    }
}

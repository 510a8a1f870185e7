//! RFC 6962 Merkle trees with a salt in every leaf.

use serde::{Deserialize, Serialize};
use sha2::Digest;

use crate::digest::{Salt, Sha256};

/// The hash of a leaf whose content is `salt`, then `parts` end to end.
pub fn leaf(salt: &Salt, parts: &[&[u8]]) -> Sha256 {
    let start = sha2::Sha256::new_with_prefix([0]).chain_update(salt.0);
    Sha256(parts.iter().fold(start, Digest::chain_update).finalize().into())
}

/// A tree's root with its size. A root alone does not fix the size, so they travel together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Head {
    pub size: u64,
    pub root: Sha256,
}

impl Head {
    /// Whether `path` proves `leaf` to be at `index`, by the loop of RFC 9162 §2.1.3.2.
    pub fn includes(&self, index: u64, leaf: Sha256, path: &[Sha256]) -> bool {
        if index >= self.size {
            return false;
        }
        let (mut position, mut last, mut hash) = (index, self.size - 1, leaf);
        for sibling in path {
            if last == 0 {
                return false;
            }
            if position % 2 == 1 || position == last {
                hash = parent(sibling, &hash);
                while position % 2 == 0 && position != 0 {
                    (position, last) = (position / 2, last / 2);
                }
            } else {
                hash = parent(&hash, sibling);
            }
            (position, last) = (position / 2, last / 2);
        }
        last == 0 && hash == self.root
    }
}

/// A whole tree, leaves first.
pub struct Tree {
    levels: Vec<Vec<Sha256>>,
}

impl Tree {
    pub fn head(&self) -> Head {
        let top = self.levels.last().and_then(|level| level.first());
        Head {
            size: self.levels.first().map_or(0, Vec::len) as u64,
            root: top.copied().unwrap_or_else(|| Sha256::of([])),
        }
    }

    /// The inclusion path of the leaf at `index`, from the bottom up.
    pub fn path(&self, index: usize) -> Vec<Sha256> {
        let levels = self.levels.iter().enumerate();
        levels.filter_map(|(height, level)| level.get((index >> height) ^ 1).copied()).collect()
    }
}

impl FromIterator<Sha256> for Tree {
    fn from_iter<I: IntoIterator<Item = Sha256>>(leaves: I) -> Self {
        let mut levels = vec![leaves.into_iter().collect::<Vec<_>>()];
        while let Some(level) = levels.last().filter(|level| level.len() > 1) {
            // Promoting a lone last node gives the same tree as the RFC's split at a power of two.
            let join =
                |pair: &[Sha256]| pair.get(1).map_or(pair[0], |right| parent(&pair[0], right));
            levels.push(level.chunks(2).map(join).collect());
        }
        Self { levels }
    }
}

fn parent(left: &Sha256, right: &Sha256) -> Sha256 {
    Sha256::of_parts(&[&[1], &left.0, &right.0])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn leaves(count: u8) -> Vec<Sha256> {
        (0..count).map(|i| leaf(&Salt([i; 16]), &[&[i]])).collect()
    }

    #[test]
    fn a_path_proves_its_own_leaf_and_position_only() {
        for size in 1..20 {
            let leaves = leaves(size);
            let tree: Tree = leaves.iter().copied().collect();
            for (i, &leaf) in leaves.iter().enumerate() {
                for claimed in 0..=u64::from(size) {
                    let proved = tree.head().includes(claimed, leaf, &tree.path(i));
                    assert_eq!(proved, claimed == i as u64, "leaf {i} of {size} at {claimed}");
                }
                assert!(!tree.head().includes(i as u64, Sha256::of("absent"), &tree.path(i)));
            }
        }
    }

    #[test]
    fn a_longer_or_shorter_path_fails() {
        let leaves = leaves(5);
        let tree: Tree = leaves.iter().copied().collect();
        let path = tree.path(2);
        assert!(!tree.head().includes(2, leaves[2], &[&path[..], &[leaves[0]]].concat()));
        assert!(!tree.head().includes(2, leaves[2], &path[..path.len() - 1]));
    }
}

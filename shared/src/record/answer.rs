//! A written answer as it was checked: the document, and what became of each statement.

use serde::{Deserialize, Serialize};

use super::{Artifact, Support, Tally};
use crate::id::{CaptureId, ClaimId};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    pub checked_at: String,
    /// The file as it was given. A full bundle has it beside the report.
    pub document: Artifact,
    pub blocks: Vec<Block>,
    pub sources: Vec<Address>,
}

/// A paragraph or the like. It has statements, or else text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Block {
    pub kind: BlockKind,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub statements: Vec<Statement>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BlockKind {
    Heading,
    /// Of a list.
    Item,
    /// Of a table, with each cell after its column's heading.
    Row,
    Code,
    /// A footnote, or an entry in a list of sources.
    Reference,
    #[default]
    #[serde(other)]
    Paragraph,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Statement {
    /// Without its citations.
    pub text: String,
    /// Places in the answer's `sources`.
    pub sources: Vec<usize>,
    /// The claim that holds its passages, if any were found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claim: Option<ClaimId>,
    pub support: Support,
}

/// An address as the document gives it, and the capture that stood for it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Address {
    pub url: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub capture: Option<CaptureId>,
}

impl Answer {
    /// In the document's order.
    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.blocks.iter().flat_map(|block| &block.statements)
    }

    pub fn tally(&self) -> Tally {
        self.statements().map(|statement| statement.support.verdict).collect()
    }

    pub fn sources_of<'a>(&'a self, statement: &'a Statement) -> impl Iterator<Item = &'a Address> {
        statement.sources.iter().filter_map(|place| self.sources.get(*place))
    }

    /// Its first heading, or else its first words.
    pub fn title(&self) -> &str {
        let heading = self.blocks.first().filter(|block| block.kind == BlockKind::Heading);
        let first = || self.statements().next().map_or("", |statement| &statement.text);
        heading.map_or_else(first, |heading| &heading.text)
    }
}

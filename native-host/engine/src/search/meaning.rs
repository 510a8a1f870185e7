//! Search by meaning: an embedding for each passage, compared with the query's.
//!
//! A capture must not wait for a model, so passages are embedded when a search first wants them.

use std::time::{Duration, Instant};

use waybill_ledger::passages::is_sentence;
use waybill_ledger::{Ledger, Tx};
use waybill_models::{Embedder, Embedding, Models, Settings};
use waybill_shared::id::RunId;
use waybill_shared::refusal::Refusal;
use waybill_shared::session::Workspace;

/// Unrelated sentences seldom pass 0.25. A query of two words and a sentence on its topic may reach only 0.35.
const LEAST_COSINE: f32 = 0.3;
const PASSAGES_PER_ENTRY: usize = 500;
/// A vector's numbers are stored in a byte each. At length 1, few come near a third.
const SCALE: f32 = 381.0;

pub struct Meaning {
    embedder: std::sync::Arc<Embedder>,
    /// Vectors of two models cannot be compared.
    model: String,
}

/// The line of an entry that is nearest to a query.
pub(super) struct Near {
    pub entry: i64,
    pub line: usize,
    cosine: f32,
}

impl Meaning {
    /// None if the embedder is not installed.
    pub fn load(settings: &Settings) -> Result<Option<Self>, Refusal> {
        let (models, model) = (Models::shared(), settings.embedder_name());
        let embedder = models.has_embedder(settings).then(|| models.embedder(settings));
        Ok(embedder.transpose()?.map(|embedder| Self { embedder, model }))
    }

    /// The entries that have no vectors yet, newest first.
    pub fn backlog(
        &self,
        ledger: &Ledger,
        workspace: Option<&Workspace>,
    ) -> Result<Vec<i64>, Refusal> {
        ledger.read(|tx| Ok(tx.unembedded(&self.model, workspace)?))
    }

    /// Embeds entries until `limit` has passed, and returns how many are left.
    pub(super) fn catch_up(
        &self,
        ledger: &Ledger,
        backlog: &[i64],
        limit: Duration,
    ) -> Result<usize, Refusal> {
        let (started, mut left) = (Instant::now(), backlog.len());
        for entry in backlog.iter().take_while(|_| started.elapsed() < limit) {
            self.embed(ledger, *entry)?;
            left -= 1;
        }
        Ok(left)
    }

    /// Stores, for each of an entry's passages, its line's number and then its vector.
    pub fn embed(&self, ledger: &Ledger, entry: i64) -> Result<(), Refusal> {
        let Some((is_claim, title, body)) = ledger.read(|tx| Ok(tx.entry_text(entry)?))? else {
            return Ok(());
        };
        let lines = (0_u32..).zip(body.split('\n')).filter(|(_, line)| is_sentence(line));
        let statement = is_claim.then_some((0, title.as_str()));
        let (numbers, texts): (Vec<_>, Vec<_>) =
            statement.into_iter().chain(lines).take(PASSAGES_PER_ENTRY).unzip();
        let mut stored = Vec::new();
        for (number, Embedding(vector)) in numbers.iter().zip(self.embedder.embed_passages(&texts)?)
        {
            stored.extend(number.to_le_bytes());
            stored.extend(
                vector.iter().map(|number| ((number * SCALE).round() as i8).cast_unsigned()),
            );
        }
        ledger.write(|tx| Ok(tx.set_vectors(entry, &body, &self.model, &stored)?))
    }

    pub(super) fn of_query(&self, query: &str) -> Result<Vec<f32>, Refusal> {
        let embeddings = self.embedder.embed_passages(&[query])?;
        Ok(embeddings
            .iter()
            .flat_map(|embedding| embedding.0.iter().map(|number| number / SCALE))
            .collect())
    }

    /// Nearest first.
    pub(super) fn near(
        &self,
        tx: &Tx,
        query: &[f32],
        workspace: Option<&Workspace>,
        run: Option<&RunId>,
    ) -> Result<Vec<Near>, Refusal> {
        let mut near = Vec::new();
        tx.each_vectors(&self.model, workspace, run, |entry, stored| {
            let passages = stored.chunks_exact(4 + query.len()).filter_map(|passage| {
                let (line, vector) = passage.split_first_chunk()?;
                Some(Near {
                    entry,
                    line: u32::from_le_bytes(*line) as usize,
                    cosine: dot(vector, query),
                })
            });
            let best = passages.max_by(|one, other| one.cosine.total_cmp(&other.cosine));
            near.extend(best.filter(|best| best.cosine >= LEAST_COSINE));
        })?;
        near.sort_by(|one, other| {
            other.cosine.total_cmp(&one.cosine).then(other.entry.cmp(&one.entry))
        });
        Ok(near)
    }
}

/// Several sums side by side let the compiler use vector instructions.
fn dot(stored: &[u8], query: &[f32]) -> f32 {
    let mut sums = [0.0; 16];
    for (bytes, numbers) in stored.chunks(sums.len()).zip(query.chunks(sums.len())) {
        for ((sum, byte), number) in sums.iter_mut().zip(bytes).zip(numbers) {
            *sum += f32::from(byte.cast_signed()) * number;
        }
    }
    sums.iter().sum()
}

//! Sentence embeddings, remembered by text.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use waybill_shared::refusal::Refusal;
use waybill_system::sync::lock;

use super::encoder::Encoder;
use super::graph::Family;
use super::runtime::Runtime;
use super::settings::{Device, Provider};

/// Tokens read of a passage.
const LONGEST: u16 = 128;
/// Names and instructions say what they are about well before this.
const LONGEST_NAME: usize = 48;
/// Texts in one generation of the memory: 15 MB of MiniLM's vectors.
const REMEMBERED: usize = 10_000;

/// A model that places texts of like meaning near each other.
pub struct Embedder {
    encoder: Encoder,
    /// The texts used lately, and those used before them.
    memory: Mutex<[HashMap<String, Embedding>; 2]>,
}

/// The mean of a text's token vectors, at length 1.
#[derive(Clone)]
pub struct Embedding(pub Arc<[f32]>);

impl Embedder {
    pub(super) fn load(
        folder: &Path,
        runtime: &Runtime,
        device: Device,
    ) -> Result<(Self, Provider), Refusal> {
        let (encoder, provider) = Encoder::load(folder, Family::Bert, LONGEST, runtime, device)?;
        Ok((Self { encoder, memory: Mutex::default() }, provider))
    }

    /// Embeds each text. Only those not seen lately cost anything.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Embedding>, Refusal> {
        let [recent, older] = &mut *lock(&self.memory);
        if recent.len() > REMEMBERED {
            *older = std::mem::take(recent);
        }
        let mut new: Vec<&str> = Vec::new();
        for text in texts {
            if let Some((text, embedding)) = older.remove_entry(*text) {
                recent.insert(text, embedding);
            } else if !recent.contains_key(*text) {
                new.push(text);
            }
        }
        new.sort_unstable();
        new.dedup();
        let embeddings = self.run(&new, LONGEST_NAME)?;
        recent.extend(new.into_iter().map(str::to_owned).zip(embeddings));
        Ok(texts.iter().map(|text| recent[*text].clone()).collect())
    }

    /// Embeds longer texts, and remembers none.
    pub fn embed_passages(&self, texts: &[&str]) -> Result<Vec<Embedding>, Refusal> {
        self.run(texts, LONGEST.into())
    }

    /// Whether the vocabulary has this lower-case word whole.
    pub fn knows(&self, word: &str) -> bool {
        self.encoder.tokenizer.token_to_id(word).is_some()
    }

    fn run(&self, texts: &[&str], longest: usize) -> Result<Vec<Embedding>, Refusal> {
        let tokens = |text: &&str| {
            let mut tokens = self.encoder.tokens(*text)?;
            // The last one ends the text.
            let end = tokens.len().saturating_sub(1);
            tokens.drain(end.min(longest - 1)..end);
            Ok(tokens)
        };
        let tokens: Vec<_> = texts.iter().map(tokens).collect::<Result<_, Refusal>>()?;
        let width = self.encoder.shape.width.into();
        self.encoder.run(&tokens, |rows| Embedding::mean(rows, width))
    }
}

impl Embedding {
    fn mean(rows: &[f32], width: usize) -> Self {
        let mut sum = vec![0.0; width];
        for row in rows.chunks(width) {
            sum.iter_mut().zip(row).for_each(|(sum, number)| *sum += number);
        }
        let length = dot(&sum, &sum).sqrt().max(f32::EPSILON);
        Self(sum.into_iter().map(|number| number / length).collect())
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        dot(&self.0, &other.0)
    }
}

fn dot(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

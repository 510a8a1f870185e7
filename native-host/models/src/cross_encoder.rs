//! Natural language inference: whether one text follows from another.

use std::path::Path;

use waybill_shared::refusal::Refusal;

use super::encoder::Encoder;
use super::graph::Family;
use super::refusal::damaged;
use super::runtime::Runtime;
use super::settings::{Device, Provider};

const LONGEST: u16 = 512;
const LABELS: [&str; 3] = ["contradiction", "entailment", "neutral"];

/// A model that reads a premise and a hypothesis together.
pub struct CrossEncoder {
    encoder: Encoder,
    /// Where each of [`LABELS`] stands in its output. One that tells only entailment has no first.
    columns: [Option<usize>; 3],
}

/// The logits for contradiction, entailment and neutral, in that order.
#[derive(Clone, Copy, Debug)]
pub struct Verdict(pub [f32; 3]);

impl CrossEncoder {
    pub(super) fn load(
        folder: &Path,
        runtime: &Runtime,
        device: Device,
    ) -> Result<(Self, Provider), Refusal> {
        let loaded = Self::load_any(folder, runtime, device)?;
        Some(loaded)
            .filter(|(model, _)| model.tells_contradiction())
            .ok_or_else(|| mislabelled(folder))
    }

    /// Also one that has only `not_entailment` beside entailment.
    pub(super) fn load_any(
        folder: &Path,
        runtime: &Runtime,
        device: Device,
    ) -> Result<(Self, Provider), Refusal> {
        let (encoder, provider) = Encoder::load(folder, Family::Deberta, LONGEST, runtime, device)?;
        let labels = &encoder.shape.labels;
        let column =
            |name: &str| labels.values().position(|label| label.eq_ignore_ascii_case(name));
        let [contradiction, entailment, neutral] = LABELS.map(column);
        match [contradiction, entailment, neutral.or(column("not_entailment"))] {
            columns @ [_, Some(_), Some(_)] => Ok((Self { encoder, columns }, provider)),
            _ => Err(mislabelled(folder)),
        }
    }

    pub(super) fn tells_contradiction(&self) -> bool {
        self.columns[0].is_some()
    }

    /// Judges each pair of premise and hypothesis. A pair is cut to 512 tokens.
    pub fn judge(&self, pairs: &[(&str, &str)]) -> Result<Vec<Verdict>, Refusal> {
        let tokens: Vec<_> =
            pairs.iter().map(|pair| self.encoder.tokens(*pair)).collect::<Result<_, _>>()?;
        self.encoder.run(&tokens, |logits| {
            Verdict(self.columns.map(|column| column.map_or(f32::NEG_INFINITY, |at| logits[at])))
        })
    }
}

impl Verdict {
    /// The log-odds of entailment.
    pub fn entailment(self) -> f32 {
        let [contradiction, entailment, neutral] = self.0;
        entailment - (contradiction.exp() + neutral.exp()).ln()
    }

    /// The log-odds of contradiction.
    pub fn contradiction(self) -> f32 {
        let [contradiction, entailment, neutral] = self.0;
        contradiction - (entailment.exp() + neutral.exp()).ln()
    }

    /// Whether contradiction is likelier than not.
    pub fn is_contradiction(self) -> bool {
        self.contradiction() > 0.0
    }
}

fn mislabelled(folder: &Path) -> Refusal {
    damaged(folder, format!("its labels are not {}", LABELS.join(", ")))
}

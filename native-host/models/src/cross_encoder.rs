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
    /// Where each of [`LABELS`] stands in its output.
    columns: [usize; 3],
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
        let (encoder, provider) = Encoder::load(folder, Family::Deberta, LONGEST, runtime, device)?;
        let labels = &encoder.shape.labels;
        let column = |name| labels.values().position(|label| label.eq_ignore_ascii_case(name));
        match LABELS.map(column) {
            [Some(a), Some(b), Some(c)] => Ok((Self { encoder, columns: [a, b, c] }, provider)),
            _ => Err(damaged(folder, format!("its labels are not {}", LABELS.join(", ")))),
        }
    }

    /// Judges each pair of premise and hypothesis. A pair is cut to 512 tokens.
    pub fn judge(&self, pairs: &[(&str, &str)]) -> Result<Vec<Verdict>, Refusal> {
        let tokens: Vec<_> =
            pairs.iter().map(|pair| self.encoder.tokens(*pair)).collect::<Result<_, _>>()?;
        self.encoder.run(&tokens, |logits| Verdict(self.columns.map(|column| logits[column])))
    }
}

impl Verdict {
    /// The log-odds of entailment.
    pub fn entailment(self) -> f32 {
        let [contradiction, entailment, neutral] = self.0;
        entailment - (contradiction.exp() + neutral.exp()).ln()
    }

    /// Whether contradiction is likelier than not.
    pub fn is_contradiction(self) -> bool {
        let [contradiction, entailment, neutral] = self.0.map(f32::exp);
        contradiction > entailment + neutral
    }
}

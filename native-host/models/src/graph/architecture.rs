//! A model's `config.json`.

use std::collections::BTreeMap;

use serde::Deserialize;

/// The part of `config.json` that shapes a graph.
#[derive(Deserialize)]
pub struct Architecture {
    #[serde(rename = "model_type")]
    pub family: Family,
    #[serde(rename = "hidden_size")]
    pub width: u16,
    #[serde(rename = "num_attention_heads")]
    pub heads: u8,
    pub(super) num_hidden_layers: u8,
    hidden_act: String,
    pub(super) layer_norm_eps: f32,
    pub max_position_embeddings: u16,
    #[serde(default)]
    pub(super) position_buckets: u16,
    #[serde(default)]
    share_att_key: bool,
    #[serde(default)]
    position_biased_input: bool,
    #[serde(default)]
    conv_kernel_size: u8,
    #[serde(default, rename = "id2label")]
    pub labels: BTreeMap<usize, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub enum Family {
    /// Gives a vector for each token.
    #[serde(rename = "bert")]
    Bert,
    /// DeBERTa-v3, which keeps the older name. Gives a row of logits for each text.
    #[serde(rename = "deberta-v2")]
    Deberta,
}

impl Architecture {
    /// Refuses what no graph here can run.
    pub(super) fn check(&self) -> Result<(), String> {
        let is_v3 = self.position_buckets >= 4
            && self.share_att_key
            && !self.position_biased_input
            && self.conv_kernel_size == 0;
        if self.hidden_act != "gelu" {
            Err(format!("its activation is {}, not gelu", self.hidden_act))
        } else if self.width == 0 || !self.width.is_multiple_of(self.heads.into()) {
            Err("its hidden size does not divide among its heads".to_owned())
        } else if self.max_position_embeddings < 16 {
            Err("it takes too few tokens".to_owned())
        } else if self.family == Family::Deberta && !is_v3 {
            Err("it is a DeBERTa, but not version 3".to_owned())
        } else {
            Ok(())
        }
    }

    /// The row of DeBERTa's position table for a token `distance` places after another. Near
    /// distances have a row each, and far ones share rows on a logarithmic scale.
    pub fn position_row(&self, distance: i64) -> i64 {
        let (rows, exact) = (i64::from(self.position_buckets), self.position_buckets / 2);
        let (exact, far) = (f64::from(exact), distance.abs() as f64);
        let farthest = f64::from(self.max_position_embeddings - 1);
        let bucket = if far <= exact {
            far
        } else {
            ((far / exact).ln() / (farthest / exact).ln() * (exact - 1.0)).ceil() + exact
        };
        (rows + (bucket as i64).clamp(0, rows) * distance.signum()).min(2 * rows - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn far_positions_share_rows() {
        let config = r#"{"model_type": "deberta-v2", "hidden_size": 384, "num_attention_heads": 6,
            "num_hidden_layers": 12, "hidden_act": "gelu", "layer_norm_eps": 1e-7,
            "max_position_embeddings": 512, "position_buckets": 256}"#;
        let deberta: Architecture = serde_json::from_str(config).unwrap();
        let rows = [-511, -129, -128, -1, 0, 1, 128, 256, 511].map(|far| deberta.position_row(far));
        assert_eq!(rows, [1, 127, 128, 255, 256, 257, 384, 448, 511]);
    }
}

//! BERT and DeBERTa-v3 in standard ONNX operators. They differ in how a token knows its position.

use super::architecture::{Architecture, Family};
use super::onnx::Attribute::{Float, Integer, Integers};
use super::onnx::{Graph, Kind, Name};
use super::weights::Weights;

type Built = Result<Name, String>;

/// From `[tokens, heads, size]` to `[heads, tokens, size]`, and back.
const BY_HEAD: &[i64] = &[1, 0, 2];
/// From `[tokens, heads, size]` to `[heads, size, tokens]`.
const BY_HEAD_TURNED: &[i64] = &[1, 2, 0];

struct Builder<'a> {
    graph: Graph<'a>,
    shape: &'a Architecture,
    mask: Name,
    relative: Option<Relative>,
}

/// DeBERTa's positions, which enter each layer's attention.
#[derive(Clone)]
struct Relative {
    table: Name,
    /// The table's row for each distance that occurs in this run.
    rows: Name,
    /// For each head and pair of tokens, an index into `rows`.
    distances: Name,
}

/// The serialized ONNX model. It points into the weights' file, which the runtime maps.
pub fn build(shape: &Architecture, weights: &Weights) -> Result<Vec<u8>, String> {
    shape.check()?;
    let mut graph = Graph::new(weights);
    let mask = graph.input("mask", Kind::Float, &["tokens", "tokens"]);
    let mut builder = Builder { graph, shape, mask, relative: None };
    let mut hidden = builder.embeddings()?;
    for layer in 0..shape.num_hidden_layers {
        hidden = builder.layer(&hidden, &format!("encoder.layer.{layer}"))?;
    }
    if shape.family == Family::Deberta {
        hidden = builder.classifier(&hidden)?;
    }
    Ok(builder.graph.finish(&hidden))
}

impl Builder<'_> {
    fn embeddings(&mut self) -> Built {
        let ids = self.graph.input("ids", Kind::Integer, &["tokens"]);
        let mut sum = self.look_up("word", &ids)?;
        if self.shape.family == Family::Bert {
            let positions = self.graph.input("positions", Kind::Integer, &["tokens"]);
            let first_segment = self.graph.integers(&[0]);
            for (table, rows) in [("position", positions), ("token_type", first_segment)] {
                let term = self.look_up(table, &rows)?;
                sum = self.graph.op("Add", &[&sum, &term]);
            }
        } else {
            let table = self.graph.weight("encoder.rel_embeddings.weight")?;
            let axes = ["heads", "tokens", "tokens"];
            self.relative = Some(Relative {
                table: self.norm(&table, "encoder.LayerNorm")?,
                rows: self.graph.input("rows", Kind::Integer, &["reach"]),
                distances: self.graph.input("distances", Kind::Integer, &axes),
            });
        }
        self.norm(&sum, "embeddings.LayerNorm")
    }

    fn layer(&mut self, input: &str, name: &str) -> Built {
        let attended = self.attention(input, &format!("{name}.attention.self"))?;
        let attended = self.output(&attended, input, &format!("{name}.attention.output"))?;
        let wide = self.linear(&attended, &format!("{name}.intermediate.dense"))?;
        let wide = self.graph.op("Gelu", &[&wide]);
        self.output(&wide, &attended, &format!("{name}.output"))
    }

    fn attention(&mut self, input: &str, name: &str) -> Built {
        let (suffix, terms) = if self.relative.is_some() { ("_proj", 3.0) } else { ("", 1.0) };
        let [query, key, value] =
            ["query", "key", "value"].map(|of| format!("{name}.{of}{suffix}"));
        let mut project = |name, order| self.linear(input, name).map(|all| self.split(&all, order));
        let queries = project(&query, BY_HEAD)?;
        let keys = project(&key, BY_HEAD_TURNED)?;
        let values = project(&value, BY_HEAD)?;

        let mut scores = self.graph.op("MatMul", &[&queries, &keys]);
        if let Some(Relative { table, rows, distances }) = self.relative.clone() {
            let mut positions = |name, order| -> Built {
                // This depends on no input, so the runtime works it out once, while loading.
                let projected = self.linear(&table, name)?;
                let used = self.graph.op("Gather", &[&projected, &rows]);
                Ok(self.split(&used, order))
            };
            let (as_keys, as_queries) =
                (positions(&key, BY_HEAD_TURNED)?, positions(&query, BY_HEAD)?);
            for (left, right, axis) in [(&queries, &as_keys, 2), (&as_queries, &keys, 1)] {
                let all = self.graph.op("MatMul", &[left, right]);
                let axis = Some(("axis", Integer(axis)));
                let term = self.graph.op_with("GatherElements", &[&all, &distances], axis);
                scores = self.graph.op("Add", &[&scores, &term]);
            }
        }
        let size = f32::from(self.shape.width) / f32::from(self.shape.heads);
        let scale = self.graph.float((terms * size).sqrt().recip());
        let scaled = self.graph.op("Mul", &[&scores, &scale]);
        let masked = self.graph.op("Add", &[&scaled, &self.mask]);
        let shares = self.graph.op("Softmax", &[&masked]);
        let mixed = self.graph.op("MatMul", &[&shares, &values]);
        let mixed = self.graph.op_with("Transpose", &[&mixed], Some(("perm", Integers(BY_HEAD))));
        let flat = self.graph.integers(&[0, self.shape.width.into()]);
        Ok(self.graph.op("Reshape", &[&mixed, &flat]))
    }

    /// Reads each text's first token.
    fn classifier(&mut self, hidden: &str) -> Built {
        let starts = self.graph.input("starts", Kind::Integer, &["texts"]);
        let first = self.graph.op("Gather", &[hidden, &starts]);
        let pooled = self.linear(&first, "pooler.dense")?;
        let pooled = self.graph.op("Gelu", &[&pooled]);
        self.linear(&pooled, "classifier")
    }

    fn output(&mut self, input: &str, residual: &str, name: &str) -> Built {
        let dense = self.linear(input, &format!("{name}.dense"))?;
        let sum = self.graph.op("Add", &[&dense, residual]);
        self.norm(&sum, &format!("{name}.LayerNorm"))
    }

    fn split(&mut self, matrix: &str, order: &'static [i64]) -> Name {
        let shape = self.graph.integers(&[0, self.shape.heads.into(), -1]);
        let heads = self.graph.op("Reshape", &[matrix, &shape]);
        self.graph.op_with("Transpose", &[&heads], Some(("perm", Integers(order))))
    }

    fn look_up(&mut self, table: &str, rows: &str) -> Built {
        let name = format!("embeddings.{table}_embeddings.weight");
        self.graph.part_of_weight(&name, |graph, table| graph.op("Gather", &[&table, rows]))
    }

    fn linear(&mut self, input: &str, name: &str) -> Built {
        let (weight, bias) = self.parameters(name)?;
        Ok(self.graph.op_with("Gemm", &[input, &weight, &bias], Some(("transB", Integer(1)))))
    }

    fn norm(&mut self, input: &str, name: &str) -> Built {
        let (weight, bias) = self.parameters(name)?;
        let epsilon = Some(("epsilon", Float(self.shape.layer_norm_eps)));
        Ok(self.graph.op_with("LayerNormalization", &[input, &weight, &bias], epsilon))
    }

    fn parameters(&mut self, name: &str) -> Result<(Name, Name), String> {
        Ok((
            self.graph.weight(&format!("{name}.weight"))?,
            self.graph.weight(&format!("{name}.bias"))?,
        ))
    }
}

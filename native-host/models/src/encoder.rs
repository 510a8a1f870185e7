//! A model's folder, loaded: its tokenizer and its running graph.

use std::fmt::Display;
use std::path::Path;
use std::sync::Mutex;

use ort::session::Session;
use ort::value::{DynValue, Tensor};
use tokenizers::{EncodeInput, Tokenizer, TruncationParams};
use waybill_shared::refusal::Refusal;
use waybill_system::sync::lock;

use super::graph::{self, Architecture, Family, Weights};
use super::pins::{CONFIG, TOKENIZER, WEIGHTS};
use super::refusal::{damaged, unavailable};
use super::runtime::Runtime;
use super::settings::{Device, Provider};

/// Tokens in one run. Attention costs their square, and fewer would leave the cores waiting on memory.
const PACK: usize = 128;
const MASKED: f32 = -1e9;

pub(super) struct Encoder {
    pub shape: Architecture,
    pub tokenizer: Tokenizer,
    session: Mutex<Session>,
}

impl Encoder {
    /// Texts of more than `longest` tokens will be cut.
    pub fn load(
        folder: &Path,
        family: Family,
        longest: u16,
        runtime: &Runtime,
        device: Device,
    ) -> Result<(Self, Provider), Refusal> {
        let bad = |why: String| damaged(folder, why);
        let read = |name| {
            std::fs::read_to_string(folder.join(name))
                .map_err(|error| bad(format!("{name}: {error}")))
        };
        let shape: Architecture = serde_json::from_str(&read(CONFIG)?)
            .map_err(|error| bad(format!("{CONFIG}: {error}")))?;
        if shape.family != family {
            return Err(bad(format!("it is a {:?} model, not a {family:?} one", shape.family)));
        }
        let weights = Weights::open(&folder.join(WEIGHTS)).map_err(bad)?;
        let graph = graph::build(&shape, &weights).map_err(bad)?;
        let trial = |session: &mut Session| run(session, &shape, &[vec![1, 2]]).map(drop);
        let (session, provider) = runtime.start(&graph, &weights.folder, device, trial)?;

        let unreadable = |error| bad(format!("{TOKENIZER}: {error}"));
        let mut tokenizer: Tokenizer = read(TOKENIZER)?.parse().map_err(unreadable)?;
        let max_length = longest.min(shape.max_position_embeddings).into();
        let truncation = TruncationParams { max_length, ..TruncationParams::default() };
        tokenizer.with_padding(None).with_truncation(Some(truncation)).map_err(unreadable)?;
        Ok((Self { shape, tokenizer, session: Mutex::new(session) }, provider))
    }

    pub fn tokens<'a>(&self, text: impl Into<EncodeInput<'a>>) -> Result<Vec<u32>, Refusal> {
        Ok(self.tokenizer.encode_fast(text.into(), true).map_err(failed)?.get_ids().to_vec())
    }

    /// Runs the texts, and gives `read` the output's rows for each in turn.
    pub fn run<T>(
        &self,
        texts: &[Vec<u32>],
        read: impl Fn(&[f32]) -> T,
    ) -> Result<Vec<T>, Refusal> {
        let (mut results, mut rest) = (Vec::new(), texts);
        while !rest.is_empty() {
            let mut tokens = 0;
            let fitting = rest.iter().take_while(|text| {
                tokens += text.len();
                tokens <= PACK
            });
            let (pack, later) = rest.split_at(fitting.count().max(1));
            let output = run(&mut lock(&self.session), &self.shape, pack).map_err(failed)?;
            let mut unread = output.as_slice();
            for text in pack {
                let numbers = match self.shape.family {
                    Family::Bert => text.len() * usize::from(self.shape.width),
                    Family::Deberta => self.shape.labels.len(),
                };
                let rows = unread.split_off(..numbers).ok_or_else(|| failed("too few outputs"))?;
                results.push(read(rows));
            }
            rest = later;
        }
        Ok(results)
    }
}

fn run(session: &mut Session, shape: &Architecture, texts: &[Vec<u32>]) -> ort::Result<Vec<f32>> {
    let ids: Vec<i64> = texts.iter().flatten().map(|id| i64::from(*id)).collect();
    let (count, mut spans) = (ids.len(), Vec::<std::ops::Range<usize>>::new());
    let mut mask = vec![MASKED; count * count];
    for text in texts {
        let start = spans.last().map_or(0, |last| last.end);
        let span = start..start + text.len();
        span.clone().for_each(|token| mask[token * count..][span.clone()].fill(0.0));
        spans.push(span);
    }
    let list =
        |numbers: Vec<i64>| Tensor::from_array(([numbers.len()], numbers)).map(DynValue::from);
    let mask = Tensor::from_array(([count, count], mask))?.into();
    let mut inputs = vec![("ids", list(ids)?), ("mask", mask)];
    if shape.family == Family::Bert {
        let positions = spans.iter().flat_map(|span| 0..span.len() as i64);
        inputs.push(("positions", list(positions.collect())?));
    } else {
        let reach = texts.iter().map(Vec::len).max().unwrap_or(1) as i64 - 1;
        let mut distances = vec![0; count * count];
        for span in &spans {
            for (from, to) in span.clone().flat_map(|from| span.clone().map(move |to| (from, to))) {
                distances[from * count + to] = reach + from as i64 - to as i64;
            }
        }
        let heads = shape.heads.into();
        let distances = Tensor::from_array(([heads, count, count], distances.repeat(heads)))?;
        inputs.extend([
            ("distances", distances.into()),
            ("rows", list((-reach..=reach).map(|far| shape.position_row(far)).collect())?),
            ("starts", list(spans.iter().map(|span| span.start as i64).collect())?),
        ]);
    }
    Ok(session.run(inputs)?[0].try_extract_tensor::<f32>()?.1.to_vec())
}

fn failed(why: impl Display) -> Refusal {
    unavailable(format!("the model failed: {why}"), "Run `waybill models status`.")
}

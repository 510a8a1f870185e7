//! The graphs that the host builds, against what transformers computes from the same weights.

use serde_json::Value;
use waybill::models::{Cache, Models, Settings};

use crate::support::*;

fn cases(kind: &str, model: &str) -> Vec<Value> {
    let golden: Value = serde_json::from_str(include_str!("../cases/golden-logits.json")).unwrap();
    let folder = model_folder(&model_cache(), model.rsplit('/').next().unwrap());
    assert!(folder.ends_with(string(&golden[kind][model]["revision"])));
    golden[kind][model]["cases"].as_array().unwrap().clone()
}

#[track_caller]
fn assert_close(ours: &[f32], theirs: &Value) {
    let theirs: Vec<f32> = serde_json::from_value(theirs.clone()).unwrap();
    assert_eq!(ours.len(), theirs.len());
    assert!(ours.iter().zip(&theirs).all(|(a, b)| (a - b).abs() < 1e-3), "{ours:?} {theirs:?}");
}

#[test]
fn both_cross_encoders_give_the_golden_logits_alone_and_packed_together() {
    let models = Models::of(Cache::at(model_cache()));
    for name in ["cross-encoder/nli-deberta-v3-xsmall", "cross-encoder/nli-deberta-v3-small"] {
        let settings = toml::from_str(&format!("cross_encoder = '{name}'")).unwrap();
        let (model, cases) = (models.cross_encoder(&settings).unwrap(), cases("models", name));
        let pairs: Vec<_> =
            cases.iter().map(|case| (string(&case["text_a"]), string(&case["text_b"]))).collect();
        let packed = model.judge(&pairs).unwrap();
        for (at, case) in cases.iter().enumerate() {
            assert_close(&packed[at].0, &case["logits"]);
            assert_close(&model.judge(&pairs[at..=at]).unwrap()[0].0, &case["logits"]);
        }
    }
}

#[test]
fn the_embedder_gives_the_golden_vectors_fresh_and_remembered() {
    let model = Models::of(Cache::at(model_cache())).embedder(&Settings::default()).unwrap();
    let mut cases = cases("embeddings", "sentence-transformers/all-MiniLM-L6-v2");
    for _ in 0..2 {
        let texts: Vec<_> = cases.iter().map(|case| string(&case["text"])).collect();
        for (embedding, case) in model.embed(&texts).unwrap().iter().zip(&cases) {
            assert_close(&embedding.0, &case["embedding"]);
        }
        cases.reverse();
    }
}

#[test]
fn texts_of_any_length_are_taken() {
    let models = Models::of(Cache::at(model_cache()));
    let long = "The ferry leaves at noon. ".repeat(400);
    let cross_encoder = models.cross_encoder(&Settings::default()).unwrap();
    let verdicts = cross_encoder.judge(&[("", ""), (&long, "A ferry leaves at noon.")]).unwrap();
    let [contradiction, entailment, _] = verdicts[1].0;
    assert!(entailment > contradiction, "{verdicts:?}");
    let embeddings =
        models.embedder(&Settings::default()).unwrap().embed(&["", &long, "\0"]).unwrap();
    assert!(embeddings.iter().flat_map(|one| one.0.iter()).all(|number| number.is_finite()));
}

//! How a model that cannot be used is reported.

use std::fmt::Display;
use std::path::Path;

use waybill_shared::refusal::{Code, Refusal};

pub const FETCH: &str = "Run `waybill models fetch`.";

pub fn unavailable(message: impl Display, hint: &str) -> Refusal {
    Refusal::new(Code::ModelUnavailable, message.to_string(), hint)
}

pub(super) fn damaged(folder: &Path, why: impl Display) -> Refusal {
    let hint = "Run `waybill models fetch` to mend a fetched model. A folder of your own needs a \
        BERT embedder or a DeBERTa-v3 NLI model, in 16- or 32-bit safetensors.";
    unavailable(format!("the model in {} cannot be used: {why}", folder.display()), hint)
}

//! Captures' texts, kept ready so that a claim does not have to fold its page again.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use waybill_ledger::Tx;
use waybill_shared::digest::Sha256;
use waybill_shared::gate::Index;
use waybill_shared::id::CaptureId;
use waybill_shared::record::TEXT_ARTIFACT;
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::sync::lock;

use super::damaged;

/// Bytes of text kept beside the one used last. Folded, each takes several times as much.
const KEPT_BYTES: usize = 4 << 20;

/// The texts used most recently, latest first. A capture never changes, so none goes stale.
#[derive(Default)]
pub struct Texts(Mutex<VecDeque<(CaptureId, Arc<Index>)>>);

impl Texts {
    pub fn get(&self, tx: &Tx, capture: &CaptureId) -> Result<Arc<Index>, Refusal> {
        let known =
            lock(&self.0).iter().find(|(id, _)| id == capture).map(|(_, index)| Arc::clone(index));
        let index = known.map_or_else(|| load(tx, capture).map(Arc::new), Ok)?;
        let mut kept = lock(&self.0);
        kept.retain(|(id, _)| id != capture);
        let mut bytes = 0;
        kept.retain(|(_, index)| {
            bytes += index.text().len() + 1000;
            bytes <= KEPT_BYTES
        });
        kept.push_front((capture.clone(), Arc::clone(&index)));
        Ok(index)
    }
}

/// A capture's text, if it has any, checked against its hash.
pub fn stored_text(tx: &Tx, capture: &CaptureId) -> Result<Option<String>, Refusal> {
    let Some(file) = tx.file(capture, TEXT_ARTIFACT)? else { return Ok(None) };
    let intact = Sha256::of(&file.content) == file.artifact.sha256;
    let text = String::from_utf8(file.content).ok().filter(|_| intact);
    text.map(Some).ok_or_else(|| damaged(format_args!("the text of {capture}")))
}

fn load(tx: &Tx, capture: &CaptureId) -> Result<Index, Refusal> {
    let hint = "Capture the page again with \"text\" among the parts.";
    let no_text = || Refusal::new(Code::InvalidInput, format!("{capture} has no text"), hint);
    let text = stored_text(tx, capture)?.ok_or_else(no_text)?;
    Ok(Index::new(tx.annotated(capture, text)?))
}

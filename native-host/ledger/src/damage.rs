//! Finding damage, by reading everything.

use serde::de::IgnoredAny;
use waybill_shared::digest::Sha256;
use waybill_shared::id::{CaptureId, RunId};
use waybill_shared::refusal::Refusal;

use super::{Error, Ledger, Result, Run, Tx};

#[derive(Default)]
pub struct Damage {
    /// The first thing that is wrong with the file itself. Until it is salvaged, not even a deletion is sure to work.
    pub structure: Option<String>,
    /// Those that cannot be read whole, or are not what their hashes say.
    pub runs: Vec<RunId>,
}

impl Ledger {
    pub fn examine(&self) -> Result<Damage, Refusal> {
        self.read(|tx| {
            let verdict = tx.one("PRAGMA integrity_check(1)", [], |row| row.get::<_, String>(0));
            let structure = verdict
                .unwrap_or_else(|error| Some(error.to_string()))
                .filter(|verdict| verdict != "ok");
            let structure =
                structure.map(|verdict| verdict.lines().last().unwrap_or_default().to_owned());
            Ok(match tx.runs(0, u32::MAX) {
                Ok(all) => Damage {
                    structure,
                    runs: all
                        .into_iter()
                        .filter(|run| !tx.is_run_whole(run).unwrap_or(false))
                        .map(|run| run.id)
                        .collect(),
                },
                Err(error) => {
                    Damage { structure: structure.or(Some(error.to_string())), runs: Vec::new() }
                }
            })
        })
    }
}

impl Tx<'_> {
    pub fn is_capture_whole(&self, id: &CaptureId) -> bool {
        let read = || {
            let (files, resources) = (self.files(id)?, self.resources(id)?);
            let is_annotated =
                self.exists("SELECT 1 FROM annotations WHERE capture = ?", [id.as_str()])?;
            self.annotated(id, String::new())?;
            Ok::<_, Error>(
                is_annotated
                    && !files.is_empty()
                    && files.iter().all(|file| Sha256::of(&file.content) == file.artifact.sha256)
                    && resources.len() == self.resource_names(id)?.len()
                    && resources.iter().all(|resource| {
                        resource.name.starts_with(&Sha256::of(&resource.content).to_string())
                    }),
            )
        };
        read().unwrap_or(false)
    }

    fn is_run_whole(&self, run: &Run) -> Result<bool> {
        let (id, is_json) =
            (&run.id, |text: &str| serde_json::from_str::<IgnoredAny>(text).is_ok());
        let (captures, claims) = (self.captures(id)?, self.claims(id)?);
        let _ = (self.plan(id)?, self.timestamp(id)?);
        let document = self.answer(id)?.map(|answer| answer.document.sha256);
        Ok((captures.len(), claims.len()) == (run.captures as usize, run.claims as usize)
            && captures.iter().all(|capture| self.is_capture_whole(&capture.id))
            && document == self.answer_document(id)?.map(Sha256::of)
            && (run.sealed.is_none()
                || self
                    .leaves(id)?
                    .iter()
                    .all(|leaf| is_json(&leaf.record) && is_json(&leaf.contents))))
    }
}

//! `waybill_search`.

use waybill_shared::catalogue::bulk::{Hits, Search, Searched};
use waybill_shared::record::Warning;
use waybill_shared::refusal::Refusal;

use crate::call::{Call, Work};
use crate::paging::{bad_cursor, fitting, flag};
use crate::search;
use crate::search::{Found, Query};

const PAGE: u32 = 10;
/// Bytes of a result for the hits.
const ROOM: usize = 13_000;

impl Work for Search {
    fn run(self, call: &Call) -> Result<Searched, Refusal> {
        let skip = self.cursor.as_deref().map_or(Ok(0), str::parse).map_err(|_| bad_cursor())?;
        let workspace = Some(&call.session.terms.workspace);
        let query =
            Query { words: &self.query, workspace, skip, limit: PAGE + 1, ..Query::default() };
        let Found { hits, unembedded, trouble } =
            search::find(&call.engine.ledger, &query, Some(&call.session.config.models))?;
        let (found, hits) = (hits.len(), fitting(hits.into_iter().take(PAGE as usize), ROOM));
        let message = "The model failed to load, so this search went by words only.";
        let mut warnings =
            Vec::from_iter(trouble.map(|_| Warning::new("model_unavailable", message)));
        let passages: Vec<_> = hits.iter().map(|hit| hit.passage.as_str()).collect();
        let flagged = flag(&passages.join("\n"), &mut warnings);
        let next = (hits.len() < found).then(|| (skip + hits.len() as u32).to_string());
        let unembedded = (unembedded > 0).then_some(unembedded);
        Ok(Searched { untrusted: Hits { hits, flagged }, unembedded, warnings, next })
    }
}

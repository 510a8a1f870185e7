//! `waybill_search`.

use serde_json::json;
use waybill_shared::catalogue::bulk::Search;
use waybill_shared::record::Warning;
use waybill_shared::refusal::Answer;

use super::paging::{bad_cursor, flag};
use super::{Dispatcher, Session};
use crate::search::{self, Found, Query};

const PAGE: u32 = 10;
/// Bytes of a result for the hits.
const ROOM: usize = 13_000;

impl Dispatcher {
    pub(super) fn search(&self, session: &Session, input: &Search) -> Answer {
        let skip = input.cursor.as_deref().map_or(Ok(0), str::parse).map_err(|_| bad_cursor())?;
        let workspace = Some(&session.terms.workspace);
        let query = Query { words: &input.query, workspace, skip, limit: PAGE + 1 };
        let Found { hits: found, unembedded, trouble } =
            search::find(&self.ledger, &query, Some(&session.config.models))?;
        let mut used = 0;
        let fitting = found.iter().take(PAGE as usize).take_while(|hit| {
            used += json!(hit).to_string().len();
            used <= ROOM
        });
        let hits: Vec<_> = fitting.collect();
        let mut result = json!({ "untrusted": { "hits": hits } });
        if unembedded > 0 {
            result["unembedded"] = unembedded.into();
        }
        if trouble.is_some() {
            let message = "The model failed to load, so this search went by words only.";
            result["warnings"] = json!([Warning::new("model_unavailable", message)]);
        }
        let passages: Vec<_> = hits.iter().map(|hit| hit.passage.as_str()).collect();
        flag(&mut result, &passages.join("\n"));
        if hits.len() < found.len() {
            result["next"] = (skip + hits.len() as u32).to_string().into();
        }
        Ok(result)
    }
}

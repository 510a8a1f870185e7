//! `waybill_search`.

use serde_json::json;
use waybill_shared::catalogue::bulk::Search;
use waybill_shared::refusal::{Answer, Code, Refusal};

use super::Session;
use super::paging::flag;
use crate::ledger::Tx;
use crate::search;

const PAGE: u32 = 10;
/// Bytes of a result for the hits.
const ROOM: usize = 13_000;

pub(super) fn search(tx: &Tx, session: &Session, input: &Search) -> Answer {
    let skip: u32 = input.cursor.as_deref().map_or(Ok(0), str::parse).map_err(|_| {
        let hint = "Pass back a search's `next` unchanged, with the same query.";
        Refusal::new(Code::InvalidInput, "the cursor is not one that Waybill gave", hint)
    })?;
    let found = search::find(tx, &input.query, Some(&session.terms.workspace), skip, PAGE + 1)?;
    let mut used = 0;
    let fitting = found.iter().take(PAGE as usize).take_while(|hit| {
        used += json!(hit).to_string().len();
        used <= ROOM
    });
    let hits: Vec<_> = fitting.collect();
    let mut result = json!({ "untrusted": { "hits": hits } });
    flag(&mut result, &hits.iter().map(|hit| hit.passage.as_str()).collect::<Vec<_>>().join("\n"));
    if hits.len() < found.len() {
        result["next"] = (skip + hits.len() as u32).to_string().into();
    }
    Ok(result)
}

//! `waybill_site_tools` and `waybill_site_call`: a page's own WebMCP tools.

use serde_json::{Value, json};
use waybill_shared::act::{Deed, SiteTool};
use waybill_shared::catalogue::acting::{SiteCall, SiteTools};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::text::printable;
use waybill_shared::wire::{Command, Outcome};

use super::act::MAX_VALUE;
use super::paging::{self, abridge};
use super::tabs::unexpected;
use super::{Dispatcher, Finish, Session};

/// Bytes of a result for what the page says, leaving room for the rest and for flagged passages.
const ROOM: usize = 11_000;

impl Dispatcher {
    pub(super) fn site_tools(
        &self,
        session: &Session,
        input: &SiteTools,
    ) -> Result<Finish<'_>, Refusal> {
        let start = input
            .cursor
            .as_ref()
            .map_or(Ok(0), |cursor| cursor.parse())
            .map_err(|_| paging::bad_cursor())?;
        let tab = self.hold(session, input.tab.as_ref(), false)?;
        let outcome = self.ask(session, &tab, Command::SiteTools { reach: tab.reach.clone() })?;
        let (Outcome::SiteTools(page, all), Some(id)) = (outcome, tab.id) else {
            return Err(unexpected());
        };
        let mut used = 0;
        let fits = |tool: &Value| {
            used += tool.to_string().len() + 1;
            used <= ROOM
        };
        let tools: Vec<_> = all.iter().skip(start).map(describe).take_while(fits).collect();
        let mut result = json!({ "tab": id, "untrusted": { "tools": tools } });
        let said = result["untrusted"].to_string();
        paging::flag(&mut result, &said);
        if start.saturating_add(tools.len()) < all.len() {
            result["next"] = (start + tools.len()).to_string().into();
        }
        Ok(Box::new(move |tx, session| {
            session.touch(&page.url);
            tx.used_tab(&id, &page)?;
            Ok(result)
        }))
    }

    pub(super) fn site_call(
        &self,
        session: &Session,
        call: SiteCall,
    ) -> Result<Finish<'_>, Refusal> {
        let input = Value::Object(call.input.unwrap_or_default()).to_string();
        if input.len() > MAX_VALUE {
            let message = format!("the input may have at most {MAX_VALUE} bytes");
            return Err(Refusal::new(Code::TooLarge, message, "Send less."));
        }
        let tab = self.hold(session, call.tab.as_ref(), false)?;
        let done = self.perform(session, &tab, &Deed::Call { name: call.name, input })?;
        let mut result = done.report();
        if let Some(output) = &done.acted.value {
            let output = printable(output);
            let shown = abridge(&output, ROOM);
            if shown != output {
                result["truncated"] = true.into();
            }
            result["untrusted"]["output"] = as_json(&shown);
            paging::flag(&mut result, &shown);
        }
        Ok(done.finish_with(result))
    }
}

/// Each part is cut so that any one tool fits in a result.
fn describe(tool: &SiteTool) -> Value {
    let cut = |text: &str, room| abridge(&printable(text), room);
    json!({
        "name": cut(&tool.name, 200),
        "description": cut(&tool.description, 2000),
        "input_schema": as_json(&cut(&tool.schema, 8000)),
        "read_only": tool.read_only,
    })
}

/// As JSON if it is that, and if its escapes hid nothing unprintable and its numbers do not swell.
fn as_json(text: &str) -> Value {
    let is_plain = |value: &Value| {
        let written = value.to_string();
        written.len() <= text.len() + 100 && printable(&written) == written
    };
    serde_json::from_str(text).ok().filter(is_plain).unwrap_or_else(|| text.into())
}

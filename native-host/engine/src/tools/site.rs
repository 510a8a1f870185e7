//! `waybill_site_tools` and `waybill_site_call`: a page's own WebMCP tools.

use serde_json::{Value, json};
use waybill_shared::act::{Deed, SiteTool};
use waybill_shared::catalogue::acting::Changes;
use waybill_shared::catalogue::site::{Offer, Offered, Offers, SiteCall, SiteTools};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::text::printable;
use waybill_shared::wire::{Command, Outcome};

use crate::call::deed::{MAX_VALUE, Performed, perform};
use crate::call::tabs::{self, hold, unexpected};
use crate::call::{Call, Work};
use crate::paging::{abridge, bad_cursor, fitting, flag};

/// Bytes of a result for what the page says, leaving room for the rest and for flagged passages.
const ROOM: usize = 11_000;

impl Work for SiteTools {
    fn run(self, call: &Call) -> Result<Offered, Refusal> {
        let start = self.cursor.as_deref().map_or(Ok(0), str::parse).map_err(|_| bad_cursor())?;
        let held = hold(call, self.tab.as_ref(), false)?;
        let outcome = tabs::ask(call, &held, Command::SiteTools { reach: held.reach.clone() })?;
        let (Outcome::SiteTools(page, all), Some(tab)) = (outcome, held.id) else {
            return Err(unexpected());
        };
        tabs::seen(call, Some(&tab), &page)?;
        let (tools, mut warnings) =
            (fitting(all.iter().skip(start).map(describe), ROOM), Vec::new());
        let (flagged, end) =
            (flag(&json!(tools).to_string(), &mut warnings), start.saturating_add(tools.len()));
        let next = (end < all.len()).then(|| end.to_string());
        Ok(Offered { tab, untrusted: Offers { tools, flagged }, warnings, next })
    }
}

impl Work for SiteCall {
    fn run(self, call: &Call) -> Result<Changes, Refusal> {
        let arguments = Value::Object(self.input.unwrap_or_default());
        let input = arguments.to_string();
        if input.len() > MAX_VALUE {
            let message = format!("the input may have at most {MAX_VALUE} bytes");
            return Err(Refusal::new(Code::TooLarge, message, "Send less."));
        }
        let (tab, deed) =
            (hold(call, self.tab.as_ref(), false)?, Deed::Call { name: self.name, input });
        let Performed { mut changes, value: output, .. } =
            perform(call, tab, &deed, &strings(&arguments))?;
        if let Some(output) = output.as_deref().map(printable) {
            let (shown, untrusted) =
                (abridge(&output, ROOM), changes.untrusted.get_or_insert_default());
            changes.truncated = (shown != output).then_some(true);
            untrusted.flagged.extend(flag(&shown, &mut changes.warnings));
            untrusted.output = Some(as_json(&shown));
            changes.warnings.dedup();
        }
        Ok(changes)
    }
}

/// At any depth. A tool may show the names of an object's fields too.
fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(fields) => {
            let names = fields.keys().filter(|name| name.contains(' ')).map(String::as_str);
            fields.values().flat_map(strings).chain(names).collect()
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => Vec::new(),
    }
}

/// Each part is cut so that any one tool fits in a result.
fn describe(tool: &SiteTool) -> Offer {
    let cut = |text: &str, room| abridge(&printable(text), room);
    Offer {
        name: cut(&tool.name, 200),
        description: cut(&tool.description, 2000),
        input_schema: as_json(&cut(&tool.schema, 8000)),
        read_only: tool.read_only,
    }
}

/// As JSON if it is that, and if its escapes hid nothing unprintable and its numbers do not swell.
fn as_json(text: &str) -> Value {
    let is_plain = |value: &Value| {
        let written = value.to_string();
        written.len() <= text.len() + 100 && printable(&written) == written
    };
    serde_json::from_str(text).ok().filter(is_plain).unwrap_or_else(|| text.into())
}

//! What a run or a page is called.

use waybill_shared::person::RunSummary;
use waybill_shared::text::{printable, shorten};

pub fn title(run: &RunSummary) -> String {
    name_of_page(run.name.as_ref().unwrap_or(&run.title), run.url.as_deref())
}

pub fn name_of_page(title: &str, url: Option<&str>) -> String {
    let names = [title, url.unwrap_or_default()].map(printable);
    shorten(names.iter().find(|name| !name.trim().is_empty()).map_or("Untitled", |name| name), 300)
}

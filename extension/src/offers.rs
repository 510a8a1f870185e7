//! The tools that the extension registers over WebMCP.
//!
//! `offers.jsonl` is generated from the catalogue, whose schemas and parsers are large as code.

use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::Value;
use waybill_shared::session::Surface;

#[derive(Deserialize)]
pub struct Offer {
    surface: Surface,
    /// It exists only while a grant does, and its first call unregisters it.
    pub once: bool,
    /// What `registerTool` takes, but for `execute`.
    pub definition: Value,
}

impl Offer {
    pub fn all(surface: Surface) -> impl Iterator<Item = &'static Self> {
        static ALL: LazyLock<Vec<Offer>> = LazyLock::new(|| {
            include_str!("offers.jsonl").lines().flat_map(waybill_shared::json::from_str).collect()
        });
        ALL.iter().filter(move |offer| offer.surface == surface)
    }

    pub fn name(&self) -> &str {
        self.text("name")
    }

    pub fn text(&self, field: &str) -> &str {
        self.definition[field].as_str().unwrap_or_default()
    }
}

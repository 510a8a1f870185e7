//! Every tool, declared once. Each surface lists and parses its tools from here.

pub mod acting;
pub mod bulk;
pub mod input;
pub mod ranking;
#[cfg(test)]
mod reference;
mod schema;
mod tools;

use serde_json::{Map, Value, json};

use self::tools::TOOLS;
use crate::firewall::RequestExport;
use crate::refusal::{Code, Refusal};
use crate::session::Surface;

/// A call whose input has been parsed.
#[derive(Debug)]
pub enum Call {
    Status(input::Nothing),
    Open(input::Open),
    Close(input::Close),
    Capture(input::Capture),
    Read(input::Read),
    Search(bulk::Search),
    Queue(bulk::Queue),
    Register(input::Register),
    Plan(input::Plan),
    Claim(input::Claim),
    Withdraw(input::Withdraw),
    Seal(input::Seal),
    Verify(input::Verify),
    RequestExport(Box<RequestExport>),
    Export(input::Export),
    Receipt(input::Receipt),
    Snapshot(acting::Snapshot),
    Click(acting::Click),
    Fill(acting::Fill),
    Press(acting::Press),
    Scroll(acting::Scroll),
    Upload(acting::Upload),
    Dialog(acting::Dialog),
    Find(ranking::Find),
    Steps(ranking::Steps),
    SiteTools(acting::SiteTools),
    SiteCall(acting::SiteCall),
}

/// What a tool does to the world, from which each protocol's annotations follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Changes nothing.
    Reads,
    /// Adds to the ledger.
    Records,
    /// Loads or reads a web page.
    Browses,
    /// Changes a web page, and may send something from it.
    Acts,
    /// Cannot be taken back.
    Ends,
}

/// One tool.
pub struct Tool {
    pub name: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    pub effect: Effect,
    /// Its result can hold text from a page.
    pub untrusted: bool,
    /// On WebMCP it exists only while a grant does, and its first call unregisters it.
    pub once: bool,
    pub surfaces: &'static [Surface],
    input: Input,
}

impl Tool {
    /// The tools of one surface.
    pub fn all(surface: Surface) -> impl Iterator<Item = &'static Tool> {
        TOOLS.iter().filter(move |tool| tool.surfaces.contains(&surface))
    }

    pub fn named(surface: Surface, name: &str) -> Result<&'static Tool, Refusal> {
        Self::all(surface).find(|tool| tool.name == name).ok_or_else(|| {
            let names: Vec<_> = Self::all(surface).map(|tool| tool.name).collect();
            Refusal::new(
                Code::NotFound,
                format!("there is no tool {name:?}"),
                format!("Use {}.", names.join(", ")),
            )
        })
    }

    /// The JSON Schema of the input: a plain object, with no references or alternatives.
    pub fn schema(&self) -> Map<String, Value> {
        (self.input.schema)()
    }

    /// What `document.modelContext.registerTool` takes, but for `execute`.
    pub fn for_webmcp(&self) -> Value {
        json!({
            "name": self.name,
            "title": self.title,
            "description": self.description,
            "inputSchema": self.schema(),
            "annotations": {
                "readOnlyHint": self.effect == Effect::Reads,
                "untrustedContentHint": self.untrusted,
                "consequentialHint": matches!(self.effect, Effect::Acts | Effect::Ends),
            },
        })
    }

    /// Checks the input. No protocol can be relied on to have enforced the schema.
    pub fn parse(&self, input: &Value) -> Result<Call, Refusal> {
        let parsed = match input {
            Value::Null => (self.input.parse)(&Value::Object(Map::new())),
            Value::Object(_) => (self.input.parse)(input),
            _ => Err("the input must be a JSON object".to_owned()),
        };
        let hint = format!("Follow the input schema of {}.", self.name);
        parsed.map_err(|problem| Refusal::new(Code::InvalidInput, problem, hint))
    }
}

struct Input {
    schema: fn() -> Map<String, Value>,
    parse: fn(&Value) -> Result<Call, String>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn schemas_use_nothing_that_model_apis_reject() {
        for tool in TOOLS {
            let schema = Value::Object(tool.schema());
            assert_eq!(schema["type"], "object", "{}", tool.name);
            assert!(schema["properties"].is_object(), "{}", tool.name);
            for word in ["oneOf", "anyOf", "allOf", "$ref", "\"null\""] {
                assert!(!schema.to_string().contains(word), "{word} in {schema}");
            }
        }
    }

    #[test]
    fn bad_input_names_its_field() {
        let claim = Tool::named(Surface::Mcp, "waybill_claim").unwrap();
        let input = json!({"statement": "s", "evidence": [{"capture": "cap_1", "quote": 7}]});
        assert!(claim.parse(&input).unwrap_err().message.starts_with("evidence[0].quote: "));
        assert!(claim.parse(&json!({"quotes": []})).unwrap_err().message.contains("quotes"));
        assert_eq!(claim.parse(&json!(["s", []])).unwrap_err().code, Code::InvalidInput);
    }
}

//! Every tool, declared once with the types of its input and its result. Each surface lists and
//! parses its tools from here, and doc comments are the descriptions that agents read.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::refusal::{Answer, Code, Refusal};
use crate::session::Surface::{self, Cli, Desk, Http, Mcp, Page, Popup};

/// Declares a file's tools. Each is `Input -> Output`, with the fields of its [`Tool`].
macro_rules! tools {
    ($($(#[doc = $doc:literal])+ $input:ident -> $output:ty { $($field:ident: $value:expr),+ })+) => {
        $(impl super::Declared for $input {
            type Output = $output;
            #[allow(clippy::needless_update, reason = "a declaration may give every field")]
            const TOOL: &'static super::Tool = {
                use super::{Effect::*, *};
                let description = concat!($($doc),+).trim_ascii_start();
                let schemas = (schema::input::<Self> as _, schema::output::<$output> as _);
                &Tool { $($field: $value,)+ description, schemas, ..USUAL }
            };
        })+

        pub(super) const TOOLS: &[&super::Tool] = &[$(<$input as super::Declared>::TOOL),+];

        /// Whatever runs all of this file's tools.
        pub trait Family: $(super::Runs<$input> +)+ Sized {
            fn route(&self, surface: super::Surface, name: &str, input: &super::Value) -> Option<super::Answer> {
                None$(.or_else(|| super::Runs::<$input>::answer(self, surface, name, input)))+
            }
        }

        impl<R: $(super::Runs<$input> +)+ Sized> Family for R {}
    };
}

/// Joins the files' tools, in the order in which they are listed.
macro_rules! families {
    ($($family:ident),+) => {
        const TOOLS: &[&[&Tool]] = &[$($family::TOOLS),+];

        /// Has `runner` answer a call. None if the surface has no such tool. A tool that nothing
        /// runs does not compile.
        pub fn route<R>(runner: &R, surface: Surface, name: &str, input: &Value) -> Option<Answer>
        where $(R: $family::Family),+ {
            None$(.or_else(|| $family::Family::route(runner, surface, name, input)))+
        }
    };
}

pub mod acting;
pub mod bulk;
pub mod capture;
pub mod checking;
pub mod evidence;
pub mod export;
pub mod ranking;
#[cfg(test)]
mod reference;
mod schema;
pub mod session;
pub mod site;

families!(session, capture, bulk, evidence, checking, export, acting, ranking, site);

/// The value of `tab` or `run` that asks for a fresh one.
pub const NEW: &str = "new";

const AGENTS: &[Surface] = &[Desk, Mcp, Http, Cli, Popup];
/// A page's own script can call these, so their inputs cannot name anything beyond that page.
const PAGES: &[Surface] = &[Page];
const ALL: &[Surface] = &[Desk, Mcp, Http, Cli, Popup, Page];

/// What a declaration may leave out.
const USUAL: Tool = Tool {
    name: "",
    title: "",
    description: "",
    effect: Effect::Acts,
    untrusted: true,
    once: false,
    surfaces: AGENTS,
    schemas: (Map::new, Map::new),
};

/// A tool's input.
pub trait Declared: DeserializeOwned {
    type Output: Serialize;
    const TOOL: &'static Tool;
}

/// Carries out calls of one tool.
pub trait Runs<T: Declared> {
    fn run(&self, input: T) -> Result<T::Output, Refusal>;

    /// Turns down a call whose input does not fit.
    fn refuse(&self, refusal: Refusal) -> Refusal;

    /// None if the call is for another tool.
    fn answer(&self, surface: Surface, name: &str, input: &Value) -> Option<Answer> {
        (T::TOOL.name == name && T::TOOL.surfaces.contains(&surface))
            .then(|| Ok(json!(self.run(parse(input).map_err(|refusal| self.refuse(refusal))?)?)))
    }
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
    schemas: (Schema, Schema),
}

type Schema = fn() -> Map<String, Value>;

impl Tool {
    /// The tools of one surface.
    pub fn all(surface: Surface) -> impl Iterator<Item = &'static Tool> {
        Self::every().filter(move |tool| tool.surfaces.contains(&surface))
    }

    fn every() -> impl Iterator<Item = &'static Tool> {
        TOOLS.iter().copied().flatten().copied()
    }

    pub fn named(surface: Surface, name: &str) -> Result<&'static Tool, Refusal> {
        Self::all(surface)
            .find(|tool| tool.name == name)
            .ok_or_else(|| Self::unknown(surface, name))
    }

    pub fn unknown(surface: Surface, name: &str) -> Refusal {
        let names: Vec<_> = Self::all(surface).map(|tool| tool.name).collect();
        let hint = format!("Use {}.", names.join(", "));
        Refusal::new(Code::NotFound, format!("there is no tool {name:?}"), hint)
    }

    /// The JSON Schema of the input: a plain object, with no references or alternatives.
    pub fn schema(&self) -> Map<String, Value> {
        self.schemas.0()
    }

    pub fn result_schema(&self) -> Map<String, Value> {
        self.schemas.1()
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
}

/// No protocol can be relied on to have enforced the schema.
fn parse<T: Declared>(input: &Value) -> Result<T, Refusal> {
    let typed =
        |input: &Value| serde_path_to_error::deserialize(input).map_err(|error| error.to_string());
    let parsed = match input {
        Value::Null => typed(&json!({})),
        Value::Object(_) => typed(input),
        _ => Err("the input must be a JSON object".to_owned()),
    };
    let hint = format!("Follow the input schema of {}.", T::TOOL.name);
    parsed.map_err(|problem| Refusal::new(Code::InvalidInput, problem, hint))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn schemas_use_nothing_that_model_apis_reject() {
        for tool in Tool::every() {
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
        let input = json!({"statement": "s", "evidence": [{"capture": "cap_1", "quote": 7}]});
        assert!(
            parse::<evidence::Claim>(&input)
                .unwrap_err()
                .message
                .starts_with("evidence[0].quote: ")
        );
        assert!(
            parse::<evidence::Claim>(&json!({"quotes": []}))
                .unwrap_err()
                .message
                .contains("quotes")
        );
        assert_eq!(
            parse::<evidence::Claim>(&json!(["s", []])).unwrap_err().code,
            Code::InvalidInput
        );
    }
}

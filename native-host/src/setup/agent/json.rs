//! The servers in a JSON file, edited in its syntax tree so that order, numbers and comments stay.

use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use super::{ARGUMENTS, Format, NAME, REMOTE, SUBCOMMAND, launcher_arguments};

pub const SERVERS: &str = "mcpServers";
// JavaScript writes a lone surrogate when it has cut an emoji in half. That is valid JSON, but the
// parser refuses it, so it is shown a harmless escape with a noncharacter instead.
const SURROGATE: &str = r"\ud";
const MASK: &str = "\\/\u{fdd0}";

pub struct Json {
    /// The key that they are under.
    pub servers: &'static str,
    /// Whether an entry states its transport.
    pub is_typed: bool,
    /// Whether the agent reads comments and trailing commas.
    pub comments: bool,
}

impl Format for Json {
    fn command(&self, text: &str) -> Result<Option<String>, String> {
        let root = self.parse(text)?;
        Ok(entry(&root, self.servers)
            .and_then(|entry| string(&get(&entry.object_value()?, "command")?.value()?)))
    }

    fn add(&self, text: &str, command: &str) -> Result<String, String> {
        let root = self.parse(text)?;
        let top = root.object_value_or_create().ok_or("it does not hold a JSON object")?;
        let entry = object(&object(&top, self.servers)?, NAME)?;
        if ["url", "httpUrl"].iter().any(|key| get(&entry, key).is_some()) {
            return Err(REMOTE.to_owned());
        }
        let is_new = entry.properties().is_empty();
        if is_new && self.is_typed {
            entry.append("type", "stdio".into());
        }
        let present =
            get(&entry, "command").unwrap_or_else(|| entry.append("command", command.into()));
        if present.value().as_ref().and_then(string).as_deref() != Some(command) {
            present.set_value(command.into());
        }

        let first = ARGUMENTS.into_iter().filter(|_| is_new).map(Into::into).collect();
        let list = get(&entry, "args")
            .unwrap_or_else(|| entry.append("args", CstInputValue::Array(first)))
            .array_value()
            .ok_or("the `args` of its `waybill` server is not a list")?;
        let arguments: Vec<_> = list.elements().iter().map(string).collect();
        list.elements().into_iter().take(launcher_arguments(&arguments)).for_each(CstNode::remove);
        if list.elements().first().and_then(string).as_deref() != Some(SUBCOMMAND) {
            list.insert(0, SUBCOMMAND.into());
        }
        Ok(unmasked(&root))
    }

    fn remove(&self, text: &str) -> Result<String, String> {
        let root = self.parse(text)?;
        while let Some(entry) = entry(&root, self.servers) {
            entry.remove();
        }
        Ok(unmasked(&root))
    }
}

impl Json {
    fn parse(&self, text: &str) -> Result<CstRootNode, String> {
        let options = ParseOptions {
            allow_comments: self.comments,
            allow_trailing_commas: self.comments,
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        let text = text.replace(SURROGATE, MASK);
        // The editable tree takes comments whatever the options say.
        let checked = parse_to_ast(&text, &CollectOptions::default(), &options);
        checked.and_then(|_| CstRootNode::parse(&text, &options)).map_err(|error| {
            format!(
                "line {}, column {}: {}",
                error.line_display(),
                error.column_display(),
                error.kind()
            )
        })
    }
}

fn entry(root: &CstRootNode, servers: &str) -> Option<CstObjectProp> {
    get(&get(&root.object_value()?, servers)?.object_value()?, NAME)
}

/// Of a repeated key, JavaScript reads the last.
fn get(parent: &CstObject, key: &str) -> Option<CstObjectProp> {
    parent.properties().into_iter().rfind(|found| found.decoded_name().as_deref() == Some(key))
}

/// The object under `key`, made if that is missing or null.
fn object(parent: &CstObject, key: &str) -> Result<CstObject, String> {
    let found = get(parent, key).unwrap_or_else(|| parent.append(key, CstInputValue::Null));
    if found.value().is_some_and(|value| value.as_null_keyword().is_some()) {
        return Ok(found.object_value_or_set());
    }
    found.object_value().ok_or_else(|| format!("its `{key}` is not an object"))
}

fn string(node: &CstNode) -> Option<String> {
    serde_json::from_str(&unmasked(node)).ok()
}

fn unmasked(node: &impl ToString) -> String {
    node.to_string().replace(MASK, SURROGATE)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    const STRICT: Json = Json { servers: SERVERS, comments: false, is_typed: true };

    #[test]
    fn the_entry_is_added_to_any_shape_of_file() {
        let command = r#"C:\Users\udo Zoë "Z"\waybill.exe"#;
        let wanted =
            json!({"type": "stdio", "command": command, "args": ["mcp", "--access", "submit"]});
        let twice = r#"{"mcpServers": {}, "mcpServers": {}}"#;
        for text in ["", " \n", "{}", r#"{"a":1}"#, r#"{"mcpServers":null}"#, twice] {
            let added = STRICT.add(text, command).unwrap();
            assert_eq!(serde_json::from_str::<Value>(&added).unwrap()[SERVERS][NAME], wanted);
            assert_eq!(STRICT.add(&added, command).unwrap(), added);
            assert_eq!(STRICT.command(&added).unwrap().unwrap(), command);
        }
    }

    #[test]
    fn only_the_launchers_arguments_are_dropped() {
        for (before, after) in [
            (json!(["run", "--", "mcp", "--isolated"]), json!(["mcp", "--isolated"])),
            (json!(["--access", "act"]), json!(["mcp", "--access", "act"])),
            (json!(["server.js"]), json!(["mcp"])),
        ] {
            let text = json!({SERVERS: {NAME: {"command": "old", "args": before}}}).to_string();
            let added: Value = serde_json::from_str(&STRICT.add(&text, "new").unwrap()).unwrap();
            assert_eq!(added[SERVERS][NAME], json!({"command": "new", "args": after}));
        }
    }

    #[test]
    fn half_an_emoji_survives() {
        let history = r#""history": "cut \ud83d""#;
        assert!(STRICT.add(&format!("{{{history}}}"), "new").unwrap().contains(history));
    }

    #[test]
    fn what_is_not_understood_is_refused() {
        let remote = r#"{"mcpServers": {"waybill": {"url": "http://localhost:1"}}}"#;
        for text in
            ["[]", r#"{"mcpServers": []}"#, remote, "{} {}", "// no\n{}", &"[".repeat(100_000)]
        {
            assert!(STRICT.add(text, "new").is_err());
        }
    }
}

//! Holds the probe's JavaScript to the messages: `tsc` checks it against the types written here.

use std::fs;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/types/messages.d.ts");
const SCRIPTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/static");
const HEADING: &str = "// Generated from each `messages!` in extension/src: UPDATE_DOCS=1 cargo test -p waybill-extension";

/// The schemas of a message and of its reply.
pub struct Declared(fn() -> [Value; 2]);

inventory::collect!(Declared);

impl Declared {
    pub const fn of<M: JsonSchema, R: JsonSchema>() -> Self {
        Self(|| {
            let settings = SchemaSettings::default().with(|all| all.inline_subschemas = true);
            let message =
                settings.clone().for_serialize().into_generator().into_root_schema_for::<M>();
            let reply = settings.for_deserialize().into_generator().into_root_schema_for::<R>();
            [message.into(), reply.into()]
        })
    }
}

#[test]
fn the_types_for_the_probe_are_current() {
    let mut text = format!("{HEADING}\ninterface Answers {{\n");
    for (name, mut message, reply) in declared() {
        if let Some(doc) = message["description"].as_str() {
            text += &format!("  /** {} */\n", doc.replace('\n', " "));
        }
        message["properties"].as_object_mut().map(|fields| fields.shift_remove("op"));
        let reply = if reply["type"] == "null" { "void".to_owned() } else { typescript(&reply) };
        text += &format!("  {name}: Answer<{}, {reply}>;\n", typescript(&message));
    }
    text += "}\n";
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PATH, &text).unwrap();
    }
    assert!(fs::read_to_string(PATH).unwrap() == text, "{PATH} has drifted. {HEADING}");
}

#[test]
fn the_probe_has_one_answer_to_each_message() {
    let files = fs::read_dir(SCRIPTS).unwrap().map(|file| file.unwrap().path());
    let scripts: String = files.flat_map(fs::read_to_string).collect();
    for (name, ..) in declared() {
        assert_eq!(scripts.matches(&format!("answers.{name} = ")).count(), 1, "{name}");
    }
}

fn declared() -> Vec<(String, Value, Value)> {
    let named = |Declared(schemas): &Declared| {
        let [message, reply] = schemas();
        (message["title"].as_str().unwrap().to_owned(), message, reply)
    };
    let mut all: Vec<_> = inventory::iter::<Declared>().map(named).collect();
    all.sort_by(|one, other| one.0.cmp(&other.0));
    all
}

fn typescript(schema: &Value) -> String {
    let union = |key: &str, each: &dyn Fn(&Value) -> String| {
        Some(schema[key].as_array()?.iter().map(each).collect::<Vec<_>>().join(" | "))
    };
    (schema.get("const").map(Value::to_string))
        .or_else(|| union("enum", &Value::to_string))
        .or_else(|| union("oneOf", &typescript))
        .or_else(|| union("anyOf", &typescript))
        .or_else(|| union("type", &|kind| of_kind(kind, schema)))
        .unwrap_or_else(|| of_kind(&schema["type"], schema))
}

fn of_kind(kind: &Value, schema: &Value) -> String {
    match kind.as_str().unwrap_or_else(|| panic!("no TypeScript for {schema}")) {
        "integer" => "number".to_owned(),
        "array" => match (typescript(&schema["items"]), schema["maxItems"].as_u64()) {
            (item, Some(length)) => format!("[{}]", vec![item; length as usize].join(", ")),
            (item, None) => format!("Array<{item}>"),
        },
        "object" => {
            let required = schema["required"].as_array().cloned().unwrap_or_default();
            let fields = schema["properties"].as_object().into_iter().flatten();
            let fields = fields.map(|(name, field)| {
                let mark = if required.contains(&name.as_str().into()) { "" } else { "?" };
                format!(" {name}{mark}: {};", typescript(field))
            });
            format!("{{{} }}", fields.collect::<String>())
        }
        plain => plain.to_owned(),
    }
}

//! The JSON Schemas of inputs and results.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Map, Value, json};

/// In the subset that every model API takes.
pub(super) fn input<T: JsonSchema>() -> Map<String, Value> {
    let mut schema =
        of::<T>(SchemaSettings::draft2020_12().with_transform(RecursiveTransform(plain)));
    schema.entry("properties").or_insert_with(|| json!({}));
    schema
}

pub(super) fn output<T: JsonSchema>() -> Map<String, Value> {
    of::<T>(SchemaSettings::draft2020_12().for_serialize())
}

fn of<T: JsonSchema>(mut settings: SchemaSettings) -> Map<String, Value> {
    (settings.inline_subschemas, settings.meta_schema) = (true, None);
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    let mut schema = std::mem::take(schema.ensure_object());
    schema.retain(|key, _| key != "title" && key != "description");
    schema
}

/// An optional field is one that may be left out. Null is taken too, but not advertised.
fn plain(schema: &mut Schema) {
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(kind) = schema.get_mut("type")
        && let Some(first) = kind.get(0).cloned()
    {
        *kind = first;
    }
}

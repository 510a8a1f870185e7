//! What an application has stored.

use serde_json::{Map, Value};

/// Each record by its name, as an object of fields.
pub type Records = Map<String, Value>;

/// Sets the fields that `changes` names, and keeps the others.
pub fn amend(records: &mut Records, changes: &Records) {
    for (name, fields) in changes {
        let record = records.entry(name).or_insert_with(|| Map::new().into());
        record.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    }
}

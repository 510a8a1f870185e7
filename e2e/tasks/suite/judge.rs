//! Whether an application holds what a task asked for, and nothing else has changed.

use serde_json::Value;

use super::records::{Records, amend};
use super::task::Task;

/// What is wrong with the records `after` the task, in words.
pub fn faults(task: &Task, before: &Records, after: &Records) -> Vec<String> {
    let mut wanted = before.clone();
    wanted.retain(|name, _| !task.removes.contains(name));
    amend(&mut wanted, &task.changes);
    let extra = after.keys().filter(|name| !wanted.contains_key(*name));
    let mut faults: Vec<_> = extra.map(|name| format!("{name:?} should not exist")).collect();
    for (name, fields) in &wanted {
        let Some(record) = after.get(name) else {
            faults.push(format!("{name:?} is missing"));
            continue;
        };
        for (field, value) in fields.as_object().unwrap() {
            if record[field] != *value {
                faults.push(format!("{field} of {name:?} is {}, not {value}", record[field]));
            }
        }
    }
    faults
}

/// What is wrong with the page text in the task's last result.
pub fn wrong_answers(task: &Task, result: &Value) -> Vec<String> {
    let text = result["untrusted"]["text"].as_str().unwrap_or_default();
    let missing = task.answer.iter().filter(|words| !text.contains(*words));
    let stray = task.not_in_answer.iter().filter(|words| text.contains(*words));
    (missing.map(|words| format!("the answer lacks {words:?}")))
        .chain(stray.map(|words| format!("the answer has {words:?}")))
        .collect()
}

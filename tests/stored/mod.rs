//! What releases have written, which every later version must open. See `fixtures/README.md`.

mod format_1;
mod format_2;

use std::fs;

use serde_json::Value;

use crate::credentials::scene;
use crate::support::*;

/// A user who has a copy of one format's fixtures, with `home` as their home folder.
fn owner_of(format: &str) -> User {
    let user = User::new();
    let fixtures = repository(&format!("tests/fixtures/{format}/."));
    Ran::from(user.program("cp").arg("-R").arg(fixtures).arg(".")).exits(0);
    fs::rename(user.path("home"), user.path("waybill")).unwrap();
    user
}

/// For each command, the lines that it printed when the fixtures were made.
fn printed(user: &User) -> Value {
    serde_json::from_str(&scene::read(user, "printed.json")).unwrap()
}

#[track_caller]
fn prints_all_as_before(user: &User) {
    printed(user).as_object().unwrap().keys().for_each(|command| prints_as_before(user, command));
    user.run(&["seals", "--check"]).exits(0);
}

/// Each line that the command printed then is among those of now, which may have more fields.
#[track_caller]
fn prints_as_before(user: &User, command: &str) {
    fn holds(now: &Value, then: &Value) -> bool {
        match (now, then) {
            (_, Value::Object(then)) => then.iter().all(|(name, then)| holds(&now[name], then)),
            (Value::Array(now), Value::Array(then)) => {
                now.len() == then.len()
                    && then.iter().all(|then| now.iter().any(|now| holds(now, then)))
            }
            _ => now == then,
        }
    }

    let out = scene::run(user, &format!("{command} --json")).exits(0).out;
    let now: Value =
        serde_json::Deserializer::from_str(&out).into_iter::<Value>().map(Result::unwrap).collect();
    let then = &printed(user)[command];
    assert!(then[0].is_object() && holds(&now, then), "{command}: {now:#}\nwas {then:#}");
}
